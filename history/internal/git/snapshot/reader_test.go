package snapshot_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestMissingFileCausesWarningNotError(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int a;\n", "b.c": "int b;\n"})
	testrepo.DeleteObject(t, repo, "HEAD:b.c")
	reader := testrepo.NewReader(t, repo)
	versions, err := reader.ListTreeFiles(t.Context(), testrepo.ResolveSnapshot(t, reader, "HEAD"),
		snapshot.MatchAnyPath)
	testrepo.CheckError(t, err)
	var texts []string
	for _, version := range append(versions, snapshot.Version{Path: "absent.c"}) {
		file, err := reader.ReadSource(version, new(snapshot.Buffer))
		testrepo.CheckError(t, err)
		if file != nil {
			texts = append(texts, fmt.Sprintf("%s %q", version.Path, file.Text))
		}
	}
	testrepo.ExpectEqual(t, "files", texts, []string{`a.c "int a;\n"`, `absent.c ""`})
	testrepo.ExpectEqual(t, "warnings", reader.Report.ListWarnings(),
		[]string{fmt.Sprintf("b.c: blob %s is missing", versions[1].Blob)})
}

func listPaths(changes []repo.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func TestNoChangesAreReportedUnderMissingDirectory(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"d/a.c": "1", "e.c": "1"})
	repo.Commit(gittest.Files{"d/a.c": "2", "d/b.c": "2", "e.c": "2"})
	testrepo.DeleteObject(t, repo, "HEAD~:d")
	reader := testrepo.NewReader(t, repo)
	diffRange, changes := testrepo.DiffHead(t, reader)
	testrepo.ExpectEqual(t, "between commits", listPaths(changes), []string{"d/", "e.c"})

	staged, err := reader.Git.ListStagedFiles(t.Context())
	testrepo.CheckError(t, err)
	changes, err = reader.ListChanges(t.Context(), snapshot.Range{From: diffRange.From, Uncommitted: staged},
		snapshot.MatchAnyPath)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "against the staged files", listPaths(changes), []string{"d/", "e.c"})
}

func TestWarnUnmatchedReportsOnlyUnmatchedPaths(t *testing.T) {
	reader := testrepo.NewReader(t,
		testrepo.NewLinearHistory(t, gittest.Files{"old/a.c": "a"}, gittest.Files{"deep/er/b.go": "b"}))
	var received []string
	reader.Report.OnNotice = func(text string) { received = append(received, text) }
	diffRange, _ := testrepo.DiffHead(t, reader)
	paths, err := reader.Git.ParsePathspec(t.Context(), []string{"old", "*.go", "deep/*.c"})
	testrepo.CheckError(t, err)
	testrepo.CheckError(t, reader.WarnUnmatched(paths, reader.MatchInRange(diffRange)))
	testrepo.ExpectEqual(t, "warnings", received, []string{`warning: the path "deep/*.c" matches no file`})
}

func TestLineHashes(t *testing.T) {
	hashes := snapshot.HashTrimmedLines([]byte("a\n  a\r\na\nb"))
	testrepo.ExpectEqual(t, "line count", len(hashes), 4)
	testrepo.ExpectEqual(t, "distinct lines", len(slices.Compact(hashes)), 2)
}
