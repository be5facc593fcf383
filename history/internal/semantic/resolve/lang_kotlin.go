package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// kotlin implements Kotlin's name rules. Packages and type inference are in lang_kotlin_*.go.
//
// A lambda may have its own receiver, whose members shadow all but locals: close in "a.apply { close() }" is a member
// of a. So a non-local name in a lambda is unresolved unless the receiver, or its absence, is known.
type kotlin struct{ defaultRules }

var kotlinTraits = traits{
	family:              "jvm",
	selectors:           []string{"?.", "::", "."},
	nulls:               []string{"null"},
	stringType:          "kotlin.String",
	listType:            "Array",
	hasAngleGenerics:    true,
	definesAfterDots:    true,
	hasNamedArguments:   true,
	linesEndExpressions: true,
	hasImplicitThis:     true,
	prelude:             kotlinPrelude,
	preludePath:         "prelude.kt",
}

// kotlinReceiverlessCalls lists the standard library functions whose lambda parameter has no receiver.
var kotlinReceiverlessCalls = strings.Fields(`let also use takeIf takeUnless lazy repeat synchronized withLock check
	require checkNotNull requireNotNull runCatching forEach forEachIndexed map mapNotNull mapIndexed flatMap filter
	filterNot any all none count first firstOrNull last lastOrNull find fold sumOf sortedBy groupBy associateBy
	joinToString getOrPut getOrElse removeAll removeIf indexOfFirst assertFailsWith`)

func (kotlin) traits() *traits { return &kotlinTraits }

func (k kotlin) getKey(d definition) string {
	key := k.defaultRules.getKey(d)
	isShared := d.scope().index == 0 && d.isFunction() && !d.hasModifier("private") && d.Name != "main"
	if isShared { // overloads may be in several files
		module, _, _ := strings.Cut("/"+d.file.path, "/src/")
		key = "kotlin " + module + " " + joinDotted(d.file.summary.Package, d.Name)
	}
	switch {
	case d.Kind.IsLocal(): // a parameter may share its scope with a local or a property
		key += " " + string(d.Kind)
	case d.isFunction():
		key += "()"
	}
	if d.hasModifier("static") {
		key += " static"
	}
	return key
}

func (k kotlin) findDefiningFiles(s *solver, d definition) []string {
	if d.scope().index == 0 && d.isFunction() {
		return s.searchWord(d.Name)
	}
	return k.defaultRules.findDefiningFiles(s, d)
}

func (kotlin) classifyUsage(word token) usageKind {
	after := skipTypeArguments(word)
	switch {
	case word.previous().is("@") && word.previous().isAdjacent() && word.advance(-2).is("break", "continue", "return"):
		return asLabel
	case word.previous().is("@", "is", "as"), findTypeArgumentList(word).exists():
		return asType
	case after.is("(") && !after.startsLine(), after.is("{") && !hasCapital(word) && !isKotlinDelegate(word):
		return asCall
	}
	return asAnything
}

// isKotlinDelegate reports whether word is the delegate that ends a class header, as in "class K : A by a {".
func isKotlinDelegate(word token) bool { return parseChain(word).first().previous().is("by") }

func (k kotlin) matchesKey(d definition, w lookupKey) bool {
	isReference := w.site.advance(-2).is("::")
	switch {
	case d.hasModifier("private") && d.file != w.site.file:
		return false
	case w.usage == asImport, isReference && d.Kind != summary.KindLabel:
		return true
	case d.isFunction():
		return w.usage == asCall
	case w.usage == asCall && !d.isType():
		first := d.initializer().first()
		return strings.Contains(d.Details.Type.Text, "->") || d.Details.Type.Text == "" && first.is("{", "::", "fun")
	}
	return k.defaultRules.matchesKey(d, w)
}

func (k kotlin) mayReference(word token, d definition) bool {
	if isArgumentName(word, "=") {
		return d.Kind == summary.KindArgument || d.Kind == summary.KindMember || d.file.traits != word.file.traits
	}
	return !d.hasModifier("private") || d.file == word.file
}

func (k kotlin) bindSpecial(s *solver, word token) (binding, bool) {
	if word.definition().exists() {
		return binding{}, false
	}
	first, before := parseChain(word).first(), word.previous()
	switch {
	case first.previous().is("package"):
		return bindModule(newJavaPackage(newSpan(first, word).text())), true
	case isInImport(word) && before.is("as"):
		return s.bindWord(word.advance(-2)), true
	case isInImport(word) && word.next().is("."):
		return k.bindQualifiedName(s, word.file, newSpan(first, word).text(), asType), true
	case isInImport(word):
		return k.bindQualifiedName(s, word.file, newSpan(first, word).text(), asImport), true
	case isArgumentName(word, "="), isInfix(word), before.is("@") && before.isAdjacent() && before.previous().isWord(),
		before.is("`") || word.next().is("`"), word.is("it", "field") && first == word && !k.isDefinedLocally(word):
		return binding{}, true
	}
	return binding{}, false
}

// isInfix reports whether word is the f of the infix call "a f b", which is a member of a.
func isInfix(word token) bool {
	before, after := word.previous(), word.next()
	if word.startsLine() || !after.hasShape(`w"(-!{`) || !before.hasShape(`w")]`) || !before.endsOperand() {
		return false
	}
	isAfterWord := before.isWord() && (before.is("this") || !before.isKeyword()) && !isInfix(before)
	return isAfterWord || !before.isWord() && !after.startsLine() && !after.isKeyword()
}

// isDefinedLocally reports whether the innermost enclosing function defines word, which is then not implicit.
func (kotlin) isDefinedLocally(word token) bool {
	for c := range word.scope().walkScopes() {
		if len(c.lookupLocal(word.text())) > 0 || c.kind() == summary.FunctionScope {
			return len(c.lookupLocal(word.text())) > 0
		}
	}
	return false
}

func (k kotlin) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	switch {
	case c.file.isPrelude:
		return binding{}, false
	case c.kind() == summary.FunctionScope || c.kind() == summary.BlockScope:
		if b := lookupVisible(c, w); !b.isMissing() || k.hasOuterLocal(c, w) {
			return b, true
		}
		return k.lookupInReceiver(s, c, w), true
	case c.index == 0:
		return k.lookupAtFileScope(s, c.file, w), true
	}
	isParameter := func(d definition) bool {
		return d.Kind == summary.KindArgument || c.isInHeader(w.site) && d.Start < w.site.start()
	}
	declared := c.lookupMatches(w)
	if b := bindMatching(declared, isParameter); !b.isMissing() && !isInMember(w.site, c) {
		return b, true
	}
	if b := bindMatching(declared, definition.isType); !b.isMissing() || c.isInHeader(w.site) {
		return b, true
	}
	b := k.lookupInherited(s, s.getScopeType(c), w)
	if d := b.getDefinition(); d.exists() && d.hasReceiver() && len(b.definitions) > 1 {
		return b.markUnresolved(), true
	}
	return b, true
}

// hasOuterLocal reports whether an enclosing function or block defines w, which no receiver can shadow.
func (kotlin) hasOuterLocal(from scope, w lookupKey) bool {
	for c := range from.parent().walkScopes() {
		if c.kind() == summary.TypeScope || c.index == 0 {
			break
		}
		if !lookupVisible(c, w).isMissing() {
			return true
		}
	}
	return false
}

// isInMember reports whether word is in a method or an accessor of class, rather than in an initializer.
func isInMember(word token, class scope) bool {
	c := word.findChildScope(class)
	return c.exists() && (c.kind() == summary.TypeScope || c.kind() == summary.FunctionScope && !isKotlinLambda(c))
}

// findChildScope returns the scope directly in parent that contains t, if any.
func (t token) findChildScope(parent scope) scope {
	c := t.scope()
	for c.exists() && c.parent() != parent {
		c = c.parent()
	}
	return c
}

func isKotlinLambda(c scope) bool {
	return c.kind() == summary.FunctionScope && c.span().first().is("{")
}

// inferReceiver returns the receiver of the function, accessor or lambda c, and whether c may have one.
func (k kotlin) inferReceiver(s *solver, c scope) (value, bool) {
	typeExpr := c.details().Receiver
	if c.kind() == summary.FunctionScope && !c.owner().exists() && !isKotlinLambda(c) {
		for n := range c.file.summary.Definitions {
			d := c.file.getDefinition(n)
			if d.Start <= c.getEntry().Range.Start && c.getEntry().Range.End <= d.End &&
				d.Details.ScopeIndex == c.parent().index {
				typeExpr = d.Details.Receiver
			}
		}
	}
	if typeExpr.Text != "" {
		return s.resolveTypeExpr(c.file, typeExpr), true
	}
	if !isKotlinLambda(c) {
		return value{}, false
	}
	callee := c.span().first().previous()
	for l := parseNode(callee); l.kind == callNode || l.kind == typeArgumentsNode; l = parseNode(callee) {
		callee = l.receiver
	}
	if l := parseNode(callee); callee.is("apply", "run") && l.kind == memberNode {
		return s.inferOperand(l.receiver), true
	}
	return value{}, !callee.is(kotlinReceiverlessCalls...) && !k.takesReceiverlessLambda(s, callee)
}

// takesReceiverlessLambda reports whether callee binds to repository functions whose last parameter is "(A) -> B".
func (kotlin) takesReceiverlessLambda(s *solver, callee token) bool {
	if !callee.isWord() {
		return false
	}
	b := s.bindWord(callee)
	mayHaveReceiver := func(d definition) bool {
		all := d.Details.Parameters
		return len(all) == 0 || strings.Contains(all[len(all)-1].Type.Text, ".(") ||
			!strings.Contains(all[len(all)-1].Type.Text, "->")
	}
	return b.getDefinition().exists() && !slices.ContainsFunc(b.definitions, mayHaveReceiver)
}

func (k kotlin) lookupInReceiver(s *solver, c scope, w lookupKey) binding {
	isInHeader := w.site.start() < c.details().Receiver.Range.End
	if w.usage == asType || w.usage == asLabel || isCapitalized(w.name) || isInHeader {
		return missingBinding
	}
	receiver, mayHaveReceiver := k.inferReceiver(s, c)
	if !mayHaveReceiver {
		return missingBinding
	}
	b := s.lookupMember(receiver, w)
	if b.isAssumed && isKotlinLambda(c) {
		return binding{}
	}
	return b
}
