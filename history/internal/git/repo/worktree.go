package repo

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"
)

// OnDisk is the sentinel hash of a file that must be read from the working tree.
var OnDisk = HashFromBytes([]byte{0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff})

// ListTrackedFiles returns the tracked files of the working tree as git diff sees them, by path:
// the staged blob if the file is considered unchanged since it was staged, and otherwise OnDisk.
func (r *Repo) ListTrackedFiles(ctx context.Context) (map[string]Hash, error) {
	if r.WorkTree == "" {
		return nil, errNoWorkTree
	}
	if _, err := os.Stat(r.WorkTree); err != nil {
		return nil, fmt.Errorf("reading the working tree: %w", err)
	}
	area, err := r.readStagingArea()
	if err != nil {
		return nil, err
	}
	scan := workTreeScan{
		root:            r.WorkTree,
		stagedAt:        area.modTime,
		getSettings:     sync.OnceValues(func() (settings, error) { return r.readAllSettings(ctx) }),
		realDirectories: map[string]bool{".": true},
	}
	files := make(map[string]Hash, len(area.entries))
	for _, entry := range area.entries {
		version, err := scan.findBlob(entry)
		if err != nil {
			return nil, err
		}
		if !version.IsZero() {
			files[entry.path] = version
		}
	}
	return files, ctx.Err()
}

// workTreeScan compares staged entries with the files on disk.
type workTreeScan struct {
	root            string
	stagedAt        time.Time // when the staging area was written
	getSettings     func() (settings, error)
	realDirectories map[string]bool // cached results of isRealDirectory
}

// findBlob returns the staged blob, OnDisk, or the zero hash if entry is not an existing regular file.
func (s *workTreeScan) findBlob(entry stagedEntry) (Hash, error) {
	if !filepath.IsLocal(entry.path) {
		return Hash{}, fmt.Errorf("corrupt repository: git's index contains the invalid path %q", entry.path)
	}
	ignoresDisk, err := s.ignoresDisk(entry)
	if err != nil || ignoresDisk && entry.kind != File {
		return Hash{}, err
	}
	if ignoresDisk {
		return entry.hash, nil
	}
	info, err := s.lstat(entry.path)
	if info == nil || !info.Mode().IsRegular() {
		return Hash{}, err
	}
	if entry.kind == Symlink {
		if isEmulated, err := s.emulatesSymlinks(); isEmulated || err != nil {
			return Hash{}, err
		}
	}
	if s.matchesStatData(entry, info) {
		return entry.hash, nil
	}
	return OnDisk, nil
}

// ignoresDisk reports whether git uses the staged entry regardless of the working tree.
// In a sparse checkout, a file outside the cone is examined if it exists.
func (s *workTreeScan) ignoresDisk(entry stagedEntry) (bool, error) {
	if entry.assumeUnchanged || !entry.skipWorktree {
		return entry.assumeUnchanged, nil
	}
	if info, err := s.lstat(entry.path); info == nil {
		return true, err
	}
	all, err := s.getSettings()
	if err != nil {
		return false, err
	}
	isSparse, err := all.getBool("core.sparsecheckout", false)
	if err != nil || !isSparse {
		return true, err
	}
	return all.getBool("sparse.expectfilesoutsideofpatterns", false)
}

// emulatesSymlinks reports whether git checks out a symbolic link as a plain file that contains its target.
func (s *workTreeScan) emulatesSymlinks() (bool, error) {
	all, err := s.getSettings()
	if err != nil {
		return false, err
	}
	hasLinks, err := all.getBool("core.symlinks", true)
	return !hasLinks, err
}

// lstat returns nil if name does not exist. Like git, it does not follow a symlink to a directory.
func (s *workTreeScan) lstat(name string) (fs.FileInfo, error) {
	if isReal, err := s.isRealDirectory(path.Dir(name)); !isReal {
		return nil, err
	}
	return lstatIfPresent(filepath.Join(s.root, name))
}

func (s *workTreeScan) isRealDirectory(name string) (bool, error) {
	if isReal, isKnown := s.realDirectories[name]; isKnown {
		return isReal, nil
	}
	info, err := s.lstat(name)
	if err != nil {
		return false, err
	}
	s.realDirectories[name] = info != nil && info.IsDir()
	return s.realDirectories[name], nil
}

// matchesStatData reports whether the size and timestamps in info prove that the file is unchanged.
func (s *workTreeScan) matchesStatData(entry stagedEntry, info fs.FileInfo) bool {
	if entry.kind != File || entry.isUnmerged || entry.intentToAdd {
		return false
	}
	// A file with the same timestamp as the staging area may have changed since ("racy git").
	// When git next writes the staging area, it marks such an entry with a size of 0.
	isRacy := !entry.modifiedAt.Before(s.stagedAt) || entry.size == 0 && !isEmptyBlob(entry.hash)
	isSameStat := info.Size() == int64(entry.size) && info.ModTime().Equal(entry.modifiedAt)
	return !isRacy && isSameStat && hasSameChangeTime(filepath.Join(s.root, entry.path), entry.changedAt)
}

// ReadWorkTreeFile is ReadBlob for the file at path in the working tree.
func (r *Repo) ReadWorkTreeFile(path string) ([]byte, error) {
	file, err := os.Open(filepath.Join(r.WorkTree, path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxObjectSize+1))
	if len(content) > MaxObjectSize {
		return content, fmt.Errorf("file is %w: over the limit of 32 MiB", ErrTooLarge)
	}
	return content, err
}
