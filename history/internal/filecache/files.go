package filecache

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Files provides the files of one snapshot. It is safe for concurrent use.
type Files struct {
	Cache   *Cache
	Catalog *index.Catalog

	// ctx is the query's context. It is stored because the resolver's calls do not pass one.
	ctx          context.Context
	getAll       func() ([]snapshot.Version, error)
	getUnindexed func() ([]snapshot.Version, error)
	versions     memo.Memo[string, snapshot.Version]
	// isListed is set once getAll has a result, so that a path can be looked up without reading trees.
	isListed atomic.Bool

	mu       sync.Mutex
	firstErr error
}

// OpenFiles returns the files of catalog's snapshot. They are read lazily.
func (c *Cache) OpenFiles(ctx context.Context, catalog *index.Catalog) *Files {
	f := &Files{Cache: c, Catalog: catalog, ctx: ctx}
	f.getAll = sync.OnceValues(f.listVersions)
	f.getUnindexed = sync.OnceValues(f.listUnindexed)
	return f
}

// Err returns the first error that RecordError has saved. Every method records its errors. The resolver treats a file
// error as an unresolved name, so a query must check Err before it relies on a result.
func (f *Files) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.firstErr
}

// RecordError saves err for Err unless it matches ErrUnavailable, and returns it.
func (f *Files) RecordError(err error) error {
	if err == nil || errors.Is(err, ErrUnavailable) {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.firstErr = cmp.Or(f.firstErr, err)
	return err
}

// listVersions lists all files. A missing directory yields an incomplete-result warning: it may contain definitions.
func (f *Files) listVersions() ([]snapshot.Version, error) {
	listed, err := f.Cache.ListFiles(f.ctx, f.Catalog.Snapshot, snapshot.MatchAnyPath)
	if err != nil {
		return nil, err
	}
	files := listed[:0]
	for _, version := range listed {
		if !snapshot.IsDirectory(version.Path) {
			files = append(files, version)
		} else if _, err := f.Cache.ReadFile(version); err != nil {
			return nil, err
		}
	}
	f.isListed.Store(true)
	return files, nil
}

// ListPaths returns the paths of all files, sorted.
func (f *Files) ListPaths() ([]string, error) {
	versions, err := f.getAll()
	paths := make([]string, len(versions))
	for n, version := range versions {
		paths[n] = version.Path
	}
	return paths, f.RecordError(err)
}

// FindVersion returns the file version at path, or ErrUnavailable if the snapshot has no such file.
func (f *Files) FindVersion(path string) (snapshot.Version, error) {
	version, err := f.versions.GetUnsized(path, func() (snapshot.Version, error) {
		blob, err := f.findBlob(path)
		if err == nil && blob.IsZero() {
			err = ErrUnavailable
		}
		return snapshot.Version{Path: path, Blob: blob}, err
	})
	return version, f.RecordError(err)
}

// findBlob returns the hash of the file at path, or zero if there is no such file.
func (f *Files) findBlob(path string) (repo.Hash, error) {
	snap := f.Catalog.Snapshot
	if snap.Uncommitted != nil || snap.Treeish.Tree.IsZero() {
		return snap.Uncommitted[path], nil
	}
	if f.isListed.Load() {
		versions, err := f.getAll()
		if n, found := searchPath(versions, path); found {
			return versions[n].Blob, err
		}
	}
	entry, err := f.Cache.Git.LookupPath(snap.Treeish.Tree, path)
	if errors.Is(err, repo.ErrMissing) {
		f.Cache.Report.AddWarning("%s: %v", path, err)
		return repo.Hash{}, nil
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && entry.Kind != repo.File {
		return repo.Hash{}, nil
	}
	return entry.Hash, err
}

// Open returns the version and the cached text of the file at path.
func (f *Files) Open(path string) (snapshot.Version, *lex.File, error) {
	version, err := f.FindVersion(path)
	if err != nil {
		return version, nil, err
	}
	text, err := f.Cache.GetText(version)
	if text == nil {
		err = cmp.Or(err, ErrUnavailable)
	}
	return version, text, f.RecordError(err)
}

// ReadFile returns the cached text of the file at path.
func (f *Files) ReadFile(path string) (*lex.File, error) {
	_, text, err := f.Open(path)
	return text, err
}

// GetSummary returns the summary of the program in the file at path.
func (f *Files) GetSummary(path string) (*summary.Summary, error) {
	version, err := f.FindVersion(path)
	if err = cmp.Or(err, f.ctx.Err()); err != nil {
		return nil, f.RecordError(err)
	}
	parsed, err := f.Cache.getSummary(version)
	return parsed, f.RecordError(err)
}

// parsePartially calls parse for the file at path. It returns ErrUnavailable if its language has no partial parses.
func (f *Files) parsePartially[T any](path string, parse func(snapshot.Version, *lex.File) (*T, error)) (*T, error) {
	version, text, err := f.Open(path)
	if err = cmp.Or(err, f.ctx.Err()); err != nil {
		return nil, f.RecordError(err)
	}
	if !languages.CanSummarizeRange(text.Lang) {
		return nil, ErrUnavailable
	}
	parsed, err := parse(version, text)
	return parsed, f.RecordError(err)
}

// GetRangeSummary is Cache.GetRangeSummary for the file at path.
func (f *Files) GetRangeSummary(path string, byteRange summary.Range) (*summary.Summary, error) {
	return f.parsePartially(path, func(version snapshot.Version, text *lex.File) (*summary.Summary, error) {
		return f.Cache.GetRangeSummary(version, text, byteRange)
	})
}

// FindDefinitions is Cache.FindDefinitions for the file at path, without local definitions.
func (f *Files) FindDefinitions(path, name string) (*outline.Outline, error) {
	return f.parsePartially(path, func(version snapshot.Version, text *lex.File) (*outline.Outline, error) {
		return f.Cache.FindDefinitions(version, text, name, false)
	})
}

// FindDefinitionsByName returns a superset of the non-local definitions of name in the file at path. It returns nil if
// the file is unavailable; Err reports whether that was a failure.
func (f *Files) FindDefinitionsByName(path, name string) []summary.Definition {
	if found, err := f.FindDefinitions(path, name); err == nil {
		return found.Definitions
	}
	return f.listDefinitions(path)
}

// FindDefinitionsInRange is FindDefinitionsByName for all definitions in byteRange, including locals.
func (f *Files) FindDefinitionsInRange(path string, byteRange summary.Range) []summary.Definition {
	if found, err := f.GetRangeSummary(path, byteRange); err == nil {
		return found.Definitions
	}
	return f.listDefinitions(path)
}

func (f *Files) listDefinitions(path string) []summary.Definition {
	if found, err := f.GetSummary(path); err == nil {
		return found.Definitions
	}
	return nil
}

func searchPath(versions []snapshot.Version, path string) (n int, found bool) {
	return slices.BinarySearchFunc(versions, path, func(version snapshot.Version, path string) int {
		return strings.Compare(version.Path, path)
	})
}
