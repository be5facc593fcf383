package filecache

import (
	"errors"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func TestIndexAndScanListSameFiles(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(gittest.Files{
		"a.c": "int hit;\n", "b.c": "// hit\n", "c.c": "int hits;\n", "d.md": "hit\n", "e.c": "int hit;\n",
		"f.c": "int hit;\n", "g.c": "int other;\n",
	})
	repository.WriteFiles(gittest.Files{"e.c": gittest.Deleted, "f.c": "int miss;\n", "g.c": "int hit;",
		"new.c": "int hit;"})
	reader := testrepo.NewReader(t, repository)
	access, head := testrepo.NewAccess(t, reader), testrepo.ResolveSnapshot(t, reader, "HEAD")
	onDisk, err := reader.Git.ListWorkTreeFiles(t.Context())
	testrepo.CheckError(t, err)

	expectPaths := func(snap snapshot.Snapshot, expected string) {
		t.Helper()
		catalog, err := access.NewCatalog(t.Context(), snap)
		testrepo.CheckError(t, err)
		files := New(reader).OpenFiles(t.Context(), catalog)
		paths, err := files.FindFilesWithWord("hit")
		testrepo.CheckError(t, err)
		if got := strings.Join(paths, " "); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
		if _, err := files.ReadFile("no/such.c"); !errors.Is(err, ErrUnavailable) || files.Err() != nil {
			t.Errorf("missing file: got error %v, and Err() = %v", err, files.Err())
		}
	}
	for range 2 {
		expectPaths(snapshot.Snapshot{Treeish: head}, "a.c b.c e.c f.c")
		expectPaths(snapshot.Snapshot{Treeish: head, Uncommitted: onDisk}, "a.c b.c g.c new.c")
		_, _, err := access.RequireView(t.Context(), head.Commit)
		testrepo.CheckError(t, err)
	}
}
