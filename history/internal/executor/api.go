package executor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/analysis/apidiff"
	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/querylang"
)

// APIQuery selects public definitions. Its fields are documented at history.APIQuery.
type APIQuery struct {
	Revision                 Revision
	Paths, Tags              []string
	Deprecated, WithReleases bool
}

// APIEntry is an item of the API, with the names of the first releases that have it and that deprecate it, if any.
type APIEntry struct {
	Item                   *apidiff.Item
	Since, DeprecatedSince string
}

// ListAPI emits the public API at q.Revision, sorted by path and line.
func (e *Execution) ListAPI(ctx context.Context, q APIQuery, emit Emitter[APIEntry]) error {
	paths, err := e.parseOutlinePaths(ctx, q.Paths)
	if err != nil {
		return err
	}
	commitTree, err := e.resolveTree(ctx, q.Revision)
	if err != nil {
		return err
	}
	if err := e.Reader.WarnUnmatched(paths, e.Reader.MatchInTree(commitTree)); err != nil {
		return err
	}
	library := apidiff.NewLoader(e.Cache, paths.Match)
	items, err := library.List(ctx, commitTree)
	if err != nil {
		return err
	}
	items = slices.DeleteFunc(items, func(item *apidiff.Item) bool {
		return q.Deprecated && !item.GetDisplayDefinition().Deprecated
	})
	entries := make([]APIEntry, len(items))
	for n, item := range items {
		entries[n].Item = item
	}
	if q.WithReleases {
		if err := e.addReleases(ctx, library, q.Tags, items, entries); err != nil {
			return err
		}
	}
	return emit.Records(entries)
}

// addReleases sets Since and DeprecatedSince in entries, which parallels items.
func (e *Execution) addReleases(
	ctx context.Context, library *apidiff.Loader, tagGlobs []string, items []*apidiff.Item, entries []APIEntry,
) error {
	releases, _, err := e.NewReleaseSelector().SelectReleases(ctx, release.Criteria{Tags: tagGlobs})
	if err != nil {
		return err
	}
	trees := make([]repo.Treeish, len(releases))
	for n, selected := range releases {
		if trees[n], err = e.Reader.ReadTreeish(selected.Commit); err != nil {
			return err
		}
	}
	getReleaseName := func(releaseIndex int) string {
		if releaseIndex == apidiff.NoRelease {
			return ""
		}
		return releases[releaseIndex].Name
	}
	ages, err := library.FindAges(ctx, items, trees)
	for n, age := range ages {
		entries[n].Since, entries[n].DeprecatedSince = getReleaseName(age.Since), getReleaseName(age.DeprecatedSince)
	}
	return err
}

// CompareAPI emits the API changes in q.Range, sorted by path and line. Unless q.Only is set, it includes every
// breaking change, whatever its aspects.
func (e *Execution) CompareAPI(ctx context.Context, q CompareQuery, emit Emitter[apidiff.Change]) error {
	aspects, err := parseKinds(q.Only, allAspects, nonBodyAspects)
	if err != nil {
		return err
	}
	paths, revRange, err := e.planComparison(ctx, q, rejectUnmatched)
	if err != nil {
		return err
	}
	changes, err := apidiff.NewLoader(e.Cache, paths.Match).Compare(ctx, revRange)
	if err != nil {
		return err
	}
	return emit.Records(slices.DeleteFunc(changes, func(c apidiff.Change) bool {
		return !containsAnyAspect(c.Aspects, aspects) && (c.Reason == "" || len(q.Only) > 0)
	}))
}

// rejectUnmatched is like snapshot.Reader.WarnUnmatched, but returns an error instead of warning.
func rejectUnmatched(paths repo.Pathspec, matchers ...snapshot.FileMatcher) error {
	problems, err := snapshot.DescribeUnmatched(paths, matchers...)
	if len(problems) > 0 {
		return fmt.Errorf("%w: %s, so compatibility cannot be determined", querylang.ErrPattern,
			strings.Join(problems, "; "))
	}
	return err
}
