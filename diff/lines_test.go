package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// countPairs also checks that paired lines are equal and in order.
func countPairs(t *testing.T, before, after []uint64, matches []int) (count int) {
	t.Helper()
	last := None
	for line, match := range matches {
		if match == None {
			continue
		}
		if match <= last || before[match] != after[line] {
			t.Fatalf("line %d is paired with %d", line, match)
		}
		last = match
		count++
	}
	return count
}

func makeRandomLines(rng *rand.Rand, count, alphabetSize int) []uint64 {
	lines := make([]uint64, count)
	for n := range lines {
		lines[n] = uint64(rng.IntN(alphabetSize))
	}
	return lines
}

func TestPairLines(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		expected            []int
	}{
		{name: "each step", before: "a b } c } }", after: "a x } c y } z", expected: []int{0, -1, 2, 3, -1, 4, -1}},
		{name: "a rare line outweighs common ones", before: "f } } }", after: "} } } f x",
			expected: []int{-1, -1, -1, 0, -1}},
		{name: "edits in place", before: "b b b b b", after: "c b c b c", expected: []int{-1, 1, -1, 3, -1}},
		{name: "no old lines", before: "", after: "a", expected: []int{-1}},
		{name: "no new lines", before: "a", after: "", expected: []int{}},
	} {
		matches := PairLines(hashWords(strings.Fields(c.before)...), hashWords(strings.Fields(c.after)...))
		checkEqual(t, c.name, matches, c.expected)
	}
}

func TestPairLinesPairsEqualLinesInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 500 {
		before := makeRandomLines(rng, rng.IntN(600), 2+trial)
		after := slices.DeleteFunc(slices.Clone(before), func(uint64) bool { return rng.IntN(20) == 0 })
		if paired := countPairs(t, before, after, PairLines(before, after)); paired < len(after)*2/3 {
			t.Fatalf("trial %d: only %d of %d lines are paired", trial, paired, len(after))
		}
	}
}

// computeLCSLength returns the length of the longest common subsequence, by dynamic programming.
func computeLCSLength(before, after []uint64) int {
	row := make([]int, len(after)+1)
	for _, oldLine := range before {
		above := slices.Clone(row)
		for n, newLine := range after {
			row[n+1] = max(row[n], above[n+1])
			if oldLine == newLine {
				row[n+1] = above[n] + 1
			}
		}
	}
	return row[len(after)]
}

func TestShortestDiffIsMinimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 2000 {
		before := makeRandomLines(rng, rng.IntN(20), 1+rng.IntN(6))
		after := makeRandomLines(rng, rng.IntN(20), 1+rng.IntN(6))
		pairs, isShortest := findShortestDiff(before, after)
		matches := slices.Repeat([]int{None}, len(after))
		for _, pair := range pairs {
			matches[pair.after] = pair.before
		}
		checkEqual(t, fmt.Sprint("trial ", trial), countPairs(t, before, after, matches),
			computeLCSLength(before, after))
		checkEqual(t, fmt.Sprint("trial ", trial, " is shortest"), isShortest, true)
	}
}

// makeNestedAnchors returns two versions in which each line is unique only once the previous one is an anchor.
func makeNestedAnchors(depth int) (before, after []uint64) {
	makeSide := func(name string) (lines []uint64) {
		for n := range depth {
			if n+1 < depth {
				lines = append(lines, hashWords(name, fmt.Sprint(n+1))...)
			}
			lines = append(lines, hashWords(name, fmt.Sprint(n))...)
		}
		return append(lines, hashWords(name)...)
	}
	return makeSide("old"), makeSide("new")
}

func TestLineDiffTruncatesAtMaxDepth(t *testing.T) {
	checkMaximum(t, "not truncated", 31, func(depth int) bool {
		before, after := makeNestedAnchors(depth)
		matches, isTruncated := pairLinesWithTruncation(before, after)
		if !isTruncated {
			checkEqual(t, "pairs", countPairs(t, before, after, matches), 2*depth-1)
		}
		return !isTruncated
	})
}

// makeSwappedHalves returns two versions whose shortest diff has 2*half edits, and no anchor.
func makeSwappedHalves(half int) (before, after []uint64) {
	a, b := slices.Repeat(hashWords("a"), half), slices.Repeat(hashWords("b"), half)
	return slices.Concat(a, b), slices.Concat(b, a)
}

func TestLineDiffTruncatesAtMaxSteps(t *testing.T) {
	for half, expectTruncated := range map[int]bool{1000: false, 1500: true} {
		before, after := makeSwappedHalves(half)
		matches, isTruncated := pairLinesWithTruncation(before, after)
		checkEqual(t, fmt.Sprint(half, " is truncated"), isTruncated, expectTruncated)
		checkEqual(t, fmt.Sprint(half, " pairs"), countPairs(t, before, after, matches), half)
	}
}

func TestRewrittenFileIsNotTruncated(t *testing.T) {
	makeSide := func(name string, blockLength int) (lines []uint64) {
		for block := range slices.Chunk(makeHashes(name, 10000), blockLength) {
			lines = append(append(lines, hashWords("{")...), block...)
		}
		return lines
	}
	before, after := makeSide("old", 10), makeSide("new", 20)
	matches, isTruncated := pairLinesWithTruncation(before, after)
	checkEqual(t, "truncated", isTruncated, false)
	checkEqual(t, "pairs", countPairs(t, before, after, matches), 500)
}

func pairLinesWithTruncation(before, after []uint64) (matches []int, isTruncated bool) {
	p := diffLines(before, after)
	return p.oldByNew, len(p.truncations) > 0
}
