package outline

import (
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// The cache limits affect only performance, never results.
const (
	maxCachedTextSize = 16 << 10 // a larger excerpt rarely recurs
	cacheCapacity     = 48 << 20
	// An entry's size in memory is estimated from its text.
	bytesPerEntry    = 1024
	bytesPerTextByte = 12
	bytesPerNode     = 80
)

// factCache caches the facts of small excerpts. It is cleared when full.
type factCache struct {
	mu      sync.Mutex
	entries map[extract.Input]cacheEntry
	bytes   int
}

type cacheEntry struct {
	facts *extract.Facts
	work  int // the cost of the parse
}

var sharedCache factCache

// getOrParse returns the facts of s. It charges b the same amount on a cache hit as on a miss.
func (c *factCache) getOrParse(s extract.Input, b *treesitter.Budget) (*extract.Facts, error) {
	if len(s.Text) > maxCachedTextSize {
		return s.ParseFacts(b)
	}
	if entry, found := c.getEntry(s); found {
		if !b.TryCharge(entry.work) {
			return nil, treesitter.ErrBudgetExceeded
		}
		return entry.facts, nil
	}
	before := b.Remaining
	f, err := s.ParseFacts(b)
	if err != nil {
		return nil, err
	}
	c.putEntry(s, cacheEntry{facts: f, work: before - b.Remaining})
	return f, nil
}

func (c *factCache) getEntry(s extract.Input) (cacheEntry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, found := c.entries[s]
	return entry, found
}

func (c *factCache) putEntry(s extract.Input, entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.bytes > cacheCapacity {
		c.entries = map[extract.Input]cacheEntry{}
		c.bytes = 0
	}
	c.entries[s] = entry
	c.bytes += bytesPerEntry + bytesPerTextByte*len(s.Text) + bytesPerNode*entry.facts.NodeCount
}
