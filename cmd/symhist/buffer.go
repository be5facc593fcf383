package main

import (
	"bufio"
	"io"
	"sync"
	"time"
)

const (
	bufferSize = 32 << 10
	// flushDelay is too short for a user to notice, and long enough for a fast query to fill the buffer.
	flushDelay = 20 * time.Millisecond
)

// timedBuffer buffers writes for at most flushDelay, so that a slow query's first records appear promptly.
type timedBuffer struct {
	mu         sync.Mutex
	buffer     *bufio.Writer
	flushTimer *time.Timer
}

func newTimedBuffer(w io.Writer) *timedBuffer {
	return &timedBuffer{buffer: bufio.NewWriterSize(w, bufferSize)}
}

func (b *timedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushTimer == nil {
		// The buffer returns any error from the next write or flush.
		b.flushTimer = time.AfterFunc(flushDelay, func() { _ = b.flush() })
	}
	return b.buffer.Write(data)
}

func (b *timedBuffer) flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.flushTimer != nil {
		b.flushTimer.Stop()
		b.flushTimer = nil
	}
	return b.buffer.Flush()
}
