// Package index keeps the index of one repository up to date, and provides queries with read access to it.
//
// An Index lives as long as the repository is open. Each query creates an Access and requests a View that contains the
// commits it needs. The Access indexes missing commits, and rebuilds an index that is corrupt or stale. A View is
// immutable: it reads one generation, the index as published at one time.
//
// The index only selects the files to open, so a query that can work without it runs the same code on all files of a
// tree.
package index

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/store"
)

// CommitID is the number of a commit in the index. Parents have lower IDs than their children.
type CommitID = store.CommitID

// PathID is the number of a path in the index.
type PathID = store.PathID

// NoCommit represents the parent of a root commit.
const NoCommit = ^CommitID(0)

// Progress is the progress of an update. The Progress type of package history documents the fields.
type Progress struct {
	Done     int
	Total    int
	Finished bool
}

// Index is the index in one directory, which need not exist yet. It is safe for concurrent use. Set its exported fields
// before its first use.
type Index struct {
	Dir string
	// OnProgress receives the progress of an update, and OnNotice reports a wait or a rebuild. Neither may be nil.
	OnProgress func(Progress)
	OnNotice   func(string)
	// BatchWeight is zero except in tests, which need many small batches.
	BatchWeight int

	mu      sync.Mutex
	current *generation
}

// GetDefaultDir returns the index directory for gitDir: inside it or, if it is read-only, in the user's cache.
func GetDefaultDir(gitDir string) string {
	inside := filepath.Join(gitDir, "symhist")
	nearest := inside
	if _, err := os.Stat(inside); err != nil {
		nearest = gitDir
	}
	cache, err := os.UserCacheDir()
	if isWritable(nearest) || err != nil {
		return inside
	}
	sum := sha256.Sum256([]byte(gitDir))
	return filepath.Join(cache, "symhist", hex.EncodeToString(sum[:8]))
}

// Close closes the index's files as soon as no Access uses them.
func (ix *Index) Close() error {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	return ix.releaseCurrentGeneration()
}

// generation is the index as published at one time. Queries that start while it is current share it.
type generation struct {
	stored      *store.Index
	fingerprint string
	graph       *commitgraph.Graph
	pathNames   func() ([]string, error)
	pathIDs     func() (map[string]PathID, error)
	// refCount is guarded by Index.mu. Being the current generation counts as one reference.
	refCount int
}

func openGeneration(dir, fingerprint string) (*generation, error) {
	stored, err := store.Open(dir, fingerprint)
	if err != nil {
		return nil, explainOutdated(err)
	}
	commits, err := commitgraph.Load(stored.Size().Commits, stored.ForEachParentList)
	if err != nil {
		_ = stored.Close() // opened read-only
		return nil, err
	}
	e := &generation{stored: stored, fingerprint: fingerprint, graph: commits, refCount: 1}
	e.pathNames = sync.OnceValues(stored.ListPaths)
	e.pathIDs = sync.OnceValues(e.buildPathIDs)
	return e, nil
}

func (e *generation) buildPathIDs() (map[string]PathID, error) {
	names, err := e.pathNames()
	ids := make(map[string]PathID, len(names))
	for id, name := range names {
		ids[name] = PathID(id)
	}
	return ids, err
}

// findCommitIDs returns the IDs of commits, or nil if any of them is not indexed.
func (e *generation) findCommitIDs(commits []repo.Hash) ([]CommitID, error) {
	ids := make([]CommitID, len(commits))
	for n, commit := range commits {
		id, found, err := e.stored.FindCommit(commit.Bytes())
		if !found {
			return nil, err
		}
		ids[n] = id
	}
	return ids, nil
}

func (e *generation) release() error {
	e.refCount--
	if e.refCount > 0 {
		return nil
	}
	return e.stored.Close()
}

// acquireGeneration returns the current generation. The caller must call releaseGeneration.
func (ix *Index) acquireGeneration(fingerprint string) (*generation, error) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.current == nil || ix.current.fingerprint != fingerprint || !ix.current.stored.IsCurrent() {
		_ = ix.releaseCurrentGeneration() // opened read-only
		opened, err := openGeneration(ix.Dir, fingerprint)
		if err != nil {
			return nil, err
		}
		ix.current = opened
	}
	ix.current.refCount++
	return ix.current, nil
}

func (ix *Index) releaseGeneration(e *generation) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	_ = e.release() // opened read-only
}

func (ix *Index) releaseCurrentGeneration() error {
	old := ix.current
	if old == nil {
		return nil
	}
	ix.current = nil
	return old.release()
}
