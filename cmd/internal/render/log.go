package render

import (
	"fmt"

	"github.com/symhist/symhist/history"
)

// NewLogPrinter returns a printer for log entries.
func NewLogPrinter(o *Output, withChanges bool) Printer[history.LogEntry] {
	text := newStreamPrinter(func(e history.LogEntry) {
		o.printLogEntry(e)
		if withChanges {
			o.printf("\n")
		}
	})
	columns := []string{"commit", "author", "date", "subject"}
	if withChanges {
		columns = append(columns, "changes.change", "changes.old.path", "changes.old.text",
			"changes.new.path", "changes.new.line", "changes.new.text")
	} else {
		columns = append(columns, "added", "removed", "moved", "edited")
	}
	return selectPrinter(o, text, withChanges, columns...)
}

func (o *Output) printLogEntry(e history.LogEntry) {
	counts := map[history.ChangeKind]int{
		history.Added: e.Added, history.Removed: e.Removed, history.Moved: e.Moved, history.Edited: e.Edited,
	}
	markers := o.formatUnsureMarker(e.Unsure) + o.formatBoundaryMarker(e.Boundary)
	o.printf("%s  [%s]%s\n", o.formatCommit(e.Commit), o.formatChangeCounts(counts), markers)
	for _, file := range GroupChangesByFile(e.Changes) {
		o.printf("  %s\n", o.formatPath(GetShownOccurrence(file[0]).Path))
		for _, c := range file {
			o.printChange(c)
		}
	}
}

// GroupChangesByFile splits changes into consecutive groups by file.
func GroupChangesByFile(changes []history.Change) [][]history.Change {
	return SplitRuns(changes, func(c history.Change) string { return GetShownOccurrence(c).Path })
}

// NewLogTotalPrinter returns a printer for log totals.
func NewLogTotalPrinter(o *Output) Printer[history.Total] {
	return newTotalPrinter(o, "commits    added  removed    moved   edited", func(t history.Total) string {
		return fmt.Sprintf("%7d %8d %8d %8d %8d", t.Commits, t.Added, t.Removed, t.Moved, t.Edited)
	})
}

// newTotalPrinter prints one table by author and one by directory.
func newTotalPrinter(o *Output, heading string, formatCounts func(history.Total) string) Printer[history.Total] {
	lastGroup := ""
	text := newStreamPrinter(func(t history.Total) {
		if t.By != lastGroup {
			if lastGroup != "" {
				o.printf("\n")
			}
			o.printf("%s\n", o.colorize(bold, heading+"  "+t.By))
		}
		lastGroup = t.By
		o.printf("%s  %s\n", formatCounts(t), Sanitize(t.Name))
	})
	return selectPrinter(o, text, false)
}
