package php

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewritePHP masks PHP syntax that the grammar does not support.
func rewritePHP(t *lex.Tokens, text []byte) {
	for i := 0; i < len(t.List); i++ {
		switch {
		case t.Kind(i) == '|' && t.Kind(i+1) == '>': // the pipe operator
			extract.BlankTokens(t, text, i+1, i+2)
		case t.Kind(i) == ',' && t.Kind(i+1) == '}' && t.Kind(t.GetMatch(i+1)-1) == '\\': // use A\{B, C,};
			extract.BlankTokens(t, text, i, i+1)
		case t.Is(i, "__construct") && t.Kind(i+1) == '(' && t.Is(i-1, "function"):
			rewritePromotions(t, text, i+1)
		}
	}
}

// rewritePromotions reduces the modifiers of each constructor parameter to at most "public". The grammar requires
// one leading visibility, and rejects both "public private(set)" and a lone "readonly".
func rewritePromotions(t *lex.Tokens, text []byte, open int) {
	for i := open + 1; i < t.GetMatch(open); i = t.SkipBrackets(i) {
		if !t.HasKind(i-1, "(,]") {
			continue
		}
		end := i
		for t.Is(end, phpModifiers...) {
			end++
			if t.Kind(end) == '(' && t.Is(end+1, "set") {
				end = t.SkipBrackets(end)
			}
		}
		extract.BlankTokens(t, text, i, end)
		for word := i; word < end; word++ {
			if len(t.Text(word)) >= len("public") {
				copy(text[t.Start(word):], "public")
				break
			}
		}
	}
}

// findHeaderStart moves first back over a "final" that rewritePromotions masked.
func findHeaderStart(t *lex.Tokens, first int) int {
	if t.Is(first-1, "final") && t.Kind(first-2) != '$' {
		return first - 1
	}
	return first
}
