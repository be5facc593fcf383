package executor

import (
	"context"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
)

// parseBlameLines validates q.Lines, and returns them with paths relative to the root.
func (e *Execution) parseBlameLines(q BlameQuery) ([]occurrences.LineRange, error) {
	if len(q.Lines) > 0 && len(q.Symbols)+len(q.Paths) > 0 {
		return nil, fmt.Errorf("%w: Lines cannot be combined with Symbols or Paths", querylang.ErrPattern)
	}
	var ranges []occurrences.LineRange
	for _, lines := range q.Lines {
		path, err := e.Reader.Git.MakeRootRelative(lines.Path)
		if err != nil {
			return nil, fmt.Errorf("%w %q: %w", querylang.ErrPattern, lines.Path, err)
		}
		if lines.From < 1 || lines.To < lines.From {
			return nil, fmt.Errorf("%w: invalid line range %s:%d-%d", querylang.ErrPattern, path, lines.From, lines.To)
		}
		ranges = append(ranges, occurrences.LineRange{Path: path, From: lines.From, To: lines.To})
	}
	return ranges, nil
}

// newBlameRequest returns the request for q. It returns nil if ranges is not empty and contains no symbol.
func (e *Execution) newBlameRequest(
	ctx context.Context, q BlameQuery, snap snapshot.Snapshot, ranges []occurrences.LineRange,
) (*request, error) {
	if len(ranges) == 0 {
		return e.newRequest(ctx, q.Selection)
	}
	selection := q.Selection
	selection.IgnoreCase = false
	for _, lines := range ranges {
		words, err := e.findLineSymbols(ctx, snap, lines, q.AllRoles)
		if err != nil {
			return nil, err
		}
		selection.Symbols = append(selection.Symbols, words...)
		selection.Paths = append(selection.Paths, ":(top,literal)"+lines.Path)
	}
	if len(selection.Symbols) == 0 {
		return nil, nil
	}
	slices.Sort(selection.Symbols)
	selection.Symbols = slices.Compact(selection.Symbols)
	return e.newRequest(ctx, selection)
}

// findLineSymbols checks that lines exist in snap, and returns the symbols on them.
func (e *Execution) findLineSymbols(
	ctx context.Context, snap snapshot.Snapshot, lines occurrences.LineRange, allRoles bool,
) ([]string, error) {
	version, err := e.findVersion(ctx, snap, lines.Path)
	if err != nil {
		return nil, err
	}
	text, err := e.Cache.ReadFile(version)
	if text == nil {
		return nil, err
	}
	if lineCount := occurrences.CountLines(text.Text); lines.To > lineCount {
		return nil, fmt.Errorf("%s: line %d is %w: the last line is %d", lines.Path, lines.To, ErrNotFound, lineCount)
	}
	words := occurrences.ListWords(text, lines, allRoles)
	if len(words) == 0 {
		e.report.AddNotice("%s:%d-%d contains only keywords, comments, literals or punctuation", lines.Path,
			lines.From, lines.To)
	}
	return words, nil
}
