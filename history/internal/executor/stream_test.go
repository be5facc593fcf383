package executor

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/store"
	"github.com/symhist/symhist/testdata/gittest"
)

// createTwoCommits returns a repository in which each commit adds a file with the symbol hit, and the commits' hashes,
// newest first.
func createTwoCommits(t *testing.T) (*gittest.Repo, []string) {
	t.Helper()
	repository := gittest.New(t)
	first := repository.Commit(gittest.Files{"a.c": "int a = hit;\n"})
	return repository, []string{repository.Commit(gittest.Files{"b.c": "int b = hit;\n"}), first}
}

func TestStreamRetriesOnlyAfterCorruption(t *testing.T) {
	repository, _ := createTwoCommits(t)
	errOther := errors.New("another error")
	for _, c := range []struct {
		name string
		// errs are the results of the attempts. Attempt n, from 1, emits the records 1 to n.
		errs            []error
		usesIndex       bool
		expectedRecords []int
		expectedErr     error
	}{
		{"no error", []error{nil}, true, []int{1}, nil},
		{"another error", []error{errOther}, true, []int{1}, errOther},
		{"corruption once", []error{store.ErrCorrupt, nil}, true, []int{1, 2}, nil},
		{"corruption without a view", []error{store.ErrCorrupt}, false, []int{1}, store.ErrCorrupt},
		{
			"corruption in every attempt", slices.Repeat([]error{store.ErrCorrupt}, maxAttempts), true,
			[]int{1, 2, 3}, store.ErrCorrupt,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := openExecutor(t, repository, t.TempDir())
			var emitted []int
			records, err := collectRecords(x.Stream(t.Context(), func(e *Execution, emit Emitter[int]) error {
				if c.usesIndex {
					_, _, err := e.requireView(t.Context(), Revision{})
					testrepo.CheckError(t, err)
				}
				emitted = append(emitted, len(emitted)+1)
				testrepo.CheckError(t, emit.Records(emitted))
				return c.errs[len(emitted)-1]
			}))
			expectEqual(t, "records", records, c.expectedRecords)
			expectEqual(t, "attempt count", len(emitted), len(c.errs))
			if !errors.Is(err, c.expectedErr) {
				t.Errorf("got error %v, expected %v", err, c.expectedErr)
			}
		})
	}
}

func TestRetryUsesRevisionsOfFirstAttempt(t *testing.T) {
	repository, hashes := createTwoCommits(t)
	var heads []string
	_, err := openExecutor(t, repository, t.TempDir()).Run(t.Context(), func(e *Execution) (int, error) {
		view, ids, err := e.requireView(t.Context(), Revision{})
		testrepo.CheckError(t, err)
		head, err := e.LoadIndexedCommit(view, ids[0])
		if heads = append(heads, head.Hash); len(heads) == 1 {
			repository.Commit(gittest.Files{"c.c": "int c;\n"})
			return 0, store.ErrCorrupt
		}
		return 0, err
	})
	testrepo.CheckError(t, err)
	expectEqual(t, "HEAD in each attempt", heads, []string{hashes[0], hashes[0]})
}

func TestQueryRebuildsCorruptIndexButVerifyDoesNot(t *testing.T) {
	repository, hashes := createTwoCommits(t)
	indexDir := t.TempDir()
	_, err := openExecutor(t, repository, indexDir).listLogCommits(t.Context())
	testrepo.CheckError(t, err)
	tables, err := filepath.Glob(filepath.Join(indexDir, "*", "*.sst"))
	testrepo.CheckError(t, err)
	table, err := os.ReadFile(tables[0])
	testrepo.CheckError(t, err)
	hash, err := hex.DecodeString(hashes[0])
	testrepo.CheckError(t, err)
	table[bytes.Index(table, hash)] ^= 1
	testrepo.CheckError(t, os.WriteFile(tables[0], table, 0o666))

	x := openExecutor(t, repository, indexDir)
	if _, err := x.Verify(t.Context(), 1); !errors.Is(err, store.ErrCorrupt) {
		t.Fatalf("Verify returned %v, expected %v", err, store.ErrCorrupt)
	}
	commits, err := x.listLogCommits(t.Context())
	testrepo.CheckError(t, err)
	expectEqual(t, "commits", commits, hashes)
	_, err = x.Verify(t.Context(), 1)
	testrepo.CheckError(t, err)
}

func TestQueryRebuildsStaleIndex(t *testing.T) {
	repository, hashes := createTwoCommits(t)
	clone := repository.Clone("--depth=1")
	x := openExecutor(t, clone, t.TempDir())
	commits, err := x.listLogCommits(t.Context())
	testrepo.CheckError(t, err)
	expectEqual(t, "commits of the shallow clone", commits, hashes[:1])
	clone.RunGit("fetch", "-q", "--unshallow")
	commits, err = x.listLogCommits(t.Context())
	testrepo.CheckError(t, err)
	expectEqual(t, "commits of the full clone", commits, hashes)
}

func TestMissingBlobMakesResultIncomplete(t *testing.T) {
	repository, _ := createTwoCommits(t)
	testrepo.DeleteObject(t, repository, "HEAD:a.c")
	locations, err := openExecutor(t, repository, t.TempDir()).findLocations(t.Context(),
		Selection{Symbols: []string{"hit"}})
	expectEqual(t, "locations", locations, []string{"b.c:1:9"})
	incomplete, ok := errors.AsType[*incompleteError](err)
	if !ok || len(incomplete.warnings) != 1 || !strings.HasPrefix(incomplete.warnings[0], "a.c") {
		t.Errorf("got error %v, expected one warning about a.c", err)
	}
}

func TestRunReturnsResultWithWarningsButNotWithError(t *testing.T) {
	repository, _ := createTwoCommits(t)
	x := openExecutor(t, repository, t.TempDir())
	for _, c := range []struct {
		name           string
		warning        string
		err            error
		expectedResult int
		expectedErr    string
	}{
		{"a notice", "", nil, 7, ""},
		{"a warning", "a.c is missing", nil, 7, `incomplete: ["a.c is missing"]`},
		{"a warning and an error", "a.c is missing", ErrNotFound, 0, "not found"},
	} {
		result, err := x.Run(t.Context(), func(e *Execution) (int, error) {
			e.Reader.Report.AddNotice("a notice")
			if c.warning != "" {
				e.Reader.Report.AddWarning("%s", c.warning)
			}
			return 7, c.err
		})
		message := ""
		if err != nil {
			message = err.Error()
		}
		expectEqual(t, c.name+": result", result, c.expectedResult)
		expectEqual(t, c.name+": error", message, c.expectedErr)
	}
}

func TestCancellationEndsStream(t *testing.T) {
	repository, _ := createTwoCommits(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	emitAll := func(_ *Execution, emit Emitter[int]) error { return emit.Records([]int{1, 2, 3}) }
	var records []int
	var finalErr error
	for record, err := range openExecutor(t, repository, t.TempDir()).Stream(ctx, emitAll) {
		if finalErr = err; err == nil {
			records = append(records, record)
		}
		cancel()
	}
	expectEqual(t, "records", records, []int{1})
	if !errors.Is(finalErr, context.Canceled) {
		t.Errorf("got error %v, expected %v", finalErr, context.Canceled)
	}
}

func TestBreakStopsQueryWithoutError(t *testing.T) {
	repository, _ := createTwoCommits(t)
	var built []int
	emitEach := func(e *Execution, emit Emitter[int]) error {
		e.Reader.Report.AddWarning("a warning, which must not be yielded after the break")
		return emit.Each([]int{1, 2, 3}, func(n int) (int, error) {
			built = append(built, n)
			return n, nil
		})
	}
	for _, err := range openExecutor(t, repository, t.TempDir()).Stream(t.Context(), emitEach) {
		testrepo.CheckError(t, err)
		break
	}
	expectEqual(t, "built records", built, []int{1})
}

func TestPanicIsErrorAndClosedExecutorRejectsQueries(t *testing.T) {
	repository, _ := createTwoCommits(t)
	x := openExecutor(t, repository, t.TempDir())
	panicInQuery := func(*Execution) (int, error) { panic("in the query") }
	if _, err := x.Run(t.Context(), panicInQuery); !errors.Is(err, parallel.ErrPanic) {
		t.Errorf("got error %v, expected %v", err, parallel.ErrPanic)
	}
	testrepo.CheckError(t, x.Close()) // it would block if the query were still registered
	if _, err := x.Run(t.Context(), panicInQuery); !errors.Is(err, ErrClosed) {
		t.Errorf("got error %v, expected %v", err, ErrClosed)
	}
}
