package history

import (
	"context"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/index"
)

type (
	noticesKey  struct{}
	warningsKey struct{}
	progressKey struct{}
)

// WithNotices returns a context whose queries pass their own notices, such as that a path matches no file, to listen
// instead of Options.Notice. Notices about the index, such as a rebuild, still go to Options.Notice. listen may be
// called from several goroutines, but only while a query runs.
func WithNotices(ctx context.Context, listen func(text string)) context.Context {
	return context.WithValue(ctx, noticesKey{}, listen)
}

// WithGaps returns a context whose queries call listen with each incomplete-result warning as soon as it occurs. Use it
// if you may stop iterating early, and so never receive the IncompleteError that ends the stream. listen is called as
// for WithNotices.
func WithGaps(ctx context.Context, listen func(reason string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, listen)
}

// QueryProgress is the progress of one query.
type QueryProgress struct {
	Done int
	// Total is 0 if it is unknown.
	Total int
	// Unit is what Done and Total count, such as "commits" or "files". It may change between the phases of a query.
	Unit string
}

// WithProgress returns a context whose queries report their progress to listen. It is called frequently, and as for
// WithNotices. The progress of an index update goes to Options.Progress.
func WithProgress(ctx context.Context, listen func(QueryProgress)) context.Context {
	return context.WithValue(ctx, progressKey{}, listen)
}

// newReport returns a report that forwards the diagnostics and progress of one query to the listeners in ctx.
func (r *Repository) newReport(ctx context.Context) *diagnostics.Report {
	report := &diagnostics.Report{OnNotice: r.sendNotice, OnPersistentNotice: r.sendNoticeOnce}
	if listen, ok := ctx.Value(noticesKey{}).(func(string)); ok {
		report.OnNotice = listen
		report.OnPersistentNotice = listen
	}
	report.OnWarning, _ = ctx.Value(warningsKey{}).(func(string))
	if listen, ok := ctx.Value(progressKey{}).(func(QueryProgress)); ok {
		report.OnProgress = func(done, total int, unit diagnostics.Unit) {
			listen(QueryProgress{Done: done, Total: total, Unit: string(unit)})
		}
	}
	return report
}

func (r *Repository) sendNotice(text string) {
	if r.options.Notice != nil {
		r.options.Notice(text)
	}
}

// sendNoticeOnce sends text once per Repository. It is for conditions that persist across queries.
func (r *Repository) sendNoticeOnce(text string) {
	if _, isRepeated := r.sentNotices.LoadOrStore(text, nil); !isRepeated {
		r.sendNotice(text)
	}
}

func (r *Repository) reportProgress(p index.Progress) {
	if r.options.Progress != nil {
		r.options.Progress(Progress(p))
	}
}
