package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

// ShowQuery is the query for Show: the definitions that a commit, or a range of commits, changed.
type ShowQuery struct {
	// Commits is a revision, HEAD by default, or "A..B": the commits reachable from B but not from A, as one change. A
	// merge shows only its own changes. "REV^!" shows all the changes that it merged.
	Commits string
	// Paths are git pathspecs. A change is included if either of its sides matches.
	Paths []string
	// WithPatches populates the Patch of each edit.
	WithPatches bool
}

// DefinitionEdit is a changed definition, and how its use of other names changed.
type DefinitionEdit struct {
	DefinitionChange
	// Gained and Lost are the names that the definition uses more often and less often than before, sorted. Keywords
	// and its own locals are omitted.
	Gained []string `json:"gained,omitempty"`
	Lost   []string `json:"lost,omitempty"`
	// Patch is as in TraceEntry.
	Patch string `json:"patch,omitempty"`
}

// Show yields the changed definitions, including those with body-only changes, sorted by path and line.
func (r *Repository) Show(ctx context.Context, q ShowQuery) iter.Seq2[DefinitionEdit, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[DefinitionEdit]) error {
		edits, err := e.FindEdits(ctx, q.Commits, q.Paths)
		if err != nil {
			return err
		}
		return emit.InOrder(ctx, edits, func(_ context.Context, edit definitions.Edit) ([]DefinitionEdit, error) {
			gained, lost, err := edit.DiffReferences(e.Cache)
			record := DefinitionEdit{DefinitionChange: newDefinitionChange(edit.Pair), Gained: gained, Lost: lost}
			if q.WithPatches && err == nil {
				record.Patch, err = edit.ReadPatch(e.Cache)
			}
			return []DefinitionEdit{record}, err
		})
	})
}
