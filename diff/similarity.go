package diff

import (
	"math/bits"
	"slices"
)

// computeSimilarity returns the Dice coefficient of the sorted multisets a and b, from 0 to 1. For "a b c" and "a b d
// e" it is 4/7.
func computeSimilarity(a, b []uint64) float64 {
	return computeDice(countShared(a, b), len(a)+len(b))
}

// computeDice returns the similarity of two lists with shared hashes in common and total hashes together.
func computeDice(shared, total int) float64 {
	return 2 * float64(shared) / float64(max(1, total))
}

// countShared returns the size of the intersection of the sorted multisets a and b.
func countShared(a, b []uint64) (count int) {
	// The comparisons are subtractions, since a branch on them would be mispredicted half the time.
	for i, j := 0, 0; i < len(a) && j < len(b); {
		_, aIsLess := bits.Sub64(a[i], b[j], 0)
		_, bIsLess := bits.Sub64(b[j], a[i], 0)
		i += 1 - int(bIsLess)
		j += 1 - int(aIsLess)
		count += 1 - int(aIsLess|bIsLess)
	}
	return count
}

// sketch is a compact summary of a list of hashes: each hash flips one bit. Shared hashes flip the same bits in both
// sketches, so each differing bit proves one unshared hash. That rejects most pairs much faster than countShared.
type sketch []uint64

// The sketch sizes, which allow several bits for each hash of a typical list. They affect no result: a sketch that is
// too short only rejects fewer pairs.
const (
	nearSketchSize = 2
	wideSketchSize = 4
	bodySketchSize = 16
)

// addHashes flips the bits for the sorted list hashes.
func (s sketch) addHashes(hashes []uint64) {
	const width = 64  // bits in each element
	var copies uint64 // so that two copies of a hash flip different bits, and do not cancel
	for n, hash := range hashes {
		if n > 0 && hash == hashes[n-1] {
			copies++
		} else {
			copies = 0
		}
		bit, _ := bits.Mul64(mixHash(copies, hash), uint64(len(s))*width) // a number below the second factor
		s[bit/width] ^= 1 << (bit % width)
	}
}

// boundShared returns an upper bound on countShared for two lists with total hashes together.
func boundShared(a, b sketch, total int) int {
	for n := range a {
		total -= bits.OnesCount64(a[n] ^ b[n])
	}
	return total / 2
}

func cloneSorted(hashes []uint64) []uint64 {
	hashes = slices.Clone(hashes)
	slices.Sort(hashes)
	return hashes
}

// mixHash adds hash to the running hash sum. The factor is 2^64 divided by the golden ratio.
func mixHash(sum, hash uint64) uint64 {
	sum = (sum ^ hash) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

// hashSequence returns an order-dependent hash of hashes.
func hashSequence(hashes []uint64) (sum uint64) {
	for _, hash := range hashes {
		sum = mixHash(sum+1, hash)
	}
	return sum
}

// applyWeight returns weight if condition is true, and otherwise 0.
func applyWeight(condition bool, weight float64) float64 {
	if condition {
		return weight
	}
	return 0
}
