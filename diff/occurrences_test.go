package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// parseFile parses lines of the form "function: words". Each is a statement, and one that starts with "hit" is a call.
// Its Wide words are the wideWords words on each side.
func parseFile(path string, wideWords int, lines ...string) File {
	f := File{Path: path, Lines: func() []uint64 { return hashWords(lines...) }}
	var words []uint64
	var starts []int // of each call, in words
	for n, line := range lines {
		function, statement, _ := strings.Cut(line, ":")
		fields := strings.Fields(statement)
		if len(fields) > 0 && fields[0] == "hit" {
			f.Occurrences = append(f.Occurrences, Occurrence{
				Symbol: "hit", Line: n + 1, Function: function,
				Statement: hashWords(statement)[0], Near: hashWords(fields[1:]...),
			})
			starts = append(starts, len(words))
		}
		words = append(words, hashWords(fields...)...)
	}
	for n, start := range starts {
		before := words[max(0, start-wideWords):start]
		after := words[start+1 : min(len(words), start+1+wideWords)]
		f.Occurrences[n].Wide = slices.Concat(before, after)
	}
	return f
}

// parseFiles parses each of texts as "path| line; line".
func parseFiles(texts ...string) (all []File) {
	for _, text := range texts {
		path, lines, _ := strings.Cut(text, "| ")
		all = append(all, parseFile(path, 4, strings.Split(lines, "; ")...))
	}
	return all
}

func TestPairOccurrences(t *testing.T) {
	const unpaired = "[{-1 0 added false} {0 -1 removed false}]"
	for name, c := range map[string]struct {
		before, after    []File
		expected, strict string
	}{
		"of two identical lines, the one with unchanged context is matched": {
			before:   parseFiles("a| f: x; f: hit p; f: y"),
			after:    parseFiles("a| f: u; f: hit p; f: v w; f: x; f: hit p; f: y"),
			expected: "[{-1 0 added false} {0 1 same false}]",
		},
		"a move to another file": {
			before:   parseFiles("a| f: x; f: hit p; g: hit q"),
			after:    parseFiles("a| g: hit q", "b| f: hit p"),
			expected: "[{1 0 same false} {0 1 moved false}]",
		},
		"an in-place edit that keeps half the words is certain": {
			before:   parseFiles("a| f: x; f: hit p q r s; f: y"),
			after:    parseFiles("a| f: x; f: hit p q t u; f: y"),
			expected: "[{0 0 edited false}]",
			strict:   unpaired,
		},
		"an in-place edit that keeps fewer words is heuristic": {
			before:   parseFiles("a| f: w x y z; f: hit p q r s t; f: y"),
			after:    parseFiles("a| f: w x y z; f: hit p q u v w; f: y"),
			expected: "[{0 0 edited true}]",
			strict:   unpaired,
		},
		"an edit with a competing candidate in its hunk is heuristic": {
			before:   parseFiles("a| f: x; f: hit p q r; f: y"),
			after:    parseFiles("a| f: x; f: hit p q s; f: hit p t u; f: y"),
			expected: "[{0 0 edited true} {-1 1 added false}]",
			strict:   "[{-1 0 added false} {-1 1 added false} {0 -1 removed false}]",
		},
		"unrelated occurrences are not paired": {
			before:   parseFiles("a| f: x; f: hit p"),
			after:    parseFiles("b| g: y; g: hit q"),
			expected: unpaired,
		},
	} {
		if c.strict == "" {
			c.strict = c.expected
		}
		checkEqual(t, name, fmt.Sprint(pairOccurrences(c.before, c.after, false)), c.expected)
		checkEqual(t, name+", strict", fmt.Sprint(pairOccurrences(c.before, c.after, true)), c.strict)
	}
}

// makeRandomFiles returns files with few distinct lines, so that most candidates are tied.
func makeRandomFiles(rng *rand.Rand, size int) (all []File) {
	statements := []string{"hit a", "hit b", "hit a b", "hit c d e", "hit", "x", "y", "}"}
	for _, path := range []string{"a", "b", "d/a"} {
		lines := make([]string, rng.IntN(size))
		for n := range lines {
			function := []string{"", "f", "g"}[n/(1+size/5)%3]
			lines[n] = function + ": " + statements[rng.IntN(len(statements))]
			if rng.IntN(2) == 0 {
				lines[n] += fmt.Sprint(" v", rng.IntN(size))
			}
		}
		all = append(all, parseFile(path, 6, lines...))
	}
	return all
}

func TestPairOccurrencesIsSymmetric(t *testing.T) {
	opposite := map[Kind]Kind{Added: Removed, Removed: Added, Same: Same, Moved: Moved, Edited: Edited}
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 11))
		size := 5 + rng.IntN(30)
		if seed%20 == 0 {
			size = 400
		}
		a, b := makeRandomFiles(rng, size), makeRandomFiles(rng, size)
		isStrict := seed%3 == 0
		forward, backward := pairOccurrences(a, b, isStrict), pairOccurrences(b, a, isStrict)
		checkEqual(t, fmt.Sprint("seed ", seed, ", pairs"), len(backward), len(forward))
		for _, pair := range forward {
			mirror := Pair{Old: pair.New, New: pair.Old, Kind: opposite[pair.Kind], IsHeuristic: pair.IsHeuristic}
			if !slices.Contains(backward, mirror) {
				t.Fatalf("seed %d: %+v has no mirror", seed, pair)
			}
		}
	}
}

// makeEditedCalls returns count distinct calls in functionCount functions, before and after each is edited.
func makeEditedCalls(count, functionCount int) (before, after []string) {
	for n := range count {
		call := fmt.Sprintf("f%d: hit item%d", n*functionCount/count, n)
		before = append(before, call+" old")
		after = append(after, call+" new")
	}
	return before, after
}

func TestThousandsOfEditsAreMatched(t *testing.T) {
	const tooMany = `[too many occurrences of "hit" changed to compare each with every other]`
	for _, c := range []struct {
		count, functions int
		truncations      string
	}{
		{count: 2000, functions: 1, truncations: "[]"},
		{count: 12000, functions: 200, truncations: tooMany},
	} {
		before, after := makeEditedCalls(c.count, c.functions)
		pairs, truncations := PairOccurrences([]File{parseFile("a", 4, before...)}, []File{parseFile("a", 4, after...)},
			false)
		checkEqual(t, "truncations", fmt.Sprint(truncations), c.truncations)
		checkEqual(t, "first mismatch", slices.IndexFunc(pairs, func(pair Pair) bool {
			return pair.Old != pair.New
		}), None)
	}
}

func TestOccurrenceIsMatchedAtAnyDistance(t *testing.T) {
	const count = 500
	before, after := makeEditedCalls(count, 1)
	slices.Reverse(after)
	for _, pair := range pairOccurrences([]File{parseFile("a", 1, before...)}, []File{parseFile("b", 1, after...)},
		false) {
		checkEqual(t, "match", pair.Old, count-1-pair.New)
	}
}

func TestTruncationIsReportedOnlyIfRangeHasOccurrences(t *testing.T) {
	makeVersion := func(call string, lines []uint64, line int) []File {
		o := Occurrence{Symbol: "hit", Line: line, Statement: hashWords(call)[0]}
		lines = slices.Concat(hashWords("top"), lines)
		return []File{{Path: "a", Lines: func() []uint64 { return lines }, Occurrences: []Occurrence{o}}}
	}
	before, after := makeSwappedHalves(1500)
	for line, expected := range map[int]string{
		1: "[]",
		2: `[too many repeated lines of "a" changed to find the shortest diff]`,
	} {
		_, truncations := PairOccurrences(makeVersion("old", before, line), makeVersion("new", after, line), false)
		checkEqual(t, fmt.Sprint("on line ", line), fmt.Sprint(truncations), expected)
		_, truncations = PairOccurrences(makeVersion("new", after, line), makeVersion("old", before, line), false)
		checkEqual(t, fmt.Sprint("reversed, on line ", line), fmt.Sprint(truncations), expected)
	}
}

func BenchmarkOccurrences(b *testing.B) {
	for _, count := range []int{5, 500, 5000} {
		oldLines, newLines := makeEditedCalls(count, 1)
		before, after := []File{parseFile("a", 4, oldLines...)}, []File{parseFile("a", 4, newLines...)}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				pairOccurrences(before, after, false)
			}
		})
	}
}

func pairOccurrences(before, after []File, strict bool) []Pair {
	pairs, _ := PairOccurrences(before, after, strict)
	return pairs
}
