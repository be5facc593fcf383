// Package parallel distributes work over the available cores.
// A panic in a worker is returned as an error, so it fails one query and not the process.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// RunWorkers calls work concurrently, once per core but at most limit times. The first error cancels the rest.
func RunWorkers(ctx context.Context, limit int, work func(ctx context.Context) error) error {
	workerCount := min(limit, runtime.GOMAXPROCS(0))
	if workerCount <= 1 {
		return CatchPanic(func() error { return work(ctx) })
	}
	group, ctx := errgroup.WithContext(ctx)
	for range workerCount {
		group.Go(func() error {
			return CatchPanic(func() error { return work(ctx) })
		})
	}
	return group.Wait()
}

// ForEachChunked calls do for each index in [0, count). A worker claims chunkSize indexes at a time.
func ForEachChunked(ctx context.Context, count, chunkSize int, do func(i int) error) error {
	var claimed atomic.Int64
	return RunWorkers(ctx, count/chunkSize, func(ctx context.Context) error {
		for ctx.Err() == nil {
			end := int(claimed.Add(int64(chunkSize)))
			for i := end - chunkSize; i < min(end, count); i++ {
				if err := do(i); err != nil {
					return err
				}
			}
			if end >= count {
				return nil
			}
		}
		return ctx.Err()
	})
}

// ForEach calls do concurrently for each index in [0, count).
func ForEach(ctx context.Context, count int, do func(i int) error) error {
	return ForEachChunked(ctx, count, 1, do)
}

// The initial and maximum number of results per core that are computed ahead of the consumer.
const (
	initialLookaheadPerCore = 2
	maxLookaheadPerCore     = 32
)

type itemResult[R any] struct {
	value R
	err   error
}

// MapInOrder yields the result of compute for each of items in order, computing ahead concurrently. It stops after the
// first error. No worker is running once the iterator has returned.
func MapInOrder[T, R any](
	ctx context.Context, items []T, compute func(context.Context, T) (R, error),
) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		// Each item has a slot in a ring buffer, and is dispatched only when that slot is free.
		ring := make([]chan itemResult[R], min(len(items), maxLookaheadPerCore*runtime.GOMAXPROCS(0)))
		queue := make(chan int, len(ring))
		for i := range ring {
			ring[i] = make(chan itemResult[R], 1)
		}
		var workers sync.WaitGroup
		for range min(len(items), runtime.GOMAXPROCS(0)) {
			workers.Go(func() {
				for i := range queue {
					ring[i%len(ring)] <- computeItem(ctx, items[i], compute)
				}
			})
		}
		defer func() {
			cancel()
			close(queue)
			workers.Wait()
		}()
		dispatched := 0
		for i := range items {
			// The lookahead grows with the number of results consumed, so that stopping early wastes little work.
			lookahead := min(len(ring), initialLookaheadPerCore*runtime.GOMAXPROCS(0)+i)
			for ; dispatched < min(len(items), i+lookahead); dispatched++ {
				queue <- dispatched
			}
			result := <-ring[i%len(ring)]
			if !yield(result.value, result.err) || result.err != nil {
				return
			}
		}
	}
}

func computeItem[T, R any](ctx context.Context, item T, compute func(context.Context, T) (R, error)) itemResult[R] {
	if err := ctx.Err(); err != nil {
		return itemResult[R]{err: err}
	}
	var result itemResult[R]
	result.err = CatchPanic(func() (err error) {
		result.value, err = compute(ctx, item)
		return err
	})
	return result
}
