package pack

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// location is the position of an object in a pack.
type location struct {
	pack   *packFile
	offset int64
	crc    uint32 // of its bytes there, if hasCRC
	hasCRC bool
}

func (loc location) newCorruptionError(cause error) error {
	return loc.pack.newCorruptionError(fmt.Errorf("object at offset %d: %w", loc.offset, cause))
}

// bytes returns the pack's data from the object's offset on.
func (loc location) bytes() []byte { return loc.pack.trimTrailer(loc.pack.packMap.data)[loc.offset:] }

// A packed object is a header followed by a zlib stream. The header's first byte is MTTTSSSS: T is the
// object type, S the low bits of the size, and M is set if the rest of the size follows as a uvarint.
// A delta's header then identifies its base, by hash or by a negative offset in the pack.
const (
	continuationBit = 0x80
	kindMask        = 0b111
	lowSizeBits     = 4

	// Larger values would overflow, and exceed any pack.
	maxHighSize      = 1<<56 - 1
	maxDistanceBytes = 8
)

var errHeader = errors.New("malformed object header")

// entry is an object's header in a pack.
type entry struct {
	loc        location
	kind       plumbing.ObjectType
	size       int64 // of its data, inflated
	headerSize int
	baseOffset int64    // of an OFSDeltaObject
	baseHash   oid.Hash // of a REFDeltaObject
}

// compressedData returns the pack's data from the start of the entry's zlib stream on.
func (e *entry) compressedData() []byte { return e.loc.bytes()[e.headerSize:] }

func readEntry(loc location) (entry, error) {
	data := loc.bytes()
	first := data[0]
	e := entry{
		loc:        loc,
		kind:       plumbing.ObjectType((first >> lowSizeBits) & kindMask),
		size:       int64(first & (1<<lowSizeBits - 1)),
		headerSize: 1,
	}
	if first&continuationBit != 0 {
		high, length := binary.Uvarint(data[1:])
		if length <= 0 || high > maxHighSize {
			return entry{}, errHeader
		}
		e.size |= int64(high) << lowSizeBits
		e.headerSize += length
	}
	if err := e.readBase(data[e.headerSize:]); err != nil {
		return entry{}, err
	}
	if e.size > maxCompressionRatio*int64(len(data)) {
		return entry{}, fmt.Errorf("header declares an impossible size of %d bytes", e.size)
	}
	return e, nil
}

// readBase reads the delta base reference that ends a delta's header.
func (e *entry) readBase(rest []byte) error {
	switch e.kind {
	case plumbing.CommitObject, plumbing.TreeObject, plumbing.BlobObject, plumbing.TagObject:
		return nil
	case plumbing.REFDeltaObject:
		hashSize := e.loc.pack.format.Size()
		if len(rest) < hashSize {
			return errHeader
		}
		e.baseHash = oid.FromBytes(rest[:hashSize])
		e.headerSize += hashSize
		return nil
	case plumbing.OFSDeltaObject:
		distance, length := readDistance(rest)
		e.baseOffset = e.loc.offset - distance
		e.headerSize += length
		if distance == 0 || e.baseOffset < packHeaderSize {
			return errHeader
		}
		return nil
	}
	return errHeader
}

// readDistance decodes a big-endian base-128 varint, or returns zeros if it is unterminated.
// Git adds one before each further byte, so that every encoding is unique: 0x80 0x00 is 128.
func readDistance(data []byte) (distance int64, length int) {
	for n, b := range data[:min(len(data), maxDistanceBytes)] {
		distance |= int64(b &^ continuationBit)
		if b&continuationBit == 0 {
			return distance, n + 1
		}
		distance = (distance + 1) << 7
	}
	return 0, 0
}
