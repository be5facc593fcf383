package diff

import "testing"

func TestCountEdits(t *testing.T) {
	distances := map[string]int{"zmalloc": 0, "zmaloc": 1, "zmalolc": 1, "xmalloc": 1, "ZMalloc": 2, "": 7}
	for word, expected := range distances {
		checkEqual(t, word, CountEdits(word, "zmalloc"), expected)
	}
	checkEqual(t, "ignoring case", CountEditsFold("ZMalloc", "zmalloc"), 0)
}
