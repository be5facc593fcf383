package querylang

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file has the accessors that name resolution needs from a list of symbols.

// Qualifier is the qualifier of one entry.
type Qualifier struct {
	entry entry
}

// GetText returns the qualifier as the user wrote it, with its last separator: "io.".
func (q Qualifier) GetText() string { return q.entry.qualifierText }

// GetLiteral returns the qualifier without its last separator, and false if it has a wildcard.
func (q Qualifier) GetLiteral() (string, bool) {
	text := strings.TrimRight(q.entry.qualifierText, separatorBytes)
	return text, !slices.ContainsFunc(q.entry.qualifier, func(p *pattern) bool { return p.regexp != nil })
}

// IsPattern reports whether the qualifier can match more than one spelling.
func (q Qualifier) IsPattern() bool {
	return slices.ContainsFunc(q.entry.qualifier, func(p *pattern) bool { return p.regexp != nil || p.foldCase })
}

// MatchesSuffix reports whether the qualifier matches the last elements of names.
func (q Qualifier) MatchesSuffix(names []string) bool { return q.entry.matchesQualifier(names) }

// HasLiteralName reports whether the entry's last component is a name rather than a glob.
func (q Qualifier) HasLiteralName() bool { return q.entry.word.isLiteral() }

// HasQualifier reports whether any entry has a qualifier.
func (s *Symbols) HasQualifier() bool { return slices.ContainsFunc(s.entries, entry.hasQualifier) }

func (e entry) hasQualifier() bool { return e.qualifierText != "" }

// FindQualifiers returns the qualifiers of the entries that match name, and name without its suffix.
func (s *Symbols) FindQualifiers(name string) (qualifiers []Qualifier, word string) {
	word, suffix := cutSuffix(name)
	for _, e := range s.findEntries(word) {
		if e.hasQualifier() && (e.suffix == "" || e.suffix == suffix) {
			qualifiers = append(qualifiers, Qualifier{entry: e})
		}
	}
	return qualifiers, word
}

// MatchName is like Match, but name may have a ? or ! suffix.
func (s *Symbols) MatchName(name string) bool {
	word, _ := cutSuffix(name)
	return s.Match([]byte(word))
}

// ListQualifiedNames returns the sorted last components of the qualified entries that are not globs.
func (s *Symbols) ListQualifiedNames() []string {
	var names []string
	for _, e := range s.entries {
		if e.hasQualifier() && e.word.isLiteral() {
			names = append(names, e.word.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// WithAliases returns a copy of s that also finds words. They satisfy no entry, and ListLiterals omits them.
func (s *Symbols) WithAliases(words []string) *Symbols {
	extended := *s
	extended.entries = slices.Clip(s.entries)
	extended.names = maps.Clone(s.names)
	for _, word := range words {
		if !s.Match([]byte(word)) {
			extended.addEntry(entry{word: &pattern{name: word, prefix: word}, isAlias: true})
		}
	}
	return &extended
}

// parseImported parses a name qualified by an import path, such as "github.com/pkg/errors.New".
func parseImported(symbol string, foldCase bool) ([]entry, error) {
	dot := strings.LastIndexByte(symbol, '.')
	if dot <= strings.LastIndexByte(symbol, '/')+1 {
		return nil, fmt.Errorf("%q cannot be part of a word; write IMPORT_PATH.NAME", '/')
	}
	entries, err := parseEntries(symbol[dot+1:], foldCase)
	for n := range entries {
		entries[n].qualifierText = symbol[:dot+1]
		entries[n].hasImportPath = true
	}
	return entries, err
}
