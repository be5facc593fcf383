package render

import (
	"strings"
	"testing"

	"github.com/symhist/symhist/history"
)

func renderRecord[T any](format Format, newPrinter func(*Output) Printer[T], record T) string {
	var out strings.Builder
	printer := newPrinter(&Output{Writer: &out, Format: format})
	printer.Print(record)
	printer.End()
	return out.String()
}

func TestEveryFormatMarksTruncation(t *testing.T) {
	excerpt := history.Occurrence{
		Symbol: "f", Path: "a.c", Line: 1, Column: 900, Text: "f()", Truncated: true, TextColumn: 900,
	}
	added := history.Change{Symbol: "f", Kind: history.Added, New: &excerpt}
	commit := history.Commit{Hash: "0123456789abcdef", Author: "A name of more than eighteen letters"}
	blamed := history.Blamed{Occurrence: excerpt, Origin: history.Origin{Commit: commit, Boundary: true}}
	traced := history.TraceEntry{Commit: commit, Patch: "+patched\n"}
	blame := func(o *Output) Printer[history.Blamed] { return NewBlamePrinter(o, false) }
	log := func(o *Output) Printer[history.LogEntry] { return NewLogPrinter(o, false) }
	trace := func(o *Output) Printer[history.TraceEntry] { return NewTracePrinter(o, true) }
	for _, c := range []struct{ got, expected string }{
		{got: renderRecord(Markdown, NewOccurrencePrinter, excerpt), expected: "| …f()… |"},
		{got: renderRecord(Markdown, NewChangePrinter, added), expected: "| …f()… |"},
		{got: renderRecord(GitHub, NewChangePrinter, added), expected: "f added: …f()…\n"},
		{got: renderRecord(Grouped, blame, blamed), expected: "A name of more th…  …f()…"},
		{got: renderRecord(Markdown, blame, blamed), expected: "| ^0123456789 |"},
		{got: renderRecord(Markdown, log, history.LogEntry{Commit: commit, Boundary: true}),
			expected: "| ^0123456789 |"},
		{got: renderRecord(Markdown, log, history.LogEntry{Commit: commit}), expected: "| 0123456789 |"},
		{got: renderRecord(Markdown, trace, traced), expected: "| +patched |"},
	} {
		if !strings.Contains(c.got, c.expected) {
			t.Errorf("%q is not in:\n%s", c.expected, c.got)
		}
	}
}
