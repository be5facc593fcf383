package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// repeatLines returns count copies of lines, with each # replaced by the index of the copy.
func repeatLines(count int, lines string) (all []string) {
	for n := range count {
		all = append(all, strings.Split(strings.ReplaceAll(lines, "#", fmt.Sprint(n)), "; ")...)
	}
	return all
}

// pairWithContext pairs two lists of lines, each wrapped in the same first and last line.
func pairWithContext(before, after []string) []Pair {
	makeVersion := func(lines []string) []File {
		return []File{parseFile("a", 16, slices.Concat([]string{"f: start"}, lines, []string{"f: end"})...)}
	}
	return pairOccurrences(makeVersion(before), makeVersion(after), false)
}

func countKind(pairs []Pair, kind Kind) (count int) {
	for _, pair := range pairs {
		if pair.Kind == kind {
			count++
		}
	}
	return count
}

func TestSimilarCallsEditedInPlaceArePairedInOrder(t *testing.T) {
	for before, after := range map[string]string{
		"f: hit b":                     "f: hit c",
		"f: hit":                       "f: hit x y z",
		"f: hit a b c d":               "f: hit w x y z",
		"f: hit a b":                   "f: hit a b c d e",
		"f: hit old#":                  "f: hit new#",
		"f: hit a b c n#":              "f: hit x y z n#",
		"f: hit a b c; f: other":       "f: hit x y z; f: other",
		"f: hit a b; f: other a b":     "f: hit x y; f: other x y",
		"f: hit a b c; f: hit d":       "f: hit x y z; f: hit w",
		"f#: hit a b c d e":            "f#: hit v w x y z",
		"f: hit a b c d; f: hit a b c": "f: hit w x y z; f: hit a b c",
		"f: hit p q r; f: hit p q r":   "f: hit x y z; f: hit p q r",
	} {
		for _, count := range []int{2, 3, 10, 65, 300} {
			pairs := pairWithContext(repeatLines(count, before), repeatLines(count, after))
			if n := slices.IndexFunc(pairs, func(pair Pair) bool { return pair.Old != pair.New }); n != None {
				t.Errorf("%d times %q to %q: %+v", count, before, after, pairs[n])
			}
		}
	}
}

func TestEditedRunMayGrow(t *testing.T) {
	pairs := pairWithContext(repeatLines(100, "f: hit a b"), repeatLines(103, "f: hit x y"))
	checkEqual(t, "edited", countKind(pairs, Edited), 100)
	checkEqual(t, "added", countKind(pairs, Added), 3)
}

func TestSwappedCallsInRunKeepTheirMatches(t *testing.T) {
	pairs := pairWithContext([]string{"f: hit a one", "f: hit a two"}, []string{"f: hit b two", "f: hit b one"})
	checkEqual(t, "pairs", fmt.Sprint(pairs), "[{1 0 edited true} {0 1 edited true}]")
}

func TestNonRunsAreNotPaired(t *testing.T) {
	const count = 20
	calls, edited := repeatLines(count, "f: hit a b c"), repeatLines(count, "f: hit x y z")
	unchanged := repeatLines(40, "f: kept#")
	for name, pairs := range map[string][]Pair{
		"dissimilar calls": pairWithContext(repeatLines(count, "f: hit a# b#"), repeatLines(count, "f: hit x# y#")),
		"another function": pairWithContext(calls, repeatLines(count, "g: hit x y z")),
		"another hunk":     pairWithContext(slices.Concat(calls, unchanged), slices.Concat(unchanged, edited)),
		"different context": pairWithContext(
			slices.Concat(repeatLines(9, "f: old#"), calls), slices.Concat(repeatLines(9, "f: new#"), edited)),
	} {
		checkEqual(t, name, countKind(pairs, Added), count)
	}
}

func TestMaxRunStep(t *testing.T) {
	checkMaximum(t, "lines", 12, func(step int) bool {
		blanks := strings.Repeat("; ", step-1)
		return countKind(pairWithContext(repeatLines(9, "f: hit a b c"+blanks), repeatLines(9, "f: hit x y z"+blanks)),
			Added) == 0
	})
}

func TestMinRepeatedFraction(t *testing.T) {
	checkMinimum(t, "words of seven", 3, func(repeated int) bool {
		makeCalls := func(side string) []string {
			line := "f: hit"
			for n := range 7 {
				line += fmt.Sprint(" ", side, n)
				if n >= repeated {
					line += "_#"
				}
			}
			return repeatLines(9, line)
		}
		return countKind(pairWithContext(makeCalls("old"), makeCalls("new")), Added) == 0
	})
}

func TestMinRunLength(t *testing.T) {
	checkMinimum(t, "calls", 2, func(count int) bool {
		return countKind(pairWithContext(repeatLines(count, "f: hit a b c d"), repeatLines(count, "f: hit w x y z")),
			Added) == 0
	})
}
