package memo

import (
	"slices"
	"sync"
	"weak"
)

// defaultMaxBytes is the budget of a Memo that does not share one.
const defaultMaxBytes = 64 << 20

// Budget limits the total size of the values of one or more Memos. It is safe for concurrent use.
//
// A Memo has two generations of entries, and a lookup moves its entry to the recent one. When the recent generations
// total half of the budget, every Memo rotates: it evicts its older generation, and starts a new recent one.
type Budget struct {
	maxBytes int

	mu          sync.Mutex
	recentBytes int
	// rotators has a function for each Memo, which rotates it or reports that it has been garbage collected.
	rotators []func() (isCollected bool)
}

// NewBudget returns a budget of approximately maxBytes.
func NewBudget(maxBytes int) *Budget { return &Budget{maxBytes: maxBytes} }

// register adds m to the Memos that b rotates. The pointer is weak, so b does not retain the values of an unused Memo.
func (b *Budget) register[K comparable, V any](m *Memo[K, V]) {
	pointer := weak.Make(m)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rotators = append(b.rotators, func() bool {
		live := pointer.Value()
		if live != nil {
			live.rotate()
		}
		return live == nil
	})
}

// charge adds size bytes to the recent generation. One value counts as at most half of a generation, since each lookup
// of an oversized value would otherwise cause a rotation.
func (b *Budget) charge(size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recentBytes += min(size, b.maxBytes/4)
	if b.recentBytes >= b.maxBytes/2 {
		b.recentBytes = 0
		b.rotators = slices.DeleteFunc(b.rotators, func(rotate func() bool) bool { return rotate() })
	}
}
