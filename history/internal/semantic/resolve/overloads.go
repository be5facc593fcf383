package resolve

// The overloads in one container are one target, so overload resolution matters only if their results differ or some
// are inherited. An overload is rejected only if it is known not to accept the arguments.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/semantic/hierarchy"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// applicability is how well the arguments of a call match a function.
type applicability uint8

const (
	notApplicable applicability = iota
	maybeApplicable
	exactMatch
)

// selectOverloads returns the overloads of callee that a call with arguments may invoke.
func (s *solver) selectOverloads(callee value, arguments []span) []value {
	if callee.kind == function {
		return []value{callee}
	}
	if callee.kind != overloads {
		return nil
	}
	byCount := filterSlice(callee.parts, func(elem value) bool { return matchesArity(elem, arguments) })
	if len(byCount) <= 1 {
		return byCount
	}
	byRank := map[applicability][]value{}
	for _, elem := range byCount {
		rank := s.rankOverload(elem, arguments)
		byRank[rank] = append(byRank[rank], elem)
	}
	if len(byRank[exactMatch]) > 0 {
		return byRank[exactMatch]
	}
	return byRank[maybeApplicable]
}

// matchesArity reports whether callee accepts the number of arguments.
func matchesArity(callee value, arguments []span) bool {
	isSpread := func(argument span) bool { return argument.first().is("*", "...") && argument.file.traits.isDynamic }
	if slices.ContainsFunc(arguments, isSpread) {
		return true
	}
	all := getExplicitParameters(callee)
	requiredCount, isVariadic := 0, false
	for _, p := range all {
		isVariadic = isVariadic || p.Flags&summary.Variadic != 0
		if p.Flags&(summary.Optional|summary.Variadic) == 0 {
			requiredCount++
		}
	}
	return requiredCount <= len(arguments) && (len(arguments) <= len(all) || isVariadic)
}

func (s *solver) rankOverload(callee value, arguments []span) applicability {
	if !matchesArity(callee, arguments) {
		return notApplicable
	}
	worst := exactMatch
	if all := getExplicitParameters(callee); len(all) > 0 && all[len(all)-1].Flags&summary.Variadic != 0 {
		worst = maybeApplicable // a non-variadic overload takes precedence
	}
	for n, argument := range arguments {
		if isNamedArgument(argument) {
			return min(worst, maybeApplicable)
		}
		worst = min(worst, s.rankArgument(argument.file, s.getParameterType(callee, n), s.inferExpr(argument)))
	}
	return worst
}

func (s *solver) rankArgument(f *file, declared, actual value) applicability {
	switch {
	case isSameType(f, declared, actual) && declared.constant == "":
		return exactMatch
	case !f.traits.hasNominalTypes, declared.kind != named && declared.kind != external:
		return maybeApplicable
	case actual.kind == external && declared.kind == named:
		return notApplicable // an external type cannot extend a repository type
	case actual.name == javaTraits.stringType && !actual.isInexact:
		name := getLastName(declared.name)
		if name != "Object" && !slices.Contains(hierarchy.ListJDKAncestors("String"), name) {
			return notApplicable
		}
		return maybeApplicable
	case actual.kind != named && actual.kind != unnamed:
		return maybeApplicable
	}
	mayBeDeclared := func(a ancestor) bool {
		// Only an external supertype can extend another external type, and none extends the string type.
		isOpaque := a.Type.kind == external && declared.kind == external && declared.name != f.traits.stringType
		return !a.Type.isKnown() || isOpaque || isSameType(f, a.Type, declared)
	}
	if slices.ContainsFunc(s.listAncestors(f, actual), mayBeDeclared) {
		return maybeApplicable
	}
	return notApplicable
}

// resolveOverloads chooses between nearest, a type's own methods, and the same-name methods in the ancestors rest.
func (s *solver) resolveOverloads(nearest binding, rest []ancestor, w lookupKey) binding {
	open := w.site.findArgumentList()
	if !open.exists() {
		return nearest
	}
	arguments := open.getContents().split(",")
	declared := s.filterByArity(nearest, arguments)
	if len(declared) == 0 {
		if inherited := s.lookupInAncestors(rest, w); !inherited.isMissing() {
			return inherited
		}
		return binding{definitions: nearest.definitions}
	}
	for _, a := range rest {
		candidate := s.lookupOwnMember(a, w)
		others := slices.DeleteFunc(s.filterByArity(candidate, arguments), func(other value) bool {
			return slices.ContainsFunc(declared, func(elem value) bool { return s.isOverride(elem, other) })
		})
		if len(others) == 0 {
			continue
		}
		declaredRank, otherRank := s.findBestRank(declared, arguments), s.findBestRank(others, arguments)
		switch {
		case declaredRank == maybeApplicable && otherRank == maybeApplicable:
			return mergeBindings(nearest, candidate)
		case otherRank > declaredRank:
			return s.lookupInAncestors(rest, w)
		}
	}
	return nearest
}

// filterByArity returns the functions of b that accept the number of arguments.
func (s *solver) filterByArity(b binding, arguments []span) (functions []value) {
	for _, d := range filterSlice(b.definitions, definition.isFunction) {
		elem := value{kind: function, definition: d, body: d.body(), subst: b.subst}
		if matchesArity(elem, arguments) {
			functions = append(functions, elem)
		}
	}
	return functions
}

func (s *solver) findBestRank(functions []value, arguments []span) (best applicability) {
	for _, elem := range functions {
		best = max(best, s.rankOverload(elem, arguments))
	}
	return best
}

// isOverride reports whether no parameter of method is known to differ from that of inherited.
func (s *solver) isOverride(method, inherited value) bool {
	count := len(getExplicitParameters(method))
	if count != len(getExplicitParameters(inherited)) {
		return false
	}
	for n := range count {
		a, b := s.getParameterType(method, n), s.getParameterType(inherited, n)
		areKnown := (a.kind == named || a.kind == external) && (b.kind == named || b.kind == external)
		if areKnown && !isSameType(method.file(), a, b) {
			return false
		}
	}
	return true
}
