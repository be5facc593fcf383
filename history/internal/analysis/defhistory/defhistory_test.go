//go:build cgo

package defhistory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// traceCommits traces name from the last of commits, and formats each entry as its commit index and aspects.
func traceCommits(t *testing.T, name string, line int, commits ...gittest.CommitSpec) string {
	t.Helper()
	repo := gittest.New(t)
	hashes := repo.ImportCommits(commits)
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	finder := occurrences.NewFinder(filecache.New(reader),
		occurrences.Selection{Symbols: querylang.NewLiteralSymbols(name)})
	entries, err := Follow(t.Context(), view, filecache.New(reader),
		Query{Finder: finder, Tip: ids[len(ids)-1], Line: line})
	if err != nil {
		return err.Error()
	}
	var formatted []string
	for _, entry := range entries {
		formatted = append(formatted, fmt.Sprint(slices.Index(ids, entry.Commit), entry.Change.ListAspects()))
	}
	return strings.Join(formatted, " ")
}

func buildCCommit(text string, parents ...int) gittest.CommitSpec {
	return gittest.CommitSpec{Files: gittest.Files{"a.c": text}, Parents: parents}
}

func TestMergeHasEntryOnlyForOwnChanges(t *testing.T) {
	for merged, expected := range map[string]string{
		"left(); middle(); right();":         "2 [body] 1 [body] 0 [added]",
		"left(); middle(); right(); evil();": "3 [body] 2 [body] 1 [body] 0 [added]",
		"middle(); right();":                 "2 [body] 0 [added]", // identical to one parent
	} {
		buildSource := func(body string) string { return "void f(void) { " + body + " }\n" }
		got := traceCommits(t, "f", 0,
			buildCCommit(buildSource("middle();")),
			buildCCommit(buildSource("left(); middle();"), 0),
			buildCCommit(buildSource("middle(); right();"), 0),
			buildCCommit(buildSource(merged), 1, 2))
		testrepo.ExpectEqual(t, merged, got, expected)
	}
}

func TestStartDefinitionSelection(t *testing.T) {
	const prototype, body = "int f(void);\n", "int f(void) { return 1; }\n"
	testrepo.ExpectEqual(t, "a body before its prototype",
		traceCommits(t, "f", 0, buildCCommit(prototype), buildCCommit(prototype+body, 0)), "1 [added]")
	testrepo.ExpectEqual(t, "a prototype by its line",
		traceCommits(t, "f", 1, buildCCommit(prototype), buildCCommit(prototype+body, 0)), "0 [added]")
	testrepo.ExpectEqual(t, "at the body's removal, although the prototype was removed later",
		traceCommits(t, "f", 0, buildCCommit(prototype+body), buildCCommit(prototype, 0), buildCCommit("", 1)),
		"1 [removed] 0 [added]")
	testrepo.ExpectEqual(t, "never defined", traceCommits(t, "f", 0, buildCCommit("int g = f();\n")), "")
	testrepo.ExpectEqual(t, "on no line", traceCommits(t, "f", 9, buildCCommit(body)), "no definition is on that line")
	twice := gittest.CommitSpec{Files: gittest.Files{"a.c": body, "b.c": body}}
	testrepo.ExpectEqual(t, "twice", traceCommits(t, "f", 0, twice), "2 definitions match")
}

func TestTraceFollowsLocalDefinition(t *testing.T) {
	buildPythonCommit := func(result string, parents ...int) gittest.CommitSpec {
		text := "def outer():\n    def inner():\n        return " + result + "\n    return inner\n"
		return gittest.CommitSpec{Files: gittest.Files{"a.py": text}, Parents: parents}
	}
	testrepo.ExpectEqual(t, "entries", traceCommits(t, "inner", 0, buildPythonCommit("1"), buildPythonCommit("2", 0)),
		"1 [body] 0 [added]")
}
