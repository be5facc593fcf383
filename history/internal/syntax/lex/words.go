package lex

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// MaxWordLength is the length in bytes of the longest word that is a symbol.
const MaxWordLength = 255

// byteClass is the category of a single byte. A table lookup avoids decoding runes in ASCII text.
type byteClass uint8

const (
	otherByte byteClass = iota
	wordByte
	nonASCIIByte // part of a character outside ASCII, which may be a letter
)

type byteClasses [256]byteClass

var (
	plainWords  = buildWordClasses("")
	dollarWords = buildWordClasses("$")
)

func buildWordClasses(extraLetters string) (classes byteClasses) {
	for b := range classes {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = nonASCIIByte
		case IsWordRune(rune(b)), IsOneOf(byte(b), extraLetters):
			classes[b] = wordByte
		}
	}
	return classes
}

func (l *Language) getByteClasses() *byteClasses {
	if l.dollarIsLetter {
		return &dollarWords
	}
	return &plainWords
}

// IsWordRune reports whether r can be part of a word in every language.
func IsWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// FindNextWord returns the first word of text[at:]. If there is none, both offsets are len(text).
func (l *Language) FindNextWord(text []byte, pos int) (start, end int) {
	if l.kernel != nil {
		return l.findNextJSONWord(text, pos)
	}
	c := l.getByteClasses()
	for pos < len(text) && c[text[pos]] != wordByte {
		if c[text[pos]] == otherByte {
			pos++
			continue
		}
		r, size := decodeRune(text[pos:])
		if IsWordRune(r) {
			break
		}
		pos += size
	}
	return pos, c.findWordEnd(text, pos)
}

// findWordEnd returns the first offset at or after pos that is not part of a word.
func (c *byteClasses) findWordEnd(text []byte, pos int) int {
	for {
		for pos < len(text) && c[text[pos]] == wordByte {
			pos++
		}
		if pos == len(text) || c[text[pos]] != nonASCIIByte {
			return pos
		}
		r, size := decodeRune(text[pos:])
		if !IsWordRune(r) {
			return pos
		}
		pos += size
	}
}

// Words yields the start and end of each word of text[from:to].
func (l *Language) Words(text []byte, from, to int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for pos := from; ; {
			start, end := l.FindNextWord(text[:to], pos)
			if start >= to || !yield(start, end) {
				return
			}
			pos = end
		}
	}
}

// IsWholeWord reports whether no word character is adjacent to text[start:end], which must be ASCII.
func (l *Language) IsWholeWord(text []byte, start, end int) bool {
	classes := l.getByteClasses()
	if classes.findWordEnd(text, end) > end {
		return false
	}
	if l.kernel != nil {
		return l.startsJSONWord(text, start)
	}
	return classes.startsWord(text, start)
}

// startsWord reports whether no word character directly precedes the offset start.
func (c *byteClasses) startsWord(text []byte, start int) bool {
	before := c[getByte(text, start-1)]
	if before == nonASCIIByte {
		return !IsWordRune(decodeLastRune(text[:start]))
	}
	return before == otherByte
}

// IsSymbol reports whether the UTF-8 word is indexed: it is not a number, and is at most MaxWordLength bytes long.
func IsSymbol(word []byte) bool {
	if len(word) == 0 || len(word) > MaxWordLength {
		return false
	}
	if word[0] < utf8.RuneSelf {
		return !IsDigit(word[0])
	}
	first, _ := utf8.DecodeRune(word)
	return !unicode.IsDigit(first)
}
