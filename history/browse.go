package history

import (
	"context"
	"fmt"
	"io"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// TreeEntry is an entry of a directory.
type TreeEntry struct {
	Name string `json:"name"`
	Type string `json:"type"` // "directory", "file", "symlink" or "submodule"
}

var entryTypes = map[repo.Kind]string{
	repo.Directory: "directory", repo.File: "file", repo.Symlink: "symlink", repo.Submodule: "submodule",
}

// Tree lists the directory at path, subdirectories first. path is relative to the repository root, which is "".
func (r *Repository) Tree(ctx context.Context, revision Revision, path string) ([]TreeEntry, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) ([]TreeEntry, error) {
		dir, err := e.FindTreeEntry(ctx, executor.Revision(revision), path)
		if err != nil {
			return nil, err
		}
		if dir.Kind != repo.Directory {
			return nil, fmt.Errorf("directory %s: %w", path, ErrNotFound)
		}
		entries, err := e.Reader.Git.ReadTree(dir.Hash)
		var directories, others []TreeEntry
		for _, entry := range entries {
			record := TreeEntry{Name: entry.Name, Type: entryTypes[entry.Kind]}
			if entry.Kind == repo.Directory {
				directories = append(directories, record)
			} else {
				others = append(others, record)
			}
		}
		return append(directories, others...), err
	})
}

// OpenFile returns a reader of the committed bytes of the file at path, and the file's size. Reading fails once the
// repository is closed.
func (r *Repository) OpenFile(ctx context.Context, revision Revision, path string) (io.ReadCloser, int64, error) {
	var git *repo.Repo
	version, err := r.executor.Run(ctx, func(e *executor.Execution) (snapshot.Version, error) {
		git = e.Reader.Git
		return e.FindCommittedVersion(ctx, executor.Revision(revision), path)
	})
	if err != nil {
		return nil, 0, err
	}
	return git.OpenBlob(version.Blob)
}
