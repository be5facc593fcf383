package lex

import (
	"bytes"
	"slices"
)

// line is the line being lexed, which is the only input of guards and opener readers.
//
// Most of them read a few bytes near an opener. Three predicates need the entire line, and a minified file may evaluate
// them a million times on one line, so the first call analyzes the line and caches the results.
type line struct {
	text       []byte // with its line feed
	sigilCount int    // of the innermost region: see frame

	isAnalyzed     bool
	conditionEnds  []int // the offset of each ) that closes an if or loop header
	arithmetic     []int // alternating start and end offsets of each (( ))
	lastClosingTag int   // the offset of the last </, or -1
}

func (l *line) reset(text []byte) {
	l.text = text
	l.isAnalyzed = false
}

// peek returns the byte at an offset, or a line feed if the offset is outside the line.
func (l *line) peek(offset int) byte { return getByte(l.text, offset) }

// peekPrecedingNonSpace returns the last byte before an offset that is not white space, or a line feed if there is
// none.
func (l *line) peekPrecedingNonSpace(offset int) byte {
	return l.peek(skipSpaceBackward(l.text, offset) - 1)
}

// endsCondition reports whether the parenthesis at offset closes an if or loop header.
func (l *line) endsCondition(offset int) bool {
	l.analyzeLine()
	_, found := slices.BinarySearch(l.conditionEnds, offset)
	return found
}

// isInArithmetic reports whether an offset is inside (( )), where << is a shift and not a here-document.
func (l *line) isInArithmetic(offset int) bool {
	l.analyzeLine()
	edgesBefore, _ := slices.BinarySearch(l.arithmetic, offset)
	return edgesBefore%2 == 1
}

// hasLaterClosingTag reports whether </ occurs after offset.
func (l *line) hasLaterClosingTag(offset int) bool {
	l.analyzeLine()
	return l.lastClosingTag > offset
}

func (l *line) analyzeLine() {
	if l.isAnalyzed {
		return
	}
	l.isAnalyzed = true
	l.conditionEnds = appendConditionEnds(l.conditionEnds[:0], l.text)
	l.arithmetic = appendArithmetic(l.arithmetic[:0], l.text)
	l.lastClosingTag = bytes.LastIndex(l.text, []byte("</"))
}

func appendConditionEnds(ends []int, text []byte) []int {
	var isCondition []bool // of each parenthesis that is open
	for pos, b := range text {
		switch {
		case b == '(':
			word := string(getPrecedingWord(text, skipSpaceBackward(text, pos)))
			isCondition = append(isCondition, word == "if" || word == "while" || word == "for")
		case b == ')' && len(isCondition) > 0:
			innermost := len(isCondition) - 1
			if isCondition[innermost] {
				ends = append(ends, pos)
			}
			isCondition = isCondition[:innermost]
		}
	}
	return ends
}

func appendArithmetic(edges []int, text []byte) []int {
	for end := 0; ; {
		distance := bytes.Index(text[end:], []byte("(("))
		if distance < 0 {
			return edges
		}
		start := end + distance
		length := bytes.Index(text[start:], []byte("))"))
		if length < 0 {
			return edges
		}
		end = start + length
		edges = append(edges, start, end)
	}
}
