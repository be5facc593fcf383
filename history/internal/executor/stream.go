package executor

import (
	"context"
	"errors"
	"iter"

	"github.com/symhist/symhist/history/internal/parallel"
)

// maxAttempts limits the retries of a query, in case a rebuilt index is damaged too.
const maxAttempts = 3

var errStopped = errors.New("the caller stopped iterating")

// Stream returns an iterator over the records that run emits. If the index is corrupt, run is retried on a rebuilt
// one. The records already yielded were correct, since every page is checksummed. The retry emits them again in the
// same order, since the execution has pinned its revisions, and they are skipped.
func (x *Executor) Stream[T any](ctx context.Context, run func(*Execution, Emitter[T]) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		sink := &recordSink[T]{yield: yield}
		err := x.execute(ctx, func(e *Execution) (err error) {
			for range maxAttempts {
				err = sink.runAttempt(ctx, e, run)
				if !e.Access.Recover(err) {
					break
				}
			}
			if err != nil {
				return err
			}
			return e.getFinalError()
		})
		if err != nil && !errors.Is(err, errStopped) {
			var zero T
			yield(zero, err)
		}
	}
}

// Run is Stream for a query with a single result, which is also returned with an incomplete-result error.
func (x *Executor) Run[T any](ctx context.Context, run func(*Execution) (T, error)) (result T, err error) {
	emitOne := func(e *Execution, emit Emitter[T]) error {
		record, err := run(e)
		if err != nil {
			return err
		}
		return emit(record)
	}
	for record, err := range x.Stream(ctx, emitOne) {
		if err != nil {
			return result, err
		}
		result = record
	}
	return result, nil
}

// recordSink yields each record of a query exactly once, across attempts.
type recordSink[T any] struct {
	yield        func(T, error) bool
	yieldedCount int
	// isInCaller is set while the caller's loop body is running.
	isInCaller bool
}

// runAttempt calls run once, and returns any panic in it as an error. A panic in the caller's loop body propagates.
func (s *recordSink[T]) runAttempt(
	ctx context.Context, e *Execution, run func(*Execution, Emitter[T]) error,
) (err error) {
	defer func() {
		if s.isInCaller {
			return
		}
		if cause := recover(); cause != nil {
			err = parallel.NewPanicError(cause)
		}
	}()
	emittedCount := 0
	return run(e, func(record T) error {
		emittedCount++
		if emittedCount <= s.yieldedCount {
			return nil
		}
		s.yieldedCount++
		s.isInCaller = true
		shouldContinue := s.yield(record, nil)
		s.isInCaller = false
		if !shouldContinue {
			return errStopped
		}
		return ctx.Err()
	})
}
