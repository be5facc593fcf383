package occurrences

import (
	"fmt"
	"sync/atomic"
)

// Pairing keeps the occurrences of all changed files in memory. Only equal words are paired, so if there are too many,
// the words can be split into shards that are paired in separate passes. Each pass rereads the files.

// TooManyError is returned by Pair if the files have more than PairOptions.MaxOccurrences occurrences.
type TooManyError struct {
	// ShardCount is the number of shards needed for each to stay approximately within the limit.
	ShardCount int
}

func (e *TooManyError) Error() string {
	return fmt.Sprintf("too many occurrences: pairing requires %d shards", e.ShardCount)
}

// WithShard returns a finder for the shard with the given index among count shards of the words.
func (f *Finder) WithShard(index, count int) *Finder {
	selection := f.Selection
	selection.Symbols = selection.Symbols.SelectShard(index, count)
	return newFinder(f.Cache, selection, f.appliesQualifiers)
}

// occurrenceCounter counts the occurrences in the files opened for a pairing. It is safe for concurrent use.
type occurrenceCounter struct {
	// limit is 0 if there is none.
	limit int
	count atomic.Int64
}

// addFile counts file, and reports whether the total is within the limit.
func (c *occurrenceCounter) addFile(file changedFile) bool {
	count := c.count.Add(int64(len(file.before.Occurrences) + len(file.after.Occurrences)))
	return c.limit == 0 || count <= int64(c.limit)
}

// checkLimit returns a *TooManyError if the total exceeds the limit.
func (c *occurrenceCounter) checkLimit() error {
	count := int(c.count.Load())
	if c.limit == 0 || count <= c.limit {
		return nil
	}
	return &TooManyError{ShardCount: 1 + (count-1)/c.limit}
}
