package render

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/history"
)

// newMarkdownPrinter prints a table of the selected columns, or of all columns if selected is empty.
func newMarkdownPrinter[T any](o *Output, selected []string) Printer[T] {
	columns := listColumns[T](true)
	shown := listColumnNames(columns)
	if len(selected) > 0 {
		shown = slices.DeleteFunc(shown, func(name string) bool { return !slices.Contains(selected, name) })
	}
	writeRow := func(cells []string) { o.printf("| %s |\n", strings.Join(cells, " | ")) }
	writeRow(shown)
	writeRow(slices.Repeat([]string{"---"}, len(shown)))
	return newStreamPrinter(func(record T) {
		for cells := range iterateRows(record, columns) {
			row := make(map[string]string, len(columns))
			for n, c := range columns {
				row[c.name] = cells[n]
			}
			line := make([]string, len(shown))
			for n, name := range shown {
				line[n] = formatMarkdownCell(row, name)
			}
			writeRow(line)
		}
	})
}

// formatMarkdownCell returns the cell called name. The table has no truncated or boundary column, so the cell has the
// markers of the text formats: "…" on a long line, and "^" on a boundary commit.
func formatMarkdownCell(row map[string]string, name string) string {
	text := row[name]
	dot := strings.LastIndexByte(name, '.')
	record, field := name[:dot+1], name[dot+1:]
	switch field {
	case "commit":
		if row[record+"boundary"] != "" {
			return "^" + ShortenHash(text)
		}
		return ShortenHash(text)
	case "date":
		return text[:min(len(text), len(time.DateOnly))]
	case "text":
		column, _ := strconv.Atoi(row[record+"text_column"]) // empty if the line is not truncated
		excerpt := history.Occurrence{Truncated: row[record+"truncated"] != "", TextColumn: column}
		return escapeMarkdown(addEllipses(excerpt, strings.TrimSpace(text)))
	}
	return escapeMarkdown(strings.TrimSpace(text))
}

// escapeMarkdown escapes every character that could start markup, a link or a mention.
func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range Sanitize(text) {
		switch {
		case strings.ContainsRune("<>&", r):
			out.WriteString(html.EscapeString(string(r)))
		case strings.ContainsRune("\\`*_[]|~!#$@", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// formatCodeSpan returns text as a code span, with a fence longer than any run of backticks in it.
func formatCodeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + Sanitize(text) + fence
}
