package main

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/symhist/symhist/cmd/internal/diagnostics"
	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var colorChoices = []string{"auto", "always", "never"}

// isInteractive reports whether standard output goes to a terminal, directly or through git's pager.
func (a *app) isInteractive() bool { return isTerminal(a.stdout) || isGitPagerInUse() }

func (a *app) getDefaultFormat(query *ops.Query) render.Format {
	if query.ListsLines && !a.isInteractive() {
		return render.Grep
	}
	return render.Grouped
}

func (a *app) shouldUseColor(isPaged bool) bool {
	switch {
	case a.color != "auto":
		return a.color == "always"
	case os.Getenv("NO_COLOR") != "", os.Getenv("TERM") == "dumb":
		return false
	case isPaged:
		return gitConfig{dir: a.dir}.isPagerColorEnabled()
	}
	return isTerminal(a.stdout)
}

// runToStdout calls run with o connected to standard output, through a pager if mayPage is set.
func (a *app) runToStdout(ctx context.Context, o *render.Output, mayPage bool, run func(context.Context) error) error {
	destination, finish := a.openDestination(ctx, mayPage)
	queryCtx, stopQuery := context.WithCancel(ctx)
	defer stopQuery()
	p, isPaged := destination.(*pager)
	if isPaged {
		p.onExit = stopQuery // the query might not detect the closed pipe until much later
	}
	buffer := newTimedBuffer(destination)
	var collector diagnostics.Collector
	o.Writer = buffer
	o.Terminal = a.isInteractive()
	o.Color = a.shouldUseColor(isPaged || isGitPagerInUse())
	o.Notice = collector.AddNotice

	progressCtx, stopMeter := a.startProgress(queryCtx)
	queryErr := run(history.WithGaps(progressCtx, collector.AddIncompleteReason))
	stopMeter()
	writeErr := buffer.flush() // also returns the error of any earlier write
	if err := finish(); err != nil {
		return err
	}
	for _, notice := range collector.ListNotices() {
		a.printMessage(notice)
	}
	hasNoReader := errors.Is(queryErr, syscall.EPIPE) || errors.Is(queryErr, context.Canceled)
	switch {
	case writeErr != nil && !errors.Is(writeErr, syscall.EPIPE):
		return writeErr
	case hasNoReader && ctx.Err() == nil:
		return collector.BuildIncompleteError() // quitting the pager is not an error, but the result may be incomplete
	}
	return queryErr
}

// startProgress returns a context whose query displays its progress until stop is called.
func (a *app) startProgress(ctx context.Context) (progressCtx context.Context, stop func()) {
	// The reader of a pipe may be using the terminal, as in "symhist log f | less".
	if !isTerminal(a.stderr) || isPipe(a.stdout) {
		return ctx, func() {}
	}
	return a.logger.meter.startStatus(ctx)
}

func isPipe(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 // some shells' pipes are sockets
}

// openDestination returns the output writer, and a function to call after the last write.
func (a *app) openDestination(ctx context.Context, mayPage bool) (w io.Writer, finish func() error) {
	noop := func() error { return nil }
	terminal, isFile := a.stdout.(*os.File)
	if !isFile || !isTerminal(terminal) {
		return a.stdout, noop
	}
	if mayPage && !a.noPager {
		if p := newPager(gitConfig{dir: a.dir}, terminal, a.logger.pause); p != nil {
			return p, a.supervisePager(ctx, p)
		}
	}
	return a.logger.meter.wrapWriter(terminal), noop
}

// supervisePager terminates p if ctx is canceled. After the last write, finish waits for the user to quit p.
func (a *app) supervisePager(ctx context.Context, p *pager) (finish func() error) {
	stopWatching := context.AfterFunc(ctx, p.terminate)
	return func() error {
		defer a.logger.resume()
		stopWatching()
		if ctx.Err() != nil {
			p.terminate() // also waits for a concurrent call
			return ctx.Err()
		}
		a.isPagerReading.Store(true)
		return p.wait()
	}
}
