package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// EmptyTree is the SHA-1 of git's empty tree, which represents the state before any commit.
const EmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// singleCommitSuffix ends a revision that denotes one commit compared with its first parent.
const singleCommitSuffix = "^!"

// Range is an unresolved revision range. See history.Range for the fields.
type Range struct {
	From      string
	To        string
	Staged    bool
	MergeBase bool
}

// ParseRange parses "A..B", "A...B", "A^!", "A^-N" or "A" alone, as git diff does.
func ParseRange(text string) Range {
	if commit, found := strings.CutSuffix(text, singleCommitSuffix); found {
		return Range{From: text, To: cmp.Or(commit, "HEAD")}
	}
	if commit, parent, found := strings.Cut(text, "^-"); found && strings.Trim(parent, "0123456789") == "" {
		return Range{From: commit + "^" + parent, To: commit}
	}
	for _, dots := range []string{"...", ".."} {
		if from, to, found := strings.Cut(text, dots); found {
			return Range{From: cmp.Or(from, "HEAD"), To: cmp.Or(to, "HEAD"), MergeBase: dots == "..."}
		}
	}
	return Range{From: text}
}

// IsSingleCommit reports whether the range starts at a commit's first parent, as "A^!" does.
func (spec Range) IsSingleCommit() bool { return strings.HasSuffix(spec.From, singleCommitSuffix) }

// ResolveRange resolves both ends of spec.
func (r *Resolver) ResolveRange(ctx context.Context, spec Range) (snapshot.Range, error) {
	if spec.IsSingleCommit() && spec.To == "" {
		spec.To = ParseRange(spec.From).To
	}
	if spec.Staged && spec.To != "" {
		return snapshot.Range{}, errors.New("the staged files can be compared with only one revision")
	}
	from, err := r.resolveRangeStart(ctx, spec)
	// Before the first commit, every staged file is new.
	isFirstCommit := spec.Staged && !spec.MergeBase && errors.Is(err, repo.ErrNoCommits)
	if err != nil && !isFirstCommit {
		return snapshot.Range{}, err
	}
	if spec.To != "" {
		to, err := r.ResolveTreeish(ctx, spec.To)
		return snapshot.Range{From: from, To: to}, err
	}
	uncommitted, err := r.uncommitted.GetUnsized(spec.Staged, func() (map[string]repo.Hash, error) {
		if spec.Staged {
			return r.reader.Git.ListStagedFiles(ctx)
		}
		return r.reader.Git.ListTrackedFiles(ctx)
	})
	return snapshot.Range{From: from, Uncommitted: uncommitted}, err
}

func (r *Resolver) resolveRangeStart(ctx context.Context, spec Range) (repo.Treeish, error) {
	switch {
	case spec.IsSingleCommit():
		return r.resolveFirstParent(ctx, strings.TrimSuffix(spec.From, singleCommitSuffix))
	case spec.MergeBase:
		return r.resolveMergeBase(ctx, cmp.Or(spec.From, "HEAD"), cmp.Or(spec.To, "HEAD"))
	case spec.From == EmptyTree:
		return repo.Treeish{}, nil
	}
	return r.ResolveTreeish(ctx, spec.From)
}

// resolveFirstParent returns the first parent of the commit name. For a root commit, the result is empty.
func (r *Resolver) resolveFirstParent(ctx context.Context, name string) (repo.Treeish, error) {
	commit, err := r.ResolveCommit(ctx, name)
	if err != nil {
		return repo.Treeish{}, err
	}
	header, err := r.reader.Git.ReadCommitHeader(commit)
	if err != nil || len(header.Parents) == 0 {
		return repo.Treeish{}, err
	}
	shallow, err := r.reader.Git.ReadShallowBoundary()
	if err != nil {
		return repo.Treeish{}, err
	}
	if shallow[commit] {
		return repo.Treeish{}, fmt.Errorf("%w %q: this shallow clone ends at %.12s; deepen it with git fetch",
			repo.ErrUnknownRevision, name+singleCommitSuffix, commit)
	}
	return r.reader.ReadTreeish(header.Parents[0])
}

func (r *Resolver) resolveMergeBase(ctx context.Context, first, second string) (repo.Treeish, error) {
	commits, err := r.ResolveCommits(ctx, []string{first, second})
	if err != nil {
		return repo.Treeish{}, err
	}
	base, err := r.reader.Git.FindMergeBase(ctx, commits[0], commits[1])
	if err != nil {
		return repo.Treeish{}, fmt.Errorf("%s...%s: %w", first, second, err)
	}
	return r.reader.ReadTreeish(base)
}
