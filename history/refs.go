package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// RefsQuery is the query for Refs and Defs: the occurrences at a revision, which may also be a tree or the work tree.
type RefsQuery struct {
	Selection
	Revision Revision
	// RecurseSubmodules also reads submodules, recursively, at the commit that the revision records or as they are on
	// disk. Their files appear under their paths. A missing submodule makes the result incomplete; it is not fetched.
	RecurseSubmodules bool
}

// Refs yields every selected occurrence (find references), sorted by path, line and column.
func (r *Repository) Refs(ctx context.Context, q RefsQuery) iter.Seq2[Occurrence, error] {
	return r.streamRefs(ctx, q, false)
}

// Defs yields the selected occurrences that are definitions or declarations (go to definition).
func (r *Repository) Defs(ctx context.Context, q RefsQuery) iter.Seq2[Occurrence, error] {
	q.SkipLabels = false
	q.AllRoles = false
	return r.streamRefs(ctx, q, true)
}

func (r *Repository) streamRefs(ctx context.Context, q RefsQuery, definitionsOnly bool) iter.Seq2[Occurrence, error] {
	query := executor.RefsQuery{
		Selection: executor.Selection(q.Selection), Revision: executor.Revision(q.Revision),
		RecurseSubmodules: q.RecurseSubmodules, DefinitionsOnly: definitionsOnly,
	}
	convert := func(file *occurrences.File) []Occurrence { return newOccurrences(file, q.SkipLabels) }
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Occurrence]) error {
		return e.FindReferences(ctx, query, convert, func(o Occurrence) error {
			if definitionsOnly && o.Role == RoleReference {
				return ctx.Err()
			}
			return emit(o)
		})
	})
}
