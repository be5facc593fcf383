package index_test

import (
	"errors"
	"fmt"
	"syscall"
	"testing"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/store"
	"github.com/symhist/symhist/testdata/gittest"
)

var hitLookup = index.NewLookup(querylang.NewLiteralSymbols("hit"), false)

func findPaths(t *testing.T, access *index.Access, root repo.Treeish) (paths []string) {
	t.Helper()
	files, err := access.FindFiles(t.Context(), root, hitLookup, snapshot.MatchAnyPath)
	testrepo.CheckError(t, err)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func TestOnlyRequireViewBuildsFirstIndex(t *testing.T) {
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t,
		gittest.Files{"a.c": "hit;", "b.c": "// hit"},
		gittest.Files{"a.c": "gone;", "b.c": "// hit", "c.c": "hit;"}))
	access := testrepo.NewAccess(t, reader)
	first, second := testrepo.ResolveSnapshot(t, reader, "HEAD~"), testrepo.ResolveSnapshot(t, reader, "HEAD")
	testrepo.ExpectEqual(t, "without an index", findPaths(t, access, first), []string{"a.c", "b.c"})
	found, err := access.Inspect(nil)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "an index exists", found.Exists, false)

	_, _, err = access.RequireView(t.Context(), first.Commit)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "with an index", findPaths(t, access, first), []string{"a.c"})
	view, _ := access.PeekView(second.Commit)
	testrepo.ExpectEqual(t, "PeekView indexes nothing", view == nil, true)
	testrepo.ExpectEqual(t, "after an incremental update", findPaths(t, access, second), []string{"c.c"})
	testrepo.ExpectEqual(t, "of a bare tree", findPaths(t, access, repo.Treeish{Tree: second.Tree}),
		[]string{"a.c", "b.c", "c.c"})
}

func TestRecoverRetriesOnlyOnCorruption(t *testing.T) {
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, gittest.Files{"a.c": "hit;"}))
	head := testrepo.ResolveSnapshot(t, reader, "HEAD").Commit
	var notices []string
	ix := &index.Index{Dir: t.TempDir(), OnProgress: func(index.Progress) {}}
	ix.OnNotice = func(text string) { notices = append(notices, text) }
	defer ix.Close()
	access := ix.NewAccess(reader)
	defer access.Release()
	for _, failure := range []error{syscall.EMFILE, store.ErrCorrupt} {
		_, _, err := access.RequireView(t.Context(), head)
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, failure.Error(), access.Recover(failure),
			errors.Is(failure, store.ErrCorrupt))
	}
	_, _, err := access.RequireView(t.Context(), head)
	testrepo.CheckError(t, err)
	testrepo.ExpectEqual(t, "notices", notices, []string{"the index is damaged; rebuilding it"})
}

func TestPathHistoryBlobsMatchGit(t *testing.T) {
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{
		{Files: gittest.Files{"a": "0"}},
		{Files: gittest.Files{"a": "1"}, Parents: []int{0}},
		{Files: gittest.Files{"b": "2"}, Parents: []int{0}},
		{Files: gittest.Files{"a": "1", "b": "2"}, Parents: []int{2, 1}},
	})
	view, ids := testrepo.BuildView(t, testrepo.NewReader(t, repository), hashes...)
	for _, path := range []string{"a", "b", "never"} {
		versions, err := view.FindPathHistory(path)
		testrepo.CheckError(t, err)
		for n, id := range ids {
			hex, _ := repository.TryGit("", "rev-parse", "--verify", "--quiet", hashes[n]+":"+path)
			expected, _ := repo.ParseHash(hex)
			testrepo.ExpectEqual(t, fmt.Sprint(path, " at ", n), versions.FindBlob(id), expected)
		}
	}
}

func TestUnreadableFilesAreReportedOnlyInScope(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int a;\n"})
	repo.Commit(gittest.Files{"b.c": "int b;\n"})
	testrepo.DeleteObject(t, repo, "HEAD:b.c")
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, "HEAD~", "HEAD")
	testrepo.CheckError(t, view.ReportUnreadable(view.NewAncestorTest(ids[0]), snapshot.MatchAnyPath))
	testrepo.CheckError(t, view.ReportUnreadable(view.NewAncestorTest(ids[1]), func(path string) bool {
		return path == "a.c"
	}))
	testrepo.ExpectEqual(t, "warnings for earlier commits and other paths", reader.Report.ListWarnings(), nil)
	testrepo.CheckError(t, view.ReportUnreadable(view.NewAncestorTest(ids[1]), snapshot.MatchAnyPath))
	testrepo.ExpectEqual(t, "warnings", len(reader.Report.ListWarnings()), 1)
}

func TestVerifyDetectsWrongPosting(t *testing.T) {
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, gittest.Files{"a.c": "hit;"}))
	head := testrepo.ResolveSnapshot(t, reader, "HEAD").Commit
	for count, isValid := range map[uint32]bool{1: true, 2: false} {
		ix := &index.Index{Dir: t.TempDir()}
		writer, err := store.NewWriter(ix.Dir, lex.Fingerprint)
		testrepo.CheckError(t, err)
		testrepo.CheckError(t, writer.Append(&store.Batch{
			Commits: []store.Commit{{Hash: head.Bytes()}},
			Paths:   []string{"a.c"},
			Words:   []string{"hit"},
			Files:   []store.FileChange{{Counts: []store.Count{{Added: count}}}},
		}))
		testrepo.CheckError(t, errors.Join(writer.Publish(), writer.Close()))
		access := ix.NewAccess(reader)
		verified, err := access.Verify(t.Context(), 1, nil)
		if isValid && (err != nil || verified.Occurrences != 1) || !isValid && !errors.Is(err, store.ErrCorrupt) {
			t.Errorf("with a count of %d: %+v, %v", count, verified, err)
		}
		access.Release()
		testrepo.CheckError(t, ix.Close())
	}
}
