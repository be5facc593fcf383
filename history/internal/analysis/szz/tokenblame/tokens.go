package tokenblame

import (
	"bytes"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Token is a word, a number or one byte of punctuation. Tokens are independent of language and role.
type Token struct {
	Start, End int
	Hash       uint64
	IsWord     bool
}

// Size returns the token's length in bytes.
func (t Token) Size() int { return t.End - t.Start }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// AppendTokens appends the tokens of text[from:to].
func AppendTokens(tokens []Token, text []byte, from, to int) []Token {
	for at := from; at < to; {
		if text[at] <= ' ' {
			at++
			continue
		}
		token := Token{Start: at, End: at + 1, Hash: uint64(text[at]), IsWord: isWordByte(text[at])}
		if token.IsWord {
			for token.End < to && isWordByte(text[token.End]) {
				token.End++
			}
			token.Hash = xxhash.Sum64(text[token.Start:token.End])
		}
		tokens = append(tokens, token)
		at = token.End
	}
	return tokens
}

// ListHashes returns the hash of each token.
func ListHashes(tokens []Token) []uint64 {
	hashes := make([]uint64, len(tokens))
	for n, token := range tokens {
		hashes[n] = token.Hash
	}
	return hashes
}

// countWord counts the occurrences of word in text, up to limit.
func countWord(text, word []byte, limit int) int {
	count := 0
	for at := 0; count < limit; {
		skip := bytes.Index(text[at:], word)
		if skip < 0 {
			break
		}
		start := at + skip
		at = start + len(word)
		if (start == 0 || !isWordByte(text[start-1])) && (at == len(text) || !isWordByte(text[at])) {
			count++
		}
	}
	return count
}
