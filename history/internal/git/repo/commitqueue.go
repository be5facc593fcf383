package repo

import (
	"container/heap"
)

// commitQueue is a priority queue of commits, newest first as in git. Ties are broken by insertion order.
type commitQueue struct {
	objects    Objects
	shallow    map[Hash]bool
	pending    commitHeap
	addedCount int
}

type queuedCommit struct {
	hash     Hash
	parents  []Hash
	date     int64
	sequence int
}

func (r *Repo) newCommitQueue() (*commitQueue, error) {
	shallow, err := r.ReadShallowBoundary()
	return &commitQueue{objects: r.Objects, shallow: shallow}, err
}

// add reads and enqueues a commit. A commit on the shallow boundary gets no parents.
func (q *commitQueue) add(hash Hash) error {
	header, err := q.objects.ReadCommitHeader(hash)
	if err != nil {
		return err
	}
	if q.shallow[hash] {
		header.Parents = nil
	}
	q.addedCount++
	heap.Push(&q.pending, queuedCommit{hash: hash, parents: header.Parents, date: header.Date, sequence: q.addedCount})
	return nil
}

func (q *commitQueue) popNewest() queuedCommit { return heap.Pop(&q.pending).(queuedCommit) }

// commitHeap implements heap.Interface.
type commitHeap []queuedCommit

func (h commitHeap) Len() int { return len(h) }

func (h commitHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }

func (h commitHeap) Less(i, j int) bool {
	if h[i].date != h[j].date {
		return h[i].date > h[j].date
	}
	return h[i].sequence < h[j].sequence
}

func (h *commitHeap) Push(commit any) { *h = append(*h, commit.(queuedCommit)) }

func (h *commitHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
