package c

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// findOldStyleBody returns the body brace of a K&R function whose identifier list opens at token open, or 0:
//
//	int f(a, b) int a; char *b; {
func (sp statementScanner) findOldStyleBody(open, blockEnd int) int {
	names := sp.countBareNames(open)
	if names == 0 {
		return 0
	}
	i := sp.findNextLive(sp.tokens.GetMatch(open) + 1)
	for declarations := 0; i < blockEnd; declarations++ {
		if declarations > 0 && sp.tokens.Kind(i) == '{' {
			return i
		}
		semicolon := sp.findParameterDeclarationEnd(i, blockEnd)
		if semicolon == 0 {
			return 0
		}
		// A macro may hide a declaration's name, but rarely the first one's, and each declaration uses up a name.
		requiresName := declarations == 0 || declarations >= names
		if requiresName && !sp.declaresParameter(open, lex.TokenRange{From: i, To: semicolon}) {
			return 0
		}
		i = sp.findNextLive(semicolon + 1)
	}
	return 0
}

// countBareNames returns the number of names in "f(a, b)", or 0 if the parentheses contain anything else.
func (sp statementScanner) countBareNames(open int) int {
	t := sp.tokens
	closer := t.GetMatch(open)
	if t.Kind(open-1) != lex.Word {
		return 0
	}
	count := 0
	for i := open + 1; i < closer; i += 2 {
		isName := t.Kind(i) == lex.Word && !isCKeyword(t.Text(i))
		endsItem := t.Kind(i+1) == ',' || i+1 == closer
		if !isName || !endsItem {
			return 0
		}
		count++
	}
	return count
}

// findParameterDeclarationEnd returns the semicolon that ends a possible K&R parameter declaration, or 0.
func (sp statementScanner) findParameterDeclarationEnd(first, blockEnd int) int {
	// One call followed by a word may be the type, as in "LIST(int) a;". A second indicates a list of macro calls.
	hasMacroType := false
	for i := first; i < blockEnd && sp.budget.TryCharge(1); {
		next := sp.skipGroup(i, blockEnd)
		switch shape := sp.tokens.Kind(i); {
		case shape == ';':
			return i
		case shape == '{':
			return 0
		case shape == '(' && sp.tokens.Kind(next) == lex.Word:
			if hasMacroType {
				return 0
			}
			hasMacroType = true
		}
		i = next
	}
	return 0
}

// declaresParameter reports whether declaration contains a name from the identifier list that opens at token open.
func (sp statementScanner) declaresParameter(open int, declaration lex.TokenRange) bool {
	t := sp.tokens
	closer := t.GetMatch(open)
	for i := declaration.From; i < declaration.To; i = sp.skipGroup(i, declaration.To) {
		word := t.Text(i)
		if t.Kind(i) == '(' { // int (*name)();
			word = t.Text(i + 2)
		}
		for name := open + 1; name < closer && sp.budget.TryCharge(1); name += 2 {
			if bytes.Equal(word, t.Text(name)) {
				return true
			}
		}
	}
	return false
}

// simplifyOldStyleResult replaces the "char *weak" of "char *weak f(s) char *s; {", because the parser does not support
// K&R functions that return a pointer.
func (s *statement) simplifyOldStyleResult() {
	first := 0
	for s.getClass(first) == specifierWord {
		first++
	}
	name := s.findToken(first, len(s.indexes), "(") - 1
	if s.getClass(name) == nameWord && !s.isMacro(name) {
		s.replaceTokens(first, name, placeholderName)
	}
}
