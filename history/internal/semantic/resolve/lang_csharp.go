package resolve

import (
	"fmt"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// csharp implements C#'s name rules. Namespaces and type inference are in lang_csharp_*.go.
type csharp struct{ defaultRules }

var csharpTraits = traits{
	family:            "csharp",
	selectors:         []string{"?.", "::", "->", "."},
	self:              []string{"this"},
	super:             []string{"base"},
	nulls:             []string{"null"},
	stringType:        "string",
	listType:          "Array",
	findProject:       (*project.Tree).FindCSharpProject,
	hasAngleGenerics:  true,
	hasNamedArguments: true,
	hasImplicitThis:   true,
	prelude:           csharpPrelude,
	preludePath:       "Prelude.cs",
}

func (csharp) traits() *traits { return &csharpTraits }

func isCSharpConstructor(d definition) bool {
	return d.Kind == summary.KindMethod && len(d.Details.Results) == 0 && d.scope().owner().exists()
}

// getKey gives one key to all parts of a partial type, and to a class and its constructors. K and K<T> differ.
func (c csharp) getKey(d definition) string {
	name, class := d.Name, d.scope().owner()
	if d.isType() {
		name = fmt.Sprint(name, "`", len(d.Details.TypeParameters))
	}
	switch {
	case d.Kind == summary.KindNamespace:
		return bindModule(newCSharpNamespace(joinDotted(d.Container, d.Name))).getKey()
	case isCSharpConstructor(d):
		return c.getKey(class)
	case d.Local, d.isTypeParameter(), d.Kind.IsLocal():
		return c.defaultRules.getKey(d)
	case isExplicitImplementation(d):
		return c.getKey(class) + "." + d.Details.Supertypes[0].Type.Text + "." + name
	case class.exists() && class.isType():
		return c.getKey(class) + "." + name
	case d.hasModifier("partial"):
		return "csharp " + d.file.project + " " + joinDotted(d.Container, name)
	}
	return d.file.path + " " + joinDotted(d.Container, name)
}

func isExplicitImplementation(d definition) bool {
	return !d.isType() && len(d.Details.Supertypes) > 0 && d.scope().owner().exists()
}

func (c csharp) findDefiningFiles(s *solver, d definition) (paths []string) {
	for outer := range d.scope().walkScopes() {
		if owner := outer.owner(); d.Kind == summary.KindNamespace || d.hasModifier("partial") ||
			owner.exists() && owner.hasModifier("partial") {
			return s.searchWord(d.word())
		}
	}
	return c.defaultRules.findDefiningFiles(s, d)
}

func (c csharp) classifyUsage(word token) usageKind {
	if word.previous().is("goto") {
		return asLabel
	}
	first, last := word, word
	if chain := parseChain(word); !chain.find("(", "[", "{").exists() && !chain.isEmpty() {
		first = chain.first()
	}
	for skipTypeArguments(last).is(".") && skipTypeArguments(last).next().isWord() {
		last = skipTypeArguments(last).next()
	}
	before, after := first.previous(), skipTypeArguments(last)
	isParenthesized := before.is("(") && after.is(")")
	isCalled := before.previous().endsOperand() || before.previous().isKeyword()
	isCast := isParenthesized && !isCalled && startsCSharpOperand(after.next())
	for after.is("?") || after.is("[") && after.next().hasShape(",]") {
		after = after.skipGroup()
	}
	switch {
	case before.is("new", "as"), isCast,
		isParenthesized && before.previous().is("typeof", "default", "sizeof", "catch"):
		return asType
	case after.isWord() && after.definition().exists(), findTypeArgumentList(first).exists():
		return asType
	case word == last && word.findArgumentList().exists():
		return asCall
	}
	return asAnything
}

func startsCSharpOperand(t token) bool {
	return t.hasShape(`w"(`) && !t.is("is", "as", "switch", "with")
}

// countTypeArguments returns the number of type arguments after word: 2 for both "K<A, B>" and "K<,>".
func countTypeArguments(word token) int {
	if closer := word.next().findClosingAngle(); closer.exists() {
		return 1 + newInnerSpan(word.next(), closer).countCommas()
	}
	return 0
}

func (c csharp) matchesKey(d definition, w lookupKey) bool {
	switch {
	case isCSharpConstructor(d), isExplicitImplementation(d), d.Kind == summary.KindNamespace:
		return false
	case d.isType() && w.site.exists() && len(d.Details.TypeParameters) != countTypeArguments(w.site):
		return false
	case w.usage == asCall: // a call ignores non-invocable members
		return !d.isType() && d.Kind != summary.KindLabel && (d.isFunction() || d.Kind.IsLocal() || mayBeDelegate(d))
	}
	return c.defaultRules.matchesKey(d, w)
}

func mayBeDelegate(d definition) bool {
	typeExpr := d.file.toSpan(d.Details.Type.Range)
	return !typeExpr.first().isKeyword() && !typeExpr.last().is("]")
}

func (c csharp) mayReference(word token, d definition) bool {
	return d.Kind == summary.KindNamespace || isCSharpConstructor(d) || c.matchesKey(d, newLookupKey(word))
}

func (c csharp) bindSpecial(s *solver, word token) (binding, bool) {
	first, w := parseChain(word).first(), newLookupKey(word)
	startsEntry := word.previous().hasShape("{,") && word.findOuterBracket().is("{")
	switch {
	case word.definition().exists():
		return binding{}, false
	case first.previous().is("using", "static") && isInImport(word):
		return c.bindUsingWord(s, word), true
	case first != word:
		return binding{}, false
	case startsEntry && word.next().isAssignment():
		return c.bindInitializerKey(s, w)
	case isArgumentName(word, ":"), isInAttributeList(word) && isArgumentName(word, "="), isImplicitValue(word),
		startsEntry && isPatternKey(word), isTupleElementName(word):
		return binding{}, true
	}
	return c.bindPropertyOrType(s, w)
}

// isPatternKey reports whether word, after a brace or a comma, starts "A: 1" or "A.B: 1".
func isPatternKey(word token) bool {
	for word.next().is(".") {
		word = word.advance(2)
	}
	return word.next().is(":") && !word.next().is("::")
}

func isInAttributeList(word token) bool { return word.findOuterBracket().findOuterBracket().is("[") }

// isTupleElementName reports whether word is the a of "(int a, K b)".
func isTupleElementName(word token) bool {
	before := word.previous()
	isAfterName := before.isWord() && (!before.isKeyword() || before.is(csharpKeywordTypes...))
	isAfterType := isAfterName || before.hasShape("]?") || before.findOpeningAngle().exists()
	return isAfterType && word.next().hasShape(",)") && word.findOuterBracket().is("(")
}

var csharpKeywordTypes = strings.Fields(`bool byte char decimal double float int long object sbyte short string
	uint ulong ushort nint nuint`)

// isImplicitValue reports whether word is the implicit value parameter of an accessor.
func isImplicitValue(word token) bool {
	if !word.is("value") {
		return false
	}
	for t := word; t.exists(); t = t.findOuterBracket() {
		start := t
		for start.previous().exists() && !start.previous().hasShape(";{}") &&
			!start.is("set", "init", "add", "remove") {
			start = start.previous()
		}
		if start.is("set", "init", "add", "remove") && start.next().is("{", "=>") {
			return true
		}
	}
	return false
}

// bindInitializerKey binds the A of "new K { A = 1 }". It returns false for an ordinary assignment in a block.
func (csharp) bindInitializerKey(s *solver, w lookupKey) (binding, bool) {
	open := w.site.findOuterBracket()
	if open.getContents().find(";").exists() {
		return binding{}, false
	}
	created := parseChain(open.previous())
	if created.isEmpty() || !created.first().previous().is("new") {
		return binding{}, true
	}
	return s.lookupMember(s.inferExpr(created).toInstance(), w), true
}

// bindPropertyOrType binds the first word of "Color.Red" where the property Color has type Color. It resolves to the
// type if the selected member is static.
func (csharp) bindPropertyOrType(s *solver, w lookupKey) (binding, bool) {
	word := w.site
	if !word.next().is(".") || w.usage == asType {
		return binding{}, false
	}
	b := s.lookupReference(w)
	if d := b.getDefinition(); !d.exists() || d.isType() || strings.TrimSuffix(d.Details.Type.Text, "?") != w.name {
		return b, true
	}
	class := s.bindTypeName(word)
	switch next := s.lookupMember(s.inferBinding(class), newLookupKey(word.advance(2))).getDefinition(); {
	case !next.exists():
		return binding{}, true
	case next.hasModifier("static") || next.isType() || next.hasKind(summary.KindEnumerator, summary.KindConstant):
		return class, true
	}
	return b, true
}
