package javascript

// The TypeScript grammar parses neither all of Flow nor all of TypeScript. Most unsupported syntax is in types, which
// define nothing. For the retry parse (extract.Extractor.Parse), this file finds where each type starts,
// simplify_types.go replaces the type with an identifier, and simplify_keywords.go replaces
// unsupported keywords with supported ones.

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// simplifier makes one pass over the tokens of a text. Its simplify methods take the index of a construct's first
// token, and return the index at which to continue.
type simplifier struct {
	t      *lex.Tokens
	isFlow bool
	// angles maps each "<" that may open generics to its ">".
	angles        map[int]int
	depth         int
	substitutions []extract.Substitution
}

// bracketContext is the kind of brackets that enclose a token. It determines the role of a colon.
type bracketContext uint8

const (
	inStatements bracketContext = iota // also in a literal object or array
	inParameters                       // also in other parentheses, where a colon is Flow's cast
	inComponentParameters
	inSignatureParameters // of a function without a body, which in Flow need no names
	inClassMembers
	inTypeMembers
)

func (e bracketContext) containsMembers() bool { return e == inClassMembers || e == inTypeMembers }

// maxSimplifyDepth limits the recursion depth. More deeply nested code is left unchanged, and is reported as unparsed
// if the parser rejects it.
const maxSimplifyDepth = 500

// newSimplifier returns the simplify function for files with the extension of path.
func newSimplifier(path string) func(text string) []extract.Substitution {
	lang := lex.DetectByPath(path)
	return func(text string) []extract.Substitution {
		t := (&lex.File{Lang: lang, Text: []byte(text)}).Tokens()
		s := &simplifier{t: t, isFlow: lang.Name == "javascript", angles: matchAngleBrackets(t)}
		s.simplifyRange(lex.TokenRange{From: 0, To: len(t.List)}, inStatements)
		return s.substitutions
	}
}

// matchAngleBrackets maps each "<" to its ">" in the same brackets, unless a token between them rules out generics.
func matchAngleBrackets(t *lex.Tokens) map[int]int {
	pairs := map[int]int{}
	unmatched := map[int32][]int{} // keyed by the enclosing bracket
	for i, token := range t.List {
		open := unmatched[token.Link]
		isLogical := lex.IsOneOf(token.Kind, "&|") && t.Kind(i+1) == token.Kind
		switch {
		case token.Kind == '<':
			unmatched[token.Link] = append(open, i)
		case token.Kind == '>' && len(open) > 0 && !isFatArrow(t, i-1):
			pairs[open[len(open)-1]] = i
			unmatched[token.Link] = open[:len(open)-1]
		case token.Kind == ';', isLogical:
			delete(unmatched, token.Link)
		}
	}
	return pairs
}

func isFatArrow(t *lex.Tokens, i int) bool {
	return t.Kind(i) == '=' && t.Kind(i+1) == '>' && t.IsAdjacent(i+1)
}

func isEllipsis(t *lex.Tokens, i int) bool {
	return t.Kind(i) == '.' && t.Kind(i+1) == '.' && t.Kind(i+2) == '.'
}

// replaceTokens substitutes text for the tokens [from, to), and returns the index after them. If the range is empty,
// text is inserted directly after the previous token.
func (s *simplifier) replaceTokens(from, to int, text string) int {
	to = min(to, len(s.t.List))
	end := int32(s.t.End(to - 1))
	replaced := treesitter.Extent{Start: min(int32(s.t.Start(from)), end), End: end}
	s.substitutions = append(s.substitutions, extract.Substitution{Replaced: replaced, Text: " " + text + " "})
	return to
}

// scriptPass is the state of a pass over the tokens of one pair of brackets.
type scriptPass struct {
	enclosing bracketContext
	// pendingColons counts each "?" and "case" whose colon, which does not start a type, is still ahead.
	pendingColons int
	// nextBraces and nextParentheses are the contexts that a keyword such as "class" sets for the next brackets.
	nextBraces, nextParentheses bracketContext
}

func (s *simplifier) simplifyRange(tokens lex.TokenRange, enclosing bracketContext) {
	pass := &scriptPass{enclosing: enclosing}
	for i := tokens.From; i < tokens.To; {
		next := i
		if enclosing.containsMembers() && pass.pendingColons == 0 {
			next = s.simplifyMemberPrefix(i, enclosing)
		}
		if next == i {
			next = s.simplifyToken(i, pass)
		}
		i = max(next, i+1)
	}
}

func (s *simplifier) simplifyToken(i int, pass *scriptPass) int {
	t := s.t
	switch kind := t.Kind(i); {
	case s.expectsColon(i, pass.enclosing):
		pass.pendingColons++
	case kind == ':' && pass.pendingColons > 0:
		pass.pendingColons--
	case kind == ':' && s.startsAnnotation(i, pass.enclosing):
		return s.simplifyAnnotation(i, pass.enclosing)
	case kind == '<' && s.opensGenerics(i, pass):
		return s.simplifyGenerics(i)
	case t.List[i].IsOpener():
		return s.simplifyBrackets(i, pass.enterBracket(kind))
	case isEllipsis(t, i) && t.Kind(i+3) == '}': // Flow's enum that may have more members
		return s.replaceTokens(i, i+3, "")
	case kind == '|' && (t.Kind(i-1) == '{' || t.Kind(i+1) == '}'): // Flow's exact "{| a: T |}"
		return s.replaceTokens(i, i+1, "")
	case kind == '@' && t.Kind(i+1) == '@': // Flow's "@@iterator"
		return s.replaceTokens(i, i+3, "_")
	case pass.enclosing == inComponentParameters && t.Is(i+1, "as"): // "'data-x' as x: T"
		return s.replaceTokens(i, i+2, "")
	case kind == lex.Word && (t.Kind(i-1) != '.' || isEllipsis(t, i-3)):
		return s.simplifyKeyword(i, pass)
	}
	return i + 1
}

// enterBracket returns the context inside the bracket opener, and resets the pending context for that bracket.
func (p *scriptPass) enterBracket(opener byte) bracketContext {
	inner := inStatements
	switch {
	case opener == '{':
		inner = p.nextBraces
		p.nextBraces = inStatements
	case opener == '(' && p.nextParentheses != inStatements:
		inner = p.nextParentheses
		p.nextParentheses = inStatements
	case opener == '(' && p.enclosing == inTypeMembers:
		inner = inSignatureParameters
	case opener == '(', p.enclosing.containsMembers(): // the latter is an index, "[key: string]"
		inner = inParameters
	}
	return inner
}

func (s *simplifier) simplifyBrackets(open int, inner bracketContext) int {
	closer := s.t.GetMatch(open)
	if closer < 0 {
		return open + 1
	}
	if s.depth >= maxSimplifyDepth {
		return closer + 1
	}
	s.depth++
	inside := lex.TokenRange{From: open + 1, To: closer}
	if inner == inSignatureParameters {
		s.simplifySignatureParameters(inside)
	} else {
		s.simplifyRange(inside, inner)
	}
	s.depth--
	return closer + 1
}

// expectsColon reports whether a token is a "case", or the "?" of "a ? b : c".
func (s *simplifier) expectsColon(i int, enclosing bracketContext) bool {
	t := s.t
	if t.Is(i, "case") {
		return enclosing == inStatements && t.Kind(i-1) != '.' && !t.HasKind(i+1, ":,")
	}
	if t.Kind(i) != '?' || t.Kind(i-1) == '?' {
		return false
	}
	startsOperator := t.HasKind(i+1, ".?") && t.IsAdjacent(i+1)
	isOptionalMethod := enclosing.containsMembers() && t.IsAdjacent(i)
	isOptionalMarker := t.HasKind(i+1, ":,)=;") || isOptionalMethod
	return !startsOperator && !isOptionalMarker
}

// startsAnnotation reports whether a type follows colon, which does not belong to a "?" or "case".
func (s *simplifier) startsAnnotation(colon int, enclosing bracketContext) bool {
	t := s.t
	isInJSXName := t.IsAdjacent(colon+1) && t.HasKind(colon-2, `w"}`) && t.Kind(colon+2) == '='
	if colon == 0 || isInJSXName { // as in <a xlink:href="...">
		return false
	}
	if enclosing != inStatements || t.Kind(colon-1) == ')' {
		return true
	}
	pattern := colon - 1
	if t.List[pattern].IsCloser() {
		pattern = t.GetMatch(pattern)
	}
	isModule := t.Is(colon-4, "declare") && t.Is(colon-1, "exports")
	return isModule || t.Is(pattern-1, "const", "let", "var", "using")
}

func (s *simplifier) simplifyAnnotation(colon int, enclosing bracketContext) int {
	t := s.t
	if enclosing != inTypeMembers {
		return s.simplifyType(colon+1, s.endsArrowParameters(colon-1))
	}
	end := s.simplifyType(colon+1, false)
	// The grammar would parse a member such as "in: T" or "<U>(): V" as a continuation of the previous line's type.
	if t.HasKind(end, "w<") && !t.IsOnSameLine(end) {
		s.replaceTokens(end, end, ";")
	}
	return end
}

// endsArrowParameters reports whether token last closes parameters without a preceding name, as in an arrow function.
func (s *simplifier) endsArrowParameters(last int) bool {
	t := s.t
	if t.Kind(last) != ')' {
		return false
	}
	before := t.GetMatch(last) - 1
	return t.Kind(before) != lex.Word || t.Is(before, "async", "return", "default", "yield")
}

func (s *simplifier) opensGenerics(open int, pass *scriptPass) bool {
	closer, isPaired := s.angles[open]
	isInTypeHeader := pass.nextBraces.containsMembers()
	return isPaired && (isInTypeHeader || s.t.Kind(closer+1) == '(')
}

// simplifyMemberPrefix simplifies the tokens that precede a member's name.
func (s *simplifier) simplifyMemberPrefix(i int, enclosing bracketContext) int {
	t := s.t
	if !t.HasKind(i-1, "{;,|})") && t.IsOnSameLine(i) {
		return i
	}
	if enclosing == inTypeMembers && isEllipsis(t, i) {
		return s.simplifySpreadType(i)
	}
	// Flow's "declare class" may have a call signature, which the grammar accepts only in an object type.
	if s.isFlow && enclosing == inTypeMembers && t.HasKind(i, "(<") && t.HasKind(i-1, "{;,") {
		s.substitutions = append(s.substitutions, extract.NewInsertion(t.Start(i), "_"))
	}
	if enclosing == inTypeMembers && t.Kind(i) == lex.Word && t.HasKind(i+1, "?:") {
		return s.replaceTokens(i, i+1, "_") // the name may be a keyword, as in "abstract?: boolean"
	}
	name := i
	for s.isMemberModifier(name) {
		name++
	}
	if name > i {
		return s.replaceTokens(i, name, "readonly") // the only modifier that the grammar accepts before any member
	}
	return i
}

func (s *simplifier) isMemberModifier(i int) bool {
	t := s.t
	if !t.HasKind(i+1, `w"[#*+-@`) || !t.IsOnSameLine(i+1) {
		return false
	}
	isVariance := t.HasKind(i, "+-") && t.IsAdjacent(i+1)
	return isVariance || t.Is(i, "public", "protected", "private", "static", "declare", "abstract", "override",
		"readonly", "accessor", "proto")
}

// simplifySpreadType rewrites Flow's "...Other" in an object type as a member, and removes the inexact marker "...".
func (s *simplifier) simplifySpreadType(dots int) int {
	after := dots + len("...")
	switch {
	case s.t.HasKind(after, ",;"):
		return s.replaceTokens(dots, after+1, "")
	case s.t.HasKind(after, "|}"):
		return s.replaceTokens(dots, after, "")
	}
	s.replaceTokens(dots, after, "_:")
	return s.simplifyType(after, false)
}

// simplifySignatureParameters gives a name to each parameter that is only a type, as in Flow's "(string, ?T): void".
func (s *simplifier) simplifySignatureParameters(list lex.TokenRange) {
	t := s.t
	for i := list.From; i < list.To; i = s.skipListItem(i, list.To) {
		if isEllipsis(t, i) {
			i += len("...")
		}
		colon := t.SkipBrackets(i)
		if t.Kind(colon) == '?' {
			colon++
		}
		if t.Kind(colon) == ':' {
			i = s.simplifyType(colon+1, false)
		} else if end := s.findTypeEnd(i, false); s.isFlow && end > i {
			i = s.replaceTokens(i, end, "_: T")
		}
	}
}

// skipListItem returns the token after the next comma of a list, or the end of the list.
func (s *simplifier) skipListItem(i, end int) int {
	for i < end && s.t.Kind(i) != ',' {
		i = s.t.SkipBrackets(i)
	}
	return min(i+1, end)
}
