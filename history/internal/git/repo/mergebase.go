package repo

import (
	"context"
	"errors"
	"slices"
)

// The search starts at both commits, and each propagates a flag to its ancestors, newest first.
// A commit with both flags is a common ancestor. Its ancestors are common too, but not the best,
// and are flagged as stale. The search ends when only stale commits are queued.
//
//	o---1---2---A      2 is reached from A, and 3 from B.
//	     \             1 is reached from both, so it is the merge base,
//	      3---B        and o is stale.

// reachFlags is the set of flags on a commit.
type reachFlags uint8

const (
	fromA reachFlags = 1 << iota
	fromB
	stale
)

// ErrUnrelated is returned for two commits that have no common ancestor.
var ErrUnrelated = errors.New("there is no merge base: the histories are unrelated")

// FindMergeBase returns the newest of the best common ancestors of a and b.
func (r *Repo) FindMergeBase(ctx context.Context, a, b Hash) (Hash, error) {
	candidates, err := r.findCommonAncestors(ctx, a, b)
	if err != nil {
		return Hash{}, err
	}
	if len(candidates) == 0 {
		return Hash{}, r.diagnoseNoMergeBase()
	}
	// Clock skew can order a common ancestor before a better one that descends from it.
	best := candidates[0]
	for _, other := range candidates[1:] {
		common, err := r.findCommonAncestors(ctx, best, other)
		if err != nil {
			return Hash{}, err
		}
		if slices.Contains(common, best) {
			best = other
		}
	}
	return best, nil
}

func (r *Repo) diagnoseNoMergeBase() error {
	shallow, err := r.ReadShallowBoundary()
	if err != nil {
		return err
	}
	if len(shallow) > 0 {
		const hint = "deepen it with git fetch, or give two revisions"
		return errors.New("there is no merge base in this shallow clone; " + hint)
	}
	return ErrUnrelated
}

// findCommonAncestors returns the common ancestors of a and b that were not yet stale when they were found.
func (r *Repo) findCommonAncestors(ctx context.Context, a, b Hash) ([]Hash, error) {
	queue, err := r.newCommitQueue()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(queue.add(a), queue.add(b)); err != nil {
		return nil, err
	}
	flags := map[Hash]reachFlags{a: fromA}
	flags[b] |= fromB
	isActive := func(commit queuedCommit) bool { return flags[commit.hash]&stale == 0 }

	var common []Hash
	for slices.ContainsFunc(queue.pending, isActive) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		commit := queue.popNewest()
		inherited := flags[commit.hash]
		if inherited == fromA|fromB {
			inherited |= stale
			if !slices.Contains(common, commit.hash) {
				common = append(common, commit.hash)
			}
		}
		for _, parent := range commit.parents {
			if flags[parent]&inherited == inherited {
				continue
			}
			flags[parent] |= inherited
			if err := queue.add(parent); err != nil {
				return nil, err
			}
		}
	}
	return common, nil
}
