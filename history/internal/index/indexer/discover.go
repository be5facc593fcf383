package indexer

import (
	"context"
	"errors"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/store"
)

const (
	// minCommitsPerWorker is the number of commits that justifies starting another worker.
	minCommitsPerWorker = 16
	commitsPerReport    = 4096
	// commitsPerTrim bounds memory use, since reading the commits of a long history touches much of its pack.
	commitsPerTrim = 1 << 15
)

// discoverCommits finds and numbers the commits that ix lacks. It reads the history breadth first, one generation of
// parents at a time, so that branches are read in parallel.
func (w *Walker) discoverCommits(ctx context.Context, ix *store.Index, tips []repo.Hash) (*history, error) {
	h := &history{isShallow: map[nodeID]bool{}}
	for _, tip := range tips {
		h.internNode(tip)
	}
	tipCount := h.nodeCount
	var parents [][]repo.Hash // of each node of a generation
	for readCount := 0; readCount < h.nodeCount; {
		first := nodeID(readCount)
		generationSize := h.nodeCount - readCount
		areTips := readCount == 0
		parents = slices.Grow(parents[:0], generationSize)[:generationSize]
		err := parallel.ForEachChunked(ctx, generationSize, minCommitsPerWorker, func(i int) (err error) {
			parents[i], err = w.readNode(ix, h.getNode(first+nodeID(i)), areTips)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, hashes := range parents {
			n := nodeID(readCount)
			if w.Shallow[h.getNode(n).hash] {
				h.isShallow[n] = true
				hashes = nil
			}
			h.setParents(n, hashes)
			readCount++
			if readCount%commitsPerReport == 0 {
				w.reportProgress(0, readCount)
			}
			if readCount%commitsPerTrim == 0 {
				w.trimCaches()
			}
		}
	}
	h.slots = nil // no hash is looked up from here on
	return h, h.assignIDs(tipCount, store.CommitID(ix.Size().Commits))
}

// readNode fills in n, and returns the parents that remain to be visited.
func (w *Walker) readNode(ix *store.Index, n *node, isTip bool) ([]repo.Hash, error) {
	id, isIndexed, err := ix.FindCommit(n.hash.Bytes())
	if err != nil {
		return nil, err
	}
	if isIndexed {
		n.id = id
		n.state = numbered
	}
	if isIndexed && isTip {
		return nil, nil // its tree is read if a new commit turns out to be its child
	}
	links, err := w.Objects.ReadCommitHeader(n.hash)
	if errors.Is(err, repo.ErrMissing) && !isTip {
		n.state = absent
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	n.tree = links.Tree
	n.date = links.Date
	if isIndexed {
		return nil, nil
	}
	return links.Parents, nil
}
