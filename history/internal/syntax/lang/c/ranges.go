package c

// A byte range of a C file can be summarized alone. Only the statements that overlap it are parsed, including the
// headers of all enclosing constructs, plus the using statements that it may depend on. For the x of
//
//	void f(int a) { int b; if (a) { g(); x(); } }
//
// the summary has f, a and three scopes, but not b.

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
)

// overlapsRange reports whether the offsets [start, end) overlap q.ByteRange. It is true if that is nil.
func overlapsRange(q *outline.Query, start, end int) bool {
	return q.ByteRange == nil || start < q.ByteRange.End && q.ByteRange.Start < end
}

// findRangeTokens returns the tokens of q.ByteRange, extended to whole directives, or all tokens if it is nil.
func findRangeTokens(q *outline.Query) lex.TokenRange {
	t := q.Tokens()
	if q.ByteRange == nil {
		return lex.TokenRange{To: len(t.List)}
	}
	selected := lex.TokenRange{From: t.FindIndex(q.ByteRange.Start),
		To: min(t.FindIndex(q.ByteRange.End)+1, len(t.List))}
	for selected.From > 0 && selected.From < selected.To && t.List[selected.From].IsInDirective() &&
		!t.StartsLine(selected.From) {
		selected.From--
	}
	selected.To = findDirectiveEnd(t, selected.To-1)
	return selected
}

// isOutsideRange reports whether tokens are irrelevant to the query's byte range.
func (w *walker) isOutsideRange(tokens lex.TokenRange) bool {
	q := w.query
	if q.ByteRange == nil {
		return false
	}
	overlaps := overlapsRange(q, w.tokens.Start(tokens.From), w.tokens.End(tokens.To-1))
	return !overlaps && !w.branches.hasPending(tokens.To)
}

// isRequiredUsing reports whether token first starts a using statement that every later range needs. It excludes
// single-name declarations at namespace level, which are looked up by name, since a file may have hundreds.
func (w *walker) isRequiredUsing(first int, enclosing extract.Context) bool {
	t := w.tokens
	if !t.Is(first, "using") || t.Kind(first+2) == '=' {
		return false
	}
	return enclosing.Construct != extract.InFile || t.Is(first+1, "namespace", "enum")
}

// isPastRange reports whether token i is after the query's byte range and all required windows. It is false in a class,
// where later members are as relevant as earlier ones.
func (w *walker) isPastRange(i int, enclosing extract.Context) bool {
	byteRange := w.query.ByteRange
	if byteRange == nil || enclosing.Construct == extract.InClass {
		return false
	}
	return w.tokens.Start(i) >= byteRange.End && len(w.branches.pending)+len(w.branches.awaitingWindow) == 0
}
