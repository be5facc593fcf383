package outline

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// declarationFilter selects the parts of a file that a query needs. It affects only performance, never results.
type declarationFilter struct {
	query  *Query
	tokens *lex.Tokens
	rules  *SplitRules
	// requiredOffsets are the sorted offsets that are needed even inside a function.
	requiredOffsets []int
}

func newDeclarationFilter(q *Query, sp DeclarationSplitter) declarationFilter {
	f := declarationFilter{query: q, tokens: sp.Tokens, rules: sp.rules}
	if sp.rules.FindRequiredOffsets != nil {
		f.requiredOffsets = sp.rules.FindRequiredOffsets(sp.Tokens, q.Outline != nil)
	}
	if q.Outline != nil { // Only a parse shows whether an unmatched bracket is a syntax error.
		for _, unmatched := range sp.Nesting.unmatched {
			f.requiredOffsets = append(f.requiredOffsets, sp.Tokens.Start(unmatched))
		}
	}
	slices.Sort(f.requiredOffsets)
	return f
}

func hasOffset(offsets []int, start, end int) bool {
	n, _ := slices.BinarySearch(offsets, start)
	return n < len(offsets) && offsets[n] < end
}

// includesRange reports whether the query needs tokens, which are inside a function if isLocal is set.
func (f declarationFilter) includesRange(tokens lex.TokenRange, isLocal bool) bool {
	q := f.query
	start, end := f.tokens.Start(tokens.From), f.tokens.End(tokens.To-1)
	if q.HasTarget(start, end) {
		return true
	}
	if !q.MayAffectName(start, end) {
		return false
	}
	return q.Outline != nil && !isLocal || hasOffset(f.requiredOffsets, start, end)
}

// includesDeclaration is like includesRange, but is also true for a directive that affects other declarations.
func (f declarationFilter) includesDeclaration(sp DeclarationSplitter, declaration lex.TokenRange, isLocal bool) bool {
	t, first := f.tokens, declaration.From
	if f.includesRange(declaration, isLocal) || f.rules.LabelDirectives.ContainsToken(t, first) {
		return true
	}
	if f.query.Outline == nil || isLocal || !f.rules.OutlineDirectives.ContainsToken(t, first) {
		return false
	}
	// The "export" of "export function f() { }" affects only f.
	return !sp.hasKeywordAfterPrefix(first) || t.Is(first+1, "default")
}
