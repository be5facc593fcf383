package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// sections contains the labels of each aspect, in the order of release notes.
var sections = []struct {
	aspect history.Aspect
	// heading is for release notes, and countLabel follows a number in a summary.
	heading, countLabel string
}{
	{aspect: history.AspectAdded, heading: "Added", countLabel: "added"},
	{aspect: history.AspectRemoved, heading: "Removed", countLabel: "removed"},
	{aspect: history.AspectRenamed, heading: "Renamed", countLabel: "renamed"},
	{aspect: history.AspectDeprecated, heading: "Deprecated", countLabel: "deprecated"},
	{aspect: history.AspectSignature, heading: "Changed signatures", countLabel: "in signature"},
	{aspect: history.AspectModifiers, heading: "Changed modifiers", countLabel: "in modifiers"},
	{aspect: history.AspectMoved, heading: "Moved", countLabel: "moved"},
	{aspect: history.AspectBody, heading: "Changed bodies", countLabel: "in body"},
}

// aspectCounter counts changes by aspect. A change is counted once for each of its aspects.
type aspectCounter struct {
	changeCount int
	byAspect    map[history.Aspect]int
}

func newAspectCounter() *aspectCounter { return &aspectCounter{byAspect: map[history.Aspect]int{}} }

func (counter *aspectCounter) addChange(c history.DefinitionChange) {
	counter.changeCount++
	for _, aspect := range c.Aspects {
		counter.byAspect[aspect]++
	}
}

func (counter *aspectCounter) formatSummary() string {
	var parts []string
	for _, section := range sections {
		if count := counter.byAspect[section.aspect]; count > 0 {
			parts = append(parts, FormatNumber(count)+" "+section.countLabel)
		}
	}
	return FormatCount(counter.changeCount, "definition") + " changed: " + strings.Join(parts, ", ")
}

// FormatSummary returns a one-line summary of changes, counted by aspect.
func FormatSummary(changes []history.DefinitionChange) string {
	counts := newAspectCounter()
	for _, c := range changes {
		counts.addChange(c)
	}
	return counts.formatSummary()
}

// NewComparisonPrinter returns a printer for changed definitions. title describes the compared range.
func NewComparisonPrinter(o *Output, title string) Printer[history.DefinitionChange] {
	switch o.Format {
	case Markdown:
		notes := &releaseNotes{out: o, title: title, bySection: make([][]string, len(sections))}
		return Printer[history.DefinitionChange]{Print: notes.addChange, End: notes.flush}
	case GitHub, SARIF:
		return newAnnotationPrinter(o, buildDefinitionAnnotation)
	case Grep:
		return newStreamPrinter(func(c history.DefinitionChange) {
			d := GetShownDefinition(c)
			o.printf("%s:%s: %s\n", o.formatDefinitionLocation(d), formatAspects(c), Sanitize(d.Signature))
		})
	}
	return selectPrinter(o, newGroupedComparisonPrinter(o, title), false)
}

func buildDefinitionAnnotation(c history.DefinitionChange) annotation {
	d := GetShownDefinition(c)
	return annotation{
		rule: rule{
			id:      string(c.Aspects[0]),
			summary: fmt.Sprintf("Changed definition: %s.", c.Aspects[0]),
			help:    "symhist compare lists the definitions that differ between two revisions.",
		},
		path:      d.Path,
		line:      d.Line,
		isRemoved: c.New == nil,
		title:     FormatFullName(d) + " " + formatAspects(c),
		detail:    d.Signature,
	}
}

// newGroupedComparisonPrinter buffers the list to print the summary first. Past maxBufferedBytes, it prints it last.
func newGroupedComparisonPrinter(o *Output, title string) Printer[history.DefinitionChange] {
	var buffered strings.Builder
	list := o.withWriter(&buffered)
	counts := newAspectCounter()
	lastPath := ""
	return Printer[history.DefinitionChange]{
		Print: func(c history.DefinitionChange) {
			counts.addChange(c)
			d := GetShownDefinition(c)
			if d.Path != lastPath {
				list.printf("\n%s\n", o.formatPath(d.Path))
			}
			lastPath = d.Path
			list.printf("%s  ", o.formatLineNumber(d.Line))
			list.printDefinitionChange(c, detailIndent)
			if buffered.Len() > maxBufferedBytes {
				o.printf("%s: the summary is at the end\n%s", o.colorize(bold, title), &buffered)
				buffered.Reset()
				list = o
			}
		},
		End: func() {
			if list == o { // the list was streamed
				o.printf("\n")
			}
			if counts.changeCount > 0 {
				o.printf("%s: %s\n%s", o.colorize(bold, title), counts.formatSummary(), &buffered)
			}
		},
	}
}

// releaseNotes lists each change once, in the first matching section. Notes that exceed maxBufferedBytes are printed in
// parts, each with its own title and sections.
type releaseNotes struct {
	out   *Output
	title string

	bySection     [][]string
	bufferedBytes int
	printedParts  int
}

func (r *releaseNotes) addChange(c history.DefinitionChange) {
	if r.bufferedBytes > maxBufferedBytes {
		r.printPart()
	}
	for n, section := range sections {
		if slices.Contains(c.Aspects, section.aspect) {
			note := formatReleaseNote(c)
			r.bySection[n] = append(r.bySection[n], note)
			r.bufferedBytes += len(note)
			return
		}
	}
}

func (r *releaseNotes) flush() {
	isEmpty := r.bufferedBytes == 0
	r.printPart()
	if isEmpty {
		r.out.printf("\nNo definition changed.\n")
	}
}

func (r *releaseNotes) printPart() {
	if r.printedParts == 0 {
		r.out.printf("## Changes in %s\n", escapeMarkdown(r.title))
	} else {
		r.out.printf("\n## Changes in %s, continued\n", escapeMarkdown(r.title))
	}
	for n, notes := range r.bySection {
		if len(notes) > 0 {
			r.out.printf("\n### %s\n\n", sections[n].heading)
		}
		for _, note := range notes {
			r.out.printf("- %s\n", note)
		}
	}
	clear(r.bySection)
	r.bufferedBytes = 0
	r.printedParts++
}

func formatReleaseNote(c history.DefinitionChange) string {
	d := GetShownDefinition(c)
	note := fmt.Sprintf("%s %s in %s", d.Kind, formatCodeSpan(FormatFullName(d)), formatCodeSpan(d.Path))
	if c.Old == nil || c.New == nil {
		return note + ": " + formatCodeSpan(d.Signature)
	}
	if FormatFullName(c.Old) != FormatFullName(c.New) {
		note += ", was " + formatCodeSpan(FormatFullName(c.Old))
	}
	if c.Old.Path != c.New.Path {
		note += ", from " + formatCodeSpan(c.Old.Path)
	}
	if words := formatModifierChanges(c, formatCodeSpan); words != "" {
		note += ": " + words
	}
	if c.Old.Signature != c.New.Signature {
		note += "\n  - before: " + formatCodeSpan(c.Old.Signature)
		note += "\n  - after: " + formatCodeSpan(c.New.Signature)
	}
	return note
}
