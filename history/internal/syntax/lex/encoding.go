package lex

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Limits on what is read as text.
const (
	MaxFileSize     = 32 << 20 // callers skip a larger file, and report it
	BinaryProbeSize = 8000     // a NUL in this many leading bytes makes a file binary, as in git
)

// Byte-order marks.
const (
	bomUTF8    = "\xef\xbb\xbf"
	bomUTF16BE = "\xfe\xff"
	bomUTF16LE = "\xff\xfe"
	bomUTF32LE = "\xff\xfe\x00\x00"
)

// IsBinary reports whether a file that starts with prefix is binary, and so has no words.
func IsBinary(prefix []byte) bool {
	probed := prefix[:min(len(prefix), BinaryProbeSize)]
	return !isUTF16(prefix) && bytes.IndexByte(probed, 0) >= 0
}

func isUTF16(blob []byte) bool {
	if hasPrefix(blob, bomUTF32LE) {
		return false
	}
	return hasPrefix(blob, bomUTF16LE) || hasPrefix(blob, bomUTF16BE)
}

// Decode returns a blob's text: without a byte-order mark, with UTF-16 turned into UTF-8,
// and empty if the blob is binary.
func Decode(blob []byte) []byte {
	switch {
	case isUTF16(blob):
		// The decoder replaces malformed input, and fails only if the byte-order mark is missing.
		text, _ := unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Bytes(blob)
		return text
	case IsBinary(blob):
		return nil
	}
	return bytes.TrimPrefix(blob, []byte(bomUTF8))
}

// ToUTF8 returns text with each byte that is not UTF-8 read as Latin-1.
func ToUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	clean := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := decodeRune(text)
		clean = utf8.AppendRune(clean, r)
		text = text[size:]
	}
	return clean
}

// decodeRune is utf8.DecodeRune, but reads a byte that is not UTF-8 as Latin-1.
func decodeRune(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return rune(text[0]), 1
	}
	return r, size
}

// decodeLastRune is decodeRune for the end of a text.
func decodeLastRune(text []byte) rune {
	r, size := utf8.DecodeLastRune(text)
	if size == 1 {
		return rune(text[len(text)-1])
	}
	return r
}
