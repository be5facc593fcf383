package parallel

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
)

func triggerPanic(i int) int { return []int{}[i] }

func TestWorkerPanicIsReturnedAsError(t *testing.T) {
	for _, count := range []int{1, 100} {
		err := ForEach(t.Context(), count, func(i int) error {
			return CatchFilePanic("a.c", func() error {
				triggerPanic(i)
				return nil
			})
		})
		if !errors.Is(err, ErrPanic) ||
			!strings.HasPrefix(err.Error(), "a.c: internal error in parallel.triggerPanic, line") {
			t.Errorf("%d items: %v", count, err)
		}
	}
}

func TestResultsBeforePanicAreYieldedInOrder(t *testing.T) {
	items := make([]int, 500)
	for n := range items {
		items[n] = n
	}
	panicAt300 := func(_ context.Context, item int) (int, error) {
		if item == 300 {
			triggerPanic(item)
		}
		return item, nil
	}
	next := 0
	for result, err := range MapInOrder(t.Context(), items, panicAt300) {
		isExpected := next < 300 && result == next && err == nil || next == 300 && errors.Is(err, ErrPanic)
		if !isExpected {
			t.Fatalf("result %d is %d, %v", next, result, err)
		}
		next++
	}
	if next != 301 {
		t.Errorf("got %d results, expected 301", next)
	}
}

func TestForEachChunkedVisitsEachIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, 7, 64, 1000} {
		visits := make([]atomic.Int32, count)
		err := ForEachChunked(t.Context(), count, 8, func(i int) error {
			visits[i].Add(1)
			return nil
		})
		for i := range visits {
			if visits[i].Load() != 1 || err != nil {
				t.Fatalf("count %d: index %d was visited %d times; %v", count, i, visits[i].Load(), err)
			}
		}
	}
}
