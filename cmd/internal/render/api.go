package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// getLocalName returns n.APIName without its package prefix.
func getLocalName(n history.Naming) string {
	return strings.TrimLeft(strings.TrimPrefix(n.APIName, n.Package), `.:\`)
}

// NewAPIPrinter returns a printer for public API entries. The grouped format has a heading for each package.
func NewAPIPrinter(o *Output, withReleases bool) Printer[history.APIEntry] {
	columns := []string{"kind", "signature", "api_name", "deprecation"}
	if withReleases {
		columns = append(columns, "since", "deprecated_since")
	}
	heading := ""
	text := newStreamPrinter(func(e history.APIEntry) {
		details := o.colorize(dim, formatAPIDetails(e, withReleases))
		if o.Format == Grep {
			o.printf("%s:%s: %s%s\n", o.formatDefinitionLocation(&e.Definition), Sanitize(e.APIName),
				Sanitize(e.Signature), details)
			return
		}
		if entryHeading := cmp.Or(e.Package, o.relativizePath(e.Path)); entryHeading != heading {
			if heading != "" {
				o.printf("\n")
			}
			heading = entryHeading
			o.printf("%s\n", o.colorize(magenta, heading))
		}
		o.printf("  %s  %s%s\n", o.colorize(bold, getLocalName(e.Naming)), Sanitize(e.Signature), details)
	})
	return selectPrinter(o, text, false, columns...)
}

func formatAPIDetails(e history.APIEntry, withReleases bool) string {
	var details []string
	if e.InheritedFrom != "" {
		details = append(details, "from "+e.InheritedFrom)
	}
	switch {
	case e.Since != "":
		details = append(details, "since "+e.Since)
	case withReleases:
		details = append(details, "not released")
	}
	if e.Deprecated {
		deprecation := "deprecated"
		if e.DeprecatedSince != "" {
			deprecation += " since " + e.DeprecatedSince
		}
		details = append(details, appendDetail(deprecation, e.Deprecation))
	}
	if len(details) == 0 {
		return ""
	}
	return "  (" + strings.Join(details, "; ") + ")"
}

func appendDetail(text, detail string) string {
	if detail == "" {
		return text
	}
	return text + ": " + detail
}

// NewVerdictPrinter returns a printer for a verdict. Text formats print its Bump, or its NextVersion if requested.
func NewVerdictPrinter(o *Output, showsNextVersion bool) Printer[history.Verdict] {
	return selectPrinter(o, newStreamPrinter(func(v history.Verdict) {
		word := v.Bump
		if showsNextVersion {
			word = v.NextVersion
		}
		if word != "" {
			o.printf("%s\n", Sanitize(word))
		}
	}), false)
}

// NewAPIChangePrinter returns a printer for API changes. title describes the compared range.
func NewAPIChangePrinter(o *Output, title string, onlyBreaking bool) Printer[history.APIChange] {
	switch o.Format {
	case GitHub, SARIF:
		return newAnnotationPrinter(o, buildAPIAnnotation)
	case Grep:
		return newStreamPrinter(func(c history.APIChange) {
			location := o.formatDefinitionLocation(GetShownDefinition(c.DefinitionChange))
			o.printf("%s:%s: %s\n", location, formatVerdict(c), Sanitize(appendDetail(c.APIName, c.Reason)))
		})
	case JSON, CSV:
		return selectPrinter(o, Printer[history.APIChange]{}, false)
	}
	// The query has already buffered all the changes, so buffering them again costs little.
	return newBatchPrinter(func(all []history.APIChange) {
		if o.Format == Markdown {
			o.printMarkdownNotes(title, buildNoteSections(all), onlyBreaking)
		} else {
			o.printTextNotes(title, buildNoteSections(all))
		}
	})
}

func formatVerdict(c history.APIChange) string {
	if c.Breaking {
		return "breaking, " + formatAspects(c.DefinitionChange)
	}
	if c.Unsure {
		return "unsure, " + formatAspects(c.DefinitionChange)
	}
	return formatAspects(c.DefinitionChange)
}

var breakingRule = rule{
	id:      "breaking",
	summary: "Breaking change of the API.",
	help:    "Keep the old definition, or release the change as a major version.",
}

// buildAPIAnnotation returns an error annotation for a breaking change, and a notice for any other.
func buildAPIAnnotation(c history.APIChange) annotation {
	a := buildDefinitionAnnotation(c.DefinitionChange)
	a.title = c.APIName + " " + formatAspects(c.DefinitionChange)
	if c.Breaking {
		a.rule, a.isError, a.detail = breakingRule, true, c.Reason
	}
	return a
}

func hasAspect(c history.APIChange, aspect history.Aspect) bool {
	return slices.Contains(c.Aspects, aspect)
}
