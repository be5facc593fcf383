package executor

import (
	"context"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/parallel"
)

// Emitter receives the records of a query, in order. The query must stop if it returns an error.
type Emitter[T any] func(T) error

// WithConversion returns an emitter that passes convert(item) to emit.
func (emit Emitter[T]) WithConversion[I any](convert func(I) T) Emitter[I] {
	return func(item I) error { return emit(convert(item)) }
}

// Records emits each of records.
func (emit Emitter[T]) Records(records []T) error {
	return emit.Each(records, func(record T) (T, error) { return record, nil })
}

// Each emits the record that build returns for each of items.
func (emit Emitter[T]) Each[I any](items []I, build func(I) (T, error)) error {
	for _, item := range items {
		record, err := build(item)
		if err != nil {
			return err
		}
		if err := emit(record); err != nil {
			return err
		}
	}
	return nil
}

// InOrder calls build for each of items concurrently, and emits the records in the order of items.
func (emit Emitter[T]) InOrder[I any](
	ctx context.Context, items []I, build func(context.Context, I) ([]T, error),
) error {
	for records, err := range parallel.MapInOrder(ctx, items, build) {
		if err != nil {
			return err
		}
		if err := emit.Records(records); err != nil {
			return err
		}
	}
	return nil
}

// wrapWithProgress returns a function that calls work, and reports each call as one unit of progress out of total.
func (e *Execution) wrapWithProgress[I, T any](
	total int, unit diagnostics.Unit, work func(context.Context, I) (T, error),
) func(context.Context, I) (T, error) {
	advance := e.report.StartProgress(total, unit)
	return func(ctx context.Context, item I) (T, error) {
		defer advance(1)
		return work(ctx, item)
	}
}
