package pack

import "encoding/binary"

const (
	wordSize = 8 // bytes in a uint64
	// shiftMask does not alter any shift count; it proves to the compiler that the count is below 64.
	shiftMask = 63
	// minRefillBits is the minimum number of buffered bits after a refill.
	minRefillBits = 56
)

// bitReader reads bits, least significant first. Past the end of src it reads zeros;
// nextByteOffset reveals such an overrun.
type bitReader struct {
	src    []byte
	offset int    // of the first byte not yet included in count
	bits   uint64 // buffered bits; the next one is the lowest
	count  uint   // number of buffered bits
}

func (r *bitReader) refill() {
	if r.offset+wordSize <= len(r.src) {
		r.bits |= binary.LittleEndian.Uint64(r.src[r.offset:]) << (r.count & shiftMask)
		r.offset += countRefillBytes(r.count)
		r.count |= minRefillBits
		return
	}
	for r.count < minRefillBits {
		if r.offset < len(r.src) {
			r.bits |= uint64(r.src[r.offset]) << r.count
		}
		r.offset++
		r.count += 8
	}
}

// countRefillBytes returns how many whole bytes a refill adds to count buffered bits. That leaves 56
// to 63 bits, which is count|56. A byte that fits only partially is read again by the next refill.
func countRefillBytes(count uint) int { return int(63-count) >> 3 }

func extractLowBits(bits uint64, n uint) int { return int(bits & (1<<n - 1)) }

// skipBits discards n buffered bits.
func (r *bitReader) skipBits(n uint) {
	r.bits >>= n
	r.count -= n
}

// readBits reads an n-bit integer.
func (r *bitReader) readBits(n uint) int {
	if r.count < n {
		r.refill()
	}
	value := extractLowBits(r.bits, n)
	r.skipBits(n)
	return value
}

// nextByteOffset returns the offset of the first byte of which no bit has been consumed.
func (r *bitReader) nextByteOffset() int { return r.offset - int(r.count/8) }
