// Package resolve implements name resolution (go to definition) at one revision: it approximates the definition that a
// compiler would bind a word to. It builds and runs nothing, and reads files only through Files.
//
// # How it works
//
// It loads the tokens and summary (summary.Summary) of only the files that a query needs. Two queries are mutually
// recursive: the binding of a word (binding.go) and the inferred value of an expression (value.go). To resolve Close in
//
//	import d "example.com/m/disk"
//	func run() { f := d.Open(); f.Close() }
//
// it parses Close as a member of f (chain.go), so it infers the type of f. It looks up f from the innermost scope
// outward (lookup.go), and finds a local initialized with d.Open(). It then looks up d, an import. The language's rules
// map that to files, one of which defines Open with the result type *File (functions.go). That type is resolved in its
// own file (types.go). Finally, Close is looked up in File and its supertypes (members.go).
//
// Resolution is heuristic: it can leave a word unresolved, and it can bind a word differently from the compiler.
//
// # Languages
//
// All languages share these steps. A language's rules (language.go, lang_*.go) define what an import binds,
// which names are visible without an import, and how to analyze its own expression and type syntax. Package project
// reads the manifests that map an import to files.
//
// # Terms
//
// An external name or type is defined outside the repository. A target is a symbol that words can resolve to, and its
// key is its identity: a prototype and its body share a key, as do the overloads in one container. A binding is the
// result of a lookup. A value is an inferred type, function or module. A substitution maps type parameters to type
// arguments.
package resolve

import (
	"errors"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Files provides the files of one revision. It must be safe for concurrent use. The resolver treats a file as
// unreadable if ReadFile or GetSummary fails, and does not report that error.
type Files interface {
	// ListPaths returns the paths of all files, sorted.
	ListPaths() ([]string, error)
	// FindFilesWithWord returns the sorted paths of the files that contain word in any role, and possibly others.
	FindFilesWithWord(word string) ([]string, error)
	ReadFile(path string) (*lex.File, error)
	// GetSummary returns the summary of the file's Program.
	GetSummary(path string) (*summary.Summary, error)
	// GetRangeSummary and FindDefinitions parse only the statements that overlap byteRange, or that may define name
	// outside functions. They require languages.CanSummarizeRange.
	GetRangeSummary(path string, byteRange summary.Range) (*summary.Summary, error)
	FindDefinitions(path, name string) (*outline.Outline, error)
}

// Resolver resolves names in one revision. It is safe for concurrent use.
type Resolver struct {
	source    Files
	tree      func() *project.Tree
	files     memo.Memo[string, *file]
	wordFiles memo.Memo[string, []string]
	families  memo.Memo[string, string] // language family by path
	results   sync.Map                  // by queryKey
	// derived caches data that languages compute once from the tree, such as the files that define a word.
	derived memo.Memo[string, any]

	mu  sync.Mutex
	err error
}

// New returns a resolver for files. It reads them lazily, and passes each malformed manifest to onManifestError.
func New(files Files, onManifestError project.ErrorHandler) *Resolver {
	r := &Resolver{source: files}
	r.tree = sync.OnceValue(func() *project.Tree {
		paths, err := files.ListPaths()
		r.recordError(err)
		return project.NewTree(paths, files.ReadFile, onManifestError)
	})
	return r
}

// GetTree returns the paths and manifests of the revision.
func (r *Resolver) GetTree() *project.Tree { return r.tree() }

// Err returns the first error that makes the results so far unreliable.
func (r *Resolver) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

func (r *Resolver) recordError(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		r.err = err
	}
}

// recordPanic records err if it is a recovered panic. Any other error from loading a file is reported by Files.
func (r *Resolver) recordPanic(err error) {
	if errors.Is(err, parallel.ErrPanic) {
		r.recordError(err)
	}
}

// searchWord returns the files that may contain word.
func (r *Resolver) searchWord(word string) []string {
	paths, err := r.wordFiles.GetUnsized(word, func() ([]string, error) { return r.source.FindFilesWithWord(word) })
	r.recordError(err)
	return paths
}

// filterByWord returns the paths that may contain word.
func (r *Resolver) filterByWord(paths []string, word string) (found []string) {
	if len(paths) <= 1 {
		return paths
	}
	wordFiles := r.searchWord(word)
	for _, elem := range paths {
		if _, hasWord := slices.BinarySearch(wordFiles, elem); hasWord {
			found = append(found, elem)
		}
	}
	return found
}

// readText returns the contents of file, or nil if it does not exist or is unreadable.
func (r *Resolver) readText(file string) []byte {
	if !r.tree().HasFile(file) {
		return nil
	}
	loaded, err := r.source.ReadFile(file)
	if err != nil {
		return nil
	}
	return loaded.Text
}

// computeOnce returns the result of compute, cached in r under key. compute must not request the same key.
func computeOnce[T any](r *Resolver, key string, compute func() T) T {
	cached, err := r.derived.GetUnsized(key, func() (any, error) { return compute(), nil })
	r.recordError(err)
	result, _ := cached.(T)
	return result
}
