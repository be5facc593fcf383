package history

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/store"
	"github.com/symhist/symhist/testdata/gittest"
)

func checkErrors(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func createTwoCommits(t *testing.T) (repository *gittest.Repo, first, second string) {
	t.Helper()
	repository = gittest.New(t)
	return repository, repository.Commit(files{"src/a.c": generateCalls("a")}),
		repository.Commit(files{"lib/b.c": generateCalls("b")})
}

const bothFiles = "lib/b.c:3 src/a.c:3"

func TestRepositoryLayouts(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	otherDir := t.TempDir()
	for _, command := range []string{
		"clone -q --bare . inner.git",
		"clone -q --shared . E/shared",
		"clone -q --separate-git-dir E/separate.git . E/separate",
		"worktree add -q --detach E/linked HEAD~1",
		"clone -q --sparse . E/sparse",
		"-C E/sparse sparse-checkout set --sparse-index src",
		"-C E/sparse config --add remote.origin.fetch ^refs/heads/skipped",
		"clone -q . E/split",
		"-C E/split update-index --split-index",
		"init -q E/outer",
		"-C E/outer -c protocol.file.allow=always submodule -q add " + repository.Dir + " sub",
		"-C E/outer commit -qm sub",
		"-C inner.git update-ref HEAD HEAD~1",
		"maintenance run --task=loose-objects",
		"prune-packed",
	} {
		repository.RunGit(strings.Fields(strings.ReplaceAll(command, "E/", otherDir+"/"))...)
	}
	for dir, expected := range map[string]string{
		repository.Dir:                bothFiles,
		repository.Dir + "/lib":       bothFiles,
		repository.Dir + "/.git/refs": bothFiles,
		repository.Dir + "/inner.git": "src/a.c:3",
		"shared":                      bothFiles,
		"separate":                    bothFiles,
		"linked":                      "src/a.c:3",
		"sparse":                      bothFiles,
		"split":                       bothFiles,
		"outer/sub":                   bothFiles,
		"outer":                       "",
	} {
		hasWorkTree := !strings.Contains(dir, ".git")
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(otherDir, dir)
		}
		s := openRepository(t, dir, "")
		expectEqual(t, dir, s.formatRefs(selectSymbol("hit"), ""), expected)
		s.mustUpdate()
		expectEqual(t, dir+", indexed", s.formatRefs(selectSymbol("hit"), ""), expected)
		if hasWorkTree {
			expectEqual(t, dir+", against its working tree",
				s.formatDiff("hit", Range{})+s.formatDiff("hit", Range{Staged: true}), "")
		}
	}
	status, err := openRepository(t, otherDir+"/outer", "").Status(t.Context())
	expectEqual(t, "submodules", fmt.Sprint(status.Submodules, err), "[sub] <nil>")

	t.Setenv("GIT_DIR", repository.Dir+"/inner.git")
	opened, err := Open(otherDir, Options{})
	checkErrors(t, err)
	expectEqual(t, "GIT_DIR", opened.executor.Git.GitDir, repository.Dir+"/inner.git")
}

func TestReftable(t *testing.T) {
	if _, err := gittest.Open(t, t.TempDir()).TryGit("", "init", "--ref-format=reftable"); err != nil {
		t.Skip("this git has no reftable")
	}
	repository := gittest.New(t, "--ref-format=reftable")
	repository.Commit(files{"a.c": generateCalls("a")})
	repository.RunGit("tag", "-am", "v1", "v1")
	repository.Commit(files{"b.c": generateCalls("b")})
	s := openIndexed(t, repository)
	expectEqual(t, "refs", s.formatRefs(selectSymbol("hit"), "v1")+" and "+s.formatRefs(selectSymbol("hit"), ""),
		"a.c:3 and a.c:3 b.c:3")
	expectEqual(
		t,
		"releases",
		formatRecords(s.Releases(t.Context(), ReleasesQuery{Selection: selectSymbol("hit")}), func(r Release) string {
			return r.Ref
		}),
		"v1",
	)
}

func TestReadOnlyRepositoryIsIndexedInCache(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	cache, gitDir := t.TempDir(), filepath.Join(repository.Dir, ".git")
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("HOME", cache)
	checkErrors(t, os.Chmod(gitDir, 0o555))
	defer func() { checkErrors(t, os.Chmod(gitDir, 0o755)) }()
	status, err := openIndexed(t, repository).Status(t.Context())
	if _, statErr := os.Stat(
		gitDir + "/symhist",
	); err != nil || statErr == nil || !strings.HasPrefix(status.IndexDir, cache) ||
		status.Commits != 2 {
		t.Errorf("%+v, %v", status, err)
	}
}

func TestIndexTracksShallowBoundary(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	clone := repository.Clone("--depth", "1")
	s := openRepository(t, clone.Dir, "")
	boundaryOrigins := fmt.Sprintf("^%.7s ^%.7s", second, second)
	expectEqual(t, "shallow", s.formatOrigins("hit"), boundaryOrigins)
	expectEqual(t, "past the boundary", strings.Contains(s.formatRefs(selectSymbol("hit"), "HEAD~1"), "shallow"), true)
	clone.RunGit("fetch", "-q", "--unshallow")
	expectEqual(t, "deepened", s.formatOrigins("hit"), fmt.Sprintf("%.7s %.7s", second, first))
	clone.RunGit("fetch", "-q", "--depth", "1")
	expectEqual(t, "shallow again", s.formatOrigins("hit"), boundaryOrigins)
}

func TestPartialCloneIsIncompleteUntilFetched(t *testing.T) {
	for _, filter := range []string{"blob:none", "tree:0"} {
		repository, first, second := createTwoCommits(t)
		repository.Commit(files{"src/a.c": "\n" + generateCalls("a")})
		last := repository.Commit(files{"src/a.c": "\n\n" + generateCalls("a")})
		clone := repository.Clone("--filter=" + filter)
		s := openIndexed(t, clone)
		expectEqual(t, filter+", HEAD", s.formatRefs(selectSymbol("hit"), ""), "lib/b.c:3 src/a.c:5")
		expectEqual(t, filter+", an earlier commit", s.formatRefs(selectSymbol("hit", "src"), "HEAD~1"), "incomplete")
		expectEqual(t, filter+", diff", s.formatDiff("hit", Range{From: "HEAD~1", To: "HEAD"}), "incomplete")
		expectEqual(t, filter+", log", s.formatLog(LogQuery{Selection: selectSymbol("hit", "src")}), "incomplete")
		expectEqual(t, filter+", blame", strings.HasSuffix(s.formatOrigins("hit"), "^"+last[:7]+" incomplete"), true)
		clone.RunGit("checkout", "-q", "HEAD~1")
		expectEqual(t, filter+", once fetched", s.formatRefs(selectSymbol("hit", "src"), ""), "src/a.c:4")
		clone.RunGit("log", "-p", "main")
		expectEqual(t, filter+", all fetched", s.formatOrigins("hit"), fmt.Sprintf("%.7s %.7s", second, first))
	}
}

func TestMissingObjects(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	deleteObject := func(name string) {
		hash := repository.RunGit("rev-parse", name)
		checkErrors(t, os.Remove(filepath.Join(repository.Dir, ".git/objects", hash[:2], hash[2:])))
	}
	s := openIndexed(t, repository)
	repository.Commit(files{"src/a.c": "int a;\n"})
	deleteObject("HEAD~1:src/a.c")
	expectEqual(
		t,
		"a blob that was indexed",
		formatRecords(s.Releases(t.Context(),
			ReleasesQuery{Selection: selectSymbol("hit"), Revisions: []string{"HEAD"}}),
			func(r Release) string { return fmt.Sprint(r.Count) }),
		"1",
	)
	deleteObject(first)
	if treesitter.CanParse {
		entries := openRepository(t, repository.Dir, t.TempDir()).Trace(t.Context(), TraceQuery{Symbol: "b_run"})
		expectEqual(t, "a trace", formatRecords(entries, func(e TraceEntry) string {
			return fmt.Sprint(e.Boundary)
		}), "true incomplete")
	}
	expectEqual(t, "a commit", openRepository(t, repository.Dir, t.TempDir()).formatOrigins("hit"),
		"^"+second[:7]+" incomplete")
}

func TestFileOverSizeLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes 100 MB")
	}
	repository, _, _ := createTwoCommits(t)
	large := strings.Repeat("hit \n", lex.MaxFileSize/5+1)
	repository.Commit(files{"large.bin": "\x00" + large, "large.md": large})
	repository.Commit(files{"large.c": large})
	for _, s := range []*testRepository{openRepository(t, repository.Dir, t.TempDir()), openIndexed(t, repository)} {
		expectEqual(t, "binary, and prose", s.formatRefs(selectSymbol("hit"), "HEAD~1"), bothFiles)
		expectEqual(t, "code", s.formatRefs(selectSymbol("hit"), ""), bothFiles+" incomplete")
		expectEqual(t, "code elsewhere", s.formatRefs(selectSymbol("hit", "src"), ""), "src/a.c:3")
	}
}

func TestNonUTF8Paths(t *testing.T) {
	repository := gittest.New(t)
	repository.ImportCommits([]gittest.CommitSpec{{Files: files{"caf\xe9.c": "int hit;\n"}}})
	expectEqual(t, "path",
		formatRecords(openIndexed(t, repository).Refs(t.Context(), RefsQuery{Selection: selectSymbol("hit", "caf?.c")}),
			func(o Occurrence) string { return o.Path + " " + o.PathBase64 }), "caf\xe9.c Y2Fm6S5j")
}

func TestResultsAreCorrectAfterHistoryRewrite(t *testing.T) {
	repository, first, _ := createTwoCommits(t)
	s := openIndexed(t, repository)
	repository.RunGit("reset", "-q", "--hard", first)
	rewritten := repository.Commit(files{"c.c": generateCalls("c")})
	repository.RunGit("reflog", "expire", "--expire=now", "--all")
	repository.RunGit("gc", "-q", "--prune=now")
	expectEqual(t, "log", s.formatLog(LogQuery{Selection: selectSymbol("hit")}),
		fmt.Sprintf("%.7s+1-0 %.7s+1-0", rewritten, first))
	_, err := s.Verify(t.Context(), 10)
	expectEqual(t, "kept", fmt.Sprint(s.mustUpdate().Commits, err), "3 <nil>")
	rebuilt, err := s.Update(t.Context(), UpdateOptions{Rebuild: true})
	expectEqual(t, "dropped", fmt.Sprint(rebuilt.Commits, err), "2 <nil>")
}

func createLinearHistory(t *testing.T, length int) (*gittest.Repo, []string) {
	t.Helper()
	repository, commits := gittest.New(t), make([]gittest.CommitSpec, length)
	for n := range commits {
		if commits[n].Files = (files{"a.c": generateCalls(fmt.Sprint("v", n))}); n > 0 {
			commits[n].Parents = []int{n - 1}
		}
	}
	return repository, repository.ImportCommits(commits)
}

func TestDamageToAnyPageIsRepaired(t *testing.T) {
	repository, _ := createLinearHistory(t, 400)
	expected := openRepository(t, repository.Dir,
		t.TempDir()).formatLog(LogQuery{Selection: selectSymbol("hit"), Strict: true})
	rebuilds := 0
	for page := range 14 {
		dir := t.TempDir()
		openRepository(t, repository.Dir, dir).mustUpdate()
		tables, _ := filepath.Glob(dir + "/*/*.sst")
		data, err := os.ReadFile(tables[0])
		// Flip one bit in each page in turn. A page's key is its section, its number and a version.
		keys := regexp.MustCompile(`(?s)[\x01-\x0f]\x00\x00\x00.\x{fffd}{8}`).FindAllIndex(data, -1)
		data[keys[page][1]+4] ^= 1
		checkErrors(t, err, os.WriteFile(tables[0], data, 0o666))
		s := openRepository(t, repository.Dir, dir)
		if _, err := s.Verify(t.Context(), 0); !errors.Is(err, store.ErrCorrupt) {
			t.Errorf("verify: %v", err)
		}
		expectEqual(t, "the log is the same",
			s.formatLog(LogQuery{Selection: selectSymbol("hit"), Strict: true}) == expected, true)
		if s.hasNotice("damaged") {
			rebuilds++
		}
	}
	expectEqual(t, "some of the damage was detected", rebuilds > 0, true)
}

func TestInterruptedUpdateResumes(t *testing.T) {
	repository, hashes := createLinearHistory(t, 100)
	ctx, cancel := context.WithCancel(t.Context())
	s := openRepository(t, repository.Dir, "")
	s.executor.Index.BatchWeight = 10
	s.options.Progress = func(p Progress) {
		if p.Done > 50 {
			cancel()
		}
	}
	if _, err := s.Update(ctx, UpdateOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if resumed := s.mustUpdate(); resumed.Commits != len(hashes) || resumed.Added > 80 || resumed.Added == 0 {
		t.Errorf("%+v", resumed)
	}
}

func TestWriterBlocksOnlyOtherWriters(t *testing.T) {
	repository, first, _ := createTwoCommits(t)
	dir := t.TempDir()
	s := openRepository(t, repository.Dir, dir)
	s.mustUpdate(first)
	writer, err := store.NewWriter(dir, lex.Fingerprint)
	checkErrors(t, err)
	expectEqual(t, "during a write", s.formatRefs(selectSymbol("hit"), ""), bothFiles)
	waited := false
	s.options.Notice = func(text string) {
		if strings.Contains(text, "waiting") {
			waited = true
			checkErrors(t, writer.Close())
		}
	}
	expectEqual(t, "after waiting", fmt.Sprint(s.mustUpdate().Added, waited), "1 true")
}

var keepIndex = flag.Bool("keep-index", false, "store an index of the current format in testdata")

// Every released format has a directory in testdata. This test must always pass on each of them.
func TestReleasedIndexFormatsRemainUsable(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	if *keepIndex {
		openRepository(t, repository.Dir, fmt.Sprint("../testdata/indexes/format", store.Format)).mustUpdate()
	}
	storedDirs, _ := filepath.Glob("../testdata/indexes/format*")
	expectEqual(t, "stored formats", len(storedDirs), store.Format)
	for _, storedDir := range storedDirs {
		dir := t.TempDir()
		checkErrors(t, os.CopyFS(dir, os.DirFS(storedDir)))
		current, err := os.ReadFile(dir + "/CURRENT")
		checkErrors(t, err)
		s := openRepository(t, repository.Dir, dir)
		expectEqual(t, storedDir, s.formatOrigins("hit"), fmt.Sprintf("%.7s %.7s", second, first))
		isCurrent := strings.Contains(string(current), lex.Fingerprint) &&
			strings.HasSuffix(storedDir, fmt.Sprint(store.Format))
		expectEqual(t, storedDir+" is rebuilt only if it must be", s.hasNotice("rebuilding"), !isCurrent)
		expectEqual(t, storedDir+" is not reported as damaged", s.hasNotice("damaged"), false)
	}
}
