package apidiff

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Loader loads the APIs of revisions for one query. A file version that they share is parsed once.
type Loader struct {
	reader *filecache.Cache
	// matchesPath is the query's path filter. It affects only what is reported, never what the API contains.
	matchesPath func(string) bool
	versions    memo.Memo[snapshot.Version, *file]

	mu       sync.Mutex
	firstErr error
}

// NewLoader returns a Loader that reports the definitions whose paths matchesPath accepts.
func NewLoader(cache *filecache.Cache, matchesPath func(string) bool) *Loader {
	l := &Loader{reader: cache, matchesPath: matchesPath}
	l.versions.Budget = cache.Budget
	return l
}

func (l *Loader) recordError(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.firstErr == nil {
		l.firstErr = err
	}
}

func (l *Loader) getError() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.firstErr
}

// bytesPerSourceByte estimates the memory used by a file's text, tokens and summary, per byte of source.
const bytesPerSourceByte = 4

// loadFile returns nil if version cannot be read or parsed, which has then been reported.
func (l *Loader) loadFile(version snapshot.Version) (*file, error) {
	f, err := l.versions.Get(version, func() (*file, int, error) {
		text, err := l.reader.ReadFile(version)
		if text == nil {
			return nil, 0, err
		}
		summary, err := l.reader.SummarizeHeaders(version.Path, text)
		if err != nil {
			return nil, 0, err
		}
		f := newFile(definitions.NewFileFromSummary(version, text.Program(), summary), summary)
		return f, bytesPerSourceByte * len(text.Text), nil
	})
	if errors.Is(err, filecache.ErrUnavailable) {
		return nil, nil
	}
	return f, err
}

// revision maps the path of each source file and manifest to its blob.
type revision map[string]repo.Hash

// languageByManifest maps the names of package manifests to their languages.
var languageByManifest = map[string]string{"go.mod": "go", "package.json": "javascript", "Cargo.toml": "rust"}

// listChanges returns the files that differ between the two snapshots, and reports unreadable directories.
func (l *Loader) listChanges(ctx context.Context, between snapshot.Range) ([]repo.Change, error) {
	changes, err := l.reader.ListChanges(ctx, between, func(path string) bool {
		return snapshot.IsDirectory(path) || lex.DetectByPath(path) != nil && !snapshot.IsProse(path) ||
			project.IsManifest(path)
	})
	isUnreadable := func(change repo.Change) bool { return snapshot.IsDirectory(change.Path) }
	for _, change := range changes {
		if isUnreadable(change) {
			_, _, readErr := l.reader.ReadChange(change)
			err = errors.Join(err, readErr)
		}
	}
	return slices.DeleteFunc(changes, isUnreadable), err
}

func isPackageManifest(file string) bool { return languageByManifest[path.Base(file)] != "" }

// applyChanges returns a copy of r with changes applied.
func (r revision) applyChanges(changes []repo.Change) revision {
	next := make(revision, len(r))
	maps.Copy(next, r)
	for _, change := range changes {
		if change.New.IsZero() {
			delete(next, change.Path)
		} else {
			next[change.Path] = change.New
		}
	}
	return next
}

// isSource reports whether file, which is in l, is library source rather than a manifest, a test or an example.
func (l *language) isSource(file string) bool {
	return !isPackageManifest(file) && project.IsLibrarySource(l.name, file)
}

// listSources returns the sorted paths of the files in lang, excluding tests, examples and vendored code.
func (r revision) listSources(lang *language) (paths []string) {
	for file := range r {
		if findLanguage(file) == lang && lang.isSource(file) {
			paths = append(paths, file)
		}
	}
	slices.Sort(paths)
	return paths
}

func (r revision) contains(file string) bool { return !r[file].IsZero() }

// resolverFiles gives the resolver access to one language's sources and to the manifests.
type resolverFiles struct{ api *api }

func (r resolverFiles) ListPaths() ([]string, error) {
	paths := slices.Clone(r.api.paths)
	for file := range r.api.revision {
		if project.IsManifest(file) {
			paths = append(paths, file)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// FindFilesWithWord returns all sources. Most are already summarized, so searching them is cheap.
func (r resolverFiles) FindFilesWithWord(string) ([]string, error) { return r.api.paths, nil }

func (r resolverFiles) ReadFile(path string) (*lex.File, error) {
	if f := r.api.loadFile(path); f != nil {
		return f.text, nil
	}
	return nil, filecache.ErrUnavailable
}

func (r resolverFiles) GetSummary(path string) (*summary.Summary, error) {
	if f := r.api.loadFile(path); f != nil {
		return f.summary, nil
	}
	return nil, filecache.ErrUnavailable
}

func (r resolverFiles) GetRangeSummary(path string, byteRange summary.Range) (*summary.Summary, error) {
	if f := r.api.loadFile(path); f != nil {
		return r.api.loader.reader.GetRangeSummary(f.defsFile.Version, f.text, byteRange)
	}
	return nil, filecache.ErrUnavailable
}

func (r resolverFiles) FindDefinitions(path, name string) (*outline.Outline, error) {
	if f := r.api.loadFile(path); f != nil {
		return r.api.loader.reader.FindDefinitions(f.defsFile.Version, f.text, name, false)
	}
	return nil, filecache.ErrUnavailable
}
