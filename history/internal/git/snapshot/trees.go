package snapshot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// Range is a pair of repository states to compare.
type Range struct {
	From, To repo.Treeish
	// Uncommitted, if not nil, replaces To: it maps the path of each staged or working tree file to its blob.
	Uncommitted map[string]repo.Hash
}

// ReadTreeish returns commit with its tree. The zero commit gives the empty tree.
func (r *Reader) ReadTreeish(commit repo.Hash) (repo.Treeish, error) {
	if commit.IsZero() {
		return repo.Treeish{}, nil
	}
	header, err := r.Git.ReadCommitHeader(commit)
	return repo.Treeish{Tree: header.Tree, Commit: commit}, err
}

// ReadRange returns the range between the commits from and to.
func (r *Reader) ReadRange(from, to repo.Hash) (Range, error) {
	before, err := r.ReadTreeish(from)
	if err != nil {
		return Range{}, err
	}
	after, err := r.ReadTreeish(to)
	return Range{From: before, To: after}, err
}

// ListTreeFiles lists the files and missing directories of treeish that filter accepts, sorted by path.
func (r *Reader) ListTreeFiles(ctx context.Context, treeish repo.Treeish, filter func(string) bool) ([]Version, error) {
	changes, err := r.ListChanges(ctx, Range{To: treeish}, filter)
	if err != nil {
		return nil, err
	}
	files := make([]Version, len(changes))
	for n, change := range changes {
		_, files[n] = GetVersions(change)
	}
	SortByPath(files)
	return files, nil
}

// ListChanges lists the files and missing directories that filter accepts and that differ across diffRange.
func (r *Reader) ListChanges(ctx context.Context, diffRange Range, filter func(string) bool) ([]repo.Change, error) {
	if diffRange.Uncommitted != nil {
		return r.listUncommittedChanges(ctx, diffRange, filter)
	}
	var changes []repo.Change
	var lastMissingDir *string
	hasOldSide := !diffRange.From.Tree.IsZero()
	differ := repo.Differ{Objects: r.Git.Objects}
	err := differ.Diff(diffRange.From.Tree, diffRange.To.Tree, func(change repo.Change) {
		// Files under a directory that is missing on the other side only appear to be added or removed.
		if hasOldSide && lastMissingDir != nil && strings.HasPrefix(change.Path, *lastMissingDir) {
			return
		}
		isMissingDir := change.Kind == repo.Directory
		if isMissingDir {
			lastMissingDir = new(change.Path)
		}
		if (isMissingDir || change.Kind == repo.File) && filter(change.Path) {
			changes = append(changes, change)
		}
	})
	switch {
	case err == nil:
		return changes, ctx.Err()
	case diffRange.To.Commit.IsZero():
		return nil, fmt.Errorf("tree %s: %w", diffRange.To.Tree, err)
	}
	return nil, fmt.Errorf("commit %s: %w", diffRange.To.Commit, err)
}

func (r *Reader) listUncommittedChanges(
	ctx context.Context, diffRange Range, filter func(string) bool,
) ([]repo.Change, error) {
	committed, err := r.ListTreeFiles(ctx, diffRange.From, filter)
	if err != nil {
		return nil, err
	}
	var changes []repo.Change
	added := maps.Clone(diffRange.Uncommitted)
	for _, before := range committed {
		if after := added[before.Path]; after != before.Blob {
			changes = append(changes, repo.Change{Path: before.Path, Old: before.Blob, New: after})
		}
		delete(added, before.Path)
		if IsDirectory(before.Path) { // its tree is missing, so no file under it is known to be added
			maps.DeleteFunc(added, func(path string, _ repo.Hash) bool { return strings.HasPrefix(path, before.Path) })
		}
	}
	for path, blob := range added {
		if !filter(path) {
			continue
		}
		if IsDirectory(path) { // its tree is missing, so no file under it is known to be deleted
			changes = slices.DeleteFunc(changes, func(c repo.Change) bool { return strings.HasPrefix(c.Path, path) })
		}
		changes = append(changes, repo.Change{Path: path, New: blob})
	}
	slices.SortFunc(changes, func(a, b repo.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// ListSubmodules lists the submodule paths in treeish.
func (r *Reader) ListSubmodules(treeish repo.Treeish) ([]string, error) {
	var paths []string
	differ := repo.Differ{Objects: r.Git.Objects}
	err := differ.Diff(repo.Hash{}, treeish.Tree, func(change repo.Change) {
		if change.Kind == repo.Submodule {
			paths = append(paths, change.Path)
		}
	})
	return paths, err
}
