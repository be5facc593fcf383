package diff

import (
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func hashWords(words ...string) (all []uint64) {
	for _, word := range words {
		h := fnv.New64a()
		_, _ = h.Write([]byte(word))
		all = append(all, mixHash(0, h.Sum64()))
	}
	return all
}

// makeHashes returns count distinct hashes. Different prefixes give disjoint sets.
func makeHashes(prefix string, count int) (all []uint64) {
	for n := range count {
		all = append(all, hashWords(fmt.Sprint(prefix, " ", n))...)
	}
	return all
}

// replaceTail returns a copy of all in which the hashes after the first keptCount are replaced.
func replaceTail(keptCount int, all []uint64) []uint64 {
	return slices.Concat(all[:keptCount], makeHashes("changed", len(all)-keptCount))
}

func checkEqual[T any](t *testing.T, label string, got, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, got, cmpopts.EquateEmpty(), cmp.AllowUnexported(matching{})); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}

// checkMinimum checks that condition is true for minimum, and false for minimum-1.
func checkMinimum(t *testing.T, label string, minimum int, condition func(n int) bool) {
	t.Helper()
	checkEqual(t, fmt.Sprint(label, ", at ", minimum), condition(minimum), true)
	checkEqual(t, fmt.Sprint(label, ", at ", minimum-1), condition(minimum-1), false)
}

// checkMaximum checks that condition is true for maximum, and false for maximum+1.
func checkMaximum(t *testing.T, label string, maximum int, condition func(n int) bool) {
	t.Helper()
	checkEqual(t, fmt.Sprint(label, ", at ", maximum), condition(maximum), true)
	checkEqual(t, fmt.Sprint(label, ", at ", maximum+1), condition(maximum+1), false)
}
