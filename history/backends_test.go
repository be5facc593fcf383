package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/symhist/symhist/testdata/gittest"
)

// backend is a way of storing and opening a repository. The property tests select one by seed.
type backend uint64

const (
	sha1Directory backend = iota
	sha256Directory
	goGitOnDisk
	goGitInMemory
	backendCount
)

func selectBackend(seed uint64) backend { return backend(seed) % backendCount }

func (f backend) newRepo(t *testing.T) *gittest.Repo {
	t.Helper()
	if f == sha256Directory {
		return gittest.New(t, "--object-format=sha256")
	}
	return gittest.New(t)
}

// openRepo opens repository with a separate index.
func (f backend) openRepo(t *testing.T, repository *gittest.Repo) *testRepository {
	t.Helper()
	if f == sha1Directory || f == sha256Directory {
		return openRepository(t, repository.Dir, t.TempDir())
	}
	var storage Storage = filesystem.NewStorage(osfs.New(filepath.Join(repository.Dir, ".git")),
		cache.NewObjectLRUDefault())
	if f == goGitInMemory {
		storage = copyIntoMemory(t, storage)
	}
	opened, err := OpenStorage(storage, Options{})
	checkErrors(t, err)
	t.Cleanup(func() { _ = opened.Close() })
	return &testRepository{Repository: opened, t: t}
}

func copyIntoMemory(t *testing.T, from Storage) Storage {
	t.Helper()
	into := memory.NewStorage()
	objects, err := from.IterEncodedObjects(plumbing.AnyObject)
	checkErrors(t, err)
	checkErrors(t, objects.ForEach(func(object plumbing.EncodedObject) error {
		_, err := into.SetEncodedObject(object)
		return err
	}))
	refs, err := from.IterReferences()
	checkErrors(t, err)
	checkErrors(t, refs.ForEach(into.SetReference))
	return into
}

func formatAsDot[T any](T) string { return "." }

func TestEveryQueryWorksOnEveryBackend(t *testing.T) {
	requireParser(t)
	var results []string
	for f := range backendCount {
		repository := f.newRepo(t)
		repository.Commit(files{".mailmap": "Proper <tester@example.com>\n", "a.h": "int f(int n);\n", "empty": ""})
		repository.Commit(files{"a.c": "int f(int n) { return g(n); }\n", ".symhist.toml": "[api]\n"})
		repository.RunGit("tag", "-am", "first", "v1.0")
		repository.RunGit("-c", "repack.useDeltaBaseOffset=false", "gc", "-q")
		last := repository.Commit(files{"a.c": "int f(long n) { return h(n); }\n", "a.h": "int f(long n);\n"})
		repository.RunGit("tag", "v1.1")
		s, ctx, revRange := f.openRepo(t, repository), t.Context(), ParseRange("v1.0.."+last[:7])
		count := func(text string) int { return len(text) }
		result := fmt.Sprint(
			s.formatRefs(selectSymbol("f"), "HEAD~"), s.formatDiff("g,h", revRange),
			formatRecords(s.Blame(ctx, BlameQuery{Selection: selectSymbol("f")}), func(b Blamed) string {
				return b.Origin.Author
			}),
			formatRecords(s.Releases(ctx, ReleasesQuery{Selection: selectSymbol("g")}), func(r Release) string {
				return r.Ref
			}),
			formatRecords(s.Check(ctx, CheckQuery{Range: revRange}), func(f Finding) string { return f.Symbol }),
			formatRecords(s.Affected(ctx, AffectedQuery{}), func(r ReleaseStatus) string { return string(r.Status) }),
			count(formatRecords(s.Trace(ctx, TraceQuery{Symbol: "f"}), formatAsDot)),
			count(formatRecords(s.Show(ctx, ShowQuery{}), formatAsDot)),
			count(formatRecords(s.Callers(ctx, CallsQuery{Symbol: "h"}), formatAsDot)),
			count(formatRecords(s.Search(ctx, SearchQuery{Query: "hist:day f"}), formatAsDot)),
			count(formatRecords(s.Compare(ctx, CompareQuery{Range: Range{From: EmptyTree, To: "main"}}), formatAsDot)),
		)
		_, err := s.Status(ctx)
		checkErrors(t, err)
		results = append(results, result)
		expectEqual(t, fmt.Sprint("backend ", f), result, results[0])
	}
}

func TestStorageRejectsUnsupportedQueriesAndDeletesIndex(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(files{"a.c": "int a;\n"})
	s := goGitInMemory.openRepo(t, repository)
	s.mustUpdate()
	for _, name := range []string{"main@{0}", ":a.c", "abcd"} {
		if _, err := s.Resolve(t.Context(), Revision{Name: name}); err == nil {
			t.Errorf("%s is resolved", name)
		}
	}
	_, err := collectRecords(s.Diff(t.Context(), DiffQuery{Selection: selectSymbol("a")}))
	expectEqual(t, "the working tree", fmt.Sprint(err),
		"there is no working tree to compare with: specify two revisions")
	checkErrors(t, s.Close())
	_, err = os.Stat(s.executor.Index.Dir)
	expectEqual(t, "the index is deleted", errors.Is(err, os.ErrNotExist), true)
}

func TestStagingAreaWithSHA256(t *testing.T) {
	for _, layout := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
		repository := sha256Directory.newRepo(t)
		repository.Commit(files{"a.c": "f(1);\n", "d/b.c": "\n"})
		repository.RunGit("update-index", layout)
		repository.WriteFiles(files{"d/b.c": "f(2);\n"})
		repository.RunGit("add", "-A")
		repository.WriteFiles(files{"a.c": "\n"})
		s := sha256Directory.openRepo(t, repository)
		formatKinds := func(r Range) string {
			changes := s.Diff(t.Context(), DiffQuery{Selection: selectSymbol("f"), Range: r, Strict: true})
			return formatRecords(changes, func(c Change) string { return string(c.Kind) })
		}
		expectEqual(t, layout+", staged", formatKinds(Range{Staged: true}), "added")
		expectEqual(t, layout+", on disk", formatKinds(Range{}), "removed added")
	}
}
