package memo

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/symhist/symhist/history/internal/parallel"
)

func TestEachValueIsComputedOnce(t *testing.T) {
	var m Memo[int, int]
	var computeCount atomic.Int32
	err := parallel.ForEach(t.Context(), 1000, func(n int) error {
		square, err := m.GetUnsized(n%10, func() (int, error) {
			computeCount.Add(1)
			return n % 10 * (n % 10), nil
		})
		if square != n%10*(n%10) {
			t.Errorf("the square of %d is %d", n%10, square)
		}
		return err
	})
	if err != nil || computeCount.Load() != 10 {
		t.Errorf("%d computations, %v", computeCount.Load(), err)
	}
}

func TestFullMemoEvictsLeastRecentlyUsed(t *testing.T) {
	var m Memo[int, bool]
	isComputed := func(key int) (computed bool) {
		_, _ = m.Get(key, func() (bool, int, error) {
			computed = true
			return true, defaultMaxBytes / 8, nil
		})
		return computed
	}
	for key := range 40 {
		isComputed(key)
		if isComputed(0) {
			t.Fatalf("the most recently used key was evicted after %d insertions", key)
		}
	}
	if !isComputed(1) || isComputed(39) {
		t.Error("the oldest key is still cached, or the newest was evicted")
	}
}

// addValues looks up the keys in [0, count), whose values have the given size.
func addValues(t *testing.T, m *Memo[int, *[64]byte], count, size int) (last *[64]byte) {
	t.Helper()
	for key := range count {
		var err error
		last, err = m.Get(key, func() (*[64]byte, int, error) { return new([64]byte), size, nil })
		if err != nil {
			t.Fatal(err)
		}
	}
	return last
}

func TestSharedBudgetEvictsFromIdleMemo(t *testing.T) {
	for _, c := range []struct {
		name                 string
		idleSize             int
		busyCount, busySize  int
		passCount            int
		isExpectedToBeCached bool
	}{
		{"within the budget", 10, 5, 10, 1, true},
		{"over the budget", 10, 10, 10, 1, false},
		{"unsized", 0, 10, 10, 1, true},
		{"one oversized value", 10, 1, 1000, 5, true},
	} {
		budget := NewBudget(100)
		idle, busy := &Memo[int, *[64]byte]{Budget: budget}, &Memo[int, *[64]byte]{Budget: budget}
		addValues(t, idle, 1, c.idleSize)
		for range c.passCount {
			addValues(t, busy, c.busyCount, c.busySize)
		}
		if got := idle.Contains(0); got != c.isExpectedToBeCached {
			t.Errorf("%s: Contains(0) = %v, expected %v", c.name, got, c.isExpectedToBeCached)
		}
	}
}

func TestBudgetDoesNotRetainUnusedMemo(t *testing.T) {
	budget := NewBudget(100)
	value := weak.Make(addValues(t, &Memo[int, *[64]byte]{Budget: budget}, 1, 10))
	runtime.GC()
	if value.Value() != nil {
		t.Error("the value of an unreachable Memo was not garbage collected")
	}
	addValues(t, &Memo[int, *[64]byte]{Budget: budget}, 5, 10)
	if len(budget.rotators) != 1 {
		t.Errorf("the budget has %d Memos after a rotation, expected 1", len(budget.rotators))
	}
}

func TestPanicIsReturnedToEveryCaller(t *testing.T) {
	var m Memo[int, *int]
	for range 2 {
		if _, err := m.GetUnsized(0, func() (*int, error) { panic("broken") }); !errors.Is(err, parallel.ErrPanic) {
			t.Error(err)
		}
	}
}
