package revwalk

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/testrepo"
)

func TestDrainVisitsEachNodeOnceWithAllItems(t *testing.T) {
	type visit struct {
		Node  Node
		Items []string
	}
	root, left, right, merge := Node{1, "a"}, Node{2, "a"}, Node{3, "b"}, Node{4, "a"}
	for _, c := range []struct {
		name string
		// routes has the nodes through which each of the items x, y and z passes.
		routes   [][]Node
		expected []visit
	}{
		{name: "empty queue"},
		{
			name:   "branches join",
			routes: [][]Node{{merge, left, root}, {merge, right, root}, {merge}},
			expected: []visit{
				{merge, []string{"x", "y", "z"}}, {right, []string{"y"}}, {left, []string{"x"}},
				{root, []string{"y", "x"}},
			},
		},
		{
			name:   "paths of one commit",
			routes: [][]Node{{{1, "b"}}, {{1, "c"}}, {{1, "a"}}},
			expected: []visit{
				{Node{1, "c"}, []string{"y"}}, {Node{1, "b"}, []string{"x"}}, {Node{1, "a"}, []string{"z"}},
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			names := []string{"x", "y", "z"}
			var queue Queue[[]string]
			advance := func(n int) {
				if len(c.routes[n]) == 0 {
					return
				}
				items, isNew := queue.Add(c.routes[n][0])
				if isNew != (len(*items) == 0) {
					t.Errorf("Add(%v) returned isNew %t with the items %q", c.routes[n][0], isNew, *items)
				}
				*items = append(*items, names[n])
				c.routes[n] = c.routes[n][1:]
			}
			for n := range c.routes {
				advance(n)
			}
			var got []visit
			testrepo.CheckError(t, queue.Drain(t.Context(), func(node Node, items *[]string) error {
				got = append(got, visit{node, *items})
				for _, name := range *items {
					advance(slices.Index(names, name))
				}
				return nil
			}))
			if diff := cmp.Diff(c.expected, got); diff != "" {
				t.Errorf("visits (-expected +got):\n%s", diff)
			}
		})
	}
}

func TestWalkStopsAtErrorOrCancellation(t *testing.T) {
	errVisit := errors.New("visit failed")
	for _, c := range []struct {
		name     string
		stopAt   index.CommitID
		err      error
		expected []index.CommitID
	}{
		{name: "error", stopAt: 2, err: errVisit, expected: []index.CommitID{3, 2}},
		{name: "cancellation", stopAt: 2, err: context.Canceled, expected: []index.CommitID{3, 2}},
		{name: "cancellation in the last visit", err: context.Canceled, expected: []index.CommitID{3, 2, 1, 0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var got []index.CommitID
			err := Follow(ctx, Node{Commit: 3}, identifyNode, func(node Node) ([]Node, error) {
				got = append(got, node.Commit)
				if node.Commit == c.stopAt && errors.Is(c.err, errVisit) {
					return nil, errVisit
				}
				if node.Commit == c.stopAt {
					cancel()
				}
				if node.Commit == 0 {
					return nil, nil
				}
				return []Node{{Commit: node.Commit - 1}}, nil
			})
			if !errors.Is(err, c.err) {
				t.Errorf("got error %v, expected %v", err, c.err)
			}
			if diff := cmp.Diff(c.expected, got); diff != "" {
				t.Errorf("visited commits (-expected +got):\n%s", diff)
			}
		})
	}
}

func identifyNode(node Node) (index.CommitID, string) { return node.Commit, node.Path }

// generateGraph returns the predecessors of three paths at each commit up to tip.
func generateGraph(random *rand.Rand, tip index.CommitID) map[Node][]Node {
	paths := []string{"a", "b", "c"}
	graph := map[Node][]Node{}
	for commit := index.CommitID(1); commit <= tip; commit++ {
		for _, path := range paths {
			node := Node{commit, path}
			for range 1 + random.IntN(3) {
				older := commit - 1 - random.N(min(commit, 4))
				graph[node] = append(graph[node], Node{older, paths[random.IntN(len(paths))]})
			}
		}
	}
	return graph
}

// The oracle is a depth-first search that takes the last parent first, stably sorted by descending commit.
func TestFollowVisitsFirstParentsLastInEachCommit(t *testing.T) {
	for seed := range uint64(50) {
		start := Node{20, "a"}
		graph := generateGraph(rand.New(rand.NewPCG(seed, 1)), start.Commit)
		var expected, got []Node
		var search func(Node)
		search = func(node Node) {
			if slices.Contains(expected, node) {
				return
			}
			expected = append(expected, node)
			for _, predecessor := range slices.Backward(graph[node]) {
				search(predecessor)
			}
		}
		search(start)
		slices.SortStableFunc(expected, func(a, b Node) int { return int(b.Commit) - int(a.Commit) })
		testrepo.CheckError(t, Follow(t.Context(), start, identifyNode, func(node Node) ([]Node, error) {
			got = append(got, node)
			return graph[node], nil
		}))
		if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("seed %d: visits (-expected +got):\n%s", seed, diff)
		}
	}
}
