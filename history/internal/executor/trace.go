package executor

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// Trace is the history of one definition.
type Trace struct {
	View    *index.View
	Entries []defhistory.Entry
	// IsUnresolved means that the definition may not be one that the qualifier refers to.
	IsUnresolved bool
}

// TraceDefinition follows the definition that s selects at rev, which may be a range. It sets the finder, filters and
// commits of q. If several definitions match, it fails with a *defhistory.AmbiguousError.
func (e *Execution) TraceDefinition(ctx context.Context, s Selection, rev Revision, q defhistory.Query) (Trace, error) {
	req, err := e.newOutlineRequest(ctx, s)
	if err != nil {
		return Trace{}, err
	}
	view, span, err := e.resolveSpan(ctx, rev)
	if err != nil {
		return Trace{}, err
	}
	q.Tip, q.IsListed = span.Tip, span.NewRevisionFilter(view)
	paths := req.finder.Selection.Paths
	if err := e.Reader.WarnUnmatched(paths, view.NewCommitFileTest(q.Tip), view.NewHistoryFileTest(q.Tip)); err != nil {
		return Trace{}, err
	}
	return req.traceDefinition(ctx, view, q)
}

// traceDefinition sets the finder and reference filters of q, and runs it.
func (r *request) traceDefinition(ctx context.Context, view *index.View, q defhistory.Query) (Trace, error) {
	if err := r.resolveAtCommit(ctx, view, q.Tip); err != nil || r.reportMissingDefinition() {
		return Trace{}, err
	}
	if r.selection.Of != "" {
		if r.refQuery.IsLocal() {
			return Trace{}, notFoundError{fmt.Errorf("%s resolves to a local; use log instead", r.selection.Of)}
		}
		q.Line = cmp.Or(q.Line, r.refQuery.DefinitionLine())
	}
	q.Finder = r.finder
	var unresolvedPaths sync.Map
	isIncluded := func(o *occurrences.Occurrence) bool {
		if !o.IsUnresolved {
			return true
		}
		_, isCounted := unresolvedPaths.LoadOrStore(o.File.Version.Path, nil)
		return r.selection.Unsure || !isCounted && r.includeOccurrence(o)
	}
	if filters := r.newCommitFilters(ctx, view, q.Tip); filters != nil {
		q.ReferenceFilters = func(commit index.CommitID) occurrences.ReferenceFilter {
			return filters(commit).WithPrefilter(r.finder, isDefinitionOrDeclaration).WithPostfilter(r.finder,
				isIncluded)
		}
	}
	entries, err := defhistory.Follow(ctx, view, r.execution.Cache, q)
	trace := Trace{View: view, Entries: entries}
	if len(entries) > 0 && r.selection.Unsure {
		_, trace.IsUnresolved = unresolvedPaths.Load(entries[0].Change.GetPrimary().File.Version.Path)
	}
	return trace, r.reportOmitted("definition", err)
}
