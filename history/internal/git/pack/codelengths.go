package pack

// A dynamic Huffman block starts with the code length of each token (RFC 1951, section 3.2.7). The lengths
// are themselves encoded in the precode, in which 0 to 15 are literal lengths and these symbols are runs:
const (
	repeatPrevious   = 16 // 3 to 6 times, by 2 extra bits
	shortZeroRun     = 17 // 3 to 10 zeros, by 3 extra bits
	longZeroRun      = 18 // 11 to 138 zeros, by 7 extra bits
	maxPrecodeLength = 7  // in bits
)

// precodeOrder is the order in which a block stores the code lengths of the precode.
var precodeOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readDynamicCodes reads the header of a dynamic Huffman block into dynamic, and reports whether it is valid.
func readDynamicCodes(in *bitReader, dynamic *codes) bool {
	literalCount := firstLength + in.readBits(5)
	distanceCount := 1 + in.readBits(5)
	precodeCount := 4 + in.readBits(4)
	if literalCount > literalTokens || distanceCount > distanceTokens {
		return false
	}
	var precodeLengths [len(precodeOrder)]uint8
	for _, n := range precodeOrder[:precodeCount] {
		precodeLengths[n] = uint8(in.readBits(3))
	}
	// The precode reuses the distance decoder's storage, and the literal tokens, whose values count from 0.
	precode := &dynamic.distances
	if !precode.build(precodeLengths[:], getAlphabets().literals[:]) {
		return false
	}
	var buffer [literalTokens + distanceTokens]uint8
	lengths := buffer[:literalCount+distanceCount]
	return readCodeLengths(in, precode, lengths) && dynamic.build(lengths[:literalCount], lengths[literalCount:])
}

// readCodeLengths fills lengths, which must be zeroed.
func readCodeLengths(in *bitReader, precode *huffman, lengths []uint8) bool {
	for n := 0; n < len(lengths); {
		if in.count < maxPrecodeLength {
			in.refill()
		}
		t := precode.decodeShort(in.bits)
		if !t.hasFlag(literalFlag) {
			return false
		}
		in.skipBits(t.codeLength())
		switch t.value() {
		case repeatPrevious:
			end := n + 3 + in.readBits(2)
			if n == 0 || end > len(lengths) {
				return false
			}
			for ; n < end; n++ {
				lengths[n] = lengths[n-1]
			}
		case shortZeroRun:
			n += 3 + in.readBits(3)
		case longZeroRun:
			n += 11 + in.readBits(7)
		default:
			lengths[n] = uint8(t.value())
			n++
		}
		if n > len(lengths) {
			return false
		}
	}
	return true
}
