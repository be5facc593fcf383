package apidiff

// These rules are shared by several languages. A reason is a clause about the item, such as "it is now final".

import (
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// rule returns the reason why after can break a user of before, or "".
type rule func(before, after *Item) string

// additionRule returns the reason why the member added can break a user of oldOwner, or "".
type additionRule func(added, oldOwner *Item) string

func findBreakReason(before, after *Item) string {
	if before.hasTrait(opaque) || after.hasTrait(opaque) {
		return ""
	}
	for _, apply := range before.api.language.rules {
		if reason := apply(before, after); reason != "" {
			return reason
		}
	}
	return ""
}

func findAdditionBreakReason(added, oldOwner *Item) string {
	for _, apply := range added.api.language.additionRules {
		if reason := apply(added, oldOwner); reason != "" {
			return reason
		}
	}
	return ""
}

func gainsTrait(trait traits, reason string) rule {
	return func(before, after *Item) string {
		return selectReason(!before.hasTrait(trait) && after.hasTrait(trait), reason)
	}
}

func losesTrait(trait traits, reason string) rule {
	return func(before, after *Item) string { return gainsTrait(trait, reason)(after, before) }
}

func selectReason(isBreaking bool, reason string) string {
	if isBreaking {
		return reason
	}
	return ""
}

// restrict returns a rule that applies r only to the old items that matches accepts.
func (r rule) restrict(matches func(before *Item) bool) rule {
	return func(before, after *Item) string {
		if !matches(before) {
			return ""
		}
		return r(before, after)
	}
}

// matchKinds returns a predicate that accepts the items of one of kinds.
func matchKinds(kinds ...summary.Kind) func(*Item) bool {
	return func(it *Item) bool { return slices.Contains(kinds, it.Kind) }
}

func isFunction(it *Item) bool { return it.isFunction() && !it.hasTrait(property) }

// canBeSubtyped reports whether external code can extend the type, or override the method.
func canBeSubtyped(it *Item) bool {
	if it.isType() {
		return !it.hasTrait(final | closed)
	}
	return it.isFunction() && it.canBeOverridden() && !it.hasTrait(static)
}

var (
	becomesProtected = gainsTrait(protected, "it is now protected")
	becomesFinal     = gainsTrait(final, "it is now final").restrict(canBeSubtyped)
	becomesAbstract  = gainsTrait(abstract, "it is now abstract").restrict(canBeSubtyped)
	becomesReadOnly  = gainsTrait(readOnly, "it can no longer be set")
	becomesStatic    = gainsTrait(static, "it is now static")
	losesStatic      = losesTrait(static, "it is no longer static")
	becomesAsync     = gainsTrait(async, "it is now async")
	losesAsync       = losesTrait(async, "it is no longer async")
	becomesClosed    = gainsTrait(closed, "outside code can no longer extend it").restrict(canBeSubtyped)
)

// changesCategory returns the rule that rejects a change of category, except for those in allowed, such as
// "function>variable".
func changesCategory(allowed ...string) rule {
	return func(before, after *Item) string {
		from, to := before.getCategory(), after.getCategory()
		if from == to || matchesAny(from+">"+to, allowed...) || matchesAny(from+">*", allowed...) ||
			matchesAny("*>"+to, allowed...) {
			return ""
		}
		return fmt.Sprintf("it was %s, and is now %s", addArticle(from), addArticle(to))
	}
}

// isUnchanged reports whether before and after are the same source text, so their types need not be parsed.
func isUnchanged(before, after *Item) bool {
	hasArguments := func(it *Item) bool { return it.from != nil && len(it.from.arguments) > 0 }
	isSameText := before.file.isSameVersion(after.file) && before.NameStart == after.NameStart
	return isSameText && !hasArguments(before) && !hasArguments(after)
}

// compatibleFunc reports whether the type after can replace before.
type compatibleFunc func(before, after parsedType) bool

// swapArguments returns isCompatible with its arguments swapped, for a type that is read rather than written.
func swapArguments(isCompatible compatibleFunc) compatibleFunc {
	return func(before, after parsedType) bool { return isCompatible(after, before) }
}

// changesType returns the rule for the declared type of a variable, or the target of a type name. A type that is
// declared on only one side is assumed to be unchanged.
func changesType(isCompatible compatibleFunc) rule {
	return func(before, after *Item) string {
		if isUnchanged(before, after) {
			return ""
		}
		from, to := before.parseValueType(), after.parseValueType()
		if len(from) == 0 || len(to) == 0 || isCompatible(from, to) {
			return ""
		}
		return "its type changed" + formatTypeChange(from, to)
	}
}

func (it *Item) parseValueType() parsedType {
	if it.hasTrait(property) && it.Details.Type.Text == "" {
		return it.parseResult()
	}
	if isFunction(it) {
		return nil
	}
	return it.parseType(it.Details.Type)
}

// parseResult returns the item's result types, separated by commas.
func (it *Item) parseResult() (p parsedType) {
	for n, result := range it.Details.Results {
		if n > 0 {
			p = append(p, typeToken{word: ","})
		}
		p = append(p, it.parseType(result)...)
	}
	return p
}

func changesResult(isCompatible compatibleFunc) rule {
	return func(before, after *Item) string {
		if !isFunction(before) || !isFunction(after) || isUnchanged(before, after) {
			return ""
		}
		from, to := before.parseResult(), after.parseResult()
		if isCompatible(from, to) {
			return ""
		}
		return "its result changed" + formatTypeChange(from, to)
	}
}

// allowInferred extends isCompatible to accept an omitted type on either side.
func allowInferred(isCompatible compatibleFunc) compatibleFunc {
	return func(before, after parsedType) bool {
		return len(before) == 0 || len(after) == 0 || isCompatible(before, after)
	}
}

func acceptAnyType(_, _ parsedType) bool { return true }

// changesTypeParameterCount allows additional type parameters that have defaults.
func changesTypeParameterCount(before, after *Item) string {
	from, to := listTypeParameters(before.Details), listTypeParameters(after.Details)
	if len(to) >= len(from) && !slices.ContainsFunc(to[len(from):], isRequired) {
		return ""
	}
	return fmt.Sprintf("its number of type parameters changed from %d to %d", len(from), len(to))
}

// tightensBounds returns the rule for the bound of each type parameter.
func tightensBounds(isCompatible compatibleFunc) rule {
	return func(before, after *Item) string {
		from, to := listTypeParameters(before.Details), listTypeParameters(after.Details)
		for n := range min(len(from), len(to)) {
			oldBound, newBound := before.parseType(from[n].Type), after.parseType(to[n].Type)
			if len(newBound) > 0 && !isCompatible(oldBound, newBound) {
				return fmt.Sprintf("its type parameter %s must now be %s", to[n].Name, newBound)
			}
		}
		return ""
	}
}

// losesSupertype returns the rule that rejects the loss of a supertype that users can name. It ignores those in
// universal, which are supertypes of every type.
func losesSupertype(isCompatible compatibleFunc, universal ...string) rule {
	return func(before, after *Item) string {
		if !before.isType() || !after.isType() {
			return ""
		}
		lost := findMissingAncestor(before, after, func(supertype *ancestor) bool {
			name, _ := supertype.declared.findBaseName()
			isNameable := !supertype.exists() || len(before.api.namesByDefinition[supertype.definition]) > 0
			return isNameable && !matchesAny(name.word, universal...)
		}, isCompatible)
		if lost == nil {
			return ""
		}
		return fmt.Sprintf("it no longer %s %s", lost.relation, lost.declared)
	}
}

// findMissingAncestor returns the first ancestor of item that isRelevant accepts and otherItem lacks, or nil.
func findMissingAncestor(item, otherItem *Item, isRelevant func(*ancestor) bool,
	isCompatible compatibleFunc) *ancestor {
	others := otherItem.api.listAncestors(otherItem.definition)
	for _, supertype := range item.api.listAncestors(item.definition) {
		isSame := func(other *ancestor) bool { return isCompatible(supertype.declared, other.declared) }
		if isRelevant(supertype) && !slices.ContainsFunc(others, isSame) {
			return supertype
		}
	}
	return nil
}

// hasSameBase compares two types, ignoring their type arguments.
func hasSameBase(before, after parsedType) bool {
	from, _ := before.findBaseName()
	to, _ := after.findBaseName()
	if from.word == "" {
		return before.equals(after)
	}
	return from.equals(to)
}

func (it *Item) hasExternalAncestor() bool {
	return slices.ContainsFunc(it.api.listAncestors(it.definition), (*ancestor).isExternal)
}

func (a *ancestor) isExternal() bool { return !a.exists() }

// newOverrideCheck returns a survivesRemoval function for a language in which isOverride can detect an override. Every
// type has the methods in universal.
func newOverrideCheck(isOverride func(d definition) bool, universal ...string) func(old, newOwner *Item) bool {
	return func(old, newOwner *Item) bool {
		if old.isFunction() && matchesAny(old.definition.Name, universal...) && !old.hasTrait(abstract) {
			return true
		}
		if !isOverride(old.definition) || !newOwner.hasExternalAncestor() {
			return false
		}
		// The overridden method is not external if a repository type declared it.
		return !slices.ContainsFunc(old.api.listAncestors(old.Owner.definition), func(supertype *ancestor) bool {
			isOverridden := func(d definition) bool {
				return d.Name == old.definition.Name && len(d.Details.Parameters) == len(old.Details.Parameters) &&
					!isOverride(d)
			}
			return supertype.exists() &&
				slices.ContainsFunc(old.api.listDeclaredMembers(supertype.definition), isOverridden)
		})
	}
}

func addsRequiredMember(added, oldOwner *Item) string {
	hadImplementers := oldOwner.hasTrait(abstract) && !oldOwner.hasTrait(final|closed)
	return selectReason(
		hadImplementers && added.hasTrait(abstract) && (!added.isType() || added.Kind == summary.KindType),
		"implementers must now provide it",
	)
}

// addsConstructorArguments is the rule for a type that had only the implicit default constructor.
func addsConstructorArguments(added, oldOwner *Item) string {
	if !added.hasTrait(constructor) || !slices.ContainsFunc(added.getParameters(), isRequired) ||
		oldOwner.hasExternalAncestor() {
		return ""
	}
	isConstructor := func(it *Item) bool { return it.hasTrait(constructor) }
	isDefaultConstructor := func(it *Item) bool {
		return it.hasTrait(constructor) && !slices.ContainsFunc(it.getParameters(), isRequired)
	}
	isLost := !slices.ContainsFunc(oldOwner.listMembers(), isConstructor) &&
		!slices.ContainsFunc(added.Owner.listMembers(), isDefaultConstructor)
	return selectReason(isLost, "the type can no longer be made without arguments")
}

// isSameSignature reports whether the headers of before and after have no user-visible difference.
func isSameSignature(before, after *Item) bool {
	isSameText := before.Signature == after.Signature && slices.Equal(before.SignatureHashes, after.SignatureHashes)
	if isSameText || before.hasTrait(implementation) && before.hasTrait(implicit) != after.hasTrait(implicit) {
		return true
	}
	lang := before.api.language
	isSame := compatibleFunc(parsedType.equals)
	switch {
	case lang.isUntyped:
		isSame = acceptAnyType
	case lang.infersTypes:
		isSame = allowInferred(isSame)
	}
	isSameType := func(a, b summary.TypeExpr) bool { return isSame(before.parseType(a), after.parseType(b)) }
	isSameTypeParameter := func(a, b summary.Parameter) bool {
		return a.Flags == b.Flags && isSameType(a.Type, b.Type)
	}
	isSameParameter := func(a, b summary.Parameter) bool {
		return isSameTypeParameter(a, b) && (a.Name == b.Name || !before.canPassByName(a))
	}
	isSameSupertype := func(a, b summary.Supertype) bool {
		return hasSameBase(before.parseType(a.Type), after.parseType(b.Type))
	}
	from, to := before.Details, after.Details
	return before.getCategory() == after.getCategory() &&
		isSameType(from.Type, to.Type) &&
		slices.EqualFunc(before.getParameters(), after.getParameters(), isSameParameter) &&
		slices.EqualFunc(listNonLifetimes(from), listNonLifetimes(to), isSameTypeParameter) &&
		slices.EqualFunc(from.Throws, to.Throws, isSameType) &&
		isSame(before.parseResult(), after.parseResult()) &&
		slices.EqualFunc(from.Supertypes, to.Supertypes, isSameSupertype)
}
