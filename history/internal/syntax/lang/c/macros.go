package c

// Macros are not expanded, and the parser rejects "EXPORT int f(void) NOTHROW;", so attribute macros are blanked first.
// They are recognized by spelling and position, never by name. This file blanks those in positions where no type or
// name is valid. candidates.go then blanks those that leave a declaration with more than one type and one name.

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func (s *statement) blankMacros(enclosing extract.Context) {
	if s.blankFunctionMacro(enclosing) {
		return
	}
	s.blankAttributes(enclosing)
	for k := 0; k < len(s.indexes); {
		k = max(s.blankExcess(k), k+1)
	}
}

// blankFunctionMacro rewrites "TEST(a, b) {" as a function without parameters, and reports whether it did.
func (s *statement) blankFunctionMacro(enclosing extract.Context) bool {
	if enclosing.Construct == extract.InBody || enclosing.Construct == extract.InData {
		return false
	}
	name := 0
	for s.getClass(name) == specifierWord {
		name++
	}
	isConstructor := string(s.getWord(name)) == enclosing.Class
	if !s.isMacro(name) || isConstructor {
		return false
	}
	end := s.skipCall(name)
	open, closer := name+1, end-1
	if closer <= open || s.getShape(end) != '{' {
		return false
	}
	s.blankRange(0, name, blankAsIgnored)
	s.blankRange(open+1, closer, blankAsIgnored)
	s.functionMacro = name
	return true
}

func (s *statement) blankAttributes(enclosing extract.Context) {
	previous := -1 // the last token that was kept
	for k := 0; k < len(s.indexes); {
		if end := s.skipAttribute(previous, k, enclosing); end > k {
			s.blankRange(k, end, blankAsAttribute)
			k = end
		} else {
			previous = k
			k++
		}
	}
}

// skipAttribute returns the index after the attribute at k, or k if there is none.
func (s *statement) skipAttribute(previous, k int, enclosing extract.Context) int {
	switch {
	case s.getShape(k) == '[' && s.getShape(k+1) == '[' && s.matchBracket(k) == s.matchBracket(k+1)+1:
		return s.matchBracket(k) + 1
	case s.getShape(k) != lex.Word:
		return k
	case s.is(k, "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__extension__"),
		k == 0 && isExport(s.tokens, s.indexes[k], enclosing),
		s.isMacro(k) && s.isInAttributePosition(previous, k, enclosing):
		return s.skipCall(k)
	}
	return k
}

// isInAttributePosition reports whether the macro at k, after the kept token previous, cannot be a type or a name.
func (s *statement) isInAttributePosition(previous, k int, enclosing extract.Context) bool {
	next := s.skipCall(k)
	switch {
	case s.getClass(previous) == taggedWord: // class EXPORT Name {
		return s.precedesClassName(previous, next)
	case s.endsDeclarator(previous): // void f() NOTHROW;
		return s.mayFollowDeclarator(next)
	case enclosing.Construct == extract.InEnum: // A DEPRECATED = 1,
		return s.getShape(previous) == lex.Word
	case previous < 0:
		return s.startsDeclaration(next) || s.isStatementBoundary(next, enclosing)
	case s.getClass(previous) == specifierWord, // static EXPORT int f();
		s.getShape(previous) == '>',         // template <class T> EXPORT int f();
		s.getShape(previous) == lex.Literal: // extern "C" EXPORT int f();
		return s.startsDeclaration(next)
	}
	return false
}

// precedesClassName reports whether the tokens from k on are zero or more macros, then the name of the class that
// keyword defines or declares.
func (s *statement) precedesClassName(keyword, k int) bool {
	for s.budget.TryCharge(1) && s.isMacro(k) && s.getClass(s.skipCall(k)) == nameWord {
		k = s.skipCall(k)
	}
	if s.getClass(k) != nameWord {
		return false
	}
	isDefinition := lex.IsOneOf(s.getShape(k+1), "{:<") || s.is(k+1, "final")
	// This excludes struct, because "struct FOO name;" is a variable.
	isDeclaration := s.is(keyword, "class") && s.getShape(k+1) == ';'
	return isDefinition || isDeclaration
}

// endsDeclarator reports whether token k is the last of "a[2]", "f(int)" or "f(int) const".
func (s *statement) endsDeclarator(k int) bool {
	for s.is(k, "const", "noexcept", "override", "final") {
		k = s.findPreviousKept(k)
	}
	if s.getShape(k) != ')' {
		return s.getShape(k) == ']'
	}
	before := s.matchBracket(k) - 1
	isLeadingMacro := before == 0 && s.isMacro(before) // LIST_OF(T) NAME;
	isFunction := s.getClass(before) == nameWord && !isLeadingMacro
	isPointerToFunction := s.getShape(before) == ')'
	isOperator := s.is(before-1, "operator") || s.is(before-2, "operator")
	return isFunction || isPointerToFunction || isOperator || s.is(before, "noexcept", "throw")
}

func (s *statement) mayFollowDeclarator(k int) bool {
	if k == len(s.indexes) || lex.IsOneOf(s.getShape(k), ";{=:,-)") {
		return true
	}
	return s.isMacro(k) || s.is(k, "const", "override", "final", "noexcept")
}

// startsDeclaration reports whether token k is a keyword that cannot follow a type.
func (s *statement) startsDeclaration(k int) bool {
	switch s.getClass(k) {
	case specifierWord, primitiveWord, taggedWord:
		return true
	}
	return s.is(k, "template", "namespace", "using", "public", "private", "protected")
}

// isStatementBoundary reports whether token k can only start a statement, or is the end of this one.
func (s *statement) isStatementBoundary(k int, enclosing extract.Context) bool {
	startsDestructor := s.getShape(k) == '~'
	if k == len(s.indexes) || startsDestructor {
		return true
	}
	return enclosing.Construct == extract.InBody && s.is(k, "if", "for", "while", "switch", "return", "do", "try")
}
