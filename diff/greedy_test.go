package diff

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// pairBySorting is a naive reference implementation of pairBest.
func pairBySorting(scores [][]float64, newCount int) matching {
	type candidate struct {
		before, after int
		score         float64
	}
	var candidates []candidate
	for before, row := range scores {
		for after, score := range row {
			candidates = append(candidates, candidate{before: before, after: after, score: score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	m := newMatching(len(scores), newCount)
	for _, c := range candidates {
		if c.score != noScore && m.areUnmatched(c.before, c.after) {
			m.pair(c.before, c.after)
		}
	}
	return m
}

func TestPairBestEqualsSortingAllScores(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 1000 {
		scores := make([][]float64, rng.IntN(12))
		newCount := rng.IntN(12)
		for before := range scores {
			for range newCount {
				scores[before] = append(scores[before], noScore+float64(rng.IntN(5)))
			}
		}
		m := newMatching(len(scores), newCount)
		m.pairBest(m.getUnmatched(), func(before, after int, _ float64) float64 { return scores[before][after] })
		checkEqual(t, fmt.Sprint("trial ", trial), m, pairBySorting(scores, newCount))
	}
}

func TestExhaustiveComparisonLimit(t *testing.T) {
	checkMaximum(t, "exhaustive", 11585, func(count int) bool {
		return !newMatching(count, count).getUnmatched().isTooLarge()
	})
}

func TestOversizedGroupIsPairedWithinBands(t *testing.T) {
	const count = 12000
	last := count - 1
	m := newMatching(count, count)
	m.pairBest(m.getUnmatched(), func(before, after int, _ float64) float64 {
		if before == after || before == 0 && after == last {
			return float64(after - before)
		}
		return noScore
	})
	checkEqual(t, "unmatched", m.getUnmatched().hasBothSides(), false)
	checkEqual(t, "match of element 0, whose best candidate is outside its band", m.newByOld[0], 0)
}

func TestBandIsSymmetric(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		ownCount, otherCount := 12000+rng.IntN(100000), 12000+rng.IntN(100000)
		index := rng.IntN(ownCount)
		others := computeBand(index, ownCount, otherCount)
		opposite := index * otherCount / ownCount
		if opposite < others.start || opposite >= others.end || others.Len() > maxComparisons/ownCount+1 {
			t.Fatalf("%d of %d has the band %v of %d", index, ownCount, others, otherCount)
		}
		for _, other := range []int{others.start - 1, others.start, others.end - 1, others.end} {
			if other < 0 || other >= otherCount {
				continue
			}
			reverse := computeBand(other, otherCount, ownCount)
			checkEqual(t, "in the other's band",
				reverse.start <= index && index < reverse.end, others.start <= other && other < others.end)
		}
	}
}

func TestSketchGivesUpperBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 2000 {
		alphabetSize := 1 + rng.IntN(100)
		a, b := cloneSorted(makeRandomLines(rng, rng.IntN(80), alphabetSize)),
			cloneSorted(makeRandomLines(rng, rng.IntN(80), alphabetSize))
		size := 1 + rng.IntN(4)
		aSketch, bSketch := make(sketch, size), make(sketch, size)
		aSketch.addHashes(a)
		bSketch.addHashes(b)
		if upperBound, shared := boundShared(aSketch, bSketch, len(a)+len(b)), countShared(a, b); upperBound < shared {
			t.Fatalf("%v and %v share %d, but their sketches at most %d", a, b, shared, upperBound)
		}
	}
}
