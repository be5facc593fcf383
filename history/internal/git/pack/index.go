package pack

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// A pack's index lists its objects in the order of their hashes. Numbers are big-endian.
//
//	version 1: fan-out table; an offset and a hash for each object; two trailers
//	version 2: magic; fan-out table; the hashes; the CRCs; the offsets; the large offsets; two trailers
//
// The fan-out table gives, for each byte value, the number of hashes whose first byte is at most that value.
const (
	version2Magic = "\xfftOc\x00\x00\x00\x02"

	byteValues      = 256
	uint32Size      = 4
	largeOffsetSize = 8
	fanoutSize      = byteValues * uint32Size

	// largeOffsetFlag marks an offset that is an index into the table of large offsets.
	largeOffsetFlag = 1 << 31
)

// packIndex is a mapped .idx file.
type packIndex struct {
	count    int
	hashSize int
	// starts[b] is the position of the first hash whose first byte is at least b. It is a copy,
	// so that overwriting the mapped file cannot make a search go out of bounds.
	starts [byteValues + 1]uint32

	isVersion1                  bool
	hashes                      []byte
	stride                      int // from one hash to the next
	crcs, offsets, largeOffsets []byte
}

func parseIndex(data []byte, hashSize int) (packIndex, error) {
	trailersSize := 2 * hashSize
	data, isVersion2 := bytes.CutPrefix(data, []byte(version2Magic))
	if len(data) < fanoutSize+trailersSize {
		return packIndex{}, errors.New("file is too short")
	}
	ix := packIndex{isVersion1: !isVersion2, hashSize: hashSize}
	for first := range byteValues {
		ix.starts[first+1] = binary.BigEndian.Uint32(data[first*uint32Size:])
		if ix.starts[first+1] < ix.starts[first] {
			return packIndex{}, errors.New("fan-out table is not sorted")
		}
	}
	ix.count = int(ix.starts[byteValues])
	tables := data[fanoutSize : len(data)-trailersSize]
	switch {
	case isVersion2 && ix.count <= len(tables)/(hashSize+2*uint32Size):
		ix.stride = hashSize
		ix.hashes, tables = splitBytes(tables, ix.count*hashSize)
		ix.crcs, tables = splitBytes(tables, ix.count*uint32Size)
		ix.offsets, ix.largeOffsets = splitBytes(tables, ix.count*uint32Size)
	case ix.isVersion1 && ix.count*(uint32Size+hashSize) == len(tables):
		ix.stride = uint32Size + hashSize
		ix.offsets = tables
		ix.hashes = tables[min(uint32Size, len(tables)):]
	default:
		return packIndex{}, errors.New("file size does not match the object count")
	}
	return ix, nil
}

func splitBytes(data []byte, n int) (before, after []byte) { return data[:n], data[n:] }

func (ix *packIndex) getHash(n int) []byte { return ix.hashes[n*ix.stride:][:ix.hashSize] }

// span is the half-open range of positions [low, high).
type span struct{ low, high int }

// search returns the position of the first entry that is not less than hash.
// It starts from an interpolated estimate, which avoids most cache misses and page faults of a binary search.
func (ix *packIndex) search(hash []byte) int {
	const initialRadius, radiusFactor = 3, 4
	first := int(hash[0])
	bounds := span{low: int(ix.starts[first]), high: int(ix.starts[first+1])}
	if bounds.low == bounds.high {
		return bounds.low
	}
	estimate := ix.estimatePosition(hash, bounds)
	for radius := initialRadius; radius < bounds.high-bounds.low; radius *= radiusFactor {
		bounds = ix.narrowSpan(bounds, estimate-radius, hash)
		bounds = ix.narrowSpan(bounds, estimate+radius, hash)
	}
	for bounds.low < bounds.high {
		bounds = ix.narrowSpan(bounds, (bounds.low+bounds.high)/2, hash)
	}
	return bounds.low
}

// estimatePosition interpolates the position of hash within bounds, the entries with its first byte. Hashes are
// uniform, so a second byte of 0x40 is about a quarter of the way in. The entry found there corrects the estimate.
func (ix *packIndex) estimatePosition(hash []byte, bounds span) int {
	const corrections = 2 // each reduces the error to about its square root
	toFraction := func(hash []byte) int64 { return int64(binary.BigEndian.Uint32(hash[1:]) >> 1) }
	const fractionBits = 31 // so that no product with a count overflows
	count := int64(bounds.high - bounds.low)
	target := toFraction(hash)
	estimate := bounds.low + int(count*target>>fractionBits)
	for range corrections {
		estimate += int(count * (target - toFraction(ix.getHash(estimate))) >> fractionBits)
		estimate = min(max(estimate, bounds.low), bounds.high-1)
	}
	return estimate
}

// narrowSpan returns the part of bounds, on one side of position n, in which hash belongs.
func (ix *packIndex) narrowSpan(bounds span, n int, hash []byte) span {
	switch {
	case n < bounds.low || n >= bounds.high:
		return bounds
	case bytes.Compare(ix.getHash(n), hash) < 0:
		return span{low: n + 1, high: bounds.high}
	}
	return span{low: bounds.low, high: n}
}

func (ix *packIndex) find(hash []byte) (n int, found bool) {
	n = ix.search(hash)
	return n, n < ix.count && bytes.Equal(ix.getHash(n), hash)
}

// findByPrefix returns the hashes that start with the hex digits of prefix.
func (ix *packIndex) findByPrefix(prefix string) []oid.Hash {
	var hashes []oid.Hash
	lowerBound, _ := hex.DecodeString(prefix + strings.Repeat("0", 2*ix.hashSize-len(prefix)))
	for n := ix.search(lowerBound); n < ix.count; n++ {
		hash := oid.FromBytes(ix.getHash(n))
		if !strings.HasPrefix(hash.String(), prefix) {
			break
		}
		hashes = append(hashes, hash)
	}
	return hashes
}

// getCRC returns the checksum of the nth object's packed bytes. Version 1 does not store one.
func (ix *packIndex) getCRC(n int) (crc uint32, ok bool) {
	if ix.isVersion1 {
		return 0, false
	}
	return binary.BigEndian.Uint32(ix.crcs[n*uint32Size:]), true
}

// getOffset returns the pack offset of the nth object, or -1 if the index is malformed.
func (ix *packIndex) getOffset(n int) int64 {
	if ix.isVersion1 {
		return int64(binary.BigEndian.Uint32(ix.offsets[n*ix.stride:]))
	}
	offset := int64(binary.BigEndian.Uint32(ix.offsets[n*uint32Size:]))
	if offset&largeOffsetFlag == 0 {
		return offset
	}
	position := (offset &^ largeOffsetFlag) * largeOffsetSize
	if position+largeOffsetSize > int64(len(ix.largeOffsets)) {
		return -1
	}
	return int64(binary.BigEndian.Uint64(ix.largeOffsets[position:]))
}
