package executor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/callgraph"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
)

// Call is an edge of the call graph. For a range, Change is diff.Added or diff.Removed.
type Call struct {
	callgraph.Edge
	Change diff.Kind
}

// FindCalls emits the call graph of s at rev, up to depth calls away. If rev is a range, it emits the changed edges.
func (e *Execution) FindCalls(
	ctx context.Context, s Selection, rev Revision, direction callgraph.Direction, depth int, emit Emitter[Call],
) error {
	req, err := e.newOutlineRequest(ctx, s)
	if err != nil {
		return err
	}
	finder := &callFinder{req: req, options: callgraph.Options{
		Direction: direction, Depth: max(1, depth), IncludePath: req.finder.Selection.IncludesPath,
		FollowUnresolved: s.Unsure,
	}}
	find := finder.findAtRevision
	if revision.ParseRange(rev.Name).To != "" {
		find = finder.findInRange
	}
	calls, err := find(ctx, rev)
	if err != nil {
		return err
	}
	calls = slices.DeleteFunc(calls, func(call Call) bool { return req.omitUnresolved(call.IsUnresolved) })
	return req.reportOmitted("edge", emit.Records(calls))
}

// callFinder finds the edges of one call graph query.
type callFinder struct {
	req     *request
	options callgraph.Options
}

func (f *callFinder) findAtRevision(ctx context.Context, rev Revision) ([]Call, error) {
	catalog, err := f.req.resolveAtRevision(ctx, rev)
	if err != nil {
		return nil, err
	}
	return f.findCalls(ctx, f.openOrigin(ctx, catalog), nil, "")
}

func (f *callFinder) findInRange(ctx context.Context, rev Revision) ([]Call, error) {
	e := f.req.execution
	if rev.WorkTree || !rev.At.IsZero() {
		return nil,
			fmt.Errorf("%w: a range cannot be combined with a date or the working tree", repo.ErrUnknownRevision)
	}
	revRange, err := e.resolveRange(ctx, revision.ParseRange(rev.Name), f.req.finder.Selection.Paths)
	if err != nil {
		return nil, err
	}
	oldCatalog, newCatalog, err := e.openCatalogs(ctx, revRange)
	if err != nil {
		return nil, err
	}
	if err := f.req.resolveInCatalog(ctx, newCatalog); err != nil {
		return nil, err
	}
	newSnap := f.openOrigin(ctx, newCatalog)
	oldSnap := f.req.openSnapshot(ctx, oldCatalog)
	removed, err := f.findCalls(ctx, oldSnap, newSnap, diff.Removed)
	if err != nil {
		return nil, err
	}
	added, err := f.findCalls(ctx, newSnap, oldSnap, diff.Added)
	calls := slices.Concat(removed, added)
	slices.SortStableFunc(calls, func(a, b Call) int {
		return cmp.Or(a.Depth-b.Depth, cmp.Compare(a.Caller.Path, b.Caller.Path), a.Line-b.Line)
	})
	return calls, err
}

// openOrigin returns the snapshot of catalog, in which the request must have been resolved.
func (f *callFinder) openOrigin(ctx context.Context, catalog *index.Catalog) *reffilter.Snapshot {
	if f.req.refQuery == nil {
		return f.req.openSnapshot(ctx, catalog)
	}
	return f.req.refQuery.Origin
}

// findCalls returns the edges of snap, marked with change. If other is not nil, it omits those that other also has.
func (f *callFinder) findCalls(ctx context.Context, snap, other *reffilter.Snapshot, change diff.Kind) ([]Call, error) {
	graph := callgraph.New(snap, f.options)
	roots, err := f.findRoots(ctx, snap)
	if err != nil {
		return nil, err
	}
	edges, err := graph.FindEdges(ctx, roots)
	if err == nil && other != nil {
		edges, err = graph.FindMissingEdges(ctx, callgraph.New(other, f.options), edges)
	}
	calls := make([]Call, len(edges))
	for n, edge := range edges {
		calls[n] = Call{Edge: edge, Change: change}
	}
	return calls, err
}

// findRoots returns the occurrences in snap from which its graph is expanded.
func (f *callFinder) findRoots(ctx context.Context, snap *reffilter.Snapshot) (roots callgraph.Roots, err error) {
	req := f.req
	roots.Finder = req.finder
	switch {
	case req.refQuery == nil && f.options.Direction == callgraph.Callers:
		roots.Finder, roots.Filter, err = reffilter.ExpandAliases(snap, req.finder)
	case f.options.Direction == callgraph.Callers:
		err = req.addAliases(ctx, snap)
		roots.Finder, roots.Filter = req.finder, req.newFilter(ctx, snap)
	case req.refQuery != nil:
		roots.Filter = req.newFilter(ctx, snap).WithPrefilter(req.finder, isDefinitionOrDeclaration)
	}
	if err != nil {
		return roots, err
	}
	roots.Files, err = findFiles(ctx, snap.Files.Catalog, roots.Finder.Selection)
	return roots, err
}
