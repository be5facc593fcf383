package extract

import "github.com/symhist/symhist/history/internal/syntax/lex"

// BlankTokens overwrites the tokens [from, to) in text with spaces, preserving newlines.
func BlankTokens(t *lex.Tokens, text []byte, from, to int) {
	for i := from; i < min(to, len(t.List)); i++ {
		for offset := t.Start(i); offset < t.End(i); offset++ {
			if text[offset] != '\n' {
				text[offset] = ' '
			}
		}
	}
}

// MaskKeyword rewrites the first byte of the token word, so that the parser sees an ordinary identifier.
func MaskKeyword(t *lex.Tokens, text []byte, word int) { text[t.Start(word)] = 'Z' }

// FillBytes overwrites text[start:end] with filler. It does nothing if end precedes start.
func FillBytes(text []byte, start, end int, filler byte) {
	for offset := start; offset < end; offset++ {
		text[offset] = filler
	}
}
