// Package render formats query records as grouped text, grep lines, JSON Lines, CSV, Markdown, SVG, DOT or CI
// annotations. Repository content is escaped in each format, so that it is never interpreted as markup.
//
// Each record type has a constructor, such as NewOccurrencePrinter, that returns its Printer for an Output. The
// constructor implements the human-readable formats, and delegates the machine-readable ones to selectPrinter.
package render

import (
	"fmt"
	"io"
	"path"
	"strings"
)

// Format is an output format.
type Format string

// The formats.
const (
	Grouped  Format = "grouped"
	Grep     Format = "grep"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	GitHub   Format = "github"
	SARIF    Format = "sarif"
	SVG      Format = "svg"
	Dot      Format = "dot"
	Trailer  Format = "trailer" // a commit message's Fixes: line
)

// Output is a destination and its format options. It stores the first write error, so printers need not check.
type Output struct {
	Writer io.Writer
	Format Format
	Color  bool
	// Terminal indicates that control characters must be escaped even in grep lines.
	Terminal bool
	// Prefix is the current directory relative to the repository root. Text formats print paths relative to it.
	Prefix string
	// MaxLines, if nonzero, limits the lines shown per file.
	MaxLines int
	// MayBeUnsure indicates that unresolved records were requested. Only then does CSV have an unsure column.
	MayBeUnsure bool
	// MayBeUncommitted is the equivalent for the uncommitted column in a blame of the working tree.
	MayBeUncommitted bool
	// Notice is called for each truncation that the format cannot mark.
	Notice func(string)
	// QueryErr is the query's error, if any. It is set before Printer.End, for the formats that report it.
	QueryErr error
	// Records, if not nil, also receives the records, as JSON Lines.
	Records io.Writer

	err error
}

// Err returns the first write error.
func (o *Output) Err() error { return o.err }

func (o *Output) Write(data []byte) (n int, err error) {
	if o.err == nil {
		n, o.err = o.Writer.Write(data)
	}
	return n, o.err
}

func (o *Output) printf(format string, args ...any) { _, _ = fmt.Fprintf(o, format, args...) }

func (o *Output) reportNotice(message string) {
	if o.Notice != nil {
		o.Notice(message)
	}
}

// withWriter returns a copy of o that writes to w.
func (o *Output) withWriter(w io.Writer) *Output {
	clone := *o
	clone.Writer = w
	return &clone
}

// relativizePath returns file relative to the current directory.
func (o *Output) relativizePath(file string) string {
	parents := ""
	for dir := o.Prefix; ; parents += "../" {
		if rest, ok := strings.CutPrefix(file, dir); ok {
			return parents + rest
		}
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
}

// color is the parameter string of an ANSI SGR escape sequence.
type color string

const (
	bold        color = "1"
	dim         color = "2"
	red         color = "31"
	green       color = "32"
	yellow      color = "33"
	blue        color = "1;34"
	magenta     color = "35"
	cyan        color = "36"
	highlighted color = "1;31"
)

// colorize escapes text and, if o.Color is set, applies c to it.
func (o *Output) colorize(c color, text string) string {
	if !o.Color || text == "" {
		return Sanitize(text)
	}
	return "\x1b[" + string(c) + "m" + Sanitize(text) + "\x1b[m"
}
