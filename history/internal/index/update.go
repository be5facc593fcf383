package index

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/store"
)

// updateJob is the parameters of one write to the index.
type updateJob struct {
	tips       []repo.Hash
	wait       bool // for another writer
	rebuild    bool
	corruption *corruption
	// isDoneByAnother, if set, is polled while waiting, and reports whether another writer has done the job.
	isDoneByAnother func() bool
}

// runUpdate returns the number of commits added.
func (a *Access) runUpdate(ctx context.Context, job updateJob) (added int, err error) {
	writer, err := a.acquireWriter(ctx, job)
	if writer == nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()
	err = a.checkAppendable(writer, job)
	if err == nil {
		added, err = a.writeCommits(ctx, writer, job)
	}
	if !requiresRebuild(err) {
		return added, err
	}
	a.index.OnNotice(fmt.Sprintf("%v; rebuilding it", err))
	if err := writer.Clear(); err != nil {
		return 0, err
	}
	return a.writeCommits(ctx, writer, job)
}

// checkAppendable returns nil if job can append to the index that writer opened.
func (a *Access) checkAppendable(writer *store.Writer, job updateJob) error {
	switch err := writer.LoadErr(); {
	case job.rebuild, errors.Is(err, store.ErrNoIndex):
		return nil
	case err != nil:
		return explainOutdated(err)
	case job.corruption.isCurrent():
		return job.corruption.cause
	}
	// Every reader loads the links first, and fails before it can record corruption in them.
	if err := writer.Index().ForEachParentList(func(CommitID, []CommitID) {}); err != nil {
		return err
	}
	return a.checkStaleness(writer.Index())
}

// lockPollInterval is the interval at which a waiting writer retries the lock.
const lockPollInterval = 25 * time.Millisecond

// acquireWriter returns nil, nil if another writer has done the job.
func (a *Access) acquireWriter(ctx context.Context, job updateJob) (*store.Writer, error) {
	for hasWaited := false; ; hasWaited = true {
		writer, err := store.NewWriter(a.index.Dir, a.fingerprint)
		if err == nil {
			return writer, nil
		}
		if errors.Is(err, store.ErrExternalFile) { // err already names the directory
			return nil, err
		}
		if !errors.Is(err, store.ErrBusy) || !job.wait {
			return nil, fmt.Errorf("%s: %w", a.index.Dir, err)
		}
		if !hasWaited {
			a.index.OnNotice(fmt.Sprintf("%v; waiting for it", err))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPollInterval):
		}
		if job.isDoneByAnother != nil && job.isDoneByAnother() {
			return nil, nil
		}
	}
}

func (a *Access) writeCommits(ctx context.Context, writer *store.Writer, job updateJob) (int, error) {
	shallow, err := a.git.ReadShallowBoundary()
	if err != nil {
		return 0, err
	}
	if job.rebuild {
		if err := writer.Clear(); err != nil {
			return 0, err
		}
	}
	var progress Progress
	defer func() {
		progress.Finished = true
		a.index.OnProgress(progress)
	}()
	walker := indexer.Walker{
		Objects: a.git.Objects, Shallow: shallow, BatchWeight: a.index.BatchWeight, Trim: a.git.ReleaseMemory,
	}
	walker.Progress = func(done, total int) {
		progress = Progress{Done: done, Total: total}
		a.index.OnProgress(progress)
	}
	batchCount := 0
	walker.AfterBatch = func(isLast bool) error {
		batchCount++
		return finishBatch(ctx, writer, job, chooseMergeThreshold(batchCount, isLast), isLast)
	}
	return walker.Walk(ctx, writer, job.tips)
}

// The number of similar-sized segments at which they are merged.
const (
	mergeThresholdMidRun      = 32 // during a long run, to avoid repeated merging
	mergeThresholdFinal       = 2  // at the end of a long run, so that queries open few segments
	mergeThresholdIncremental = 4  // after a single batch: an incremental update by a query, which must be fast
)

func chooseMergeThreshold(batchCount int, isLast bool) int {
	switch {
	case !isLast:
		return mergeThresholdMidRun
	case batchCount > 1:
		return mergeThresholdFinal
	}
	return mergeThresholdIncremental
}

// finishBatch also publishes before merging, so that no work is lost if the process is killed while merging. A rebuild
// publishes only at its end, since the old index remains in use until then.
func finishBatch(ctx context.Context, writer *store.Writer, job updateJob, mergeThreshold int, isLast bool) error {
	if !job.rebuild {
		if err := writer.Publish(); err != nil {
			return err
		}
	}
	if err := writer.Compact(ctx, mergeThreshold); err != nil {
		return err
	}
	if job.rebuild && !isLast {
		return nil
	}
	return writer.Publish()
}
