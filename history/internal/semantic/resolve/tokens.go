package resolve

import (
	"iter"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// token is a token of a file. An out-of-range token has no shape and no text. The zero value is no token.
type token struct {
	file  *file
	index int
}

// findToken returns the first token that ends after offset.
func (f *file) findToken(offset int) token { return token{file: f, index: f.tokens.FindIndex(offset)} }

func (t token) exists() bool {
	return t.file != nil && t.index >= 0 && t.index < len(t.file.tokens.List)
}

func (t token) getEntry() lex.Token {
	if !t.exists() {
		return lex.Token{Link: -1}
	}
	return t.file.tokens.List[t.index]
}

func (t token) advance(n int) token { return token{file: t.file, index: t.index + n} }

func (t token) next() token { return t.advance(1) }

func (t token) previous() token { return t.advance(-1) }

func (t token) shape() byte { return t.getEntry().Kind }

func (t token) start() int { return int(t.getEntry().Start) }

func (t token) end() int { return int(t.getEntry().End) }

func (t token) isWord() bool { return t.shape() == lex.Word }

func (t token) hasShape(shapes string) bool { return strings.IndexByte(shapes, t.shape()) >= 0 }

func (t token) startsLine() bool { return t.getEntry().Flags&lex.StartsLine != 0 }

// isAdjacent reports whether t immediately follows the previous token.
func (t token) isAdjacent() bool { return t.exists() && t.previous().end() == t.start() }

func (t token) bytes() []byte {
	if !t.exists() {
		return nil
	}
	return t.file.tokens.Text(t.index)
}

func (t token) text() string { return string(lex.ToUTF8(t.bytes())) }

// name returns the text of t, including the # of a private name.
func (t token) name() string {
	if t.file.traits.hasPrivateNames && t.previous().shape() == '#' && t.isAdjacent() {
		return "#" + t.text()
	}
	return t.text()
}

// is reports whether one of the words or operators in choices, such as "new" or "=>", starts at t.
func (t token) is(choices ...string) bool { return slices.ContainsFunc(choices, t.matchesText) }

func (t token) matchesText(text string) bool {
	if t.isWord() || t.shape() == lex.Literal {
		return string(t.bytes()) == text
	}
	for n := range len(text) {
		elem := t.advance(n)
		if elem.shape() != text[n] || elem.isWord() || n > 0 && !elem.isAdjacent() {
			return false
		}
	}
	return text != ""
}

// followsDot reports whether t follows a dot that does not end "..." or a number such as "1.".
func (t token) followsDot() bool {
	dot := t.previous()
	if dot.shape() != '.' || !dot.isAdjacent() {
		return dot.shape() == '.'
	}
	before := dot.previous()
	endsNumber := before.isWord() && isDigit(before.bytes()[0]) && !t.isAdjacent()
	return before.shape() != '.' && !endsNumber
}

// isAssignment reports whether t is an = that is not part of a longer operator.
func (t token) isAssignment() bool {
	endsOperator := t.isAdjacent() && t.previous().hasShape("=!<>+-*/%&|^?:")
	return t.shape() == '=' && !endsOperator && !t.is("==", "=>")
}

// matchBracket returns the bracket paired with t, which does not exist if t is unmatched.
func (t token) matchBracket() token { return token{file: t.file, index: int(t.getEntry().Link)} }

// findOuterBracket returns the innermost opening bracket that encloses t, if any.
func (t token) findOuterBracket() token {
	if t.getEntry().IsCloser() && t.matchBracket().exists() {
		t = t.matchBracket()
	}
	if !t.exists() {
		return token{}
	}
	return token{file: t.file, index: t.file.tokens.FindEnclosing(t.index)}
}

// getContents returns the tokens between the opening bracket t and its match.
func (t token) getContents() span { return newInnerSpan(t, t.matchBracket()) }

func (t token) scope() scope { return scope{file: t.file, index: t.file.summary.FindScope(t.start())} }

// definition returns the definition whose name is t, if any.
func (t token) definition() definition { return t.file.byToken[t.index] }

// skipGroup returns the token after t or, if t opens brackets or type arguments, the token after their end.
func (t token) skipGroup() token {
	if !t.exists() {
		return t.next()
	}
	if t.getEntry().IsOpener() && t.matchBracket().index > t.index {
		return t.matchBracket().next()
	}
	if closer := t.findClosingAngle(); closer.exists() {
		return closer.next()
	}
	if t.file.traits.hasClosureBars && opensClosure(t) && findClosingBar(t).exists() {
		return findClosingBar(t).next()
	}
	return t.next()
}

// maxTypeArgumentTokens limits the search for the match of an angle bracket, which may be an operator instead.
const maxTypeArgumentTokens = 200

// findClosingAngle returns the matching > if t is a < that opens type arguments.
func (t token) findClosingAngle() token {
	if t.shape() != '<' || !t.file.traits.hasAngleGenerics {
		return token{}
	}
	return t.matchAngle(+1)
}

// findOpeningAngle returns the matching < if t is a > that closes type arguments.
func (t token) findOpeningAngle() token {
	if t.shape() != '>' || !t.file.traits.hasAngleGenerics || t.isArrowHead() {
		return token{}
	}
	return t.matchAngle(-1)
}

func (t token) isArrowHead() bool { return t.previous().is("=>", "->") }

func (t token) matchAngle(direction int) token {
	startShape, depth := t.shape(), 0
	for range maxTypeArgumentTokens {
		isEntered := direction > 0 && t.getEntry().IsOpener() || direction < 0 && t.getEntry().IsCloser()
		switch {
		case t.isArrowHead(), t.is("=>", "->"):
		case t.shape() == startShape:
			depth++
		case t.hasShape("<>"):
			depth--
		case isEntered && t.matchBracket().exists():
			t = t.matchBracket()
		case t.is("&&", "||"), !t.hasShape(`w",.?:&|*'@` + t.file.traits.typeArgumentPunctuation):
			return token{}
		}
		if depth == 0 {
			return t
		}
		t = t.advance(direction)
	}
	return token{}
}

// span is the half-open range [from, to) of a file's tokens.
type span struct {
	file     *file
	from, to int
}

func (f *file) toSpan(r summary.Range) span {
	if r.IsEmpty() {
		return span{file: f}
	}
	last := f.findToken(r.End - 1)
	if !last.exists() || last.start() >= r.End {
		last = last.previous()
	}
	return newSpan(f.findToken(r.Start), last)
}

// newSpan returns the tokens from first to last, inclusive.
func newSpan(first, last token) span {
	return span{file: first.file, from: first.index, to: last.index + 1}
}

// newInnerSpan returns the tokens strictly between before and after.
func newInnerSpan(before, after token) span { return newSpan(before.next(), after.previous()) }

func (p span) isEmpty() bool { return p.to <= p.from }

func (p span) length() int { return max(0, p.to-p.from) }

func (p span) first() token { return token{file: p.file, index: p.from} }

func (p span) last() token { return token{file: p.file, index: p.to - 1} }

func (p span) contains(t token) bool { return p.from <= t.index && t.index < p.to }

// sliceFrom returns the suffix of p that starts at t.
func (p span) sliceFrom(t token) span { return newSpan(t, p.last()) }

// sliceAfter returns the suffix of p after t, or an empty span if t is the zero token.
func (p span) sliceAfter(t token) span {
	if t.file == nil {
		return span{file: p.file}
	}
	return p.sliceFrom(t.next())
}

func (p span) sliceBefore(t token) span { return newSpan(p.first(), t.previous()) }

// dropFirst returns p without its first token.
func (p span) dropFirst() span { return p.sliceAfter(p.first()) }

// isBracketed reports whether p is exactly one pair of brackets that starts with opener, and their contents.
func (p span) isBracketed(opener byte) bool {
	return !p.isEmpty() && p.first().shape() == opener && p.first().matchBracket() == p.last()
}

// text returns the concatenated text of the tokens.
func (p span) text() string {
	var text strings.Builder
	for t := range p.all() {
		text.WriteString(t.text())
	}
	return text.String()
}

func (p span) all() iter.Seq[token] {
	return func(yield func(token) bool) {
		for t := p.first(); t.index < p.to && yield(t); {
			t = t.next()
		}
	}
}

// walkTopLevel yields the tokens of p that are not nested in brackets. For a pair, it yields the opening bracket.
func (p span) walkTopLevel() iter.Seq[token] {
	return func(yield func(token) bool) {
		for t := p.first(); t.index < p.to && yield(t); {
			t = t.skipGroup()
		}
	}
}

// find returns the first top-level token at which one of the words or operators in choices starts.
func (p span) find(choices ...string) token {
	for t := range p.walkTopLevel() {
		if t.is(choices...) && (!t.isWord() || !t.followsDot()) {
			return t
		}
	}
	return token{}
}

// hasToken reports whether any token of p matches, at any depth.
func (p span) hasToken(matches func(token) bool) bool {
	for t := range p.all() {
		if matches(t) {
			return true
		}
	}
	return false
}

// hasWord reports whether word occurs in p, at any depth.
func (p span) hasWord(word string) bool { return p.hasToken(func(t token) bool { return t.is(word) }) }

// findFunc returns the first top-level token of p that matches, if any.
func (p span) findFunc(matches func(token) bool) token {
	for t := range p.walkTopLevel() {
		if matches(t) {
			return t
		}
	}
	return token{}
}

// countCommas returns the number of top-level commas in p.
func (p span) countCommas() (count int) {
	for t := range p.walkTopLevel() {
		if t.shape() == ',' {
			count++
		}
	}
	return count
}

// split splits p at each top-level separator, omitting an empty part at either end.
func (p span) split(separator string) (parts []span) {
	for !p.isEmpty() {
		at := p.find(separator)
		if !at.exists() {
			return append(parts, p)
		}
		if at != p.first() || len(parts) > 0 {
			parts = append(parts, p.sliceBefore(at))
		}
		if at.isWord() {
			p = p.sliceAfter(at)
		} else {
			p = p.sliceFrom(at.advance(len(separator)))
		}
	}
	return parts
}
