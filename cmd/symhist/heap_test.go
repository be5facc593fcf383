package main

import "testing"

func TestMemoryLimitGrowsWithLiveHeap(t *testing.T) {
	limits := map[int64]int64{0: baseMemoryLimit, baseMemoryLimit / 2: baseMemoryLimit, 2 << 30: 3 << 30}
	for live, expected := range limits {
		if got := computeMemoryLimit(live); got != expected {
			t.Errorf("%d live bytes get a limit of %d, expected %d", live, got, expected)
		}
	}
}
