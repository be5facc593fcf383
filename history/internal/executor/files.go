package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// FindTreeEntry returns the file, symbolic link or directory at path in rev.
func (e *Execution) FindTreeEntry(ctx context.Context, rev Revision, path string) (repo.Entry, error) {
	commitTree, err := e.resolveCommitTree(ctx, rev)
	if err != nil {
		return repo.Entry{}, err
	}
	entry, err := e.Reader.Git.LookupPath(commitTree.Tree, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && entry.Kind == repo.Submodule {
		return entry, fmt.Errorf("%s: %w at commit %.12s", path, ErrNotFound, commitTree.Commit)
	}
	return entry, err
}

// FindCommittedVersion returns the version of the file at path in rev. It fails with ErrDirectory for a directory.
func (e *Execution) FindCommittedVersion(ctx context.Context, rev Revision, path string) (snapshot.Version, error) {
	entry, err := e.FindTreeEntry(ctx, rev, path)
	if err == nil && entry.Kind == repo.Directory {
		return snapshot.Version{}, fmt.Errorf("%s: %w", path, ErrDirectory)
	}
	return snapshot.Version{Path: path, Blob: entry.Hash}, err
}

// findVersion is FindCommittedVersion for snap, which may be the work tree.
func (e *Execution) findVersion(ctx context.Context, snap snapshot.Snapshot, path string) (snapshot.Version, error) {
	if snap.Uncommitted == nil {
		return e.FindCommittedVersion(ctx, Revision{Name: snap.Treeish.Commit.String()}, path)
	}
	if blob, exists := snap.Uncommitted[path]; exists {
		return snapshot.Version{Path: path, Blob: blob}, nil
	}
	for file := range snap.Uncommitted {
		if path == "" || strings.HasPrefix(file, path+"/") {
			return snapshot.Version{}, fmt.Errorf("%s: %w", path, ErrDirectory)
		}
	}
	return snapshot.Version{}, fmt.Errorf("%s: %w in the working tree, or ignored by git", path, ErrNotFound)
}

// readFile reads the file at path in snap. An empty path yields an empty file, and an unreadable object yields nil.
func (e *Execution) readFile(snap snapshot.Snapshot, path string, buffer *snapshot.Buffer) (*lex.File, error) {
	version := snapshot.Version{Path: path, Blob: snap.Uncommitted[path]}
	if path != "" && snap.Uncommitted == nil {
		entry, err := e.Reader.Git.LookupPath(snap.Treeish.Tree, path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err == nil && entry.Kind == repo.File {
			version.Blob = entry.Hash
		}
	}
	if path != "" && version.Blob.IsZero() {
		return nil, fmt.Errorf("%s: %w at that end of the range", path, ErrNotFound)
	}
	return e.Cache.ReadFileBuffered(version, buffer)
}

// ReadRangeFiles reads the file at each end of spec. Both are nil if either is unreadable.
func (e *Execution) ReadRangeFiles(
	ctx context.Context, spec revision.Range, change FileChange,
) (before, after *lex.File, isBinary bool, err error) {
	revRange, err := e.resolveRange(ctx, spec, repo.Pathspec{})
	if err != nil {
		return nil, nil, false, err
	}
	oldSnap, newSnap := revRange.GetSnapshots()
	var oldBytes, newBytes snapshot.Buffer
	before, oldErr := e.readFile(oldSnap, change.OldPath, &oldBytes)
	after, newErr := e.readFile(newSnap, change.NewPath, &newBytes)
	if before == nil || after == nil {
		return nil, nil, false, cmp.Or(oldErr, newErr)
	}
	return before, after, lex.IsBinary(oldBytes.Bytes) || lex.IsBinary(newBytes.Bytes), nil
}

// FileChange is a file's path at each end of a range. A path is empty if the file does not exist at that end.
type FileChange struct {
	OldPath, NewPath string
}

func (c FileChange) getPrimaryPath() string { return cmp.Or(c.NewPath, c.OldPath) }

// ListFileChanges returns the changes in spec of which either path matches pathspecs, sorted by path.
func (e *Execution) ListFileChanges(
	ctx context.Context, spec revision.Range, pathspecs []string, detectRenames bool,
) ([]FileChange, error) {
	paths, err := e.ParsePathspec(ctx, pathspecs)
	if err != nil {
		return nil, err
	}
	revRange, err := e.resolveRange(ctx, spec, paths)
	if err != nil {
		return nil, err
	}
	changes, err := e.Reader.ListChanges(ctx, revRange, snapshot.MatchAnyPath)
	if err != nil {
		return nil, err
	}
	var newPaths map[string]string
	if detectRenames {
		newPaths, err = filehistory.DetectRenames(ctx, e.Cache, changes)
	}
	isExcluded := func(c FileChange) bool {
		return !paths.Match(c.getPrimaryPath()) && (c.OldPath == "" || !paths.Match(c.OldPath))
	}
	return slices.DeleteFunc(e.newFileChanges(changes, newPaths), isExcluded), err
}

func (e *Execution) newFileChanges(changes []repo.Change, newPaths map[string]string) (records []FileChange) {
	oldPaths := map[string]string{}
	for oldPath, newPath := range newPaths {
		oldPaths[newPath] = oldPath
	}
	for _, change := range changes {
		switch {
		case snapshot.IsDirectory(change.Path):
			e.report.AddWarning("directory ./%s is missing", change.Path)
		case change.Old.IsZero():
			records = append(records, FileChange{OldPath: oldPaths[change.Path], NewPath: change.Path})
		case !change.New.IsZero():
			records = append(records, FileChange{OldPath: change.Path, NewPath: change.Path})
		case newPaths[change.Path] == "":
			records = append(records, FileChange{OldPath: change.Path})
		}
	}
	slices.SortFunc(records, func(a, b FileChange) int { return cmp.Compare(a.getPrimaryPath(), b.getPrimaryPath()) })
	return records
}

// OpenFileHistory returns a follower for the history of revisions, and their commit IDs.
func (e *Execution) OpenFileHistory(
	ctx context.Context, revisions ...Revision,
) (filehistory.Follower, []index.CommitID, error) {
	view, ids, err := e.requireView(ctx, revisions...)
	return e.newFollower(view), ids, err
}

func (e *Execution) newFollower(view *index.View) filehistory.Follower {
	return filehistory.Follower{View: view, Cache: e.Cache}
}
