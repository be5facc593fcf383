package commitgraph

import (
	"slices"
	"sort"
)

// Chain is a first-parent chain, stored as runs of consecutive IDs, newest first.
type Chain []Run

// Run is the commits from First to Last inclusive, each of which is the only parent of the next.
type Run struct{ First, Last ID }

// FindChain returns the first-parent chain of tip. Its cost depends only on the number of linked commits on the chain.
func (g *Graph) FindChain(tip ID) Chain {
	var chain Chain
	older := g.linked
	for {
		// The run extends back to the nearest linked commit. One always exists, since commit 0 has no parent.
		n, isLinked := slices.BinarySearch(older, tip)
		if !isLinked {
			n--
		}
		chain = append(chain, Run{First: older[n], Last: tip})
		parents := g.getLinkParents(n)
		if len(parents) == 0 {
			return chain
		}
		tip = parents[0]
		older = older[:n]
	}
}

// Contains reports whether id is on the chain.
func (c Chain) Contains(id ID) bool {
	n := sort.Search(len(c), func(n int) bool { return c[n].First <= id })
	return n < len(c) && id <= c[n].Last
}

// firstParentTree supports membership tests for all chains. First-parent edges form a tree, which is numbered in
// preorder: the subtree of a commit occupies the positions [position, end).
//
//	0 - 1 - 3        commit    0  1  2  3
//	 \               position  0  1  3  2
//	  2              end       4  3  4  3
//
// So 1 is on the chain of 3, whose position is in [1, 3), but not on the chain of 2.
type firstParentTree struct {
	position, end []uint32
}

func (g *Graph) buildFirstParentTree() *firstParentTree {
	table := g.getParentTable()
	subtreeSizes := make([]uint32, g.commitCount)
	for id := g.commitCount - 1; id >= 0; id-- {
		subtreeSizes[id]++
		if parents := table.getParents(ID(id)); len(parents) > 0 {
			subtreeSizes[parents[0]] += subtreeSizes[id]
		}
	}
	// Until all children of a commit are numbered, its end is the next free position in its subtree.
	t := &firstParentTree{position: make([]uint32, g.commitCount), end: make([]uint32, g.commitCount)}
	var nextRootPosition uint32
	for id := range g.commitCount {
		nextPosition := &nextRootPosition
		if parents := table.getParents(ID(id)); len(parents) > 0 {
			nextPosition = &t.end[parents[0]]
		}
		t.position[id] = *nextPosition
		t.end[id] = *nextPosition + 1
		*nextPosition += subtreeSizes[id]
	}
	return t
}

// IsOnChain reports whether id is on the first-parent chain of tip, which includes tip.
func (g *Graph) IsOnChain(id, tip ID) bool {
	t := g.getFirstParentTree()
	return t.position[id] <= t.position[tip] && t.position[tip] < t.end[id]
}

// GetSubtreeRange returns the preorder range [from, to) of id in the first-parent tree. It contains the from value of
// another commit if and only if id is on that commit's first-parent chain.
func (g *Graph) GetSubtreeRange(id ID) (from, to uint32) {
	t := g.getFirstParentTree()
	return t.position[id], t.end[id]
}
