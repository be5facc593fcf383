package resolve

import (
	"slices"

	"github.com/symhist/symhist/history/internal/semantic/project"
)

// bindingStatus is the outcome of a name lookup.
type bindingStatus uint8

const (
	unresolved bindingStatus = iota // unknown; the definitions, if any, are candidates
	missing                         // not present in the scope or type searched
	ambiguous                       // one of the definitions
	// the definitions, which share one key; or else a value, a module or an external name
	bound
)

// binding is the result of a name lookup. The zero value is unresolved.
type binding struct {
	status      bindingStatus
	definitions []definition
	// subst maps the type parameters of the enclosing types to their type arguments.
	subst substitution

	// external is the qualified name of a symbol defined outside the repository.
	external string
	// isInexact reports that external may not be the symbol's only name, as for a method of an unknown receiver.
	isInexact bool
	// isAssumed reports that the name is assumed external only because a supertype is and nothing else defines it.
	isAssumed bool
	// value is set if there are no definitions.
	value value

	// secondary is a second binding of the same word: an embedded field in Go also refers to its type.
	secondary *binding
}

var missingBinding = binding{status: missing}

func (b binding) isMissing() bool { return b.status == missing }

func (b binding) isBound() bool { return b.status == bound }

func (b binding) isBoundToKey(key string) bool { return b.isBound() && b.getKey() == key }

// bindDefinitions returns a binding that is missing if definitions is empty, and ambiguous if their keys differ.
func bindDefinitions(definitions ...definition) binding {
	if len(definitions) == 0 {
		return missingBinding
	}
	b := binding{status: bound, definitions: definitions}
	for _, d := range definitions[1:] {
		if d.getKey() != definitions[0].getKey() {
			b.status = ambiguous
		}
	}
	return b
}

// bindMatching binds the definitions in all that match.
func bindMatching(all []definition, matches func(definition) bool) binding {
	return bindDefinitions(filterSlice(all, matches)...)
}

// bindExternal returns a binding to a symbol outside the repository, known only by its qualified name.
func bindExternal(name string) binding {
	return binding{status: bound, external: name, value: value{kind: external, name: name, isType: true}}
}

// bindInexact returns a binding to an external symbol of value v, of which only the unqualified name is known.
func bindInexact(name string, v value) binding {
	return binding{status: bound, external: name, isInexact: true, value: v}
}

func bindModule(module value) binding { return binding{status: bound, value: module} }

// markUnresolved returns an unresolved binding with b's definitions as candidates.
func (b binding) markUnresolved() binding { return binding{definitions: b.definitions} }

// endLookup returns b, or an unresolved binding if b is missing. It applies when no scope is left to search.
func (b binding) endLookup() binding { return b.orElse(binding{}) }

// orElse returns b, or fallback if b is missing.
func (b binding) orElse(fallback binding) binding {
	if b.isMissing() {
		return fallback
	}
	return b
}

func (b binding) addSecondary(second binding) binding {
	b.secondary = &second
	return b
}

// addCandidates returns b with candidates, if there are any, as an ambiguous secondary binding.
func (b binding) addCandidates(candidates []definition) binding {
	if len(candidates) == 0 {
		return b
	}
	return b.addSecondary(binding{status: ambiguous, definitions: candidates})
}

// getDefinition returns b's first definition, or the zero value if b is not bound to one.
func (b binding) getDefinition() definition {
	if !b.isBound() || len(b.definitions) == 0 {
		return definition{}
	}
	return b.definitions[0]
}

// getKey returns the identity of the symbol that b is bound to.
func (b binding) getKey() string {
	switch {
	case len(b.definitions) > 0:
		return b.definitions[0].getKey()
	case b.external != "":
		return "external " + b.external
	}
	return "module " + b.value.name
}

// mergeBindings joins the results of two alternative lookups. If one is missing, it returns the other.
func mergeBindings(a, b binding) binding {
	switch {
	case a.isMissing():
		return b
	case b.isMissing():
		return a
	case a.isBound() && b.isBound() && a.getKey() == b.getKey():
		return a
	case a.isBound() && b.isBound() && a.external != "" && b.external != "":
		a.isInexact = true
		a.value = newUnion(a.value, b.value)
		return a
	}
	merged := binding{status: ambiguous, definitions: slices.Concat(a.definitions, b.definitions)}
	if len(a.definitions) == 0 || len(b.definitions) == 0 || a.status == unresolved || b.status == unresolved {
		merged.status = unresolved
	}
	return merged
}

// mergeWildcards merges the results of one lookup in several wildcard imports. An assumed result applies only if
// there is no other.
func mergeWildcards(results []binding) binding {
	internal, assumed := missingBinding, missingBinding
	for _, b := range results {
		if b.isAssumed {
			assumed = mergeBindings(assumed, b)
		} else {
			internal = mergeBindings(internal, b)
		}
	}
	return internal.orElse(assumed)
}

// bindImport binds imported. newModule returns the module at a local path, or the zero value if it is unreadable.
func bindImport(imported project.Import, newModule func(path string) value) binding {
	switch imported.Origin {
	case project.Local:
		if module := newModule(imported.Target); module.isKnown() {
			return bindModule(module)
		}
	case project.External:
		return bindExternal(imported.Target)
	}
	return binding{}
}
