//go:build cgo

package javascript

import (
	"strings"
	"testing"
)

func TestSimplificationStopsAtMaxDepth(t *testing.T) {
	for depth, expected := range map[int]int{maxSimplifyDepth: 1, maxSimplifyDepth + 1: 0} {
		text := strings.Repeat("(", depth) + "a: ?B" + strings.Repeat(")", depth)
		if got := len(newSimplifier("a.js")(text)); got != expected {
			t.Errorf("%d substitutions at depth %d", got, depth)
		}
	}
}
