// Command symhist lists a symbol's occurrences at any revision of a git repository, and their history.
//
// Its queries are declared in package ops. This package creates a command for each, and adds the terminal features:
// symbol files, the pager, progress display and shell completion.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

const (
	// heapBallastSize delays the first garbage collection, since most queries end before one would pay off.
	heapBallastSize = 32 << 20
	// interruptTimeout is how long work may continue after Ctrl-C. The index is crash-safe, so exiting is safe.
	interruptTimeout = 600 * time.Millisecond
)

func main() { os.Exit(runProcess()) }

func runProcess() int {
	ballast := make([]byte, heapBallastSize) // never accessed, so it uses no physical memory
	defer runtime.KeepAlive(ballast)
	enableHugePages()
	limitMemory()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := newApp(os.Args, os.Stdin, os.Stdout, os.Stderr)
	context.AfterFunc(ctx, func() {
		time.Sleep(interruptTimeout)
		if !a.isPagerReading.Load() {
			os.Exit(exitInterrupted)
		}
	})
	return a.run(ctx)
}
