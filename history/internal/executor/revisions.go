package executor

import (
	"context"
	"fmt"
	"time"

	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
)

// Revision names a commit or the working tree. Its fields are documented at history.Revision.
type Revision struct {
	Name     string
	At       time.Time
	WorkTree bool
}

var errCommitRequired = fmt.Errorf("%w: this query requires a commit, not the working tree", repo.ErrUnknownRevision)

// ResolveCommit returns the commit that rev names.
func (e *Execution) ResolveCommit(ctx context.Context, rev Revision) (repo.Hash, error) {
	if rev.WorkTree {
		return repo.Hash{}, errCommitRequired
	}
	commit, err := e.Revisions.ResolveCommit(ctx, rev.Name)
	if err != nil || rev.At.IsZero() {
		return commit, err
	}
	commit, err = e.Access.SkipNewer(commit, rev.At)
	if err != nil {
		return repo.Hash{}, err
	}
	return e.Revisions.FindCommitAtDate(ctx, rev.Name, commit, rev.At)
}

// resolveTree is ResolveCommit for a query that also accepts a tree.
func (e *Execution) resolveTree(ctx context.Context, rev Revision) (repo.Treeish, error) {
	if rev.At.IsZero() && !rev.WorkTree {
		return e.Revisions.ResolveTreeish(ctx, rev.Name)
	}
	return e.resolveCommitTree(ctx, rev)
}

// resolveCommitTree returns the commit that rev names, and its tree.
func (e *Execution) resolveCommitTree(ctx context.Context, rev Revision) (repo.Treeish, error) {
	commit, err := e.ResolveCommit(ctx, rev)
	if err != nil {
		return repo.Treeish{}, err
	}
	return e.Reader.ReadTreeish(commit)
}

// resolveSnapshot is resolveTree for a query that also accepts the work tree.
func (e *Execution) resolveSnapshot(ctx context.Context, rev Revision) (snapshot.Snapshot, error) {
	if !rev.WorkTree {
		commitTree, err := e.resolveTree(ctx, rev)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		return e.addSubmodules(ctx, snapshot.Snapshot{Treeish: commitTree}, nil)
	}
	if rev.Name != "" || !rev.At.IsZero() {
		return snapshot.Snapshot{},
			fmt.Errorf("%w: the working tree cannot be combined with a revision or a date", repo.ErrUnknownRevision)
	}
	workTree, err := e.Revisions.ResolveWorkTree(ctx)
	if err != nil {
		return snapshot.Snapshot{}, err
	}
	return e.addSubmodules(ctx, workTree, (*repo.Repo).ListWorkTreeFiles)
}

// resolveSnapshotWithPaths is resolveSnapshot, and warns about each of paths that matches no file.
func (e *Execution) resolveSnapshotWithPaths(
	ctx context.Context, rev Revision, paths repo.Pathspec,
) (snapshot.Snapshot, error) {
	snap, err := e.resolveSnapshot(ctx, rev)
	if err != nil {
		return snap, err
	}
	return snap, e.Reader.WarnUnmatched(paths, e.Reader.MatchInSnapshot(snap))
}

// requireView returns a view of the index that has the whole history of revisions, and their commit IDs.
func (e *Execution) requireView(ctx context.Context, revisions ...Revision) (*index.View, []index.CommitID, error) {
	commits := make([]repo.Hash, len(revisions))
	for n, rev := range revisions {
		var err error
		if commits[n], err = e.ResolveCommit(ctx, rev); err != nil {
			return nil, nil, err
		}
	}
	return e.Access.RequireView(ctx, commits...)
}

// resolveSpan resolves rev, whose name may be a range. If it has no base, the span's Base equals its Tip.
func (e *Execution) resolveSpan(ctx context.Context, rev Revision) (*index.View, refhistory.Span, error) {
	parsed := revision.ParseRange(rev.Name)
	form, ends := refhistory.SinceBase, []Revision{{Name: parsed.To, At: rev.At}, {Name: parsed.From}}
	switch {
	case parsed.To == "":
		form, ends = refhistory.Ancestors, []Revision{rev}
	case parsed.IsSingleCommit():
		form, ends = refhistory.TipOnly, ends[:1]
	case parsed.MergeBase:
		form = refhistory.SymmetricDifference
	}
	view, ids, err := e.requireView(ctx, ends...)
	if err != nil {
		return nil, refhistory.Span{}, err
	}
	return view, refhistory.Span{Form: form, Tip: ids[0], Base: ids[len(ids)-1]}, nil
}

// resolveRange resolves spec, and warns about each of paths that matches no file at either end.
func (e *Execution) resolveRange(ctx context.Context, spec revision.Range,
	paths repo.Pathspec) (snapshot.Range, error) {
	revRange, err := e.Revisions.ResolveRange(ctx, spec)
	if err == nil {
		revRange, err = e.addRangeSubmodules(ctx, revRange, spec.Staged)
	}
	if err != nil {
		return snapshot.Range{}, err
	}
	return revRange, e.Reader.WarnUnmatched(paths, e.Reader.MatchInRange(revRange))
}

func (e *Execution) openCatalogs(ctx context.Context,
	revRange snapshot.Range) (oldCatalog, newCatalog *index.Catalog, err error) {
	before, after := revRange.GetSnapshots()
	newCatalog, err = e.Access.NewCatalog(ctx, after)
	if err != nil {
		return nil, nil, err
	}
	oldCatalog, err = e.Access.NewCatalog(ctx, before)
	return oldCatalog, newCatalog, err
}
