package resolve

// Type narrowing shared by all languages. A test such as "a instanceof B" refines the declared type of a value in the
// code that runs only if the test is true.

import "slices"

// findOccurrences returns the occurrences of word in c.
func (s *solver) findOccurrences(c scope, word string) []token {
	return memoize(s, queryKey{kind: "words", tokens: c.span(), name: word}, func() (found []token) {
		for t := range c.span().all() {
			if t.is(word) {
				found = append(found, t)
			}
		}
		return found
	})
}

// narrowToTypes returns v narrowed to one of types. An alternative of v that is already a subtype is preserved.
func (s *solver) narrowToTypes(f *file, v, types value) value {
	return types.mapUnion(func(tested value) value {
		isTestedType := func(a ancestor) bool { return isSameType(f, a.Type, tested) }
		filtered := filterSlice(v.listAlternatives(), func(elem value) bool {
			return slices.ContainsFunc(s.listAncestors(f, elem), isTestedType)
		})
		switch {
		case len(filtered) > 0:
			return newUnion(filtered...)
		case tested.kind == external && !v.isFullyExternal():
			return newUnion(v, tested) // a repository type may pass the test without inheriting from it
		}
		return tested
	})
}
