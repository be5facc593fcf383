package render

import (
	"github.com/symhist/symhist/history"
)

// NewTracePrinter returns a printer for the history of a definition.
func NewTracePrinter(o *Output, withPatches bool) Printer[history.TraceEntry] {
	columns := []string{"commit", "author", "date", "subject", "new.name", "new.path", "new.signature", "aspects"}
	if withPatches {
		columns = append(columns, "patch")
	}
	return selectPrinter(o, newStreamPrinter(o.printTraceEntry), false, columns...)
}

func (o *Output) printTraceEntry(e history.TraceEntry) {
	const indent = "    "
	o.printf("%s%s\n", o.formatCommit(e.Commit), o.formatUnsureMarker(e.Unsure))
	o.printf("  %s  ", o.formatDefinitionLocation(GetShownDefinition(e.DefinitionChange)))
	o.printDefinitionChange(e.DefinitionChange, indent)
	if e.RemovedBy != "" {
		o.printf("  %s\n",
			o.colorize(dim, "(guessed: "+ShortenHash(e.RemovedBy)+" deleted it from "+Sanitize(e.Old.Path)+")"))
	} else if e.Guessed {
		o.printf("  %s\n", o.colorize(dim, "(guessed: compare reports it as added)"))
	}
	if from := e.ExtractedFrom; from != nil {
		o.printf("  its body was extracted from %s  %s\n", Sanitize(from.Name), o.formatLocation(from.Path, from.Line))
	}
	if e.Boundary {
		o.printf("%s\n", o.formatBoundaryMarker(true))
	}
	o.printPatch(indent, e.Patch)
}

func getPatchColor(line string) color {
	switch line[0] {
	case '+':
		return green
	case '-':
		return red
	}
	return dim
}
