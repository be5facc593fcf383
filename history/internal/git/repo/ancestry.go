package repo

import (
	"context"
	"fmt"
	"iter"
)

// WalkAncestors yields tip and all its ancestors, newest first. It needs no index.
func (r *Repo) WalkAncestors(ctx context.Context, tip Hash) iter.Seq2[Hash, error] {
	return func(yield func(Hash, error) bool) {
		if err := r.visitAncestors(ctx, tip, func(hash Hash) bool { return yield(hash, nil) }); err != nil {
			yield(Hash{}, err)
		}
	}
}

// visitAncestors stops when visit returns false.
func (r *Repo) visitAncestors(ctx context.Context, tip Hash, visit func(Hash) bool) error {
	queue, err := r.newCommitQueue()
	if err != nil {
		return err
	}
	if err := queue.add(tip); err != nil {
		return err
	}
	seen := map[Hash]bool{}
	for len(queue.pending) > 0 {
		commit := queue.popNewest()
		if !visit(commit.hash) {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, parent := range commit.parents {
			if seen[parent] {
				continue
			}
			seen[parent] = true
			if err := queue.add(parent); err != nil {
				return err
			}
		}
	}
	return nil
}

// WalkFirstParents yields the first-parent chain of tip, up to a root commit or the shallow boundary.
func (r *Repo) WalkFirstParents(ctx context.Context, tip Hash) iter.Seq2[ChainCommit, error] {
	return func(yield func(ChainCommit, error) bool) {
		shallow, err := r.ReadShallowBoundary()
		seen := map[Hash]bool{}
		for hash := tip; err == nil; {
			var header CommitHeader
			if header, err = r.ReadCommitHeader(hash); err != nil {
				break
			}
			commit := ChainCommit{Hash: hash, Date: header.Date, IsShallow: shallow[hash] && len(header.Parents) > 0}
			if !yield(commit, nil) || commit.IsShallow || len(header.Parents) == 0 {
				return
			}
			if r.ReplacementDigest != "" { // only a replace ref or a graft can form a cycle
				seen[hash] = true
			}
			hash, err = header.Parents[0], ctx.Err()
			if seen[hash] {
				err = fmt.Errorf("commit %s: %w", hash, ErrCycle)
			}
		}
		yield(ChainCommit{}, err)
	}
}

// ChainCommit is a commit on a first-parent chain.
type ChainCommit struct {
	Hash Hash
	Date int64 // committer date
	// IsShallow is set if the commit is on the shallow boundary: its parents are not in the clone.
	IsShallow bool
}
