package pack

import (
	"math/bits"
	"slices"
	"sync"
)

// Deflate encodes tokens with Huffman codes, in two alphabets: one for literal bytes, the end
// of a block and copy lengths, and one for copy distances.
const (
	endOfBlock     = 256
	firstLength    = 257
	literalTokens  = 286
	distanceTokens = 30

	// The fixed codes also cover two unused tokens in each alphabet.
	literalCodes  = 288
	distanceCodes = 32

	maxCodeLength = 15
	minCopyLength = 3
	maxCopyLength = 258

	// tableBits is the length of the longest code that is looked up in a table. Longer ones are rare.
	tableBits = 10
	tableMask = 1<<tableBits - 1
)

// token packs all that the decoder needs for one code into a word. Zero is no token.
//
//	bits 0-3:   the length of its code
//	bits 4-6:   what it is
//	bits 8-11:  how many extra bits follow the code, whose number is added to its value
//	bits 16-31: its value
type token uint32

const (
	literalFlag token = 1 << 4
	matchFlag   token = 1 << 5 // a length or a distance
	endFlag     token = 1 << 6

	fourBits   = 0x0f
	extraShift = 8
	valueShift = 16
)

func (t token) hasFlag(flag token) bool { return t&flag != 0 }
func (t token) codeLength() uint        { return uint(t & fourBits) }
func (t token) extraBits() uint         { return uint((t >> extraShift) & fourBits) }
func (t token) value() int              { return int(t >> valueShift) }

// alphabets contains the tokens in symbol order, without their code lengths.
type alphabets struct {
	literals  [literalCodes]token
	distances [distanceCodes]token
}

var getAlphabets = sync.OnceValue(func() *alphabets {
	a := &alphabets{}
	for b := range token(byteValues) {
		a.literals[b] = b<<valueShift | literalFlag
	}
	a.literals[endOfBlock] = endFlag
	const lengthsPerStep, distancesPerStep = 4, 2
	fillRanges(a.literals[firstLength:literalTokens-1], minCopyLength, lengthsPerStep)
	a.literals[literalTokens-1] = maxCopyLength<<valueShift | matchFlag
	fillRanges(a.distances[:distanceTokens], 1, distancesPerStep)
	return a
})

// fillRanges assigns adjacent value ranges to tokens. The first two steps have no extra bits, and each
// further step has one more. So the distances, two per step, start 1, 2, 3, 4, 5-6, 7-8, 9-12.
func fillRanges(ranges []token, value token, perStep int) {
	for n := range ranges {
		extra := token(max(0, n/perStep-1))
		ranges[n] = value<<valueShift | extra<<extraShift | matchFlag
		value += 1 << extra
	}
}

// codes are the two Huffman codes of a block.
type codes struct{ literals, distances huffman }

// build reports whether both lists of code lengths are valid.
func (c *codes) build(literalLengths, distanceLengths []uint8) bool {
	all := getAlphabets()
	return c.literals.build(literalLengths, all.literals[:]) && c.distances.build(distanceLengths, all.distances[:])
}

// getFixedCodes returns the codes of RFC 1951, section 3.2.6.
var getFixedCodes = sync.OnceValue(func() *codes {
	literalLengths := slices.Concat(slices.Repeat([]uint8{8}, 144), slices.Repeat([]uint8{9}, 112),
		slices.Repeat([]uint8{7}, 24), slices.Repeat([]uint8{8}, 8))
	fixed := &codes{}
	fixed.build(literalLengths, slices.Repeat([]uint8{5}, distanceCodes))
	return fixed
})

// huffman decodes a canonical Huffman code: short codes by table lookup, and long ones bit by bit.
//
// The code is defined by the code length of each token. Shorter codes come first, and codes of equal
// length ascend in token order: the lengths 2, 1, 3, 3 give 10, 0, 110, 111.
type huffman struct {
	table  [1 << tableBits]token     // indexed by the next input bits
	mask   uint64                    // selects the populated part of table
	counts [maxCodeLength + 1]uint16 // of the codes of each length
	sorted [literalCodes]token       // in the order of their codes
}

// build initializes h, and reports whether lengths define a valid code.
// An incomplete code is allowed; its unassigned bit patterns decode as no token.
func (h *huffman) build(lengths []uint8, alphabet []token) bool {
	h.counts = [maxCodeLength + 1]uint16{}
	for _, length := range lengths {
		if length != 0 {
			h.counts[length&fourBits]++
		}
	}
	var starts [maxCodeLength + 2]uint16 // in sorted, of the codes of each length
	unused, longest := 1, 1
	for length := 1; length <= maxCodeLength; length++ {
		count := h.counts[length]
		unused = 2*unused - int(count)
		if unused < 0 {
			return false
		}
		starts[length+1] = starts[length] + count
		if count > 0 {
			longest = length
		}
	}
	for n, length := range lengths {
		if length != 0 {
			h.sorted[starts[length&fourBits]] = alphabet[n] | token(length)
			starts[length&fourBits]++
		}
	}
	h.fillTable(min(longest, tableBits))
	return true
}

// fillTable enters the codes of up to width bits. A code's first bit is the input's lowest, so its index
// is the bit-reversed code, and the table for one more bit starts as two copies of the previous one.
func (h *huffman) fillTable(width int) {
	h.table[0] = 0
	h.mask = 1<<width - 1
	var code uint16
	remaining := h.sorted[:]
	for length := 1; length <= width; length++ {
		copy(h.table[1<<(length-1):1<<length], h.table[:])
		for _, t := range remaining[:h.counts[length]] {
			reversed := bits.Reverse16(code) >> (16 - length)
			h.table[reversed&tableMask] = t
			code++
		}
		remaining = remaining[h.counts[length]:]
		code <<= 1
	}
}

// decodeShort returns the token at the start of pending, or no token if its code exceeds tableBits.
func (h *huffman) decodeShort(pending uint64) token {
	return h.table[pending&h.mask&tableMask] // the second mask eliminates a bounds check
}

// decodeLong returns the token at the start of pending, if any, by reading one bit at a time.
func (h *huffman) decodeLong(pending uint64) token {
	code := 0
	first := 0 // first code of the current length
	shorterCount := 0
	for _, count := range h.counts[1:] {
		code = code<<1 | int(pending&1)
		pending >>= 1
		if code-first < int(count) {
			return h.sorted[shorterCount+code-first]
		}
		first = (first + int(count)) << 1
		shorterCount += int(count)
	}
	return 0
}
