package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// baseMemoryLimit is the minimum soft memory limit. By default, Go lets the heap double between collections.
const baseMemoryLimit = 768 << 20

// computeMemoryLimit raises the limit for a large heap, since near the limit the garbage collector would thrash.
func computeMemoryLimit(liveBytes int64) int64 { return max(baseMemoryLimit, liveBytes+liveBytes/2) }

// limitMemory updates the soft memory limit after each garbage collection, unless GOMEMLIMIT is set.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The next collection frees the marker, and that runs the cleanup.
	marker := new(*byte)
	runtime.AddCleanup(marker, func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetMemoryLimit(computeMemoryLimit(int64(live[0].Value.Uint64())))
		limitMemory()
	}, struct{}{})
}
