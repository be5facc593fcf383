package commitgraph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const graphSize = 40

// randomGraph is a graph, and its ancestry computed by brute force.
type randomGraph struct {
	graph             *Graph
	descends, onChain [graphSize][graphSize]bool // indexed by tip, then by candidate ancestor
}

// generateParents usually returns the preceding commit, but sometimes no parent, several, or older ones.
func generateParents(rng *rand.Rand, id int) (parents []ID) {
	count := (5 + rng.IntN(19)) / 6
	for range min(id, count) {
		skipped := rng.IntN(3) * rng.IntN(4)
		parents = append(parents, ID(max(0, id-1-skipped)))
	}
	return parents
}

func (r *randomGraph) addCommit(id int, parents []ID) {
	if len(parents) > 0 {
		r.onChain[id] = r.onChain[parents[0]]
	}
	for _, parent := range parents {
		for other := range graphSize {
			r.descends[id][other] = r.descends[id][other] || r.descends[parent][other]
		}
	}
	r.descends[id][id] = true
	r.onChain[id][id] = true
}

func testRandomGraphs(t *testing.T, test func(*randomGraph, *rand.Rand)) {
	t.Helper()
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		r := &randomGraph{}
		r.graph, _ = Load(graphSize, func(visit func(ID, []ID)) error {
			for id := range graphSize {
				parents := generateParents(rng, id)
				r.addCommit(id, parents)
				if len(parents) != 1 || int(parents[0]) != id-1 {
					visit(ID(id), parents)
				}
			}
			return nil
		})
		test(r, rng)
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func TestChainsAndAncestors(t *testing.T) {
	testRandomGraphs(t, func(r *randomGraph, _ *rand.Rand) {
		for tip := range ID(graphSize) {
			if !slices.Equal(r.graph.MarkAncestors(tip), r.descends[tip][:]) {
				t.Errorf("the ancestors of %d are wrong", tip)
			}
			for id, expected := range r.onChain[tip] {
				if r.graph.IsOnChain(ID(id), tip) != expected || r.graph.FindChain(tip).Contains(ID(id)) != expected {
					t.Errorf("%d on the chain of %d: expected %v", id, tip, expected)
				}
			}
		}
	})
}

func (r *randomGraph) findMergeBases(a ID, others ...ID) (bases []ID) {
	for id := graphSize - 1; id >= 0; id-- {
		reaches := func(tip ID) bool { return r.descends[tip][id] }
		isCommon := reaches(a) && slices.ContainsFunc(others, reaches)
		if isCommon && !slices.ContainsFunc(bases, reaches) {
			bases = append(bases, ID(id))
		}
	}
	return bases
}

func TestMergeBases(t *testing.T) {
	testRandomGraphs(t, func(r *randomGraph, rng *rand.Rand) {
		for a := range ID(graphSize) {
			for b := range ID(graphSize) {
				for _, others := range [][]ID{{b}, {b, ID(rng.IntN(graphSize))}} {
					got, expected := r.graph.FindMergeBases(a, others...), r.findMergeBases(a, others...)
					if !slices.Equal(got, expected) {
						t.Errorf("%d and %v: got %v, expected %v", a, others, got, expected)
					}
				}
			}
		}
	})
}

func TestSortNewestFirstIsTopologicalByDate(t *testing.T) {
	testRandomGraphs(t, func(r *randomGraph, rng *rand.Rand) {
		dates := rng.Perm(graphSize)
		remaining := []ID{3, 9, 10, 17, 25, 26, 38}
		got := r.graph.SortNewestFirst(remaining, func(id ID) SortKey { return SortKey{Date: int64(dates[id])} })
		slices.SortFunc(remaining, func(a, b ID) int { return dates[b] - dates[a] })
		var expected []ID
		for len(remaining) > 0 {
			next := slices.IndexFunc(remaining, func(id ID) bool {
				return !slices.ContainsFunc(remaining, func(other ID) bool {
					return other != id && r.descends[other][id]
				})
			})
			expected = append(expected, remaining[next])
			remaining = slices.Delete(remaining, next, next+1)
		}
		if !slices.Equal(got, expected) {
			t.Errorf("got %v, expected %v", got, expected)
		}
	})
}
