package c

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// skipAngles returns the index after the template brackets "<...>" that open at token i, or i if there are none. The
// lexer cannot match them, because "<" and ">" are also comparison and shift operators.
func skipAngles(t *lex.Tokens, i int, b *treesitter.Budget) int {
	if t.Kind(i) != '<' || startsLessOperator(t, i) {
		return i
	}
	depth := 1
	for next := i + 1; next < len(t.List) && b.TryCharge(1); next++ {
		switch token := t.List[next]; {
		case !token.IsActive():
		case token.IsOpener():
			next = t.SkipBrackets(next) - 1
		case token.IsCloser(), token.Kind == ';':
			return i
		case token.Kind == '<' && opensAngles(t, next):
			depth++
		case token.Kind == '>' && closesAngles(t, next):
			depth--
			if depth == 0 {
				return next + 1
			}
		}
	}
	return i
}

// startsLessOperator reports whether token i is the first "<" of "<<" or "<=".
func startsLessOperator(t *lex.Tokens, i int) bool {
	return t.HasKind(i+1, "<=") && t.IsAdjacent(i+1)
}

// opensAngles uses the surrounding white space to distinguish the "<" of "list<T>" from that of "N < 3".
func opensAngles(t *lex.Tokens, i int) bool {
	followsName := t.Kind(i-1) == lex.Word && !lex.IsDigit(t.Text(i - 1)[0])
	return followsName && !startsLessOperator(t, i) && (t.IsAdjacent(i) || t.IsAdjacent(i+1))
}

func closesAngles(t *lex.Tokens, i int) bool {
	endsArrow := t.Kind(i-1) == '-' && t.IsAdjacent(i)
	startsComparison := t.Kind(i+1) == '=' && t.IsAdjacent(i+1) && !t.IsAdjacent(i)
	return !endsArrow && !startsComparison
}

// skipAngles is the function skipAngles for statement-relative token indexes.
func (s *statement) skipAngles(k int) int {
	if s.getShape(k) != '<' {
		return k
	}
	return s.findIndex(skipAngles(s.tokens, s.indexes[k], s.budget))
}
