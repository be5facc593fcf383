// Package testrepo opens test repositories the way a query does. Only tests import it.
package testrepo

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/testdata/gittest"
)

// NewReader returns a reader of repository with a new, empty report.
func NewReader(t testing.TB, repository *gittest.Repo) *snapshot.Reader {
	t.Helper()
	git, err := repo.Open(repository.Dir, func(string) string { return "" })
	CheckError(t, err)
	t.Cleanup(func() { CheckError(t, git.Close()) })
	return &snapshot.Reader{Git: git, Report: &diagnostics.Report{}}
}

// ResolveSnapshot returns the commit and tree that revision names.
func ResolveSnapshot(t testing.TB, reader *snapshot.Reader, revision string) repo.Treeish {
	t.Helper()
	resolved, err := reader.Git.ResolveTreeish(t.Context(), revision)
	CheckError(t, err)
	return resolved
}

// DiffHead returns the range from HEAD's parent to HEAD, and the files changed in it.
func DiffHead(t testing.TB, reader *snapshot.Reader) (snapshot.Range, []repo.Change) {
	t.Helper()
	revRange := snapshot.Range{From: ResolveSnapshot(t, reader, "HEAD~"), To: ResolveSnapshot(t, reader, "HEAD")}
	changes, err := reader.ListChanges(t.Context(), revRange, snapshot.MatchAnyPath)
	CheckError(t, err)
	return revRange, changes
}

// NewLinearHistory returns a repository with one commit for each of trees, which is that commit's complete tree.
func NewLinearHistory(t testing.TB, trees ...gittest.Files) *gittest.Repo {
	t.Helper()
	commits := make([]gittest.CommitSpec, len(trees))
	for n, files := range trees {
		commits[n].Files = files
		if n > 0 {
			commits[n].Parents = []int{n - 1}
		}
	}
	repository := gittest.New(t)
	repository.ImportCommits(commits)
	return repository
}

// DeleteObject deletes the loose object that name resolves to.
func DeleteObject(t testing.TB, repository *gittest.Repo, name string) {
	t.Helper()
	hash := repository.RunGit("rev-parse", name)
	CheckError(t, os.Remove(filepath.Join(repository.Dir, ".git", "objects", hash[:2], hash[2:])))
}

// CheckError fails the test immediately if err is not nil.
func CheckError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ExpectEqual fails the test if got differs from expected. An empty slice or map equals nil.
func ExpectEqual[T any](t testing.TB, label string, got, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(repo.Hash{})); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}
