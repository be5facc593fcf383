package testrepo

import (
	"testing"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
)

// NewAccess returns an index.Access for an index that has not been built yet.
func NewAccess(t testing.TB, reader *snapshot.Reader) *index.Access {
	t.Helper()
	ix := &index.Index{
		Dir:        t.TempDir(),
		OnProgress: func(index.Progress) {},
		OnNotice:   func(string) {},
	}
	access := ix.NewAccess(reader)
	t.Cleanup(func() {
		access.Release()
		CheckError(t, ix.Close())
	})
	return access
}

// BuildView indexes revisions, and returns a view of the index and their commit IDs.
func BuildView(t testing.TB, reader *snapshot.Reader, revisions ...string) (*index.View, []index.CommitID) {
	t.Helper()
	commits := make([]repo.Hash, len(revisions))
	for n, revision := range revisions {
		commits[n] = ResolveSnapshot(t, reader, revision).Commit
	}
	view, ids, err := NewAccess(t, reader).RequireView(t.Context(), commits...)
	CheckError(t, err)
	return view, ids
}
