package apidiff

// A parameter change is breaking if it makes a valid call invalid. So each old parameter needs a new one that accepts
// the same argument at the same position and, where keyword arguments are allowed, under the same name. A new parameter
// that corresponds to no old one must be optional.
//
//	def get(url, timeout=3)    to  get(url, timeout=3, retry=False)    is compatible
//	                           to  get(url, retry=False, timeout=3)    breaks get(url, 5)
//	                           to  get(address, timeout=3)             breaks get(url=u)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// callRules specifies how a language binds arguments to parameters.
type callRules struct {
	// accepts reports whether the new parameter type accepts every argument that the old one did.
	accepts compatibleFunc
	// isExact means that even an optional parameter changes the function's type.
	isExact bool
	// requiresExactOverride means that an implementation must have exactly the abstract method's parameters.
	requiresExactOverride bool
	// allowsExtraArguments, if set, reports whether a caller may pass more arguments than there are parameters.
	allowsExtraArguments func(after *Item) bool
}

func isRequired(p summary.Parameter) bool { return p.Flags&(summary.Optional|summary.Variadic) == 0 }

// canPassByName reports whether a caller can pass p as a keyword argument.
func (it *Item) canPassByName(p summary.Parameter) bool {
	if p.Flags&(summary.Variadic|summary.PositionalOnly) != 0 || p.Name == "" {
		return false
	}
	allowsKeyword := it.api.language.allowsKeyword
	return p.Flags&summary.KeywordOnly != 0 || allowsKeyword != nil && allowsKeyword(it, p)
}

func allowAnyKeyword(*Item, summary.Parameter) bool { return true }

func formatParameter(parameters []summary.Parameter, n int) string {
	return "parameter " + cmp.Or(parameters[n].Name, strconv.Itoa(n+1))
}

// changesParameters is the rule for a function.
func (c callRules) changesParameters(before, after *Item) string {
	if !isFunction(before) || !isFunction(after) || isUnchanged(before, after) {
		return ""
	}
	return c.compareParameters(before, after)
}

func (c callRules) compareParameters(before, after *Item) string {
	from, to := before.getParameters(), after.getParameters()
	isExact := c.isExact || c.requiresExactOverride && before.mustBeImplemented()
	if len(from) != len(to) && (isExact || before.api.language.allowsKeyword == nil) {
		if reason := c.explainArityChange(from, to, isExact, after); reason != "" {
			return reason
		}
	}
	isMatched := make([]bool, len(to))
	for n := range from {
		match, reason := c.matchParameter(before, after, n)
		if reason != "" {
			return reason
		}
		if match < 0 {
			continue
		}
		isMatched[match] = true
		oldType, newType := before.parseType(from[n].Type), after.parseType(to[match].Type)
		switch {
		case !isRequired(from[n]) && isRequired(to[match]):
			return formatParameter(from, n) + " is now required"
		case isExact && from[n].Flags != to[match].Flags && to[match].Flags&summary.Variadic != 0:
			return formatParameter(from, n) + " now takes any number of arguments"
		case !c.accepts(oldType, newType):
			return formatParameter(from, n) + " changed" + formatTypeChange(oldType, newType)
		}
	}
	for n := range to {
		if !isMatched[n] && isRequired(to[n]) {
			return formatParameter(to, n) + " is new, and required"
		}
	}
	return ""
}

// explainArityChange names the added or removed parameter, which a positional comparison would misidentify.
func (c callRules) explainArityChange(from, to []summary.Parameter, isExact bool, after *Item) string {
	findMissing := func(parameters, others []summary.Parameter) int {
		n := slices.IndexFunc(parameters, func(p summary.Parameter) bool {
			return !slices.ContainsFunc(others, func(other summary.Parameter) bool { return other.Name == p.Name })
		})
		if n < 0 {
			return len(parameters) - 1
		}
		return n
	}
	isVariadic := func(p summary.Parameter) bool { return p.Flags&summary.Variadic != 0 }
	if len(to) < len(from) {
		isAllowed := !isExact &&
			(slices.ContainsFunc(to, isVariadic) || c.allowsExtraArguments != nil && c.allowsExtraArguments(after))
		return selectReason(!isAllowed, formatParameter(from, findMissing(from, to))+" is removed")
	}
	n := findMissing(to, from)
	return selectReason(isExact || slices.ContainsFunc(to[len(from):], isRequired), formatParameter(to, n)+" is new")
}

// matchParameter returns the index of the new parameter that receives the argument of old parameter n. If there is
// none, it returns -1 and, if that is breaking, a reason.
func (c callRules) matchParameter(before, after *Item, n int) (match int, reason string) {
	const mode = summary.Variadic | summary.KeywordOnly
	from, to := before.getParameters(), after.getParameters()
	oldParameter, name := from[n], formatParameter(from, n)
	find := func(matches func(p summary.Parameter) bool) int { return slices.IndexFunc(to, matches) }
	named := find(func(p summary.Parameter) bool {
		return p.Name == oldParameter.Name && p.Flags&summary.Variadic == 0
	})
	rest := find(func(p summary.Parameter) bool { return p.Flags&mode == summary.Variadic })
	keywords := find(func(p summary.Parameter) bool { return p.Flags&mode == mode })
	isAtPosition := n < len(to) && to[n].Flags&mode == 0
	switch {
	case oldParameter.Flags&mode == mode:
		return keywords, selectReason(keywords < 0, "it no longer takes any keyword argument")
	case oldParameter.Flags&mode == summary.Variadic:
		return rest, selectReason(rest < 0, "it no longer takes any number of arguments")
	case oldParameter.Flags&mode == summary.KeywordOnly:
		return named, selectReason(named < 0 && keywords < 0, name+" is removed")
	case isAtPosition && (!before.canPassByName(oldParameter) || named == n && after.canPassByName(to[n])):
		return n, ""
	case named == n && isAtPosition:
		return -1, name + " can no longer be passed by name"
	case named >= 0 && to[named].Flags&summary.KeywordOnly != 0:
		return -1, name + " can no longer be passed by position"
	case named >= 0 && before.canPassByName(oldParameter):
		return -1, fmt.Sprintf("%s moved from position %d to %d", name, n+1, named+1)
	case isAtPosition && !slices.ContainsFunc(from, func(p summary.Parameter) bool { return p.Name == to[n].Name }):
		return -1, name + " is now called " + to[n].Name
	case !isAtPosition && rest >= 0 && (!before.canPassByName(oldParameter) || keywords >= 0):
		return rest, ""
	}
	isIgnored := c.allowsExtraArguments != nil && c.allowsExtraArguments(after) && !before.canPassByName(oldParameter)
	return -1, selectReason(!isIgnored, name+" is removed")
}
