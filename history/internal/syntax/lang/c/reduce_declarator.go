package c

// These reducer methods (reduce.go) handle a declarator: its pointers, parameters and suffixes.

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// skipPointer returns the token after one "*", "&" or "K::*", or after a dot of "...". Otherwise it returns k.
func (r *reducer) skipPointer(k int) int {
	isPack := r.s.getShape(k) == '.' && r.depth > 0
	if lex.IsOneOf(r.s.getShape(k), "*&") || isPack {
		return k + 1
	}
	return r.s.skipMemberPointer(k)
}

// opensDeclarator reports whether open is the first parenthesis of "(*f)(int)" or "(WINAPI *f)(int)". If followsType is
// set, that of "(f)(int)" qualifies too.
func (r *reducer) opensDeclarator(open int, followsType bool) bool {
	s := r.s
	if s.getShape(open) != '(' || !lex.IsOneOf(s.getShape(s.matchBracket(open)+1), "([") {
		return false
	}
	first := open + 1
	if s.isMacro(first) && s.getShape(first+1) != ')' {
		first++
	}
	isPointer := lex.IsOneOf(s.getShape(first), "*&") || s.skipMemberPointer(first) > first
	return isPointer || followsType && s.matchBracket(open) == first+1
}

// reduceDeclarator reduces "*const name[2]" or "(*name)(int)".
func (r *reducer) reduceDeclarator(k int) int {
	s := r.s
	candidates, k := r.readCandidates(k, 0)
	for r.skipPointer(k) > k {
		r.blankCandidates(candidates)
		candidates, k = r.readCandidates(r.skipPointer(k), 0)
	}
	if s.getShape(k) == '(' && (len(candidates) == 0 || r.opensDeclarator(k, false)) {
		r.blankCandidates(candidates)
		return r.reduceSuffixes(r.reduceNestedDeclarator(k))
	}
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(each candidate) bool { return each.isType }) {
		return noMatch
	}
	r.keepOneName(candidates)
	// *p GUARDED_BY(m)
	if last := candidates[len(candidates)-1]; s.getShape(k) == '(' && s.blanked[last.from] == blankAsAttribute {
		s.blankRange(k, s.matchBracket(k)+1, blankAsAttribute)
		k = s.matchBracket(k) + 1
	}
	return r.reduceSuffixes(k)
}

// reduceNestedDeclarator reduces a declarator in parentheses.
func (r *reducer) reduceNestedDeclarator(open int) int {
	if r.depth >= maxReducedDepth {
		return noMatch
	}
	r.depth++
	end := r.reduceDeclarator(open + 1)
	r.depth--
	if end != r.s.matchBracket(open) {
		return noMatch
	}
	return end + 1
}

// reduceSuffixes reduces the array sizes, parameters and attributes after a name.
func (r *reducer) reduceSuffixes(k int) int {
	s := r.s
	for s.budget.TryCharge(1) {
		switch shape := s.getShape(k); {
		case lex.IsOneOf(shape, "([") && s.matchBracket(k) == k:
			return noMatch
		case shape == '[':
			s.blankRange(k+1, s.matchBracket(k), blankAsIgnored)
			k = s.matchBracket(k) + 1
		case shape == '(':
			k = r.reduceQualifiers(r.reduceParameters(k))
		case s.is(k, "asm"), s.isMacro(k), s.isTrailingAttribute(k):
			s.blankRange(k, s.skipCall(k), blankAsAttribute)
			k = s.skipCall(k)
		default:
			return k
		}
	}
	return noMatch
}

// isTrailingAttribute reports whether k is the last word of "f(void) hidden;", a macro regardless of its spelling.
func (s *statement) isTrailingAttribute(k int) bool {
	return s.getClass(k) == nameWord && lex.IsOneOf(s.getShape(k-1), ")]") && lex.IsOneOf(s.getShape(k+1), ";={")
}

// reduceParameters reduces a function's parameters, or blanks the arguments of an object's constructor.
func (r *reducer) reduceParameters(open int) int {
	s := r.s
	closer := s.matchBracket(open)
	if r.depth >= maxReducedDepth {
		return noMatch
	}
	isCall := r.enclosing.Construct == extract.InBody
	s.forEachItem(open+1, closer, func(from, _ int) {
		isLiteral := s.getShape(from) == lex.Literal || s.isNumber(from)
		isCall = isCall || isLiteral || lex.IsOneOf(s.getShape(from), "[{&*-")
	})
	if !isCall {
		s.forEachItem(open+1, closer, r.reduceParameter)
	} else if !r.tryKeepLambda(open, closer) {
		s.blankRange(open, closer+1, blankAsIgnored)
	}
	return closer + 1
}

func (r *reducer) reduceParameter(from, to int) {
	s := r.s
	if s.getShape(from) == '.' {
		return
	}
	equals := s.findToken(from, to, "=")
	r.depth++
	defer func() { r.depth-- }()
	if r.reduceTypeAndDeclarator(from) != equals { // it has no name
		s.replaceTokens(from, equals, placeholderName)
	}
	r.reduceValue(equals+1, to)
}

// reduceQualifiers reduces the tokens after a parameter list. The parser needs only the trailing return type.
func (r *reducer) reduceQualifiers(k int) int {
	s := r.s
	for s.budget.TryCharge(1) {
		end := k + 1
		switch {
		case s.is(k, "const", "volatile", "override", "final"), s.getShape(k) == '&':
			s.blankRange(k, end, blankAsIgnored)
		case s.is(k, "noexcept", "throw"):
			end = s.skipCall(k)
			s.blankRange(k, end, blankAsIgnored)
		case s.isMacro(k):
			end = r.blankTrailingMacros(k)
		case s.getShape(k) == '-' && s.getShape(k+1) == '>':
			end = r.reduceTrailingReturn(k + len("->"))
		case s.is(k, "requires"):
			end = s.skipConstraint(k + 1)
			s.blankRange(k, end, blankAsIgnored)
		default:
			return k
		}
		k = end
	}
	return noMatch
}

func (r *reducer) reduceTrailingReturn(from int) int {
	s := r.s
	to := s.findToken(from, len(s.indexes), "{;=),")
	for k := from; k < to; k++ {
		if s.is(k, "requires", "override", "final") {
			to = k
		}
	}
	s.replaceTokens(from, to, placeholderName)
	return to
}

// reduceTail reduces what follows a declarator: an initializer, a bit-field width, or a constructor or function body.
func (r *reducer) reduceTail(k int) int {
	s := r.s
	end := len(s.indexes)
	switch {
	case s.is(k, "try"):
		return end
	case s.getShape(k) == '=' && (s.is(k+1, "default", "delete") || s.is(k+1, "0") && s.getShape(k+2) == ';'):
		s.blankRange(k+2, s.skipCall(k+1), blankAsIgnored) // = delete("why")
		if r.enclosing.Construct != extract.InClass {      // the parser supports deletion only for methods
			s.blankRange(k, k+2, blankAsIgnored)
		}
		return s.skipCall(k + 1)
	case s.getShape(k) == '=':
		return r.reduceValue(k+1, s.findToken(k, end, ",;"))
	case s.getShape(k) == '{':
		return s.matchBracket(k) + 1
	case s.getShape(k) != ':':
		return k
	}
	body := end - len("{}")
	if s.getShape(end-1) == ';' {
		body--
	}
	if s.getShape(body) != '{' || s.isNumber(k+1) {
		return r.reduceValue(k+1, s.findToken(k, end, ",;"))
	}
	if !r.tryKeepLambda(k, body) {
		s.replaceTokens(k, body, ": "+placeholderName+"()")
	}
	return body + len("{}")
}
