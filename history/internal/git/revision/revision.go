// Package revision resolves the revision names of one query to commits, trees and ranges.
//
// A ref such as HEAD may move while the query runs. So each name is resolved once and then
// pinned (memoized): all parts of the query, and any retry of it, use the same commits.
package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
)

// Resolver resolves the names of one query. It is safe for concurrent use.
type Resolver struct {
	reader *snapshot.Reader

	commits     memo.Memo[string, repo.Hash]
	trees       memo.Memo[string, repo.Treeish]
	refs        memo.Memo[string, []repo.Ref]
	uncommitted memo.Memo[bool, map[string]repo.Hash] // keyed by Range.Staged
	workTree    memo.Memo[struct{}, snapshot.Snapshot]
}

// NewResolver returns a resolver that has pinned nothing yet.
func NewResolver(reader *snapshot.Reader) *Resolver { return &Resolver{reader: reader} }

// ResolveCommit resolves the revision name to a commit. An empty name means HEAD.
func (r *Resolver) ResolveCommit(ctx context.Context, name string) (repo.Hash, error) {
	name = cmp.Or(name, "HEAD")
	return r.commits.GetUnsized(name, func() (repo.Hash, error) {
		commit, err := r.reader.Git.ResolveCommit(ctx, name)
		if errors.Is(err, repo.ErrUnknownRevision) && !strings.ContainsAny(name, "~^") {
			return commit, fmt.Errorf("%w%s", err, r.suggestRef(ctx, name))
		}
		return commit, err
	})
}

// ResolveTreeish is ResolveCommit for a revision that may also name a tree.
func (r *Resolver) ResolveTreeish(ctx context.Context, name string) (repo.Treeish, error) {
	commit, commitErr := r.ResolveCommit(ctx, name)
	if commitErr == nil {
		return r.reader.ReadTreeish(commit)
	}
	if !errors.Is(commitErr, repo.ErrUnknownRevision) {
		return repo.Treeish{}, commitErr
	}
	tree, err := r.trees.GetUnsized(name, func() (repo.Treeish, error) {
		return r.reader.Git.ResolveTreeish(ctx, name)
	})
	if errors.Is(err, repo.ErrUnknownRevision) {
		return tree, commitErr // which has the hint
	}
	return tree, err
}

// FindCommitAtDate returns the newest commit on the first-parent chain of commit that is not later than date.
// The revision's name is used in the error if there is none.
func (r *Resolver) FindCommitAtDate(ctx context.Context, name string, commit repo.Hash,
	date time.Time) (repo.Hash, error) {
	var oldest repo.ChainCommit
	for ancestor, err := range r.reader.Git.WalkFirstParents(ctx, commit) {
		if err != nil || ancestor.Date <= date.Unix() {
			return ancestor.Hash, err
		}
		oldest = ancestor
	}
	start := time.Unix(oldest.Date, 0).UTC().Format(time.DateOnly)
	return repo.Hash{}, fmt.Errorf("%w: %s has no commit at or before %s; its history here starts on %s",
		repo.ErrUnknownRevision, cmp.Or(name, "HEAD"), date.Format(time.RFC3339), start)
}
