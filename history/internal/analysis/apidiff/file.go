package apidiff

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// file is a file version with its summary. It is immutable.
type file struct {
	defsFile *definitions.File
	text     *lex.File
	summary  *summary.Summary
	// byContainer contains the non-local definitions. Top-level definitions have the key "".
	byContainer map[string][]definition
	byName      map[string][]definition
}

func newFile(defsFile *definitions.File, summary *summary.Summary) *file {
	f := &file{defsFile: defsFile, text: defsFile.Source, summary: summary, byContainer: map[string][]definition{}}
	f.byName = map[string][]definition{}
	for d := range f.iterateDefinitions() {
		f.byName[d.Name] = append(f.byName[d.Name], d)
		f.byContainer[d.Container] = append(f.byContainer[d.Container], d)
	}
	return f
}

func (f *file) getPath() string { return f.defsFile.Version.Path }

func (f *file) isSameVersion(other *file) bool { return f.defsFile.Version == other.defsFile.Version }

// iterateDefinitions yields the non-local definitions in source order.
func (f *file) iterateDefinitions() iter.Seq[definition] {
	return func(yield func(definition) bool) {
		for n := range f.summary.Definitions {
			d := f.getDefinition(n)
			if !d.Local && !d.Kind.IsLocal() && !yield(d) {
				return
			}
		}
	}
}

// findDefinition returns the definition, local or not, whose name starts at offset.
func (f *file) findDefinition(offset int) definition {
	n, isFound := slices.BinarySearchFunc(f.summary.Definitions, offset, compareNameStart)
	if !isFound {
		return definition{}
	}
	return f.getDefinition(n)
}

func compareNameStart(d summary.Definition, offset int) int { return d.NameStart - offset }

func (f *file) getText(r summary.Range) string { return string(lex.ToUTF8(f.text.Text[r.Start:r.End])) }

// getTypeExpr returns the expression or type in the range r.
func (f *file) getTypeExpr(r summary.Range) summary.TypeExpr {
	return summary.TypeExpr{Text: collapseSpaces(f.getText(r)), Range: r}
}

// newPlaceholder creates a definition for a name that has none, such as a re-exported import.
func (f *file) newPlaceholder(name string, kind summary.Kind, span summary.Range) definition {
	return definition{file: f, Details: &summary.Details{}, Definition: &summary.Definition{
		Name: name, Kind: kind, Role: summary.Declares, Public: true,
		Start: span.Start, NameStart: span.Start, End: span.End,
		Signature: collapseSpaces(f.getText(span)),
	}}
}

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

func getImportedName(imported summary.Import) string { return cmp.Or(imported.Alias, imported.Name) }

// findImports returns the imports that could bind name in f.
func (f *file) findImports(name string) (found []string) {
	for _, imported := range f.summary.Imports {
		if bound := getImportedName(imported); bound == name || bound == "" && strings.Contains(imported.Path, name) {
			found = append(found, imported.Path+" "+imported.Name)
		}
	}
	return found
}

// definition is a definition with its file. The zero value means no definition.
type definition struct {
	file *file
	*summary.Definition
	Details *summary.Details
}

// getDefinition returns the definition at index n of f's summary.
func (f *file) getDefinition(n int) definition {
	d := &f.summary.Definitions[n]
	return definition{file: f, Definition: d, Details: &f.summary.Details[d.DetailsIndex]}
}

func (d definition) exists() bool { return d.file != nil }

// getFullName returns the qualified name of d, which is also the Container of its members.
func (d definition) getFullName() string {
	if d.Container == "" {
		return d.Name
	}
	return d.Container + "." + d.Name
}

func (d definition) isFunction() bool { return d.Kind.IsFunction() }

func (d definition) isPrototype() bool { return d.Role == summary.Declares }

func (d definition) isType() bool {
	isMixin := d.Kind == summary.KindNamespace && d.file.text.Lang.Name == "ruby"
	return isMixin || matchesAny(d.Kind, summary.KindClass, summary.KindStruct, summary.KindUnion,
		summary.KindInterface, summary.KindEnum, summary.KindType)
}

// hasModifier reports whether d has any of modifiers.
func (d definition) hasModifier(modifiers ...string) bool {
	return slices.ContainsFunc(d.Details.Modifiers, func(m string) bool { return matchesAny(m, modifiers...) })
}

// hasModifierText reports whether a modifier of d contains text, ignoring whitespace.
func (d definition) hasModifierText(text string) bool { return containsText(d.Details.Modifiers, text) }

func containsText(modifiers []string, text string) bool {
	return slices.ContainsFunc(modifiers, func(modifier string) bool {
		return strings.Contains(strings.Join(strings.Fields(modifier), ""), text)
	})
}

func (d definition) getSource() string {
	return d.file.getText(summary.Range{Start: d.Start, End: d.End})
}

// getInitializer returns the source of d's initializer expression.
func (d definition) getInitializer() string { return d.file.getText(d.Details.Initializer.Range) }

// getScope returns the scope in which the name of d is visible.
func (d definition) getScope() *summary.Scope { return &d.file.summary.Scopes[d.Details.ScopeIndex] }

func (d definition) getScopeDetails() *summary.Details {
	return d.file.summary.GetScopeDetails(d.Details.ScopeIndex)
}

// findParent returns the type that encloses d in its file, if any.
func (d definition) findParent() definition {
	outer := d.Container[:max(0, strings.LastIndexByte(d.Container, '.'))]
	for _, candidate := range d.file.byContainer[outer] {
		if candidate.getFullName() == d.Container && candidate.Start <= d.Start && d.End <= candidate.End &&
			candidate.isType() {
			return candidate
		}
	}
	return definition{}
}

func (d definition) attachFile() *definitions.Definition {
	return &definitions.Definition{Definition: d.Definition, File: d.file.defsFile}
}

func matchesAny[S ~string](word S, words ...S) bool { return slices.Contains(words, word) }

// filterSlice returns the elements of all that match, in a new slice.
func filterSlice[T any](all []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(elem T) bool { return !matches(elem) })
}

// compileLazily returns a function that compiles pattern on its first call.
func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// selectDefinition returns the first of all that is not a prototype, or else the first. In Python, that is a function
// rather than its @overload stubs, and a property's getter rather than its setter.
func selectDefinition(all []definition) definition {
	n := slices.IndexFunc(all, func(d definition) bool { return !d.isPrototype() })
	return all[max(0, n)]
}
