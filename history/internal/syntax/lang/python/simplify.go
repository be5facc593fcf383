package python

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// simplifyPython returns substitutions for valid Python that the grammar cannot parse.
func simplifyPython(text string) (substitutions []extract.Substitution) {
	t := (&lex.File{Lang: lex.DetectByPath("a.py"), Text: []byte(text)}).Tokens()
	replace := func(start, end int, text string) {
		replaced := treesitter.Extent{Start: int32(start), End: int32(end)}
		substitutions = append(substitutions, extract.Substitution{Replaced: replaced, Text: text})
	}
	for i, token := range t.List {
		// The scanner treats a dedented line inside brackets as the end of a block.
		if token.StartsLine() && i > 0 && t.FindEnclosing(i) >= 0 {
			replace(t.End(i-1), t.Start(i), " ")
		}
		switch {
		case token.Kind == '=' && opensTypeParameters(t, t.FindEnclosing(i)):
			replace(t.Start(i), t.End(i), ":") // a default is read as one more bound
		case isUnpacking(t, i):
			replace(t.Start(i), t.End(i), "") // outside a call or a display, the grammar accepts only "*name"
		}
	}
	return substitutions
}

func opensTypeParameters(t *lex.Tokens, open int) bool {
	return t.Kind(open) == '[' && t.Kind(open-1) == lex.Word && t.Is(open-2, "def", "class", "type")
}

// isUnpacking reports whether a token is the star of "*(a, b)", "*[a]" or `*"ab"`.
func isUnpacking(t *lex.Tokens, i int) bool {
	startsOperand := t.HasKind(i-1, "([,=:") || t.Is(i-1, "return", "yield", "in")
	return t.Kind(i) == '*' && startsOperand && t.HasKind(i+1, `([{"`)
}
