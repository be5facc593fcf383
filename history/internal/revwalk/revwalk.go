// Package revwalk walks history from the newest commit to the oldest, and visits only the commits that its caller adds.
//
// A node is a path at a commit. An item is what the caller follows back: a line, a token, an occurrence or a
// definition. A visit to a node passes each of its items to a node of an ancestor commit, or drops it. The walk ends
// when no node is left.
//
// Commit IDs are in topological order, so nodes are visited by descending ID. A node has then received the items of all
// its descendants, and is visited once however many branches lead to it:
//
//	commit 4   a merge: passes x to commit 3, and y to commit 2
//	commit 3   passes x to commit 1
//	commit 2   passes y to commit 1
//	commit 1   has x and y
package revwalk

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/index"
)

// Node is a path at a commit.
type Node struct {
	Commit index.CommitID
	Path   string
}

// Queue is the unvisited nodes of a walk. Each has a state of type T, in which the caller collects the node's items.
// The zero value is an empty queue.
type Queue[T any] struct {
	entries []entry[T] // sorted by commit, then by path
}

type entry[T any] struct {
	node  Node
	state *T
}

// Add returns the state of node. If node was not in the queue, it is added with a zero state, and isNew is set.
func (q *Queue[T]) Add(node Node) (state *T, isNew bool) {
	n, isQueued := slices.BinarySearchFunc(q.entries, node, func(e entry[T], node Node) int {
		return cmp.Or(cmp.Compare(e.node.Commit, node.Commit), cmp.Compare(e.node.Path, node.Path))
	})
	if !isQueued {
		q.entries = slices.Insert(q.entries, n, entry[T]{node: node, state: new(T)})
	}
	return q.entries[n].state, !isQueued
}

// Drain removes and visits nodes, by descending commit and path, until q is empty, visit fails or ctx is canceled.
// visit may add nodes of older commits.
func (q *Queue[T]) Drain(ctx context.Context, visit func(Node, *T) error) error {
	for len(q.entries) > 0 && ctx.Err() == nil {
		last := len(q.entries) - 1
		newest := q.entries[last]
		q.entries = slices.Delete(q.entries, last, last+1)
		if err := visit(newest.node, newest.state); err != nil {
			return err
		}
	}
	return ctx.Err()
}
