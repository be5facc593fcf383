package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// hugePageHeapSize is the part of the heap that gets huge pages. Only the pages that are touched use memory.
const hugePageHeapSize = 128 << 20

// enableHugePages avoids most page faults, which took a sixth of a short query's time in a virtual machine. Many
// systems provide transparent huge pages only after madvise, which the Go runtime does not call.
func enableHugePages() {
	_ = unix.Madvise(make([]byte, hugePageHeapSize), unix.MADV_HUGEPAGE) // a failure affects only speed
	runtime.GC()                                                         // frees the range for later allocations
}
