package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const (
	// progressBarDelay prevents the bar from flickering during a short update.
	progressBarDelay = 200 * time.Millisecond
	// statusDelay is how long the terminal must be idle before the query status is shown.
	statusDelay    = time.Second
	redrawInterval = 100 * time.Millisecond
	// barWidth leaves space for the counts and the time in 80 columns.
	barWidth = 16
	// unknownTotal makes the bar a spinner.
	unknownTotal = -1
)

// progressMeter shows progress on the terminal's last line, after a delay: a bar during an index update, and otherwise
// the query status. Other output must go through wrapWriter. Drawing errors are ignored, since they do not affect the
// result.
type progressMeter struct {
	out io.Writer

	mu         sync.Mutex
	isDisabled bool
	// lastOutputTime is the time of the last other output. isMidLine indicates that it did not end in a newline.
	lastOutputTime time.Time
	isMidLine      bool

	// updateStart is the start time of the running index update, or zero.
	updateStart time.Time
	bar         *progressbar.ProgressBar
	// isEnumerating indicates that commits are still being enumerated, so the bar has no total yet.
	isEnumerating bool

	// statusWidth is the width of the displayed query status, or 0 if none is shown.
	statusWidth int
}

// startStatus shows the progress of queries run with progressCtx, until stop is called or ctx is done.
func (m *progressMeter) startStatus(ctx context.Context) (progressCtx context.Context, stop func()) {
	var latest atomic.Pointer[history.QueryProgress]
	latest.Store(&history.QueryProgress{})
	start := time.Now()
	drawCtx, stopDrawing := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		defer m.disable()
		ticks := time.Tick(redrawInterval)
		for {
			select {
			case now := <-ticks:
				m.showStatus(*latest.Load(), start, now)
			case <-drawCtx.Done():
				return
			}
		}
	})
	return history.WithProgress(ctx, func(p history.QueryProgress) { latest.Store(&p) }), func() {
		stopDrawing()
		wg.Wait()
	}
}

func (m *progressMeter) showStatus(p history.QueryProgress, start, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	isSlow := now.Sub(start) >= statusDelay && now.Sub(m.lastOutputTime) >= statusDelay
	if !isSlow || !m.canDraw() || m.bar != nil {
		return
	}
	status := formatStatus(p, now.Sub(start))
	m.statusWidth = max(m.statusWidth, len(status))
	_, _ = fmt.Fprintf(m.out, "\r%-*s", m.statusWidth, status)
}

// formatStatus returns a string such as "Working: 1,204 of 5,000 commits, 3s".
func formatStatus(p history.QueryProgress, elapsed time.Duration) string {
	counts := ""
	switch {
	case p.Total > 0:
		counts = fmt.Sprintf("%s of %s %s, ", render.FormatNumber(p.Done), render.FormatNumber(p.Total), p.Unit)
	case p.Done > 0:
		counts = fmt.Sprintf("%s %s, ", render.FormatNumber(p.Done), p.Unit)
	}
	return "Working: " + counts + elapsed.Truncate(time.Second).String()
}

// canDraw reports whether the terminal's last line is available.
func (m *progressMeter) canDraw() bool { return !m.isDisabled && !m.isMidLine }

func (m *progressMeter) showIndexProgress(p history.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.Finished {
		m.clearLine()
		m.updateStart = time.Time{}
		return
	}
	if m.updateStart.IsZero() {
		m.updateStart = time.Now()
	}
	if time.Since(m.updateStart) < progressBarDelay || !m.canDraw() {
		return
	}
	if m.bar == nil && !isTerminal(m.out) {
		return
	}
	isEnumerating := p.Done == 0
	if m.bar == nil || isEnumerating != m.isEnumerating {
		m.replaceBar(p.Total, isEnumerating)
	}
	_ = m.bar.Set(cmp.Or(p.Done, p.Total)) // Done is 0 while enumerating
}

func (m *progressMeter) replaceBar(total int, isEnumerating bool) {
	m.clearLine()
	description := "Indexing"
	if isEnumerating {
		description = "Finding commits"
		total = unknownTotal
	}
	m.isEnumerating = isEnumerating
	m.bar = progressbar.NewOptions(total,
		progressbar.OptionSetWriter(m.out),
		progressbar.OptionSetDescription(description),
		progressbar.OptionThrottle(redrawInterval),
		progressbar.OptionShowCount(),
		progressbar.OptionShowIts(),
		progressbar.OptionSetItsString("commits"),
		progressbar.OptionSetPredictTime(true),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
}

// clearLine erases any progress display, and leaves the cursor at the start of the line.
func (m *progressMeter) clearLine() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	if m.statusWidth > 0 {
		_, _ = fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.statusWidth), "\r")
	}
	m.bar = nil
	m.statusWidth = 0
}

// disable erases the progress display and turns it off permanently.
func (m *progressMeter) disable() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clearLine()
	m.isDisabled = true
}

// wrapWriter returns a writer that erases the progress display before each write to w.
func (m *progressMeter) wrapWriter(w io.Writer) io.Writer { return meterWriter{meter: m, w: w} }

type meterWriter struct {
	meter *progressMeter
	w     io.Writer
}

func (writer meterWriter) Write(data []byte) (int, error) {
	m := writer.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clearLine()
	m.lastOutputTime = time.Now()
	if len(data) > 0 {
		m.isMidLine = data[len(data)-1] != '\n'
	}
	return writer.w.Write(data)
}
