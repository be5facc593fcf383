package revision

import (
	"cmp"
	"context"
	"errors"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// Changeset is the changes of one commit or of a range of commits.
type Changeset struct {
	snapshot.Range
	// MergeParents is set if the changeset is one merge commit. The range then starts at the first parent.
	MergeParents []repo.Hash
}

// ResolveChangeset resolves text: a revision (HEAD if empty) or a range. Both A..B and A...B start at the merge
// base, so the commits added to A since the two diverged are excluded.
func (r *Resolver) ResolveChangeset(ctx context.Context, text string) (Changeset, error) {
	spec := ParseRange(text)
	if spec.To != "" {
		spec.MergeBase = !spec.IsSingleCommit() && spec.From != EmptyTree
		resolved, err := r.ResolveRange(ctx, spec)
		return Changeset{Range: resolved}, err
	}
	name := cmp.Or(text, "HEAD")
	commit, err := r.ResolveCommit(ctx, name)
	if err != nil {
		return Changeset{}, err
	}
	resolved, err := r.ResolveRange(ctx, Range{From: name + singleCommitSuffix, To: name})
	if err != nil {
		return Changeset{}, err
	}
	header, err := r.reader.Git.ReadCommitHeader(commit)
	if len(header.Parents) < 2 {
		return Changeset{Range: resolved}, err
	}
	return Changeset{Range: resolved, MergeParents: header.Parents}, err
}

// FindOctopusBase returns the best common ancestor of all parents, or the zero hash if they are unrelated.
func (r *Resolver) FindOctopusBase(ctx context.Context, parents []repo.Hash) (repo.Hash, error) {
	base := parents[0]
	for _, parent := range parents[1:] {
		var err error
		base, err = r.reader.Git.FindMergeBase(ctx, base, parent)
		if errors.Is(err, repo.ErrUnrelated) {
			return repo.Hash{}, nil
		}
		if err != nil {
			return repo.Hash{}, err
		}
	}
	return base, nil
}
