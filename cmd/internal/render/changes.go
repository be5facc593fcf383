package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history"
)

var (
	changeKinds  = []history.ChangeKind{history.Added, history.Removed, history.Moved, history.Edited}
	changeColors = map[history.ChangeKind]color{
		history.Added: green, history.Removed: red, history.Moved: cyan, history.Edited: yellow,
	}
)

// kindWidth is the length of the longest kind of change.
const kindWidth = len(history.Removed)

// GetShownOccurrence returns the side under which c is listed: c.New, or c.Old for a removal.
func GetShownOccurrence(c history.Change) history.Occurrence { return *cmp.Or(c.New, c.Old) }

// NewChangePrinter returns a printer for changed occurrences.
func NewChangePrinter(o *Output) Printer[history.Change] {
	if o.Format == Grouped {
		return newGroupedChangePrinter(o)
	}
	text := newStreamPrinter(o.printChangeGrepLine)
	if o.Format.IsAnnotationFormat() {
		text = newAnnotationPrinter(o, buildChangeAnnotation)
	}
	columns := []string{
		"symbol", "change", "old.path", "old.line", "old.text",
		"new.path", "new.line", "new.text", "new.scope", "guessed",
	}
	return limitLines(o, GetShownOccurrence, selectPrinter(o, text, false, columns...))
}

// newGroupedChangePrinter prints a final count of all changes, including those that MaxLines omits.
func newGroupedChangePrinter(o *Output) Printer[history.Change] {
	counts := map[history.ChangeKind]int{}
	list := newGroupedPrinter(o, GetShownOccurrence, func(o *Output) Printer[history.Change] {
		return newStreamPrinter(o.printChange)
	})
	return Printer[history.Change]{
		Print: func(c history.Change) {
			counts[c.Kind]++
			list.Print(c)
		},
		End: func() {
			list.End()
			if len(counts) > 0 {
				o.printf("\n%s\n", o.formatChangeCounts(counts))
			}
		},
	}
}

// buildChangeAnnotation returns an error annotation for an addition, and a notice for any other change.
func buildChangeAnnotation(c history.Change) annotation {
	shown := GetShownOccurrence(c)
	return annotation{
		rule: rule{
			id:      string(c.Kind),
			summary: fmt.Sprintf("Occurrence %s.", c.Kind),
			help:    "symhist diff lists the occurrences of a symbol that differ between two revisions.",
		},
		isError:    c.Kind == history.Added,
		path:       shown.Path,
		line:       shown.Line,
		occurrence: &shown,
		isRemoved:  c.New == nil,
		title:      fmt.Sprintf("%s %s", c.Symbol, c.Kind),
		detail:     addEllipses(shown, strings.TrimSpace(shown.Text)),
	}
}

func (o *Output) printChangeGrepLine(c history.Change) {
	prefix := string(c.Kind)
	if c.Kind == history.Moved {
		prefix += " from " + o.formatLocation(c.Old.Path, c.Old.Line)
	}
	o.printGrepLine(GetShownOccurrence(c), prefix+o.formatGuessedMarker(c)+": ")
}

func (o *Output) printChange(c history.Change) {
	const textIndent = detailIndent + "       "
	shown := GetShownOccurrence(c)
	o.printf("%s  %s  %s%s\n", o.formatLineNumber(shown.Line), o.formatKind(c.Kind), o.formatLabeledLine(shown),
		o.formatGuessedMarker(c))
	if c.Old != nil && c.New != nil {
		oldLocation := o.colorize(dim, "was") + " " + o.formatLocation(c.Old.Path, c.Old.Line)
		o.printf("%s%s  %s\n", textIndent, oldLocation, o.formatLabeledLine(*c.Old))
	}
}

func (o *Output) formatKind(kind history.ChangeKind) string {
	return o.colorize(changeColors[kind], fmt.Sprintf("%-*s", kindWidth, kind))
}

func (o *Output) formatGuessedMarker(c history.Change) string {
	if !c.Guessed {
		return ""
	}
	return " " + o.colorize(dim, "(guessed)")
}

// formatChangeCounts returns a string such as "2 added, 1 moved".
func (o *Output) formatChangeCounts(counts map[history.ChangeKind]int) string {
	var parts []string
	for _, kind := range changeKinds {
		if counts[kind] > 0 {
			parts = append(parts, o.colorize(changeColors[kind], FormatNumber(counts[kind])+" "+string(kind)))
		}
	}
	return strings.Join(parts, ", ")
}
