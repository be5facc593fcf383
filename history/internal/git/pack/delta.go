package pack

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// A delta is the size of its base and that of its result, as uvarints, and then instructions:
//
//	0LLLLLLL  insert the L bytes that follow
//	1LLLOOOO  copy from the base; a byte follows for each bit that is set, from the
//	          lowest: the four bytes of the offset, and then the three of the length
//
// So 0x91 0x07 0x05 copies five bytes from offset 7.
const (
	copyFlag = 0x80
	// defaultCopyLength is the length of a copy whose encoded length is zero.
	defaultCopyLength = 1 << 16
)

var errDelta = errors.New("malformed delta")

// instruction copies bytes from the delta base or, if isInsert is set, from the delta itself.
type instruction struct {
	from, length int64
	isInsert     bool
}

// malformedOffset is the next offset that decodeInstruction returns for a malformed instruction.
const malformedOffset = 0

// decodeInstruction decodes the instruction at offset, and returns the offset of the next one.
func decodeInstruction(data []byte, offset int) (in instruction, next int) {
	op := data[offset]
	offset++
	if op&copyFlag == 0 {
		if op == 0 || offset+int(op) > len(data) {
			return instruction{}, malformedOffset
		}
		return instruction{from: int64(offset), length: int64(op), isInsert: true}, offset + int(op)
	}
	present := op &^ copyFlag
	if offset+bits.OnesCount8(present) > len(data) {
		return instruction{}, malformedOffset
	}
	var fields int64 // the offset's bytes, and above them the length's
	for ; present != 0; offset++ {
		lowest := bits.TrailingZeros8(present)
		fields |= int64(data[offset]) << ((8 * lowest) & shiftMask)
		present &= present - 1
	}
	in = instruction{from: fields & math.MaxUint32, length: fields >> 32}
	if in.length == 0 {
		in.length = defaultCopyLength
	}
	return in, offset
}

// delta is a delta whose instructions have been validated.
type delta struct {
	data             []byte
	start            int // of its instructions
	instructionCount int
	resultSize       int64
}

// readDeltaSizes parses a delta's header: the base size, which must equal baseSize, and the result size.
func readDeltaSizes(data []byte, baseSize int64) (resultSize int64, length int, err error) {
	declaredBase, first := binary.Uvarint(data)
	if first <= 0 || declaredBase != uint64(baseSize) {
		return 0, 0, errDelta
	}
	declared, second := binary.Uvarint(data[first:])
	if second <= 0 || declared > math.MaxInt64 {
		return 0, 0, errDelta
	}
	return int64(declared), first + second, nil
}

// validateDelta checks every instruction before any memory is allocated for the result.
func validateDelta(data []byte, baseSize int64) (delta, error) {
	declaredSize, start, err := readDeltaSizes(data, baseSize)
	if err != nil {
		return delta{}, err
	}
	var size int64
	count := 0
	for offset := start; offset < len(data); count++ {
		in, next := decodeInstruction(data, offset)
		overrunsBase := !in.isInsert && in.from+in.length > baseSize
		if next == malformedOffset || overrunsBase {
			return delta{}, errDelta
		}
		size += in.length
		offset = next
	}
	if size != declaredSize {
		return delta{}, fmt.Errorf("delta declares a size of %d bytes but produces %d", declaredSize, size)
	}
	return delta{data: data, start: start, instructionCount: count, resultSize: size}, nil
}

func applyDelta(base *content, data []byte) (*content, error) {
	d, err := validateDelta(data, base.size)
	if err != nil {
		return nil, err
	}
	if d.resultSize > maxDeltaSize || base.stream != nil {
		return newOversizedContent(base.kind, d.resultSize), nil
	}
	result := &content{kind: base.kind, size: d.resultSize, chunks: d.applyToChunks(base)}
	if result.chunks == nil {
		result.data = d.applyToBytes(base.materialize())
		return result, nil
	}
	result.data = data
	result.base = base
	result.level = base.level + 1
	return result, nil
}

func (d *delta) applyToBytes(base []byte) []byte {
	result := make([]byte, 0, d.resultSize)
	for offset := d.start; offset < len(d.data); {
		in, next := decodeInstruction(d.data, offset)
		source := base
		if in.isInsert {
			source = d.data
		}
		result = append(result, source[in.from:][:in.length]...)
		offset = next
	}
	return result
}

// computeMaxChunks returns how many chunks are still cheaper than size contiguous bytes. Chunks must be
// fairly long on average, and longer in a large object, since each further delta copies the list.
func computeMaxChunks(size int64) int {
	const (
		bytesPerChunk      = 64
		smallObjectChunks  = 256
		bytesPerExtraChunk = 1024
	)
	return int(min(size/bytesPerChunk, smallObjectChunks+size/bytesPerExtraChunk))
}

// applyToChunks returns the chunks of the delta's result, or nil if contiguous bytes would be cheaper.
func (d *delta) applyToChunks(base *content) []chunk {
	limit := computeMaxChunks(d.resultSize)
	level := base.level + 1
	if d.instructionCount > limit || d.resultSize == 0 || level == maxLevels {
		return nil
	}
	baseChunks := base.chunks
	if !base.isChunked() {
		baseChunks = []chunk{{end: uint32(base.size)}}
	}
	chunks := make([]chunk, 0, len(baseChunks)+d.instructionCount)
	var end uint32
	for offset := d.start; offset < len(d.data); {
		in, next := decodeInstruction(d.data, offset)
		offset = next
		if in.isInsert {
			end += uint32(in.length)
			chunks = append(chunks, chunk{end: end, from: uint32(in.from), level: level})
			continue
		}
		// A copy yields a subrange of each base chunk that it overlaps.
		from, to := uint32(in.from), uint32(in.from+in.length)
		for n := findChunk(baseChunks, from); from < to; n++ {
			skipped := from - getChunkStart(baseChunks, n)
			length := min(to, baseChunks[n].end) - from
			end += length
			from += length
			chunks = append(chunks, chunk{end: end, from: baseChunks[n].from + skipped, level: baseChunks[n].level})
		}
		if len(chunks) > limit {
			return nil
		}
	}
	return chunks
}
