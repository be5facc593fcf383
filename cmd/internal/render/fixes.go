package render

import (
	"fmt"
	"strings"

	"github.com/symhist/symhist/history"
)

// maxEvidenceLines is the number of evidence lines per suspect in the grouped format.
const maxEvidenceLines = 3

// NewSuspectPrinter returns a printer for the suspects of a fix. The grouped format ends with a legend.
func NewSuspectPrinter(o *Output) Printer[history.Suspect] {
	switch o.Format {
	case Trailer:
		return newStreamPrinter(o.printTrailer)
	case Grep:
		return newStreamPrinter(o.printEvidenceLines)
	}
	var shownEvidence []history.Evidence
	text := Printer[history.Suspect]{
		Print: func(s history.Suspect) { shownEvidence = append(shownEvidence, o.printSuspect(s)...) },
		End: func() {
			if codes := ListEvidenceCodes(shownEvidence); len(codes) > 0 {
				o.printf("\n%s", FormatEvidenceLegend(codes))
			}
		},
	}
	return selectPrinter(o, text, o.Format == CSV, "rank", "score", "commit", "author", "date", "subject")
}

func (o *Output) printTrailer(s history.Suspect) {
	if s.Rank == 1 {
		o.printf("Fixes: %.12s (\"%s\")\n", s.Hash, Sanitize(s.Subject))
	}
}

func (o *Output) printSuspect(s history.Suspect) (shownEvidence []history.Evidence) {
	if s.Rank > 1 {
		o.printf("\n")
	}
	rank := o.colorize(bold, fmt.Sprintf("%d. %3.0f%%", s.Rank, 100*s.Score))
	o.printf("%s  %s%s\n", rank, o.formatCommit(s.Commit), o.formatBoundaryMarker(s.Boundary))
	const indent = "         "
	shownEvidence = s.Evidence[:min(len(s.Evidence), maxEvidenceLines)]
	for _, e := range shownEvidence {
		o.printf("%s%s  %s  %s\n", indent, o.formatEvidenceLocation(e), o.colorize(yellow, formatEvidenceReason(e)),
			formatEvidenceText(e))
	}
	if omittedCount := len(s.Evidence) - maxEvidenceLines; omittedCount > 0 {
		o.printf("%s%s\n", indent, o.colorize(dim, "[… "+FormatCount(omittedCount, "more line")+"]"))
	}
	return shownEvidence
}

func (o *Output) printEvidenceLines(s history.Suspect) {
	for _, e := range s.Evidence {
		o.printf("%s:%s %s: %s\n", o.formatEvidenceLocation(e), ShortenHash(s.Hash), Sanitize(formatEvidenceReason(e)),
			formatEvidenceText(e))
	}
}

func (o *Output) formatEvidenceLocation(e history.Evidence) string {
	if e.Line == 0 {
		return o.formatPath(e.Path)
	}
	return o.formatLocation(e.Path, e.Line)
}

func formatEvidenceReason(e history.Evidence) string {
	return strings.TrimSpace(e.Why + " " + e.Symbol)
}

func formatEvidenceText(e history.Evidence) string {
	text := Sanitize(strings.TrimSpace(e.Text))
	if e.Truncated {
		text += "…"
	}
	return text
}

// NewReleaseStatusPrinter returns a printer for affected releases. The grouped format merges runs of equal status.
func NewReleaseStatusPrinter(o *Output) Printer[history.ReleaseStatus] {
	if o.Format == Grep {
		return newStreamPrinter(func(r history.ReleaseStatus) {
			o.printf("%s\n", strings.TrimSpace(Sanitize(r.Ref)+":"+string(r.Status)+": "+o.formatPatchLocation(r)))
		})
	}
	text := newBatchPrinter(o.printStatusRuns)
	return selectPrinter(o, text, false, "ref", "date", "status", "by_content", "path", "scope")
}

var exposureColors = map[history.Exposure]color{history.Unaffected: dim, history.Affected: red, history.Fixed: green}

func (o *Output) printStatusRuns(all []history.ReleaseStatus) {
	if len(all) == 0 {
		return
	}
	o.printf("This is an estimate. Assumed bug-introducing commit: %s\n\n", o.formatCommit(all[0].Introduced))
	runs := SplitRuns(all, func(r history.ReleaseStatus) string {
		return fmt.Sprint(r.Status, r.ByContent, o.formatPatchLocation(r))
	})
	names := make([]string, len(runs))
	width := 0
	for n, run := range runs {
		names[n] = Sanitize(run[0].Ref)
		if len(run) > 1 {
			names[n] += fmt.Sprintf(" … %s (%d)", Sanitize(run[len(run)-1].Ref), len(run))
		}
		width = max(width, len([]rune(names[n])))
	}
	for n, run := range runs {
		status := o.colorize(exposureColors[run[0].Status], fmt.Sprintf("%-10s", run[0].Status))
		details := o.formatPatchLocation(run[0])
		if run[0].ByContent {
			details = strings.TrimSpace(details + " " + o.colorize(dim, "(matched by content)"))
		}
		o.printf("%s\n", strings.TrimSpace(fmt.Sprintf("%s  %-*s  %s", status, width, names[n], details)))
	}
}

// formatPatchLocation returns "" for a release that needs no patch.
func (o *Output) formatPatchLocation(r history.ReleaseStatus) string {
	if r.Status != history.Affected || r.Path == "" {
		return ""
	}
	if r.Scope == "" {
		return o.formatPath(r.Path)
	}
	return o.formatPath(r.Path) + " in " + Sanitize(r.Scope) + "()"
}
