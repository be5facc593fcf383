package snapshot

import (
	"bytes"

	"github.com/cespare/xxhash/v2"
)

// typicalLineLength is used only to estimate the line count of a text.
const typicalLineLength = 24

// HashTrimmedLines returns a hash of each line without its leading and trailing whitespace, for comparing versions.
func HashTrimmedLines(text []byte) []uint64 {
	hashes := make([]uint64, 0, len(text)/typicalLineLength+1)
	for line := range bytes.Lines(text) {
		hashes = append(hashes, xxhash.Sum64(bytes.TrimSpace(line)))
	}
	return hashes
}
