package lex

import (
	"bytes"
	"strings"
)

// FindLineEnd returns the offset after the line that contains text[pos].
func FindLineEnd(text []byte, pos int) int {
	if n := bytes.IndexByte(text[pos:], '\n'); n >= 0 {
		return pos + n + 1
	}
	return len(text)
}

// FindLineStart returns the start offset of the line that contains text[pos].
func FindLineStart(text []byte, pos int) int {
	return bytes.LastIndexByte(text[:pos], '\n') + 1
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// IsDigit reports whether b is an ASCII digit.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// IsUpper reports whether b is an uppercase ASCII letter.
func IsUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

// isASCIIWord reports whether b is an ASCII letter, a digit or an underscore.
func isASCIIWord(b byte) bool { return plainWords[b] == wordByte }

// isNameByte reports whether b is an ASCII word byte or any non-ASCII byte.
func isNameByte(b byte) bool { return plainWords[b] != otherByte }

func isNameStart(b byte) bool { return isNameByte(b) && !IsDigit(b) }

// IsOneOf reports whether b occurs in set.
func IsOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// getByte returns text[pos], or a line feed if pos is out of range, so that both ends of a line are white space.
func getByte(text []byte, pos int) byte {
	if pos < 0 || pos >= len(text) {
		return '\n'
	}
	return text[pos]
}

// hasPrefix reports whether text starts with prefix. It is false for an empty prefix, which means "none".
func hasPrefix(text []byte, prefix string) bool {
	if prefix == "" || len(text) < len(prefix) {
		return false
	}
	// Comparing the first byte usually avoids a function call.
	return text[0] == prefix[0] && string(text[:len(prefix)]) == prefix
}

func skipSpace(text []byte, pos int) int {
	for pos < len(text) && isSpace(text[pos]) {
		pos++
	}
	return pos
}

func skipName(text []byte, pos int) int {
	for pos < len(text) && isNameByte(text[pos]) {
		pos++
	}
	return pos
}

// skipSpaceBackward returns the start offset of the white space that ends at pos.
func skipSpaceBackward(text []byte, pos int) int {
	for pos > 0 && isSpace(text[pos-1]) {
		pos--
	}
	return pos
}

// getPrecedingWord returns the word that ends at pos, which may be empty.
func getPrecedingWord(text []byte, pos int) []byte {
	start := pos
	for start > 0 && isNameByte(text[start-1]) {
		start--
	}
	return text[start:pos]
}

// countRun returns the number of consecutive bytes equal to b, starting at pos.
func countRun(text []byte, pos int, b byte) int {
	end := pos
	for end < len(text) && text[end] == b {
		end++
	}
	return end - pos
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"

// getCloser returns the closing bracket that matches b, or b itself if it is not an opening bracket.
func getCloser(b byte) byte {
	switch b {
	case '(':
		return ')'
	case '[':
		return ']'
	case '{':
		return '}'
	case '<':
		return '>'
	}
	return b
}
