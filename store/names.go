package store

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

// The file names in an index directory. Only the marker's name is by itself proof of ownership.
const (
	currentFile = "CURRENT"
	lockFile    = "LOCK"
	// markerFile is an empty file that proves ownership of CURRENT, even if its content is corrupt.
	markerFile = "MADE-BY-SYMHIST"

	// Random digits follow these two.
	segmentPrefix = "seg-"
	tempPrefix    = "CURRENT.symhist-" // a CURRENT that is being written
	randomDigits  = 16
)

func generateName(prefix string) string {
	random := make([]byte, hex.DecodedLen(randomDigits))
	_, _ = rand.Read(random) // it never fails
	return prefix + hex.EncodeToString(random)
}

// isGeneratedName reports whether generateName could have returned name for prefix.
func isGeneratedName(name, prefix string) bool {
	digits, ok := strings.CutPrefix(name, prefix)
	return ok && len(digits) == randomDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

func isSegmentName(name string) bool { return isGeneratedName(name, segmentPrefix) }

func isTempName(name string) bool { return isGeneratedName(name, tempPrefix) }
