package occurrences

import (
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Duplicates are occurrences of one word with the same statement and similar context. They need not be the sides of one
// change: one may have been deleted weeks before the other was added, or be the original of a copy. A long period has
// more false candidates than one change, so the similarity thresholds are higher.

// Minimum similarity of the wide words of duplicates, from 0 to 1.
const (
	// minSameFunctionSimilarity applies within the same function of the same file.
	minSameFunctionSimilarity = 0.5
	// minSimilarity applies everywhere else.
	minSimilarity = 0.8
	// minWideWords is the number of context words that each needs for the similarity to be significant.
	minWideWords = 8
)

// FindDuplicate returns the most similar duplicate of o among candidates, or nil.
func (o *Occurrence) FindDuplicate(candidates []*Occurrence) *Occurrence {
	var best *Occurrence
	bestSimilarity := 0.0
	for _, other := range candidates {
		if similarity := computeDuplicateSimilarity(o, other); similarity > bestSimilarity {
			best, bestSimilarity = other, similarity
		}
	}
	return best
}

// FindDuplicateInFunction returns the most similar duplicate of o in the same function of version, or nil.
func (o *Occurrence) FindDuplicateInFunction(version *File) *Occurrence {
	isElsewhere := func(other *Occurrence) bool { return other.getFeatures().Function != o.getFeatures().Function }
	return o.FindDuplicate(slices.DeleteFunc(listOccurrences([]*File{version}), isElsewhere))
}

// NewDuplicatePair returns the pair of two duplicates. It is always a heuristic move, even at the same location.
func NewDuplicatePair(before, after *Occurrence) Pair {
	return Pair{Old: before, New: after, Kind: diff.Moved, IsHeuristic: true}
}

// GroupRemovedCode returns the removed code occurrences by statement hash, and the memory size of their files.
func (p Pairing) GroupRemovedCode() (byStatement map[uint64][]*Occurrence, size int) {
	byStatement = map[uint64][]*Occurrence{}
	var lastFile *File
	for _, pair := range p.Pairs {
		if pair.New != nil || pair.Old.Role != lex.Code {
			continue
		}
		statement := pair.Old.hashStatement()
		byStatement[statement] = append(byStatement[statement], pair.Old)
		if pair.Old.File != lastFile {
			lastFile = pair.Old.File
			size += lastFile.EstimateSize()
		}
	}
	return byStatement, size
}

// computeDuplicateSimilarity returns 0 if a and b are not duplicates.
func computeDuplicateSimilarity(a, b *Occurrence) float64 {
	if a.Word != b.Word || a.Role != lex.Code || b.Role != lex.Code || a.hashStatement() != b.hashStatement() {
		return 0
	}
	left, right := a.getFeatures(), b.getFeatures()
	if min(len(left.Wide), len(right.Wide)) < minWideWords {
		return 0
	}
	threshold := minSimilarity
	if a.File.Version.Path == b.File.Version.Path && left.Function == right.Function {
		threshold = minSameFunctionSimilarity
	}
	if similarity := computeDiceCoefficient(left.Wide, right.Wide); similarity >= threshold {
		return similarity
	}
	return 0
}

// hashStatement does not parse the file, unlike getFeatures.
func (o *Occurrence) hashStatement() uint64 {
	tokens := o.getTextFile().words.Tokens()
	return tokens.HashStatement(tokens.FindIndex(o.Start))
}

func (o *Occurrence) getFeatures() *diff.Occurrence {
	return &o.File.features().Occurrences[o.sliceIndex]
}

func computeDiceCoefficient(a, b []uint64) float64 {
	unmatched := slices.Clone(b)
	for _, word := range a {
		if n := slices.Index(unmatched, word); n >= 0 {
			unmatched = slices.Delete(unmatched, n, n+1)
		}
	}
	sharedCount := len(b) - len(unmatched)
	return float64(2*sharedCount) / float64(len(a)+len(b))
}
