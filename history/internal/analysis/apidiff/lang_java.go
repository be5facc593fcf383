package apidiff

// The rules follow chapter 13 of the Java Language Specification for binary compatibility, and the compiler's checks
// for source compatibility. A change that violates either is breaking.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/hierarchy"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

func newJavaLanguage() *language {
	isOverride := func(d definition) bool { return d.hasModifier("@Override") || callsSuper(d, "super.") }
	return &language{
		name:              "java",
		collect:           collectJava,
		describe:          describeJava,
		listMembers:       listMembersWithConstructor,
		isVisible:         isVisibleToSubtypes,
		isInherited:       isNotConstructor,
		resolvesTypes:     true,
		hasCanonicalNames: true,
		normalizeType:     dropAnnotations,
		rules: []rule{
			changesCategory(),
			becomesProtected,
			becomesStatic.restrict(func(before *Item) bool { return !before.hasOwnerKind(summary.KindInterface) }),
			losesStatic,
			becomesFinal,
			becomesReadOnly,
			becomesAbstract,
			gainsTrait(nonExhaustive, "it is now sealed").restrict(canBeSubtyped),
			changesJavaTypeParameters,
			changesJavaParameters,
			changesResult(parsedType.equals).restrict(func(before *Item) bool {
				return before.canBeOverridden() && !before.hasTrait(static|final)
			}),
			changesResult(func(before, after parsedType) bool {
				return hasSameBase(before, after) && isJavaSubtype(after, before)
			}),
			changesType(parsedType.equals),
			changesThrows,
			losesSupertype(swapArguments(isJavaSubtype), "Object"),
			rule(changesInteger).restrict(func(before *Item) bool {
				return before.hasTrait(static) && before.hasTrait(readOnly)
			}),
		},
		additionRules:   []additionRule{addsRequiredMember},
		survivesRemoval: newOverrideCheck(isOverride, "toString", "hashCode", "equals"),
	}
}

// collectJava omits the packages that their module does not export unconditionally.
func collectJava(a *api) {
	collectPublic(a, slices.DeleteFunc(a.loadFiles(a.paths), func(f *file) bool {
		module := a.loadFile(a.resolver.GetTree().FindJavaModule(f.getPath(), f.summary.Package))
		exportsPackage := func(e summary.Export) bool { return e.Path == f.summary.Package && len(e.Modifiers) == 0 }
		return module != nil && !slices.ContainsFunc(module.summary.Exports, exportsPackage)
	}))
}

var javaModifiers = map[string]traits{
	"protected": protected, "static": static, "final": final, "abstract": abstract, "sealed": closed | nonExhaustive,
}

func describeJava(it *Item) {
	it.applyModifiers(javaModifiers)
	isInInterface := it.getDeclaringKind() == summary.KindInterface
	switch {
	case it.isType():
		it.setTrait(abstract, it.Kind == summary.KindInterface)
		it.setTrait(static, it.Owner != nil &&
			(it.Kind != summary.KindClass || it.hasModifier("record") || isInInterface))
		it.setTrait(final, it.Kind == summary.KindEnum || it.hasModifier("record"))
		it.setTrait(closed, it.Kind == summary.KindClass && hasOnlyHiddenConstructors(it))
	case it.isFunction():
		it.describeConstructor()
		it.setTrait(abstract, isInInterface && it.isPrototype() && len(it.BodyHashes) == 0)
	default:
		it.setTrait(static|readOnly, isInInterface || it.Kind == summary.KindEnumerator)
		it.setTrait(readOnly, it.hasTrait(final))
	}
}

// describeConstructor marks a constructor. That of an abstract class is protected, since only a subclass can call it.
func (it *Item) describeConstructor() {
	it.setTrait(constructor, it.hasConstructorName())
	it.setTrait(protected, it.hasTrait(constructor) && it.Owner != nil && it.Owner.hasTrait(abstract))
}

// getDeclaringKind returns the kind of the type that declares the item.
func (it *Item) getDeclaringKind() summary.Kind {
	switch {
	case it.from != nil:
		return it.from.Kind
	case it.Owner != nil:
		return it.Owner.Kind
	}
	return ""
}

func (d definition) hasConstructorName() bool {
	return d.isFunction() && d.Name == trimQualifier(d.Container)
}

func listConstructors(it *Item) []definition {
	isConstructor := func(d definition) bool { return d.hasConstructorName() && !d.hasModifier("static") }
	return filterSlice(it.api.listDeclaredMembers(it.definition), isConstructor)
}

func hasOnlyHiddenConstructors(it *Item) bool {
	all := listConstructors(it)
	return len(all) > 0 && !slices.ContainsFunc(all, func(d definition) bool { return d.Public })
}

// listMembersWithConstructor adds the constructor that a class has by its header, or by declaring none.
func listMembersWithConstructor(a *api, owner *Item) []member {
	members := listVisibleMembers(a, owner)
	if owner.Kind != summary.KindClass && owner.Kind != summary.KindStruct ||
		owner.hasModifier("static") && a.language.name == "csharp" {
		return members
	}
	components := a.eraseParameters(owner.definition, nil)
	isImplied := !slices.ContainsFunc(listConstructors(owner), func(d definition) bool {
		return len(components) == 0 || slices.Equal(components, a.eraseParameters(d, nil))
	})
	if isImplied {
		return append(members, newImplicitConstructor(owner, owner.definition.Name))
	}
	return members
}

// newImplicitConstructor returns a constructor that takes the parameters in owner's header, if any.
func newImplicitConstructor(owner *Item, name string) member {
	d := owner.file.newPlaceholder(name, summary.KindMethod,
		summary.Range{Start: owner.NameStart, End: owner.NameStart + 1})
	d.Container = owner.getFullName()
	d.Details.Parameters = owner.Details.Parameters
	d.Details.ScopeIndex = max(0, owner.findBodyScope())
	d.Signature = name + "()"
	if len(d.Details.Parameters) > 0 {
		d.Signature = owner.Signature
	}
	return member{definition: d, traits: implicit | constructor}
}

// findBodyScope returns the index of the scope that d owns, or -1.
func (d definition) findBodyScope() int {
	isBody := func(s summary.Scope) bool { return s.DetailsIndex == d.DetailsIndex }
	return slices.IndexFunc(d.file.summary.Scopes, isBody)
}

// isVisibleToSubtypes reports whether d is public, or protected in a type that can be extended.
func isVisibleToSubtypes(d definition, owner *Item) bool {
	isProtected := d.hasModifier("protected") || d.Details.Access == "protected" && !d.hasModifier("public")
	isInaccessible := isProtected && owner != nil && owner.hasTrait(final|closed)
	return d.Public && !isInaccessible
}

func isNotConstructor(m member) bool { return !m.hasConstructorName() }

// callsSuper reports whether the method d calls the method of the same name through prefix, such as "super.".
func callsSuper(d definition, prefix string) bool {
	return d.isFunction() && strings.Contains(d.getSource(), prefix+d.Name+"(")
}

// dropAnnotations removes annotations such as @Nullable from p.
func dropAnnotations(p parsedType) parsedType {
	return p.dropTokens(func(n int) bool { return p.getWord(n) == "@" || p.getWord(n-1) == "@" })
}

// changesJavaTypeParameters allows a raw type to become generic, and a method to drop all its type parameters.
func changesJavaTypeParameters(before, after *Item) string {
	from, to := len(before.Details.TypeParameters), len(after.Details.TypeParameters)
	isFixed := before.mustBeImplemented() && before.isFunction()
	if from == 0 || to == 0 && before.isFunction() && !isFixed {
		return ""
	}
	if reason := changesTypeParameterCount(before, after); reason != "" {
		return reason
	}
	for n, p := range after.Details.TypeParameters {
		oldBounds := before.parseType(before.Details.TypeParameters[n].Type).split("&")
		newBounds := after.parseType(p.Type).split("&")
		for _, bound := range newBounds {
			isImplied := func(known parsedType) bool { return isJavaSubtype(known, bound) }
			if !bound.startsWith("Object") && !slices.ContainsFunc(oldBounds, isImplied) {
				return fmt.Sprintf("its type parameter %s must now extend %s", p.Name, bound)
			}
		}
		if isFixed && !slices.EqualFunc(oldBounds, newBounds, parsedType.equals) {
			return fmt.Sprintf("implementers must change the bounds of its type parameter %s", p.Name)
		}
	}
	return ""
}

func changesJavaParameters(before, after *Item) string {
	if !before.isFunction() || isUnchanged(before, after) {
		return ""
	}
	from, to := before.getParameters(), after.getParameters()
	if len(from) != len(to) {
		return callRules{}.explainArityChange(from, to, true, after)
	}
	oldErased, newErased := before.eraseParameters(), after.eraseParameters()
	for n := range from {
		oldType, newType := before.parseType(from[n].Type), after.parseType(to[n].Type)
		isVariadic := from[n].Flags != to[n].Flags
		isGeneric := oldType.isGeneric() || newType.isGeneric()
		isWider := !before.mustBeImplemented() && (isGeneric || isJavaSubtype(oldType, newType))
		isRaw := !oldType.containsAny("<") && !before.mustBeImplemented() && hasSameBase(oldType, newType) && isGeneric
		switch {
		case isVariadic && from[n].Flags&summary.Variadic != 0:
			return "it no longer takes any number of arguments"
		case oldErased[n] != newErased[n] && oldType.equals(newType) && !isVariadic:
			return fmt.Sprintf("%s is now compiled as %s, and not as %s", formatParameter(from, n), newErased[n],
				oldErased[n])
		case oldErased[n] != newErased[n], !isVariadic && !isWider && !isRaw && !oldType.equals(newType):
			return formatParameter(from, n) + " changed" + formatTypeChange(oldType, newType)
		}
	}
	return ""
}

// changesThrows compares checked exceptions: a caller must handle each, and cannot catch one that is not thrown.
func changesThrows(before, after *Item) string {
	if isUnchanged(before, after) {
		return ""
	}
	from, to := listCheckedExceptions(before), listCheckedExceptions(after)
	for _, thrown := range to {
		if !slices.ContainsFunc(from, func(handled parsedType) bool { return isJavaSubtype(thrown, handled) }) {
			return fmt.Sprintf("it now throws %s", thrown)
		}
	}
	for _, caught := range from {
		isRelated := func(thrown parsedType) bool {
			return isJavaSubtype(thrown, caught) || isJavaSubtype(caught, thrown)
		}
		isAlwaysCatchable := matchesAny(caught.getWord(0), "Exception", "Throwable") && !before.mustBeImplemented()
		if !isAlwaysCatchable && !slices.ContainsFunc(to, isRelated) {
			return fmt.Sprintf("it no longer throws %s, so code that catches it does not compile", caught)
		}
	}
	return ""
}

func listCheckedExceptions(it *Item) (checked []parsedType) {
	for _, declared := range it.Details.Throws {
		thrown := it.parseType(declared)
		names := listJavaSupertypes(thrown)
		if !slices.Contains(names, "RuntimeException") && !slices.Contains(names, "Error") {
			checked = append(checked, thrown)
		}
	}
	return checked
}

// isJavaSubtype reports whether sub is known to be a subtype of super.
func isJavaSubtype(sub, super parsedType) bool {
	if sub.equals(super) || len(super) == 1 && super.startsWith("Object") {
		return true
	}
	if len(sub) == 0 || len(super) == 0 || sub.getWord(len(sub)-1) == "]" || super.getWord(len(super)-1) == "]" {
		return false
	}
	if !hasSameBase(sub, super) {
		return sub.getWord(0) != super.getWord(0) && slices.Contains(listJavaSupertypes(sub), super.getWord(0))
	}
	subArguments, superArguments := sub.getArguments(), super.getArguments()
	isRaw := len(subArguments) == 0 || len(superArguments) == 0
	return isRaw || slices.EqualFunc(subArguments, superArguments, matchesTypeArgument)
}

// matchesTypeArgument reports whether the type argument allowed, such as "? extends Number", contains actual.
func matchesTypeArgument(actual, allowed parsedType) bool {
	getBound := func(argument parsedType, keyword string) parsedType {
		switch {
		case !argument.startsWith("?"):
			return argument
		case argument.getWord(1) == keyword:
			return argument[2:]
		}
		return nil
	}
	switch {
	case !allowed.startsWith("?"):
		return actual.equals(allowed)
	case allowed.getWord(1) == "extends":
		return isJavaSubtype(getBound(actual, "extends"), allowed[2:])
	case allowed.getWord(1) == "super":
		return isJavaSubtype(allowed[2:], getBound(actual, "super"))
	}
	return true
}

// listJavaSupertypes returns the simple names of typ and of its known supertypes.
func listJavaSupertypes(typ parsedType) (names []string) {
	name, isNamed := typ.findBaseName()
	if !isNamed {
		return []string{name.word}
	}
	names = hierarchy.ListJDKAncestors(name.word)
	if d, _ := name.api.resolveType(name); d.exists() {
		for _, supertype := range name.api.listAncestors(d) {
			names = append(names, hierarchy.ListJDKAncestors(supertype.declared.getWord(0))...)
		}
	}
	return names
}
