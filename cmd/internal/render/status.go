package render

import (
	"fmt"
	"strings"

	"github.com/symhist/symhist/history"
)

func formatSize(bytes int64) string {
	const kibibyte, mebibyte = 1 << 10, 1 << 20
	if bytes < mebibyte {
		return fmt.Sprintf("%.1f KiB", float64(bytes)/kibibyte)
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/mebibyte)
}

// NewUpdatePrinter returns a printer for the result of an index update.
func NewUpdatePrinter(o *Output) Printer[history.Updated] {
	text := newStreamPrinter(func(u history.Updated) {
		o.printf("Added %s; the index contains %s in %s.\n", FormatCount(u.Added, "commit"), FormatNumber(u.Commits),
			formatSize(u.Bytes))
	})
	return selectPrinter(o, text, false)
}

// NewVerifyPrinter returns a printer for the result of a successful verification.
func NewVerifyPrinter(o *Output) Printer[history.Verified] {
	text := newStreamPrinter(func(v history.Verified) {
		o.printf("The index is valid: the checksums of %s are correct, and %s at %s match the trees.\n",
			formatSize(v.Bytes), FormatCount(int(v.Occurrences), "occurrence"), FormatCount(v.Revisions, "commit"))
	})
	return selectPrinter(o, text, false)
}

// NewStatusPrinter returns a printer for the index status.
func NewStatusPrinter(o *Output) Printer[history.Status] {
	return selectPrinter(o, newStreamPrinter(o.printStatus), false)
}

func (o *Output) printStatus(s history.Status) {
	printRow := func(name, value string) {
		o.printf("%s %s\n", o.colorize(bold, fmt.Sprintf("%-11s", name)), Sanitize(value))
	}
	printRow("index", s.IndexDir)
	printRow("state", formatState(s))
	if s.Commits > 0 {
		head := "HEAD is not"
		if s.HeadIndexed {
			head = "HEAD is"
		}
		printRow("contains", FormatCount(s.Commits, "commit")+" and "+FormatCount(s.Paths, "path"))
		printRow("refs", fmt.Sprintf("%s of %s indexed; %s", FormatNumber(s.TipsIndexed), FormatNumber(s.Tips), head))
		printRow("size",
			fmt.Sprintf("%s in %s, format %d", formatSize(s.Bytes), FormatCount(s.Segments, "segment"), s.Format))
	}
	if s.MissingObjects > 0 {
		printRow("missing",
			FormatCount(s.MissingObjects, "object")+"; results that they could affect are marked incomplete")
	}
	if s.Shallow {
		printRow("shallow", "the history is truncated; it is reindexed when the clone is deepened")
	}
	if len(s.Submodules) > 0 {
		printRow("submodules", "skipped: "+strings.Join(s.Submodules, ", "))
	}
}

func formatState(s history.Status) string {
	switch s.State {
	case "none":
		return "there is no index yet; symhist index builds it"
	case "behind":
		return "behind; symhist index adds the rest, and a query adds what it needs"
	case "current":
		return "up to date"
	}
	return s.Problem
}
