// Package filehistory follows one path through history: the commits that changed it, and the last change of each line.
//
// A revision is a file version with the commit that created it. The index lists the versions of each path. Where a path
// is added, the files that the same commit deleted are searched for a rename (predecessors.go).
package filehistory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// Commit is a commit that changed a file, and the path that the file had then.
type Commit struct {
	ID   index.CommitID
	Path string
}

// Follower follows files through one view of the index.
type Follower struct {
	View  *index.View
	Cache *filecache.Cache
}

// Revision is a file version with the commit that created it.
type Revision struct {
	Commit  index.CommitID
	Version snapshot.Version
}

// Node returns the node of r in a walk.
func (r Revision) Node() revwalk.Node { return revwalk.Node{Commit: r.Commit, Path: r.Version.Path} }

// FindRevision returns the revision of path at the commit at. Its blob is zero if there is no such file, and its commit
// is index.NoCommit if there never was one on the first-parent chain of at.
func (f Follower) FindRevision(path string, at index.CommitID) (Revision, error) {
	versions, err := f.View.FindPathHistory(path)
	if err != nil {
		return Revision{}, err
	}
	commit, blob := versions.FindLastChange(at)
	return Revision{Commit: commit, Version: snapshot.Version{Path: path, Blob: blob}}, nil
}

// ListCommits returns the commits that changed path, newest first, across renames and short-lived deletions. For a
// directory, it returns the non-merge commits that changed anything under it. For other paths it returns none.
func (f Follower) ListCommits(ctx context.Context, tip index.CommitID, path string) ([]Commit, error) {
	newest, err := f.FindRevision(path, tip)
	if err != nil {
		return nil, err
	}
	var paths map[index.CommitID]string
	if newest.Version.Blob.IsZero() {
		paths, err = f.findDirectoryCommits(ctx, path, tip)
	} else {
		paths, err = f.findFileCommits(ctx, newest)
	}
	if err != nil {
		return nil, err
	}
	ids, err := f.View.SortNewestFirst(slices.Collect(maps.Keys(paths)))
	commits := make([]Commit, len(ids))
	for n, id := range ids {
		commits[n] = Commit{ID: id, Path: paths[id]}
	}
	return commits, err
}

func (f Follower) findFileCommits(ctx context.Context, newest Revision) (map[index.CommitID]string, error) {
	paths := map[index.CommitID]string{}
	identify := func(file Revision) (index.CommitID, string) { return file.Commit, file.Version.Path }
	err := revwalk.Follow(ctx, newest, identify, func(file Revision) (older []Revision, err error) {
		predecessors, isFromParent, err := f.FindPredecessors(ctx, file)
		if !isFromParent {
			paths[file.Commit] = file.Version.Path
		}
		for _, old := range predecessors {
			if old.IsRestored {
				paths[old.DeletedBy] = old.Version.Path
			}
			older = append(older, old.Revision)
		}
		return older, err
	})
	return paths, err
}

func (f Follower) findDirectoryCommits(
	ctx context.Context,
	dir string,
	tip index.CommitID,
) (map[index.CommitID]string, error) {
	paths := map[index.CommitID]string{}
	isAncestor := f.View.NewAncestorTest(tip)
	isInDirectory := func(name string) bool { return dir == "" || strings.HasPrefix(name, dir+"/") }
	for versions, err := range f.View.ReadPathHistories(isInDirectory) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, change := range versions.Changes {
			if isAncestor(change.Commit) && len(f.View.Graph.Parents(change.Commit)) < 2 {
				paths[change.Commit] = dir
			}
		}
	}
	return paths, nil
}
