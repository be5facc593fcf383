package resolve

// A use is narrowed by the conditions that are known to be true or false on every path to it:
//
//	if (a.kind !== "pipe") return;     false in the rest of the block
//	if (b instanceof File) { b.f }     true
//	c.kind === "pipe" && c.f           true
//	switch (d.kind) { case "pipe": d.f }
//
// A condition applies only if the expression is not assigned between the condition and the use.

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// condition is a test and its known outcome.
type condition struct {
	test   span
	isTrue bool
}

func (script) narrowType(s *solver, word span, v value) value {
	use := parseChain(word.last())
	if use.isEmpty() || !v.isKnown() && len(s.findOccurrences(use.file.getFileScope(), "instanceof")) == 0 {
		return v
	}
	isPrimitive := v.kind == external && slices.Contains([]string{"String", "Number", "Boolean"}, v.name)
	if isPrimitive || v.kind == function || v.kind == module || v.isType {
		return v
	}
	n := scriptNarrowing{solver: s, use: use}
	for _, elem := range slices.Backward(collectConditions(use.first())) {
		narrowed := n.applyCondition(elem, v)
		if !narrowed.equals(v) && narrowed.kind != null && !n.isReassigned(elem.test.last()) {
			v = narrowed
		}
	}
	if v.kind == union {
		v = n.narrowByCases(v)
	}
	return v
}

// maxLookBack limits the backward search for conditions, in tokens per block.
const maxLookBack = 400

// collectConditions returns the conditions known at t, nearest first.
func collectConditions(t token) (conditions []condition) {
	for t.exists() {
		conditions = append(conditions, collectGuards(t)...)
		open := t.findOuterBracket()
		if open.shape() == '{' {
			conditions = append(conditions, collectEarlyExits(t)...)
		}
		if c := open.scope(); open.shape() == '{' && c.kind() == summary.FunctionScope && c.owner().exists() {
			break
		}
		t = open
	}
	return conditions
}

// skipBackward returns the previous token or, if that is a closing bracket, its opening bracket.
func (t token) skipBackward() token {
	before := t.previous()
	if before.getEntry().IsCloser() && before.matchBracket().exists() {
		return before.matchBracket()
	}
	return before
}

// collectGuards handles "if (c) t", "if (c) {} else t", "c && t", "c || t", "c ? t" and "c ? a : t".
func collectGuards(t token) (conditions []condition) {
	first := t
	for steps := 0; steps < maxLookBack && !startsScriptExpression(first); steps++ {
		first = first.skipBackward()
	}
	for rest := newSpan(first, t.previous()); !rest.isEmpty(); {
		questionMark := rest.findFunc(token.isTernaryOperator)
		if !questionMark.exists() {
			alternatives := newSpan(rest.first(), t).split("||")
			for _, elem := range alternatives[:len(alternatives)-1] {
				conditions = append(conditions, condition{test: elem})
			}
			conjuncts := alternatives[len(alternatives)-1].split("&&")
			for _, elem := range conjuncts[:max(1, len(conjuncts))-1] {
				conditions = append(conditions, condition{test: elem, isTrue: true})
			}
			break
		}
		_, ifFalse, isInElse := rest.splitTernary()
		conditions = append(conditions, condition{test: rest.sliceBefore(questionMark), isTrue: !isInElse})
		if rest = rest.sliceAfter(questionMark); isInElse {
			rest = ifFalse
		}
	}
	return append(conditions, collectHeaderConditions(first)...)
}

// collectHeaderConditions returns the conditions of the "if (c)" and "else" headers that precede first.
func collectHeaderConditions(first token) (conditions []condition) {
	if first.previous().is("return", "throw") {
		first = first.previous()
	}
	if header := first.skipBackward(); header.shape() == '(' && header.previous().is("if", "while") {
		conditions = append(conditions, condition{test: header.getContents(), isTrue: true})
		first = header.previous()
	}
	for first.previous().is("else") {
		header := first.previous().skipBackward().skipBackward()
		if first.previous().skipBackward().shape() != '{' || header.shape() != '(' || !header.previous().is("if") {
			break
		}
		conditions = append(conditions, condition{test: header.getContents()})
		first = header.previous()
	}
	return conditions
}

func startsScriptExpression(t token) bool {
	before := t.previous()
	isAfterHeader := before.shape() == ')' && before.matchBracket().previous().is("if", "while", "for")
	isNewLine := t.startsLine() && t.isWord() && before.hasShape(`w)]}"`)
	return !before.exists() || before.hasShape("([{,;") || before.isAssignment() || before.isArrowHead() ||
		before.is("return", "throw", "else") || isAfterHeader || isNewLine
}

// collectEarlyExits returns the conditions of statements like "if (c) return;" that precede use in its block.
func collectEarlyExits(use token) (conditions []condition) {
	t := use
	for steps := 0; steps < maxLookBack && t.previous() != use.findOuterBracket() && !t.is("case", "default"); steps++ {
		t = t.skipBackward()
		isTest := t.shape() == '(' && t.previous().is("if") && !t.advance(-2).is("else")
		if !isTest || !startsScriptExpression(t.previous()) || len(collectHeaderConditions(t.previous())) > 0 {
			continue
		}
		body := t.skipGroup()
		end := body.matchBracket()
		if body.shape() != '{' {
			end = findScriptExprEnd(body)
		}
		if endsInJump(body) && end.index < use.index {
			conditions = append(conditions, condition{test: t.getContents()})
		}
	}
	return conditions
}

// endsInJump reports whether the statement or block that starts at first ends in a jump.
func endsInJump(first token) bool {
	jumps := []string{"return", "throw", "continue", "break"}
	if first.shape() != '{' {
		return first.is(jumps...)
	}
	return first.getContents().findFunc(func(t token) bool {
		return t.is(jumps...) &&
			(t.previous().hasShape("{};") || t.startsLine() && len(collectHeaderConditions(t)) == 0)
	}).exists()
}

// scriptNarrowing narrows the value of one use.
type scriptNarrowing struct {
	solver *solver
	use    span
}

func (n scriptNarrowing) isReassigned(from token) bool {
	return newInnerSpan(from, n.use.first()).hasToken(func(t token) bool {
		return t.isAssignment() && n.isUse(parseChain(t.previous())) && findScriptExprEnd(t.next()).index < n.use.from
	})
}

func (n scriptNarrowing) isUse(p span) bool {
	stripper := strings.NewReplacer("?", "", "!", "")
	return !p.isEmpty() && p.last().is(n.use.last().text()) &&
		stripper.Replace(p.text()) == stripper.Replace(n.use.text())
}

// applyCondition returns v narrowed by c.
func (n scriptNarrowing) applyCondition(c condition, v value) value {
	test := c.test
	if !test.hasWord(n.use.last().text()) {
		return v
	}
	for _, operator := range []string{"||", "&&"} {
		parts := test.split(operator)
		if len(parts) == 1 {
			continue
		}
		var alternatives []value
		all := v
		for _, part := range parts {
			alternatives = append(alternatives, n.applyCondition(condition{test: part, isTrue: c.isTrue}, v))
			all = n.applyCondition(condition{test: part, isTrue: c.isTrue}, all)
		}
		if c.isTrue == (operator == "&&") {
			return all
		}
		return newUnion(alternatives...)
	}
	comparison := test.find("==", "!=")
	switch instanceOf := test.find("instanceof"); {
	case test.isBracketed('('):
		return n.applyCondition(condition{test: test.first().getContents(), isTrue: c.isTrue}, v)
	case comparison.exists():
		isEqual := c.isTrue == comparison.is("==")
		return n.narrowByConstants(v, test.sliceBefore(comparison), []token{test.last()}, isEqual)
	case test.first().is("!"):
		return n.applyCondition(condition{test: test.dropFirst(), isTrue: !c.isTrue}, v)
	case instanceOf.exists() && c.isTrue && n.isUse(test.sliceBefore(instanceOf)):
		tested := n.solver.inferExpr(test.sliceAfter(instanceOf)).mapUnion(constructInstance)
		return n.solver.narrowToTypes(test.file, v, tested)
	case test.first().next().is("in") && test.first().shape() == '"' && n.isUse(test.dropFirst().dropFirst()):
		return n.narrowByMember(v, strings.Trim(test.first().text(), `"'`), c.isTrue)
	case c.isTrue && parseNode(test.last()).kind == callNode:
		return n.narrowByPredicate(v, parseNode(test.last()))
	}
	return v
}

// narrowByMember applies a test such as `"a" in b`. An external type that passes it may be any subtype.
func (n scriptNarrowing) narrowByMember(v value, name string, isTrue bool) value {
	return v.mapUnion(func(alternative value) value {
		b := n.solver.lookupMember(alternative, n.use.file.newKey(name))
		isRequired := b.getDefinition().exists() && !b.getDefinition().hasModifier("optional")
		switch {
		case isTrue && b.isAssumed:
			return value{}
		case isTrue && b.isMissing(), !isTrue && isRequired:
			return value{kind: null}
		}
		return alternative
	})
}

// narrowByPredicate applies a call of a type predicate, whose result type is "a is T".
func (n scriptNarrowing) narrowByPredicate(v value, call chainNode) value {
	arguments := call.tokens.first().getContents().split(",")
	if len(arguments) == 0 || !n.isUse(arguments[0]) {
		return v
	}
	callee := n.solver.inferOperand(call.receiver)
	if callee.kind != function || len(callee.details().Results) == 0 {
		return v
	}
	result := callee.file().toSpan(callee.details().Results[0].Range)
	if !result.first().next().is("is") {
		return v
	}
	s, f := n.solver, n.use.file
	tested := s.substitute(s.resolveType(result.dropFirst().dropFirst()), s.inferTypeArguments(f, callee, arguments))
	return s.narrowToTypes(f, v, tested)
}

// narrowByConstants keeps the alternatives of v whose discriminant can equal, or differ from, one of constants.
func (n scriptNarrowing) narrowByConstants(v value, subject span, constants []token, isEqual bool) value {
	l := parseNode(subject.last())
	if v.kind != union || l.kind != memberNode || !n.isUse(newSpan(subject.first(), l.receiver)) {
		return v
	}
	var literals []string
	for _, elem := range constants {
		if elem.shape() != '"' {
			return v
		}
		literals = append(literals, inferStringLiteral(elem).constant)
	}
	return newUnion(filterSlice(v.parts, func(alternative value) bool {
		tags := n.solver.inferMember(subject.file, alternative, subject.last().text()).listAlternatives()
		return slices.ContainsFunc(tags, func(tag value) bool {
			return tag.constant == "" || slices.Contains(literals, tag.constant) == isEqual
		})
	})...)
}

// narrowByCases applies the case labels that lead to the use.
func (n scriptNarrowing) narrowByCases(v value) value {
	for t := n.use.first(); t.exists(); t = t.findOuterBracket() {
		subject := t.findOuterBracket().skipBackward()
		if t.findOuterBracket().shape() != '{' || subject.shape() != '(' || !subject.previous().is("switch") {
			continue
		}
		var labels []token
		for elem := range newInnerSpan(t.findOuterBracket(), t).walkTopLevel() {
			switch {
			case elem.is("case"):
				labels = append(labels, elem.next())
			case elem.is("default"):
				labels = append(labels, elem)
			case endsInJump(elem) && len(collectHeaderConditions(elem)) == 0 &&
				newInnerSpan(elem, t).find("case", "default").exists():
				labels = nil
			}
		}
		narrowed := n.narrowByConstants(v, subject.getContents(), labels, true)
		if narrowed.kind != null && !n.isReassigned(subject) {
			v = narrowed
		}
	}
	return v
}
