// Package callgraph computes the call graph of a symbol in one snapshot, and the edges added or removed between two
// snapshots. An edge is unresolved if its calls may have another callee.
//
// There is no graph of the whole repository. The graph is expanded breadth-first from the queried symbol, and each
// level reads only the files that contain the names of that level.
//
//	depth 1   the calls that resolve to target      step -> target
//	depth 2   the calls that resolve to that step   start -> step
//
// Each function is visited once, at its minimum depth, so cycles terminate and no edge is listed twice.
package callgraph

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// Direction is the direction in which a graph is expanded.
type Direction bool

// The directions.
const (
	Callers Direction = true
	Callees Direction = false
)

// Options configures a graph.
type Options struct {
	Direction Direction
	// Depth is the maximum number of levels.
	Depth int
	// IncludePath reports whether the calls in the file at path are included.
	IncludePath func(path string) bool
	// FollowUnresolved also expands the graph through unresolved edges.
	FollowUnresolved bool
}

// Edge aggregates the calls from one function to another. Unresolved calls form a separate edge.
type Edge struct {
	Caller, Callee *Node
	Count          int
	// Line is the line of the first call, in the caller's file.
	Line         int
	Depth        int
	IsUnresolved bool

	offset int // of the first call
}

// Graph finds the edges of one snapshot. It is safe for concurrent use.
type Graph struct {
	snap    *reffilter.Snapshot
	options Options

	files   memo.Memo[string, sourceFile]
	callees memo.Memo[string, *Node] // by key
	// counterparts caches the matching definitions in the single other snapshot that the graph is compared with.
	counterparts memo.Memo[resolve.Definition, []resolve.Definition]
	// comparison is set by FindMissingEdges.
	comparison *defhistory.Comparison
}

// New returns the graph of snap. Files are read lazily.
func New(snap *reffilter.Snapshot, options Options) *Graph {
	return &Graph{snap: snap, options: options}
}

// Roots selects the occurrences from which a graph is expanded: the calls or the definitions of the queried symbol.
type Roots struct {
	Finder *occurrences.Finder
	// Filter may be nil.
	Filter occurrences.ReferenceFilter
	Files  []snapshot.Version
}

// FindEdges returns the edges reachable from roots, sorted by depth and then by the location of their first call.
func (g *Graph) FindEdges(ctx context.Context, roots Roots) ([]Edge, error) {
	visited := map[string]bool{}
	level, err := g.findFirstLevel(ctx, roots)
	var all []Edge
	for depth := 1; len(level) > 0 && err == nil; depth++ {
		for _, edge := range level {
			near, _ := g.getEndpoints(edge)
			visited[near.key] = true
		}
		var frontier []*Node
		for _, edge := range mergeEdges(level) {
			edge.Depth = depth
			all = append(all, edge)
			_, far := g.getEndpoints(edge)
			if !visited[far.key] && far.isDefined() && (!edge.IsUnresolved || g.options.FollowUnresolved) {
				visited[far.key] = true
				frontier = append(frontier, far)
			}
		}
		if depth == g.options.Depth {
			break
		}
		level, err = g.findNextLevel(ctx, frontier)
	}
	return all, cmp.Or(err, g.snap.Err())
}

// getEndpoints returns the endpoint from which edge was discovered, and the other.
func (g *Graph) getEndpoints(edge Edge) (near, far *Node) {
	if g.options.Direction == Callers {
		return edge.Callee, edge.Caller
	}
	return edge.Caller, edge.Callee
}

func (g *Graph) findFirstLevel(ctx context.Context, roots Roots) ([]Edge, error) {
	if g.options.Direction == Callers {
		return collectFileEdges(ctx, roots, g.findCallersInFile)
	}
	return collectFileEdges(ctx, roots, g.findCalleesInFile)
}

func (g *Graph) findNextLevel(ctx context.Context, frontier []*Node) ([]Edge, error) {
	if g.options.Direction == Callers {
		return g.findCallers(ctx, frontier)
	}
	return collectEdges(ctx, frontier, func(caller *Node) ([]Edge, error) { return g.findCallees(caller), nil })
}

// collectFileEdges returns the edges that find derives from the occurrences in each file of roots.
func collectFileEdges(ctx context.Context, roots Roots, find func(*occurrences.File) []Edge) ([]Edge, error) {
	return collectEdges(ctx, roots.Files, func(version snapshot.Version) (edges []Edge, err error) {
		buffer := snapshot.AcquireBuffer()
		defer buffer.Release()
		file, err := roots.Finder.OpenInto(version, buffer)
		if err == nil {
			file, err = roots.Filter.Apply(file)
		}
		if err != nil || len(file.Occurrences) == 0 {
			return nil, err
		}
		return find(file), nil
	})
}

// collectEdges calls findEdges for each of items concurrently, and concatenates the results.
func collectEdges[T any](ctx context.Context, items []T, findEdges func(T) ([]Edge, error)) ([]Edge, error) {
	found := make([][]Edge, len(items))
	err := parallel.ForEach(ctx, len(items), func(n int) (err error) {
		found[n], err = findEdges(items[n])
		return err
	})
	return slices.Concat(found...), err
}

// mergeEdges merges the single-call edges in calls that have the same endpoints, and sorts them by location.
func mergeEdges(calls []Edge) []Edge {
	slices.SortStableFunc(calls, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.Caller.Path, b.Caller.Path), cmp.Compare(a.offset, b.offset))
	})
	calls = slices.CompactFunc(calls, func(a, b Edge) bool {
		return a.Caller.Path == b.Caller.Path && a.offset == b.offset
	})
	type edgeKey struct {
		caller, callee string
		path           string // two programs may each have a main
		isUnresolved   bool
	}
	var edges []Edge
	indexByKey := map[edgeKey]int{}
	for _, call := range calls {
		key := edgeKey{caller: call.Caller.key, callee: call.Callee.key, path: call.Caller.Path,
			isUnresolved: call.IsUnresolved}
		if _, isKnown := indexByKey[key]; !isKnown {
			indexByKey[key] = len(edges)
			edges = append(edges, call)
		}
		edges[indexByKey[key]].Count++
	}
	return edges
}
