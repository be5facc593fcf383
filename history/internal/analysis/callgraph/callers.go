package callgraph

import (
	"context"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// findCallersInFile returns an edge for each occurrence of found that is a call.
func (g *Graph) findCallersInFile(found *occurrences.File) (edges []Edge) {
	for _, o := range found.Occurrences {
		f := g.loadFile(found.Version.Path, o.Start)
		if f != nil && f.isCall(o.Start, o.End) {
			edge := g.resolveEdge(f, o.Start)
			edge.IsUnresolved = edge.IsUnresolved || o.IsUnresolved
			edges = append(edges, edge)
		}
	}
	return edges
}

// findCallers returns an edge for each call that resolves, or may resolve, to one of callees.
func (g *Graph) findCallers(ctx context.Context, callees []*Node) ([]Edge, error) {
	byWord := map[string][]*Node{}
	for _, callee := range callees {
		for _, word := range append(g.snap.Resolver.ListAliases(callee.target), reffilter.TrimSigil(callee.Name)) {
			byWord[word] = append(byWord[word], callee)
		}
	}
	delete(byWord, "") // an operator
	if len(byWord) == 0 {
		return nil, nil
	}
	symbols := querylang.NewLiteralSymbols(slices.Collect(maps.Keys(byWord))...)
	files, err := g.snap.Files.Catalog.FindFiles(ctx, index.NewLookup(symbols, false), g.options.IncludePath)
	if err != nil {
		return nil, err
	}
	finder := occurrences.NewFinder(g.snap.Files.Cache, occurrences.Selection{Symbols: symbols})
	start := Roots{Finder: finder, Files: files}
	return collectFileEdges(ctx, start, func(found *occurrences.File) (edges []Edge) {
		for n := range found.Occurrences {
			o := &found.Occurrences[n]
			if edge, isCall := g.matchCall(o, byWord[o.Word]); isCall {
				edges = append(edges, edge)
			}
		}
		return edges
	})
}

// matchCall returns the edge for o if it is a call of one of callees. If it may call several of them, the first is
// used.
func (g *Graph) matchCall(o *occurrences.Occurrence, callees []*Node) (Edge, bool) {
	location := resolve.Location{Path: o.File.Version.Path, Offset: o.Start}
	var bestCallee *Node
	bestVerdict := resolve.Excluded
	for _, callee := range callees {
		verdict := g.snap.Resolver.MatchTargets(location, callee.target)
		isAlias := o.Word != reffilter.TrimSigil(callee.Name) && o.Word != callee.Name
		if verdict > bestVerdict && (verdict == resolve.Resolved || !isAlias) {
			bestCallee, bestVerdict = callee, verdict
		}
	}
	if bestCallee == nil {
		return Edge{}, false
	}
	f := g.loadFile(location.Path, o.Start)
	if f == nil || !f.isCall(o.Start, o.End) {
		return Edge{}, false
	}
	return g.newEdge(f, o.Start, bestCallee, bestVerdict == resolve.Unresolved), true
}
