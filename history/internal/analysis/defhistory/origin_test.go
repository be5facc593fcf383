//go:build cgo

package defhistory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// generateWords returns the tokens with the prefix letter and the numbers in [from, to).
func generateWords(letter string, from, to int) (text string) {
	for n := from; n < to; n++ {
		text += fmt.Sprintf(" %s%d", letter, n)
	}
	return text
}

// buildFunction returns a function whose body is almost only body, so that overlaps follow the word counts.
func buildFunction(name string, body ...string) string {
	return "static void " + name + "(void) {\n" + strings.Join(body, "") + ";\n}\n"
}

// traceTrees traces name through trees. It formats an entry as its commit index, old name, and ? if heuristic.
func traceTrees(t *testing.T, name string, q Query, trees ...gittest.Files) string {
	t.Helper()
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, trees...))
	var revisions []string
	for n := range trees {
		revisions = append(revisions, fmt.Sprint("c", n))
	}
	view, ids := testrepo.BuildView(t, reader, revisions...)
	q.Finder = occurrences.NewFinder(filecache.New(reader),
		occurrences.Selection{Symbols: querylang.NewLiteralSymbols(name)})
	q.Tip = ids[len(ids)-1]
	entries, err := Follow(t.Context(), view, filecache.New(reader), q)
	testrepo.CheckError(t, err)
	var formatted []string
	for _, entry := range entries {
		text := fmt.Sprint(slices.Index(ids, entry.Commit))
		if entry.Change.Old != nil {
			text += entry.Change.Old.Name
		}
		if entry.IsHeuristic {
			text += "?"
		}
		if entry.ExtractedFrom != nil {
			text += "<" + entry.ExtractedFrom.Name
		}
		formatted = append(formatted, text)
	}
	return strings.Join(formatted, " ")
}

func TestHeuristicsForAddedDefinition(t *testing.T) {
	type files = gittest.Files
	all := generateWords("a", 0, 100)
	f := buildFunction("f", all)
	buildPartial := func(name string, sharedCount int) string {
		return buildFunction(name, generateWords("a", 0, sharedCount), generateWords("b", sharedCount, 100))
	}
	buildLonger := func(length int) string { return buildFunction("g", all, generateWords("c", 100, length)) }
	emptied := buildFunction("g", generateWords("c", 100, 400))
	for name, c := range map[string]struct {
		trees    []files
		expected string
	}{
		"restored":             {[]files{{"a.c": f}, {"a.c": ""}, {"b.c": buildPartial("f", 73)}}, "2f? 0"},
		"restored, dissimilar": {[]files{{"a.c": f}, {"a.c": ""}, {"b.c": buildPartial("f", 67)}}, "2"},
		"short body restored": {[]files{{"a.c": buildFunction("f")}, {"a.c": ""}, {"a.c": buildFunction("f")}},
			"2f? 0"},
		"copied, then deleted":  {[]files{{"a.c": f}, {"a.c": f, "b.c": f}, {"b.c": f}}, "1f? 0"},
		"its copy was deleted":  {[]files{{"b.c": ""}, {"b.c": f}, {"a.c": f, "b.c": f}, {"b.c": f}}, "1"},
		"same name, rewritten":  {[]files{{"a.c": f}, {"b.c": buildPartial("f", 32)}}, "1f? 0"},
		"same name, replaced":   {[]files{{"a.c": f}, {"b.c": buildPartial("f", 26)}}, "1"},
		"renamed and rewritten": {[]files{{"a.c": buildLonger(230)}, {"b.c": f}}, "1g? 0"},
		"part of removed body":  {[]files{{"a.c": buildLonger(270)}, {"b.c": f}}, "1<g"},
		"a wrapper": {[]files{{"a.c": f}, {"a.c": buildFunction("g", all) + buildFunction("f", "g()")}},
			"1f? 0"},

		"extracted":           {[]files{{"a.c": buildLonger(400)}, {"a.c": emptied + buildPartial("f", 63)}}, "1<g"},
		"mostly new":          {[]files{{"a.c": buildLonger(400)}, {"a.c": emptied + buildPartial("f", 57)}}, "1"},
		"partly retained":     {[]files{{"a.c": buildLonger(100)}, {"a.c": buildPartial("g", 72) + f}}, "1<g"},
		"copied and retained": {[]files{{"a.c": buildLonger(100)}, {"a.c": buildPartial("g", 78) + f}}, "1"},
	} {
		testrepo.ExpectEqual(t, name, traceTrees(t, "f", Query{}, c.trees...), c.expected)
	}
}

func TestFollowsBodyContinuesAfterExtraction(t *testing.T) {
	part, rest := generateWords("a", 0, 50), generateWords("b", 0, 200)
	got := traceTrees(t, "f", Query{FollowsBody: true},
		gittest.Files{"a.c": buildFunction("g", part)},
		gittest.Files{"a.c": buildFunction("g", part, rest)},
		gittest.Files{"a.c": buildFunction("f", part) + buildFunction("g", rest)})
	testrepo.ExpectEqual(t, "entries", got, "2<g 1g 0")
}

func TestTraceFollowsReassignedName(t *testing.T) {
	a, b := generateWords("a", 0, 40), generateWords("b", 0, 40)
	trees := []gittest.Files{
		{"a.c": buildFunction("f", a)},
		{"a.c": buildFunction("f", a) + buildFunction("f_new", b)},
		{"a.c": buildFunction("f_old", a) + buildFunction("f", b)},
	}
	testrepo.ExpectEqual(t, "new owner of the name", traceTrees(t, "f", Query{}, trees...), "2f_new 1")
	testrepo.ExpectEqual(t, "previous owner", traceTrees(t, "f_old", Query{}, trees...), "2f 0")
	withHelper := gittest.Files{"a.c": buildFunction("helper", a) + buildFunction("f", b, "; helper()")}
	testrepo.ExpectEqual(t, "extracted helper", traceTrees(t, "f", Query{}, trees[0], withHelper), "1f 0")
}

func TestLimitAndCommitFilter(t *testing.T) {
	var trees []gittest.Files
	for n := range 4 {
		trees = append(trees, gittest.Files{"a.c": buildFunction("f", generateWords("a", 0, n+1))})
	}
	testrepo.ExpectEqual(t, "limit", traceTrees(t, "f", Query{Limit: 2}, trees...), "3f 2f")
	isAfterFirst := func(id index.CommitID) bool { return id > 0 }
	testrepo.ExpectEqual(t, "a range", traceTrees(t, "f", Query{IsListed: isAfterFirst}, trees...), "3f 2f 1f")
}
