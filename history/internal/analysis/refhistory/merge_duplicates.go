package refhistory

import (
	"context"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// ancestor is an occurrence at a merge base.
type ancestor struct {
	base index.CommitID
	key  occurrences.Key
}

// findDuplicated returns the second copies of occurrences that the base and each parent had once.
//
// Each copy has a match in one parent, so neither is new by itself. But if they come from different parents and have
// the same ancestor, the merge duplicated it.
func (m *merge) findDuplicated(ctx context.Context, parentDiffs []comparison) ([]occurrences.Pair, error) {
	pending := listAddedToAnyParent(parentDiffs)
	total := len(pending)
	firstDescendants := map[ancestor]occurrences.Key{}
	var copies []occurrences.Pair
	for n, parentDiff := range parentDiffs {
		var descendants []occurrences.Pair
		descendants, pending = splitByParent(pending, parentDiff)
		if len(descendants) == total { // all come from this parent, so the bases need not be read
			continue
		}
		for _, descendant := range descendants {
			key := descendant.New.Key()
			ancestors, err := m.findAncestors(ctx, n, key, parentDiff)
			if err != nil {
				return nil, err
			}
			isCopy := false
			for _, origin := range ancestors {
				first, hasDescendant := firstDescendants[origin]
				if !hasDescendant {
					firstDescendants[origin] = key
				} else if !parentDiff.hasMatch(first) { // otherwise this parent already had both
					isCopy = true
				}
			}
			if isCopy {
				copies = append(copies, descendant)
			}
		}
	}
	return copies, nil
}

// listAddedToAnyParent returns, as additions, the merge's occurrences that at least one parent lacks.
func listAddedToAnyParent(parentDiffs []comparison) []occurrences.Pair {
	var added []occurrences.Pair
	isListed := map[occurrences.Key]bool{}
	for _, parentDiff := range parentDiffs {
		for _, pair := range parentDiff.pairs {
			if pair.Kind == diff.Added && !isListed[pair.New.Key()] {
				isListed[pair.New.Key()] = true
				added = append(added, pair)
			}
		}
	}
	return added
}

// splitByParent partitions pairs by whether the parent has a match for the new side.
func splitByParent(pairs []occurrences.Pair, parentDiff comparison) (matched, rest []occurrences.Pair) {
	for _, pair := range pairs {
		if parentDiff.hasMatch(pair.New.Key()) {
			matched = append(matched, pair)
		} else {
			rest = append(rest, pair)
		}
	}
	return matched, rest
}

// findAncestors follows the merge's occurrence key through parent n to the bases that have it.
func (m *merge) findAncestors(ctx context.Context, n int, key occurrences.Key,
	parentDiff comparison) ([]ancestor, error) {
	inParent, _ := parentDiff.findMatch(key)
	var ancestors []ancestor
	for _, base := range m.bases[n] {
		baseDiff, err := m.compareCommits(ctx, base, m.parents[n])
		if err != nil {
			return nil, err
		}
		if inBase, ok := baseDiff.findMatch(inParent); ok {
			ancestors = append(ancestors, ancestor{base: base, key: inBase})
		}
	}
	return ancestors, nil
}
