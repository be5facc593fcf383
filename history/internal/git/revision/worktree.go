package revision

import (
	"context"
	"errors"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// ResolveWorkTree returns the working tree's files, including unignored untracked ones. Its Treeish is HEAD, if any.
func (r *Resolver) ResolveWorkTree(ctx context.Context) (snapshot.Snapshot, error) {
	return r.workTree.GetUnsized(struct{}{}, func() (snapshot.Snapshot, error) {
		files, err := r.reader.Git.ListWorkTreeFiles(ctx)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		head, err := r.ResolveTreeish(ctx, "HEAD")
		if errors.Is(err, repo.ErrNoCommits) || errors.Is(err, repo.ErrUnknownRevision) {
			return snapshot.Snapshot{Uncommitted: files}, nil
		}
		return snapshot.Snapshot{Treeish: head, Uncommitted: files}, err
	})
}
