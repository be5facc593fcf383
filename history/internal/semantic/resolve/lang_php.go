package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// php implements PHP's rules. A name is fully qualified using only its own file: the namespace, and the "use"
// declaration for its first component. Only functions and constants fall back to the global namespace.
type php struct{ defaultRules }

var phpTraits = traits{
	family:            "php",
	selectors:         []string{"?->", "->", "::"},
	stringType:        "string",
	listType:          "array",
	hasNamedArguments: true,
	isDynamic:         true,
}

var phpBuiltinTypes = strings.Fields(`array bool callable false float int iterable mixed never null object string
	true void`)

func (php) traits() *traits { return &phpTraits }

func isPHPVariable(word token) bool { return word.previous().is("$") && word.isAdjacent() }

// getKey distinguishes $a, a() and a.
func (p php) getKey(d definition) string {
	switch {
	case d.isFunction():
		return p.defaultRules.getKey(d) + "()"
	case isPHPVariable(d.token()):
		return p.defaultRules.getKey(d) + "$"
	}
	return p.defaultRules.getKey(d)
}

func (p php) classifyUsage(word token) usageKind {
	l := parseNode(word)
	before := l.tokens.first().previous()
	switch {
	case isPHPVariable(word):
		return asField
	case before.is("goto"):
		return asLabel
	case l.kind == nameNode && (before.is("new", "extends", "implements", "instanceof") || word.next().is("::")),
		l.kind == nameNode && word.findOuterBracket().is("[") && word.findOuterBracket().previous().is("#"):
		return asType
	case word.next().is("("):
		return asCall
	case l.kind == memberNode && l.selector != "::":
		return asField
	}
	return asAnything
}

func (p php) matchesKey(d definition, w lookupKey) bool {
	if d.isFunction() || w.usage == asCall {
		return d.isFunction() && w.usage == asCall
	}
	return isPHPVariable(d.token()) == (w.usage == asField) && p.defaultRules.matchesKey(d, w)
}

func (p php) mayReference(word token, d definition) bool {
	switch l := parseNode(word); {
	case isArgumentName(word, ":"):
		return d.Kind == summary.KindArgument || d.Kind == summary.KindMember
	case word.next().is(`\`) || d.Kind == summary.KindNamespace:
		return d.Kind == summary.KindNamespace && l.kind == nameNode && !isPHPVariable(word)
	case isInTraitRule(word):
		return true
	default:
		return d.isMember() == (l.kind == memberNode) && p.matchesKey(d, newLookupKey(word))
	}
}

// isInTraitRule reports whether word is in the braces of a class's "use A, B { a as b; }".
func isInTraitRule(word token) bool {
	open := word.findOuterBracket()
	return open.is("{") && word.scope().kind() == summary.TypeScope &&
		open.matchBracket() != word.scope().span().last() && !open.advance(-2).is("$") && open.previous().isWord()
}

// parseNode parses "$a" and `\A\B` as one node each.
func (php) parseNode(last token) (chainNode, bool) {
	if !last.isWord() {
		return chainNode{}, false
	}
	first := last
	if isPHPVariable(last) {
		first = last.previous()
		l := chainNode{kind: nameNode, tokens: newSpan(first, last)}
		if first.advance(-2).is("::") {
			l.kind, l.selector, l.receiver = memberNode, "::", first.advance(-3)
		}
		// "$a->$b" and "$$b"
		if first.previous().isArrowHead() && first.advance(-2).is("-") || first.previous().is("$") {
			l.kind = customNode
		}
		return l, true
	}
	for first.previous().is(`\`) && first.isAdjacent() {
		first = first.previous()
		if first.previous().isWord() && first.isAdjacent() {
			first = first.previous()
		}
	}
	return chainNode{kind: nameNode, tokens: newSpan(first, last)}, first != last
}

func (p php) bindSpecial(s *solver, word token) (binding, bool) {
	l, w := parseNode(word), newLookupKey(word)
	switch {
	case word.definition().exists() && isPHPVariable(word) && word.definition().Kind != summary.KindMember:
		return p.lookupVariable(word.scope(), w), true
	case word.definition().exists(), l.kind == memberNode && !isInTraitRule(word):
		return binding{}, false
	case isPHPVariable(word):
		return p.lookupVariable(word.scope(), w), true
	case word.next().is(`\`) && word.next().isAdjacent(), isArgumentName(word, ":"), isInTraitRule(word):
		return binding{}, true
	case w.usage == asLabel:
		return lookupVisible(word.scope(), w), true
	}
	for _, spec := range word.file.summary.Imports {
		if spec.Range.Contains(word.start()) {
			return p.resolveImport(s, word.file, spec), true
		}
	}
	return s.lookupReference(w), true
}

// lookupVariable searches only the enclosing function, unless that captures the variable or declares it global.
func (p php) lookupVariable(from scope, w lookupKey) binding {
	for c := range from.walkScopes() {
		for _, spec := range c.file.importsByScope[c.index] {
			switch {
			case spec.Name != w.name || c.kind() != summary.FunctionScope:
			case slices.Contains(spec.Modifiers, "global"):
				return p.lookupVariable(c.file.getFileScope(), w)
			default:
				return p.lookupVariable(c.parent(), w)
			}
		}
		isPromoted := func(d definition) bool { return c.span().contains(d.token()) }
		found := c.lookupMatches(w)
		if c.kind() == summary.FunctionScope {
			found = append(filterSlice(c.parent().lookupMatches(w), isPromoted), found...)
		}
		if len(found) > 0 && c.kind() != summary.TypeScope {
			return bindMatching(found, func(d definition) bool { return d.getKey() == found[0].getKey() })
		}
		if c.kind() == summary.FunctionScope {
			break
		}
	}
	return binding{}
}

// lookupInScope binds a non-variable name in one step, without visiting the enclosing scopes.
func (p php) lookupInScope(s *solver, c scope, w lookupKey) (binding, bool) {
	switch w.name {
	case "self", "static":
		return binding{status: bound, value: s.inferSelf(w.site).toType()}, true
	case "parent":
		return binding{status: bound, value: p.resolveParentClass(s, s.inferSelf(w.site)).toType()}, true
	}
	if slices.Contains(phpBuiltinTypes, w.name) && w.usage != asCall {
		return bindExternal(w.name), true
	}
	name := separatorNormalizer.Replace(parseNode(w.site).tokens.text())
	namespace := getNamespace(c)
	if full, isFull := strings.CutPrefix(name, "."); isFull {
		return p.bindQualifiedName(s, full, w), true
	}
	if rest, isRelative := strings.CutPrefix(name, "namespace."); isRelative {
		return p.bindQualifiedName(s, joinDotted(namespace, rest), w), true
	}
	first, rest, isQualified := strings.Cut(name, ".")
	for outer := range c.walkScopes() {
		for _, spec := range c.file.importsByScope[outer.index] {
			isSameKind := slices.Contains(spec.Modifiers, "function") == (w.usage == asCall && !isQualified)
			isMatch := strings.EqualFold(p.getImportedName(s, c.file, spec), first)
			if outer.kind() != summary.FunctionScope && isSameKind && isMatch {
				imported := joinDotted(separatorNormalizer.Replace(spec.Path), spec.Name)
				return p.bindQualifiedName(s, joinDotted(imported, rest), w), true
			}
		}
	}
	b := p.bindQualifiedName(s, joinDotted(namespace, name), w)
	if b.external == "" || isQualified || w.usage == asType {
		return b, true
	}
	if global := p.bindQualifiedName(s, name, w); w.usage == asCall ||
		global.getDefinition().exists() && !global.getDefinition().isType() {
		return global, true
	}
	b.isInexact = true // it may be a global constant
	return b, true
}

func (p php) resolveParentClass(s *solver, class value) value {
	for _, elem := range class.details().Supertypes {
		if elem.Relation == summary.Extends {
			return s.resolveTypeExpr(class.file(), elem.Type)
		}
	}
	return value{}
}

// bindQualifiedName binds the dot-separated name full.
func (php) bindQualifiedName(s *solver, full string, w lookupKey) binding {
	name := getLastName(full)
	namespace := strings.TrimSuffix(strings.TrimSuffix(full, name), ".")
	isDefined := func(t *lex.Tokens, i int) bool {
		return t.Is(i-1, "class", "interface", "trait", "enum", "function") || t.Kind(i-1) == '&' ||
			t.Kind(i+1) == '=' && hasAnyShape(t, i-1, "w,")
	}
	files := s.findFiles("php", "defines", name, isDefined)
	if w.usage == asAnything && name == strings.ToUpper(name) { // define() has the name in a string
		files = s.loadFiles(s.searchWord(name))
	}
	b := bindMatching(w.filterMatches(collectDefinitions(files, name)), func(d definition) bool {
		matchesNamespace := strings.EqualFold(getNamespace(d.scope()), namespace)
		return d.file.traits == &phpTraits && matchesNamespace && !d.isMember()
	})
	return b.orElse(bindExternal(strings.ReplaceAll(full, ".", `\`)))
}

func (p php) resolveImport(s *solver, f *file, spec summary.Import) binding {
	w := f.newKey(spec.Name)
	if slices.Contains(spec.Modifiers, "function") {
		w.usage = asCall
	}
	b := p.bindQualifiedName(s, joinDotted(separatorNormalizer.Replace(spec.Path), spec.Name), w)
	if b.external != "" && isUsedAsQualifier(f, p.getImportedName(s, f, spec)) {
		return binding{} // a namespace, which may be defined in the repository
	}
	return b
}

// isUsedAsQualifier reports whether name occurs in f as the A of `A\B`.
func isUsedAsQualifier(f *file, name string) bool {
	isQualifier := func(t token) bool { return t.next().is(`\`) && t.is(name) && !t.previous().is(`\`) }
	return f.getFileScope().span().hasToken(isQualifier)
}

// lookupMember returns unresolved for a trait method that an insteadof rule of v mentions.
func (php) lookupMember(_ *solver, v value, w lookupKey) (binding, bool) {
	body := v.getMemberScope()
	if v.kind != named || !body.exists() || w.usage != asCall || len(body.lookupLocal(w.name)) > 0 {
		return binding{}, false
	}
	return binding{}, body.span().hasToken(func(t token) bool { return t.is("insteadof") && t.previous().is(w.name) })
}

func (p php) inferNode(s *solver, l chainNode) (value, bool) {
	word := l.tokens.last()
	switch {
	case l.kind == customNode, l.kind == indexNode:
		return value{}, true
	case l.kind != nameNode && l.kind != memberNode:
		return value{}, false
	case word.is("this") && isPHPVariable(word):
		return s.inferSelf(word), true
	}
	return s.inferBinding(s.bindWord(word)), true
}

func (php) inferExpr(s *solver, p span) (value, bool) {
	if !p.first().is("new", "clone") {
		return value{}, false
	}
	if created := s.inferExpr(p.dropFirst()); created.isType || p.last().is(")") || p.first().is("clone") {
		return created.toInstance(), true
	}
	return value{}, true
}

func (php) resolveType(s *solver, p span) (value, bool) {
	switch first := p.first(); {
	case first.is("?"):
		return s.resolveType(p.dropFirst()), true
	case p.last().is("&"):
		return s.resolveType(p.sliceBefore(p.last())), true
	case p.find("|").exists():
		return mapToUnion(p.split("|"), s.resolveType), true
	case first.is("null", "void", "never", "false", "true", "bool", "int", "float", "string", "array"):
		return value{kind: null}, true // has no members
	case first.is("mixed", "object", "callable", "iterable"):
		return value{}, true
	case first.is("static"):
		return selfType, true
	}
	return value{}, false
}

// inferBinding returns unknown for a variable that does not have a single assignment or declared type.
func (php) inferBinding(_ *solver, b binding) (value, bool) {
	d := b.getDefinition()
	hasOneValue := len(b.definitions) == 1 && (d.Details.Type.Text != "" || d.Kind == summary.KindLocal)
	return value{}, isPHPVariable(d.token()) && !hasOneValue
}

func (php) inferExternalCall(*solver, value, []span) value { return value{} }
