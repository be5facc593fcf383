package defhistory

import (
	"context"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// This file locates a definition in another snapshot by comparing the two, as the compare query does.

// NewLocator returns a locator that compares each snapshot with the query's origin.
func (r *Tracker) NewLocator(ctx context.Context) reffilter.Locator {
	return r.newLocator(ctx, locateByComparison)
}

// locateByComparison finds the anchor of t in snap. If it has moved, only the files that contain its name are compared.
func locateByComparison(ctx context.Context, t *trackedDefinition,
	snap *reffilter.Snapshot) (definitionLocation, bool, error) {
	return t.locateInPairs(snap, func() ([]definitions.Pair, error) {
		word := reffilter.TrimSigil(t.location.name)
		originPaths, err := t.origin.Files.FindFilesWithWord(word)
		if err != nil {
			return nil, err
		}
		otherPaths, err := snap.Files.FindFilesWithWord(word)
		if err != nil {
			return nil, err
		}
		return pairSnapshots(ctx, snap, t.origin, func(path string) bool {
			return slices.Contains(originPaths, path) || slices.Contains(otherPaths, path)
		})
	})
}

// pairSnapshots pairs the definitions in the changed files that match include. oldSnap must be committed.
func pairSnapshots(ctx context.Context, oldSnap, snap *reffilter.Snapshot,
	include func(string) bool) ([]definitions.Pair, error) {
	cache, newSnap := snap.Files.Cache, snap.Files.Catalog.Snapshot
	revRange := snapshot.Range{From: oldSnap.Files.Catalog.Snapshot.Treeish, To: newSnap.Treeish,
		Uncommitted: newSnap.Uncommitted}
	changes, err := cache.ListChanges(ctx, revRange, include)
	if err != nil {
		return nil, err
	}
	comparison, err := definitions.Compare(ctx, cache.Report, changes, definitions.NewDiffOpener(cache))
	if err != nil {
		return nil, err
	}
	return comparison.Pairs, nil
}

// locateInPairs finds the anchor in snap. It calls getPairs only if the anchor is not at its location at the origin.
func (t *trackedDefinition) locateInPairs(snap *reffilter.Snapshot,
	getPairs func() ([]definitions.Pair, error)) (definitionLocation, bool, error) {
	if isUnmoved := t.hasAnchor(snap, t.location); isUnmoved || t.anchor == nil {
		return t.location, isUnmoved, nil
	}
	pairs, err := getPairs()
	for _, pair := range pairs {
		if t.anchor.IsSame(pair.New) && pair.Old != nil {
			return newLocation(pair.Old.File.Version.Path, pair.Old.Definition), true, err
		}
	}
	return definitionLocation{}, false, err
}

// Comparison finds the definitions of one snapshot in another. It is safe for concurrent use.
type Comparison struct {
	origin, other *reffilter.Snapshot
	getPairs      func() ([]definitions.Pair, error)
}

// NewComparison returns the comparison of origin with other. It compares all changed files the first time that a
// definition is not at its own location in other.
func NewComparison(ctx context.Context, origin, other *reffilter.Snapshot) *Comparison {
	getPairs := func() ([]definitions.Pair, error) {
		return pairSnapshots(ctx, other, origin, filecache.MayHaveDefinitions)
	}
	return &Comparison{origin: origin, other: other, getPairs: sync.OnceValues(getPairs)}
}

// FindCounterparts returns d and its overloads in the other snapshot, across moves and renames.
func (c *Comparison) FindCounterparts(d resolve.Definition) ([]resolve.Definition, error) {
	if unmoved := findDefinitionsAt(c.other, newLocation(d.Path, d.Definition)); len(unmoved) > 0 && !d.Local {
		return unmoved, nil
	}
	t, err := trackDefinition(c.origin, d)
	if err != nil {
		return nil, err
	}
	loc, isFound, err := t.locateInPairs(c.other, c.getPairs)
	if !isFound || err != nil {
		return nil, err
	}
	var found []resolve.Definition
	for _, target := range t.findTargets(c.other, loc).Targets {
		found = append(found, target.Definitions...)
	}
	return found, nil
}
