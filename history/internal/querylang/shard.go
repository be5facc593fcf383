package querylang

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// shard is one of count partitions of all words by hash. The zero value contains every word.
type shard struct {
	index, count int
}

// SelectShard returns a copy of s that finds only the words in shard index of count. Each word is in exactly one shard.
// Only Find applies the shard.
func (s *Symbols) SelectShard(index, count int) *Symbols {
	sharded := *s
	sharded.shard = shard{index: index, count: count}
	return &sharded
}

// filterMatches returns the matches whose words are in s.
func (s shard) filterMatches(matches []Match) []Match {
	if s.count <= 1 {
		return matches
	}
	return slices.DeleteFunc(matches, func(m Match) bool {
		return xxhash.Sum64String(m.Word)%uint64(s.count) != uint64(s.index)
	})
}
