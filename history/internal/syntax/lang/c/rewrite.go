package c

// The parsers silently misparse some newer syntax and Qt extensions. For example, the C parser reads "auto v = f(x);"
// as a prototype of f. Such tokens are replaced with supported syntax: "_t v = f(x);".

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// replacement is text that the parser receives instead of a token range. Its first and last bytes map to those of the
// range, so a node that covers it covers the original tokens.
type replacement struct {
	last int // the file index of the last replaced token
	text string
}

const (
	// placeholderName replaces a type or an expression.
	placeholderName = "_t"
	// selfMarker replaces the "this" of "void f(this K &self)". No real parameter can be mutable.
	selfMarker = "mutable"
)

// replaceTokens substitutes text for the statement's tokens [from, to).
func (s *statement) replaceTokens(from, to int, text string) {
	if from >= to {
		return
	}
	if s.replacements == nil {
		s.replacements = map[int]replacement{}
	}
	for k := from; k < to; k++ {
		delete(s.replacements, s.indexes[k])
	}
	s.blankRange(from, to, blankAsIgnored)
	s.replacements[s.indexes[from]] = replacement{last: s.indexes[to-1], text: text}
}

func isCpp(t *lex.Tokens) bool { return t.File.Lang.Name == "cpp" }

func (s *statement) rewriteSyntax() {
	for k := range s.indexes {
		if s.blanked[k] != notBlanked || s.getShape(k) != lex.Word {
			continue
		}
		switch string(s.getWord(k)) {
		case "auto":
			if !isCpp(s.tokens) && s.infersType(k) {
				s.replaceTokens(k, k+1, placeholderName)
			}
		case "typeof", "typeof_unqual", "__typeof__", "__typeof", "_Atomic", "_BitInt":
			if s.getShape(k+1) == '(' {
				s.replaceType(k, s.skipCall(k))
			}
		case "_Complex", "_Imaginary":
			s.replaceType(k, k+1)
		case "this":
			if s.isExplicitThis(k) {
				s.replaceTokens(k, k+1, selfMarker)
			}
		case "using":
			s.rewriteAlias(k)
		case "consteval":
			s.rewriteIfConsteval(k)
		case "emit", "Q_EMIT":
			if s.isQtEmit(k) {
				s.blankRange(k, k+1, blankAsIgnored)
			}
		case "foreach", "Q_FOREACH":
			s.rewriteForeach(k)
		default:
			if s.getShape(k+1) == '(' && s.getClass(k) == primitiveWord {
				s.unwrapName(k + 1)
			}
			if s.getShape(k+1) == ':' { // int K::*member;
				s.replaceTokens(k, s.skipMemberPointer(k), "**")
			}
		}
	}
}

// unwrapName blanks the first parentheses of "int (f)(S *s);", which the C++ parser would read as a call.
func (s *statement) unwrapName(open int) {
	closer := open + 2
	if s.getClass(open+1) == nameWord && s.getShape(closer) == ')' && s.getShape(closer+1) == '(' {
		s.blankRange(open, open+1, blankAsIgnored)
		s.blankRange(closer, closer+1, blankAsIgnored)
	}
}

// infersType distinguishes the auto of "auto v = 1;" from the storage class in "auto int v;".
func (s *statement) infersType(k int) bool {
	name := k + 1
	for s.getShape(name) == '*' || s.getClass(name) == qualifierWord {
		name++
	}
	return s.getClass(name) == nameWord && s.getShape(name+1) == '='
}

// replaceType replaces [from, to) and the adjacent type keywords, as in "unsigned _BitInt(8)", with a placeholder.
func (s *statement) replaceType(from, to int) {
	for s.getClass(from-1) == primitiveWord && s.blanked[from-1] == notBlanked {
		from--
	}
	for s.getClass(to) == primitiveWord {
		to++
	}
	s.replaceTokens(from, to, placeholderName)
}

func (s *statement) isExplicitThis(k int) bool {
	startsList := s.getShape(k-1) == '(' && s.is(k, "this")
	return startsList && isCpp(s.tokens) && s.getClass(k+1) != otherToken
}

// skipMemberPointer returns the token after "a::K::*", or k if none starts there.
func (s *statement) skipMemberPointer(k int) int {
	for next := k; s.getClass(next) == nameWord && s.budget.TryCharge(1); {
		next = s.skipAngles(next + 1)
		if !s.isDoubleColon(next) {
			break
		}
		next += len("::")
		if s.getShape(next) == '*' {
			return next + 1
		}
	}
	return k
}

func (s *statement) isDoubleColon(k int) bool { return s.getShape(k) == ':' && s.getShape(k+1) == ':' }

// rewriteIfConsteval gives "if consteval" and "if !consteval" a condition.
func (s *statement) rewriteIfConsteval(k int) {
	first := k
	if s.getShape(k-1) == '!' {
		first--
	}
	if s.is(first-1, "if") {
		s.replaceTokens(first, k+1, "(1)")
	}
}

// rewriteAlias blanks the macro of "using V = W *nullable;", which the C parser would read as a multiplication.
func (s *statement) rewriteAlias(k int) {
	last := len(s.indexes) - len("w;")
	isAlias := isCpp(s.tokens) && s.getShape(k+2) == '='
	if isAlias && s.getClass(last) == nameWord && lex.IsOneOf(s.getShape(last-1), "*&") {
		s.blankRange(last, last+1, blankAsIgnored)
	}
}

// isQtEmit distinguishes the first word of "emit changed(1);" from a type of that name.
func (s *statement) isQtEmit(k int) bool {
	startsStatement := k == 0 || s.getShape(k-1) == ')' || s.is(k-1, "else")
	return startsStatement && isCpp(s.tokens) && s.getClass(k+1) == nameWord && lex.IsOneOf(s.getShape(k+2), "(-.:")
}

// rewriteForeach rewrites Qt's "foreach (T x, list)" as a range-based for loop.
func (s *statement) rewriteForeach(k int) {
	if comma := findForeachComma(s.tokens, s.indexes[k], s.budget); comma > 0 {
		s.replaceTokens(k, k+1, "for")
		s.replaceTokens(s.findIndex(comma), s.findIndex(comma)+1, ":")
	}
}

// findForeachComma returns the comma of a "foreach (T x, list)" that starts at token i, or 0 if none does.
func findForeachComma(t *lex.Tokens, i int, b *treesitter.Budget) int {
	if !t.Is(i, "foreach", "Q_FOREACH") || t.Kind(i+1) != '(' || !isCpp(t) {
		return 0
	}
	for comma := i + 2; comma < t.GetMatch(i+1) && b.TryCharge(1); comma++ {
		if t.Kind(comma) == ',' && int(t.List[comma].Link) == i+1 && t.List[comma].IsActive() {
			if t.Kind(comma-1) == lex.Word && t.HasKind(comma-2, "w*&>") {
				return comma
			}
			break
		}
	}
	return 0
}
