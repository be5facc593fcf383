//go:build !linux

package main

import "os"

// getPeakMemory returns 0: memory is measured only on Linux.
func getPeakMemory(*os.ProcessState) int64 { return 0 }
