package render

import (
	"cmp"
	"path"
	"strings"

	"github.com/symhist/symhist/history"
)

// SplitRuns splits records into runs of consecutive records with the same key.
func SplitRuns[T any, K comparable](records []T, key func(T) K) [][]T {
	var runs [][]T
	start := 0
	for end := 1; end <= len(records); end++ {
		if end == len(records) || key(records[end]) != key(records[start]) {
			runs = append(runs, records[start:end])
			start = end
		}
	}
	return runs
}

// CompareByDirectory compares paths by directory, and then by file name.
func CompareByDirectory(a, b string) int {
	dirA, fileA := path.Split(a)
	dirB, fileB := path.Split(b)
	return cmp.Or(strings.Compare(dirA, dirB), strings.Compare(fileA, fileB))
}

// newGroupedPrinter prints records grouped by the directory and file of their occurrence. The printer from
// newLinePrinter receives the records of one line, then End, and then those of the next line.
func newGroupedPrinter[T any](
	o *Output, getOccurrence func(T) history.Occurrence, newLinePrinter func(*Output) Printer[T],
) Printer[T] {
	files := &fileList{out: o}
	fileOutput := o.withWriter(files)
	linePrinter := newLinePrinter(fileOutput)
	var last history.Occurrence
	lineCount := 0 // in the current file
	isPastLimit := func() bool { return o.MaxLines > 0 && lineCount > o.MaxLines }
	endFile := func() {
		linePrinter.End()
		if isPastLimit() {
			fileOutput.printf("    %s\n", o.colorize(dim, formatTruncationMarker(lineCount-o.MaxLines)))
		}
	}
	return Printer[T]{
		Print: func(record T) {
			occurrence := getOccurrence(record)
			switch {
			case occurrence.Path != last.Path:
				endFile()
				files.startFile(occurrence.Path)
				lineCount = 1
			case occurrence.Line != last.Line:
				linePrinter.End()
				lineCount++
			}
			last = occurrence
			hasLine := occurrence.Line > 0 // Line is 0 for a file that matched without a word
			if hasLine && !isPastLimit() {
				linePrinter.Print(record)
			}
		},
		End: func() {
			endFile()
			files.flush()
		},
	}
}

func formatTruncationMarker(omittedCount int) string {
	return "[all … " + FormatCount(omittedCount, "more line") + "]"
}

// limitLines forwards the first o.MaxLines lines of each file, and reports truncation through o.Notice.
func limitLines[T any](o *Output, getOccurrence func(T) history.Occurrence, inner Printer[T]) Printer[T] {
	if o.MaxLines == 0 {
		return inner
	}
	var last history.Occurrence
	lineCount := 0 // in the current file
	endFile := func() {
		if lineCount > o.MaxLines {
			o.reportNotice(o.relativizePath(last.Path) + ": " + formatTruncationMarker(lineCount-o.MaxLines))
		}
		lineCount = 0
	}
	return Printer[T]{
		Print: func(record T) {
			occurrence := getOccurrence(record)
			if occurrence.Path != last.Path {
				endFile()
			}
			if lineCount == 0 || occurrence.Line != last.Line {
				lineCount++
			}
			last = occurrence
			if lineCount <= o.MaxLines {
				inner.Print(record)
			}
		},
		End: func() {
			endFile()
			inner.End()
		},
	}
}
