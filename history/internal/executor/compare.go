package executor

import (
	"context"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/unreferenced"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// CompareQuery selects the changed definitions in a range. Its fields are documented at history.CompareQuery.
type CompareQuery struct {
	Range               revision.Range
	Paths, Only         []string
	Public, CountBodies bool
}

var (
	nonBodyAspects = []diff.Aspect{
		diff.AspectAdded, diff.AspectRemoved, diff.AspectRenamed, diff.AspectMoved, diff.AspectSignature,
		diff.AspectModifiers, diff.AspectDeprecated,
	}
	allAspects = slices.Concat(nonBodyAspects, []diff.Aspect{diff.AspectBody})
)

func containsAnyAspect(changed, selected []diff.Aspect) bool {
	return slices.ContainsFunc(changed, func(a diff.Aspect) bool { return slices.Contains(selected, a) })
}

// CompareDefinitions emits the definitions that changed in q.Range, sorted by path and line.
func (e *Execution) CompareDefinitions(ctx context.Context, q CompareQuery, emit Emitter[definitions.Pair]) error {
	aspects, err := parseKinds(q.Only, allAspects, nonBodyAspects)
	if err != nil {
		return err
	}
	paths, revRange, err := e.planComparison(ctx, q, e.Reader.WarnUnmatched)
	if err != nil {
		return err
	}
	files, err := e.Reader.ListChanges(ctx, revRange, filecache.MayHaveDefinitions)
	if err != nil {
		return err
	}
	comparison, err := definitions.Compare(ctx, e.Reader.Report, files, definitions.NewDiffOpener(e.Cache))
	if err != nil {
		return err
	}
	bodyOnlyCount := 0
	isSelected := func(pair definitions.Pair) bool {
		if q.Public && !pair.MatchesEither(func(d *definitions.Definition) bool { return d.Public }) {
			return false
		}
		changed := pair.ListAspects()
		if slices.Equal(changed, []diff.Aspect{diff.AspectBody}) {
			bodyOnlyCount++
		}
		return containsAnyAspect(changed, aspects)
	}
	changes := comparison.FilterChanges(isSelected, paths.Match)
	if q.CountBodies && len(q.Only) == 0 && bodyOnlyCount > 0 {
		e.report.AddNotice("body-only changes omitted: %d; --only body lists them", bodyOnlyCount)
	}
	return emit.Records(changes)
}

// FindUnreferenced emits the definitions whose names lost their last reference in q.Range. It ignores q.Only.
func (e *Execution) FindUnreferenced(ctx context.Context, q CompareQuery, emit Emitter[*definitions.Definition]) error {
	paths, revRange, err := e.planComparison(ctx, q, e.Reader.WarnUnmatched)
	if err != nil {
		return err
	}
	found, err := unreferenced.FindDefinitions(ctx, e.Access, e.Cache, revRange)
	if err != nil {
		return err
	}
	return emit.Records(slices.DeleteFunc(found, func(d *definitions.Definition) bool {
		return !paths.Match(d.File.Version.Path) || q.Public && !d.Public
	}))
}

// planComparison parses q's paths, resolves its range, and passes both to checkPaths.
func (e *Execution) planComparison(
	ctx context.Context, q CompareQuery, checkPaths func(repo.Pathspec, ...snapshot.FileMatcher) error,
) (repo.Pathspec, snapshot.Range, error) {
	paths, err := e.parseOutlinePaths(ctx, q.Paths)
	if err != nil {
		return paths, snapshot.Range{}, err
	}
	revRange, err := e.resolveRange(ctx, q.Range, repo.Pathspec{})
	if err != nil {
		return paths, revRange, err
	}
	return paths, revRange, checkPaths(paths, e.Reader.MatchInRange(revRange))
}

// parseOutlinePaths is ParsePathspec for a query that cannot run without a parser.
func (e *Execution) parseOutlinePaths(ctx context.Context, specs []string) (repo.Pathspec, error) {
	if !treesitter.CanParse {
		return repo.Pathspec{}, diagnostics.ErrNoParser
	}
	return e.ParsePathspec(ctx, specs)
}
