package c

import "github.com/symhist/symhist/history/internal/syntax/lex"

// blockHeader describes a block, based on the tokens before its opening brace.
type blockHeader struct {
	keyword string // struct, class, union, enum or namespace; empty for a function or a statement
	name    string
}

func isBlockKeyword(t *lex.Tokens, i int) bool {
	return t.Is(i, "struct", "class", "union", "enum", "namespace")
}

// parseBlockHeader scans a statement from token first to the brace at open. It stops once the result is certain: at the
// colon of "class K : B {", or at the parameters of "struct S *f(void) {".
func (sp statementScanner) parseBlockHeader(first, open int) blockHeader {
	t := sp.tokens
	var h blockHeader
	for i := first; i < open && sp.budget.TryCharge(1); i++ {
		token := t.List[i]
		switch {
		case !token.IsActive():
		case t.Is(i, "template"): // whose parameters may have the keyword class
			i = skipAngles(t, i+1, sp.budget) - 1
		case isBlockKeyword(t, i):
			if h.keyword != "enum" { // "enum class" is an enum
				h = blockHeader{keyword: string(t.Text(i))}
			}
		case i+2 == open && t.Is(i, "extern") && t.Kind(i+1) == lex.Literal:
			return blockHeader{keyword: "namespace"}
		case h.keyword != "" && isSingleColon(t, i):
			return h
		case token.Kind == '[':
			i = t.SkipBrackets(i) - 1
		case token.Kind == '(':
			if h.isFollowedByParameters(t, i, open) {
				return blockHeader{name: h.name}
			}
			i = t.SkipBrackets(i) - 1
		case token.Kind == '{', token.Kind == '=' && t.Kind(i+1) == '{':
			// The preceding tokens were the header of an earlier block or of a variable.
			h = blockHeader{}
			i = t.SkipBrackets(i) - 1
		case token.Kind == lex.Word && !t.Is(i, "final"):
			isAttribute := h.keyword != "" && t.Kind(i+1) == '(' && isMacroLike(t.Text(i))
			if !isAttribute {
				h.name = string(lex.ToUTF8(t.Text(i)))
			}
		}
	}
	return h
}

// isFollowedByParameters distinguishes a parameter list from attribute arguments, as in "struct ALIGN(8) S {".
func (h blockHeader) isFollowedByParameters(t *lex.Tokens, parenthesis, brace int) bool {
	word := parenthesis - 1
	if !isMacroLike(t.Text(word)) && !t.Is(word, "alignas", "decltype") {
		return true
	}
	// In "struct S NAME(...) {" the struct is already named, so it is a function's return type.
	isNamed := h.keyword != "" && h.name != ""
	endsHeader := t.SkipBrackets(parenthesis) == brace
	return isNamed && endsHeader && !isAttributeLike(t.Text(word))
}

// opensRequirements distinguishes the brace of "requires (T t) { t.f(); }" from a body after "f() requires (N > 1)".
func opensRequirements(t *lex.Tokens, open int) bool {
	if t.Kind(open-1) != ')' {
		return t.Is(open-1, "requires")
	}
	keyword := t.GetMatch(open-1) - 1
	isOperand := t.HasKind(keyword-1, "&|=!(") || t.Is(keyword-1, "requires", "and", "or")
	return t.Is(keyword, "requires") && isOperand
}
