package main

import (
	"fmt"
	"io"
	"sync"

	"github.com/symhist/symhist/cmd/internal/render"
)

// logger writes notices, warnings and errors to standard error, one per line. It is safe for concurrent use.
type logger struct {
	out   io.Writer
	meter *progressMeter

	mu       sync.Mutex
	isPaused bool
	buffered []string
}

func newLogger(out io.Writer) *logger { return &logger{out: out, meter: &progressMeter{out: out}} }

func (l *logger) printMessage(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isPaused {
		l.buffered = append(l.buffered, line)
		return
	}
	l.writeLine(line)
}

// pause buffers messages until resume, and disables the progress display. A pager would overwrite both.
func (l *logger) pause() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isPaused = true
	l.meter.disable()
}

func (l *logger) resume() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.buffered {
		l.writeLine(line)
	}
	l.isPaused = false
	l.buffered = nil
}

func (l *logger) writeLine(line string) {
	// There is nowhere else to report a failure.
	_, _ = fmt.Fprintln(l.meter.wrapWriter(l.out), "symhist:", render.Sanitize(line))
}
