package pack

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

const hashSize = 20

type testHash = [hashSize]byte

func compareHashes(a, b testHash) int { return bytes.Compare(a[:], b[:]) }

func buildIndex(sorted []testHash) *packIndex {
	ix := &packIndex{count: len(sorted), stride: hashSize, hashSize: hashSize}
	for n, hash := range sorted {
		ix.hashes = append(ix.hashes, hash[:]...)
		for later := int(hash[0]) + 1; later <= byteValues; later++ {
			ix.starts[later] = uint32(n + 1)
		}
	}
	return ix
}

func TestInterpolationSearchMatchesBinarySearch(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for name, prefix := range map[string]string{
		"uniform": "", "with one first byte": "a", "clustered": "aaa", "at the very end": "\xff\xff\xff\xff\xff",
	} {
		for _, count := range []int{1, 2, 3000} {
			targets := make([]testHash, 2*count)
			for n := range targets {
				_, _ = random.Read(targets[n][:])
				copy(targets[n][:], prefix)
			}
			stored := slices.SortedFunc(slices.Values(targets[:count]), compareHashes)
			ix := buildIndex(stored)
			for _, hash := range append(targets, testHash{}, testHash{'a'}, testHash{0xff}) {
				expected, isStored := slices.BinarySearchFunc(stored, hash, compareHashes)
				if got, found := ix.find(hash[:]); got != expected || found != isStored {
					t.Fatalf("%d hashes %s: %x is at %d, %t; expected %d, %t", count, name, hash, got, found, expected,
						isStored)
				}
			}
		}
	}
}
