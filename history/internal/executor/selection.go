package executor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Selection selects occurrences. Its fields are documented at history.Selection.
type Selection struct {
	Symbols              []string
	IgnoreCase, AllRoles bool
	Paths                []string
	In, Kinds, Languages []string
	Of                   string
	Unsure, SkipLabels   bool
}

// ParsePathspec parses specs. An error that occurs later, while the result is matched, ends the query.
func (e *Execution) ParsePathspec(ctx context.Context, specs []string) (repo.Pathspec, error) {
	paths, err := e.Reader.Git.ParsePathspec(ctx, specs)
	if err != nil {
		return paths, fmt.Errorf("%w: %w", querylang.ErrPattern, err)
	}
	e.pathspecs = append(e.pathspecs, paths)
	return paths, nil
}

// newFinder parses s, and returns a finder of the occurrences that it selects.
func (e *Execution) newFinder(ctx context.Context, s Selection) (*occurrences.Finder, error) {
	symbols, err := querylang.ParseSymbols(s.Symbols, s.IgnoreCase)
	if err != nil {
		return nil, err
	}
	paths, err := e.ParsePathspec(ctx, s.Paths)
	if err != nil {
		return nil, err
	}
	filter, err := s.parseFilter()
	if err != nil {
		return nil, err
	}
	selection := occurrences.Selection{Symbols: symbols, AllRoles: s.AllRoles, Paths: paths, Filter: filter}
	return occurrences.NewFinder(e.Cache, selection), nil
}

func (s Selection) parseFilter() (filter occurrences.Filter, err error) {
	if filter.Kinds, err = parseChoices("kind", s.Kinds, summary.ListKinds); err != nil {
		return filter, err
	}
	if filter.Languages, err = parseChoices("language", s.Languages, ListLanguages); err != nil {
		return filter, err
	}
	if len(s.In) > 0 {
		if filter.Scopes, err = querylang.ParseSymbols(s.In, s.IgnoreCase); err != nil {
			return filter, err
		}
	}
	if filter.NeedsLabels() && !treesitter.CanParse {
		return filter, diagnostics.ErrNoParser
	}
	return filter, nil
}

// parseChoices converts values to type T. It fails for a value that listValid does not return.
func parseChoices[T ~string](noun string, values []string, listValid func() []T) (parsed []T, err error) {
	for _, value := range values {
		if !slices.Contains(listValid(), T(value)) {
			choices := strings.ReplaceAll(strings.Trim(fmt.Sprint(listValid()), "[]"), " ", ", ")
			return nil, fmt.Errorf("%w: unknown %s %q: choose from %s", querylang.ErrPattern, noun, value, choices)
		}
		parsed = append(parsed, T(value))
	}
	return parsed, nil
}

// ListLanguages returns the sorted names that Selection.Languages accepts.
func ListLanguages() []string { return slices.Sorted(slices.Values(lex.ListNames())) }

var changeKinds = []diff.Kind{diff.Added, diff.Removed, diff.Moved, diff.Edited}

// parseKinds is parseChoices for change kinds or aspects. It returns defaults if kinds is empty.
func parseKinds[T ~string](kinds []string, valid, defaults []T) ([]T, error) {
	if len(kinds) == 0 {
		return defaults, nil
	}
	return parseChoices("kind of change", kinds, func() []T { return valid })
}
