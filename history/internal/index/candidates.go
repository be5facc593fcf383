package index

import (
	"context"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/parallel"
)

// This file selects the files that a query opens: from the postings if there is an index, and otherwise all files.

// FindFiles returns the files of root that includesPath accepts and that may match lookup, sorted by path.
func (a *Access) FindFiles(
	ctx context.Context, root repo.Treeish, lookup Lookup, includesPath func(string) bool,
) ([]snapshot.Version, error) {
	catalog, err := a.NewCatalog(ctx, snapshot.Snapshot{Treeish: root})
	if err != nil {
		return nil, err
	}
	return catalog.FindFiles(ctx, lookup, includesPath)
}

// blobsPerChunk is the number of blob lookups that justifies another worker.
const blobsPerChunk = 4

func (v *View) findVersions(ctx context.Context, chain commitgraph.Chain,
	paths map[string]PathID) ([]snapshot.Version, error) {
	names := slices.Sorted(maps.Keys(paths))
	versions := make([]snapshot.Version, len(names))
	err := parallel.ForEachChunked(ctx, len(names), blobsPerChunk, func(n int) error {
		blob, err := v.FindBlobOnChain(chain, paths[names[n]])
		versions[n] = snapshot.Version{Path: names[n], Blob: blob}
		return err
	})
	return versions, err
}

// FindChanges returns the changed files that includesPath accepts and that may match lookup on either side.
func (a *Access) FindChanges(
	ctx context.Context, between snapshot.Range, lookup Lookup, includesPath func(string) bool,
) ([]repo.Change, error) {
	changes, err := a.reader.ListChanges(ctx, between, includesPath)
	if err != nil || between.From.Commit.IsZero() || between.To.Commit.IsZero() {
		return changes, err
	}
	view, ids, err := a.TryView(ctx, between.From.Commit, between.To.Commit)
	if view == nil {
		return changes, err
	}
	candidates := map[string]PathID{}
	for _, id := range ids {
		paths, err := view.FindPaths(view.Graph.FindChain(id), lookup)
		if paths == nil {
			return changes, err
		}
		maps.Copy(candidates, paths)
	}
	return slices.DeleteFunc(changes, func(change repo.Change) bool {
		_, contains := candidates[change.Path]
		return !contains && !snapshot.IsDirectory(change.Path)
	}), nil
}
