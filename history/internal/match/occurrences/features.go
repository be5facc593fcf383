package occurrences

import (
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Package diff matches occurrences without knowing their language. This file extracts the features it uses: the
// enclosing function, a hash of the statement, and hashes of the context words on both sides.
//
//	open(path); total = weigh(item, scale); close(path);
//
// The near words of weigh are total, item and scale. Its wide words also include open, close and path.

// The number of context words on each side of an occurrence.
const (
	// nearWordCount limits the words within the statement. They distinguish an edited call from another call.
	nearWordCount = 8
	// wideWordCount limits the words including adjacent statements. They distinguish two similar calls.
	wideWordCount = 16
	// textWordCount limits the words that replace the statement in a comment, a string or prose.
	textWordCount = 4
	// maxTextDistance limits the bytes searched for context words outside code.
	maxTextDistance = 512
)

func extractFeatures(f *File, getContext contextFunc) diff.File {
	scopes := f.scopes()
	tokens := sync.OnceValue(f.words.Tokens)
	features := diff.File{
		Path:        f.Version.Path,
		Lines:       sync.OnceValue(func() []uint64 { return snapshot.HashTrimmedLines(f.Source.Text) }),
		Occurrences: make([]diff.Occurrence, len(f.Occurrences)),
	}
	for n := range f.Occurrences {
		o := &f.Occurrences[n]
		result, label := &features.Occurrences[n], &scopes[n]
		*result = diff.Occurrence{Symbol: o.Word, Line: o.Line, Function: label.Scope, Container: label.Container}
		if len(o.Qualifiers) > 0 { // a.f and b.f are different symbols
			result.Symbol = strings.Join(o.Qualifiers, ",") + o.Name()
		}
		if o.IsUnresolved { // resolved occurrences must pair identically with or without the unresolved ones
			result.Symbol += " unsure"
		}
		if o.Role == lex.Code {
			extractCodeFeatures(result, o, tokens(), getContext)
		} else {
			extractTextFeatures(result, o)
		}
	}
	return features
}

func extractCodeFeatures(result *diff.Occurrence, o *Occurrence, tokens *lex.Tokens, getContext contextFunc) {
	token := tokens.FindIndex(o.Start)
	first, end := tokens.FindStatement(token)
	statementStart, statementEnd := int(tokens.List[first].Start), int(tokens.List[end-1].End)
	before, after := getContext(o)
	result.Wide = make([]uint64, 0, len(before)+len(after))
	nearBefore, nearAfter := 0, 0
	for _, w := range before {
		result.Wide = append(result.Wide, w.hash)
		if w.start >= statementStart {
			nearBefore++
		}
	}
	for _, w := range after {
		result.Wide = append(result.Wide, w.hash)
		if w.start < statementEnd {
			nearAfter++
		}
	}
	result.Near = result.Wide[len(before)-min(nearBefore, nearWordCount) : len(before)+min(nearAfter, nearWordCount)]
	result.Statement = tokens.HashStatement(token)
}

const nonCodeSuffix = " outside code"

// extractTextFeatures handles a word in a comment, a string or prose. Such a word never pairs with code.
func extractTextFeatures(result *diff.Occurrence, o *Occurrence) {
	text := o.File.Source
	hashContext := func(from, to, count int) []uint64 {
		before := hashWords(text, max(from, o.Start-maxTextDistance), o.Start)
		after := hashWords(text, o.End, max(o.End, min(to, o.End+maxTextDistance)))
		return slices.Concat(before[max(0, len(before)-count):], after[:min(count, len(after))])
	}
	span := text.FindSpansFromOffset(o.Start)[0]
	result.Symbol += nonCodeSuffix
	result.Wide = hashContext(0, len(text.Text), wideWordCount)
	result.Near = hashContext(int(span.Start), int(span.End), textWordCount)
	result.Statement = combineHashes(result.Near)
}

func hashWords(text *lex.File, from, to int) []uint64 {
	var hashes []uint64
	for start, end := range text.Lang.Words(text.Text, from, to) {
		hashes = append(hashes, hashWord(text.Text[start:end]))
	}
	return hashes
}

// FNV-1a parameters. hashWord implements the hash inline so that it can skip bytes.
const (
	hashBasis = 14695981039346656037
	hashPrime = 1099511628211
)

// hashWord ignores case and underscores, so that a change of naming style preserves the hash.
func hashWord(word []byte) uint64 {
	const lowerCase = 0x20
	sum := uint64(hashBasis)
	for _, b := range word {
		if b != '_' {
			sum = (sum ^ uint64(b|lowerCase)) * hashPrime
		}
	}
	return sum
}

// combineHashes returns an order-dependent hash of hashes.
func combineHashes(hashes []uint64) uint64 {
	const mixShift = 29 // multiplication propagates bits only upward, so the high bits are mixed back in
	sum := uint64(hashBasis)
	for _, hash := range hashes {
		sum = (sum ^ hash) * hashPrime
		sum ^= sum >> mixShift
	}
	return sum
}
