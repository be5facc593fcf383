// Package commitgraph implements ancestry queries on commits that are numbered in topological order, parents first.
//
// Every ancestor of a commit has a lower ID, so iterating in descending order visits each commit after all of its
// descendants. A linked commit is one whose parents are anything other than the single preceding ID. The first-parent
// chain of a commit is the commit and all those reached from it through first parents.
package commitgraph

import (
	"sync"

	"github.com/symhist/symhist/store"
)

// ID is the number of a commit in topological order.
type ID = store.CommitID

// Graph is the parent relation of all commits. Most commits have the preceding ID as their only parent. Only the
// others, the linked commits, are stored, so a linear history of any length loads in constant time.
type Graph struct {
	commitCount   int
	linked        []ID     // sorted
	parents       []ID     // of the linked commits, concatenated
	parentOffsets []uint32 // the start of each linked commit's parents, followed by len(parents)

	// These tables have an entry per commit, so they are built lazily.
	getParentTable     func() *parentTable
	getFirstParentTree func() *firstParentTree
}

// Load builds a graph of commitCount commits. readLinks calls visit with each linked commit and its parents, in order.
func Load(commitCount int, readLinks func(visit func(ID, []ID)) error) (*Graph, error) {
	g := &Graph{commitCount: commitCount, parentOffsets: []uint32{0}}
	g.getParentTable = sync.OnceValue(g.buildParentTable)
	g.getFirstParentTree = sync.OnceValue(g.buildFirstParentTree)
	err := readLinks(func(id ID, parents []ID) {
		g.linked = append(g.linked, id)
		g.parents = append(g.parents, parents...)
		g.parentOffsets = append(g.parentOffsets, uint32(len(g.parents)))
	})
	return g, err
}

// getLinkParents returns the parents of g.linked[n].
func (g *Graph) getLinkParents(n int) []ID { return g.parents[g.parentOffsets[n]:g.parentOffsets[n+1]] }

// parentTable looks up the parents of any commit in constant time.
type parentTable struct {
	graph     *Graph
	linkIndex []int32 // each commit's index in graph.linked, or notLinked
	ids       []ID    // 0, 1, 2 and so on, so that a list of one parent needs no allocation
}

const notLinked = -1

func (g *Graph) buildParentTable() *parentTable {
	t := &parentTable{graph: g, linkIndex: make([]int32, g.commitCount), ids: make([]ID, g.commitCount)}
	for id := range g.commitCount {
		t.ids[id] = ID(id)
		t.linkIndex[id] = notLinked
	}
	for n, id := range g.linked {
		t.linkIndex[id] = int32(n)
	}
	return t
}

func (t *parentTable) getParents(id ID) []ID {
	if n := t.linkIndex[id]; n != notLinked {
		return t.graph.getLinkParents(int(n))
	}
	return t.ids[id-1 : id]
}

// Parents returns the parents of id. The caller must not modify the slice.
func (g *Graph) Parents(id ID) []ID { return g.getParentTable().getParents(id) }

// MarkAncestors returns a slice indexed by ID that is true for tips and all their ancestors.
func (g *Graph) MarkAncestors(tips ...ID) []bool {
	table := g.getParentTable()
	marked := make([]bool, g.commitCount)
	for _, tip := range tips {
		marked[tip] = true
	}
	for id := g.commitCount - 1; id >= 0; id-- {
		if !marked[id] {
			continue
		}
		for _, parent := range table.getParents(ID(id)) {
			marked[parent] = true
		}
	}
	return marked
}
