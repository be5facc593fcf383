package render

import (
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history"
)

// With this text length, a few thousand records exceed maxBufferedBytes.
const (
	recordTextLength = 400
	largeRecordCount = 3 * maxBufferedBytes / recordTextLength
)

// makeOccurrence returns element n of a list in path order, in which a subdirectory splits each directory's files.
func makeOccurrence(n int) history.Occurrence {
	const linesPerFile = 7
	names := []string{"a.c", "m/x.c", "z.c"}
	file := n / linesPerFile
	return history.Occurrence{
		Symbol: "f",
		Path:   fmt.Sprintf("d%05d/%s", file/len(names), names[file%len(names)]),
		Line:   n + 1,
		Text:   strings.Repeat("f", recordTextLength),
	}
}

func makeDefinitionChange(n int) history.DefinitionChange {
	o := makeOccurrence(n)
	return history.DefinitionChange{
		New:     &history.Definition{Name: "f", Path: o.Path, Line: o.Line, Signature: o.Text},
		Aspects: []history.Aspect{sections[n%len(sections)].aspect},
	}
}

func makeRelease(n int) history.Release {
	const tagCount = 3
	symbol := fmt.Sprint(strings.Repeat("f", recordTextLength), n/tagCount)
	return history.Release{Symbol: symbol, Ref: fmt.Sprint("v", n%tagCount), Count: 1, Position: 1 + n%tagCount}
}

// printRecords prints largeRecordCount records, and returns the output and the number of bytes that End wrote.
func printRecords[T any](o Output, newPrinter func(*Output) Printer[T],
	makeRecord func(int) T) (output string, flushedBytes int) {
	var out strings.Builder
	o.Writer = &out
	printer := newPrinter(&o)
	for n := range largeRecordCount {
		printer.Print(makeRecord(n))
	}
	streamedBytes := out.Len()
	printer.End()
	return out.String(), out.Len() - streamedBytes
}

func checkStreaming[T any](t *testing.T, newPrinter func(*Output) Printer[T], makeRecord func(int) T) {
	t.Helper()
	const maxFlushedBytes = maxBufferedBytes + maxBufferedBytes/10
	for _, format := range []Format{Grouped, Grep, JSON, CSV, Markdown} {
		output, flushedBytes := printRecords(Output{Format: format}, newPrinter, makeRecord)
		if len(output) < 2*maxBufferedBytes || flushedBytes > maxFlushedBytes {
			t.Errorf("%T as %s: %d of %d bytes were buffered until End", makeRecord(0), format, flushedBytes,
				len(output))
		}
	}
}

func newTestComparisonPrinter(o *Output) Printer[history.DefinitionChange] {
	return NewComparisonPrinter(o, "v1..v2")
}

func newTestReleasePrinter(o *Output) Printer[history.Release] { return NewReleasePrinter(o, false) }

func TestEveryFormatStreamsLargeResult(t *testing.T) {
	commit := history.Commit{Hash: "0123456789abcdef", Subject: strings.Repeat("s", recordTextLength)}
	checkStreaming(t, NewOccurrencePrinter, makeOccurrence)
	checkStreaming(t, newTestComparisonPrinter, makeDefinitionChange)
	checkStreaming(t, newTestReleasePrinter, makeRelease)
	checkStreaming(t, NewChangePrinter, func(n int) history.Change {
		return history.Change{Kind: history.Added, New: new(makeOccurrence(n))}
	})
	checkStreaming(t, func(o *Output) Printer[history.Blamed] {
		return NewBlamePrinter(o, false)
	}, func(n int) history.Blamed {
		return history.Blamed{Occurrence: makeOccurrence(n), Origin: history.Origin{Commit: commit}}
	})
	checkStreaming(t, func(o *Output) Printer[history.LogEntry] {
		return NewLogPrinter(o, false)
	}, func(int) history.LogEntry {
		return history.LogEntry{Commit: commit}
	})
	checkStreaming(t, NewLogTotalPrinter, func(int) history.Total {
		return history.Total{By: "author", Name: commit.Subject}
	})
}

func TestLargeGroupedListPrintsEachLineUnderItsPath(t *testing.T) {
	output, _ := printRecords(Output{Format: Grouped}, NewOccurrencePrinter, makeOccurrence)
	if !strings.Contains(output[:maxBufferedBytes/2], "  z.c\n     15") || strings.Count(output, "d00000/\n") != 1 {
		t.Error("the buffered part is not grouped by directory")
	}
	var dir, name string
	listed := map[int]bool{}
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		switch {
		case !strings.HasPrefix(line, " "):
			dir = fields[0]
		case len(fields) == 1:
			name = fields[0]
		default:
			var number int
			_, err := fmt.Sscan(line, &number)
			if err != nil || listed[number] || makeOccurrence(number-1).Path != path.Join(dir, name) {
				t.Fatalf("line %d is under %s%s (%v)", number, dir, name, err)
			}
			listed[number] = true
		}
	}
	if len(listed) != largeRecordCount {
		t.Errorf("%d of %d lines are listed", len(listed), largeRecordCount)
	}
}

func TestLargeComparisonListsEveryChange(t *testing.T) {
	text, _ := printRecords(Output{Format: Grouped}, newTestComparisonPrinter, makeDefinitionChange)
	lines := slices.Collect(strings.Lines(text))
	hasSummary := strings.HasPrefix(lines[len(lines)-1], "v1..v2: "+FormatCount(largeRecordCount, "definition"))
	if lines[0] != "v1..v2: the summary is at the end\n" || !hasSummary {
		t.Errorf("the output starts with %q and ends with %q", lines[0], lines[len(lines)-1])
	}
	notes, _ := printRecords(Output{Format: Markdown}, newTestComparisonPrinter, makeDefinitionChange)
	if !strings.Contains(notes, "\n## Changes in v1..v2, continued\n") || strings.Contains(notes, "No definition") {
		t.Error("the notes are not split into parts")
	}
	for _, printed := range []string{text, notes} {
		if got := strings.Count(printed, makeOccurrence(0).Text); got != largeRecordCount {
			t.Errorf("%d of %d changes are listed", got, largeRecordCount)
		}
	}
}

func TestChartCountsOmittedSymbols(t *testing.T) {
	var notice string
	svg, _ := printRecords(Output{Format: SVG, Notice: func(message string) {
		notice = message
	}}, newTestReleasePrinter, makeRelease)
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
		t.Error(err)
	}
	if got := strings.Count(svg, `stroke-width="2"`); got != maxChartSymbols {
		t.Errorf("%d lines are drawn", got)
	}
	if !strings.Contains(svg, "and 2,522 more") || notice != "the chart shows only the first 100 of 2,622 symbols" {
		t.Errorf("the truncation is not reported: %q", notice)
	}
}

func TestDroppedOccurrencesDoNotChangeRenderedLine(t *testing.T) {
	const wordCount = 4 * maxHighlights
	var full, bounded Line
	for n := range wordCount {
		o := history.Occurrence{Symbol: "f", Text: strings.Repeat("f ", maxHighlights), TextOffset: 2 * n,
			Truncated: true}
		if n > wordCount/2 {
			o.Scope = fmt.Sprint("scope", n)
		}
		if n == wordCount-1 {
			o.Role = history.RoleDefinition
			o.Kind = "local"
		}
		full = append(full, o)
		bounded = bounded.Append(o)
	}
	o := &Output{Color: true}
	if got, expected := o.formatLabeledLine(bounded...), o.formatLabeledLine(full...); got != expected ||
		len(bounded) != maxHighlights+2 {
		t.Errorf("%d occurrences give %q, expected %q", len(bounded), got, expected)
	}
}
