package callgraph

import (
	"slices"

	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// findCalleesInFile returns an edge for each call made by the definitions among the occurrences of found.
func (g *Graph) findCalleesInFile(found *occurrences.File) (edges []Edge) {
	for n := range found.Occurrences {
		o := &found.Occurrences[n]
		if !o.IsDefinition() {
			continue
		}
		f := g.loadFile(found.Version.Path, o.Start)
		if f == nil {
			return nil
		}
		for _, edge := range g.findOutgoingEdges(f, f.findDefinitionByNameOffset(o.Start)) {
			edge.IsUnresolved = edge.IsUnresolved || o.IsUnresolved
			edges = append(edges, edge)
		}
	}
	return edges
}

// findDefinitionByNameOffset returns the definition whose name contains the word at offset, or nil.
func (f *sourceFile) findDefinitionByNameOffset(offset int) *summary.Definition {
	const maxSigilLength = 1 // as in "#size", the word may start after the name does
	for n := range f.summary.Definitions {
		if d := &f.summary.Definitions[n]; d.NameStart <= offset && offset <= d.NameStart+maxSigilLength {
			return d
		}
	}
	return nil
}

// findCallees returns an edge for each call in any body or overload of caller.
func (g *Graph) findCallees(caller *Node) (edges []Edge) {
	for _, d := range g.snap.Resolver.ListDefinitions(caller.target) {
		if f := g.loadFile(d.Path, d.NameStart); f != nil && g.options.IncludePath(d.Path) {
			edges = append(edges, g.findOutgoingEdges(f, f.findDefinitionByNameOffset(d.NameStart))...)
		}
	}
	return edges
}

// findOutgoingEdges returns an edge for each call in d, excluding those in nested named functions.
func (g *Graph) findOutgoingEdges(f *sourceFile, d *summary.Definition) (edges []Edge) {
	if d == nil {
		return nil
	}
	for _, call := range g.findCallSites(f, d) {
		edges = append(edges, g.resolveEdge(f, call.offset))
	}
	return edges
}

// callSite is the location of a call.
type callSite struct {
	file   *sourceFile
	offset int
}

// findCallSites returns the calls that belong to d or, if d is nil, to no definition.
func (g *Graph) findCallSites(f *sourceFile, d *summary.Definition) (sites []callSite) {
	if d != nil && f.isResolvable { // the summary may cover only the header of d
		for _, call := range g.snap.Resolver.ListCalls(resolve.Definition{Path: f.path, Definition: d}) {
			sites = append(sites, callSite{file: f, offset: call.Offset})
		}
		return sites
	}
	offsets := f.summary.CallOffsets
	if d != nil {
		first, _ := slices.BinarySearch(offsets, d.Start)
		end, _ := slices.BinarySearch(offsets, d.End)
		offsets = offsets[first:max(first, end)]
	}
	for _, offset := range offsets {
		if enclosing := f.findEnclosingDefinition(offset); enclosing == d ||
			enclosing != nil && d != nil && enclosing.NameStart == d.NameStart {
			sites = append(sites, callSite{file: f, offset: offset})
		}
	}
	return sites
}
