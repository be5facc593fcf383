package javascript

import "github.com/symhist/symhist/history/internal/syntax/lex"

// simplifyKeyword simplifies the construct at token i, if it is a keyword there. Most keywords can also be names.
func (s *simplifier) simplifyKeyword(i int, pass *scriptPass) int {
	t := s.t
	precedesName := t.Kind(i+1) == lex.Word && t.IsOnSameLine(i+1)
	switch word := string(t.Text(i)); word {
	case "class":
		if precedesName || t.Kind(i+1) == '{' {
			pass.nextBraces = inClassMembers
		}
		if precedesName && s.isDeclaredInFlow(i) {
			pass.nextBraces = inTypeMembers
		}
	case "interface":
		if precedesName {
			pass.nextBraces = inTypeMembers
		}
	case "function":
		if s.isDeclaredInFlow(i) {
			pass.nextParentheses = inSignatureParameters
		}
	case "component", "hook":
		if precedesName && t.HasKind(i+2, "(<") {
			pass.nextParentheses = inComponentParameters
			return s.replaceTokens(i, i+1, "function")
		}
	case "type", "opaque":
		return s.simplifyTypeAlias(i)
	case "as", "satisfies":
		if t.HasKind(i-1, `w")]}`) && t.IsOnSameLine(i) && !pass.enclosing.containsMembers() {
			return s.simplifyType(i+1, false)
		}
	case "renders":
		if t.Kind(i-1) == ')' && t.IsOnSameLine(i) {
			return s.replaceTokens(i, max(i+1, s.findTypeEnd(i, false)), ": T")
		}
	default:
		return s.simplifyRareKeyword(i)
	}
	return i + 1
}

// isDeclaredInFlow reports whether Flow's "declare" precedes the token at index keyword.
func (s *simplifier) isDeclaredInFlow(keyword int) bool {
	before := keyword - 1
	for _, word := range []string{"default", "export"} {
		if s.t.Is(before, word) {
			before--
		}
	}
	return s.isFlow && s.t.Is(before, "declare")
}

// simplifyTypeAlias simplifies "type A<T> = B", and Flow's "opaque type A: Bound = B", which may lack its value.
func (s *simplifier) simplifyTypeAlias(first int) int {
	t := s.t
	isOpaque := t.Is(first, "opaque") && t.Is(first+1, "type")
	name := first + 1
	if isOpaque {
		name++
	}
	if t.Kind(name) != lex.Word || !isOpaque && !t.HasKind(name+1, "=<") {
		return first + 1
	}
	i := name + 1
	if isOpaque {
		s.replaceTokens(first, name, "type")
	}
	if s.angles[i] > 0 {
		i = s.simplifyGenerics(i)
	}
	boundEnd := i
	if t.Kind(i) == ':' {
		boundEnd = max(i+1, s.findTypeEnd(i+1, false))
	}
	if t.Kind(boundEnd) != '=' {
		return s.replaceTokens(i, boundEnd, "= T")
	}
	if boundEnd > i {
		s.replaceTokens(i, boundEnd, "")
	}
	return s.simplifyType(boundEnd+1, false)
}

// simplifyRareKeyword replaces each unsupported construct that contains no type with equivalent older syntax.
func (s *simplifier) simplifyRareKeyword(i int) int {
	t := s.t
	switch {
	case t.Is(i, "await") && s.startsUsing(i+1):
		return s.replaceTokens(i, i+2, "const")
	case s.startsUsing(i):
		return s.replaceTokens(i, i+1, "const")
	case t.Is(i, "declare") && t.Is(i+1, "export"):
		return s.replaceTokens(i, i+2, "export")
	case t.Is(i, "default") && s.isDeclaredInFlow(i) && !t.Is(i+1, "class", "function", "component", "hook"):
		return s.replaceTokens(i+1, s.findTypeEnd(i+1, false), "0") // the exported value is specified by a type
	case t.Is(i, "export") && t.Is(i+1, "type") && t.Kind(i+2) == '*':
		return s.replaceTokens(i, i+2, "export")
	case t.Is(i, "import") && t.Is(i+1, "defer", "source") && (t.Kind(i+2) == '*' || t.Is(i+3, "from")):
		return s.replaceTokens(i, i+2, "import")
	case t.Is(i, "with", "assert") && t.Is(i-2, "from", "import") && t.Kind(i+1) == '{':
		return s.replaceTokens(i, t.SkipBrackets(i+1), "")
	case t.Is(i, "of") && t.Is(i-2, "enum"):
		return s.replaceTokens(i, i+2, "")
	case t.Is(i, "mixins") && t.Kind(i+1) == lex.Word && t.HasKind(i-1, "w>"):
		return s.replaceTokens(i, i+1, "implements")
	case t.Is(i, "global") && t.Kind(i+1) == '{' && !t.Is(i-1, "declare", "namespace", "module"):
		return s.replaceTokens(i, i+1, "declare global")
	case t.Is(i, "module", "namespace", "abstract") && !t.HasKind(i+1, `w"`) && !t.Is(i-1, "declare"):
		return s.replaceTokens(i, i+1, "_") // an identifier here, not a keyword
	}
	return i + 1
}

// startsUsing reports whether a token starts "using name = resource".
func (s *simplifier) startsUsing(i int) bool {
	t := s.t
	return t.Is(i, "using") && t.Kind(i+1) == lex.Word && t.IsOnSameLine(i+1) && t.Is(i+2, "=", ":", "of")
}
