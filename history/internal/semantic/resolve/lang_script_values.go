package resolve

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findScriptExprEnd returns the last token of the expression or type that starts at first.
func findScriptExprEnd(first token) token {
	isType := first.previous().is(":") && !first.findOuterBracket().opensObject()
	t := first
	for {
		next := t.skipGroup()
		last := next.previous()
		endsLine := next.startsLine() && next.isWord() && !next.is("as", "satisfies", "in", "instanceof") &&
			(last.endsOperand() || last.hasShape(`}"`)) && !last.is("as", "satisfies", "new")
		if !next.exists() || next.hasShape(",;)]}") || endsLine || isType && next.isAssignment() {
			return last
		}
		t = next
	}
}

// parseNode parses the ! of "a!.b", and does not treat "of (a)" as a call.
func (script) parseNode(last token) (chainNode, bool) {
	if last.shape() == '!' && last.isAdjacent() && !last.is("!=") && last.previous().hasShape("w)]") {
		assertion := chainNode{kind: assertionNode, tokens: newSpan(last, last), receiver: last.previous()}
		return assertion, last.previous().endsOperand()
	}
	keyword := last.matchBracket().previous()
	if last.hasShape(")]") && keyword.is("of") && keyword.previous().hasShape("w]}") &&
		!keyword.previous().isKeyword() {
		kinds := map[byte]nodeKind{')': groupNode, ']': listNode}
		return chainNode{kind: kinds[last.shape()], tokens: newSpan(last.matchBracket(), last)}, true
	}
	return chainNode{}, false
}

func (j script) inferNode(s *solver, l chainNode) (value, bool) {
	first := l.tokens.first()
	switch {
	case l.kind == nameNode && first.is("this"):
		return j.narrowType(s, l.tokens, j.inferThis(s, first)), true
	case l.kind == nameNode && first.is("super"):
		return j.inferThis(s, first).toSuper(), true
	case first.is("exports") && (l.kind == nameNode || l.receiver.is("module")) && isCommonJSExports(s, l):
		return newScriptModule(first.file.path), true
	case l.kind == nameNode && first.is("true", "false"):
		return newExternalType("Boolean"), true
	case l.kind == nameNode && isDigit(first.bytes()[0]):
		return newExternalType("Number"), true
	case l.kind == stringNode && first.bytes()[0] == '/':
		return newExternalType("RegExp"), true
	case l.kind == stringNode && first.previous().isWord() && first.isAdjacent() && !first.previous().isKeyword():
		return value{}, true // a tagged template
	case l.kind == bracesNode && first.opensObject():
		return value{kind: literal, entries: l.tokens}, true
	case l.kind == listNode:
		return j.inferArray(s, first.getContents().split(",")), true
	case l.kind == callNode:
		return j.inferSpecialCall(s, l)
	}
	return value{}, false
}

// isCommonJSExports reports whether "exports" or "module.exports" in l is not shadowed by a variable.
func isCommonJSExports(s *solver, l chainNode) bool {
	first := l.tokens.first()
	if l.kind == memberNode {
		first = l.receiver
	}
	return s.lookupLexical(first.scope(), newLookupKey(first)).external != ""
}

func (j script) inferArray(s *solver, items []span) value {
	if len(items) == 0 || len(items) > maxLiteralElements {
		return newExternalType("Array", value{})
	}
	var elements []value
	for _, item := range items {
		v := s.inferExpr(item)
		if item.first().is("...") {
			v = s.inferMember(item.file, s.inferExpr(item.sliceFrom(item.first().advance(3))), elementMember)
		}
		v.constant = ""
		elements = append(elements, v)
	}
	return newExternalType("Array", newUnion(elements...))
}

func (j script) inferSpecialCall(s *solver, l chainNode) (value, bool) {
	open, callee := l.tokens.first(), parseChain(l.receiver)
	switch inner := parseNode(l.receiver); {
	case callee.length() == 1 && l.receiver.is("require", "import") && open.getContents().length() == 1:
		spec := summary.Import{Path: strings.Trim(open.next().text(), "\"'`")}
		return s.inferBinding(j.resolveImport(s, open.file, spec)), true
	case callee.first().previous().is("new") && s.inferOperand(l.receiver).name == "Proxy":
		return value{}, true
	case callee.first().previous().is("new") && !callee.find("(").exists():
		return s.inferOperand(l.receiver).mapUnion(constructInstance), true
	case inner.kind == memberNode && l.receiver.is("bind", "call", "apply"):
		v := s.inferOperand(inner.receiver)
		if v.kind == function && !l.receiver.is("bind") {
			return s.callFunction(open.file, v, nil), true
		}
		return v, v.kind == function
	}
	return value{}, false
}

func (j script) inferExpr(s *solver, p span) (value, bool) {
	first := p.first()
	if p.find(",").exists() || first.is("yield") {
		return value{}, true
	}
	for t := range p.walkTopLevel() {
		if t.isAssignment() {
			return s.inferExpr(p.sliceAfter(t)), true
		}
		if t.is("=>", "?") {
			break
		}
	}
	if ifTrue, ifFalse, found := p.splitTernary(); found {
		return s.inferUnion(ifTrue, ifFalse), true
	}
	for _, operator := range []string{"??", "||"} {
		if alternatives := p.split(operator); len(alternatives) > 1 {
			return s.inferUnion(alternatives...), true
		}
	}
	if conditions := p.split("&&"); len(conditions) > 1 {
		return s.inferExpr(conditions[len(conditions)-1]), true
	}
	if v, isCast := inferScriptCast(s, p); isCast {
		return v, true
	}
	switch {
	case first.is("class"):
		return s.getScopeType(first.scope()).toType(), true
	case first.is("!"), p.find("==", "!=", "instanceof", "in").exists():
		return newExternalType("Boolean"), true
	case first.is("typeof"), first.shape() == '"' && p.last().shape() == '"' && p.length() > 1:
		return newExternalType("String"), true
	case first.is("await"):
		return unwrapPromise(s, p.file, s.inferExpr(p.dropFirst())), true
	case first.is("new") && !p.find("(").exists():
		return s.inferExpr(p.dropFirst()).mapUnion(constructInstance), true
	case first.is("new"):
		return s.inferExpr(p.dropFirst()), true
	}
	return value{}, false
}

// inferScriptCast infers "a as T", "a satisfies T" and "<T>a".
func inferScriptCast(s *solver, p span) (value, bool) {
	var last token
	for t := range p.dropFirst().walkTopLevel() {
		if t.is("as", "satisfies") && !t.followsDot() && t.findOuterBracket() == p.first().findOuterBracket() {
			last = t
		}
	}
	switch {
	case last.is("satisfies"), last.next().is("const"):
		return s.inferExpr(p.sliceBefore(last)), true
	case last.exists():
		return s.resolveType(p.sliceAfter(last)), true
	case p.first().findClosingAngle().exists() && strings.HasSuffix(p.file.path, "ts"):
		return s.resolveType(newInnerSpan(p.first(), p.first().findClosingAngle())), true
	}
	return value{}, false
}

func (j script) inferBinding(s *solver, b binding) (value, bool) {
	// A name may be both a type and a value.
	isValue := func(d definition) bool { return !d.hasKind(summary.KindInterface, summary.KindType) }
	values := filterSlice(b.definitions, isValue)
	if len(values) == 0 {
		return value{}, false
	}
	d := values[0]
	switch {
	case d.hasModifier("get") || d.hasModifier("set"):
		if n := slices.IndexFunc(values, func(elem definition) bool { return elem.hasModifier("get") }); n >= 0 {
			return s.inferResult(newFunctionValue(values[n : n+1])), true
		}
		return s.getParameterType(newFunctionValue(values[:1]), 0), true
	case d.isFunction() && d.Details.Type.Text != "":
		return s.resolveTypeExpr(d.file, d.Details.Type), true
	case d.isFunction():
		// The implementation signature that follows the overloads is not callable.
		declared := filterSlice(values, func(elem definition) bool { return elem.Role == summary.Declares })
		if len(declared) > 0 {
			return newFunctionValue(declared), true
		}
	case d.Kind == summary.KindNamespace && len(values) > 1:
		return s.inferDefinitions(values[len(values)-1:]), true
	case !d.isType() && d.Kind != summary.KindNamespace && d.Kind != summary.KindEnumerator:
		return j.inferVariable(s, values), true
	}
	return s.inferDefinitions(values), true
}

func (j script) inferVariable(s *solver, all []definition) value {
	d := all[0]
	if d.Details.Type.Text != "" {
		return s.resolveTypeExpr(d.file, d.Details.Type) // the declared type of "...rest" is already an array
	}
	return memoize(s, newTokenQuery("script "+string(d.Kind), d.token()), func() value {
		if v, isInPattern := j.inferPatternBinding(s, d.token()); isInPattern {
			return v
		}
		var values []value
		for _, elem := range all {
			if v, isDeclared := j.resolveJSDocVariable(s, elem); isDeclared {
				return v
			}
			if !elem.Details.Initializer.Range.IsEmpty() || elem.Kind == summary.KindArgument {
				values = append(values, s.inferInitializer(elem))
			}
		}
		v := newUnion(values...)
		switch {
		case d.Kind == summary.KindArgument && !v.isKnown() && isTypeScript(d.file):
			v = s.inferExpr(d.initializer())
		case !d.hasModifier("const") && d.Kind != summary.KindArgument && (v.kind == null || !isTypeScript(d.file)):
			v = newUnion(v, j.inferAssignments(s, d))
		}
		if !d.hasModifier("const") && !d.hasModifier("readonly") {
			v = v.mapUnion(func(elem value) value { elem.constant = ""; return elem })
		}
		return v
	})
}

// inferAssignments returns the union of the values assigned to d in its scope, for a member through "this".
func (script) inferAssignments(s *solver, d definition) value {
	var expressions []span
	for _, word := range s.findOccurrences(d.scope(), d.word()) {
		if word == d.token() || !word.next().isAssignment() {
			continue
		}
		l := parseNode(word)
		isSame := d.isMember() && l.receiver.is("this") ||
			!d.isMember() && l.kind == nameNode && slices.Contains(s.bindWord(word).definitions, d)
		if isSame {
			expressions = append(expressions, newSpan(word.advance(2), findScriptExprEnd(word.advance(2))))
		}
	}
	return s.inferUnion(expressions...)
}

// inferResult infers the result of a function that has no declared result type.
func (j script) inferResult(s *solver, callee value) (value, bool) {
	if len(callee.details().Results) > 0 || !callee.body.exists() {
		return value{}, false
	}
	tokens := callee.body.span()
	if v, isDeclared := j.resolveJSDocTag(s, tokens.first(), "return", ""); isDeclared && callee.definition.exists() {
		return v, true
	}
	arrow := tokens.find("=>")
	var v value
	switch {
	case callee.body.isArrow() && !tokens.sliceAfter(arrow.next()).isBracketed('{'):
		v = s.inferExpr(tokens.sliceAfter(arrow.next()))
	case tokens.last().shape() != '}':
		return value{}, true
	case tokens.last().previous().is("this") ||
		tokens.last().advance(-2).is("this") && tokens.last().previous().is(";"):
		return selfType, tokens.last().advance(-2).is("return") || tokens.last().advance(-3).is("return")
	default:
		v = s.inferReturns(callee.body, findScriptExprEnd)
	}
	if tokens.first().is("async") || slices.Contains(callee.details().Modifiers, "async") {
		return newExternalType("Promise", unwrapPromise(s, tokens.file, v)), true
	}
	return v, true
}

func (j script) inferIndex(s *solver, v value, index span) value {
	if key := inferStringLiteral(index.first()); index.length() == 1 && !index.first().isWord() && key.constant != "" {
		return s.inferMember(index.file, v, strings.Trim(key.constant, `"`))
	}
	for _, a := range s.newTypeGraph(index.file).Linearize(v) {
		if a.Type.kind == external && a.Type.name == "Record" {
			return a.Type.getPart(1)
		}
		if !a.Type.hasTypeBody() {
			continue
		}
		// An index signature, as in "{ [key: string]: T }".
		signature := findScriptTypeBody(a.Type).find("[")
		if colon := signature.skipGroup(); signature.advance(2).is(":") && colon.is(":") {
			elementType := s.resolveType(newSpan(colon.next(), findScriptExprEnd(colon.next())))
			return s.specializeType(elementType, a.Type)
		}
	}
	return j.defaultRules.inferIndex(s, v, index)
}

// findCallTarget returns the call signatures of v.
func (script) findCallTarget(s *solver, f *file, v value) value {
	for _, a := range s.newTypeGraph(f).Linearize(v) {
		if a.Type.kind == function {
			return a.Type
		}
		if !a.Type.hasTypeBody() {
			continue
		}
		signatures := value{kind: overloads}
		for t := range findScriptTypeBody(a.Type).walkTopLevel() {
			c := t.scope()
			if t.hasShape("(<") && c.span().first() == t && slices.Contains(c.details().Modifiers, "call") {
				signatures.parts = append(signatures.parts, value{kind: function, body: c})
			}
		}
		if len(signatures.parts) == 1 {
			signatures = signatures.parts[0]
		}
		if signatures.kind == function || len(signatures.parts) > 0 {
			return s.specializeType(signatures, a.Type)
		}
	}
	return value{}
}

func (script) findConstructor(s *solver, v value) value {
	if v.kind != named {
		return value{}
	}
	return s.inferMember(v.file(), v.toInstance(), "constructor")
}

// inferExternalCall returns unknown, because the external function's type declarations are not available.
func (script) inferExternalCall(*solver, value, []span) value { return value{} }
