package callgraph

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// edgeRow is the comparable part of an Edge. An endpoint is "PATH:NAME", or only the name if it has no path.
type edgeRow struct {
	Caller, Callee     string
	Depth, Line, Count int
	IsUnresolved       bool
}

func newEdgeRows(edges []Edge) (rows []edgeRow) {
	formatNode := func(node *Node) string {
		switch {
		case node.Path != "":
			return node.Path + ":" + node.Name
		case node.ExternalName != "":
			return node.ExternalName
		}
		return node.Name
	}
	for _, e := range edges {
		rows = append(rows,
			edgeRow{formatNode(e.Caller), formatNode(e.Callee), e.Depth, e.Line, e.Count, e.IsUnresolved})
	}
	return rows
}

// findEdges returns the graph of revision, and its edges that are reachable from symbol.
func findEdges(t *testing.T, reader *snapshot.Reader, revision, symbol string, options Options) (*Graph, []Edge) {
	t.Helper()
	if !treesitter.CanParse {
		t.Skip("this build has no parser")
	}
	if options.IncludePath == nil {
		options.IncludePath = snapshot.MatchAnyPath
	}
	tree := testrepo.ResolveSnapshot(t, reader, revision)
	catalog, err := testrepo.NewAccess(t, reader).NewCatalog(t.Context(), snapshot.Snapshot{Treeish: tree})
	testrepo.CheckError(t, err)
	symbols := querylang.NewLiteralSymbols(symbol)
	files, err := catalog.FindFiles(t.Context(), index.NewLookup(symbols, false), options.IncludePath)
	testrepo.CheckError(t, err)
	cache := filecache.New(reader)
	graph := New(reffilter.OpenSnapshot(t.Context(), cache, catalog), options)
	roots := Roots{Finder: occurrences.NewFinder(cache, occurrences.Selection{Symbols: symbols}), Files: files}
	edges, err := graph.FindEdges(t.Context(), roots)
	testrepo.CheckError(t, err)
	return graph, edges
}

func TestFindEdges(t *testing.T) {
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, gittest.Files{
		"lib.py": `import pickle
def target(data):
    return pickle.loads(data)
def step():
    target(1)
    target(2)
    return target
def ping(): pong()
def pong(): ping()
`,
		"main.py": `from lib import step as advance
def start():
    advance()
start()
`,
		"other.py": `def step(): pass
def unrelated(): step()
`,
		"dynamic.py": `def dispatch(handler):
    handler.process()
    handler()
def serve(): dispatch(None)
`,
	}))
	stepToTarget := edgeRow{"lib.py:step", "lib.py:target", 1, 5, 2, false}
	dispatchToProcess := edgeRow{"dynamic.py:dispatch", "process", 1, 2, 1, true}
	for _, c := range []struct {
		name, symbol string
		options      Options
		expected     []edgeRow
	}{
		{
			"calls are merged, and a reference is not a call", "target", Options{Direction: Callers, Depth: 1},
			[]edgeRow{stepToTarget},
		},
		{
			"callers follow an alias to top-level code, but not a same-name function", "target",
			Options{Direction: Callers, Depth: 5},
			[]edgeRow{
				stepToTarget,
				{"main.py:start", "lib.py:step", 2, 3, 1, false},
				{"main.py:main.py", "main.py:start", 3, 4, 1, false},
			},
		},
		{
			"IncludePath excludes calls", "target",
			Options{Direction: Callers, Depth: 5, IncludePath: func(path string) bool { return path != "main.py" }},
			[]edgeRow{stepToTarget},
		},
		{
			"callees end at an external function", "start", Options{Direction: Callees, Depth: 5},
			[]edgeRow{
				{"main.py:start", "lib.py:step", 1, 3, 1, false},
				{"lib.py:step", "lib.py:target", 2, 5, 2, false},
				{"lib.py:target", "pickle.loads", 3, 3, 1, false},
			},
		},
		{
			"a cycle lists each edge once", "ping", Options{Direction: Callees, Depth: 5},
			[]edgeRow{{"lib.py:ping", "lib.py:pong", 1, 8, 1, false}, {"lib.py:pong", "lib.py:ping", 2, 9, 1, false}},
		},
		{
			"calls through a parameter are unresolved", "dispatch", Options{Direction: Callees, Depth: 1},
			[]edgeRow{dispatchToProcess, {"dynamic.py:dispatch", "handler", 1, 3, 1, true}},
		},
		{
			"an unresolved edge is not expanded", "process", Options{Direction: Callers, Depth: 2},
			[]edgeRow{dispatchToProcess},
		},
		{
			"FollowUnresolved expands it", "process", Options{Direction: Callers, Depth: 2, FollowUnresolved: true},
			[]edgeRow{dispatchToProcess, {"dynamic.py:serve", "dynamic.py:dispatch", 2, 4, 1, false}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, edges := findEdges(t, reader, "HEAD", c.symbol, c.options)
			if diff := cmp.Diff(c.expected, newEdgeRows(edges)); diff != "" {
				t.Errorf("edges of %s (-expected +got):\n%s", c.symbol, diff)
			}
		})
	}
}

func TestFindMissingEdges(t *testing.T) {
	const library = "def target(): pass\ndef other(): pass\n"
	const caller = `from lib import target, other
def load_settings(path, handler):
    text = open(path).read().strip().lower()
    target()
    return text.split(",")
`
	replaceInCaller := func(old, replacement string) gittest.Files {
		return gittest.Files{"lib.py": library, "a.py": strings.Replace(caller, old, replacement, 1)}
	}
	for _, c := range []struct {
		name     string
		after    gittest.Files
		expected []edgeRow
	}{
		{"the call is repeated", replaceInCaller("target()", "target(); target()"), nil},
		{"the caller is renamed", replaceInCaller("load_settings", "read_settings"), nil},
		{"the caller is moved", gittest.Files{"lib.py": library, "b.py": caller}, nil},
		{
			"the callee is replaced", replaceInCaller("target()", "other()"),
			[]edgeRow{{"a.py:load_settings", "lib.py:target", 1, 4, 1, false}},
		},
		{
			"an unresolved call has the callee's name", replaceInCaller("target()", "handler.target()"),
			[]edgeRow{{"a.py:load_settings", "lib.py:target", 1, 4, 1, true}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := gittest.Files{"lib.py": library, "a.py": caller}
			reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, before, c.after))
			options := Options{Direction: Callers, Depth: 1}
			oldGraph, oldEdges := findEdges(t, reader, "HEAD~", "target", options)
			newGraph, _ := findEdges(t, reader, "HEAD", "target", options)
			if len(oldEdges) != 1 {
				t.Fatalf("the old snapshot has %d edges, expected 1", len(oldEdges))
			}
			missing, err := oldGraph.FindMissingEdges(t.Context(), newGraph, oldEdges)
			testrepo.CheckError(t, err)
			if diff := cmp.Diff(c.expected, newEdgeRows(missing)); diff != "" {
				t.Errorf("missing edges (-expected +got):\n%s", diff)
			}
		})
	}
}
