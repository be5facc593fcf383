package lex

import (
	"bytes"
	"math"
	"sort"
	"sync"
)

// A Literal token is only a span with the role String. It may be part of a string, like the `} b"` of f"a {x} b", or
// several adjacent strings. To separate content from delimiters, a query lexes that part again and builds a literalMap.

// literal is one whole string, with any code that is interpolated in it.
type literal struct {
	region     *region
	start, end int // end is 0 if nothing closes it
	opener     []byte

	// For the lines that start in it: the minimum indentation of content lines, and the indentation of the closer.
	contentMargin, closerMargin int

	style *literalStyle // computed lazily
}

const noMargin = math.MaxInt

func newLiteral(r *region, start int, opener []byte) *literal {
	return &literal{region: r, start: start, opener: opener, contentMargin: noMargin, closerMargin: noMargin}
}

// literalRange extends from start to the start of the next range. Each line of a literal starts a new range.
type literalRange struct {
	start       int
	literal     *literal // nil outside a literal, as in a character or in the HTML around PHP code
	isDelimiter bool
}

// literalMap maps each byte with the role String to the literal that contains it.
type literalMap struct {
	once   sync.Once
	ranges []literalRange
}

// getLiteralMap returns the literalMap for the part of the file, between two restart offsets, that contains offset.
func (t *Tokens) getLiteralMap(offset int) *literalMap {
	restarts := t.File.restarts // computed during tokenization
	t.literalsOnce.Do(func() { t.literals = make([]literalMap, len(restarts)) })
	n := sort.SearchInts(restarts, offset+1) - 1
	text := t.File.Text
	if n+1 < len(restarts) {
		text = text[:restarts[n+1]]
	}
	literals := &t.literals[n]
	literals.once.Do(func() { literals.build(t, text, restarts[n]) })
	return literals
}

func (n *literalMap) build(t *Tokens, text []byte, start int) {
	n.ranges = []literalRange{{}}
	lx := NewLexer(t.File.Lang)
	lx.literals = n
	for pos := start; pos < len(text); {
		pos = lx.SkipAndLexLine(text, pos)
	}
	for _, s := range n.ranges {
		if s.literal != nil && s.literal.style == nil {
			s.literal.style = t.detectStyle(s.literal)
		}
	}
}

// findRanges returns the ranges starting with the one that contains offset.
func (n *literalMap) findRanges(offset int) []literalRange {
	after := sort.Search(len(n.ranges), func(i int) bool { return n.ranges[i].start > offset })
	return n.ranges[after-1:]
}

func (n *literalMap) addRange(s literalRange) {
	s.start = max(s.start, n.ranges[len(n.ranges)-1].start)
	n.ranges = append(n.ranges, s)
}

func (n *literalMap) addContent(start int, owner *literal) {
	last := n.ranges[len(n.ranges)-1]
	if owner != nil || last.literal != nil {
		n.addRange(literalRange{start: start, literal: owner})
	}
}

// enterRegion records the opening of r, and returns the literal that its text belongs to, or nil.
func (n *literalMap) enterRegion(lx *Lexer, r *region, o opening) *literal {
	start, end := lx.lineStart+o.start, lx.lineStart+o.end
	switch enclosing := lx.open.top; {
	case r.role != String || r.ends == atOpener:
		return nil
	case enclosing.literal != nil: // such as the format in f"{x:>3}"
		n.addContent(start, enclosing.literal)
		return enclosing.literal
	}
	opened := newLiteral(r, start, lx.line.text[o.start:o.end])
	if r.ends != atLabel { // a here-document starts with the next line
		n.addRange(literalRange{start: start, literal: opened, isDelimiter: true})
		n.addRange(literalRange{start: end, literal: opened})
	}
	return opened
}

// recordCloser records the closer of the innermost literal. start and end are relative to the line.
func (lx *Lexer) recordCloser(start, end int) {
	closed := lx.open.top.literal
	if closed == nil || closed.region != lx.getInnermost() {
		return
	}
	closed.end = lx.lineStart + end
	lx.literals.addRange(literalRange{start: lx.lineStart + start, literal: closed, isDelimiter: true})
}

func (n *literalMap) startLine(lx *Lexer) {
	open := lx.open.top.literal
	n.addContent(lx.lineStart, open)
	if open == nil {
		return
	}
	rest := bytes.TrimLeft(lx.line.text, " \t")
	indentation := len(lx.line.text) - len(rest)
	switch {
	case hasPrefix(rest, lx.open.top.closer):
		open.closerMargin = indentation
	case skipSpace(rest, 0) < len(rest):
		open.contentMargin = min(open.contentMargin, indentation)
	}
}
