package render

// Release notes list each API change once: breaking changes, then deprecations, additions and the rest, each sorted by
// package. Three cases are merged into one line:
//
//	a new type's members                        Client, with Close and Get
//	new overloads of one name                   copy (3 overloads)
//	a break in a member that types inherit      Base.size: it is removed (also in List and Set)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// note is an API change, with the changes merged into it.
type note struct {
	history.APIChange
	members, subtypes []string
	overloadCount     int
}

// noteSection contains the notes under one heading.
type noteSection struct {
	heading string
	color   color
	notes   []*note
}

// The section indexes, in output order.
const (
	breakingSection = iota
	deprecatedSection
	addedSection
	unclassifiedSection
	compatibleSection
)

func getSectionIndex(c history.APIChange) int {
	switch {
	case c.Breaking:
		return breakingSection
	case hasAspect(c, history.AspectDeprecated):
		return deprecatedSection
	case hasAspect(c, history.AspectAdded):
		return addedSection
	case c.Unsure:
		return unclassifiedSection
	}
	return compatibleSection
}

func buildNoteSections(changes []history.APIChange) []noteSection {
	noteSections := []noteSection{
		breakingSection:     {heading: "Breaking changes", color: red},
		deprecatedSection:   {heading: "Deprecated", color: yellow},
		addedSection:        {heading: "Added", color: green},
		unclassifiedSection: {heading: "Unclassified type changes", color: yellow},
		compatibleSection:   {heading: "Compatible changes", color: cyan},
	}
	// An owner must precede its members, and a member its inherited copies.
	slices.SortStableFunc(changes, func(a, b history.APIChange) int {
		return cmp.Or(len(a.InheritedFrom)-len(b.InheritedFrom), strings.Compare(a.APIName, b.APIName))
	})
	type memberKey struct{ owner, name, signature, reason string }
	added := map[string]*note{}
	breaking := map[memberKey]*note{}
	for _, c := range changes {
		n, d := &note{APIChange: c, overloadCount: 1}, GetShownDefinition(c.DefinitionChange)
		owner := cmp.Or(c.InheritedFrom, c.Owner)
		key := memberKey{owner: owner, name: d.Name, signature: d.Signature, reason: c.Reason}
		sectionIndex := getSectionIndex(c)
		switch {
		case sectionIndex == addedSection && added[c.Owner] != nil:
			added[c.APIName] = added[c.Owner]
			added[c.Owner].addMember(c)
			continue
		case sectionIndex == addedSection && added[c.APIName] != nil:
			added[c.APIName].overloadCount++
			continue
		case sectionIndex == addedSection:
			added[c.APIName] = n
		case sectionIndex == breakingSection && c.InheritedFrom != "" && breaking[key] != nil:
			subtype := getLocalName(history.Naming{APIName: c.Owner, Package: c.Package})
			breaking[key].subtypes = append(breaking[key].subtypes, subtype)
			continue
		case sectionIndex == breakingSection:
			breaking[key] = n
		}
		noteSections[sectionIndex].notes = append(noteSections[sectionIndex].notes, n)
	}
	for _, section := range noteSections {
		slices.SortStableFunc(section.notes, func(a, b *note) int {
			return cmp.Or(strings.Compare(a.Package, b.Package), strings.Compare(a.APIName, b.APIName))
		})
	}
	return slices.DeleteFunc(noteSections, func(c noteSection) bool { return len(c.notes) == 0 })
}

// addMember adds c if it is a direct member of n. Overloads are listed once.
func (n *note) addMember(c history.APIChange) {
	name := getLocalName(history.Naming{APIName: c.APIName, Package: c.Owner})
	if c.Owner == n.APIName && !slices.Contains(n.members, name) {
		n.members = append(n.members, name)
	}
}

// maxListedNames is the number of members or subtypes that a note lists. The rest are only counted.
const maxListedNames = 8

func formatNameList(names []string, formatCode func(string) string) string {
	var shown []string
	for _, name := range names[:min(len(names), maxListedNames)] {
		shown = append(shown, formatCode(name))
	}
	if len(names) > maxListedNames {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-maxListedNames)
	}
	return strings.Join(shown, ", ")
}

// formatDescription returns the text after the note's name. formatCode and escape escape repository content.
func (n *note) formatDescription(formatCode, escape func(string) string) string {
	switch getSectionIndex(n.APIChange) {
	case breakingSection:
		if len(n.subtypes) > 0 {
			return fmt.Sprintf(": %s (also in %s)", escape(n.Reason), formatNameList(n.subtypes, formatCode))
		}
		return ": " + escape(n.Reason)
	case deprecatedSection:
		return appendDetail("", escape(n.Deprecation))
	case unclassifiedSection, compatibleSection:
		return appendDetail("", formatModifierChanges(n.DefinitionChange, formatCode))
	}
	switch {
	case len(n.members) > 0:
		return fmt.Sprintf(" (%s), with %s", n.New.Kind, formatNameList(n.members, formatCode))
	case n.overloadCount > 1:
		return fmt.Sprintf(" (%d overloads)", n.overloadCount)
	case n.New.Signature == n.New.Name:
		return ""
	}
	return ": " + formatCode(n.New.Signature)
}

// getSignatures returns the old and new signatures, and whether they should be shown.
func (n *note) getSignatures() (before, after string, differ bool) {
	if n.Old == nil || n.New == nil || hasAspect(n.APIChange, history.AspectDeprecated) && !n.Breaking {
		return "", "", false
	}
	before, after = n.Old.Signature, n.New.Signature
	return before, after, before != after && hasAspect(n.APIChange, history.AspectSignature)
}

func groupByPackage(notes []*note) [][]*note {
	return SplitRuns(notes, func(n *note) string { return n.Package })
}

func (o *Output) printMarkdownNotes(title string, noteSections []noteSection, onlyBreaking bool) {
	o.printf("## API changes in %s\n", escapeMarkdown(title))
	switch {
	case len(noteSections) == 0 && onlyBreaking:
		o.printf("\nNo breaking change was found.\n")
	case len(noteSections) == 0:
		o.printf("\nNo API change was found.\n")
	}
	for _, c := range noteSections {
		o.printf("\n### %s\n", c.heading)
		for _, notes := range groupByPackage(c.notes) {
			if notes[0].Package != "" {
				o.printf("\n#### %s\n", formatCodeSpan(notes[0].Package))
			}
			o.printf("\n")
			for _, n := range notes {
				o.printf("- %s%s\n", formatCodeSpan(getLocalName(n.Naming)),
					n.formatDescription(formatCodeSpan, escapeMarkdown))
				if before, after, differ := n.getSignatures(); differ {
					o.printf("  - before: %s\n  - after: %s\n", formatCodeSpan(before), formatCodeSpan(after))
				}
			}
		}
	}
}

func (o *Output) printTextNotes(title string, noteSections []noteSection) {
	for sectionIndex, c := range noteSections {
		if sectionIndex == 0 {
			o.printf("%s\n", o.colorize(bold, "API changes in "+title))
		}
		o.printf("\n%s\n", o.colorize(c.color, fmt.Sprintf("%s (%s)", c.heading, FormatNumber(len(c.notes)))))
		for _, notes := range groupByPackage(c.notes) {
			if notes[0].Package != "" {
				o.printf("  %s\n", o.colorize(magenta, notes[0].Package))
			}
			for _, n := range notes {
				location := o.formatDefinitionLocation(GetShownDefinition(n.DefinitionChange))
				o.printf("    %s%s  %s\n", o.colorize(bold, getLocalName(n.Naming)),
					n.formatDescription(Sanitize, Sanitize), location)
				if before, after, differ := n.getSignatures(); differ {
					signatures := DiffSignatures(before, after)
					o.printSignature("      ", oldStyle, signatures.Old)
					o.printSignature("      ", newStyle, signatures.New)
				}
			}
		}
	}
}
