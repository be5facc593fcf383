package snapshot

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// Snapshot is the set of files that a query reads: those of a commit or a tree, or uncommitted ones.
type Snapshot struct {
	Treeish repo.Treeish
	// Uncommitted, if not nil, maps the path of each staged or working tree file to its blob.
	// Treeish is then only a baseline that they probably resemble, and may be empty.
	Uncommitted map[string]repo.Hash
}

// GetSnapshots returns the snapshots at the start and at the end of r.
func (r Range) GetSnapshots() (before, after Snapshot) {
	if r.Uncommitted != nil {
		return Snapshot{Treeish: r.From}, Snapshot{Treeish: r.From, Uncommitted: r.Uncommitted}
	}
	return Snapshot{Treeish: r.From}, Snapshot{Treeish: r.To}
}

// ListFiles is ListTreeFiles for a snapshot.
func (r *Reader) ListFiles(ctx context.Context, snapshot Snapshot, filter func(string) bool) ([]Version, error) {
	if snapshot.Uncommitted == nil {
		return r.ListTreeFiles(ctx, snapshot.Treeish, filter)
	}
	var files []Version
	for path, blob := range snapshot.Uncommitted {
		if filter(path) {
			files = append(files, Version{Path: path, Blob: blob})
		}
	}
	SortByPath(files)
	return files, ctx.Err()
}

// MatchInSnapshot returns a FileMatcher for the files of snapshot.
func (r *Reader) MatchInSnapshot(snapshot Snapshot) FileMatcher {
	if snapshot.Uncommitted == nil {
		return r.MatchInTree(snapshot.Treeish)
	}
	return r.MatchInRange(Range{Uncommitted: snapshot.Uncommitted})
}
