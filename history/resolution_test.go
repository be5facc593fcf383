package history

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

const (
	diskGo = "package disk\n\ntype File struct{}\n\nfunc Open() *File { return nil }\nfunc (*File) Close() {}\n"
	lockGo = "package disk\n\ntype Lock struct{}\n\nfunc (*Lock) Close() {}\n"
	mainGo = "package main\n\nimport \"example.com/m/disk\"\n\nfunc run(l *disk.Lock) {\n" +
		"\tf := disk.Open()\n\tf.Close()\n\tl.Close()\n\tunknown.Close()\n}\n"
)

// createCloseRepo commits two methods called Close, a resolved call of each, and one unresolved call.
func createCloseRepo(t *testing.T) *gittest.Repo {
	t.Helper()
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"go.mod": "module example.com/m\n", "disk/disk.go": diskGo, "disk/lock.go": lockGo, "main.go": mainGo,
	})
	repository.RunGit("tag", "v1")
	return repository
}

func selectReferent(symbol, location string) Selection {
	return Selection{Symbols: []string{symbol}, Of: location}
}

func includeUnresolved(s Selection) Selection {
	s.Unsure = true
	return s
}

var unresolvedMarks = map[bool]string{true: "?"}

func formatLocation(o Occurrence) string {
	return fmt.Sprint(o.Path, ":", o.Line, unresolvedMarks[o.Unsure])
}

func (s *testRepository) formatLocations(selection Selection) string {
	return formatRecords(s.Refs(s.t.Context(), RefsQuery{Selection: selection}), formatLocation)
}

func (s *testRepository) formatCounts(selection Selection, revisions ...string) string {
	counts := s.Releases(s.t.Context(), ReleasesQuery{Selection: selection, Revisions: revisions})
	return formatRecords(counts, func(r Release) string { return fmt.Sprint(r.Count, unresolvedMarks[r.Unsure]) })
}

func (s *testRepository) formatChanges(selection Selection, from, to string) string {
	q := DiffQuery{Selection: selection, Range: Range{From: from, To: to}}
	return formatRecords(s.Diff(s.t.Context(), q), func(c Change) string {
		if c.New == nil {
			return "removed@" + formatLocation(*c.Old)
		}
		return string(c.Kind) + "@" + formatLocation(*c.New)
	})
}

func (s *testRepository) formatLogCounts(selection Selection) string {
	return formatRecords(s.Log(s.t.Context(), LogQuery{Selection: selection}), func(e LogEntry) string {
		return fmt.Sprintf("%s:+%d-%d%s", e.Subject[len("day "):], e.Added, e.Removed, unresolvedMarks[e.Unsure])
	})
}

func TestLocationOrQualifierSelectsTarget(t *testing.T) {
	repository := createCloseRepo(t)
	for _, s := range []*testRepository{openRepository(t, repository.Dir, t.TempDir()), openIndexed(t, repository)} {
		for _, selection := range []Selection{
			selectReferent("Close", "main.go:7"), selectReferent("Close", "disk/disk.go:6:16"),
			selectReferent("Cl*", "./main.go:7:4"),
			selectSymbol("File.Close"), selectSymbol("disk.File.Close"), selectSymbol("example.com/m/disk.File.Close"),
			selectSymbol("F*.Close"),
		} {
			expectEqual(t, fmt.Sprint(selection), s.formatLocations(selection), "disk/disk.go:6 main.go:7")
			expectEqual(t, "with unresolved", s.formatLocations(includeUnresolved(selection)),
				"disk/disk.go:6 main.go:7 main.go:9?")
		}
		expectEqual(t, "a notice", s.hasNotice("1 unresolved occurrence is omitted"), true)
		expectEqual(t, "another import path", s.formatLocations(selectSymbol("example.org/disk.Open")), "")
		found := s.Defs(t.Context(), RefsQuery{Selection: selectReferent("Close", "main.go:8")})
		expectEqual(t, "the definition", formatRecords(found, formatLocation), "disk/lock.go:5")
	}
}

func TestLocationWithoutUniqueTargetIsError(t *testing.T) {
	repository := createCloseRepo(t)
	repository.Commit(files{"disk/both.go": "package disk\n\nfunc both(f File, l Lock) {\n\tf.Close(); l.Close()\n}\n"})
	s := openRepository(t, repository.Dir, "")
	for location, expected := range map[string]string{
		"main.go:1":      "contains no Close in code; nearest first, try main.go:7:4, or main.go:8:4",
		"main.go:7:2":    "contains no Close",
		"main.go:9":      "main.go:9:10: it may be File.Close at disk/disk.go:6, or Lock.Close at disk/lock.go:5",
		"disk/both.go:4": "choose disk/both.go:4:4, or disk/both.go:4:15",
		"nothing.go:1":   "no such file",
		"disk:1":         "no such file",
		"../main.go:7":   "outside",
		"main.go":        "expected PATH:LINE",
		"main.go:0":      "expected PATH:LINE",
	} {
		_, err := collectRecords(s.Refs(t.Context(), RefsQuery{Selection: selectReferent("Close", location)}))
		if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrPattern) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: %v", location, err)
		}
	}
}

func TestReferentIsTrackedAcrossMove(t *testing.T) {
	repository := createCloseRepo(t)
	// The package moves, and then another File.Close is added at the old location.
	moved := strings.Replace(diskGo, "package disk", "package fs", 1)
	toFS := strings.NewReplacer("disk.Open", "fs.Open", "\n\nfunc", "\nimport \"example.com/m/fs\"\nfunc")
	repository.Commit(files{"disk/disk.go": gittest.Deleted, "fs/file.go": moved, "main.go": toFS.Replace(mainGo)})
	repository.RunGit("tag", "v2")
	repository.Commit(files{"disk/disk.go": diskGo, "disk/use.go": "package disk\n\nfunc use(f File) { f.Close() }\n"})
	repository.RunGit("tag", "v3")
	repository.Commit(files{"fs/use.go": "package fs\n\nfunc twice(f File) {\n\tf.Close()\n\twho.Close()\n}\n"})
	repository.RunGit("tag", "v4")
	repository.Commit(files{"fs/more.go": "package fs\n\nfunc more() { whatever.Close() }\n"})

	s, selection := openRepository(t, repository.Dir, ""), selectReferent("Close", "fs/file.go:6")
	expectEqual(t, "diff", s.formatChanges(selection, "v1", "v2"), "moved@fs/file.go:6")
	expectEqual(t, "log", s.formatLogCounts(selection), "3:+1-0 0:+2-0")
	expectEqual(t, "a notice", s.hasNotice("3 unresolved changes are omitted"), true)
	expectEqual(t, "log with unresolved", s.formatLogCounts(includeUnresolved(selection)), "4:+1-0? 3:+2-0 0:+3-0")
	expectEqual(t, "releases", s.formatCounts(selection), "2 2 2 3")
	expectEqual(t, "releases with unresolved", s.formatCounts(includeUnresolved(selection)), "3? 3? 3? 5?")
	expectEqual(t, "a later release", s.formatCounts(selectReferent("Close", "disk/disk.go:6"), "v2", "v1"), "2 2")
	expectEqual(t, "by name", s.formatCounts(selectSymbol("disk.File.Close")), "2 0 2 2")

	blamed := s.Blame(t.Context(), BlameQuery{Selection: selection})
	formatOrigin := func(b Blamed) string { return formatLocation(b.Occurrence) + "<" + b.Origin.Subject }
	expectEqual(t, "blame", formatRecords(blamed, formatOrigin), "fs/file.go:6<day 0 fs/use.go:4<day 3 main.go:7<day 0")
	for _, q := range []TraceQuery{{Symbol: "Close", Of: "main.go:7"}, {Symbol: "fs.File.Close"}} {
		formatAspects := func(e TraceEntry) string { return fmt.Sprint(e.Aspects) }
		expectEqual(t, "trace", formatRecords(s.Trace(t.Context(), q), formatAspects), "[moved] [added]")
	}
}

func TestResolutionChangesOnUnmodifiedLine(t *testing.T) {
	repository := createCloseRepo(t)
	repository.Commit(files{"main.go": strings.Replace(mainGo, "*disk.Lock", "*disk.File", 1)})
	repository.RunGit("tag", "v2")
	repository.Commit(files{"disk/disk.go": strings.Replace(diskGo, "Open() *File", "Open() *Lock", 1)})
	s, selection := openIndexed(t, repository), selectReferent("Close", "disk/disk.go:6")
	expectEqual(t, "in its file", s.formatChanges(selection, "v1", "v2"), "added@main.go:8")
	expectEqual(t, "in another", s.formatChanges(selection, "v2", "HEAD"), "removed@main.go:7")
	expectEqual(t, "the counts", s.formatCounts(selection, "v1", "v2", "HEAD"), "2 3 2")
}

func TestLocalIsTrackedSeparately(t *testing.T) {
	requireParser(t)
	const one = "package p\n\nfunc f() {\n\tx := 1\n\tuse(x)\n}\n"
	const other = "\nfunc g(x int) {\n\tuse(x)\n}\n"
	repository := gittest.New(t)
	repository.Commit(files{"a.go": one})
	repository.Commit(files{"a.go": one + other})
	repository.Commit(files{"a.go": "package p\n" + other, "b.go": one})
	const shadowed = "use(x)\n\tfor x := range 3 {\n\t\tloop(x)\n\t}\n\tlast(x)"
	repository.Commit(files{"b.go": strings.Replace(one, "use(x)", shadowed, 1)})
	s := openIndexed(t, repository)
	expectEqual(t, "refs", s.formatLocations(selectReferent("x", "b.go:5")), "b.go:4 b.go:5 b.go:9")
	expectEqual(t, "log", s.formatLogCounts(selectReferent("x", "b.go:5")), "3:+1-0 0:+2-0")
	expectEqual(t, "the inner one", s.formatLogCounts(selectReferent("x", "b.go:7")), "3:+2-0")
}

func TestMissingDependencyFileMakesResolutionIncomplete(t *testing.T) {
	repository := createCloseRepo(t)
	testrepo.DeleteObject(t, repository, "HEAD:disk/disk.go")
	selection := includeUnresolved(selectReferent("Close", "main.go:8"))
	selection.Paths = []string{"main.go"}
	expectEqual(t, "refs", openRepository(t, repository.Dir, "").formatLocations(selection),
		"main.go:7? main.go:8 main.go:9? incomplete")
}

func TestExternalNameResolvesUnderEveryImportForm(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"a.py": "import json as codec\n\ncodec.loads(a)\n",
		"b.py": "from pickle import loads as thaw\n",
		"c.py": "from pickle import loads\n\nloads(c)\n",
		"d.py": "def thaw():\n    pass\n",
	})
	repository.RunGit("tag", "v1")
	repository.Commit(files{
		"a.py": "import pickle as codec\n\ncodec.loads(a)\n",
		"b.py": "from pickle import loads as thaw\n\nthaw(b)\n",
	})
	repository.RunGit("tag", "v2")
	s := openRepository(t, repository.Dir, "")
	for _, selection := range []Selection{selectSymbol("pickle.loads"), selectReferent("loads", "c.py:3")} {
		expectEqual(t, "refs", s.formatLocations(selection), "a.py:3 b.py:1 b.py:1 b.py:3 c.py:1 c.py:3")
		expectEqual(t, "diff", s.formatChanges(selection, "v1", "v2"), "added@a.py:3 added@b.py:3")
		expectEqual(t, "log", s.formatLogCounts(selection), "1:+2-0 0:+4-0")
		expectEqual(t, "releases", s.formatCounts(selection), "4 6")
	}
	expectEqual(t, "defs",
		formatRecords(s.Defs(t.Context(), RefsQuery{Selection: selectReferent("loads", "c.py:3")}), formatLocation), "")
	expectEqual(t, "a notice", s.hasNotice("resolves to pickle.loads, which is defined outside"), true)
}

func TestQualifiedNameMatchesLiteralQualifier(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"a.go": "package p\n\nimport \"errors\"\n\nvar a = errors.New(\"\")\n",
		"b.go": "package p\n\nimport \"github.com/pkg/errors\"\n\nvar b = errors.New(\"\")\n",
		"c.rb": "errors.New\nother.New\n",
	})
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "by its last name", s.formatLocations(selectSymbol("errors.New")), "a.go:5 b.go:5 c.rb:1")
	expectEqual(t, "by its import path", s.formatLocations(selectSymbol("github.com/pkg/errors.New")), "b.go:5")
}
