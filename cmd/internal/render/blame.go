package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/symhist/symhist/history"
)

// authorWidth fits most author names. Padding to it aligns the source lines.
const authorWidth = 18

// uncommittedLabel is printed instead of a commit for a change in the working tree.
const uncommittedLabel = "uncommitted"

// NewBlamePrinter returns a printer for occurrences with their origins.
func NewBlamePrinter(o *Output, withTrail bool) Printer[history.Blamed] {
	return newBlamePrinter(o, withTrail, false)
}

// NewLineBlamePrinter is NewBlamePrinter for all the words of a line range. It names the word of each origin.
func NewLineBlamePrinter(o *Output, withTrail bool) Printer[history.Blamed] {
	return newBlamePrinter(o, withTrail, true)
}

func getBlamedOccurrence(b history.Blamed) history.Occurrence { return b.Occurrence }

func newBlamePrinter(o *Output, withTrail, withSymbol bool) Printer[history.Blamed] {
	if o.Format == Grouped {
		return newGroupedPrinter(o, getBlamedOccurrence, func(o *Output) Printer[history.Blamed] {
			if withSymbol {
				return newBlamedWordPrinter(o, withTrail)
			}
			return newBlamedLinePrinter(o, withTrail)
		})
	}
	text := newStreamPrinter(func(b history.Blamed) {
		prefix := o.formatOrigin(b.Origin, b.Origin.Author) + ": "
		if b.Origin.Uncommitted {
			prefix = o.colorize(yellow, uncommittedLabel) + ": "
		}
		if withSymbol {
			prefix += Sanitize(b.Symbol) + ": "
		}
		o.printGrepLine(b.Occurrence, prefix)
		if withTrail {
			o.printTrail(b)
		}
	})
	columns := []string{
		"path", "line", "text", "scope", "origin.commit", "origin.author", "origin.date", "origin.subject",
	}
	if withSymbol {
		columns = slices.Insert(columns, slices.Index(columns, "text"), "symbol")
	}
	if o.MayBeUncommitted {
		columns = append(columns, "origin.uncommitted")
	}
	if withTrail {
		columns = append(columns, "trail.commit", "trail.change", "trail.guessed")
	}
	return limitLines(o, getBlamedOccurrence, selectPrinter(o, text, withTrail, columns...))
}

// newBlamedWordPrinter prints a line, then each origin with its words or, if withTrail, each word with its trail.
func newBlamedWordPrinter(o *Output, withTrail bool) Printer[history.Blamed] {
	return newBatchPrinter(func(line []history.Blamed) {
		if len(line) == 0 {
			return
		}
		occurrences := make([]history.Occurrence, len(line))
		for n, b := range line {
			occurrences[n] = b.Occurrence
		}
		o.printf("%s  %s\n", o.formatLineNumber(line[0].Line), o.formatLabeledLine(occurrences...))
		if !withTrail {
			o.printWordsByOrigin(line)
			return
		}
		for _, b := range line {
			o.printf("%s%s\n", detailIndent, o.colorize(bold, Sanitize(b.Symbol)))
			o.printTrail(b)
		}
	})
}

func (o *Output) printWordsByOrigin(line []history.Blamed) {
	var origins []history.Origin
	wordsByHash := map[string][]string{}
	for _, b := range line {
		if wordsByHash[b.Origin.Hash] == nil {
			origins = append(origins, b.Origin)
		}
		wordsByHash[b.Origin.Hash] = append(wordsByHash[b.Origin.Hash], Sanitize(b.Symbol+formatOriginalName(b)))
	}
	for _, origin := range origins {
		commit := o.formatOrigin(origin, fitWidth(origin.Author, authorWidth))
		words := o.colorize(bold, strings.Join(wordsByHash[origin.Hash], " "))
		o.printf("%s%s  %s  %s\n", detailIndent, commit, words, o.colorize(dim, Sanitize(origin.Subject)))
	}
}

// formatOriginalName returns " (as NAME)" if b had a different name at its origin.
func formatOriginalName(b history.Blamed) string {
	if b.Origin.Symbol == "" || b.Origin.Symbol == b.Symbol {
		return ""
	}
	return " (as " + b.Origin.Symbol + ")"
}

// NewBlameTotalPrinter returns a printer for blame totals.
func NewBlameTotalPrinter(o *Output) Printer[history.Total] {
	return newTotalPrinter(o, "origins  occurrences", func(t history.Total) string {
		return fmt.Sprintf("%7d %12d", t.Commits, t.Added)
	})
}

// newBlamedLinePrinter prints a line once per origin or, if withTrail, once per occurrence.
func newBlamedLinePrinter(o *Output, withTrail bool) Printer[history.Blamed] {
	var lastOrigin *history.Origin // on this line
	return Printer[history.Blamed]{
		Print: func(b history.Blamed) {
			if lastOrigin != nil && lastOrigin.Hash == b.Origin.Hash && !withTrail {
				return
			}
			lastOrigin = &b.Origin
			origin := o.formatOrigin(b.Origin, fitWidth(b.Origin.Author, authorWidth))
			o.printf("%s  %s  %s\n", o.formatLineNumber(b.Line), origin, o.formatLabeledLine(b.Occurrence))
			if withTrail {
				o.printTrail(b)
			}
		},
		End: func() { lastOrigin = nil },
	}
}

func (o *Output) formatOrigin(origin history.Origin, author string) string {
	if origin.Uncommitted {
		// The label is padded to the width of a hash and a date.
		return o.colorize(yellow, fitWidth(uncommittedLabel, len("0123456789 "+time.DateOnly))) + " " + author
	}
	hash := ShortenHash(origin.Hash)
	if origin.Boundary {
		hash = "^" + hash[:len(hash)-1] // as in git blame, the marker replaces one digit
	}
	return o.colorize(yellow, hash) + " " + origin.Date.Format(time.DateOnly) + " " + o.colorize(cyan, author)
}

func (o *Output) printTrail(b history.Blamed) {
	const commitIndent = detailIndent + "         "
	for _, step := range b.Trail {
		kind := o.colorize(yellow, fmt.Sprintf("%-*s", kindWidth, step.Kind))
		commit := o.formatStepCommit(step.Commit)
		o.printf("%s%s  %s%s\n", detailIndent, kind, commit, o.formatGuessedMarker(step.Change))
		location := o.formatLocation(step.Old.Path, step.Old.Line)
		o.printf("%swas %s  %s\n", commitIndent, location, o.formatLabeledLine(*step.Old))
		if step.RemovedBy != "" {
			o.printf("%sdeleted there by %s\n", commitIndent, o.colorize(yellow, ShortenHash(step.RemovedBy)))
		}
	}
	o.printf("%s%s  %s\n", detailIndent, o.formatKind(history.Added), o.formatStepCommit(b.Origin.Commit))
	if !b.Origin.Uncommitted {
		o.printf("%sat %s%s\n", commitIndent, o.formatLocation(b.Origin.Path, b.Origin.Line),
			Sanitize(formatOriginalName(b)))
	}
}

func (o *Output) formatStepCommit(commit history.Commit) string {
	if commit.Hash == "" {
		return o.colorize(yellow, uncommittedLabel)
	}
	return o.formatCommit(commit)
}
