package callgraph

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// openCalleeGraph returns a graph of callees, with the roots at a function run that calls step.
func openCalleeGraph(t *testing.T) (*Graph, Roots) {
	t.Helper()
	if !treesitter.CanParse {
		t.Skip("the parser requires cgo")
	}
	const source = "package a\n\nfunc step() {}\n\nfunc run() { step() }\n"
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, gittest.Files{"a.go": source}))
	head := snapshot.Snapshot{Treeish: testrepo.ResolveSnapshot(t, reader, "HEAD")}
	catalog, err := testrepo.NewAccess(t, reader).NewCatalog(t.Context(), head)
	testrepo.CheckError(t, err)
	snap := reffilter.OpenSnapshot(t.Context(), filecache.New(reader), catalog)
	version, err := snap.Files.FindVersion("a.go")
	testrepo.CheckError(t, err)
	finder := occurrences.NewFinder(snap.Files.Cache,
		occurrences.Selection{Symbols: querylang.NewLiteralSymbols("run")})
	options := Options{Direction: Callees, Depth: 1, IncludePath: snapshot.MatchAnyPath}
	return New(snap, options), Roots{Finder: finder, Files: []snapshot.Version{version}}
}

func TestPanicFailsInsteadOfOmittingEdges(t *testing.T) {
	graph, roots := openCalleeGraph(t)
	edges, err := graph.FindEdges(t.Context(), roots)
	testrepo.CheckError(t, err)
	var calls [][2]string
	for _, edge := range edges {
		calls = append(calls, [2]string{edge.Caller.Name, edge.Callee.Name})
	}
	if diff := cmp.Diff([][2]string{{"run", "step"}}, calls); diff != "" {
		t.Fatalf("without a panic (-expected +got):\n%s", diff)
	}

	for name, cachePanic := range map[string]func(*Graph) error{
		"file": func(g *Graph) error {
			_, err := g.files.GetUnsized("a.go", func() (sourceFile, error) { panic("bug") })
			return err
		},
		"callee": func(g *Graph) error {
			_, err := g.callees.GetUnsized(edges[0].Callee.key, func() (*Node, error) { panic("bug") })
			return err
		},
	} {
		graph, roots := openCalleeGraph(t)
		expected := cachePanic(graph)
		_, err := graph.FindEdges(t.Context(), roots)
		if !errors.Is(err, parallel.ErrPanic) || !errors.Is(err, expected) {
			t.Errorf("%s: got error %v, expected %v", name, err, expected)
		}
	}
}
