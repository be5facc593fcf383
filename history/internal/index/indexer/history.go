package indexer

import (
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/store"
)

// history is the commits to index, and their indexed parents. It lives only until the plan is made, but its size is
// proportional to the number of commits, so it is packed: a node has no pointer and no slice.
type history struct {
	pages     []*[nodesPerPage]node // paged, since growing a single slice would double the peak memory
	nodeCount int
	parents   []nodeID // those of the first node, then those of the second, and so on
	// slots is a hash table of the nodes, keyed by commit hash. A slot has a nodeID plus one, or 0 if it is free.
	slots     []nodeID
	isShallow map[nodeID]bool // the nodes at the boundary of a shallow clone
	order     []nodeID        // the new nodes, parents first
}

const nodesPerPage = 1024

// nodeID numbers the nodes in the order found.
type nodeID int32

type node struct {
	hash, tree repo.Hash
	date       int64
	parentsEnd int32 // an index into history.parents; the range starts at the previous node's end
	id         store.CommitID
	state      nodeState
}

type nodeState uint8

const (
	unnumbered nodeState = iota
	waitingForParents
	numbered
	absent // the commit is missing from the repository
)

func (h *history) getNode(n nodeID) *node { return &h.pages[n/nodesPerPage][n%nodesPerPage] }

func (h *history) getParents(n nodeID) []nodeID {
	start := int32(0)
	if n > 0 {
		start = h.getNode(n - 1).parentsEnd
	}
	return h.parents[start:h.getNode(n).parentsEnd]
}

// setParents must be called for each node in order. It adds the parents that have no node yet.
func (h *history) setParents(n nodeID, parents []repo.Hash) {
	for _, parent := range parents {
		h.parents = append(h.parents, h.internNode(parent))
	}
	h.getNode(n).parentsEnd = int32(len(h.parents))
}

// internNode returns the node of the commit hash, adding it if it is new.
func (h *history) internNode(hash repo.Hash) nodeID {
	if h.nodeCount >= len(h.slots)/2 {
		h.grow()
	}
	slot := h.findSlot(hash)
	if *slot == 0 {
		if h.nodeCount%nodesPerPage == 0 {
			h.pages = append(h.pages, new([nodesPerPage]node))
		}
		h.getNode(nodeID(h.nodeCount)).hash = hash
		h.nodeCount++
		*slot = nodeID(h.nodeCount)
	}
	return *slot - 1
}

// findSlot returns the slot that contains hash, or the free slot where it belongs.
func (h *history) findSlot(hash repo.Hash) *nodeID {
	mask := len(h.slots) - 1
	for at := int(hash.Bucket()); ; at++ {
		slot := &h.slots[at&mask]
		if *slot == 0 || h.getNode(*slot-1).hash == hash {
			return slot
		}
	}
}

func (h *history) grow() {
	const minSlots = 64 // any power of two
	h.slots = make([]nodeID, max(minSlots, 2*len(h.slots)))
	for n := range nodeID(h.nodeCount) {
		*h.findSlot(h.getNode(n).hash) = n + 1
	}
}

// assignIDs numbers the new commits, starting at first. The first tipCount nodes are the tips. It goes depth first,
// first parents first, so that the commits of a branch directly precede their merge.
func (h *history) assignIDs(tipCount int, first store.CommitID) error {
	h.order = make([]nodeID, 0, h.nodeCount)
	var stack []nodeID
	for tip := range nodeID(tipCount) {
		stack = append(stack, tip)
		for len(stack) > 0 {
			top := stack[len(stack)-1]
			node := h.getNode(top)
			if node.state == unnumbered {
				node.state = waitingForParents
				if slices.ContainsFunc(h.getParents(top), h.isWaiting) {
					return fmt.Errorf("commit %s: %w", node.hash, repo.ErrCycle)
				}
				stack = h.pushParents(stack, top)
				continue
			}
			stack = stack[:len(stack)-1]
			if node.state == waitingForParents {
				node.id = first + store.CommitID(len(h.order))
				node.state = numbered
				h.order = append(h.order, top)
			}
		}
	}
	return nil
}

// isWaiting reports whether n is on the path from the tip to the node that assignIDs is visiting.
func (h *history) isWaiting(n nodeID) bool { return h.getNode(n).state == waitingForParents }

// pushParents leaves the first parent on top.
func (h *history) pushParents(stack []nodeID, n nodeID) []nodeID {
	for _, parent := range slices.Backward(h.getParents(n)) {
		if h.getNode(parent).state == unnumbered {
			stack = append(stack, parent)
		}
	}
	return stack
}

// newPlannedCommit converts node n, but does not set parentTree.
func (h *history) newPlannedCommit(n nodeID) plannedCommit {
	commit := store.Commit{Hash: h.getNode(n).hash.Bytes(), Date: h.getNode(n).date}
	var unreadable []store.UnreadableObject
	if h.isShallow[n] {
		unreadable = append(unreadable, store.UnreadableObject{Kind: shallowCommit, Hash: commit.Hash})
	}
	for _, p := range h.getParents(n) {
		parent := h.getNode(p)
		switch {
		case parent.state == absent:
			unreadable = append(unreadable, store.UnreadableObject{Kind: missingObject, Hash: parent.hash.Bytes()})
			unreadable = append(unreadable, store.UnreadableObject{Kind: orphanCommit, Hash: commit.Hash})
		case !slices.Contains(commit.Parents, parent.id): // a commit may name a parent twice
			commit.Parents = append(commit.Parents, parent.id)
		}
	}
	return plannedCommit{id: h.getNode(n).id, stored: commit, unreadable: unreadable, tree: h.getNode(n).tree}
}

// findFirstParent returns the first parent of n that is not missing, or nil.
func (h *history) findFirstParent(n nodeID) *node {
	for _, p := range h.getParents(n) {
		if parent := h.getNode(p); parent.state != absent {
			return parent
		}
	}
	return nil
}
