package javascript

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// simplifyType simplifies the type at token first. Only object types remain, since they have members: "Base<?T> & {a:
// ?T}" becomes "T & {a: T} & T". endsAtArrow is true for the result type of an arrow function.
func (s *simplifier) simplifyType(first int, endsAtArrow bool) int {
	t := s.t
	end := s.findTypeEnd(first, endsAtArrow)
	if end <= first+1 {
		return end
	}
	if t.Kind(first) == '{' && t.GetMatch(first) == end-1 {
		return s.simplifyBrackets(first, inTypeMembers)
	}
	rewrittenEnd := first
	operator := "" // between the last object type and what follows it
	for i := first; i < end; i = t.SkipBrackets(i) {
		if t.Kind(i) != '{' {
			continue
		}
		placeholder := operator + "T"
		operator = " | "
		if t.Kind(i-1) == '&' || t.Kind(t.SkipBrackets(i)) == '&' {
			operator = " & "
		}
		s.replaceTokens(rewrittenEnd, i, placeholder+operator)
		rewrittenEnd = s.simplifyBrackets(i, inTypeMembers)
	}
	return s.replaceTokens(rewrittenEnd, end, operator+"T")
}

// simplifyGenerics simplifies the type parameter or type argument list that starts at token open.
func (s *simplifier) simplifyGenerics(open int) int {
	t := s.t
	closer := s.angles[open]
	if closer == open+1 { // Flow's "List<>"
		return s.replaceTokens(open, closer+1, "")
	}
	i := open + 1
	for i < closer {
		for s.isVariance(i) {
			i = s.replaceTokens(i, i+1, "")
		}
		if t.Kind(i) != lex.Word || !t.Is(i+1, ":", "extends", "=") {
			i = s.simplifyType(i, false)
		} else {
			i++
		}
		for t.Is(i, ":", "extends", "=") {
			i = s.simplifyType(i+1, false)
		}
		i = max(i, s.skipListItem(i, closer))
	}
	return max(i, closer+1)
}

// isVariance reports whether a token qualifies the type parameter after it.
func (s *simplifier) isVariance(i int) bool {
	t := s.t
	return t.Is(i, "+", "-", "in", "out", "const") && t.Kind(i+1) == lex.Word && !t.Is(i+1, "extends")
}

// findTypeEnd returns the token after the type that starts at first, or first if none does.
func (s *simplifier) findTypeEnd(first int, endsAtArrow bool) int {
	t := s.t
	end := first
	conditions := 0 // the number of "extends" whose colon is still ahead
	for next := first; ; {
		operand := s.skipTypePrefixes(next)
		operandEnd := s.skipTypeOperand(operand)
		if operandEnd == operand {
			return end
		}
		end = s.skipTypeSuffixes(operandEnd)
		next = end + 1
		switch {
		case s.isTypeOperator(end):
		case isFatArrow(t, end) && (!endsAtArrow || s.isParameterList(operand)):
			next++
		case t.Is(end, "extends") && t.IsOnSameLine(end):
			conditions++
		case conditions > 0 && t.Kind(end) == '?':
		case conditions > 0 && t.Kind(end) == ':':
			conditions--
		default:
			return end
		}
	}
}

// isTypeOperator reports whether a token is an operator between two types.
func (s *simplifier) isTypeOperator(i int) bool {
	t := s.t
	if t.HasKind(i, "|&") {
		return !t.HasKind(i+1, "|&}") // not a "||" after a cast, nor the end of Flow's "{| |}"
	}
	return t.Is(i, "is", "renders") && t.IsOnSameLine(i)
}

// isParameterList reports whether token open starts the "(a: A)" of a function type, not a parenthesized type.
func (s *simplifier) isParameterList(open int) bool {
	t := s.t
	startsWithName := t.Kind(open+1) == lex.Word && t.HasKind(open+2, ":?,")
	return t.Kind(open) == '(' && (startsWithName || t.HasKind(open+1, ")."))
}

func (s *simplifier) skipTypePrefixes(i int) int {
	t := s.t
	for {
		isOperator := t.Is(i, "typeof", "keyof", "readonly", "infer", "unique", "asserts", "implies", "renders",
			"new", "abstract", "interface")
		switch {
		case t.HasKind(i, "?|&-%"), isOperator && t.HasKind(i+1, `w"([{<?`):
			i++
		case t.Kind(i) == '<' && s.angles[i] > 0:
			i = s.angles[i] + 1
		default:
			return i
		}
	}
}

func (s *simplifier) skipTypeOperand(i int) int {
	t := s.t
	switch t.Kind(i) {
	case lex.Word:
		if t.Is(i, "import", "component", "hook", "checks") && t.Kind(i+1) == '(' {
			return t.SkipBrackets(i + 1)
		}
		return i + 1
	case '*':
		return i + 1
	case lex.Literal:
		return s.skipLiteralType(i)
	case '(', '[', '{':
		return max(i, t.GetMatch(i)+1)
	}
	return i
}

// skipLiteralType returns the token after a string, or after all the parts of a template such as `a${B}c`.
func (s *simplifier) skipLiteralType(i int) int {
	open := 0 // the number of unclosed "${"
	for ; i < len(s.t.List); i++ {
		if s.t.Kind(i) != lex.Literal {
			continue
		}
		text := s.t.Text(i)
		if text[0] == '}' {
			open--
		}
		if bytes.HasSuffix(text, []byte("${")) {
			open++
		}
		if open <= 0 {
			return i + 1
		}
	}
	return i
}

func (s *simplifier) skipTypeSuffixes(i int) int {
	t := s.t
	for t.IsOnSameLine(i) {
		switch kind := t.Kind(i); {
		case kind == '<' && s.angles[i] > 0:
			i = s.angles[i] + 1
		case kind == '[':
			i = t.SkipBrackets(i)
		case kind == '.' && t.Kind(i+1) == lex.Word, kind == '?' && t.Kind(i+1) == '.':
			i += 2
		case kind == '%' && t.Is(i+1, "checks"):
			i = s.skipTypeOperand(i + 1)
		default:
			return i
		}
	}
	return i
}
