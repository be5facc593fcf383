package outline

// If every opener in a file has a closer, they are matched directly. Otherwise the nearest closer would be wrong for
// the rest of the file, so the file is matched again using indentation:
//
//	class K {
//	  void f() {       This brace is unmatched. It ends before the next line that is not indented further,
//	    g();
//	  void h() { }     so h is still a member of K,
//	}                  and this brace still closes K.

import (
	"bytes"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Nesting records the extent of each opener in a file. An opener is a bracket, a keyword such as Ruby's "def", the
// colon before an indented block, or the part of a string that ends in "${".
type Nesting struct {
	Tokens *lex.Tokens
	rules  *SplitRules
	// ends maps an opener to the index after its closer, and any other token to 0.
	ends []int32
	// unmatched lists the unmatched openers and closers, in order.
	unmatched []int
	// heredocBodies maps the first token of each here-document body to its end. heredocOpeners contains each "<<A".
	heredocBodies  map[int]int
	heredocOpeners map[int]bool
}

func newNesting(t *lex.Tokens, rules *SplitRules) *Nesting {
	strict := newMatcher(t, rules, false)
	strict.matchAll()
	if len(strict.result.unmatched) == 0 {
		return strict.result
	}
	lenient := newMatcher(t, rules, true)
	lenient.matchAll()
	slices.Sort(lenient.result.unmatched)
	return lenient.result
}

// SkipHidden returns the first token from i on that is visible to the parser.
func (n *Nesting) SkipHidden(i int) int {
	for list := n.Tokens.List; i < len(list); {
		switch {
		case len(n.heredocBodies) > 0 && n.heredocBodies[i] > i:
			i = n.heredocBodies[i]
		case !list[i].IsActive():
			i++
		default:
			return i
		}
	}
	return i
}

// FindEnd returns the index after token i and the group that it opens, if any.
func (n *Nesting) FindEnd(i int) int {
	if i >= len(n.ends) {
		return i + 1
	}
	return max(i+1, int(n.ends[i]))
}

// SkipGroup returns the next visible token after token i and the group that it opens, if any.
func (n *Nesting) SkipGroup(i int) int { return n.SkipHidden(n.FindEnd(i)) }

func (n *Nesting) isUnmatched(i int) bool {
	_, found := slices.BinarySearch(n.unmatched, i)
	return found
}

// getIndent returns the column of token i, which must start its line.
func getIndent(t *lex.Tokens, i int) int {
	const tabStop = 8
	start := t.Start(i)
	column := 0
	for _, b := range t.File.Text[lex.FindLineStart(t.File.Text, start):start] {
		switch b {
		case '\t':
			column += tabStop - column%tabStop
		case ' ':
			column++
		case '\f':
		default: // a comment
			return column
		}
	}
	return column
}

// The delimiter families other than brackets. A bracket's family is its closing character.
const (
	KeywordFamily       = 'k'
	IndentedFamily      = ':'
	interpolationFamily = '$'
)

// OpenDelimiter is an opener whose closer has not been reached.
type OpenDelimiter struct {
	Token  int
	Family byte
	// Line is the first token of its line, and lineIndent is that token's column.
	Line, lineIndent int
	// indent is the column of its statement, which may have started on an earlier line.
	indent int
	// innerIndent is the minimum column of the lines directly inside it so far, or noIndent.
	innerIndent int
}

const noIndent = -1

// Matcher matches openers with closers in one pass over a file.
type Matcher struct {
	Tokens    *lex.Tokens
	result    *Nesting
	isLenient bool
	// Stack starts with an entry for the file, which is never closed.
	Stack            []OpenDelimiter
	Line, lineIndent int
	// nextLine and nextIndent cache the same values for the following line.
	nextLine, nextIndent int
	heredocEnd           int // the offset after the last here-document so far
}

func newMatcher(t *lex.Tokens, rules *SplitRules, isLenient bool) *Matcher {
	return &Matcher{
		Tokens:    t,
		result:    &Nesting{Tokens: t, rules: rules, ends: make([]int32, len(t.List))},
		isLenient: isLenient,
		Stack:     []OpenDelimiter{{innerIndent: noIndent}},
	}
}

// PeekOpener returns the innermost open delimiter, or the file's entry if there is none.
func (m *Matcher) PeekOpener() *OpenDelimiter { return &m.Stack[len(m.Stack)-1] }

func (m *Matcher) matchAll() {
	t, rules := m.Tokens, m.result.rules
	for i := m.result.SkipHidden(0); i < len(t.List); i = m.result.SkipHidden(i + 1) {
		if t.StartsLine(i) {
			m.startLine(i)
		}
		switch shape := t.List[i].Kind; shape {
		case lex.Word, ':':
			if rules.MatchKeyword != nil {
				rules.MatchKeyword(m, i)
			}
		case lex.Literal:
			m.readLiteral(i)
		case '(', '{', '[':
			if !rules.IsShell || shape != '[' {
				m.PushOpener(i, getClosingBracket(shape))
			}
		case ')', '}', ']':
			if !rules.IsShell || m.PeekOpener().Family == shape {
				m.MatchCloser(i, shape)
			}
		}
	}
	for len(m.Stack) > 1 {
		m.forceClose(len(t.List))
	}
}

func getClosingBracket(opener byte) byte {
	switch opener {
	case '(':
		return ')'
	case '[':
		return ']'
	}
	return '}'
}

// PushOpener records that token i opens a group of family.
func (m *Matcher) PushOpener(i int, family byte) {
	indent := m.PeekOpener().innerIndent
	if indent == noIndent {
		indent = m.PeekOpener().indent
	}
	m.Stack = append(m.Stack, OpenDelimiter{
		Token:       i,
		Family:      family,
		Line:        m.Line,
		lineIndent:  m.lineIndent,
		indent:      indent,
		innerIndent: noIndent,
	})
}

func (m *Matcher) popOpener(end int) {
	m.result.ends[m.PeekOpener().Token] = int32(end)
	m.Stack = m.Stack[:len(m.Stack)-1]
}

// forceClose ends the innermost opener, without a closer, just ahead of the token index before.
func (m *Matcher) forceClose(before int) {
	switch top := m.PeekOpener(); top.Family {
	case IndentedFamily: // which never has one
		m.popOpener(before)
	case interpolationFamily: // whose closer may hide at the end of a string in it, as in "${f("a")}"
		m.popOpener(0)
	default:
		m.result.unmatched = append(m.result.unmatched, top.Token)
		m.popOpener(before)
	}
}

// startLine closes the openers that the line starting at token i is dedented out of.
func (m *Matcher) startLine(i int) {
	m.Line = i
	m.lineIndent = getIndent(m.Tokens, i)
	for len(m.Stack) > 1 && m.isDedented(i, m.PeekOpener()) {
		m.forceClose(i)
	}
	if top := m.PeekOpener(); top.innerIndent == noIndent || m.lineIndent < top.innerIndent {
		top.innerIndent = m.lineIndent
	}
}

// isDedented reports whether the line that starts at token first is outside the opener o.
func (m *Matcher) isDedented(first int, o *OpenDelimiter) bool {
	t := m.Tokens
	switch {
	case o.Family == IndentedFamily:
		return m.lineIndent <= o.indent
	case o.Family == interpolationFamily:
		return m.lineIndent <= o.indent && t.Kind(first) != lex.Literal
	case !m.isLenient || m.lineIndent > o.indent:
		return false
	case m.lineIndent < o.indent:
		return !m.isLabel(first)
	}
	if m.result.rules.IsShell && t.Is(o.Token, "case") { // its patterns may have the same indentation
		return false
	}
	startsDeclaration := t.HasKind(first, "w@#[$") && !m.result.rules.ContinuationWords.ContainsToken(t, first)
	return startsDeclaration && !m.isLabel(first)
}

// isLabel reports whether the line at token first is a label, which is conventionally outdented from its block.
func (m *Matcher) isLabel(first int) bool {
	t := m.Tokens
	isNamed := t.Kind(first+1) == ':' && t.EndsLine(first+1) && m.result.rules.Placeholder == ""
	return isNamed || t.Is(first, "case") || t.Is(first, "private", "protected") && t.EndsLine(first)
}

// maxOpenerSearch is the number of openers searched for a closer's match, as needed for "}" in "{ f(g( }".
const maxOpenerSearch = 8

// MatchCloser matches token i with an open delimiter of family, or records it as unmatched.
func (m *Matcher) MatchCloser(i int, family byte) {
	for m.PeekOpener().Family == interpolationFamily {
		m.forceClose(i)
	}
	for n := len(m.Stack) - 1; n > max(0, len(m.Stack)-1-maxOpenerSearch); n-- {
		o := m.Stack[n]
		if n < len(m.Stack)-1 && o.Line != m.Line && i != m.Line {
			break // a mid-line closer skips openers only to match one on the same line
		}
		if o.Family == family && m.mayClose(i, o) {
			for len(m.Stack)-1 > n {
				m.forceClose(i)
			}
			m.popOpener(i + 1)
			return
		}
	}
	m.result.unmatched = append(m.result.unmatched, i)
}

// mayClose reports whether the indentation allows closer to match o.
func (m *Matcher) mayClose(closer int, o OpenDelimiter) bool {
	if !m.isLenient || o.Line == m.Line {
		return true
	}
	if closer == m.Line {
		return o.indent <= m.lineIndent && m.lineIndent <= o.lineIndent
	}
	if o.Family == ')' || o.Family == ']' {
		return true
	}
	// A block does not end mid-line if the next line is still indented as its content.
	return m.getNextIndent() <= o.lineIndent
}

// getNextIndent is memoized per line, because a line may have a million closers. It is 0 after the last line.
func (m *Matcher) getNextIndent() int {
	t := m.Tokens
	if m.nextLine <= m.Line {
		m.nextLine = m.Line + 1
		for !t.EndsLine(m.nextLine - 1) {
			m.nextLine++
		}
		m.nextIndent = 0
		if m.nextLine < len(t.List) {
			m.nextIndent = getIndent(t, m.nextLine)
		}
	}
	return m.nextIndent
}

// readLiteral reads a string, or a part of one, which may end an interpolation and start another.
func (m *Matcher) readLiteral(i int) {
	if m.result.rules.HasHereDocuments && m.readHereDocument(i) {
		return
	}
	text := m.Tokens.Text(i)
	if m.PeekOpener().Family == interpolationFamily && endsInterpolation(text) {
		m.popOpener(i)
	}
	if StartsInterpolation(text) {
		m.PushOpener(i, interpolationFamily)
	}
}

// StartsInterpolation reports whether the string token literal ends by opening an interpolation.
func StartsInterpolation(literal []byte) bool {
	return bytes.HasSuffix(literal, []byte("{")) || bytes.HasSuffix(literal, []byte("$("))
}

// endsInterpolation also accepts a trailing format specifier, as in f"{x:>3}" and f"{x!r}".
func endsInterpolation(literal []byte) bool {
	return len(literal) > 0 && lex.IsOneOf(literal[0], "}):!")
}

// readHereDocument reports whether literal i opens a here-document, such as "<<A", and if so records its body.
func (m *Matcher) readHereDocument(i int) bool {
	t, text := m.Tokens, m.Tokens.File.Text
	isInString := t.IsAdjacent(i) && t.Kind(i-2) == '$' // as in "$a<<b"
	if !bytes.HasPrefix(t.Text(i), []byte("<<")) || isInString {
		return false
	}
	label := bytes.Trim(bytes.TrimLeft(t.Text(i), "<-~ \t\\"), "\"'`")
	start := m.heredocEnd // the second body of a line follows the first
	if start < t.End(i) {
		start = lex.FindLineEnd(text, t.End(i)-1)
	}
	end, isClosed := findHereDocumentEnd(text, start, label, m.result.rules.HasInlineHTML)
	m.heredocEnd = lex.FindLineEnd(text, end)
	if !isClosed {
		m.result.unmatched = append(m.result.unmatched, i)
	}
	if m.result.heredocOpeners == nil {
		m.result.heredocOpeners = map[int]bool{}
		m.result.heredocBodies = map[int]int{}
	}
	m.result.heredocOpeners[i] = true
	if first := t.FindIndex(start); first > i && start < end {
		m.result.heredocBodies[first] = min(len(t.List), t.FindIndex(end-1)+1)
	}
	return true
}

// findHereDocumentEnd returns the offset after the label that terminates the body at start, or else len(text).
func findHereDocumentEnd(text []byte, start int, label []byte, codeMayFollow bool) (end int, isClosed bool) {
	for offset := start; offset < len(text); offset = end {
		end = lex.FindLineEnd(text, offset)
		rest, found := bytes.CutPrefix(bytes.TrimLeft(text[offset:end], " \t"), label)
		if !found {
			continue
		}
		if len(bytes.TrimSpace(rest)) == 0 || codeMayFollow && !isWordByte(rest[0]) {
			return end - len(rest), true
		}
	}
	return len(text), false
}

func isWordByte(b byte) bool {
	const minNonASCII = 0x80
	return b == '_' || b >= minNonASCII || lex.IsDigit(b) || lex.IsUpper(b) || 'a' <= b && b <= 'z'
}

// FindBraceBlock is the default for SplitRules.FindBlock: it returns the content of a pair of braces.
func FindBraceBlock(n *Nesting, opener int) (lex.TokenRange, bool) {
	return lex.TokenRange{From: opener + 1, To: n.FindContentEnd(opener)}, n.Tokens.Kind(opener) == '{'
}

// FindContentEnd returns the closer of opener or, if it is unmatched, the token before which it was force-closed.
func (n *Nesting) FindContentEnd(opener int) int {
	if n.isUnmatched(opener) {
		return n.FindEnd(opener)
	}
	return n.FindEnd(opener) - 1
}
