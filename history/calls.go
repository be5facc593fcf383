package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/callgraph"
	"github.com/symhist/symhist/history/internal/executor"
)

// CallsQuery is the query for Callers and Callees: the call graph of a function.
type CallsQuery struct {
	// Symbol is a name, with or without a qualifier. If several definitions have that name, all are used.
	Symbol     string
	IgnoreCase bool
	// Of and Unsure are as in Selection.
	Of     string
	Unsure bool
	// Revision may be a tree or the work tree. Its Name may also be a range, "A..B", "A...B" or "A^!", in which case
	// the added and removed edges are listed.
	Revision Revision
	// Paths are git pathspecs. Only calls in the matching files are included.
	Paths []string
	// Depth is the maximum distance from Symbol, in calls. It defaults to 1.
	Depth int
}

// Call is an edge of the call graph: all the calls from one definition to another.
type Call struct {
	// Caller has the kind "file" for code outside all definitions.
	Caller Definition `json:"caller"`
	// Callee has only its Name if it is external or unresolved.
	Callee Definition `json:"callee"`
	// Outside is the full name of an external callee, such as "pickle.loads".
	Outside string `json:"outside,omitempty"`
	Count   int    `json:"count"`
	// Line is the line of the first call, in the caller's file.
	Line int `json:"line"`
	// Depth counts from 1.
	Depth int `json:"depth"`
	// Unsure means that the callee is unresolved or, for a range, that the other end may also have the edge.
	Unsure bool `json:"unsure,omitempty"`
	// Change is Added or Removed for a range. A removed edge is described as of the old end.
	Change ChangeKind `json:"change,omitempty"`
}

// Callers yields the calls of q.Symbol and, up to q.Depth, the calls of its callers. Each edge is yielded once, sorted
// by depth and then by the path and line of its first call.
func (r *Repository) Callers(ctx context.Context, q CallsQuery) iter.Seq2[Call, error] {
	return r.streamCalls(ctx, q, callgraph.Callers)
}

// Callees is the reverse of Callers: it yields the calls that the definitions of q.Symbol make.
func (r *Repository) Callees(ctx context.Context, q CallsQuery) iter.Seq2[Call, error] {
	return r.streamCalls(ctx, q, callgraph.Callees)
}

func (r *Repository) streamCalls(ctx context.Context, q CallsQuery,
	direction callgraph.Direction) iter.Seq2[Call, error] {
	selection := executor.Selection{
		Symbols: []string{q.Symbol}, IgnoreCase: q.IgnoreCase, Paths: q.Paths, Of: q.Of, Unsure: q.Unsure,
	}
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Call]) error {
		return e.FindCalls(ctx, selection, executor.Revision(q.Revision), direction, q.Depth,
			emit.WithConversion(newCall))
	})
}

func newCall(call executor.Call) Call {
	return Call{
		Caller:  newNodeDefinition(call.Caller),
		Callee:  newNodeDefinition(call.Callee),
		Outside: call.Callee.ExternalName,
		Count:   call.Count,
		Line:    call.Line,
		Depth:   call.Depth,
		Unsure:  call.IsUnresolved,
		Change:  ChangeKind(call.Change),
	}
}

func newNodeDefinition(node *callgraph.Node) Definition {
	switch {
	case node.Definition != nil:
		return newDefinition(node.Definition)
	case node.Path != "":
		return Definition{Name: node.Name, Kind: "file", Path: node.Path, PathBase64: encodeNonUTF8Path(node.Path)}
	}
	return Definition{Name: node.Name}
}
