package resolve

// The type of a pattern binding is inferred from the outside in. In "if let Some(K { a, .. }) = f()", a is a field of
// the value that K matches, which is the payload of the value that Some matches, which is f().

import "github.com/symhist/symhist/history/internal/syntax/summary"

// maxClosureParameters limits the backward search for a closure's "|" in a long list.
const maxClosureParameters = 32

// findPatternIntroducer returns the "let", "for" or closure "|" whose pattern directly contains t, if any.
func findPatternIntroducer(t token) token {
	open, hasPassedBar, commas := t.findOuterBracket(), false, 0
	for t = t.previous(); t.exists() && t != open && commas < maxClosureParameters; t = t.previous() {
		switch {
		case t.is(","):
			commas++
		case t.is("}") && !t.next().hasShape("|,"):
			return token{}
		case t.getEntry().IsCloser() && t.matchBracket().exists():
			t = t.matchBracket()
		case t.is("let", "for"), !hasPassedBar && opensClosure(t):
			return t
		case t.is("|"):
			hasPassedBar = true
		case t.is(";", "=", "in"):
			return token{}
		}
	}
	return token{}
}

func opensClosure(t token) bool {
	before := t.previous()
	return t.is("|") && (before.hasShape("([{,;=:&") || before.isArrowHead() || before.is("move", "async", "return"))
}

func findClosingBar(open token) token { return newInnerSpan(open, open.findListEnd()).find("|") }

// findListEnd returns the closing bracket that encloses t, or the position after the file's last token.
func (t token) findListEnd() token {
	if closer := t.findOuterBracket().matchBracket(); t.findOuterBracket().exists() && closer.exists() {
		return closer
	}
	return token{file: t.file, index: len(t.file.tokens.List)}
}

// inferPattern returns the value matched by the pattern or subpattern that directly contains t.
func (r rust) inferPattern(s *solver, t token) value {
	if !t.exists() {
		return value{}
	}
	return memoize(s, newTokenQuery("matched", t), func() value {
		introducer, open := findPatternIntroducer(t), t.findOuterBracket()
		rest := newInnerSpan(t, t.findListEnd())
		switch {
		case introducer.is("let"):
			return r.inferLet(s, introducer, rest)
		case introducer.is("for"):
			collection := rest.sliceAfter(rest.find("in"))
			return r.inferElement(s, t.file, s.inferExpr(truncateSpan(collection, "{")), 0)
		case introducer.is("|"):
			entry, position := findListEntry(newInnerSpan(introducer, findClosingBar(introducer)), t)
			if colon := findColon(entry); colon.exists() {
				return s.resolveType(entry.sliceAfter(colon))
			}
			if closure := t.scope(); closure.kind() == summary.FunctionScope && !closure.owner().exists() {
				return s.inferLambdaParameter(closure, position)
			}
		case findScrutinee(open).file != nil:
			return s.inferExpr(findScrutinee(open))
		case open.exists():
			return r.inferSubpattern(s, open, t)
		}
		return value{}
	})
}

// truncateSpan returns the part of p before the first top-level word or operator in ends.
func truncateSpan(p span, ends ...string) span {
	if end := p.find(ends...); end.exists() {
		return p.sliceBefore(end)
	}
	return p
}

// findColon returns the first top-level colon in p that is not part of "::".
func findColon(p span) token {
	return p.findFunc(func(t token) bool { return t.is(":") && !t.is("::") && !t.previous().is("::") })
}

// findListEntry returns the entry of list that contains t, and its 0-based position, or -1 after a "..".
func findListEntry(list span, t token) (span, int) {
	hasRestPattern := false
	for position, entry := range list.split(",") {
		if hasRestPattern {
			position = -1
		}
		if entry.contains(t) {
			return entry, position
		}
		hasRestPattern = hasRestPattern || entry.last().previous().is("..")
	}
	return span{file: t.file}, -1
}

// inferLet returns the value bound by let, given the tokens rest that follow some part of its pattern.
func (rust) inferLet(s *solver, let token, rest span) value {
	rest = truncateSpan(rest, ";")
	equals := rest.findFunc(func(t token) bool { return t.is("=") && !t.previous().is(".") })
	pattern := rest
	if equals.exists() {
		pattern = rest.sliceBefore(equals)
	}
	if colon := findColon(pattern); colon.exists() {
		return s.resolveType(pattern.sliceAfter(colon))
	}
	if !equals.exists() {
		return value{}
	}
	initializer := rest.sliceAfter(equals)
	switch {
	case let.previous().is("if", "while", "&"): // a condition
		initializer = truncateSpan(initializer, "{", "&&")
	case !initializer.first().is("if"):
		initializer = truncateSpan(initializer, "else")
	}
	return s.inferExpr(initializer)
}

// findScrutinee returns the a of "match a { }", given the brace open.
func findScrutinee(open token) span {
	if open.shape() != '{' {
		return span{}
	}
	for t := open.previous(); t.exists() && !t.hasShape(";{}([") && !t.isArrowHead(); t = t.previous() {
		if t.is("match") {
			return newInnerSpan(t, open)
		}
		if t.getEntry().IsCloser() && t.matchBracket().exists() {
			t = t.matchBracket()
		}
	}
	return span{}
}

// inferSubpattern returns the value matched by the entry that contains t, in the pattern brackets at open.
func (r rust) inferSubpattern(s *solver, open, t token) value {
	entry, position := findListEntry(open.getContents(), t)
	name := skipTurbofish(open.previous())
	if colon := findColon(entry); open.is("(") && colon.exists() { // a function's parameter
		return s.resolveType(entry.sliceAfter(colon))
	}
	if !hasCapital(name) {
		subject := r.inferPattern(s, open)
		if open.is("[") && !entry.last().is(".") {
			return r.inferElement(s, t.file, subject, 0)
		}
		if open.is("(") && subject.kind == tuple {
			return subject.getPart(position)
		}
		return value{}
	}
	subject := r.inferPattern(s, name)
	patternType := r.resolveLiteralType(s, open)
	if patternType.kind == external {
		return getVariantPayload(subject, getLastName(patternType.name))
	}
	patternType = copyTypeArguments(patternType, subject)
	if open.is("(") {
		return s.inferTupleField(patternType, position)
	}
	key := entry.first()
	for key.is("ref", "mut", "box") {
		key = key.next()
	}
	return s.inferBinding(r.lookupField(s, patternType, t.file.newKey(key.text())))
}

// getVariantPayload returns the payload of subject for the variant Some, Ok or Err.
func getVariantPayload(subject value, variant string) value {
	if variant == "Err" && subject.kind == external && getLastName(subject.name) == "Result" {
		return subject.getPart(1)
	}
	if variant == "Some" || variant == "Ok" {
		return unwrapValue(subject)
	}
	return value{}
}

// copyTypeArguments gives patternType, a struct or a variant, the type arguments of subject.
func copyTypeArguments(patternType, subject value) value {
	if patternType.kind != named {
		return value{}
	}
	owner := patternType.definition
	if owner.Kind == summary.KindEnumerator {
		owner = owner.scope().owner()
	}
	if !owner.exists() {
		return value{}
	}
	if !isSameRustType(subject, value{kind: named, definition: owner}) {
		subject.parts = nil
	}
	patternType.parts = subject.parts
	patternType.subst = newSubstitution(listTypeParameters(owner.body()), subject.parts)
	return patternType
}

// resolveLiteralType returns the struct or variant whose field list starts at open.
func (rust) resolveLiteralType(s *solver, open token) value {
	name := skipTurbofish(open.previous())
	if !name.isWord() {
		return value{}
	}
	b := s.bindWord(name)
	if d := b.getDefinition(); d.hasKind(summary.KindEnumerator) {
		return value{kind: named, definition: d}
	}
	return instantiateIfType(s.inferBinding(b))
}
