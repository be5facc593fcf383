package apidiff

// The rules follow "SemVer Compatibility" in the Cargo Book, and treat its major changes as breaking.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newRustLanguage() *language {
	parameters := callRules{accepts: acceptsRustArgument, isExact: true}
	return &language{
		name:          "rust",
		separator:     "::",
		collect:       collectRust,
		describe:      describeRust,
		listMembers:   listRustMembers,
		resolvesTypes: true,
		normalizeType: normalizeRustType,
		rules: []rule{
			changesImplementation,
			changesCategory("struct>type", "enum>type", "type>struct", "type>enum"),
			gainsTrait(unsafe, "it is now unsafe"),
			losesTrait(unsafe, "it is no longer unsafe, which each impl of it says").restrict((*Item).isType),
			losesTrait(constant, "it is no longer const"),
			changesAsync,
			changesSelf,
			parameters.changesParameters,
			changesResult(isSameResult).restrict(func(old *Item) bool {
				return !old.parseResult().containsAny("Future")
			}),
			changesType(parsedType.equals),
			changesTupleFields,
			rule(changesTypeParameterCount).restrict(func(old *Item) bool {
				return !old.hasTrait(implementation) && (old.isType() || len(listTypeParameters(old.Details)) > 0)
			}),
			addsBound,
			gainsTrait(nonExhaustive, "it is now non_exhaustive"),
			losesTrait(constructible, "it now has a private field, so it can no longer be built or matched whole"),
			gainsTrait(abstract, "it no longer has a default").restrict(func(old *Item) bool {
				return !isSealed(old.Owner)
			}),
			changesSupertraits,
			rule(changesInteger).restrict(isUnitOnlyVariant),
		},
		additionRules: []additionRule{addsVariantOrField, addsRequiredItem},
	}
}

func describeRust(it *Item) {
	it.applyModifiers(map[string]traits{"unsafe": unsafe, "async": async})
	if it.hasTrait(implementation) {
		it.traits &^= unsafe
		return
	}
	it.setTrait(constant, it.isFunction() && it.hasModifier("const"))
	it.setTrait(nonExhaustive, it.hasModifierText("#[non_exhaustive]"))
	it.setTrait(abstract, it.Kind == summary.KindInterface ||
		it.hasOwnerKind(summary.KindInterface) && it.isPrototype())
	if it.Kind == summary.KindStruct || it.Kind == summary.KindEnumerator {
		isPrivate := func(p summary.Parameter) bool { return p.Flags&summary.Private != 0 }
		isClosed := slices.ContainsFunc(it.Details.Parameters, isPrivate) ||
			slices.ContainsFunc(it.listNestedDefinitions(), func(d definition) bool { return !d.Public })
		it.setTrait(constructible, !isClosed && !it.hasTrait(nonExhaustive))
	}
}

// normalizeRustType drops all lifetimes except 'static, and treats "()" as no type.
func normalizeRustType(p parsedType) parsedType {
	isLifetime := func(n int) bool { return p.getWord(n) == "'" && p.getWord(n+1) != "static" }
	p = p.dropTokens(func(n int) bool {
		isSeparator := matchesAny(p.getWord(n), ",", "+") && isLifetime(n-2) || p.getWord(n) == "+" && isLifetime(n+1)
		return isLifetime(n) || isLifetime(n-1) || isSeparator
	})
	if len(p) == 2 && p.startsWith("(") {
		return nil
	}
	return p.dropTokens(func(n int) bool {
		return p.getWord(n)+p.getWord(n+1) == "<>" || p.getWord(n-1)+p.getWord(n) == "<>"
	})
}

// acceptsRustArgument assumes that a parameter that became generic still accepts its old type.
func acceptsRustArgument(before, after parsedType) bool {
	isGeneric := func(p parsedType) bool { return p.startsWith("impl") || p.isGeneric() }
	isShared := before.getWord(0)+before.getWord(1) == "&mut" && after.startsWith("&") && before[2:].equals(after[1:])
	isRewritten := before.startsWith("impl") != after.startsWith("impl") && isGeneric(before)
	return before.equals(after) || isShared || isGeneric(after) && (!isGeneric(before) || isRewritten)
}

// getImplKey returns what distinguishes an impl from others of the same trait and type, or nil for a non-impl.
func (it *Item) getImplKey() []string {
	if !it.hasTrait(implementation) {
		return nil
	}
	words := []string{"impl"}
	receiver := it.parseType(it.Details.Receiver)
	parts := receiver.getArguments()
	for _, trait := range it.Details.Supertypes {
		parts = append(parts, it.parseType(trait.Type).getArguments()...)
	}
	if name := slices.IndexFunc(receiver, func(t typeToken) bool { return !matchesAny(t.word, "&", "mut") }); name > 0 {
		parts = append(parts, receiver[:name])
	}
	for _, t := range slices.Concat(parts...) {
		if t.parameterID == "" {
			words = append(words, t.word)
		}
	}
	return words
}

func changesImplementation(before, after *Item) string {
	return selectReason(!slices.Equal(before.getImplKey(), after.getImplKey()),
		"it is no longer implemented for the same types")
}

// changesAsync allows "async fn" to become a function that returns a future, and the reverse.
func changesAsync(before, after *Item) string {
	if before.parseResult().containsAny("Future") || after.parseResult().containsAny("Future") {
		return ""
	}
	return becomesAsync(before, after) + losesAsync(before, after)
}

// changesSelf allows an inherent method to change from &mut self to &self.
func changesSelf(before, after *Item) string {
	formatSelf := func(it *Item) string {
		if len(it.getParameters()) == len(it.Details.Parameters) {
			return "no self"
		}
		return strings.TrimPrefix(it.parseType(it.Details.Parameters[0].Type).String(), "mut ")
	}
	from, to := formatSelf(before), formatSelf(after)
	if from == to || from == "&mut self" && to == "&self" && !before.hasOwnerKind(summary.KindInterface) {
		return ""
	}
	return fmt.Sprintf("it took %s, and now takes %s", from, to)
}

func changesTupleFields(before, after *Item) string {
	if before.isFunction() || isUnchanged(before, after) || before.Kind != after.Kind {
		return ""
	}
	from, to := before.Details.Parameters, after.Details.Parameters
	for n, field := range from {
		switch {
		case field.Flags&summary.Private != 0:
		case n >= len(to) || to[n].Flags&summary.Private != 0:
			return fmt.Sprintf("it no longer has the public field %d", n)
		case !before.parseType(field.Type).equals(after.parseType(to[n].Type)):
			return fmt.Sprintf("its field %d changed from %s to %s", n, before.parseType(field.Type),
				after.parseType(to[n].Type))
		}
	}
	return selectReason(before.hasTrait(constructible) && len(to) > len(from),
		"it has a new field, which literals and patterns must name")
}

// bound is the requirement that typ implements trait.
type bound struct {
	typ, trait parsedType
}

// listBounds returns the bounds of the item and of its enclosing impl block, including where clauses.
func (it *Item) listBounds() (bounds []bound) {
	parser := it.api.newTypeParser(it.definition, nil)
	parameters := it.Details.TypeParameters
	if enclosing := it.getScopeDetails(); enclosing.Receiver.Text != "" {
		parameters = slices.Concat(parameters, enclosing.TypeParameters)
	}
	for _, p := range parameters {
		typ := parser.bindings[p.Name]
		if typ == nil { // such as T::Item, which is identified by its last component
			typ = parsedType{{word: trimQualifier(p.Name)}}
		}
		for _, trait := range parser.parse(p.Type).split("+") {
			bounds = append(bounds, bound{typ: typ, trait: trait})
		}
	}
	return bounds
}

// standardSupertraits maps a standard library trait to the traits that its implementers also implement.
var standardSupertraits = map[string][]string{
	"Copy": {"Clone"}, "Eq": {"PartialEq"}, "Ord": {"Eq", "PartialOrd", "PartialEq"}, "PartialOrd": {"PartialEq"},
	"Fn": {"FnMut", "FnOnce"}, "FnMut": {"FnOnce"}, "Error": {"Debug", "Display"}, "Display": {"ToString"},
	"Iterator": {"IntoIterator"}, "Future": {"IntoFuture"}, "BufRead": {"Read"},
}

// impliesBound reports whether a type with the bound known also satisfies required.
func impliesBound(known, required parsedType) bool {
	isWeaker := matchesAny(required.getWord(0), standardSupertraits[known.getWord(0)]...) &&
		known[1:].equals(required[1:])
	return known.equals(required) || isWeaker || !hasSameBase(known, required) && hasSupertype(known, required)
}

// isSameResult treats I::IntoIter as I, which holds for each I that an old Iterator bound allowed.
func isSameResult(before, after parsedType) bool {
	isConversion := func(n int) bool {
		return matchesAny(after.getWord(n), "IntoIter", "IntoFuture") && after.getWord(n-1) == ":"
	}
	isInConversion := func(n int) bool { return isConversion(n) || isConversion(n+1) || isConversion(n+2) }
	return before.equals(after) || before.equals(after.dropTokens(isInConversion))
}

func addsBound(before, after *Item) string {
	hasDifferentArity := len(listTypeParameters(before.Details)) != len(listTypeParameters(after.Details))
	if isUnchanged(before, after) || before.hasTrait(implicit) || after.hasTrait(implicit) || hasDifferentArity {
		return ""
	}
	from, to := before.listBounds(), after.listBounds()
	isImplied := func(b bound, others []bound) bool {
		return slices.ContainsFunc(others,
			func(other bound) bool { return b.typ.equals(other.typ) && impliesBound(other.trait, b.trait) })
	}
	for _, b := range to {
		if !b.trait.startsWith("?") && !isImplied(b, from) {
			return fmt.Sprintf("%s must now be %s", b.typ, b.trait)
		}
	}
	for _, b := range from {
		if b.trait.startsWith("?") && !isImplied(b, to) {
			return fmt.Sprintf("%s must now be Sized", b.typ)
		}
	}
	return ""
}

// isSealed reports whether trait has a supertrait that external code cannot name, and so cannot implement.
func isSealed(trait *Item) bool {
	return trait != nil &&
		slices.ContainsFunc(trait.api.listAncestors(trait.definition), func(supertrait *ancestor) bool {
			return supertrait.exists() && len(trait.api.namesByDefinition[supertrait.definition]) == 0
		})
}

func changesSupertraits(before, after *Item) string {
	if before.Kind != summary.KindInterface || before.hasTrait(implementation) {
		return ""
	}
	gained := findMissingAncestor(after, before, func(*ancestor) bool { return true }, hasSameBase)
	if gained != nil && !isSealed(before) {
		return fmt.Sprintf("implementers must now implement %s too", gained.declared)
	}
	return losesSupertype(hasSameBase)(before, after)
}

// isUnitOnlyVariant reports whether the variant can be cast to an integer, because its enum has no fields.
func isUnitOnlyVariant(it *Item) bool {
	hasFields := func(d definition) bool {
		return len(d.Details.Parameters) > 0 || len(d.file.byContainer[d.getFullName()]) > 0
	}
	return it.Kind == summary.KindEnumerator && it.Owner != nil && !it.Owner.hasTrait(nonExhaustive) &&
		!slices.ContainsFunc(it.Owner.listNestedDefinitions(), hasFields)
}

func addsVariantOrField(added, oldOwner *Item) string {
	switch added.Kind {
	case summary.KindEnumerator:
		return selectReason(!oldOwner.hasTrait(nonExhaustive),
			"its enum is not non_exhaustive, so a match must now cover it")
	case summary.KindMember:
		return selectReason(oldOwner.hasTrait(constructible), "literals and patterns must now name it")
	}
	return ""
}

func addsRequiredItem(added, oldOwner *Item) string {
	return selectReason(!isSealed(oldOwner), addsRequiredMember(added, oldOwner))
}

// areInDifferentStdModules distinguishes io::Error from fmt::Error. Other crates re-export too much to tell.
func areInDifferentStdModules(first, second string) bool {
	a, b := strings.Split(first, "::"), strings.Split(second, "::")
	isStandard := func(path []string) bool { return len(path) > 2 && matchesAny(path[0], "std", "core", "alloc") }
	return isStandard(a) && isStandard(b) && a[1] != b[1] && !slices.Contains(slices.Concat(a, b), "os")
}

// expandIOResult expands the standard library's io::Result<T>. It returns nil for any other type.
func expandIOResult(p parsedType) parsedType {
	if len(p.getArguments()) != 1 || p[0].getExternalName() != "std::io::Result" {
		return nil
	}
	suffix := parsedType{{word: ","}, {word: "Error", external: "std::io::Error"}, {word: ">"}}
	return slices.Concat(parsedType{{word: "Result"}}, p[1:len(p)-1], suffix)
}
