package lex

import (
	"bytes"

	"github.com/cespare/xxhash/v2"
)

// This file defines the canonical form of tokens, which ignores formatting. White space and comments are not tokens, so
// they matter only where they end a Python block (blocks.go). Quote style (literalcontent.go), number formats, and
// punctuation that a formatter may add or remove (optional.go) are normalized.

// AppendCanonical appends a hash for each of the tokens [from, to), in a form that a formatter does not change:
// without trailing commas, wrapping parentheses, optional semicolons, quote style, or breaks in a long string.
func (t *Tokens) AppendCanonical(hashes []uint64, from, to int) []uint64 {
	t.visitCanonical(from, to, func(_ int, hash uint64) { hashes = append(hashes, hash) })
	return hashes
}

// Hashes of implicit tokens.
var (
	blockEndHash = xxhash.Sum64String("end of block")
	commaHash    = xxhash.Sum64String(",")
)

// visitCanonical calls visit with each hash of AppendCanonical and the index of the token at which it starts.
func (t *Tokens) visitCanonical(from, to int, visit func(token int, hash uint64)) {
	var joined contentBuilder
	for i := from; i < to; {
		if i > from {
			for range t.countBlockEnds(i) {
				visit(i, blockEndHash)
			}
		}
		next := i + 1
		switch {
		case t.List[i].Kind == Literal:
			next = t.joinLiterals(&joined, i, to)
			visit(i, t.hashLiteral(i, joined.text))
		case t.impliesComma(i):
			visit(i, commaHash)
		case t.isOptional(i):
		default:
			visit(i, xxhash.Sum64(t.normalizeToken(i)))
		}
		i = next
	}
}

func (t *Tokens) hashLiteral(i int, content []byte) uint64 {
	isKey := t.Kind(i+1) == ':' && t.HasKind(i-1, "{,;")
	isName := isNameStart(getByte(content, 0)) && dollarWords.findWordEnd(content, 0) == len(content)
	if t.File.Lang.hasFlag(prettierStyle) && isKey && isName {
		return xxhash.Sum64(content) // {"a": 1} is {a: 1}
	}
	return ^xxhash.Sum64(content) // inverted, so that "a" is not the word a
}

// joinLiterals writes the content of concatenated strings, such as "a" "b" + "c", to joined, and returns their end.
func (t *Tokens) joinLiterals(joined *contentBuilder, from, to int) int {
	lang := t.File.Lang
	joined.reset()
	for i := from; ; {
		joined.addToken(t, i)
		next := i + 1
		isJoined := lang.hasFlag(adjacentConcat) && next < to && !t.startsStatement(next)
		if t.Kind(next) == '+' && !lang.hasFlag(noPlusConcat) {
			isJoined = joined.kind == "" // the sum of two characters is a number
			next++
		}
		if !isJoined || next >= to || t.List[next].Kind != Literal {
			return i + 1
		}
		i = next
	}
}

// normalizeToken returns the text of token i, with numbers in normalized form: 0XFF becomes 0xff.
func (t *Tokens) normalizeToken(i int) []byte {
	text := t.Text(i)
	if !IsDigit(text[0]) || t.File.Lang.hasFlag(Lines) || t.File.Lang.Name == "bash" {
		return text
	}
	if t.isFraction(i) {
		return bytes.TrimRight(text, "0")
	}
	if bytes.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return bytes.ToLower(text)
	}
	return text
}

// isFraction reports whether token i is the digits after a number's point, in a language whose formatter trims them.
func (t *Tokens) isFraction(i int) bool {
	followsPoint := t.File.Lang.hasFlag(prettierStyle|Indented) && t.Kind(i-1) == '.' && t.IsAdjacent(i)
	return followsPoint && t.isDigits(i)
}

func (t *Tokens) isDigits(i int) bool {
	return t.Kind(i) == Word && len(bytes.TrimLeft(t.Text(i), "0123456789")) == 0
}
