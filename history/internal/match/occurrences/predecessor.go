package occurrences

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/querylang"
)

// The predecessor of a word is the word at the same position before a change, regardless of similarity. Blame uses it
// for ignored commits. A line diff finds the hunk, and a word diff of that hunk finds the words that were replaced
// together. Those are aligned from the left:
//
//	old   n = strcpy(to, from);
//	new   n = strlcpy(to, from, size);      strlcpy replaces strcpy; size has no predecessor

// PredecessorFinder finds the predecessors of words in one changed file.
type PredecessorFinder struct {
	before, after *File
	// oldLineIndexes maps each new line to the 0-based index of its old match.
	oldLineIndexes []int
}

// NewPredecessorFinder reads both versions of a file. It returns nil if either is unreadable.
func (f *Finder) NewPredecessorFinder(before, after snapshot.Version) (*PredecessorFinder, error) {
	anyWord, err := querylang.ParseSymbols([]string{"*"}, false)
	if err != nil {
		return nil, err
	}
	sides, err := f.WithSymbols(anyWord).openWholeFiles(before, after)
	if err != nil || sides.hasUnreadableSide() || len(sides.before.Occurrences) == 0 {
		return nil, err
	}
	oldLines := snapshot.HashTrimmedLines(sides.before.Source.Text)
	newLines := snapshot.HashTrimmedLines(sides.after.Source.Text)
	oldIndexes := diff.PairLines(oldLines, newLines)
	return &PredecessorFinder{before: sides.before, after: sides.after, oldLineIndexes: oldIndexes}, nil
}

// FindPair pairs the word at location in the new version with its predecessor. It returns false if there is none.
func (r *PredecessorFinder) FindPair(location Location) (Pair, bool) {
	after := r.after.FindOccurrence(location)
	if after == nil {
		return Pair{}, false
	}
	oldLineCount := bytes.Count(r.before.Source.Text, []byte("\n")) + 1
	oldLines, newLines := findUnmatchedRanges(r.oldLineIndexes, location.Line-1, oldLineCount) // the hunk
	oldWords, newWords := r.before.filterByLines(oldLines), r.after.filterByLines(newLines)
	match := matchByPosition(hashNames(oldWords), hashNames(newWords), after.sliceIndex-newWords[0].sliceIndex)
	if match == diff.None {
		return Pair{}, false
	}
	before := oldWords[match]
	isCompatible := before.Role == after.Role &&
		(before.Word == after.Word || !isKeyword(r.before.Source, before.Word, before.Role))
	return Pair{Old: before, New: after, Kind: diff.Edited, IsHeuristic: true}, isCompatible
}

// indexRange is the half-open range [start, end).
type indexRange struct{ start, end int }

// findUnmatchedRanges returns, for each side, the range between the matches nearest to the new index n.
func findUnmatchedRanges(oldIndexes []int, n, oldCount int) (before, after indexRange) {
	before = indexRange{end: oldCount}
	after = indexRange{start: n, end: n + 1}
	for after.start > 0 && oldIndexes[after.start-1] == diff.None {
		after.start--
	}
	for after.end < len(oldIndexes) && oldIndexes[after.end] == diff.None {
		after.end++
	}
	if after.start > 0 {
		before.start = oldIndexes[after.start-1] + 1
	}
	if after.end < len(oldIndexes) {
		before.end = oldIndexes[after.end]
	}
	return before, after
}

// matchByPosition returns the index of the old word that the new word n matches or replaces, or diff.None.
func matchByPosition(before, after []uint64, n int) int {
	oldIndexes := diff.PairLines(before, after)
	if oldIndexes[n] != diff.None {
		return oldIndexes[n]
	}
	oldRange, newRange := findUnmatchedRanges(oldIndexes, n, len(before))
	if match := oldRange.start + n - newRange.start; match < oldRange.end {
		return match
	}
	return diff.None
}

// filterByLines returns the occurrences on lines, which are 0-based.
func (f *File) filterByLines(lines indexRange) (occurrences []*Occurrence) {
	for n := range f.Occurrences {
		if o := &f.Occurrences[n]; lines.start < o.Line && o.Line <= lines.end {
			occurrences = append(occurrences, o)
		}
	}
	return occurrences
}

func hashNames(occurrences []*Occurrence) []uint64 {
	hashes := make([]uint64, len(occurrences))
	for n, o := range occurrences {
		hashes[n] = xxhash.Sum64String(o.Word)
	}
	return hashes
}
