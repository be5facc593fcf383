// Package reffilter implements find references: it uses the resolver to filter occurrences by what they resolve to.
//
// A query identifies its target in one of two ways. It gives a source location, and the target that the word there
// resolves to is the referent (location.go). Or it gives a qualified name, which is looked up separately in each
// snapshot (filter.go). Each occurrence is then resolved, ruled out or unresolved. For the name Worktree.Add:
//
//	w.Add(path)      the resolver binds Add to Worktree.Add: resolved
//	index.Add(path)  Add is bound to another definition: ruled out
//	thing.Add(path)  the type of thing is unknown: unresolved
//
// The referent is resolved in one snapshot, the origin. In other snapshots a Locator finds it, which
// package defhistory provides.
package reffilter

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// Snapshot is the files of one snapshot and their resolver. It is safe for concurrent use.
type Snapshot struct {
	Files    *filecache.Files
	Resolver *resolve.Resolver
}

// OpenSnapshot returns the snapshot of catalog. Its files are read lazily.
func OpenSnapshot(ctx context.Context, cache *filecache.Cache, catalog *index.Catalog) *Snapshot {
	files := cache.OpenFiles(ctx, catalog)
	addNotice := func(file string, err error) { cache.Report.AddNotice(project.MalformedFormat, file, err) }
	return &Snapshot{Files: files, Resolver: resolve.New(files, addNotice)}
}

// Err returns the first error that makes the resolver's results unreliable.
func (c *Snapshot) Err() error { return cmp.Or(c.Files.Err(), c.Resolver.Err()) }

// Query specifies what occurrences must resolve to. After its aliases are added, it is safe for concurrent use.
type Query struct {
	// Finder finds the occurrences to filter: those of the symbols and of their aliases.
	Finder *occurrences.Finder
	// Origin is the snapshot in which the query is resolved.
	Origin *Snapshot

	// requested is the symbols without their aliases.
	requested *querylang.Symbols
	// aliases maps each alias to the names that it may refer to.
	aliases map[string][]string
	// referent is nil unless the query has a location.
	referent *referent
}

// NewQuery resolves a query for finder's symbols in origin. loc is nil if the query has only qualified names.
func NewQuery(finder *occurrences.Finder, origin *Snapshot, loc *Location) (*Query, error) {
	q := &Query{
		Finder:    finder.WithReferenceFilter(finder.Selection.Symbols),
		Origin:    origin,
		requested: finder.Selection.Symbols,
		aliases:   map[string][]string{},
	}
	if loc == nil {
		return q, nil
	}
	found, err := q.resolveReferent(*loc)
	if err != nil {
		return nil, err
	}
	q.referent = found
	for _, d := range found.definitions { // the word at loc may itself be an alias
		q.addAliases(found.word, TrimSigil(d.Name))
	}
	return q, nil
}

// ExpandAliases extends q.Finder with the aliases under which snap imports or exports the query's targets. locate
// may be nil if snap is the origin.
func (q *Query) ExpandAliases(snap *Snapshot, locate Locator) error {
	if q.referent != nil {
		found, err := q.findReferent(snap, locate)
		if err == nil && !q.IsLocal() {
			q.addAliases(q.referent.word, snap.Resolver.ListAliases(found.Targets...)...)
		}
		return cmp.Or(err, snap.Err())
	}
	for _, name := range q.requested.ListQualifiedNames() {
		qualifiers, _ := q.requested.FindQualifiers(name)
		for _, qualifier := range qualifiers {
			q.addAliases(name, snap.Resolver.ListAliases(snap.FindTargets(qualifier, name)...)...)
		}
	}
	return snap.Err()
}

func (q *Query) addAliases(name string, words ...string) {
	for _, word := range words {
		if word == name || slices.Contains(q.aliases[word], name) {
			continue
		}
		q.aliases[word] = append(q.aliases[word], name)
		q.Finder = q.Finder.WithReferenceFilter(q.requested.WithAliases(slices.Sorted(maps.Keys(q.aliases))))
	}
}

// HasReferent reports whether the query has a location.
func (q *Query) HasReferent() bool { return q.referent != nil }

// IsLocal reports whether the referent is visible only in the function that defines it.
func (q *Query) IsLocal() bool {
	return q.referent != nil && len(q.referent.definitions) > 0 && q.referent.definitions[0].Kind.IsLocal()
}

// ExternalName returns the full name of a referent that is defined outside the repository, or "".
func (q *Query) ExternalName() string { return q.referent.target.External }

// DefinitionLine returns the line of the query's location if it defines (not only declares) the referent, or else 0.
func (q *Query) DefinitionLine() int { return q.referent.definitionLine }

// ListDefiningFiles returns the origin's files that match include and define or declare the referent, sorted by path.
func (q *Query) ListDefiningFiles(include func(string) bool) ([]snapshot.Version, error) {
	var files []snapshot.Version
	for _, d := range q.referent.definitions {
		version, err := q.Origin.Files.FindVersion(d.Path)
		if err != nil {
			return nil, err
		}
		if include(d.Path) {
			files = append(files, version)
		}
	}
	snapshot.SortByPath(files)
	return slices.Compact(files), nil
}

// Definitions returns the referent's definitions at the origin. An external referent has none.
func (q *Query) Definitions() []resolve.Definition { return q.referent.definitions }
