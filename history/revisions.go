package history

import (
	"context"
	"slices"
	"time"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/revision"
)

// Revision names a commit.
type Revision struct {
	// Name is any git revision. It defaults to HEAD.
	Name string
	// At, unless it is zero, selects the last first-parent commit of Name that was committed at or before that time.
	At time.Time
	// WorkTree selects the files on disk, including untracked files that git does not ignore. It cannot be combined
	// with Name or At. Blame supports it, as do the queries that need no history, such as Refs, Defs and Search.
	WorkTree bool
}

// EmptyTree is git's name for the tree with no files. It may be used as the From of a Range.
const EmptyTree = revision.EmptyTree

// Range names two snapshots to compare.
type Range struct {
	// From is a revision or a tree. It defaults to HEAD. "REV^!" is the state before that commit.
	From string
	// To is a revision or a tree. It defaults to the work tree or, if Staged is set, to the staged files.
	To     string
	Staged bool
	// MergeBase starts from the merge base of From and To, as A...B does.
	MergeBase bool
}

// ParseRange parses "A..B", "A...B", "A^!", or "A" alone, as git diff does.
func ParseRange(text string) Range { return Range(revision.ParseRange(text)) }

// ParseDate parses a date such as "2024-05-17", "2024-05-17T09:30:00+02:00" or "3 weeks ago". The default time zone is
// UTC. It returns the first and the last second that text covers, which differ if it names a whole day, month or year.
func ParseDate(text string) (first, last time.Time, err error) {
	return revision.ParseDate(text, time.Now().UTC())
}

// Resolve returns the commit that rev names.
func (r *Repository) Resolve(ctx context.Context, rev Revision) (Commit, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (Commit, error) {
		hash, err := e.ResolveCommit(ctx, executor.Revision(rev))
		if err != nil {
			return Commit{}, err
		}
		commit, err := e.LoadCommit(hash)
		return Commit(commit), err
	})
}

// RefNames returns the names of the branches, including remote ones, and of the tags, each in version order.
func (r *Repository) RefNames(ctx context.Context) (branches, tags []string, err error) {
	byPrefix, err := r.executor.Run(ctx, func(e *executor.Execution) (map[string][]string, error) {
		byPrefix := map[string][]string{}
		for _, prefix := range []string{revision.BranchPrefix, revision.RemotePrefix, revision.TagPrefix} {
			names, err := e.NewReleaseSelector().ListRefNames(ctx, prefix)
			if err != nil {
				return nil, err
			}
			byPrefix[prefix] = names
		}
		return byPrefix, nil
	})
	return slices.Concat(byPrefix[revision.BranchPrefix], byPrefix[revision.RemotePrefix]),
		byPrefix[revision.TagPrefix], err
}
