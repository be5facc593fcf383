package java

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewriteJava masks Java syntax that is newer than the grammar.
func rewriteJava(t *lex.Tokens, text []byte) {
	for i := 0; i < len(t.List); i++ {
		switch {
		case t.Kind(i) == '@':
			next := skipAnnotations(t, i)
			// The grammar supports neither "T @A ... rest" nor "catch (E | @A F e)".
			if t.Kind(next) == '.' || t.Kind(i-1) == '|' {
				extract.BlankTokens(t, text, i, next)
			}
			i = max(i, next-1)
		case t.Kind(i) != lex.Word:
		case t.Is(i, "this", "super"):
			// The grammar requires a constructor call to be the first statement, but allows a method call anywhere.
			if t.Kind(i+1) == '(' && t.HasKind(i-1, ";}.") {
				extract.MaskKeyword(t, text, i)
			}
		case t.Is(i, "case"):
			rewriteCase(t, text, i+1)
		case t.Is(i, "instanceof"):
			rewritePattern(t, text, i+1)
		case t.Is(i, "import"):
			if t.Is(i+1, "module") && t.Kind(i+2) == lex.Word {
				extract.BlankTokens(t, text, i+1, i+2)
			}
		}
	}
}

// skipAnnotations returns the index after the annotations "@a.B(...)" that start at token i.
func skipAnnotations(t *lex.Tokens, i int) int {
	for t.Kind(i) == '@' && t.Kind(i+1) == lex.Word {
		i = skipName(t, i+1)
		if t.Kind(i) == '(' {
			i = t.SkipBrackets(i)
		}
	}
	return i
}

// skipName returns the index after "a.b.C".
func skipName(t *lex.Tokens, first int) int {
	i := first + 1
	for t.Kind(i) == '.' && t.Kind(i+1) == lex.Word {
		i += 2
	}
	return i
}

// skipType returns the index after "a.B<C, D>[]".
func skipType(t *lex.Tokens, first int) int {
	i := skipName(t, first)
	for depth := 0; t.Kind(i) == '<' || depth > 0 && isInTypeArguments(t, i); i++ {
		switch t.Kind(i) {
		case '<':
			depth++
		case '>':
			depth--
		}
	}
	for t.Kind(i) == '[' && t.Kind(i+1) == ']' {
		i += 2
	}
	return i
}

func isInTypeArguments(t *lex.Tokens, i int) bool {
	isWord := t.Kind(i) == lex.Word && !t.Is(i, "case", "instanceof")
	return isWord || t.HasKind(i, ">,.?[]@")
}

// rewriteCase keeps only the first pattern of "case A _, B _". The others cannot bind names.
func rewriteCase(t *lex.Tokens, text []byte, first int) {
	comma, isPattern := rewritePattern(t, text, first)
	next := comma
	for isPattern && t.Kind(next) == ',' {
		next, isPattern = rewritePattern(t, text, next+1)
	}
	if isPattern {
		extract.BlankTokens(t, text, comma, next)
	}
}

// rewritePattern rewrites "a.B(final @C var d)" to "a_B(var d)", since the grammar supports neither modifiers nor
// qualified record names in patterns. It returns the index after the pattern, and whether one starts at first.
func rewritePattern(t *lex.Tokens, text []byte, first int) (next int, isPattern bool) {
	next = rewritePatternType(t, text, first)
	if t.Kind(next) != '(' {
		return next + 1, next > first && t.Kind(next) == lex.Word
	}
	// The components of a record follow each "(" and ",".
	end := t.GetMatch(next)
	for i := next; i < end && !t.Is(i, "case", "instanceof"); {
		if t.HasKind(i, "(,") {
			i = rewritePatternType(t, text, i+1)
		} else {
			i++
		}
	}
	return end + 1, next > first && end > next
}

// rewritePatternType rewrites the pattern prefix at first, and returns the index after its type.
func rewritePatternType(t *lex.Tokens, text []byte, first int) int {
	name := skipAnnotations(t, first)
	if t.Is(name, "final") {
		name = skipAnnotations(t, name+1)
	}
	if t.Kind(name) != lex.Word {
		return first
	}
	extract.BlankTokens(t, text, first, name)
	next := skipType(t, name)
	if t.Kind(next) != '(' {
		return next
	}
	for dot := name + 1; t.Kind(dot) == '.'; dot += 2 {
		extract.FillBytes(text, t.End(dot-1), t.Start(dot+1), '_')
	}
	return next
}
