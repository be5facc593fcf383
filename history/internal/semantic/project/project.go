// Package project models the build layout of one revision: its manifests, source roots and entry points, and which of
// its paths are tests, examples or vendored code. It maps an import to a path, and parses no source code.
//
// # Terms
//
// A manifest is a file that configures a build, such as go.mod or tsconfig.json. Each format has one parser, in the
// file of its language. A source root is the directory that module names are relative to. An entry point is a file
// that a package's users import. An auxiliary directory contains tests, examples, benchmarks or vendored code.
//
// # Accuracy
//
// Import resolution is heuristic. A layout that is not modeled, or a malformed manifest, can make an import of a
// repository file External.
package project

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Origin is the location of an imported module, relative to the repository.
type Origin int

// The origins. An Unknown import may be local or external, or is ambiguous.
const (
	Unknown Origin = iota
	Local
	External
)

// Import is the result of resolving an import.
type Import struct {
	Origin Origin
	// Target is the file or directory of a Local import, or the canonical name of an External one.
	Target string
}

// newLocalImport returns the import of the only one of paths. It is Unknown if there are none or several.
func newLocalImport(paths ...string) Import {
	if len(paths) != 1 || paths[0] == "" {
		return Import{}
	}
	return Import{Local, paths[0]}
}

// ErrorHandler is called once for each malformed manifest that a Tree reads, possibly concurrently.
type ErrorHandler func(file string, err error)

// MalformedFormat formats the arguments of an ErrorHandler as a notice.
const MalformedFormat = "%s is malformed, so imports that depend on it may not resolve: %v"

// Tree is the paths and manifests of one revision. The root directory is ".". It reads manifests lazily, and is safe
// for concurrent use. Callers must not modify the slices that it returns.
type Tree struct {
	paths               []string
	byDirectory, byBase map[string][]string
	readFile            func(file string) (*lex.File, error)
	onError             ErrorHandler
	cache               sync.Map // by cacheKey
}

// NewTree returns the tree of paths, which are sorted. readFile is responsible for reporting its own errors.
func NewTree(paths []string, readFile func(file string) (*lex.File, error), onError ErrorHandler) *Tree {
	t := &Tree{paths: paths, readFile: readFile, onError: onError}
	t.byDirectory, t.byBase = map[string][]string{}, map[string][]string{}
	for _, file := range paths {
		directory, base := path.Dir(file), path.Base(file)
		t.byDirectory[directory] = append(t.byDirectory[directory], file)
		t.byBase[base] = append(t.byBase[base], file)
	}
	return t
}

// HasFile reports whether file exists.
func (t *Tree) HasFile(file string) bool {
	_, found := slices.BinarySearch(t.paths, file)
	return found
}

// ListDirectory returns the files directly in directory.
func (t *Tree) ListDirectory(directory string) []string { return t.byDirectory[directory] }

// FindByName returns the files whose base name is base.
func (t *Tree) FindByName(base string) []string { return t.byBase[base] }

// listDescendants returns the files under directory, at any depth.
func (t *Tree) listDescendants(directory string) []string {
	if directory == "." {
		return t.paths
	}
	first, _ := slices.BinarySearch(t.paths, directory+"/")
	end, _ := slices.BinarySearch(t.paths, directory+string('/'+1))
	return t.paths[first:end]
}

func (t *Tree) readText(file string) (text []byte, isReadable bool) {
	if t.HasFile(file) {
		if loaded, err := t.readFile(file); err == nil {
			return loaded.Text, true
		}
	}
	return nil, false
}

type cacheKey struct{ kind, argument string }

// computeOnce returns the result of compute, cached under kind and argument. compute must not request the same key.
func (t *Tree) computeOnce[T any](kind, argument string, compute func() T) T {
	get, found := t.cache.Load(cacheKey{kind, argument})
	if !found {
		get, _ = t.cache.LoadOrStore(cacheKey{kind, argument}, sync.OnceValue(func() any { return compute() }))
	}
	return get.(func() any)().(T)
}

// loadManifest parses file once. If the file is missing, unreadable or malformed, isValid is false, and manifest has
// only the fields that were decoded before the error.
func (t *Tree) loadManifest[M any](
	file string, parse func(directory string, text []byte) (M, error),
) (manifest M, isValid bool) {
	type result struct {
		manifest M
		isValid  bool
	}
	loaded := t.computeOnce("manifest", file, func() result {
		text, isReadable := t.readText(file)
		manifest, err := parse(path.Dir(file), text)
		if err != nil && isReadable {
			t.onError(file, err)
		}
		return result{manifest, err == nil && isReadable}
	})
	return loaded.manifest, loaded.isValid
}

// findManifests returns the files called one of names in directory and in its ancestors, nearest first.
func (t *Tree) findManifests(directory string, names ...string) []string {
	return t.computeOnce(names[0], directory, func() (files []string) {
		for ancestor := range iterateAncestors(directory) {
			for _, name := range names {
				if file := path.Join(ancestor, name); t.HasFile(file) {
					files = append(files, file)
				}
			}
		}
		return files
	})
}

// iterateAncestors yields directory, and then each of its ancestors up to the root.
func iterateAncestors(directory string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for current := directory; yield(current) && current != path.Dir(current); {
			current = path.Dir(current)
		}
	}
}

// FindNearestPaths returns the paths that share the most leading directories with origin.
func FindNearestPaths(paths []string, origin string) (best []string) {
	maxShared := -1
	for _, candidate := range paths {
		shared := 0
		for n := 0; n < min(len(candidate), len(origin)) && candidate[n] == origin[n]; n++ {
			if candidate[n] == '/' {
				shared++
			}
		}
		if shared > maxShared {
			maxShared, best = shared, nil
		}
		if shared == maxShared {
			best = append(best, candidate)
		}
	}
	return best
}

// cutPathPrefix returns full relative to base. Both are directories, or both are import paths.
func cutPathPrefix(base, full string) (rest string, found bool) {
	switch base {
	case full:
		return ".", true
	case ".":
		return full, true
	}
	return strings.CutPrefix(full, base+"/")
}

// IsManifest reports whether a Tree may use file as a manifest. A tsconfig.json can extend any JSON file.
func IsManifest(file string) bool {
	base := path.Base(file)
	return isOneOf(base, "go.mod", "Cargo.toml") || isOneOf(path.Ext(file), ".json", ".csproj") ||
		slices.Contains(pythonManifests, base) || slices.Contains(msbuildImports, base)
}

// DeclaresPackageName reports whether ParsePackageName supports the manifest file.
func DeclaresPackageName(file string) bool {
	return isOneOf(path.Base(file), "Cargo.toml", "package.json", "pyproject.toml")
}

// ParsePackageName returns the registry name that text, the content of the manifest file, declares, or "".
func ParsePackageName(file string, text []byte) (string, error) {
	switch path.Base(file) {
	case "Cargo.toml":
		m, err := parseCargoManifest(path.Dir(file), text)
		return m.Package.Name, err
	case "package.json":
		m, err := parseScriptPackage(path.Dir(file), text)
		return m.Name, err
	}
	return parsePyprojectName(text)
}
