// Package memo memoizes computed values within a memory budget.
package memo

import (
	"sync"

	"github.com/symhist/symhist/history/internal/parallel"
)

// Memo computes the value of each key once, even under concurrent calls. It evicts the least recently used values to
// stay within its Budget. The zero value is ready to use.
type Memo[K comparable, V any] struct {
	// Budget may be set before the first use, to share it with other Memos. If it is nil, the Memo has its own.
	Budget *Budget

	registerOnce  sync.Once
	mu            sync.Mutex
	recent, older map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
	size  int
	err   error
}

// Get returns the cached result of compute for key. compute also returns the value's size in bytes. If compute
// panics, the error wraps parallel.ErrPanic and the value is zero, so a caller must check the error even if compute
// returns none.
func (m *Memo[K, V]) Get(key K, compute func() (V, int, error)) (V, error) {
	e, wasRecent := m.getOrCreateEntry(key)
	e.once.Do(func() {
		// A panic becomes the entry's error, so that other callers do not receive an uninitialized value.
		e.err = parallel.CatchPanic(func() (err error) {
			e.value, e.size, err = compute()
			return err
		})
	})
	if !wasRecent && e.size > 0 {
		m.registerOnce.Do(func() {
			if m.Budget == nil {
				m.Budget = NewBudget(defaultMaxBytes)
			}
			m.Budget.register(m)
		})
		m.Budget.charge(e.size)
	}
	return e.value, e.err
}

// GetUnsized is Get for a value of negligible size. A Memo that contains only such values never evicts.
func (m *Memo[K, V]) GetUnsized(key K, compute func() (V, error)) (V, error) {
	return m.Get(key, func() (V, int, error) {
		value, err := compute()
		return value, 0, err
	})
}

// Contains reports whether the value of key is cached or being computed.
func (m *Memo[K, V]) Contains(key K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.recent[key] != nil || m.older[key] != nil
}

func (m *Memo[K, V]) getOrCreateEntry(key K) (e *entry[V], wasRecent bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e, ok := m.recent[key]; ok {
		return e, true
	}
	if m.recent == nil {
		m.recent = map[K]*entry[V]{}
	}
	e = m.older[key]
	if e == nil {
		e = &entry[V]{}
	}
	m.recent[key] = e
	return e, false
}

func (m *Memo[K, V]) rotate() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.older, m.recent = m.recent, nil
}
