package defhistory

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// The resolver identifies a target only within one snapshot. In another snapshot, the referent is looked up at the
// locations that its definition has had. A location is a file, a container, a name and a kind.
//
//	commit 9  fs/file.go  File.Close    the origin
//	commit 6  moved there from disk.go, so from here on a File.Close in disk.go is another one
//	commit 2  disk.go     File.Close    added
//
// A trace gives the locations along a history (commit_filters.go), and a comparison gives the location in one snapshot
// (comparison.go). Neither tracks a local. A local is looked up inside its enclosing definition, called its anchor.

// definitionLocation identifies a definition in terms that are stable across file versions.
type definitionLocation struct {
	path, container, name string
	kind                  summary.Kind
}

func newLocation(path string, d *summary.Definition) definitionLocation {
	return definitionLocation{path: path, container: d.Container, name: d.Name, kind: d.Kind}
}

// trackedDefinition has the data that identifies a definition in other snapshots.
type trackedDefinition struct {
	// origin is the snapshot that contains the definition.
	origin *reffilter.Snapshot
	// anchor is the definition itself or, for a local, the enclosing one. It is nil for a file-level local.
	anchor *definitions.Definition
	// location is the anchor's location at the origin. For a file-level local only its path is set.
	location definitionLocation
	// local is nil if the anchor is the definition itself.
	local *localIdentity
}

// localIdentity distinguishes a local from the others of the same name in its anchor.
type localIdentity struct {
	name string
	// index is the local's 0-based position among the count targets of that name.
	index, count int
	// line is the text of the line that defines it.
	line string
}

// Tracker finds the referent of a reference query in snapshots other than its origin. It is safe for concurrent use.
type Tracker struct {
	query      *reffilter.Query
	getTracked func() ([]*trackedDefinition, error)
}

// NewTracker returns the tracker of q. It reads nothing until the referent is first looked up.
func NewTracker(q *reffilter.Query) *Tracker {
	getTracked := func() ([]*trackedDefinition, error) { return trackDefinitions(q.Origin, q.Definitions()) }
	return &Tracker{query: q, getTracked: sync.OnceValues(getTracked)}
}

// anchorLocator returns the location of the anchor of a definition in a snapshot, and whether it has one.
type anchorLocator func(context.Context, *trackedDefinition, *reffilter.Snapshot) (definitionLocation, bool, error)

// newLocator returns a locator that merges the targets of the referent's definitions.
func (r *Tracker) newLocator(ctx context.Context, locateAnchor anchorLocator) reffilter.Locator {
	return func(snap *reffilter.Snapshot) (all reffilter.ReferentTargets, err error) {
		tracked, err := r.getTracked()
		if err != nil {
			return all, err
		}
		for _, t := range tracked {
			loc, isFound, err := locateAnchor(ctx, t, snap)
			if err != nil {
				return all, err
			}
			if isFound {
				found := t.findTargets(snap, loc)
				all.Targets = append(all.Targets, found.Targets...)
				all.IsAmbiguous = all.IsAmbiguous || found.IsAmbiguous
			}
		}
		return all, snap.Err()
	}
}

// trackDefinitions returns one tracked definition for each distinct anchor of all, which are in origin.
func trackDefinitions(origin *reffilter.Snapshot, all []resolve.Definition) (tracked []*trackedDefinition, err error) {
	for _, d := range removeConstructors(all) {
		t, err := trackDefinition(origin, d)
		if err != nil {
			return nil, err
		}
		isDuplicate := func(other *trackedDefinition) bool { return t.anchor != nil && t.anchor.IsSame(other.anchor) }
		if !slices.ContainsFunc(tracked, isDuplicate) {
			tracked = append(tracked, t)
		}
	}
	return tracked, nil
}

// removeConstructors drops the constructors of a class, which are tracked through the class itself.
func removeConstructors(definitions []resolve.Definition) []resolve.Definition {
	isConstructor := func(d resolve.Definition) bool { return d.Kind == summary.KindMethod }
	isClass := func(d resolve.Definition) bool { return d.Kind == summary.KindClass || d.Kind == summary.KindStruct }
	if slices.ContainsFunc(definitions, isClass) {
		return slices.DeleteFunc(slices.Clone(definitions), isConstructor)
	}
	return definitions
}

func trackDefinition(snap *reffilter.Snapshot, d resolve.Definition) (*trackedDefinition, error) {
	version, text, err := snap.Files.Open(d.Path)
	if err != nil {
		return nil, err
	}
	t := &trackedDefinition{origin: snap, location: definitionLocation{path: d.Path}}
	for _, enclosing := range definitions.Parse(snap.Files.Cache, version, text, nil).ListDefinitions() {
		if enclosing.NameStart == d.NameStart && !enclosing.Local {
			return &trackedDefinition{origin: snap, anchor: enclosing,
				location: newLocation(d.Path, enclosing.Definition)}, nil
		}
		if enclosing.Start <= d.NameStart && d.NameStart < enclosing.End && !enclosing.Local {
			t = &trackedDefinition{origin: snap, anchor: enclosing, location: newLocation(d.Path, enclosing.Definition)}
		}
	}
	t.local = &localIdentity{name: d.Name, line: getDefiningLine(snap, d)}
	candidates := t.findLocals(snap, t.location)
	key := snap.Resolver.FindTarget(d).Key
	t.local.index = slices.IndexFunc(candidates, func(target resolve.Target) bool { return target.Key == key })
	t.local.count = len(candidates)
	return t, snap.Err()
}

// getDefiningLine returns the line that contains the name of d, with whitespace removed.
func getDefiningLine(snap *reffilter.Snapshot, d resolve.Definition) string {
	text, err := snap.Files.ReadFile(d.Path)
	if err != nil {
		return ""
	}
	line := text.Text[lex.FindLineStart(text.Text, d.NameStart):lex.FindLineEnd(text.Text, d.NameStart)]
	return strings.Join(strings.Fields(string(line)), "")
}

// findDefinitionsAt returns the non-local definitions at loc.
func findDefinitionsAt(snap *reffilter.Snapshot, loc definitionLocation) (found []resolve.Definition) {
	if loc.name == "" { // the location of a file-level local
		return nil
	}
	named := snap.Files.FindDefinitionsByName(loc.path, loc.name)
	for n := range named {
		if d := &named[n]; !d.Local && newLocation(loc.path, d) == loc {
			found = append(found, resolve.Definition{Path: loc.path, Definition: d})
		}
	}
	return found
}

// hasAnchor reports whether snap contains the anchor at loc.
func (t *trackedDefinition) hasAnchor(snap *reffilter.Snapshot, loc definitionLocation) bool {
	if t.anchor == nil {
		_, err := snap.Files.FindVersion(loc.path)
		return err == nil
	}
	return len(findDefinitionsAt(snap, loc)) > 0
}

// findTargets returns the targets of t in snap, which contains the anchor at loc.
func (t *trackedDefinition) findTargets(snap *reffilter.Snapshot, loc definitionLocation) reffilter.ReferentTargets {
	if t.local == nil {
		return reffilter.ReferentTargets{Targets: listTargets(snap, findDefinitionsAt(snap, loc))}
	}
	candidates := t.findLocals(snap, loc)
	sameLine := slices.DeleteFunc(slices.Clone(candidates), func(target resolve.Target) bool {
		return getDefiningLine(snap, target.Definitions[0]) != t.local.line
	})
	switch {
	case len(sameLine) == 1 && len(candidates) != t.local.count:
		return reffilter.ReferentTargets{Targets: sameLine}
	case len(candidates) == t.local.count && t.local.index >= 0:
		return reffilter.ReferentTargets{Targets: candidates[t.local.index : t.local.index+1]}
	}
	return reffilter.ReferentTargets{Targets: candidates, IsAmbiguous: true}
}

// findLocals returns the targets with the local's name in the anchor at loc, preferring the overload of the same shape.
func (t *trackedDefinition) findLocals(snap *reffilter.Snapshot, loc definitionLocation) []resolve.Target {
	anchors := findDefinitionsAt(snap, loc)
	isOtherOverload := func(d resolve.Definition) bool {
		return d.Role != t.anchor.Role || !slices.Equal(d.SignatureHashes, t.anchor.SignatureHashes)
	}
	if sameShape := slices.DeleteFunc(slices.Clone(anchors), isOtherOverload); len(sameShape) > 0 {
		anchors = sameShape
	}
	if t.anchor == nil {
		wholeFile := &summary.Definition{NameStart: -1, End: math.MaxInt32}
		anchors = []resolve.Definition{{Definition: wholeFile}}
	}
	var found []resolve.Definition
	for _, anchor := range anchors {
		byteRange := summary.Range{Start: anchor.Start, End: anchor.End}
		contained := snap.Files.FindDefinitionsInRange(loc.path, byteRange)
		for n := range contained {
			d := &contained[n]
			if d.Name == t.local.name && d.NameStart != anchor.NameStart && byteRange.Contains(d.NameStart) {
				found = append(found, resolve.Definition{Path: loc.path, Definition: d})
			}
		}
	}
	return listTargets(snap, found)
}

// listTargets returns the distinct targets that a list of definitions defines.
func listTargets(snap *reffilter.Snapshot, definitions []resolve.Definition) (targets []resolve.Target) {
	for _, d := range definitions {
		target := snap.Resolver.FindTarget(d)
		isKnown := slices.ContainsFunc(targets, func(known resolve.Target) bool { return known.Key == target.Key })
		if !isKnown && len(target.Definitions) > 0 {
			targets = append(targets, target)
		}
	}
	return targets
}
