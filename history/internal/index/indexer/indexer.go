// Package indexer converts commits to postings: the change of a word's count in one file at one commit.
//
// It finds the commits that the index lacks (discover.go), numbers them, parents first (history.go), and lists them
// (plan.go). Then, one batch at a time (batch.go), it diffs each commit's tree with its first parent's (compare.go),
// groups the changed blobs by path (count.go), and counts the words on their changed lines (counter.go, changed.go).
// Each batch becomes a segment (output.go), so an interrupted run resumes after the last one.
//
// A batch has two limits. It ends at a maximum number of changed files; a commit that exceeds it is a batch of its own,
// built in parts. And since files can be of any size, a worker whose counts exceed its memory budget spills them to
// disk. The store merges parts and spilled counts into one segment.
package indexer

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/store"
)

// UnreadableWord is posted once for each unreadable file or directory, instead of its words. It starts with a digit, so
// it is not a symbol.
const UnreadableWord = "0hole"

// Walker adds commits to an index.
type Walker struct {
	Objects repo.Objects
	Shallow map[repo.Hash]bool
	// BatchWeight bounds a batch, in changed files. Zero means the default.
	BatchWeight int
	// CountingMemory limits the bytes of counts that all workers keep in memory. Zero means the default.
	CountingMemory int
	// Progress, if set, receives the number of commits done and found so far. total is final once done is not 0.
	Progress func(done, total int)
	// Trim, if set, is called when the objects read so far are unlikely to be read again.
	Trim func()
	// AfterBatch is called after a batch is appended. It may use the writer, and may run concurrently with Progress.
	AfterBatch func(last bool) error
}

// Walk appends tips and their ancestors to out, and returns the number of new commits. After an error, out may contain
// parts of a batch, and must be cleared or closed.
func (w *Walker) Walk(ctx context.Context, out *store.Writer, tips []repo.Hash) (int, error) {
	spool := out.NewSpool()
	defer spool.Close() // its contents are no longer needed
	commits, err := w.makePlan(ctx, out.Index(), tips, spool)
	if err != nil || commits.total == 0 {
		return 0, err
	}
	batches, err := newBatcher(w, commits, out)
	if err != nil {
		return 0, err
	}
	if err := batches.run(ctx); err != nil {
		return batches.appended, err
	}
	return commits.total, nil
}

func (w *Walker) trimCaches() {
	if w.Trim != nil {
		w.Trim()
	}
}

func (w *Walker) reportProgress(done, total int) {
	if w.Progress != nil {
		w.Progress(done, total)
	}
}
