package web

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTruncateRow(t *testing.T) {
	buildASCII := func(length int) string { return strings.Repeat("a", length) }
	for name, test := range map[string]struct{ text, expected string }{
		"at the limit":   {buildASCII(maxRowBytes), buildASCII(maxRowBytes)},
		"over the limit": {buildASCII(maxRowBytes + 1), buildASCII(maxRowBytes) + " …"},
		"limit in a four-byte rune": {
			buildASCII(maxRowBytes-3) + "\U0001F600", buildASCII(maxRowBytes-3) + " …",
		},
		"only continuation bytes": {
			strings.Repeat("\x80", 2*maxRowBytes), strings.Repeat("\x80", maxRowBytes-3) + " …",
		},
	} {
		if diff := cmp.Diff(test.expected, truncateRow(test.text)); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", name, diff)
		}
	}
}
