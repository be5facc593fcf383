package commitgraph

import (
	"bytes"
	"container/heap"
	"slices"
)

// SortKey orders unrelated commits. Hash breaks ties, since IDs depend on the order in which commits were indexed.
type SortKey struct {
	Date int64
	Hash []byte
}

// SortNewestFirst returns ids sorted by descending date, with descendants before their ancestors.
//
// This is a topological sort: a commit is ready once all its children are finished, and the newest ready commit is
// next. Commits that are not in ids only propagate the order, so they are finished as soon as they are ready.
func (g *Graph) SortNewestFirst(ids []ID, key func(ID) SortKey) []ID {
	if len(ids) < 2 {
		return ids
	}
	o := topologicalSort{table: g.getParentTable(), key: key, oldest: slices.Min(ids),
		isRequested: make([]bool, g.commitCount)}
	o.countChildren(g.MarkAncestors(ids...))
	for _, id := range ids {
		o.isRequested[id] = true
		if o.pendingChildren[id] == 0 {
			o.pushReady(id)
		}
	}
	ordered := make([]ID, 0, len(ids))
	for len(o.ready) > 0 {
		next := heap.Pop(&o.ready).(datedCommit).id
		ordered = append(ordered, next)
		o.finishCommit(next)
	}
	return ordered
}

type topologicalSort struct {
	table           *parentTable
	key             func(ID) SortKey
	oldest          ID // the lowest requested ID; lower IDs are ignored
	isRequested     []bool
	pendingChildren []int32
	ready           commitHeap
}

func (o *topologicalSort) countChildren(isAncestor []bool) {
	o.pendingChildren = make([]int32, len(isAncestor))
	for id := o.oldest; int(id) < len(isAncestor); id++ {
		if !isAncestor[id] {
			continue
		}
		for _, parent := range o.table.getParents(id) {
			o.pendingChildren[parent]++
		}
	}
}

func (o *topologicalSort) pushReady(id ID) { heap.Push(&o.ready, datedCommit{id: id, key: o.key(id)}) }

// finishCommit decrements the pending count of id's parents, and finishes each that becomes ready but is not requested.
func (o *topologicalSort) finishCommit(id ID) {
	for stack := []ID{id}; len(stack) > 0; {
		child := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, parent := range o.table.getParents(child) {
			o.pendingChildren[parent]--
			switch {
			case o.pendingChildren[parent] > 0 || parent < o.oldest:
			case o.isRequested[parent]:
				o.pushReady(parent)
			default:
				stack = append(stack, parent)
			}
		}
	}
}

type datedCommit struct {
	id  ID
	key SortKey
}

// commitHeap is a heap.Interface with the newest commit on top.
type commitHeap []datedCommit

func (h commitHeap) Len() int      { return len(h) }
func (h commitHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *commitHeap) Push(x any)   { *h = append(*h, x.(datedCommit)) }

func (h commitHeap) Less(i, j int) bool {
	a, b := h[i].key, h[j].key
	if a.Date != b.Date {
		return a.Date > b.Date
	}
	return bytes.Compare(a.Hash, b.Hash) < 0
}

func (h *commitHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
