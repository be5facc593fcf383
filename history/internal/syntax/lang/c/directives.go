package c

// Preprocessor directives never reach the parser. They are analyzed from their tokens.

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// isMacroName reports whether token i is the NAME of "#define NAME".
func isMacroName(t *lex.Tokens, i int) bool {
	if i < 2 || t.Kind(i) != lex.Word {
		return false
	}
	return startsDirective(t.List[i-2]) && t.Is(i-1, "define") && !t.StartsLine(i)
}

// isMacroParameter reports whether word i is inside the parentheses of "#define NAME(...)".
func isMacroParameter(t *lex.Tokens, i int) bool {
	enclosingBracket := int(t.List[i].Link)
	return t.IsAdjacent(enclosingBracket) && isMacroName(t, enclosingBracket-1)
}

// refineLabel derives the role and kind of the word at offset from the adjacent tokens, if label has none.
func refineLabel(t *lex.Tokens, offset int, label outline.Label) outline.Label {
	if label.Role != summary.Reference || label.Kind != "" {
		return label
	}
	i := t.FindIndex(offset)
	if t.Kind(i) != lex.Word || t.Start(i) != offset { // it is in a comment or a string
		return label
	}
	switch {
	case isMacroName(t, i):
		label.Role = summary.Defines
		label.Kind = summary.KindMacro
	case isMacroParameter(t, i):
		label.Role = summary.Defines
		label.Kind = summary.KindArgument
	case isLikelyCall(t, i):
		label.Kind = summary.KindCall
	}
	return label
}

// isPlainMember reports whether word follows "." or "->", so that it defines nothing, and refineLabel can determine
// whether it is called. That excludes "a.f<int>()" and "(a.f)()".
func isPlainMember(t *lex.Tokens, word int) bool {
	followsDot := t.Kind(word-1) == '.' && t.Kind(word-2) != '.'
	followsArrow := t.Kind(word-1) == '>' && t.Kind(word-2) == '-' && t.IsAdjacent(word-1)
	if !followsDot && !followsArrow {
		return false
	}
	switch t.Kind(word + 1) {
	case '(':
		return isLikelyCall(t, word)
	case ')':
		return t.Kind(word+2) != '('
	default:
		return !t.HasKind(word+1, "<#")
	}
}

func isLikelyCall(t *lex.Tokens, name int) bool {
	open := name + 1
	if t.Kind(open) != '(' || t.List[open].IsInDirective() != t.List[name].IsInDirective() {
		return false
	}
	if isCKeyword(t.Text(name)) || t.Is(name, "defined", "elif") {
		return false
	}
	// T is a type in "T (*f)(int)" and in "T (&a)[2]".
	isDeclarator := t.HasKind(open+1, "*&") && t.HasKind(t.GetMatch(open)+1, "([")
	return !isDeclarator
}

// collectMacros adds every #define to the outline.
func collectMacros(q *outline.Query) {
	t, selected := q.Tokens(), findRangeTokens(q)
	for i := selected.From; i < selected.To; i++ {
		if t.List[i].IsInDirective() && isMacroName(t, i) && q.MayAffectName(t.Start(i), t.End(i)) {
			parts := splitMacro(t, i)
			q.AddDefinition(summary.Definition{
				Name:      string(lex.ToUTF8(t.Text(i))),
				Kind:      summary.KindMacro,
				Role:      summary.Defines,
				NameStart: t.Start(i),
			}, parts, extract.Context{})
			if q.Summary != nil {
				describeMacro(q, parts)
			}
		}
	}
}

// findDirectiveEnd returns the index after the directive that contains token i.
func findDirectiveEnd(t *lex.Tokens, i int) int {
	end := i + 1
	for end < len(t.List) && t.List[end].IsInDirective() && !t.StartsLine(end) {
		end++
	}
	return end
}

func splitMacro(t *lex.Tokens, name int) extract.DefinitionParts {
	end := findDirectiveEnd(t, name)
	body := name + 1
	if t.Kind(body) == '(' && t.IsAdjacent(body) {
		body = t.SkipBrackets(body)
	}
	hashSign := name - 2
	return extract.DefinitionParts{
		Tokens:        t,
		Whole:         lex.TokenRange{From: hashSign, To: end},
		QualifiedName: lex.TokenRange{From: name, To: name + 1},
		Body:          lex.TokenRange{From: body, To: end},
	}
}

// parseImport parses the operand of "#include" or "import". A header in angle brackets gets the modifier "system".
func parseImport(t *lex.Tokens, target lex.TokenRange) summary.Import {
	var path []byte
	for i := target.From; i < target.To; i++ {
		path = append(path, t.Text(i)...)
	}
	imported := summary.Import{Path: string(lex.ToUTF8(bytes.Trim(path, `<>"`))), IsWildcard: true}
	if bytes.HasPrefix(path, []byte("<")) {
		imported.Modifiers = []string{"system"}
	}
	return imported
}

func startsDirective(token lex.Token) bool { return token.IsInDirective() && token.StartsLine() }
