package executor

import (
	"context"

	"github.com/symhist/symhist/history/internal/analysis/search"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// SearchQuery is a query in OpenGrok's query language. Its fields are documented at history.SearchQuery.
type SearchQuery struct {
	Query, Project           string
	Fields                   map[string]string
	Revision                 Revision
	Paths                    []string
	Lines, RecurseSubmodules bool
}

// Search emits the records that convert returns for each matching file, in path order.
func (e *Execution) Search[T any](
	ctx context.Context, q SearchQuery, convert func(path string, file *occurrences.File) []T, emit Emitter[T],
) error {
	plan, candidates, err := e.planSearch(ctx, q)
	if err != nil {
		return err
	}
	searchFile := func(_ context.Context, candidate snapshot.Version) ([]T, error) {
		buffer := snapshot.AcquireBuffer()
		defer buffer.Release()
		file, err := plan.OpenFile(candidate, q.Lines, buffer)
		if file == nil {
			return nil, err
		}
		return convert(candidate.Path, file), nil
	}
	return emit.InOrder(ctx, candidates, e.wrapWithProgress(len(candidates), diagnostics.UnitFiles, searchFile))
}

// SearchFiles emits the sorted paths of the matching files.
func (e *Execution) SearchFiles(ctx context.Context, q SearchQuery, emit Emitter[string]) error {
	plan, candidates, err := e.planSearch(ctx, q)
	if err != nil {
		return err
	}
	return emit.InOrder(ctx, candidates, func(_ context.Context, candidate snapshot.Version) ([]string, error) {
		if matches, err := plan.Matches(candidate); !matches {
			return nil, err
		}
		return []string{candidate.Path}, nil
	})
}

func (e *Execution) planSearch(ctx context.Context, q SearchQuery) (*search.Search, []snapshot.Version, error) {
	e.enableSubmodules(q.RecurseSubmodules)
	paths, err := e.ParsePathspec(ctx, q.Paths)
	if err != nil {
		return nil, nil, err
	}
	root, err := search.Parse(q.Query, q.Fields)
	if err != nil {
		return nil, nil, err
	}
	snap, err := e.resolveSnapshotWithPaths(ctx, q.Revision, paths)
	if err != nil {
		return nil, nil, err
	}
	plan, err := search.NewPlan(ctx, e.Access, e.Cache, root, snap)
	if err != nil {
		return nil, nil, err
	}
	plan.Project = q.Project
	candidates, err := plan.ListCandidates(ctx, paths)
	return plan, candidates, err
}
