package render

import (
	"hash/maphash"
	"regexp"
	"strings"
	"sync"

	"github.com/symhist/symhist/diff"
)

// SignatureChunk is a substring of a signature. Changed is set if the other signature lacks it.
type SignatureChunk struct {
	Text    string
	Changed bool
}

// SignatureDiff is two signatures, split into common and changed chunks.
type SignatureDiff struct{ Old, New []SignatureChunk }

// signatureToken matches a word or one other character, with the space before it.
var signatureToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*(?:[\pL\pN_]+|\S)`) })

// DiffSignatures compares two signatures token by token.
func DiffSignatures(before, after string) SignatureDiff {
	oldTokens := signatureToken().FindAllString(before, -1)
	newTokens := signatureToken().FindAllString(after, -1)
	seed := maphash.MakeSeed()
	oldMatched, newMatched := make([]bool, len(oldTokens)), make([]bool, len(newTokens))
	for n, match := range diff.PairLines(hashTokens(seed, oldTokens), hashTokens(seed, newTokens)) {
		if match != diff.None {
			newMatched[n] = true
			oldMatched[match] = true
		}
	}
	return SignatureDiff{Old: joinTokens(oldTokens, oldMatched), New: joinTokens(newTokens, newMatched)}
}

func hashTokens(seed maphash.Seed, tokens []string) []uint64 {
	hashes := make([]uint64, len(tokens))
	for n, token := range tokens {
		hashes[n] = maphash.String(seed, strings.TrimSpace(token))
	}
	return hashes
}

// joinTokens joins each run of matched tokens, and each run of changed tokens, into one chunk.
func joinTokens(tokens []string, isMatched []bool) []SignatureChunk {
	var chunks []SignatureChunk
	for n, token := range tokens {
		if n == 0 || isMatched[n] != isMatched[n-1] {
			chunks = append(chunks, SignatureChunk{Changed: !isMatched[n]})
		}
		chunks[len(chunks)-1].Text += token
	}
	return chunks
}

// sideStyle is the style of one side of a SignatureDiff. Without color, brackets mark the changes, as in git.
type sideStyle struct {
	sign             string
	color            color
	opening, closing string
}

var (
	oldStyle = sideStyle{sign: "-", color: red, opening: "[-", closing: "-]"}
	newStyle = sideStyle{sign: "+", color: green, opening: "{+", closing: "+}"}
)

func (o *Output) printSignature(indent string, style sideStyle, chunks []SignatureChunk) {
	o.printf("%s%s ", indent, o.colorize(style.color, style.sign))
	for _, chunk := range chunks {
		switch {
		case !chunk.Changed:
			o.printf("%s", Sanitize(chunk.Text))
		case o.Color:
			o.printf("%s", o.colorize(bold+";"+style.color, chunk.Text))
		default:
			words := strings.TrimLeft(chunk.Text, " ")
			spaces := strings.TrimSuffix(chunk.Text, words)
			o.printf("%s%s%s%s", spaces, style.opening, Sanitize(words), style.closing)
		}
	}
	o.printf("\n")
}
