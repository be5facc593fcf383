package indexer

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/store"
)

// output serializes writes to the index. A write uses only one core, so each batch is written in the background while
// the next is built. At most those two are in memory.
type output struct {
	writer     *store.Writer
	background errgroup.Group
	spillMu    sync.Mutex
}

// startWrite waits for the previous write and, unless that failed, starts write in the background.
func (o *output) startWrite(write func(*store.Writer) error) error {
	if err := o.wait(); err != nil {
		return err
	}
	o.background.Go(func() error {
		return parallel.CatchPanic(func() error { return write(o.writer) })
	})
	return nil
}

// wait waits for the background write, and returns the first error of any write.
func (o *output) wait() error { return o.background.Wait() }

// spill writes counts of the current batch. It is safe for concurrent use, but not concurrently with startWrite.
func (o *output) spill(ctx context.Context, words []string, changes []*change) error {
	o.spillMu.Lock()
	defer o.spillMu.Unlock()
	if err := o.wait(); err != nil {
		return err
	}
	return o.writer.AppendCounts(ctx, words, toStoreChanges(changes))
}
