package pack

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
)

// Decompression dominates pack reading, and Go's libraries do it as a stream, through a window, one input byte
// at a time. Here the input is mapped and the output size is known, so it is decoded in place.
// BenchmarkInflate measures the gain, and tests compare the output with that of compress/zlib.
//
// A zlib stream (RFC 1950) is a header, blocks (RFC 1951) and a checksum. A block is either stored
// uncompressed, or a sequence of tokens: a literal byte, or a match (a length and a backward distance to copy from).
// So "abcabca" may be a, b, c, and then a match of length 4 at distance 3.

// maxCompressionRatio is the highest ratio that deflate can achieve.
const maxCompressionRatio = 1032

const zlibHeaderSize = 2

// The block types.
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

var errInflate = errors.New("invalid zlib stream")

// inflater decodes one stream. Its methods report whether the input was valid.
type inflater struct {
	in      bitReader
	dst     []byte
	written int
}

// inflate fills dst from the zlib stream that src starts with, and returns the stream's length.
func inflate(dst, src []byte) (int, error) {
	if !hasZlibHeader(src) {
		return 0, errInflate
	}
	z := inflater{in: bitReader{src: src, offset: zlibHeaderSize}, dst: dst}
	for isLast := false; !isLast; {
		isLast = z.in.readBits(1) == 1
		if !z.decodeBlock() || z.in.nextByteOffset() > len(src) {
			return 0, errInflate
		}
	}
	end := z.in.nextByteOffset() + adler32.Size
	if z.written != len(dst) || end > len(src) {
		return 0, errInflate
	}
	if binary.BigEndian.Uint32(src[end-adler32.Size:]) != adler32.Checksum(dst) {
		return 0, errInflate
	}
	return end, nil
}

func hasZlibHeader(src []byte) bool {
	const (
		deflateMethod    = 8
		maxWindow        = 7
		presetDictionary = 0x20 // which git never uses
		headerDivisor    = 31
	)
	if len(src) < zlibHeaderSize || binary.BigEndian.Uint16(src)%headerDivisor != 0 {
		return false
	}
	method, window := src[0]&fourBits, src[0]>>4
	return method == deflateMethod && window <= maxWindow && src[1]&presetDictionary == 0
}

func (z *inflater) decodeBlock() bool {
	switch z.in.readBits(2) {
	case storedBlock:
		return z.decodeStoredBlock()
	case fixedBlock:
		return z.decodeTokens(getFixedCodes())
	case dynamicBlock:
		var dynamic codes
		return readDynamicCodes(&z.in, &dynamic) && z.decodeTokens(&dynamic)
	}
	return false
}

func (z *inflater) decodeStoredBlock() bool {
	z.in.skipBits(z.in.count % 8) // align to a byte boundary
	length := uint16(z.in.readBits(16))
	complement := uint16(z.in.readBits(16))
	start := z.in.nextByteOffset()
	end := start + int(length)
	fits := end <= len(z.in.src) && z.written+int(length) <= len(z.dst)
	if length != ^complement || !fits {
		return false
	}
	z.written += copy(z.dst[z.written:], z.in.src[start:end])
	z.in = bitReader{src: z.in.src, offset: end}
	return true
}

// decodeTokens decodes to the end of a block. Each iteration handles the token at which the fast path stopped.
func (z *inflater) decodeTokens(c *codes) bool {
	for {
		z.decodeFast(c)
		z.in.refill() // a length and a distance take 48 bits at most
		t := z.decode(&c.literals)
		switch {
		case t.hasFlag(literalFlag) && z.written < len(z.dst):
			z.dst[z.written] = byte(t.value())
			z.written++
		case t.hasFlag(matchFlag):
			if !z.copyMatch(t, &c.distances) {
				return false
			}
		default:
			return t.hasFlag(endFlag)
		}
	}
}

func (z *inflater) decode(h *huffman) token {
	t := h.decodeShort(z.in.bits)
	if t == 0 {
		t = h.decodeLong(z.in.bits)
	}
	z.in.skipBits(t.codeLength())
	return t
}

// copyMatch reads the rest of a match, after its length token, and copies it.
func (z *inflater) copyMatch(length token, distances *huffman) bool {
	end := z.written + length.value() + z.in.readBits(length.extraBits())
	distance := z.decode(distances)
	from := z.written - distance.value() - z.in.readBits(distance.extraBits())
	if !distance.hasFlag(matchFlag) || from < 0 || end > len(z.dst) {
		return false
	}
	for z.written < end { // the source may overlap the destination
		z.written += copy(z.dst[z.written:end], z.dst[from:z.written])
	}
	return true
}

// decodeFast is the fast path, where nearly all the time is spent. It stops at a long code, at a self-overlapping
// match, or near the end of the input or output. It keeps its state in local variables and calls only
// inlined functions, so that the state stays in registers.
func (z *inflater) decodeFast(c *codes) {
	const (
		stride = 2 * wordSize // a copy moves this many bytes at a time
		margin = 2 + stride   // for two literals, or one and a stride
	)
	src, dst := z.in.src, z.dst
	offset, pending, count := z.in.offset, z.in.bits, z.in.count
	written := z.written
	for offset+wordSize <= len(src) && written+margin <= len(dst) {
		// Inlined refill. The bits suffice for a literal and then a match, if their codes are short.
		pending |= binary.LittleEndian.Uint64(src[offset:]) << (count & shiftMask)
		offset += countRefillBytes(count)
		count |= minRefillBits

		t := c.literals.decodeShort(pending)
		if t.hasFlag(literalFlag) {
			dst[written] = byte(t.value())
			written++
			pending >>= t.codeLength()
			count -= t.codeLength()
			t = c.literals.decodeShort(pending)
			if t.hasFlag(literalFlag) {
				dst[written] = byte(t.value())
				written++
				pending >>= t.codeLength()
				count -= t.codeLength()
				continue
			}
		}

		// Speculatively decode t as a length, but consume no bits until the match is known to suit the fast path.
		rest := pending >> t.codeLength()
		length := t.value() + extractLowBits(rest, t.extraBits())
		rest >>= t.extraBits()
		d := c.distances.decodeShort(rest)
		rest >>= d.codeLength()
		distance := d.value() + extractLowBits(rest, d.extraBits())
		if !(t & d).hasFlag(matchFlag) || distance > written {
			break
		}
		if distance < min(length, stride) || written+length+stride > len(dst) {
			break
		}
		pending = rest >> d.extraBits()
		count -= t.codeLength() + t.extraBits() + d.codeLength() + d.extraBits()

		// Bytes written past the end of the match are overwritten later.
		from := written - distance
		for n := 0; n < length; n += stride {
			*(*[stride]byte)(dst[written+n:]) = [stride]byte(dst[from+n:])
		}
		written += length
	}
	z.in.offset, z.in.bits, z.in.count = offset, pending, count
	z.written = written
}
