package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// FormatFullName returns the name of d, qualified with its container.
func FormatFullName(d *history.Definition) string {
	if d.Container == "" {
		return d.Name
	}
	return d.Container + "." + d.Name
}

// GetShownDefinition returns the side under which c is listed: c.New, or c.Old for a removal.
func GetShownDefinition(c history.DefinitionChange) *history.Definition { return cmp.Or(c.New, c.Old) }

func formatAspects(c history.DefinitionChange) string {
	words := make([]string, len(c.Aspects))
	for n, aspect := range c.Aspects {
		words[n] = string(aspect)
	}
	return strings.Join(words, ", ")
}

// formatModifierChanges lists the modifiers that c added and removed. It returns "" if they did not change.
func formatModifierChanges(c history.DefinitionChange, quote func(string) string) string {
	if !slices.Contains(c.Aspects, history.AspectModifiers) {
		return ""
	}
	var parts []string
	addDifference := func(verb string, included, excluded history.Words) {
		var words []string
		for _, word := range included.List() {
			if !slices.Contains(excluded.List(), word) {
				words = append(words, quote(word))
			}
		}
		if len(words) > 0 {
			parts = append(parts, verb+" "+strings.Join(words, " "))
		}
	}
	addDifference("gained", c.New.Modifiers, c.Old.Modifiers)
	addDifference("lost", c.Old.Modifiers, c.New.Modifiers)
	// An access label such as C++'s "private:" changes Public, but is not a modifier.
	switch {
	case len(parts) > 0 || c.Old.Public == c.New.Public:
		return strings.Join(parts, ", ")
	case c.New.Public:
		return "now public"
	}
	return "no longer public"
}

func (o *Output) formatDefinitionLocation(d *history.Definition) string {
	return o.formatLocation(d.Path, d.Line)
}

// NewDefinitionPrinter returns a printer for definitions that appends suffix to each label.
func NewDefinitionPrinter(o *Output, suffix string) Printer[history.Definition] {
	text := newStreamPrinter(func(d history.Definition) {
		label := strings.TrimSpace(d.Kind + " " + FormatFullName(&d) + suffix)
		o.printf("%s: %s  %s\n", o.formatDefinitionLocation(&d), Sanitize(d.Signature), o.colorize(dim, label))
	})
	return selectPrinter(o, text, false, "name", "kind", "container", "path", "line", "signature")
}

// PrintDefinitions prints a line for each of definitions.
func PrintDefinitions(o *Output, definitions []history.Definition) {
	printer := NewDefinitionPrinter(o, "")
	for _, d := range definitions {
		printer.Print(d)
	}
	printer.End()
}

// printDefinitionChange completes the current line with a description of c, and prints its signatures below.
func (o *Output) printDefinitionChange(c history.DefinitionChange, indent string) {
	d := GetShownDefinition(c)
	// Added, removed and moved are also change kinds, and use the same colors.
	aspectColor := cmp.Or(changeColors[history.ChangeKind(c.Aspects[0])], yellow)
	o.printf("%s  %s %s", o.colorize(aspectColor, formatAspects(c)), o.colorize(dim, d.Kind),
		o.colorize(bold, FormatFullName(d)))
	if c.Old == nil || c.New == nil {
		o.printf("\n%s  %s\n", indent, Sanitize(d.Signature))
		return
	}
	if FormatFullName(c.Old) != FormatFullName(c.New) {
		o.printf(", was %s", Sanitize(FormatFullName(c.Old)))
	}
	if c.Old.Path != c.New.Path {
		o.printf(", from %s", o.formatDefinitionLocation(c.Old))
	}
	if words := formatModifierChanges(c, Sanitize); words != "" {
		o.printf(": %s", words)
	}
	o.printf("\n")
	if c.Old.Signature != c.New.Signature {
		signatures := DiffSignatures(c.Old.Signature, c.New.Signature)
		o.printSignature(indent, oldStyle, signatures.Old)
		o.printSignature(indent, newStyle, signatures.New)
	}
}
