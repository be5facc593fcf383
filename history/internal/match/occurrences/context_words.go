package occurrences

import (
	"iter"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// hashedWord is the offset and hash of a word outside comments.
type hashedWord struct {
	start int
	hash  uint64
}

// contextFunc returns up to wideWordCount words on each side of the code occurrence o, in order. The slices are valid
// until the next call.
type contextFunc func(o *Occurrence) (before, after []hashedWord)

// bytesPerWord is the estimated number of source bytes per word.
const bytesPerWord = 8

// newContextFunc scans outward from each occurrence, or the whole file once if that reads fewer bytes.
func newContextFunc(f *File) contextFunc {
	text := f.Source
	isDense := len(f.Occurrences)*2*wideWordCount*bytesPerWord > len(text.Text)
	// A backward scan treats every non-ASCII character as a letter, so the two methods agree only on ASCII.
	if isDense && !slices.ContainsFunc(text.Text, func(b byte) bool { return b >= utf8.RuneSelf }) {
		return newPrecomputedContextFunc(text)
	}
	return newScanningContextFunc(text)
}

func newScanningContextFunc(text *lex.File) contextFunc {
	var beforeBuffer, afterBuffer [wideWordCount]hashedWord
	appendWords := func(words iter.Seq2[int, int], buffer []hashedWord) []hashedWord {
		for start, end := range words {
			buffer = append(buffer, hashedWord{start: start, hash: hashWord(text.Text[start:end])})
			if len(buffer) == wideWordCount {
				break
			}
		}
		return buffer
	}
	return func(o *Occurrence) (before, after []hashedWord) {
		before = appendWords(text.ScanWordsBackward(o.Start), beforeBuffer[:0])
		slices.Reverse(before)
		return before, appendWords(text.ScanWordsForward(o.End), afterBuffer[:0])
	}
}

func newPrecomputedContextFunc(text *lex.File) contextFunc {
	all := make([]hashedWord, 0, len(text.Text)/bytesPerWord)
	for start, end := range text.ScanWordsForward(0) {
		all = append(all, hashedWord{start: start, hash: hashWord(text.Text[start:end])})
	}
	return func(o *Occurrence) (before, after []hashedWord) {
		wordIndex := sort.Search(len(all), func(n int) bool { return all[n].start >= o.Start })
		next := min(len(all), wordIndex+1)
		return all[max(0, wordIndex-wideWordCount):wordIndex], all[next:min(len(all), next+wideWordCount)]
	}
}
