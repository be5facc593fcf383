package apidiff

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// List returns the API of commitSnapshot, sorted by path and line.
func (l *Loader) List(ctx context.Context, commitSnapshot repo.Treeish) ([]*Item, error) {
	files, err := l.listChanges(ctx, snapshot.Range{To: commitSnapshot})
	if err != nil {
		return nil, err
	}
	allFiles := revision{}.applyChanges(files)
	if err := l.reportUnsupportedLanguages(ctx, snapshot.Range{To: commitSnapshot}, files, allFiles); err != nil {
		return nil, err
	}
	var items []*Item
	for _, lang := range listLanguages(files, l.matchesPath) {
		a, err := l.loadAPI(ctx, allFiles, lang)
		if err != nil {
			return nil, err
		}
		for _, path := range a.paths {
			a.reportSyntaxError(path, "the file")
		}
		l.reportMissingEntryPoints(files, a)
		items = append(items, slices.DeleteFunc(a.listItems(), func(it *Item) bool {
			return !l.matchesPath(it.Path())
		})...)
	}
	slices.SortStableFunc(items, compareLocations)
	return items, nil
}

// Age records when an item appeared, as indexes into a list of releases, or NoRelease.
type Age struct {
	// Since is the first release with the item's name, and DeprecatedSince the first that deprecates it.
	Since, DeprecatedSince int
}

// NoRelease is the release index of an unreleased change.
const NoRelease = -1

// FindAges returns the Age of each of items. It searches releases, oldest first, until all are found.
func (l *Loader) FindAges(ctx context.Context, items []*Item, releases []repo.Treeish) ([]Age, error) {
	ages := slices.Repeat([]Age{{Since: NoRelease, DeprecatedSince: NoRelease}}, len(items))
	pending := map[*language][]int{}
	for n, it := range items {
		pending[it.api.language] = append(pending[it.api.language], n)
	}
	var current revision
	var previous repo.Treeish
	advance := l.reader.Report.StartProgress(len(releases), diagnostics.UnitCommits)
	for releaseIndex, release := range releases {
		changed, err := l.listChanges(ctx, snapshot.Range{From: previous, To: release})
		if err != nil {
			return nil, err
		}
		current, previous = current.applyChanges(changed), release
		for _, lang := range listLanguages(changed, mayChangeAPI) {
			if len(pending[lang]) == 0 {
				continue
			}
			a, err := l.loadAPI(ctx, current, lang)
			if err != nil {
				return nil, err
			}
			pending[lang] = slices.DeleteFunc(pending[lang], func(n int) bool {
				return ages[n].recordRelease(items[n], a, releaseIndex)
			})
		}
		advance(1)
	}
	return ages, nil
}

// recordRelease updates age from the API of one release, and reports whether age is final.
func (age *Age) recordRelease(it *Item, release *api, releaseIndex int) (isFinal bool) {
	overloads := filterSlice(release.byName[it.Name], (*Item).isListed)
	if len(overloads) > 0 && age.Since == NoRelease {
		age.Since = releaseIndex
	}
	isDeprecatedMatch := func(released *Item) bool {
		return released.isDeprecated() && (len(overloads) == 1 || isSameOverload(released, it))
	}
	if it.isDeprecated() && slices.ContainsFunc(overloads, isDeprecatedMatch) {
		age.DeprecatedSince = releaseIndex
	}
	return age.Since != NoRelease && (!it.isDeprecated() || age.DeprecatedSince != NoRelease)
}
