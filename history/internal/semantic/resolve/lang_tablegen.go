package resolve

// tablegen resolves only lexical scopes: arguments, variables, a record's own fields, and same-file definitions. Other
// names are unresolved, because a file depends on its includer's definitions.
type tablegen struct{ defaultRules }

var tablegenTraits = &traits{family: "tablegen", selectors: []string{"."}, hasAngleGenerics: true}

func (tablegen) traits() *traits { return tablegenTraits }

func (tablegen) bindSpecial(_ *solver, word token) (binding, bool) {
	if word.definition().exists() {
		return binding{}, false
	}
	hasSigil := word.previous().hasShape("$!") && word.isAdjacent() // a name in a dag, or an operator
	if hasSigil {
		return bindExternal(word.previous().text() + word.text()), true
	}
	// In "let a = a" and "K<a = a>", the first a belongs to another record.
	return binding{}, word.next().isAssignment() || word.previous().is("let") || word.previous().shape() == '.'
}

func (tablegen) lookupInScope(_ *solver, c scope, w lookupKey) (binding, bool) {
	return lookupVisible(c, w), true
}

func (tablegen) lookupGlobal(*solver, *file, lookupKey) binding { return binding{} }

func (tablegen) mayReference(_ token, d definition) bool { return !d.Kind.IsLocal() }
