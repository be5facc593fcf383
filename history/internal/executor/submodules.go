package executor

import (
	"context"
	"maps"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// enableSubmodules makes all later reads of the execution include submodules, if recurse is set.
func (e *Execution) enableSubmodules(recurse bool) {
	if recurse && e.submodules == nil {
		e.submodules = e.Reader.Git.NewSubmoduleExpander(e.report.AddPersistentNotice)
		e.Reader.Git = e.submodules.Repo
	}
}

// expandSubmodules returns commitTree with the files of its submodules. If there are any, the result has no commit, so
// that the index, which does not cover submodules, is not used.
func (e *Execution) expandSubmodules(ctx context.Context, commitTree repo.Treeish) (repo.Treeish, error) {
	tree, err := e.submodules.ExpandTree(ctx, commitTree.Tree)
	if tree == commitTree.Tree {
		return commitTree, err
	}
	return repo.Treeish{Tree: tree}, err
}

// addSubmodules adds the files of submodules to snap, if they are enabled. listFiles is nil for the staged files.
func (e *Execution) addSubmodules(ctx context.Context, snap snapshot.Snapshot,
	listFiles repo.FileLister) (snapshot.Snapshot, error) {
	if e.submodules == nil {
		return snap, nil
	}
	commitTree, err := e.expandSubmodules(ctx, snap.Treeish)
	if err != nil || snap.Uncommitted == nil {
		return snapshot.Snapshot{Treeish: commitTree}, err
	}
	files, err := e.submodules.ListUncommittedFiles(ctx, listFiles)
	maps.Copy(files, snap.Uncommitted)
	return snapshot.Snapshot{Treeish: commitTree, Uncommitted: files}, err
}

// addRangeSubmodules is addSubmodules for both ends of revRange.
func (e *Execution) addRangeSubmodules(ctx context.Context, revRange snapshot.Range,
	isStaged bool) (snapshot.Range, error) {
	if e.submodules == nil {
		return revRange, nil
	}
	listFiles := (*repo.Repo).ListTrackedFiles
	if isStaged {
		listFiles = nil
	}
	from, err := e.expandSubmodules(ctx, revRange.From)
	if err != nil {
		return snapshot.Range{}, err
	}
	to, err := e.addSubmodules(ctx, snapshot.Snapshot{Treeish: revRange.To, Uncommitted: revRange.Uncommitted},
		listFiles)
	return snapshot.Range{From: from, To: to.Treeish, Uncommitted: to.Uncommitted}, err
}
