package render

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"
)

func newCSVPrinter[T any](o *Output, withLists bool) Printer[T] {
	columns := listColumns[T](withLists)
	// An optional column is omitted unless it can have a value, so that the other columns keep their positions.
	columns = slices.DeleteFunc(columns, func(c column) bool {
		return !o.MayBeUnsure && strings.HasSuffix("."+c.name, ".unsure") ||
			!o.MayBeUncommitted && strings.HasSuffix(c.name, ".uncommitted")
	})
	writer := csv.NewWriter(o)
	writeRow := func(cells []string) {
		for n := range cells {
			cells[n] = escapeCSVCell(cells[n])
		}
		_ = writer.Write(cells) // o records the error
	}
	writeRow(listColumnNames(columns))
	writer.Flush()
	return newStreamPrinter(func(record T) {
		for cells := range iterateRows(record, columns) {
			writeRow(cells)
		}
		writer.Flush() // so that a slow query's rows are streamed
	})
}

// escapeCSVCell prevents a spreadsheet from evaluating text, or any line of it, as a formula.
func escapeCSVCell(text string) string {
	lines := strings.Split(text, "\n")
	for n, line := range lines {
		lines[n] = Sanitize(line)
		if mayStartFormula(line) {
			lines[n] = "'" + lines[n]
		}
	}
	return strings.Join(lines, "\n")
}

func mayStartFormula(line string) bool {
	const signs = "=+-@＝＋－＠" // some spreadsheets also accept the fullwidth forms
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(line))
	return strings.ContainsRune(signs, first) || strings.HasPrefix(line, "\t")
}
