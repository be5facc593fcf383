package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

var sampleFiles = gittest.Files{
	"src/a.c":   "int out(void) { return fail(\"out of memory\"); }\n",
	"src/b.c":   "// memory of out\nint fail;\n",
	"doc/c.md":  "Call fail when out of memory.\n",
	"tool":      "#!/usr/bin/env python\nfail(1)\n",
	"other.txt": "nothing\n",
}

// runSearch returns the paths that match the query text at HEAD, each with its occurrence count.
func runSearch(t *testing.T, reader *snapshot.Reader, withIndex bool, text string) (found []string) {
	t.Helper()
	access, head := testrepo.NewAccess(t, reader), testrepo.ResolveSnapshot(t, reader, "HEAD")
	if withIndex {
		_, _, err := access.RequireView(t.Context(), head.Commit)
		testrepo.CheckError(t, err)
	}
	root, err := Parse(text, nil)
	testrepo.CheckError(t, err)
	plan, err := NewPlan(t.Context(), access, filecache.New(reader), root, snapshot.Snapshot{Treeish: head})
	testrepo.CheckError(t, err)
	candidates, err := plan.ListCandidates(t.Context(), repo.Pathspec{})
	testrepo.CheckError(t, err)
	for _, candidate := range candidates {
		matches, err := plan.Matches(candidate)
		testrepo.CheckError(t, err)
		file, err := plan.OpenFile(candidate, false, new(snapshot.Buffer))
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, text+": Matches agrees with OpenFile on "+candidate.Path, matches,
			file != nil)
		if file != nil {
			found = append(found, fmt.Sprint(candidate.Path, ":", len(file.Occurrences)))
		}
	}
	return found
}

func TestResultsAreEqualWithAndWithoutIndex(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(sampleFiles)
	repository.Commit(gittest.Files{"other.txt": "more\n"})
	reader := testrepo.NewReader(t, repository)
	for text, expected := range map[string][]string{
		"FAIL":                   {"doc/c.md:1", "src/a.c:1", "src/b.c:1", "tool:1"},
		"refs:fail -path:src":    {"tool:1"},
		`"out of memory"`:        {"doc/c.md:3", "src/a.c:3"},
		"refs:out OR path:*.txt": {"other.txt:0", "src/a.c:1"},
		"type:python":            {"tool:0"},
		"path:src NOT refs:out":  {"src/b.c:0"},
		`hist:"day 1"`:           {"other.txt:0"},
		"1":                      {"tool:1"}, // a word that is not indexed
	} {
		for _, withIndex := range []bool{false, true} {
			testrepo.ExpectEqual(t, fmt.Sprint(text, ", with an index: ", withIndex),
				runSearch(t, reader, withIndex, text), expected)
		}
	}
}

func TestParseRejectsInvalidFields(t *testing.T) {
	for field, expected := range map[string]string{"colour": `unknown field "colour"`, "refs": "at most 4 KiB"} {
		halfLimitQuery := strings.Repeat("word ", 500)
		if _, err := Parse(halfLimitQuery, map[string]string{field: halfLimitQuery}); err == nil ||
			!strings.Contains(err.Error(), expected) {
			t.Errorf("%s: %v", field, err)
		}
	}
}
