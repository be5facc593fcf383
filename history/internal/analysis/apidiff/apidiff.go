// Package apidiff lists a repository's public API at one revision, and finds the breaking changes between two
// revisions. It compiles nothing: it reads file summaries (summary) and resolves names (resolve).
//
// # How it works
//
// Each language (lang_*.go) determines which definitions are exported, and under which names. Each exported type adds
// its declared and inherited members (members.go). So this Go file, in the module example.com/m,
//
//	package disk
//	type File struct { closer }
//	type closer struct{}
//	func (closer) Close() error
//
// has the items example.com/m/disk.File and example.com/m/disk.File.Close.
//
// Two APIs are compared by name (compare.go), regardless of where a name is defined or how it is exported. Removing a
// name is a breaking change. For a retained or added name, the language has a table of rules (rules.go), each of which
// may return a reason why the change breaks a caller or an implementer.
//
// # Terms
//
// An item is a definition under one exported name. Its owner is the type of which it is a member. Its traits are the
// language-independent properties that rules test. A parsed type is a type expression normalized for comparison. A name
// is external if it is defined outside the repository.
package apidiff

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// api is the API of one revision in one language. Only its file loading is safe for concurrent use.
type api struct {
	ctx      context.Context
	loader   *Loader
	revision revision
	language *language
	resolver *resolve.Resolver
	// paths are the sorted source files that may contain part of the API.
	paths []string
	// fileCache retains each loaded file, so that definitions stay comparable for the lifetime of the api.
	fileCache memo.Memo[string, *file]
	// loadedPaths is the set of paths that were requested.
	loadedPaths sync.Map
	// undeterminedReasons maps each of paths that belongs to no entry point to the reason.
	undeterminedReasons map[string]string
	// isOnlyLanguage reports whether the revision has no source in another language with API rules. It is a field
	// because a method would form an initialization cycle with languages.
	isOnlyLanguage func() bool

	items  []*Item
	byName map[string][]*Item
	// namesByDefinition lists the exported names of each top-level definition and each type.
	namesByDefinition map[definition][]string

	// These are computed lazily.
	containers  map[string]map[string][]definition // by group of files, then by container
	typesByName map[string][]definition
	constants   map[definition]*constantValue
	impls       map[definition][]rustImpl
}

// loadAPI collects the API of files in lang.
func (l *Loader) loadAPI(ctx context.Context, files revision, lang *language) (*api, error) {
	a := &api{
		ctx:               ctx,
		loader:            l,
		revision:          files,
		language:          lang,
		paths:             files.listSources(lang),
		byName:            map[string][]*Item{},
		namesByDefinition: map[definition][]string{},
		containers:        map[string]map[string][]definition{},
		constants:         map[definition]*constantValue{},

		undeterminedReasons: map[string]string{},
	}
	a.isOnlyLanguage = func() bool {
		return !hasSupportedSource(func(file string) bool { return findLanguage(file) != lang }, files)
	}
	a.resolver = resolve.New(resolverFiles{a}, a.reportManifestError)
	if err := parallel.CatchPanic(func() error { lang.collect(a); return nil }); err != nil {
		return nil, err
	}
	return a, a.getError()
}

// getError returns any error that invalidates the results so far.
func (a *api) getError() error { return cmp.Or(a.ctx.Err(), a.loader.getError(), a.resolver.Err()) }

// loadFiles loads paths in parallel, and returns the files that could be read.
func (a *api) loadFiles(paths []string) []*file {
	files := make([]*file, len(paths))
	advance := a.loader.reader.Report.StartProgress(len(paths), diagnostics.UnitFiles)
	a.loader.recordError(parallel.ForEach(a.ctx, len(paths), func(n int) error {
		defer advance(1)
		files[n] = a.loadFile(paths[n])
		return nil
	}))
	return slices.DeleteFunc(files, func(f *file) bool { return f == nil })
}

// loadFile returns nil if path does not exist, or cannot be read or parsed. Failures have been reported.
func (a *api) loadFile(path string) *file {
	blob, exists := a.revision[path]
	if !exists {
		return nil
	}
	a.loadedPaths.Store(path, nil)
	f, err := a.fileCache.GetUnsized(path, func() (*file, error) {
		return a.loader.loadFile(snapshot.Version{Path: path, Blob: blob})
	})
	a.loader.recordError(err)
	return f
}

// reportManifestError makes the result incomplete if file defines a package's entry points.
func (a *api) reportManifestError(file string, err error) {
	base := path.Base(file)
	definesEntryPoints := base == "Cargo.toml" || base == "package.json" && a.loader.matchesPath(file)
	if definesEntryPoints && !project.IsAuxiliary(path.Dir(file)) {
		a.loader.reader.Report.AddWarning("%s: %v", file, err)
	} else {
		a.loader.reader.Report.AddNotice(project.MalformedFormat, file, err)
	}
}

// exportName adds the top-level definition d under name in packageName.
func (a *api) exportName(packageName, name string, d definition) *Item {
	return a.exportItem(packageName, name, &Item{definition: d})
}

// exportItem adds the top-level item it under name in packageName, and returns it.
func (a *api) exportItem(packageName, name string, it *Item) *Item {
	it.Name, it.Package = a.language.joinNames(packageName, name), packageName
	a.addItem(it)
	return it
}

// externalKind is the kind of a re-exported external name.
const externalKind = summary.KindImport

// exportExternal adds a re-exported external name as an opaque item.
func (a *api) exportExternal(packageName string, d definition) {
	a.exportItem(packageName, d.Name, &Item{definition: d, traits: opaque})
}

// maxNesting limits the nesting of members. Through aliases and inheritance, a type can be a member of itself.
const maxNesting = 8

// addItem adds an item and its members.
func (a *api) addItem(it *Item) {
	it.api = a
	if !it.hasTrait(opaque) {
		a.language.describe(it)
	}
	a.items = append(a.items, it)
	a.byName[it.Name] = append(a.byName[it.Name], it)
	if it.Owner == nil || it.isType() && !it.hasTrait(implementation) {
		a.namesByDefinition[it.definition] = append(a.namesByDefinition[it.definition], it.Name)
	}
	if it.hasTrait(opaque|incidental|implementation) || it.IsInherited() || it.countOwners() >= maxNesting ||
		a.ctx.Err() != nil {
		return
	}
	for _, m := range a.language.listMembers(a, it) {
		a.addItem(&Item{
			Name: it.Name + a.language.getMemberSeparator(m) + cmp.Or(m.name, m.Name), Package: it.Package, Owner: it,
			definition: m.definition, from: m.from, traits: m.traits,
		})
	}
}

// resolveName returns the definitions that the word at offset in f resolves to, or else its external name. It returns
// neither if the word is unresolved.
func (a *api) resolveName(f *file, offset int) (found []definition, external string) {
	if !resolve.SupportsLanguage(f.text.Lang) {
		return nil, ""
	}
	resolution := a.resolver.Resolve(resolve.Location{Path: f.getPath(), Offset: offset})
	if resolution.IsResolved && len(resolution.Targets) > 0 {
		// The name of an embedded field resolves to the field first, and to the type last.
		target := resolution.Targets[len(resolution.Targets)-1]
		return a.loadDefinitions(target), target.External
	}
	for _, candidate := range resolution.Targets {
		found = append(found, a.loadDefinitions(candidate)...)
	}
	return found, ""
}

func (a *api) loadDefinitions(target resolve.Target) (found []definition) {
	for _, d := range target.Definitions {
		if f := a.loadFile(d.Path); f != nil {
			found = append(found, definition{file: f, Definition: d.Definition, Details: d.Details})
		}
	}
	return found
}

// resolveType is resolveName for a type name. If the resolver fails, it falls back to the repository's only type with
// that name.
func (a *api) resolveType(name typeToken) (target definition, external string) {
	found, external := a.resolveName(name.file, name.offset)
	found = slices.DeleteFunc(found, func(d definition) bool { return !d.isType() })
	if len(found) == 0 && external == "" && !a.language.resolvesTypes {
		found = a.findTypes(name.word)
		if slices.ContainsFunc(found, func(d definition) bool { return d.getFullName() != found[0].getFullName() }) {
			return definition{}, ""
		}
	}
	if len(found) == 0 {
		return definition{}, external
	}
	return selectDefinition(found), ""
}

func (a *api) findTypes(name string) []definition {
	if a.typesByName == nil {
		a.typesByName = map[string][]definition{}
		for _, f := range a.loadFiles(a.paths) {
			for d := range f.iterateDefinitions() {
				if d.isType() {
					a.typesByName[d.Name] = append(a.typesByName[d.Name], d)
				}
			}
		}
	}
	return a.typesByName[name]
}

// listItems returns the items that are not incidental, shortest name first.
func (a *api) listItems() []*Item {
	items := filterSlice(a.items, (*Item).isListed)
	slices.SortStableFunc(items, func(x, y *Item) int {
		return cmp.Or(len(x.Name)-len(y.Name), strings.Compare(x.Name, y.Name))
	})
	return items
}
