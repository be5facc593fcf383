package ops

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var (
	asJSON = &Param{
		Name: "json", Type: Switch,
		Help:       "print one JSON object per line; same as --format json",
		RemoteHelp: "return the text as one JSON object per line",
	}
	maxLines = &Param{
		Name: "max-count", Short: "m", Type: Number,
		Help:       "show at most `N` lines per file, and mark each truncation",
		RemoteHelp: "the maximum number of lines per file, or 0 for no limit",
	}
)

func newFormatParam(extraFormats []render.Format) *Param {
	common := []render.Format{render.Grouped, render.Grep, render.JSON, render.CSV, render.Markdown}
	return &Param{
		Name: "format", Type: Text, Noun: "format", Choices: makeChoices(slices.Concat(common, extraFormats)...),
		Help:       "the output `FORMAT`",
		RemoteHelp: "the format of the text result",
	}
}

// NewOutput returns an Output in the format that v selects, or else defaultFormat. The caller sets its Writer.
func (v *Values) NewOutput(defaultFormat render.Format) (*render.Output, error) {
	o := &render.Output{Format: defaultFormat, MayBeUnsure: v.Has(withUnsure)}
	format := v.query.format
	if v.Has(format) {
		o.Format = render.Format(v.GetText(format))
	}
	if v.GetBool(asJSON) {
		if v.Has(format) && o.Format != render.JSON {
			const message = "%s cannot be combined with %s %s"
			return nil, newUsageError(message, v.formatName(asJSON), v.formatName(format), o.Format)
		}
		o.Format = render.JSON
	}
	if v.query.ListsLines {
		o.MaxLines = v.GetInt(maxLines)
	}
	return o, nil
}

type printerFactory[T any] = func(*render.Output) render.Printer[T]

// bindOption returns newPrinter with its second argument bound to option.
func bindOption[T, O any](newPrinter func(*render.Output, O) render.Printer[T], option O) printerFactory[T] {
	return func(o *render.Output) render.Printer[T] { return newPrinter(o, option) }
}

// printAll prints records and returns their count. The printer is created lazily, so a query that fails before its
// first record prints nothing, not even a heading.
//
// A write error stops the query. It is returned unless the query has its own error.
func (c *Call) printAll[T any](records iter.Seq2[T, error], newPrinter printerFactory[T]) (count int, err error) {
	o := c.Output
	printer := sync.OnceValue(func() render.Printer[T] { return render.NewPrinter(o, newPrinter) })
	for record, recordErr := range records {
		err = recordErr
		if err != nil || o.Err() != nil {
			break
		}
		count++
		printer().Print(record)
	}
	// After a write error or cancellation, discard the printer's buffer, which may contain a partial table.
	isAborted := o.Err() != nil || errors.Is(err, context.Canceled)
	hasResult := count > 0 || !isFailure(err)
	if hasResult && !isAborted {
		o.QueryErr = err
		printer().End()
	}
	return count, cmp.Or(err, o.Err())
}

// isFailure reports whether err prevents a result, as opposed to marking it as incomplete.
func isFailure(err error) bool { return err != nil && !errors.Is(err, history.ErrIncomplete) }

// yieldOnce returns an iterator over a query's single result.
func yieldOnce[T any](result T, err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if !isFailure(err) && !yield(result, nil) {
			return
		}
		if err != nil {
			yield(result, err)
		}
	}
}
