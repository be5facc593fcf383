package occurrences

import (
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Filter selects occurrences by label and language. The zero value matches all. It applies wherever qualifiers do.
type Filter struct {
	// Scopes, if not nil, lists the accepted enclosing functions.
	Scopes *querylang.Symbols
	// Kinds and Languages, if not empty, list the accepted values.
	Kinds     []summary.Kind
	Languages []string
}

// NeedsLabels reports whether applying f requires parsing files.
func (f Filter) NeedsLabels() bool { return f.Scopes != nil || len(f.Kinds) > 0 }

func (f Filter) isEmpty() bool { return !f.NeedsLabels() && len(f.Languages) == 0 }

func (f Filter) matches(o *Occurrence) bool {
	if !f.matchesLanguage(o.File.Version.Path, o.File.Source.Lang) {
		return false
	}
	if !f.NeedsLabels() {
		return true
	}
	label := o.Label()
	if len(f.Kinds) > 0 && (o.Role != lex.Code || !slices.Contains(f.Kinds, label.Kind)) {
		return false
	}
	if f.Scopes == nil {
		return true
	}
	return label.Scope != "" && len(f.Scopes.MatchQualifiers(label.Scope, nil, strings.Split(label.Container, "."))) > 0
}

// mayMatchPath reports whether a file at the path file could be in one of f.Languages.
func (f Filter) mayMatchPath(file string) bool {
	if len(f.Languages) == 0 {
		return true
	}
	lang := lex.DetectByPath(file)
	return lang == nil || f.matchesLanguage(file, lang)
}

// matchesLanguage accepts a .h file as both C and C++, like the type field of a search.
func (f Filter) matchesLanguage(file string, lang *lex.Language) bool {
	if len(f.Languages) == 0 || slices.Contains(f.Languages, lang.Name) {
		return true
	}
	return slices.Contains(f.Languages, "c") && strings.EqualFold(path.Ext(file), ".h")
}
