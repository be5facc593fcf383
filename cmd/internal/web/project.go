package web

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/symhist/symhist/history"
)

const (
	// minProgressCommits is the minimum size of an update, in commits, for which progress is shown.
	minProgressCommits = 100
	// maxBacklog is the number of unindexed commits above which a page does not wait for the index.
	maxBacklog = 5000

	// If polling for new commits is slow, the watcher sleeps for backoffFactor times the duration of the update, but
	// for at most maxBackoff times the poll interval.
	backoffFactor = 20
	maxBackoff    = 15
)

// Project is a named repository.
type Project struct {
	Name string
	repo *history.Repository

	progress    atomic.Pointer[history.Progress] // nil unless an update is running
	updateError atomic.Pointer[string]           // nil unless the last update failed
	picker      atomic.Pointer[picker]
	// isUpToDate indicates that the index was current at the watcher's last poll.
	isUpToDate atomic.Bool
}

// OpenProject opens the repository in dir as the project name. It overrides options.Progress.
func OpenProject(name, dir string, options history.Options) (*Project, error) {
	p := &Project{Name: name}
	options.Progress = func(progress history.Progress) {
		if progress.Finished {
			p.progress.Store(nil)
		} else {
			p.progress.Store(&progress)
		}
	}
	var err error
	p.repo, err = history.Open(dir, options)
	return p, err
}

// Close waits for the project's queries, and releases its index.
func (p *Project) Close() error { return p.repo.Close() }

// Progress returns the progress of a running update of at least minProgressCommits commits, or nil.
func (p *Project) Progress() *history.Progress {
	if progress := p.progress.Load(); progress != nil && progress.Total >= minProgressCommits {
		return progress
	}
	return nil
}

// UpdateError returns the error message of the last index update, or "" if it succeeded.
func (p *Project) UpdateError() string {
	if message := p.updateError.Load(); message != nil {
		return *message
	}
	return ""
}

func (p *Project) hasLargeBacklog() bool {
	progress := p.Progress()
	return progress != nil && progress.Total-progress.Done > maxBacklog
}

// watchIndex updates the index until ctx is done. It calls onError once for each run of identical errors.
func (p *Project) watchIndex(
	ctx context.Context, permits *indexPermits, interval time.Duration, onError func(project string, err error),
) {
	lastError := ""
	for ctx.Err() == nil {
		p.picker.Store(p.newPicker(ctx))
		// The wait for a permit times out periodically, to refresh the state that needs no permit.
		waitCtx, cancelWait := context.WithTimeout(ctx, maxBackoff*interval)
		release, err := permits.acquire(waitCtx, p, backgroundPermits)
		cancelWait()
		if err != nil {
			p.isUpToDate.Store(p.hasCurrentIndex(ctx))
			continue
		}
		start := time.Now()
		err = catchPanic(func() error { return p.updateIndex(ctx) })
		p.isUpToDate.Store(!isFailure(err))
		release()
		if ctx.Err() != nil {
			return
		}
		p.recordUpdateResult(err)
		if err == nil {
			lastError = ""
		} else if err.Error() != lastError {
			lastError = err.Error()
			onError(p.Name, err)
		}
		delay := min(max(interval, backoffFactor*time.Since(start)), maxBackoff*interval)
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
	}
}

// hasCurrentIndex ignores errors, since the next update reports them.
func (p *Project) hasCurrentIndex(ctx context.Context) bool {
	var status history.Status
	err := catchPanic(func() (err error) {
		status, err = p.repo.Status(ctx)
		return err
	})
	return err == nil && status.State == "current"
}

func (p *Project) updateIndex(ctx context.Context) error {
	// Index HEAD first, since most pages need nothing else.
	_, err := p.repo.Update(ctx, history.UpdateOptions{Revisions: []string{"HEAD"}})
	if isFailure(err) {
		return err
	}
	_, err = p.repo.Update(ctx, history.UpdateOptions{})
	return err
}

// isFailure reports whether an update failed, as opposed to skipping some files or finding no commits.
func isFailure(err error) bool {
	return err != nil && !matchesAny(err, history.ErrIncomplete, history.ErrNoCommits)
}

// recordUpdateResult stores the result of an update for display on the pages.
func (p *Project) recordUpdateResult(err error) {
	if !isFailure(err) {
		p.updateError.Store(nil)
		return
	}
	p.progress.Store(nil) // a panic skips the final progress report
	p.updateError.Store(new(err.Error()))
}
