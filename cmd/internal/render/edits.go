package render

import (
	"strings"

	"github.com/symhist/symhist/history"
)

// NewEditPrinter returns a printer for a commit's changes to each definition.
func NewEditPrinter(o *Output, withPatches bool) Printer[history.DefinitionEdit] {
	columns := []string{"old.name", "new.name", "new.path", "new.line", "aspects", "gained", "lost"}
	if withPatches {
		columns = append(columns, "patch")
	}
	if o.Format == Grep {
		return newStreamPrinter(o.printEditGrepLine)
	}
	return selectPrinter(o, newGroupedEditPrinter(o), false, columns...)
}

func newGroupedEditPrinter(o *Output) Printer[history.DefinitionEdit] {
	counts := newAspectCounter()
	lastPath := ""
	return Printer[history.DefinitionEdit]{
		Print: func(e history.DefinitionEdit) {
			d := GetShownDefinition(e.DefinitionChange)
			if d.Path != lastPath {
				if counts.changeCount > 0 {
					o.printf("\n")
				}
				o.printf("%s\n", o.formatPath(d.Path))
			}
			lastPath = d.Path
			counts.addChange(e.DefinitionChange)
			o.printf("%s  ", o.formatLineNumber(d.Line))
			o.printDefinitionChange(e.DefinitionChange, detailIndent)
			o.printNames("gained", green, e.Gained)
			o.printNames("lost  ", red, e.Lost)
			o.printPatch(detailIndent, e.Patch)
		},
		End: func() {
			if counts.changeCount > 1 {
				o.printf("\n%s\n", counts.formatSummary())
			}
		},
	}
}

func (o *Output) printNames(label string, c color, names []string) {
	if len(names) > 0 {
		o.printf("%s  %s %s\n", detailIndent, o.colorize(dim, label), o.colorize(c, strings.Join(names, ", ")))
	}
}

func (o *Output) printEditGrepLine(e history.DefinitionEdit) {
	d := GetShownDefinition(e.DefinitionChange)
	o.printf("%s:%s: %s", o.formatDefinitionLocation(d), formatAspects(e.DefinitionChange), Sanitize(FormatFullName(d)))
	for _, name := range e.Gained {
		o.printf(" +%s", Sanitize(name))
	}
	for _, name := range e.Lost {
		o.printf(" -%s", Sanitize(name))
	}
	o.printf("\n")
	o.printPatch("    ", e.Patch)
}

func (o *Output) printPatch(indent, patch string) {
	for line := range strings.Lines(patch) {
		o.printf("%s%s\n", indent, o.colorize(getPatchColor(line), strings.TrimSuffix(line, "\n")))
	}
}
