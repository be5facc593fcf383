package indexer

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/symhist/symhist/history/internal/git/pack"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/store"
	"github.com/symhist/symhist/testdata/gittest"
)

func checkError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openObjects returns the objects of a repository, and its HEAD as the only tip.
func openObjects(t *testing.T, repository *gittest.Repo) (repo.Objects, []repo.Hash) {
	opened, err := repo.Open(repository.Dir, func(string) string { return "" })
	checkError(t, err)
	t.Cleanup(func() { checkError(t, opened.Close()) })
	prefix, err := opened.ResolveCommit(t.Context(), "HEAD")
	checkError(t, err)
	return opened.Objects, []repo.Hash{prefix}
}

func newIndex(t *testing.T) *store.Writer {
	out, err := store.NewWriter(t.TempDir(), "test")
	checkError(t, err)
	t.Cleanup(func() { checkError(t, out.Close()) })
	return out
}

func TestWalkerSupportsGoGitStorage(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(gittest.Files{"a.c": "int a; // a\n", "d/b.c": "int b;\n"})
	repository.Commit(gittest.Files{"a.c": "int a, b;\n", "d/b.c": gittest.Deleted})
	repository.RunGit("gc", "-q")
	native, tips := openObjects(t, repository)
	goGitStorage := filesystem.NewStorage(osfs.New(filepath.Join(repository.Dir, ".git")), cache.NewObjectLRUDefault())
	for _, objects := range []repo.Objects{native, repo.WrapObjectStorer(goGitStorage)} {
		out := newIndex(t)
		walker := &Walker{Objects: objects, AfterBatch: func(bool) error { return nil }}
		_, err := walker.Walk(t.Context(), out, tips)
		checkError(t, err)
		got := ""
		checkError(t, out.Index().ForEachPostingList(store.WordFilter{}, false,
			func(word string, postings []store.Posting) error {
				got += fmt.Sprint(word, postings, " ")
				return nil
			}))
		// Each posting is its commit, its path, and how often the word was added and removed.
		const expected = "a[{0 0 1 0} {1 0 1 1}] b[{0 1 1 0} {1 0 1 0} {1 1 0 1}] " +
			"int[{0 0 1 0} {0 1 1 0} {1 0 1 1} {1 1 0 1}] "
		if got != expected {
			t.Errorf("%T: got %s", objects.Source, got)
		}
	}
}

// panickingSource panics when the object panicHash is read.
type panickingSource struct {
	repo.Source
	panicHash string
}

func (s panickingSource) ReadObject(hash repo.Hash) (pack.Object, error) {
	if hash.String() == s.panicHash {
		panic("injected failure")
	}
	return s.Source.ReadObject(hash)
}

func TestPanicWhileCountingReturnsError(t *testing.T) {
	repository := gittest.New(t)
	files := gittest.Files{}
	for n := range 50 {
		files[fmt.Sprintf("f%d.c", n)] = fmt.Sprintf("int v%d;\n", n)
	}
	repository.Commit(files)
	objects, tips := openObjects(t, repository)
	panicking := panickingSource{Source: objects.Source, panicHash: repository.RunGit("rev-parse", "HEAD:f7.c")}
	for expectedText, walker := range map[string]*Walker{
		"f7.c":        {Objects: repo.Objects{Source: panicking}},
		"in progress": {Objects: objects, Progress: func(int, int) { panic("in progress") }},
	} {
		_, err := walker.Walk(t.Context(), newIndex(t), tips)
		if !errors.Is(err, parallel.ErrPanic) || !strings.Contains(err.Error(), expectedText) {
			t.Errorf("got %v; expected a panic that names %q", err, expectedText)
		}
	}
}
