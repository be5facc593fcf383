package main

import (
	"os"
	"syscall"
)

// getPeakMemory returns the peak resident set size in bytes, which includes the mapped pages of pack files.
func getPeakMemory(state *os.ProcessState) int64 {
	const kibibyte = 1024 // Linux's unit
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	return int64(usage.Maxrss) * kibibyte //nolint:unconvert // it is 32 bits wide on some machines
}
