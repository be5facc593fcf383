package culprit

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
)

// Anchors are words in the old version of a file that locate the patched code in other versions.
type Anchors struct {
	File    *FileChange
	Offsets []int
}

// ChooseAnchors returns up to maxWords anchors in each of up to maxFiles files of patch. It prefers hunks in functions,
// then those with the most evidence, and then the largest.
func ChooseAnchors(patch Patch, evidence []Evidence, maxFiles, maxWords int) []Anchors {
	type rankedHunk struct {
		hunkContext
		file     *FileChange
		evidence float64
	}
	var hunks []rankedHunk
	for _, file := range patch.Files {
		weights := map[int]float64{}
		for _, e := range evidence {
			if e.File == file {
				weights[e.Line] = e.weight
			}
		}
		for _, s := range buildHunkContexts(file) {
			ranked := rankedHunk{hunkContext: s, file: file}
			for _, line := range s.listNearestLines(1) {
				ranked.evidence += weights[line]
			}
			hunks = append(hunks, ranked)
		}
	}
	slices.SortStableFunc(hunks, func(a, b rankedHunk) int {
		switch {
		case a.isInFunction && !b.isInFunction:
			return -1
		case b.isInFunction && !a.isInFunction:
			return 1
		}
		return cmp.Or(cmp.Compare(b.evidence, a.evidence), b.countChangedTokens()-a.countChangedTokens())
	})
	var all []Anchors
	for _, s := range hunks {
		n := slices.IndexFunc(all, func(m Anchors) bool { return m.File == s.file })
		words := s.file.Old.findLongestWords(s.listNearestLines(maxWords))
		switch {
		case n >= 0:
			all[n].Offsets = append(all[n].Offsets, words...)
		case len(all) < maxFiles && len(words) > 0:
			all = append(all, Anchors{File: s.file, Offsets: words})
		}
	}
	for n, anchors := range all {
		all[n].Offsets = anchors.Offsets[:min(len(anchors.Offsets), maxWords)]
	}
	return all
}

func (s hunkContext) countChangedTokens() int { return len(s.removed) + len(s.added) }

// listNearestLines returns the changed lines, and then up to radius context lines per side, alternating.
func (s hunkContext) listNearestLines(radius int) []int {
	lines := slices.Clone(s.changed)
	for n := range radius {
		for _, side := range s.sides {
			if n < len(side) {
				lines = append(lines, side[n])
			}
		}
	}
	return lines
}

// findLongestWords returns the offset of the longest name or number on each of lines that has one.
func (t *Text) findLongestWords(lines []int) (offsets []int) {
	for _, line := range lines {
		var longest tokenblame.Token
		for _, token := range t.GetLineTokens(line) {
			if t.isSignificant(token) && token.Size() > longest.Size() {
				longest = token
			}
		}
		if longest.IsWord {
			offsets = append(offsets, longest.Start)
		}
	}
	return offsets
}
