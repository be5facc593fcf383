package filecache

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// openRevisions returns the files of HEAD's parent and of HEAD, which share a cache and the version of a.c.
func openRevisions(t *testing.T) (before, after *Files) {
	t.Helper()
	const shared = "int f(void) { return 0; }\nint g(void) { return 1; }\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t,
		gittest.Files{"a.c": shared}, gittest.Files{"a.c": shared, "b.py": "def h(): pass\n"}))
	cache, access := New(reader), testrepo.NewAccess(t, reader)
	open := func(revision string) *Files {
		snap := snapshot.Snapshot{Treeish: testrepo.ResolveSnapshot(t, reader, revision)}
		catalog, err := access.NewCatalog(t.Context(), snap)
		testrepo.CheckError(t, err)
		return cache.OpenFiles(t.Context(), catalog)
	}
	return open("HEAD~"), open("HEAD")
}

func TestRevisionsShareValuesWithinOneBudget(t *testing.T) {
	if !treesitter.CanParse {
		t.Skip("the parser requires cgo")
	}
	for name, load := range map[string]func(*Files) (any, error){
		"text":          func(f *Files) (any, error) { return f.ReadFile("a.c") },
		"summary":       func(f *Files) (any, error) { return f.GetSummary("a.c") },
		"range summary": func(f *Files) (any, error) { return f.GetRangeSummary("a.c", summary.Range{End: 1}) },
		"definitions":   func(f *Files) (any, error) { return f.FindDefinitions("a.c", "g") },
	} {
		t.Run(name, func(t *testing.T) {
			before, after := openRevisions(t)
			first, err := load(before)
			testrepo.CheckError(t, err)
			if second, err := load(after); second != first || err != nil {
				t.Errorf("the second revision did not get the cached value; error %v", err)
			}
			other := memo.Memo[int, bool]{Budget: after.Cache.Budget}
			for key := range 4 {
				_, err := other.Get(key, func() (bool, int, error) { return true, maxBytes / 4, nil })
				testrepo.CheckError(t, err)
			}
			if third, err := load(after); third == first || err != nil {
				t.Errorf("the value was not evicted by another memo that filled the budget; error %v", err)
			}
		})
	}
}

func TestReadFileRetainsNothing(t *testing.T) {
	_, files := openRevisions(t)
	version, err := files.FindVersion("b.py")
	testrepo.CheckError(t, err)
	text, err := files.Cache.ReadFile(version)
	testrepo.CheckError(t, err)
	if isCached := files.Cache.texts.Contains(version); string(text.Text) != "def h(): pass\n" || isCached {
		t.Errorf("got text %q, cached %v", text.Text, isCached)
	}
}

func TestFindDefinitionsByName(t *testing.T) {
	if !treesitter.CanParse {
		t.Skip("the parser requires cgo")
	}
	_, files := openRevisions(t)
	for _, c := range []struct {
		path, name string
		expected   []string
	}{
		{"a.c", "g", []string{"g"}},
		{"b.py", "h", []string{"h"}}, // Python has no partial parses
		{"absent.c", "g", nil},
	} {
		var names []string
		for _, d := range files.FindDefinitionsByName(c.path, c.name) {
			names = append(names, d.Name)
		}
		if diff := cmp.Diff(c.expected, names); diff != "" || files.Err() != nil {
			t.Errorf("%s: Err() = %v (-expected +got):\n%s", c.path, files.Err(), diff)
		}
	}
}

func TestParseErrorIsWarningAndPanicIsFailure(t *testing.T) {
	_, files := openRevisions(t)
	text := lex.NewFile("a.c", nil)
	_, err := files.Cache.summarizeProgram("a.c", text, func(*lex.File) (*summary.Summary, error) {
		return nil, errors.New("too deep")
	})
	if !errors.Is(files.RecordError(err), ErrUnavailable) || files.Err() != nil {
		t.Errorf("after a parse error: got error %v, and Err() = %v", err, files.Err())
	}
	_, err = files.Cache.summarizeProgram("a.c", text, func(*lex.File) (*summary.Summary, error) { panic("bug") })
	if errors.Is(files.RecordError(err), ErrUnavailable) || !errors.Is(files.Err(), parallel.ErrPanic) {
		t.Errorf("after a panic: got error %v, and Err() = %v", err, files.Err())
	}
	if diff := cmp.Diff([]string{"a.c: too deep"}, files.Cache.Report.ListWarnings()); diff != "" {
		t.Errorf("warnings (-expected +got):\n%s", diff)
	}
}
