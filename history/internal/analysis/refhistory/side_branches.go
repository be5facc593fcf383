package refhistory

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/symhist/symhist/history/internal/index"
)

// findMergedTracks returns, for each merge, the tracks with postings on its side branches only. The log must visit
// those merges, since a merge that drops a branch's changes has no posting of its own.
//
// It visits commits in topological order, and computes for each the set of its ancestors that have postings. The side
// branches of a merge are the members of a later parent's set that the first parent's set lacks.
func findMergedTracks(
	view *index.View, posted map[index.CommitID][]*Track, isAncestor func(index.CommitID) bool,
) map[index.CommitID][]*Track {
	merged := map[index.CommitID][]*Track{}
	postingCommits := slices.Sorted(maps.Keys(posted)) // set members are indexes into this slice
	if len(postingCommits) == 0 {
		return merged
	}
	sets := newAncestorSets(view, postingCommits[0], isAncestor)
	nextMember := 0
	for id := sets.first; id < sets.end; id++ {
		if !isAncestor(id) {
			continue
		}
		parents := view.Graph.Parents(id)
		var set bitSet
		for n, parent := range parents {
			if n == 0 {
				set = sets.get(parent)
				continue
			}
			branchMembers := sets.get(parent).listDifference(set)
			for _, member := range branchMembers {
				merged[id] = append(merged[id], posted[postingCommits[member]]...)
			}
			set = set.addMembers(branchMembers...)
		}
		if len(merged[id]) > 0 {
			merged[id] = slices.Clone(uniteTracks(merged[id]))
		}
		if nextMember < len(postingCommits) && postingCommits[nextMember] == id {
			set = set.addMembers(nextMember)
			nextMember++
		}
		sets.put(id, parents, set)
	}
	return merged
}

// ancestorSets keeps each commit's set until its last child has been visited.
type ancestorSets struct {
	// No commit before first descends from a posting. Both slices are indexed relative to first.
	first, end index.CommitID
	sets       []bitSet
	lastChild  []index.CommitID
}

func newAncestorSets(view *index.View, first index.CommitID, isAncestor func(index.CommitID) bool) *ancestorSets {
	end := index.CommitID(view.Size().Commits)
	count := end - first
	s := &ancestorSets{first: first, end: end, sets: make([]bitSet, count), lastChild: make([]index.CommitID, count)}
	for id := first; id < end; id++ {
		for _, parent := range view.Graph.Parents(id) {
			if parent >= first && isAncestor(id) {
				s.lastChild[parent-first] = id
			}
		}
	}
	return s
}

func (s *ancestorSets) get(id index.CommitID) bitSet {
	if id < s.first {
		return nil
	}
	return s.sets[id-s.first]
}

func (s *ancestorSets) put(id index.CommitID, parents []index.CommitID, set bitSet) {
	s.sets[id-s.first] = set
	for _, parent := range parents {
		if parent >= s.first && s.lastChild[parent-s.first] == id {
			s.sets[parent-s.first] = nil
		}
	}
}

// bitSet is an immutable set of small integers, so most commits share their parent's.
type bitSet []uint64

const bitsPerWord = 64

// addMembers returns the union of s and members, which must be sorted.
func (s bitSet) addMembers(members ...int) bitSet {
	if len(members) == 0 {
		return s
	}
	result := make(bitSet, max(len(s), members[len(members)-1]/bitsPerWord+1))
	copy(result, s)
	for _, member := range members {
		result[member/bitsPerWord] |= 1 << (member % bitsPerWord)
	}
	return result
}

// listDifference returns the sorted members of s that are not in other.
func (s bitSet) listDifference(other bitSet) []int {
	var members []int
	for n, word := range s {
		if n < len(other) {
			word &^= other[n]
		}
		for ; word != 0; word &= word - 1 {
			members = append(members, bitsPerWord*n+bits.TrailingZeros64(word))
		}
	}
	return members
}
