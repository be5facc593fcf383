package ruby

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// simplifyRuby parenthesizes the body of each endless method "def say = puts a", as the grammar requires.
func simplifyRuby(text string) (substitutions []extract.Substitution) {
	t := lex.NewFile("a.rb", []byte(text)).Tokens()
	for i := 0; i < len(t.List); i++ {
		if !t.Is(i, "def") {
			continue
		}
		body := findEndlessBody(t, i)
		if body == 0 || body >= len(t.List) {
			continue
		}
		end := t.SkipBrackets(body)
		for end < len(t.List) && !endsCommand(t, end) {
			end = t.SkipBrackets(end)
		}
		substitutions = append(substitutions, extract.NewInsertion(t.Start(body), "("),
			extract.NewInsertion(t.End(end-1), ")"))
		i = end - 1
	}
	return substitutions
}

// findEndlessBody returns the token after the "=" of "def self.name(a) = body", or 0 for any other def.
func findEndlessBody(t *lex.Tokens, def int) int {
	i := def + 2
	for t.IsAdjacent(i) && t.Kind(i) != '(' && t.Kind(i) != ';' { // the rest of the name
		i++
	}
	if t.Kind(i) == '(' {
		i = t.SkipBrackets(i)
	}
	if t.Kind(i) != '=' {
		return 0
	}
	return i + 1
}

func endsCommand(t *lex.Tokens, i int) bool {
	if t.List[i].IsCloser() || t.Kind(i) == ';' {
		return true
	}
	return t.StartsLine(i) && t.Kind(i-1) != ',' && t.Kind(i) != '.'
}
