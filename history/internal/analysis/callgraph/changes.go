package callgraph

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
)

// An edge is added or removed only if the other snapshot has no such call at all, not merely if its graph lacks it. So
// each edge is looked up separately: its caller and callee are tracked to the other snapshot, across moves and renames,
// and the caller's calls there are compared with the callee.

// FindMissingEdges returns the edges that other's snapshot lacks. An edge is unresolved if other may still contain it.
func (g *Graph) FindMissingEdges(ctx context.Context, other *Graph, edges []Edge) ([]Edge, error) {
	g.comparison = defhistory.NewComparison(ctx, g.snap, other.snap)
	missing, err := collectEdges(ctx, edges, func(edge Edge) ([]Edge, error) {
		verdict, err := g.matchEdge(other, edge)
		if verdict == resolve.Resolved || err != nil {
			return nil, err
		}
		edge.IsUnresolved = edge.IsUnresolved || verdict == resolve.Unresolved
		return []Edge{edge}, nil
	})
	return missing, cmp.Or(err, g.snap.Err(), other.snap.Err())
}

// matchEdge returns the verdict on whether other contains edge. An unresolved edge matches any call of the same name.
func (g *Graph) matchEdge(other *Graph, edge Edge) (resolve.MatchStatus, error) {
	otherCallees, err := g.findCounterparts(other, edge.Callee)
	if err != nil {
		return resolve.Excluded, err
	}
	words := []string{reffilter.TrimSigil(edge.Callee.Name)}
	var keys []string
	if !edge.Callee.isDefined() {
		keys = append(keys, edge.Callee.key)
	}
	for _, callee := range otherCallees {
		words = append(words, reffilter.TrimSigil(callee.Name))
		keys = append(keys, callee.key)
	}
	calls, err := g.findCounterpartCalls(other, edge.Caller)
	best := resolve.Excluded
	for _, call := range calls {
		resolution := other.snap.Resolver.Resolve(resolve.Location{Path: call.file.path, Offset: call.offset})
		hasSameName := slices.Contains(words, call.file.readWord(call.offset))
		switch {
		case resolution.IsResolved && slices.Contains(keys, resolution.Targets[0].Key),
			hasSameName && edge.IsUnresolved:
			return resolve.Resolved, err
		case hasSameName && !resolution.IsResolved:
			best = resolve.Unresolved
		}
	}
	return best, err
}

// findCounterpartCalls returns the calls that caller makes in other.
func (g *Graph) findCounterpartCalls(other *Graph, caller *Node) (calls []callSite, err error) {
	if !caller.isDefined() {
		if f := other.loadFile(caller.Path, wholeFile); f != nil {
			calls = other.findCallSites(f, nil)
		}
		return calls, nil
	}
	callers, err := g.findCounterparts(other, caller)
	for _, counterpart := range callers {
		f := other.loadFile(counterpart.Path, counterpart.Definition.NameStart)
		calls = append(calls, other.findCallSites(f, counterpart.Definition.Definition)...)
	}
	return calls, err
}

// findCounterparts returns the nodes in other that correspond to node: one for each overload.
func (g *Graph) findCounterparts(other *Graph, node *Node) (nodes []*Node, err error) {
	if !node.isDefined() {
		return nil, nil
	}
	found, err := g.counterparts.GetUnsized(node.toResolverDefinition(), func() ([]resolve.Definition, error) {
		return g.comparison.FindCounterparts(node.toResolverDefinition())
	})
	for _, d := range found {
		if f := other.loadFile(d.Path, d.NameStart); f != nil {
			nodes = append(nodes, other.newNode(f, d.Definition))
		}
	}
	return nodes, err
}
