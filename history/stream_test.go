package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/testdata/gittest"
)

// createOneFilePerCommit returns a history in which the nth commit adds the nth file, with one occurrence.
func createOneFilePerCommit(t *testing.T, length int) *gittest.Repo {
	t.Helper()
	var stream strings.Builder
	for n := range length {
		text := fmt.Sprintf("int v%d = hit;\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Tester <tester@example.com> %d +0000\ndata 0\n", n)
		fmt.Fprintf(&stream, "M 644 inline d%02d/f%04d.c\ndata %d\n%s\n", n/32, n, len(text), text)
	}
	repository := gittest.New(t)
	repository.RunGitWithInput(stream.String(), "fast-import", "--quiet")
	return repository
}

// corruptCommitPage corrupts the index page that contains hash.
func corruptCommitPage(t *testing.T, indexDir string, hash []byte) {
	t.Helper()
	tables, err := filepath.Glob(indexDir + "/*/*.sst")
	checkErrors(t, err)
	data, err := os.ReadFile(tables[0])
	checkErrors(t, err)
	data[strings.Index(string(data), string(hash))] ^= 1
	checkErrors(t, os.WriteFile(tables[0], data, 0o666))
}

func TestMidStreamRebuildNeitherRepeatsRecordsNorMixesCommits(t *testing.T) {
	const length, damagedAt = 1000, 700 // in a page of commits that only this commit's origin needs
	repository, dir := createOneFilePerCommit(t, length), t.TempDir()
	query := BlameQuery{Selection: selectSymbol("hit")}
	expected, err := collectRecords(openRepository(t, repository.Dir, dir).Blame(t.Context(), query))
	checkErrors(t, err)
	var hash []byte
	_, err = fmt.Sscanf(expected[damagedAt].Origin.Hash, "%x", &hash)
	checkErrors(t, err)
	corruptCommitPage(t, dir, hash)

	s := openRepository(t, repository.Dir, dir)
	var got []Blamed
	beforeRebuild := 0
	for found, err := range s.Blame(t.Context(), query) {
		checkErrors(t, err)
		if len(got) == 0 {
			repository.RunGit("update-ref", "refs/heads/main", "main~100")
		}
		if !s.hasNotice("rebuilding") {
			beforeRebuild++
		}
		got = append(got, found)
	}
	expectEqual(t, "the rebuild occurred mid-stream", 0 < beforeRebuild && beforeRebuild < len(got), true)
	expectEqual(t, "records", len(got), length)
	expectEqual(t, "records equal those of an intact index", encodeJSON(t, got) == encodeJSON(t, expected), true)
}

func TestCloseWaitsForQueriesAndRejectsLaterOnes(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	repository.RunGit("gc", "-q")
	s := openIndexed(t, repository)
	var isDone atomic.Bool
	wasDoneAtClose := make(chan bool)
	var paths []string
	for found, err := range s.Blame(t.Context(), BlameQuery{Selection: selectSymbol("hit")}) {
		checkErrors(t, err)
		if len(paths) == 0 {
			go func() { wasDoneAtClose <- s.Close() == nil && isDone.Load() }()
			for !errors.Is(err, ErrClosed) { // until Close has begun
				_, err = s.Resolve(t.Context(), Revision{})
			}
		}
		paths = append(paths, found.Path)
		isDone.Store(len(paths) == 2)
	}
	expectEqual(t, "the query was complete when Close returned", <-wasDoneAtClose, true)
	if maps, err := os.ReadFile("/proc/self/maps"); err == nil {
		expectEqual(t, "a file of the repository is still mapped", strings.Contains(string(maps), repository.Dir),
			false)
	}
}

func TestQueryPanicIsErrorAndCallerPanicPropagates(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	s := openIndexed(t, repository)
	panickingCtx := WithNotices(t.Context(), func(string) { panic("in the query") })
	_, err := collectRecords(s.Refs(panickingCtx, RefsQuery{Selection: selectSymbol("hit", "nowhere")}))
	expectEqual(t, "an error", errors.Is(err, parallel.ErrPanic), true)
	expectEqual(t, "the next query", s.formatRefs(selectSymbol("hit"), ""), bothFiles)

	defer func() { expectEqual(t, "the caller's panic", recover(), any("in the loop")) }()
	for _, err := range s.Refs(t.Context(), RefsQuery{Selection: selectSymbol("hit")}) {
		checkErrors(t, err)
		panic("in the loop")
	}
}

func TestWarningsAreDeliveredWhenCallerStopsEarly(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	hash := repository.RunGit("rev-parse", "HEAD:lib/b.c")
	checkErrors(t, os.Remove(filepath.Join(repository.Dir, ".git/objects", hash[:2], hash[2:])))
	var reasons []string
	ctx := WithGaps(t.Context(), func(reason string) { reasons = append(reasons, reason) })
	for _, err := range openRepository(t, repository.Dir, "").Refs(ctx, RefsQuery{Selection: selectSymbol("hit")}) {
		checkErrors(t, err)
		break
	}
	namesMissingFile := func(reason string) bool { return strings.HasPrefix(reason, "lib/b.c") }
	expectEqual(t, "warning received", slices.ContainsFunc(reasons, namesMissingFile), true)
}

func TestQueryReportsProgress(t *testing.T) {
	repository, _, _ := createTwoCommits(t)
	s := openIndexed(t, repository)
	var reports sync.Map
	ctx := WithProgress(t.Context(), func(p QueryProgress) { reports.Store(p, nil) })
	checkErrors(t, drainRecords(s.Refs(ctx, RefsQuery{Selection: selectSymbol("hit")})),
		drainRecords(s.Log(ctx, LogQuery{Selection: selectSymbol("hit")})))
	for _, unit := range []string{"files", "commits"} {
		_, isReported := reports.Load(QueryProgress{Done: 2, Total: 2, Unit: unit})
		expectEqual(t, unit, isReported, true)
	}
}
