package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// stagingArea is the content of git's index.
type stagingArea struct {
	entries []stagedEntry
	modTime time.Time
}

type stagedEntry struct {
	path string
	kind Kind
	hash Hash

	// The file's stat data at the time it was staged.
	size       uint32
	modifiedAt time.Time
	changedAt  time.Time

	isUnmerged      bool // it is one stage of a merge conflict
	intentToAdd     bool // git add -N: the path is tracked, and nothing is staged for it
	assumeUnchanged bool // git update-index --assume-unchanged
	skipWorktree    bool // it is outside a sparse checkout, or flagged manually
}

var errNoWorkTree = errors.New("there is no working tree to compare with: specify two revisions")

// ListStagedFiles returns the blob of each staged file, by path.
func (r *Repo) ListStagedFiles(context.Context) (map[string]Hash, error) {
	if r.WorkTree == "" {
		return nil, errNoWorkTree
	}
	area, err := r.readStagingArea()
	if err != nil {
		return nil, err
	}
	files := make(map[string]Hash, len(area.entries))
	for _, entry := range area.entries {
		if entry.isUnmerged {
			return nil, fmt.Errorf("%s has an unresolved merge conflict", entry.path)
		}
		if entry.kind == File && !entry.intentToAdd {
			files[entry.path] = entry.hash
		}
	}
	return files, nil
}

func (r *Repo) readStagingArea() (stagingArea, error) {
	if r.storageRefs != nil {
		return stagingArea{}, nil
	}
	path := r.getPathOrDefault("GIT_INDEX_FILE", r.GitDir, "index")
	// Stat first: if git then rewrites the file, the mtime is too early, which only causes more files to be read.
	info, err := os.Stat(path)
	if isNotExist(err) {
		return stagingArea{}, nil
	}
	if err != nil {
		return stagingArea{}, err
	}
	file, err := readStagingFile(path, r.format)
	if err != nil {
		return stagingArea{}, err
	}
	entries, err := r.mergeSharedIndex(file)
	if err != nil {
		return stagingArea{}, err
	}
	entries, err = r.expandDirectories(entries)
	return stagingArea{entries: entries, modTime: info.ModTime()}, err
}

// expandDirectories replaces each directory entry of a sparse index with its files.
func (r *Repo) expandDirectories(entries []stagedEntry) ([]stagedEntry, error) {
	expanded := make([]stagedEntry, 0, len(entries))
	differ := Differ{Objects: r.Objects}
	for _, entry := range entries {
		if entry.kind != Directory {
			expanded = append(expanded, entry)
			continue
		}
		var missingErr error
		err := differ.Diff(Hash{}, entry.hash, func(c Change) {
			path := strings.TrimSuffix(entry.path, "/") + "/" + c.Path
			if c.Kind == Directory {
				missingErr = fmt.Errorf("the staged directory %s: tree %s is %w", path, c.New, ErrMissing)
			}
			expanded = append(expanded, stagedEntry{path: path, kind: c.Kind, hash: c.New, skipWorktree: true})
		})
		if err := errors.Join(err, missingErr); err != nil {
			return nil, err
		}
	}
	return expanded, nil
}
