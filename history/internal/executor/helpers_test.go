package executor

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// incompleteError is the incomplete-result error of a testExecutor.
type incompleteError struct{ warnings []string }

func (e *incompleteError) Error() string { return fmt.Sprintf("incomplete: %q", e.warnings) }

// testExecutor is an Executor that records the notices of its queries and of its index.
type testExecutor struct {
	*Executor
	mu      sync.Mutex
	notices []string
}

func openExecutor(t *testing.T, repository *gittest.Repo, indexDir string) *testExecutor {
	t.Helper()
	git, err := repo.Open(repository.Dir, func(string) string { return "" })
	testrepo.CheckError(t, err)
	x := &testExecutor{}
	recordNotice := func(text string) {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.notices = append(x.notices, text)
	}
	x.Executor = &Executor{
		Git:   git,
		Index: &index.Index{Dir: indexDir, OnProgress: func(index.Progress) {}, OnNotice: recordNotice},
		NewReport: func(context.Context) *diagnostics.Report {
			return &diagnostics.Report{OnNotice: recordNotice, OnPersistentNotice: recordNotice}
		},
		NewIncompleteError: func(warnings []string) error { return &incompleteError{warnings} },
	}
	t.Cleanup(func() { testrepo.CheckError(t, x.Close()) })
	return x
}

// findLocations returns the occurrences that s selects at HEAD as "PATH:LINE:COLUMN", with "?" if unresolved.
func (x *testExecutor) findLocations(ctx context.Context, s Selection) ([]string, error) {
	formatLocations := func(file *occurrences.File) (locations []string) {
		for _, o := range file.Occurrences {
			location := fmt.Sprintf("%s:%d:%d", file.Version.Path, o.Line, o.Column())
			if o.IsUnresolved {
				location += "?"
			}
			locations = append(locations, location)
		}
		return locations
	}
	return collectRecords(x.Stream(ctx, func(e *Execution, emit Emitter[string]) error {
		return e.FindReferences(ctx, RefsQuery{Selection: s}, formatLocations, emit)
	}))
}

// listLogCommits returns the hashes of the commits that added or removed the symbol hit, newest first.
func (x *testExecutor) listLogCommits(ctx context.Context) ([]string, error) {
	q := LogQuery{Symbols: []string{"hit"}}
	return collectRecords(x.Stream(ctx, func(e *Execution, emit Emitter[string]) error {
		return e.Log(ctx, q, func(entry LogEntry) string { return entry.Commit.Hash }, emit)
	}))
}

func collectRecords[T any](stream iter.Seq2[T, error]) (records []T, err error) {
	for record, err := range stream {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func expectEqual[T any](t *testing.T, label string, got, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}
