package commitgraph

import "slices"

// Merge bases are found by marking the commits of each side and propagating the marks to parents, newest commit first.
// A commit with both marks is a merge base. It also propagates the mark belowBase, because its ancestors are common
// ancestors but not best ones.
//
//	0 - 1 - 2      2 is marked fromOne and 3 fromOthers. Both reach 1, which
//	     \         is the base. Then 0 is belowBase, and the search ends.
//	      3

// marks is the bit set of marks that have reached a commit.
type marks uint8

const (
	fromOne marks = 1 << iota
	fromOthers
	belowBase

	fromBoth = fromOne | fromOthers
)

// FindMergeBases returns the best common ancestors of a and any of others, newest first.
func (g *Graph) FindMergeBases(a ID, others ...ID) []ID {
	if len(others) == 0 {
		return nil
	}
	search := mergeBaseSearch{newest: max(a, slices.Max(others))}
	search.addMarks(a, fromOne)
	for _, other := range others {
		search.addMarks(other, fromOthers)
	}
	table := g.getParentTable()
	var bases []ID
	for id := search.newest; search.mayFindMore(); id-- {
		commitMarks := search.visitCommit(id)
		if commitMarks == 0 {
			continue
		}
		if commitMarks == fromBoth {
			bases = append(bases, id)
			commitMarks |= belowBase
		}
		for _, parent := range table.getParents(id) {
			search.addMarks(parent, commitMarks)
		}
	}
	return bases
}

type mergeBaseSearch struct {
	newest  ID
	marks   []marks            // indexed by distance from newest, since merge bases are usually near it
	pending [2 * belowBase]int // the number of unvisited commits with each set of marks; [0] is unused
}

func (s *mergeBaseSearch) addMarks(id ID, added marks) {
	n := int(s.newest - id)
	if n >= len(s.marks) {
		s.marks = append(s.marks, make([]marks, n+1-len(s.marks))...)
	}
	s.pending[s.marks[n]]--
	s.marks[n] |= added
	s.pending[s.marks[n]]++
}

// visitCommit returns the marks of id, which are final once all newer commits have been visited.
func (s *mergeBaseSearch) visitCommit(id ID) marks {
	found := s.marks[s.newest-id]
	s.pending[found]--
	return found
}

// mayFindMore reports whether both sides can still reach a commit other than through a base.
func (s *mergeBaseSearch) mayFindMore() bool {
	sidesMayMeet := s.pending[fromOne] > 0 && s.pending[fromOthers] > 0
	return sidesMayMeet || s.pending[fromBoth] > 0
}

// IsAncestor reports whether id is descendant or one of its ancestors.
func (g *Graph) IsAncestor(id, descendant ID) bool {
	return id <= descendant && slices.Equal(g.FindMergeBases(id, descendant), []ID{id})
}
