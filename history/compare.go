package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/revision"
)

// CompareQuery is the query for Compare, CompareAPI and Unreferenced: how definitions differ between two snapshots.
type CompareQuery struct {
	Range Range
	// Paths are git pathspecs. A change is included if either of its sides matches.
	Paths []string
	// Only selects the changes with any of those aspects. If it is empty, all but body-only changes are included.
	Only []Aspect
	// Public selects the definitions that are public on either side.
	Public bool
	// CountBodies reports in a notice how many body-only changes were omitted because Only is empty.
	CountBodies bool
}

// Compare yields the definitions that changed in q.Range, sorted by path and line.
func (r *Repository) Compare(ctx context.Context, q CompareQuery) iter.Seq2[DefinitionChange, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[DefinitionChange]) error {
		return e.CompareDefinitions(ctx, q.toInternal(), emit.WithConversion(newDefinitionChange))
	})
}

// Unreferenced yields the definitions at the end of q.Range whose names had references at its start and have none left,
// sorted by path and line. It ignores q.Only.
//
// They are not necessarily dead code: token pasting, reflection and other programs may still use them.
func (r *Repository) Unreferenced(ctx context.Context, q CompareQuery) iter.Seq2[Definition, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Definition]) error {
		return e.FindUnreferenced(ctx, q.toInternal(), emit.WithConversion(newDefinition))
	})
}

func (q CompareQuery) toInternal() executor.CompareQuery {
	return executor.CompareQuery{
		Range: revision.Range(q.Range), Paths: q.Paths, Only: convertStrings[string](q.Only),
		Public: q.Public, CountBodies: q.CountBodies,
	}
}
