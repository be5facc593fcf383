package kotlin

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewriteKotlin masks syntax that the parser rejects or silently misparses.
func rewriteKotlin(t *lex.Tokens, text []byte) {
	for i := 0; i < len(t.List); i++ {
		switch t.Kind(i) {
		case '@':
			// Mask all annotations. The grammar parses `@A(x) enum class E` as @A before the expression `(x) enum class
			// E`, and its scanner loops forever on an annotation at the end of the input.
			end := skipAnnotation(t, i)
			extract.BlankTokens(t, text, i, end)
			i = max(i, end-1)
		case ',':
			if t.Kind(i+1) == '>' {
				extract.BlankTokens(t, text, i, i+1)
			}
		case lex.Literal:
			rewriteString(t, text, i)
		case lex.Word:
			rewriteWord(t, text, i)
		}
	}
}

func rewriteWord(t *lex.Tokens, text []byte, i int) {
	switch {
	case isContext(t, i):
		extract.BlankTokens(t, text, i, t.SkipBrackets(i+1))
	case isBackingField(t, i):
		extract.BlankTokens(t, text, i, i+1)
	case t.Is(i, "class"):
		joinConstructor(t, text, i)
	case isGuard(t, i):
		rewriteGuard(t, text, i)
	case isSoftKeywordAsName(t, i), isAccessorAsName(t, i), hasKeywordPrefix(t, i):
		extract.MaskKeyword(t, text, i)
	}
}

// rewriteString drops the dollar signs in front of $$"a $b $$c".
func rewriteString(t *lex.Tokens, text []byte, literal int) {
	start := t.Start(literal)
	quote := start
	for quote < t.End(literal) && text[quote] == '$' {
		quote++
	}
	opensString := !t.IsAdjacent(literal) || t.HasKind(literal-1, "([,=")
	if opensString && quote+1 < t.End(literal) && text[quote] == '"' {
		extract.FillBytes(text, start, quote, ' ')
	}
}

// skipAnnotation returns the token after "@A", "@get:a.B<T>(x)" or "@[A B]", or i if none starts at token i.
func skipAnnotation(t *lex.Tokens, i int) int {
	isLabel := t.IsAdjacent(i) && t.Kind(i-1) == lex.Word && t.Kind(i-2) != '@'
	if t.Kind(i) != '@' || isLabel || !t.IsAdjacent(i+1) {
		return i
	}
	end := i + 1
	if t.Kind(end) == lex.Word && t.Kind(end+1) == ':' && t.Kind(end+2) != ':' && t.IsAdjacent(end+1) {
		end += 2
	}
	if t.Kind(end) == '[' {
		return t.SkipBrackets(end)
	}
	if t.Kind(end) != lex.Word {
		return i
	}
	end++
	for t.Kind(end) == '.' && t.Kind(end+1) == lex.Word {
		end += 2
	}
	end = skipTypeArguments(t, end)
	// In "@Composable () -> Unit" the parentheses belong to a function type.
	if t.Kind(end) == '(' && t.IsAdjacent(end) && !isThinArrow(t, t.SkipBrackets(end)) {
		return t.SkipBrackets(end)
	}
	return end
}

// skipTypeArguments returns the token after "<A, B<C>>", or i if no such list starts there.
func skipTypeArguments(t *lex.Tokens, i int) int {
	if t.Kind(i) != '<' {
		return i
	}
	depth := 0
	for end := i; t.HasKind(end, "w<>,.?*"); end++ {
		switch t.Kind(end) {
		case '<':
			depth++
		case '>':
			depth--
		}
		if depth == 0 {
			return end + 1
		}
	}
	return i
}

func isThinArrow(t *lex.Tokens, i int) bool { return t.Kind(i) == '-' && t.Kind(i+1) == '>' }

// findHeaderStart moves first back over the tokens that rewriteKotlin masked, and the modifiers among them.
func findHeaderStart(t *lex.Tokens, first int) int {
	start := first
	for i := first - 1; i >= 0; i-- {
		if t.List[i].IsCloser() && t.Kind(i) != '}' && t.GetMatch(i) >= 0 {
			i = t.GetMatch(i)
			continue
		}
		isModifier := i == start-1 && t.Is(i, kotlinModifiers...) && !t.StartsLine(start)
		switch {
		case isModifier, isContext(t, i) && t.SkipBrackets(i+1) == start:
			start = i
		case skipAnnotation(t, i) == start && !t.Is(i+1, "file"):
			start = i
		case t.StartsLine(i), !t.HasKind(i, "w.:<>,?*"):
			return start
		}
	}
	return start
}

// isContext reports whether token i starts "context(log: Log)" in front of a declaration or a function type.
func isContext(t *lex.Tokens, i int) bool {
	if !t.Is(i, "context") || t.Kind(i+1) != '(' || t.Kind(i-1) == '.' || t.Is(i-1, "fun") {
		return false
	}
	next := t.SkipBrackets(i + 1)
	if next >= len(t.List) {
		return false
	}
	isDeclaration := t.Kind(next) == '@' || t.Is(next, kotlinModifiers...) ||
		t.Is(next, "fun", "val", "var", "class", "interface")
	isType := !t.StartsLine(next) && t.HasKind(next, "(w") && !t.StartsLine(i)
	return isDeclaration || isType && (t.HasKind(i-1, ":=") || t.Is(i-1, "suspend"))
}

// isGuard reports whether token i is the "if" of "is Cat if hungry ->" in a when.
func isGuard(t *lex.Tokens, i int) bool {
	if !t.Is(i, "if") || !isWhenBody(t, int(t.List[i].Link)) || isThinArrow(t, i-2) {
		return false
	}
	for next := i + 1; next < len(t.List); next = t.SkipBrackets(next) {
		continuesLine := t.HasKind(next, "&|.?-") || t.HasKind(next-1, "&|")
		endsStatement := t.StartsLine(next) && !continuesLine
		if endsStatement || t.HasKind(next, ";}") || t.Is(next, "else", "if") {
			return false
		}
		if isThinArrow(t, next) {
			return true
		}
	}
	return false
}

func isWhenBody(t *lex.Tokens, open int) bool {
	before := open - 1
	if t.Kind(before) == ')' {
		before = t.GetMatch(before) - 1
	}
	return t.Kind(open) == '{' && t.Is(before, "when")
}

// rewriteGuard rewrites the guard at token i as another condition of its branch, or the only one after "else".
func rewriteGuard(t *lex.Tokens, text []byte, i int) {
	if t.Is(i-1, "else") {
		extract.BlankTokens(t, text, i-1, i+1)
	} else {
		copy(text[t.Start(i):], ", ")
	}
}

// isSoftKeywordAsName reports whether token i is an identifier, as in "open(path)", that the grammar parses as a
// keyword. A real keyword is followed by another word or an annotation.
func isSoftKeywordAsName(t *lex.Tokens, i int) bool {
	isSoft := t.Is(i, kotlinModifiers...) ||
		t.Is(i, "enum", "vararg", "noinline", "crossinline", "out", "reified", "dynamic", "where", "by", "companion")
	if !isSoft {
		return false
	}
	if t.Kind(i-1) == '.' || t.Is(i-1, "val", "var") {
		return true
	}
	switch {
	case t.Is(i, "suspend", "out", "by") && t.Kind(i+1) == '(' && !t.IsAdjacent(i+1): // "suspend () -> Unit"
		return false
	case t.Is(i, "dynamic"):
		return t.Kind(i-1) != ':'
	case t.Is(i, "by") && t.Kind(i+1) == ':' && t.Kind(i+2) == ':': // "by ::other"
		return false
	}
	return !t.HasKind(i+1, "w@`") || t.Is(i+1, "in", "is", "as", "else")
}

// isBackingField reports whether token i starts the line "field = b" under "val a: A".
func isBackingField(t *lex.Tokens, i int) bool {
	if !t.Is(i, "field") || !t.StartsLine(i) || t.Kind(i+1) != '=' {
		return false
	}
	for before := i - 1; before >= 0 && !t.HasKind(before, "={}"); before-- {
		if t.Is(before, "val") || t.StartsLine(before) {
			return t.Is(before, "val")
		}
	}
	return false
}

// isAccessorAsName reports whether token i is a "get" or "set" that does not start a property accessor.
func isAccessorAsName(t *lex.Tokens, i int) bool {
	if !t.Is(i, "get", "set") {
		return false
	}
	isBare := i+1 == len(t.List) || t.StartsLine(i+1) || t.HasKind(i+1, ";}")
	return !isBare && t.Kind(i+1) != '(' || t.HasKind(i-1, "=.(,") || t.Is(i-1, "fun", "val", "var", "return")
}

// hasKeywordPrefix reports whether a line starts with a name such as "in1". The grammar's scanner reads
// only its letters, and so joins the line to the one before.
func hasKeywordPrefix(t *lex.Tokens, i int) bool {
	end := bytes.IndexAny(t.Text(i), "_0123456789")
	if end < 0 || !t.StartsLine(i) {
		return false
	}
	switch string(t.Text(i)[:end]) {
	case "in", "is", "as", "by", "else", "where", "get", "set", "catch", "finally":
		return true
	}
	return false
}

// joinConstructor joins a primary constructor to its class's line, the only position the grammar accepts.
func joinConstructor(t *lex.Tokens, text []byte, class int) {
	last := class + 1
	if t.Kind(last+1) == '<' {
		for last < len(t.List) && !t.HasKind(last, "{(") && !endsTypeParameters(t, last) {
			last++
		}
	}
	keyword := last + 1
	for t.Is(keyword, kotlinModifiers...) || skipAnnotation(t, keyword) > keyword {
		keyword = max(keyword+1, skipAnnotation(t, keyword))
	}
	if !t.Is(keyword, "constructor") || t.Kind(class-1) == ':' {
		return
	}
	for i := last; i < keyword; i++ {
		extract.FillBytes(text, t.End(i), t.Start(i+1), ' ')
	}
}

func endsTypeParameters(t *lex.Tokens, i int) bool {
	return t.Kind(i) == '>' && t.Kind(i-1) != '-' && !t.HasKind(i+1, ">,?")
}

// simplifyKotlin puts each closing brace on a line of its own. The grammar cannot read "class K { val n = 1 }".
func simplifyKotlin(text string) (substitutions []extract.Substitution) {
	t := lex.NewFile("a.kt", []byte(text)).Tokens()
	for i, token := range t.List {
		if token.Kind == '}' && !token.StartsLine() {
			substitutions = append(substitutions, extract.NewInsertion(t.Start(i), "\n"))
		}
	}
	return substitutions
}
