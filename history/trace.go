package history

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/executor"
)

// TraceQuery is the query for Trace: the history of one definition.
type TraceQuery struct {
	// Symbol is a name, with or without a qualifier.
	Symbol     string
	IgnoreCase bool
	// The Name of Revision may also be a range, as in LogQuery. The definition is selected at its new end.
	Revision Revision
	// Paths, and Line unless it is 0, select among definitions of the name. Line may be any line of the definition.
	Paths []string
	Line  int
	// Of and Unsure are as in Selection.
	Of     string
	Unsure bool
	// FollowBody continues with the function from which the definition's body was extracted.
	FollowBody bool
	// Limit, unless it is 0, selects that many of the newest commits.
	Limit int
	// WithPatches populates the Patch of each entry.
	WithPatches bool
}

// AmbiguousError reports that several definitions have the name to be traced.
type AmbiguousError struct {
	Symbol     string
	Candidates []Definition
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q is ambiguous: %d definitions have that name", e.Symbol, len(e.Candidates))
}

// Trace yields the commits that changed a definition, newest first, from q.Revision or from its removal back to the
// commit that added it. If several definitions have the name, it fails with an *AmbiguousError.
func (r *Repository) Trace(ctx context.Context, q TraceQuery) iter.Seq2[TraceEntry, error] {
	selection := executor.Selection{
		Symbols: []string{q.Symbol}, IgnoreCase: q.IgnoreCase, Paths: q.Paths, Of: q.Of, Unsure: q.Unsure,
	}
	options := defhistory.Query{Line: q.Line, FollowsBody: q.FollowBody, Limit: q.Limit}
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[TraceEntry]) error {
		trace, err := e.TraceDefinition(ctx, selection, executor.Revision(q.Revision), options)
		if err != nil {
			return q.convertError(err)
		}
		return emit.Each(trace.Entries, func(entry defhistory.Entry) (TraceEntry, error) {
			record, err := newTraceEntry(e, trace.View, entry)
			record.Unsure = trace.IsUnresolved
			if q.WithPatches {
				record.Patch = entry.Change.FormatPatch()
			}
			return record, err
		})
	})
}

// convertError converts an error about selecting the definition to this package's error types.
func (q TraceQuery) convertError(err error) error {
	if ambiguous, ok := errors.AsType[*defhistory.AmbiguousError](err); ok {
		return &AmbiguousError{Symbol: q.Symbol, Candidates: convertSlice(ambiguous.Candidates, newDefinition)}
	}
	if notOnLine, ok := errors.AsType[*defhistory.NotOnLineError](err); ok {
		first := newDefinition(notOnLine.First)
		return fmt.Errorf("%w: no definition of %q is on line %d; the first is at %s:%d",
			ErrNotFound, q.Symbol, q.Line, first.Path, first.Line)
	}
	return err
}
