package occurrences

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Each version of a chunk is first the new side of one change and then the old side of another, so it is scanned
// separately and cached. It needs only the enclosing chunks of its file, which determine its scope. The context words
// from adjacent chunks are added afterward.

// scannedChunk is a chunk that was scanned together with the enclosing chunks of its file version.
type scannedChunk struct {
	// file has the text of all those chunks, and the occurrences of this one.
	file *File
	// start and linesBefore are the position of the chunk in that text.
	start, linesBefore int
	features           func() []partialFeatures
}

// partialFeatures has only the wide words that are inside the chunk.
type partialFeatures struct {
	diff.Occurrence
	wordsBefore int
}

// addContext returns the complete features, given the words before and after the chunk.
func (d partialFeatures) addContext(before, after []uint64) diff.Occurrence {
	missingBefore := min(len(before), wideWordCount-d.wordsBefore)
	missingAfter := min(len(after), wideWordCount-(len(d.Wide)-d.wordsBefore))
	if missingBefore+missingAfter > 0 {
		d.Wide = slices.Concat(before[len(before)-missingBefore:], d.Wide, after[:missingAfter])
	}
	return d.Occurrence
}

// scanKey identifies a chunk with its enclosing chunks. It includes the path, which diagnostics mention.
type scanKey struct {
	path string
	hash uint64
}

// getScannedChunk returns chunk n, scanned. readText must have been called.
func (v *chunkedVersion) getScannedChunk(n int) (*scannedChunk, error) {
	var included []int
	var hashes []uint64
	for other, c := range v.chunks {
		if other == n || !c.stats.isBalanced {
			included = append(included, other)
			hashes = append(hashes, c.hash)
		}
	}
	key := scanKey{path: v.version.Path, hash: combineHashes(hashes)}
	return v.finder.scannedChunks.Get(key, func() (*scannedChunk, int, error) {
		r := v.scanChunk(n, included)
		return r, r.file.EstimateSize(), nil
	})
}

func (v *chunkedVersion) scanChunk(n int, included []int) *scannedChunk {
	f := v.finder
	r := &scannedChunk{}
	text := &lex.File{Lang: v.text.Lang}
	for _, other := range included {
		if other == n {
			r.start = len(text.Text)
			r.linesBefore = bytes.Count(text.Text, []byte("\n"))
		}
		text.Text = append(text.Text, v.getChunkText(other)...)
	}
	words := f.Selection.Symbols.Find(&lex.File{Lang: text.Lang, Text: v.getChunkText(n)})
	for k := range words {
		words[k].Start += r.start
		words[k].End += r.start
	}
	r.file = NewFile(f.Cache, v.version, text, words, false)
	end := r.start + len(v.getChunkText(n))
	r.features = sync.OnceValue(func() []partialFeatures { return extractPartialFeatures(r.file, r.start, end) })
	return r
}

// extractPartialFeatures extracts the features of f using only the words in [start, end).
func extractPartialFeatures(f *File, start, end int) []partialFeatures {
	features := make([]partialFeatures, len(f.Occurrences))
	getContext := newContextFunc(f)
	getClippedContext := func(o *Occurrence) (before, after []hashedWord) {
		before, after = getContext(o)
		for len(before) > 0 && before[0].start < start {
			before = before[1:]
		}
		for len(after) > 0 && after[len(after)-1].start >= end {
			after = after[:len(after)-1]
		}
		features[o.sliceIndex].wordsBefore = len(before)
		return before, after
	}
	for n, o := range extractFeatures(f, getClippedContext).Occurrences {
		features[n].Occurrence = o
	}
	return features
}

// boundaryWords is the hashes of the first and last wideWordCount words of a chunk.
type boundaryWords struct {
	first, last []uint64
}

// bytesPerBoundary is the estimated memory size of a boundaryWords value.
const bytesPerBoundary = 400

// getBoundaryWords returns the boundary words of chunk n. readText must have been called.
func (v *chunkedVersion) getBoundaryWords(n int) (boundaryWords, error) {
	key := chunkKey{lang: v.text.Lang, hash: v.chunks[n].hash}
	return v.finder.boundaries.Get(key, func() (boundaryWords, int, error) {
		text := &lex.File{Lang: v.text.Lang, Text: v.getChunkText(n)}
		first := hashWideWords(text, text.ScanWordsForward(0))
		last := hashWideWords(text, text.ScanWordsBackward(len(text.Text)))
		slices.Reverse(last)
		return boundaryWords{first: first, last: last}, bytesPerBoundary, nil
	})
}

func hashWideWords(text *lex.File, words iter.Seq2[int, int]) []uint64 {
	hashes := make([]uint64, 0, wideWordCount)
	for start, end := range words {
		hashes = append(hashes, hashWord(text.Text[start:end]))
		if len(hashes) == wideWordCount {
			break
		}
	}
	return hashes
}
