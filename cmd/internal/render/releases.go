package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/symhist/symhist/history"
)

const (
	// sparklineWidth is the maximum number of bars, so that a sparkline and its symbol fit on a terminal line.
	sparklineWidth = 60
	// symbolsPerTable is the number of count columns in a table. More symbols are split across tables.
	symbolsPerTable = 6
	// minCountWidth fits six digits under a short symbol.
	minCountWidth = 6
	// columnSpacing is the number of spaces between two columns.
	columnSpacing = 2
	// maxChartSymbols bounds a chart, which must buffer all its series to compute the scale. Far fewer are legible.
	maxChartSymbols = 100
)

// NewReleasePrinter returns a printer for counts per release. Machine-readable formats list every record. The grouped
// format and the chart summarize the releases in release order, and report the omitted tags.
func NewReleasePrinter(o *Output, withDefinitions bool) Printer[history.Release] {
	text := newReleaseSummaryPrinter(o)
	switch o.Format {
	case SVG:
		text = newChartPrinter(o)
	case Grep:
		text = newStreamPrinter(func(r history.Release) { o.printf("%s:%s:%d\n", Sanitize(r.Ref), r.Symbol, r.Count) })
	}
	columns := []string{"symbol", "ref", "date", "count", "files"}
	if withDefinitions {
		columns = append(columns, "definitions.signature")
	}
	return selectPrinter(o, text, withDefinitions, columns...)
}

// GroupBySymbol splits the records of a query into one series per symbol.
func GroupBySymbol(all []history.Release) [][]history.Release {
	return SplitRuns(all, func(r history.Release) string { return r.Symbol })
}

// SelectReleases returns the records that have a Position in the summary, sorted by it within each symbol.
func SelectReleases(all []history.Release) []history.Release {
	selected := slices.DeleteFunc(slices.Clone(all), func(r history.Release) bool { return r.LeftOut != "" })
	for _, series := range GroupBySymbol(selected) {
		slices.SortStableFunc(series, func(a, b history.Release) int { return cmp.Compare(a.Position, b.Position) })
	}
	return selected
}

// FormatOmittedTags describes the tags that SelectReleases omits from all. It returns "" if there are none.
func FormatOmittedTags(all []history.Release) string {
	if len(all) == 0 {
		return ""
	}
	tags := GroupBySymbol(all)[0] // every symbol has the same tags
	var parts []string
	for _, reason := range []struct {
		code        history.LeftOut
		description string
	}{
		{code: history.NoVersion, description: "with no version"},
		{code: history.OtherSeries, description: "in another tag series"},
	} {
		hasOtherReason := func(r history.Release) bool { return r.LeftOut != reason.code }
		omitted := slices.DeleteFunc(slices.Clone(tags), hasOtherReason)
		if len(omitted) > 0 {
			parts = append(parts, fmt.Sprintf("%s %s (%s)", FormatCount(len(omitted), "tag"), reason.description,
				formatExampleTags(omitted)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "omitted: " + strings.Join(parts, " and ")
}

// formatExampleTags names the first and the last of tags.
func formatExampleTags(tags []history.Release) string {
	first, last := tags[0].Ref, tags[len(tags)-1].Ref
	if len(tags) == 2 {
		return first + ", " + last
	}
	return formatRefRange(tags)
}

// formatRefRange names the first and the last release of run.
func formatRefRange(run []history.Release) string {
	first, last := run[0].Ref, run[len(run)-1].Ref
	if first == last {
		return first
	}
	return first + " … " + last
}

func hasSymbol(r history.Release) bool { return r.Count > 0 }

// FormatLifespan describes which releases contain a symbol. series must be sorted as by SelectReleases.
func FormatLifespan(series []history.Release) string {
	first := slices.IndexFunc(series, hasSymbol)
	if first < 0 {
		return "in no release"
	}
	last := len(series) - 1
	for !hasSymbol(series[last]) {
		last--
	}
	text := fmt.Sprintf("first in %s, last in %s", series[first].Ref, series[last].Ref)
	var missingRanges []string
	for _, run := range SplitRuns(series[first:last+1], hasSymbol) {
		if !hasSymbol(run[0]) {
			missingRanges = append(missingRanges, formatRefRange(run))
		}
	}
	if len(missingRanges) > 0 {
		text += "; absent from " + strings.Join(missingRanges, ", ")
	}
	if last+1 < len(series) {
		text += "; gone from " + series[last+1].Ref + " on"
	}
	return text
}

// drawSparkline draws one bar per release or, past sparklineWidth, per group of releases, with its maximum count.
func drawSparkline(series []history.Release) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	maxCount := findMaxCount(series)
	var line []rune
	for group := range slices.Chunk(series, divideUp(len(series), sparklineWidth)) {
		if count := findMaxCount(group); count == 0 {
			line = append(line, '·')
		} else {
			line = append(line, bars[divideUp(count*len(bars), maxCount)-1])
		}
	}
	return string(line)
}

// divideUp returns n / divisor, rounded up.
func divideUp(n, divisor int) int { return (n + divisor - 1) / divisor }

func findMaxCount(series []history.Release) int {
	maxCount := 0
	for _, r := range series {
		maxCount = max(maxCount, r.Count)
	}
	return maxCount
}

// newChartPrinter draws the first maxChartSymbols symbols, and counts the rest.
func newChartPrinter(o *Output) Printer[history.Release] {
	var drawn []history.Release
	symbolCount := 0
	lastSymbol := ""
	return Printer[history.Release]{
		Print: func(r history.Release) {
			if r.Symbol != lastSymbol {
				symbolCount++
			}
			lastSymbol = r.Symbol
			if symbolCount <= maxChartSymbols {
				r.Definitions = nil // not used by the chart
				drawn = append(drawn, r)
			}
		},
		End: func() {
			omittedCount := max(0, symbolCount-maxChartSymbols)
			o.printf("%s", drawChart(GroupBySymbol(SelectReleases(drawn)), omittedCount, wideChart))
			if omittedCount > 0 {
				o.reportNotice(fmt.Sprintf("the chart shows only the first %d of %s", maxChartSymbols,
					FormatCount(symbolCount, "symbol")))
			}
			if omittedTags := FormatOmittedTags(drawn); omittedTags != "" {
				o.reportNotice(Sanitize(omittedTags))
			}
		},
	}
}

// newReleaseSummaryPrinter prints one table per symbolsPerTable symbols. It buffers one table at a time.
func newReleaseSummaryPrinter(o *Output) Printer[history.Release] {
	var buffered []history.Release
	symbolCount := 0
	return Printer[history.Release]{
		Print: func(r history.Release) {
			startsSymbol := len(buffered) == 0 || r.Symbol != buffered[len(buffered)-1].Symbol
			if startsSymbol {
				if symbolCount > 0 && symbolCount%symbolsPerTable == 0 {
					o.printReleaseSummary(GroupBySymbol(buffered))
					o.printf("\n")
					buffered = buffered[:0]
				}
				symbolCount++
			}
			buffered = append(buffered, r)
		},
		End: func() {
			if symbolCount > 0 {
				o.printReleaseSummary(GroupBySymbol(buffered))
			}
			if symbolCount > symbolsPerTable {
				o.printf("\n")
			}
			if omittedTags := FormatOmittedTags(buffered); omittedTags != "" {
				o.printf("%s\n", o.colorize(dim, omittedTags+"; --tags selects which to show"))
			}
		},
	}
}

// printReleaseSummary prints each symbol's lifespan, and then a table of their counts.
func (o *Output) printReleaseSummary(symbols [][]history.Release) {
	var table [][]history.Release
	for _, records := range symbols {
		series := SelectReleases(records)
		table = append(table, series)
		lifespan := FormatLifespan(series)
		if n := slices.IndexFunc(records, hasSymbol); n >= 0 && findMaxCount(series) == 0 {
			lifespan += ", but in the tag " + records[n].Ref
		}
		o.printf("%s  %s\n", o.colorize(bold, series[0].Symbol), o.colorize(cyan, drawSparkline(series)))
		o.printf("  %s\n", Sanitize(lifespan))
	}
	o.printf("\n")
	o.printReleaseTable(table)
}

// releaseRow is the table row of one release.
type releaseRow struct {
	release history.Release
	// counts has a column for each symbol, and signatures a line for each definition.
	counts, signatures string
}

// printReleaseTable prints the counts of symbols, with one row for each run of identical releases.
func (o *Output) printReleaseTable(symbols [][]history.Release) {
	countHeadings, rows := o.buildReleaseRows(symbols)
	runs := SplitRuns(rows, func(row releaseRow) string { return row.counts + row.signatures })
	names := make([]string, len(runs))
	nameWidth := len("release")
	for n, run := range runs {
		names[n] = formatRunName(run)
		nameWidth = max(nameWidth, utf8.RuneCountInString(names[n]))
	}
	heading := fmt.Sprintf("%-*s  %-*s%s", nameWidth, "release", len(time.DateOnly), "date", countHeadings)
	o.printf("%s\n", o.colorize(bold, heading))
	for n, run := range runs {
		row := run[0]
		o.printf("%-*s  %s%s\n", nameWidth, names[n], row.release.Date.Format(time.DateOnly), row.counts)
		o.printf("%s", row.signatures)
	}
}

func (o *Output) buildReleaseRows(symbols [][]history.Release) (countHeadings string, rows []releaseRow) {
	rows = make([]releaseRow, len(symbols[0]))
	for _, series := range symbols {
		width := max(utf8.RuneCountInString(series[0].Symbol), minCountWidth) + columnSpacing
		countHeadings += fmt.Sprintf("%*s", width, series[0].Symbol)
		for n, r := range series {
			row := &rows[n]
			row.release = r
			row.counts += fmt.Sprintf("%*d", width, r.Count)
			for _, d := range r.Definitions {
				row.signatures += fmt.Sprintf("    %s  %s\n", Sanitize(d.Signature),
					o.colorize(dim, o.relativizePath(d.Path)))
			}
		}
	}
	return countHeadings, rows
}

// formatRunName names the first and last release of run, and adds its length if that is more than two.
func formatRunName(run []releaseRow) string {
	ends := []history.Release{run[0].release, run[len(run)-1].release}
	name := Sanitize(formatRefRange(ends))
	if len(run) > len(ends) {
		name += fmt.Sprintf(" (%d)", len(run))
	}
	return name
}
