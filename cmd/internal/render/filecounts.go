package render

import (
	"strconv"

	"github.com/symhist/symhist/history"
)

// matchingFile is a file that contains an occurrence.
type matchingFile struct {
	Path       string `json:"path"`
	PathBase64 string `json:"path_base64,omitempty"`
}

// countedFile is a matchingFile with its number of matching lines.
type countedFile struct {
	matchingFile
	Count int `json:"count"`
}

// NewMatchingFilePrinter returns a printer for the path of each matching file, like git grep -l.
func NewMatchingFilePrinter(o *Output) Printer[history.Occurrence] {
	text := newStreamPrinter(func(file matchingFile) { o.printf("%s\n", o.formatGrepPath(file.Path)) })
	printer := selectPrinter(o, text, false, "path")
	return aggregateByFile(func(file countedFile) { printer.Print(file.matchingFile) }, printer.End)
}

// NewFileCountPrinter returns a printer for the number of matching lines per file, like git grep --count.
func NewFileCountPrinter(o *Output) Printer[history.Occurrence] {
	text := newStreamPrinter(func(file countedFile) {
		o.printf("%s:%s\n", o.formatGrepPath(file.Path), o.colorize(green, strconv.Itoa(file.Count)))
	})
	printer := selectPrinter(o, text, false, "path", "count")
	return aggregateByFile(printer.Print, printer.End)
}

// aggregateByFile counts matching lines, and calls printFile after the last occurrence of each file.
func aggregateByFile(printFile func(countedFile), end func()) Printer[history.Occurrence] {
	var file countedFile
	lastLine := 0
	endFile := func() {
		if file.Count > 0 {
			printFile(file)
		}
	}
	return Printer[history.Occurrence]{
		Print: func(occurrence history.Occurrence) {
			if occurrence.Path != file.Path {
				endFile()
				file = countedFile{Path: occurrence.Path, PathBase64: occurrence.PathBase64}
				lastLine = 0
			}
			if occurrence.Line != lastLine {
				file.Count++
			}
			lastLine = occurrence.Line
		},
		End: func() {
			endFile()
			end()
		},
	}
}
