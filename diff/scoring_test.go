package diff

import (
	"slices"
	"strings"
	"testing"
)

// call is the only occurrence in its file. It has 100 Wide words, so each retained word scores 0.01.
type call struct {
	path, function, container, statement, near string
	// isBelow puts it below the file's only unchanged line, and so in a different hunk from a call above.
	isBelow bool
}

func (c call) makeFile(side string, keptCount int) File {
	o := Occurrence{
		Symbol: "hit", Line: 1, Function: c.function, Container: c.container, Statement: hashWords(side)[0],
		Near: hashWords(strings.Fields(c.near)...), Wide: replaceTail(keptCount, makeHashes("wide", 100)),
	}
	if c.statement != "" {
		o.Statement = hashWords(c.statement)[0]
	}
	if c.isBelow {
		o.Line = 3
	}
	lines := hashWords(side, "unchanged", side)
	return File{Path: c.path, Lines: func() []uint64 { return lines }, Occurrences: []Occurrence{o}}
}

// findMatch returns the index of the file in after that contains the match of before, or None.
func findMatch(before call, after ...File) int {
	pairs := pairOccurrences([]File{before.makeFile("old", 100)}, after, false)
	return pairs[slices.IndexFunc(pairs, func(pair Pair) bool { return pair.Old == 0 })].New
}

func TestMinWideWordsForHeuristicPair(t *testing.T) {
	before := call{path: "a", function: "f", statement: "s", near: "p"}
	for name, c := range map[string]struct {
		after   call
		minKept int
	}{
		"no other shared property":     {after: call{path: "b", function: "g"}, minKept: 90},
		"same file":                    {after: call{path: "a", function: "g", isBelow: true}, minKept: 90},
		"same function":                {after: call{path: "b", function: "f"}, minKept: 70},
		"same hunk":                    {after: call{path: "a", function: "g"}, minKept: 70},
		"same statement":               {after: call{path: "b", function: "g", statement: "s"}, minKept: 70},
		"same function and hunk":       {after: call{path: "a", function: "f"}, minKept: 50},
		"same Near word":               {after: call{path: "b", function: "g", near: "p"}, minKept: 60},
		"same Near word and statement": {after: call{path: "b", function: "g", near: "p", statement: "s"}, minKept: 45},
		"same Near word and function":  {after: call{path: "b", function: "f", near: "p"}, minKept: 20},
		"one of four Near words":       {after: call{path: "b", function: "g", near: "p q r s"}, minKept: 62},
	} {
		checkMinimum(t, name, c.minKept, func(kept int) bool {
			return findMatch(before, c.after.makeFile("new", kept)) == 0
		})
	}
}

func TestTopLevelCountsAsSameFunctionOnlyWithinFile(t *testing.T) {
	for after, minKept := range map[call]int{{path: "a", isBelow: true}: 70, {path: "b"}: 90} {
		checkMinimum(t, after.path, minKept, func(kept int) bool {
			return findMatch(call{path: "a"}, after.makeFile("new", kept)) == 0
		})
	}
}

func TestTieBreakersWeighLessThanOneWord(t *testing.T) {
	old := call{path: "d/a", function: "f", container: "C", near: "p q"}
	for name, c := range map[string]struct{ baseline, preferred call }{
		"path":       {baseline: call{path: "e/a"}, preferred: call{path: "d/a", isBelow: true}},
		"file name":  {baseline: call{path: "e/b"}, preferred: call{path: "e/a"}},
		"container":  {baseline: call{path: "b"}, preferred: call{path: "c", container: "C"}},
		"first word": {baseline: call{path: "b", near: "q p"}, preferred: call{path: "c", near: "p q"}},
	} {
		checkMinimum(t, name, 95, func(kept int) bool {
			return findMatch(old, c.baseline.makeFile("new", 95), c.preferred.makeFile("new", kept)) == 1
		})
	}
}

func TestMovedLongStatementNeedsLittleContext(t *testing.T) {
	checkMinimum(t, "Near words", 6, func(count int) bool {
		near := strings.Join(strings.Fields("p q r s t u")[:count], " ")
		before, after := call{path: "a", function: "f", near: near}, call{path: "b", function: "g", near: near}
		return findMatch(before, after.makeFile("new", 20)) == 0
	})
}
