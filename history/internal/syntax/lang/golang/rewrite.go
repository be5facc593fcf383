package golang

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewriteGo rewrites "new(x + 1)" as an ordinary call. The grammar requires a type after new and make, but new also
// accepts a value since Go 1.26, and a program may redefine either name. An ordinary call also accepts T, *T and
// a.T[int], so only calls with a type literal such as []T are left unchanged. It also rewrites each generic method as a
// generic function.
func rewriteGo(t *lex.Tokens, text []byte) {
	for i, token := range t.List {
		if token.Kind == '(' && t.Is(i-1, "new", "make") && !hasTypeLiteralArgument(t, i) {
			extract.MaskKeyword(t, text, i-1)
		}
		if token.Kind == '(' && t.Is(i-1, "func") {
			blankGenericMethodReceiver(t, text, i-1)
		}
	}
}

// hasTypeLiteralArgument reports whether a call's first argument is a type that cannot be read as an expression.
// "[]byte" is one, but "[]byte{1}" and "[]byte(s)" are values.
func hasTypeLiteralArgument(t *lex.Tokens, open int) bool {
	first := open + 1
	for t.Kind(first) == '*' || t.Kind(first) == '(' && t.GetMatch(first) == t.GetMatch(first-1)-1 {
		first++
	}
	if t.Kind(first) == '<' && t.Kind(first+1) == '-' {
		first += len("<-")
	}
	if t.Kind(first) != '[' && !t.Is(first, "map", "chan", "func", "struct", "interface") {
		return false
	}
	isFunction := false
	for i := first; i < t.GetMatch(open) && t.Kind(i) != ','; i = t.SkipBrackets(i) {
		isFunction = isFunction || t.Is(i, "func")
		isComposite := t.Kind(i) == '{' && !t.Is(i-1, "struct", "interface")
		isConversion := t.Kind(i) == '(' && !isFunction && !t.Is(i-1, "chan") && !t.HasKind(i-1, "]*-")
		if isComposite || isConversion {
			return false
		}
	}
	return true
}
