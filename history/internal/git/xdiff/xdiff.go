// Package xdiff matches the lines of two versions of a file exactly as git's xdiff library does for git blame.
//
// Most changes have several valid diffs, and the choice decides which commit a line is attributed to. diff.PairLines
// is tuned for tracking words. Blame output is compared with git's, so this package makes git's choices:
//
//  1. Trim the common tail, in whole blocks, and then the common prefix and suffix lines.
//  2. Discard the lines that the other version lacks, and frequent lines that are surrounded by many of those.
//  3. Match the rest with Myers' bidirectional search (search.go).
//  4. Slide each group of changed lines to its most readable position (slide.go).
//
// The constants in this package are git's and must not be tuned: the tests compare the results with git diff.
package xdiff

import (
	"bytes"
	"math/bits"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/diff"
)

// Lines is a text split into lines.
type Lines struct {
	text   []byte
	ends   []int
	hashes []uint64
}

// SplitLines splits text into lines, which include their terminators. It retains text.
func SplitLines(text []byte) Lines {
	count := bytes.Count(text, []byte("\n")) + 1
	lines := Lines{text: text, ends: make([]int, 0, count), hashes: make([]uint64, 0, count)}
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		lines.ends = append(lines.ends, end)
		lines.hashes = append(lines.hashes, xxhash.Sum64(line))
	}
	return lines
}

// Count returns the number of lines.
func (l Lines) Count() int { return len(l.hashes) }

// Line returns the line with zero-based index n, including its terminator.
func (l Lines) Line(n int) []byte {
	if n == 0 {
		return l.text[:l.ends[0]]
	}
	return l.text[l.ends[n-1]:l.ends[n]]
}

// side is one file version, with a flag for each unmatched line.
type side struct {
	Lines
	isChanged []bool
}

// MatchLines returns, for each new line, the index of the matching old line, or diff.None.
func MatchLines(oldLines, newLines Lines) []int {
	before := &side{Lines: oldLines, isChanged: make([]bool, oldLines.Count())}
	after := &side{Lines: newLines, isChanged: make([]bool, newLines.Count())}
	tail := countCommonTail(oldLines, newLines)
	before.hashes = before.hashes[:before.Count()-tail]
	after.hashes = after.hashes[:after.Count()-tail]

	prefix, suffix := countCommonEnds(before.hashes, after.hashes)
	search(before.selectCandidates(after, prefix, suffix), after.selectCandidates(before, prefix, suffix))
	slideGroups(before, after)
	slideGroups(after, before)

	matches := slices.Repeat([]int{diff.None}, newLines.Count())
	oldLine := 0
	for line, isChanged := range after.isChanged {
		if isChanged {
			continue
		}
		for before.isChanged[oldLine] {
			oldLine++
		}
		matches[line] = oldLine
		oldLine++
	}
	return matches
}

// tailBlockSize is the granularity, in bytes, with which the common tail is measured.
const tailBlockSize = 1024

// countCommonTail counts the trailing lines that are excluded from the diff. No change can slide into them.
func countCommonTail(before, after Lines) int {
	a, b := before.text, after.text
	for min(len(a), len(b)) >= tailBlockSize && bytes.Equal(a[len(a)-tailBlockSize:], b[len(b)-tailBlockSize:]) {
		a, b = a[:len(a)-tailBlockSize], b[:len(b)-tailBlockSize]
	}
	lastKept := sort.SearchInts(before.ends, len(a)+1)
	return max(0, before.Count()-lastKept-1)
}

func countCommonEnds(before, after []uint64) (prefix, suffix int) {
	limit := min(len(before), len(after))
	for prefix < limit && before[prefix] == after[prefix] {
		prefix++
	}
	for prefix+suffix < limit && before[len(before)-1-suffix] == after[len(after)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

// frequency classifies how often a line occurs in the other version.
type frequency uint8

const (
	absent frequency = iota
	rare
	common
)

const (
	// maxCommonThreshold is the number of occurrences from which a line is common in a file of any size.
	maxCommonThreshold = 1024
	// scanWindow is the number of lines on each side that isDiscardable examines.
	scanWindow = 100
	// discardRatio is the ratio of absent to common lines above which the common lines are discarded.
	discardRatio = 3
)

// approximateSqrt returns a power of two between the square root of n and twice that.
func approximateSqrt(n int) int { return 1 << ((bits.Len(uint(n)) + 1) / 2) }

// selectCandidates returns the lines between prefix and suffix that enter the search, and marks the rest as changed.
func (s *side) selectCandidates(other *side, prefix, suffix int) sequence {
	middle := s.hashes[prefix : s.Count()-suffix]
	frequencies := classifyFrequencies(other.hashes, middle, min(approximateSqrt(s.Count()), maxCommonThreshold))
	candidates := sequence{isChanged: s.isChanged}
	for n, f := range frequencies {
		if f == absent || f == common && isDiscardable(frequencies, n) {
			s.isChanged[prefix+n] = true
			continue
		}
		candidates.hashes = append(candidates.hashes, middle[n])
		candidates.lines = append(candidates.lines, prefix+n)
	}
	return candidates
}

func classifyFrequencies(other, lines []uint64, commonThreshold int) []frequency {
	if len(lines) == 0 {
		return nil
	}
	counter := newLineCounter(lines)
	for _, hash := range other {
		counter.increment(hash)
	}
	frequencies := make([]frequency, len(lines))
	for n, hash := range lines {
		switch count := counter.getCount(hash); {
		case count >= commonThreshold:
			frequencies[n] = common
		case count > 0:
			frequencies[n] = rare
		}
	}
	return frequencies
}

// isDiscardable reports whether a common line, such as a brace, is surrounded by added or deleted lines.
func isDiscardable(frequencies []frequency, line int) bool {
	absentLines, commonLines := 0, 0
	for _, step := range []int{-1, 1} {
		var counts [common + 1]int
		for distance := 1; distance <= scanWindow; distance++ {
			n := line + step*distance
			if n < 0 || n >= len(frequencies) || frequencies[n] == rare {
				break
			}
			counts[frequencies[n]]++
		}
		if counts[absent] == 0 {
			return false
		}
		absentLines += counts[absent]
		commonLines += counts[common] + 1 // the line itself counts on each side
	}
	return absentLines > discardRatio*commonLines
}

// lineCounter is an open-addressing table of line counts. A map, which rehashes the keys, would dominate diff time.
type lineCounter []counterSlot

type counterSlot struct {
	hash   uint64
	count  int32
	isUsed bool
}

func newLineCounter(lines []uint64) lineCounter {
	t := make(lineCounter, 2<<bits.Len(uint(len(lines))))
	for _, hash := range lines {
		*t.findSlot(hash) = counterSlot{hash: hash, isUsed: true}
	}
	return t
}

func (t lineCounter) findSlot(hash uint64) *counterSlot {
	mask := uint64(len(t) - 1)
	index := hash & mask
	for t[index].isUsed && t[index].hash != hash {
		index = (index + 1) & mask
	}
	return &t[index]
}

// increment counts hash. A hash that is not in the table goes to an unused slot, which is never read.
func (t lineCounter) increment(hash uint64) { t.findSlot(hash).count++ }

func (t lineCounter) getCount(hash uint64) int { return int(t.findSlot(hash).count) }
