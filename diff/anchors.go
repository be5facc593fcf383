package diff

import (
	"slices"
	"sort"
)

// findUniqueAnchors returns the longest ordered sequence of pairs of lines that occur once on each side.
func findUniqueAnchors(before, after []uint64) []linePair {
	const repeated = -2
	oldLineByHash := make(map[uint64]int, len(before))
	for line, hash := range before {
		if _, isKnown := oldLineByHash[hash]; isKnown {
			oldLineByHash[hash] = repeated
		} else {
			oldLineByHash[hash] = line
		}
	}
	var pairs []linePair
	newCopies := make([]int32, len(before)) // of each old line
	for line, hash := range after {
		if oldLine, isKnown := oldLineByHash[hash]; isKnown && oldLine != repeated {
			pairs = append(pairs, linePair{before: oldLine, after: line})
			newCopies[oldLine]++
		}
	}
	pairs = slices.DeleteFunc(pairs, func(pair linePair) bool { return newCopies[pair.before] > 1 })
	return findLongestIncreasing(pairs)
}

// pairCopies pairs the first new copy of each line with its first old copy, the second with the second, and so on. The
// pairs may cross. Their count is an upper bound for any diff.
func pairCopies(before, after []uint64) (pairs []linePair) {
	firstUnmatched := make(map[uint64]int, len(before)) // the first unmatched old copy of each line
	nextCopy := slices.Repeat([]int{None}, len(before))
	for line, hash := range slices.Backward(before) {
		if next, isKnown := firstUnmatched[hash]; isKnown {
			nextCopy[line] = next
		}
		firstUnmatched[hash] = line
	}
	for line, hash := range after {
		if oldLine, isKnown := firstUnmatched[hash]; isKnown && oldLine != None {
			pairs = append(pairs, linePair{before: oldLine, after: line})
			firstUnmatched[hash] = nextCopy[oldLine]
		}
	}
	return pairs
}

// findLongestIncreasing takes pairs with increasing new lines, and returns the longest subsequence whose old lines also
// increase, by patience sorting. From the old lines 5 1 2 6 3 4 it keeps 1 2 3 4.
func findLongestIncreasing(pairs []linePair) []linePair {
	if len(pairs) == 0 {
		return nil
	}
	// ends[n] is the last pair of the chain of n+1 pairs that ends in the lowest old line so far.
	var ends []int
	previous := make([]int, len(pairs)) // the predecessor of each pair in its chain
	for i, pair := range pairs {
		length := len(ends) // of the longest chain that this pair can extend, usually the longest of all
		if length > 0 && pairs[ends[length-1]].before > pair.before {
			length = sort.Search(length, func(n int) bool { return pairs[ends[n]].before > pair.before })
		}
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		} else {
			ends[length] = i
		}
	}
	chain := make([]linePair, len(ends))
	i := ends[len(ends)-1]
	for n := range slices.Backward(chain) {
		chain[n] = pairs[i]
		i = previous[i]
	}
	return chain
}
