package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/history"
)

// Line is a non-empty list of the occurrences on one line of a file.
type Line []history.Occurrence

// maxHighlights is the maximum number of words in the 512 bytes of line text that a record contains.
const maxHighlights = 256

// Append returns l with occurrence added, unless that cannot affect the result of any method of Line. A generated file
// may have a million occurrences on one line.
func (l Line) Append(occurrence history.Occurrence) Line {
	if len(l) < maxHighlights {
		return append(l, occurrence)
	}
	addsScope := occurrence.Scope != "" && l.FindScope() == ""
	addsKind := Line{occurrence}.FindKind() != "" && l.FindKind() == ""
	if addsScope || addsKind {
		return append(l, occurrence)
	}
	return l
}

// Highlight returns the line's text, with mark applied to the occurrences and escape to the rest. For a very long line,
// it returns the first occurrence's excerpt, with "…" where that is truncated.
func (l Line) Highlight(escape, mark func(string) string) string {
	return addEllipses(l[0], l.highlightSuffix(0, escape, mark))
}

// HighlightUnindented is Highlight without the leading whitespace.
func (l Line) HighlightUnindented(escape, mark func(string) string) string {
	return addEllipses(l[0], l.highlightSuffix(l.getIndentWidth(), escape, mark))
}

func (l Line) getIndentWidth() int { return len(l[0].Text) - len(strings.TrimLeft(l[0].Text, " \t")) }

func (l Line) highlightSuffix(offset int, escape, mark func(string) string) string {
	var out strings.Builder
	text := l[0].Text
	for _, occurrence := range l {
		start, end := occurrence.TextOffset, occurrence.TextOffset+len(occurrence.Symbol)
		isInExcerpt := occurrence.Text == text && start >= offset && end <= len(text)
		if isInExcerpt && occurrence.Symbol != "" {
			out.WriteString(escape(text[offset:start]))
			out.WriteString(mark(occurrence.Symbol))
			offset = end
		}
	}
	return out.String() + escape(text[offset:])
}

// FindScope returns the function that encloses the line, or "".
func (l Line) FindScope() string {
	for _, occurrence := range l {
		if occurrence.Scope != "" {
			return occurrence.Scope
		}
	}
	return ""
}

// FindKind returns the kind of the first definition or declaration on the line, or "".
func (l Line) FindKind() (kind string) {
	for _, occurrence := range l {
		if occurrence.Role == history.RoleDefinition || occurrence.Role == history.RoleDeclaration {
			kind = cmp.Or(kind, occurrence.Kind)
		}
	}
	return kind
}

// addEllipses adds "…" to text if occurrence.Text is an excerpt of a long line.
func addEllipses(occurrence history.Occurrence, text string) string {
	if !occurrence.Truncated {
		return text
	}
	if occurrence.TextColumn > 1 {
		text = "…" + text
	}
	return text + "…"
}

func (o *Output) highlightSymbol(symbol string) string { return o.colorize(highlighted, symbol) }

// formatLabeledLine returns a line in the grouped format: `copy(a, b); in save()`.
func (o *Output) formatLabeledLine(occurrences ...history.Occurrence) string {
	line := Line(occurrences)
	text := line.highlightSuffix(line.getIndentWidth(), Sanitize, o.highlightSymbol)
	text = strings.TrimRight(strings.ReplaceAll(text, "\t", " "), " ")
	text = addEllipses(line[0], text)
	label := line.FindKind()
	if scope := line.FindScope(); scope != "" {
		label = strings.TrimSpace("in " + scope + "() " + label)
	}
	if label != "" {
		text += "  " + o.colorize(dim, label)
	}
	isUnsure := slices.ContainsFunc(line, func(entry history.Occurrence) bool { return entry.Unsure })
	return text + o.formatUnsureMarker(isUnsure)
}

func (o *Output) formatUnsureMarker(isUnsure bool) string {
	if !isUnsure {
		return ""
	}
	return "  " + o.colorize(yellow, "(unsure)")
}

// printGrepLine prints path:line:column:text, with prefix before the text.
func (o *Output) printGrepLine(occurrence history.Occurrence, prefix string) {
	file := o.formatGrepPath(occurrence.Path)
	if occurrence.Line == 0 { // the file matched without a word
		o.printf("%s\n", file)
		return
	}
	text := addEllipses(occurrence, occurrence.Text) // piped output is not escaped
	if o.Color || o.Terminal {
		text = Line{occurrence}.Highlight(Sanitize, o.highlightSymbol)
	}
	if occurrence.Unsure {
		prefix = o.colorize(yellow, "unsure") + ": " + prefix
	}
	number := o.colorize(green, strconv.Itoa(occurrence.Line))
	o.printf("%s:%s:%d:%s%s\n", file, number, occurrence.Column, prefix, text)
}

// formatGrepPath returns path for a grep line, quoted if it contains an ambiguous character.
func (o *Output) formatGrepPath(path string) string {
	file := o.relativizePath(path)
	if Sanitize(file) != file || strings.ContainsAny(file, "\t\"") {
		file = strconv.Quote(file)
	}
	return o.colorize(magenta, file)
}

func (o *Output) formatPath(file string) string { return o.colorize(magenta, o.relativizePath(file)) }

// formatLocation returns path:line.
func (o *Output) formatLocation(file string, line int) string {
	return o.formatPath(file) + ":" + o.colorize(green, strconv.Itoa(line))
}

// formatLineNumber returns line, padded for the grouped format.
func (o *Output) formatLineNumber(line int) string {
	return o.colorize(green, fmt.Sprintf("%7d", line))
}

// detailIndent indents the details below a numbered line.
const detailIndent = "           "

func (o *Output) formatCommit(c history.Commit) string {
	hash, author := o.colorize(yellow, ShortenHash(c.Hash)), o.colorize(cyan, c.Author)
	return fmt.Sprintf("%s %s %s  %s", hash, c.Date.Format(time.DateOnly), author, Sanitize(c.Subject))
}

func (o *Output) formatBoundaryMarker(isBoundary bool) string {
	if !isBoundary {
		return ""
	}
	return "  " + o.colorize(dim, "(history truncated here)")
}

// NewOccurrencePrinter returns a printer for occurrences.
func NewOccurrencePrinter(o *Output) Printer[history.Occurrence] {
	identity := func(occurrence history.Occurrence) history.Occurrence { return occurrence }
	if o.Format == Grouped {
		return newGroupedPrinter(o, identity, newLabeledLinePrinter)
	}
	text := newStreamPrinter(func(occurrence history.Occurrence) { o.printGrepLine(occurrence, "") })
	printer := selectPrinter(o, text, false, "symbol", "path", "line", "text", "role", "kind", "scope")
	return limitLines(o, identity, printer)
}

// newLabeledLinePrinter prints each line once, with all its occurrences highlighted.
func newLabeledLinePrinter(o *Output) Printer[history.Occurrence] {
	var line Line
	return Printer[history.Occurrence]{
		Print: func(occurrence history.Occurrence) { line = line.Append(occurrence) },
		End: func() {
			if len(line) > 0 {
				o.printf("%s  %s\n", o.formatLineNumber(line[0].Line), o.formatLabeledLine(line...))
			}
			line = line[:0]
		},
	}
}
