package pack

import (
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	// maxCacheBytes is the capacity of the cache. It affects only how often an object is reread.
	maxCacheBytes = 48 << 20
	// minCachedCommitSize is the size below which a commit is cheaper to reread than to cache.
	minCachedCommitSize = 4 << 10
)

type cacheKey struct {
	pack   *packFile
	offset int64
}

// cache is a two-generation LRU cache of objects: when it is full, the older generation is evicted.
// A delta references its base, so the recent generation includes and counts the bases of all its objects.
type cache struct {
	mu            sync.Mutex
	recent, older map[cacheKey]*content
	recentBytes   int
}

func (c *cache) get(loc location) *content {
	key := cacheKey{pack: loc.pack, offset: loc.offset}
	c.mu.Lock()
	defer c.mu.Unlock()
	if object := c.recent[key]; object != nil {
		return object
	}
	object := c.older[key]
	if object != nil {
		c.promote(object)
	}
	return object
}

func (c *cache) put(loc location, object *content) {
	isSmallCommit := object.kind == plumbing.CommitObject && !object.isChunked() && object.size < minCachedCommitSize
	wasFoundByHash := loc.hasCRC // rather than by offset, as a delta base
	if isSmallCommit && wasFoundByHash {
		return // a commit is rarely requested twice
	}
	object.key = cacheKey{pack: loc.pack, offset: loc.offset}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.promote(object)
}

// promote adds object and its delta bases to the recent generation. An uncached base has the zero key.
func (c *cache) promote(object *content) {
	if c.recent == nil || c.recentBytes > maxCacheBytes/2 {
		c.older = c.recent
		c.recent = make(map[cacheKey]*content, len(c.older))
		c.recentBytes = 0
	}
	for current := object; current != nil && c.recent[current.key] != current; current = current.base {
		c.recent[current.key] = current
		c.recentBytes += current.estimateMemory()
	}
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = nil
	c.older = nil
}
