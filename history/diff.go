package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// DiffQuery is the query for Diff: how occurrences differ between two snapshots.
type DiffQuery struct {
	Selection
	Range Range
	// Only selects those kinds of change. If it is empty, all kinds are included.
	Only []ChangeKind
	// Strict disables matching by similarity alone, so that an edited use is reported as removed and added.
	Strict bool
	// RecurseSubmodules is as in RefsQuery, at both ends.
	RecurseSubmodules bool
}

// Diff yields the changed occurrences, sorted by path, line and column. Occurrences are paired across the whole
// repository, so q.Paths never turns a move into an addition.
func (r *Repository) Diff(ctx context.Context, q DiffQuery) iter.Seq2[Change, error] {
	query := executor.DiffQuery{
		Selection: executor.Selection(q.Selection), Range: revision.Range(q.Range),
		Only:   convertStrings[string](q.Only),
		Strict: q.Strict, RecurseSubmodules: q.RecurseSubmodules,
	}
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Change]) error {
		return e.Diff(ctx, query, func(pair occurrences.Pair) Change { return newChange(pair, q.SkipLabels) }, emit)
	})
}
