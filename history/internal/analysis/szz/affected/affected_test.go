package affected

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// The versions of line 4 of the source file.
const (
	originalLine = "size += entry_size(table);"
	buggyLine    = "size += entry_count * 8;"
	fixedLine    = "size += checked_multiply(entry_count, 8);"
)

func newSource(line string) string {
	return `int compute_size(struct table *table, int entry_count) {
  int size = header_length(table);
  validate_table(table);
  ` + line + `
  record_statistics(table, size);
  return size;
}
`
}

func newTree(line string) gittest.Files { return gittest.Files{"size.c": newSource(line)} }

func TestClassifyReleases(t *testing.T) {
	// The indexes of the commits of the main branch. Each case adds its release as a child of one.
	const original, bug, beforeFix, fix = 0, 1, 2, 3
	mainBranch := []gittest.CommitSpec{
		original:  {Files: newTree(originalLine)},
		bug:       {Files: newTree(buggyLine), Parents: []int{original}},
		beforeFix: {Files: gittest.Files{"size.c": newSource(buggyLine), "NEWS": "2.0\n"}, Parents: []int{bug}},
		fix:       {Files: gittest.Files{"size.c": newSource(fixedLine), "NEWS": "2.0\n"}, Parents: []int{beforeFix}},
	}
	newLocation := func(path string, line int) Location {
		if !treesitter.CanParse {
			return Location{Path: path, Line: line}
		}
		return Location{Path: path, Line: line, Scope: "compute_size"}
	}
	// A release that lacks the line that the fix changes is located by an adjacent line.
	location, nearby := newLocation("size.c", 4), newLocation("size.c", 3)
	cases := []struct {
		name     string
		parent   int
		files    gittest.Files
		expected Result
	}{
		{"before the bug", original, newTree(originalLine), Result{Unaffected, false, nearby}},
		{"after the bug", bug, newTree(buggyLine), Result{Affected, false, location}},
		{"after the fix", fix, newTree(fixedLine), Result{Fixed, false, location}},
		{"bug backported", original, newTree(buggyLine), Result{Affected, true, location}},
		{"fix backported", bug, newTree(fixedLine), Result{Fixed, true, location}},
		{
			"fix backported with other formatting", bug,
			newTree("size+=checked_multiply( entry_count, /* bytes */ 8 );"), Result{Fixed, true, location},
		},
		{"bug reverted", bug, newTree(originalLine), Result{Fixed, true, nearby}},
		{"fix reverted", fix, newTree(buggyLine), Result{Affected, true, location}},
		{"code deleted", bug, gittest.Files{"main.c": "int main() {}\n"}, Result{Fixed, true, Location{}}},
		{
			"code moved", bug, gittest.Files{"lib/table.c": strings.Repeat("\n", 10) + newSource(buggyLine)},
			Result{Affected, false, newLocation("lib/table.c", 14)},
		},
	}
	commits := mainBranch
	for _, c := range cases {
		commits = append(commits, gittest.CommitSpec{Files: c.files, Parents: []int{c.parent}})
	}
	repository := gittest.New(t)
	hashes := repository.ImportCommits(commits)
	reader := testrepo.NewReader(t, repository)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	changes, err := view.DiffCommits(t.Context(), ids[beforeFix], ids[fix], snapshot.MatchAnyPath)
	testrepo.CheckError(t, err)
	cache := filecache.New(reader)
	patch, err := culprit.ReadPatch(t.Context(), cache, changes)
	testrepo.CheckError(t, err)

	results, err := ClassifyReleases(t.Context(), filehistory.Follower{View: view, Cache: cache},
		Bug{Fix: culprit.Fix{Patch: patch, Base: ids[beforeFix]}, FixedBy: ids[fix], Introduced: ids[bug]},
		ids[len(mainBranch):])
	testrepo.CheckError(t, err)
	for n, c := range cases {
		if diff := cmp.Diff(c.expected, results[n]); diff != "" {
			t.Errorf("%s (-expected +got):\n%s", c.name, diff)
		}
	}
}
