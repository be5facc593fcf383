package store

import (
	"unicode"
	"unicode/utf8"
)

// A word's key starts with the case-folded word, so that all its case variants are adjacent and sort
// just before the longer words that start with it. The suffix distinguishes the variants:
//
//	size    "size"  0
//	SiZe    "size"  0  0b0101     a bit for each upper-case letter, the first one lowest
//	Größe   "grÖße" 1  "Größe"

// The terminator of the folded part of a word's key.
const (
	asciiTerminator    = 0
	nonASCIITerminator = 1
)

const (
	caseOffset     = 'a' - 'A'
	lettersPerByte = 8
)

func isTerminator(b byte) bool { return b <= nonASCIITerminator }

func isUpperASCII(r rune) bool { return 'A' <= r && r <= 'Z' }

// appendFolded appends the case-folded form of word to key.
func appendFolded(key []byte, word string) (_ []byte, isASCII bool) {
	isASCII = true
	for _, r := range word {
		if r >= utf8.RuneSelf {
			isASCII = false
			r = foldRune(r)
		}
		if isUpperASCII(r) {
			r += caseOffset
		}
		key = utf8.AppendRune(key, r)
	}
	return key, isASCII
}

// foldRune returns the lowest rune that is a case variant of r. SimpleFold ascends through them, then wraps around.
func foldRune(r rune) rune {
	other := unicode.SimpleFold(r)
	for other > r {
		other = unicode.SimpleFold(other)
	}
	return other
}

func appendWordKey(key []byte, word string) []byte {
	key, isASCII := appendFolded(key, word)
	if !isASCII {
		key = append(key, nonASCIITerminator)
		return append(key, word...)
	}
	key = append(key, asciiTerminator)
	caseBitsStart := len(key)
	for i := range len(word) {
		if !isUpperASCII(rune(word[i])) {
			continue
		}
		index := caseBitsStart + i/lettersPerByte
		for len(key) <= index {
			key = append(key, 0)
		}
		key[index] |= 1 << (i % lettersPerByte)
	}
	return key
}

// appendDecodedWord is the inverse of appendWordKey.
func appendDecodedWord(word, key []byte) []byte {
	end := 0
	for end < len(key) && !isTerminator(key[end]) {
		end++
	}
	suffix := key[min(end+1, len(key)):]
	if end < len(key) && key[end] == nonASCIITerminator {
		return append(word, suffix...)
	}
	for i, letter := range key[:end] {
		index := i / lettersPerByte
		if index < len(suffix) && suffix[index]&(1<<(i%lettersPerByte)) != 0 {
			letter -= caseOffset
		}
		word = append(word, letter)
	}
	return word
}
