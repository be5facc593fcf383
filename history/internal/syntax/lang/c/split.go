package c

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// statementScanner splits C and C++ code into statements, using only tokens.
type statementScanner struct {
	tokens *lex.Tokens
	budget *treesitter.Budget
}

// statementKind selects how a statement is processed.
type statementKind uint8

const (
	regularStatement statementKind = iota
	opaqueStatement                // nothing to parse: a macro call without a semicolon, "case 1:", "else"
	accessLabel                    // "public:"
	gotoLabel                      // "done:"
	oldStyleFunction               // a K&R function, whose parameters are declared before its body
	moduleStatement                // "export module a;" or "import b;"
	exportBlock                    // "export { ... }"
)

// findNextLive returns the first token index from i on that is neither in a directive nor shadowed.
func (sp statementScanner) findNextLive(i int) int {
	list := sp.tokens.List
	for i < len(list) && !list[i].IsActive() {
		i++
	}
	return i
}

// skipGroup returns the next live token after token i and, if it opens a bracket, after the bracket's content.
func (sp statementScanner) skipGroup(i, blockEnd int) int {
	switch token := sp.tokens.List[i]; {
	case token.IsOpener() && token.Link >= 0:
		return sp.findNextLive(int(token.Link) + 1)
	case token.Kind == '{': // unclosed, so it extends to blockEnd
		return blockEnd
	}
	return sp.findNextLive(i + 1)
}

// findStatement returns the range and kind of the statement that starts at token first.
func (sp statementScanner) findStatement(first, blockEnd int,
	enclosing extract.Context) (lex.TokenRange, statementKind) {
	end, kind := sp.findPrefixEnd(first, blockEnd, enclosing)
	if end == 0 {
		end, kind = sp.findStatementEnd(first, blockEnd, enclosing)
	}
	return lex.TokenRange{From: first, To: end}, kind
}

// findStatementEnd finds the statement's terminator: a semicolon, a comma in a list, or a block that needs neither.
func (sp statementScanner) findStatementEnd(first, blockEnd int, enclosing extract.Context) (int, statementKind) {
	t := sp.tokens
	inList := enclosing.Construct == extract.InEnum || enclosing.Construct == extract.InData
	kind := regularStatement
	for i := first; i < blockEnd; {
		next := sp.skipGroup(i, blockEnd)
		switch t.List[i].Kind {
		case ';', '}':
			return i + 1, kind
		case ',':
			if inList {
				return i + 1, kind
			}
		case '<':
			if enclosing.Construct == extract.InEnum { // A = Larger<B, C>::value,
				next = max(next, sp.skipTemplateQualifier(i))
			}
		case '(':
			if enclosing.Construct != extract.InFile || kind != regularStatement || t.Kind(next) != lex.Word {
				break
			}
			if body := sp.findOldStyleBody(i, blockEnd); body > 0 {
				next = body
				kind = oldStyleFunction
			}
		case '{':
			closer := t.GetMatch(i)
			if closer < 0 {
				return blockEnd, kind
			}
			if !inList && sp.endsWithBlock(first, i, next) {
				return closer + 1, kind
			}
		}
		i = next
	}
	return blockEnd, kind
}

// skipTemplateQualifier returns the token after the "<...>" that opens at token i, if "::" follows. Otherwise it
// returns i.
func (sp statementScanner) skipTemplateQualifier(i int) int {
	if !opensAngles(sp.tokens, i) {
		return i
	}
	end := sp.findNextLive(skipAngles(sp.tokens, i, sp.budget))
	if sp.tokens.Kind(end) == ':' {
		return end
	}
	return i
}

// endsWithBlock reports whether next, the token after a statement's block, starts another statement.
func (sp statementScanner) endsWithBlock(first, open, next int) bool {
	t := sp.tokens
	switch t.Kind(next) {
	case '(': // on the same line, it calls a lambda
		return t.StartsLine(next)
	case lex.Word, '~', '*', '[', ':', '+', '-':
	default:
		return false
	}
	if opensRequirements(t, open) {
		return false
	}
	if keyword := sp.parseBlockHeader(first, open).keyword; keyword != "" && keyword != "namespace" {
		return false // struct S { ... } variable;
	}
	continuesDo := t.Is(open-1, "do") && t.Is(next, "while")
	isInitializer := t.Kind(open-1) == '='
	return !t.Is(next, "catch", "else") && !continuesDo && !isInitializer
}

// parseAccessLabel returns the access level set by the label at token i, or "" if it sets none.
func parseAccessLabel(t *lex.Tokens, i int) string {
	switch {
	case t.Is(i, "public", "protected", "private"):
		return string(t.Text(i))
	case t.Is(i, "signals", "Q_SIGNALS"):
		return "public"
	}
	return ""
}

// isSingleColon reports whether token i is a ":" that is not part of "::".
func isSingleColon(t *lex.Tokens, i int) bool {
	return t.Kind(i) == ':' && t.Kind(i+1) != ':' && t.Kind(i-1) != ':'
}

// findPrefixEnd returns the end of a construct at first that precedes a statement without being part of it, such as a
// label. It returns 0 if there is none.
func (sp statementScanner) findPrefixEnd(first, blockEnd int, enclosing extract.Context) (int, statementKind) {
	t := sp.tokens
	if t.HasKind(first, ",;") { // the remainder of a macro call, or an empty statement
		return first + 1, opaqueStatement
	}
	if t.Kind(first) != lex.Word {
		return 0, regularStatement
	}
	end, kind := 0, regularStatement
	switch enclosing.Construct {
	case extract.InFile:
		end, kind = sp.findFilePrefixEnd(first, blockEnd, enclosing)
	case extract.InClass:
		end, kind = sp.findClassPrefixEnd(first)
	case extract.InBody:
		end, kind = sp.findBodyPrefixEnd(first, blockEnd)
	case extract.InEnum:
		end, kind = sp.findEnumeratorMacroEnd(first), opaqueStatement
	default:
	}
	if end > 0 {
		return min(end, blockEnd), kind
	}
	hasArguments := t.Kind(first+1) == '(' && t.GetMatch(first+1) >= 0
	if hasArguments && sp.isBareMacroCall(first, blockEnd, enclosing) {
		return t.GetMatch(first+1) + 1, opaqueStatement
	}
	return 0, regularStatement
}

func (sp statementScanner) findFilePrefixEnd(first, blockEnd int, enclosing extract.Context) (int, statementKind) {
	t := sp.tokens
	if t.Kind(first+1) == '{' && isExport(t, first, enclosing) && t.GetMatch(first+1) >= 0 {
		return t.GetMatch(first+1) + 1, exportBlock
	}
	endsLine := first+1 == len(t.List) || t.StartsLine(first+1)
	if endsLine && t.Kind(first+1) != '(' && isBracketingMacro(t.Text(first)) {
		return first + 1, opaqueStatement
	}
	if end := sp.findStaticMacroCallEnd(first, blockEnd); end > 0 {
		return end, opaqueStatement
	}
	return sp.findModuleStatementEnd(first, blockEnd), moduleStatement
}

// findStaticMacroCallEnd returns the end of a "static MAKE(a, b)" that has no semicolon, or 0. The next word must be
// another static, or follow a blank line.
func (sp statementScanner) findStaticMacroCallEnd(first, blockEnd int) int {
	t := sp.tokens
	isCall := t.Is(first, "static") && isMacroLike(t.Text(first+1)) && t.Kind(first+2) == '('
	if !isCall || t.GetMatch(first+2) < 0 {
		return 0
	}
	end := t.SkipBrackets(first + 2)
	next := sp.findNextLive(end)
	between := t.File.Text[t.End(end-1):t.Start(end)]
	followsBlankLine := t.Kind(next) == lex.Word && bytes.Count(between, []byte("\n")) > 1
	if next >= blockEnd || t.Is(next, "static") || followsBlankLine {
		return end
	}
	return 0
}

func (sp statementScanner) findClassPrefixEnd(first int) (int, statementKind) {
	t := sp.tokens
	if end := sp.findAccessLabelEnd(first); end > 0 {
		return end, accessLabel
	}
	isBeforeLabel := isMacroLike(t.Text(first)) && parseAccessLabel(t, sp.findNextLive(first+1)) != "" &&
		sp.findAccessLabelEnd(sp.findNextLive(first+1)) > 0
	if isBeforeLabel || t.Is(first, "Q_OBJECT", "Q_GADGET") {
		return first + 1, opaqueStatement
	}
	return 0, regularStatement
}

func (sp statementScanner) findBodyPrefixEnd(first, blockEnd int) (int, statementKind) {
	t := sp.tokens
	isQtLoop := t.Is(first, "forever", "Q_FOREVER") && t.Kind(first+1) == '{'
	switch {
	case t.Is(first, "else", "do"), isQtLoop:
		return first + 1, opaqueStatement
	case t.Is(first, "case", "default"):
		return sp.findCaseLabelEnd(first, blockEnd), opaqueStatement
	case isSingleColon(t, first+1):
		return first + 2, gotoLabel
	}
	return 0, regularStatement
}

// findEnumeratorMacroEnd returns the end of a macro that expands to several enumerators and their commas, or 0. Such a
// macro is alone on its line, and the next word is not its attribute.
func (sp statementScanner) findEnumeratorMacroEnd(first int) int {
	t := sp.tokens
	next := sp.findNextLive(first + 1)
	if !isMacroLike(t.Text(first)) || t.Kind(next) != lex.Word || !t.StartsLine(next) {
		return 0
	}
	isBeforeDirective := t.Is(first+2, "define", "undef")
	if isMacroLike(t.Text(next)) && !isBeforeDirective {
		return 0
	}
	return first + 1
}

// findAccessLabelEnd returns the end of "public:", or of Qt's "public slots:" or "signals:", or 0.
func (sp statementScanner) findAccessLabelEnd(first int) int {
	t := sp.tokens
	isKeyword := parseAccessLabel(t, first) != ""
	if isSingleColon(t, first+1) {
		mayBeBitField := t.Kind(first+2) == lex.Word && !t.StartsLine(first+2) // unsigned : 3;
		if isKeyword || !mayBeBitField {
			return first + 2
		}
	}
	if isKeyword && isSingleColon(t, first+2) {
		return first + 3
	}
	return 0
}

// findCaseLabelEnd returns the index after the colon of "case ...:", or 0.
func (sp statementScanner) findCaseLabelEnd(first, blockEnd int) int {
	for i := first; i < blockEnd && sp.tokens.Kind(i) != ';'; i = sp.skipGroup(i, blockEnd) {
		if isSingleColon(sp.tokens, i) {
			return i + 1
		}
	}
	return 0
}

// isBareMacroCall reports whether "NAME(...)" at the start of a statement is the entire statement although no semicolon
// follows. The next tokens decide.
func (sp statementScanner) isBareMacroCall(name, blockEnd int, enclosing extract.Context) bool {
	t := sp.tokens
	isConstructor := enclosing.Construct == extract.InClass && string(t.Text(name)) == enclosing.Class
	if isConstructor || isCKeyword(t.Text(name)) || findForeachComma(t, name, sp.budget) > 0 {
		return false
	}
	next := sp.skipGroup(name+1, blockEnd)
	switch {
	case next >= blockEnd, enclosing.Construct == extract.InEnum:
		return true
	case enclosing.Construct == extract.InBody && t.Kind(next) == '{': // a loop macro
		return true
	case t.Kind(next) != lex.Word:
		startsDestructor := t.Kind(next) == '~'
		startsAttribute := t.Kind(next) == '[' && t.Kind(next+1) == '['
		return startsDestructor || startsAttribute
	case enclosing.Construct == extract.InFile && sp.findOldStyleBody(name+1, blockEnd) > 0:
		return false
	}
	return sp.startsNewStatement(next, name, enclosing)
}

// startsNewStatement reports whether word, which follows the call of macro, starts a separate statement.
func (sp statementScanner) startsNewStatement(word, macro int, enclosing extract.Context) bool {
	t := sp.tokens
	isName := !isCKeyword(t.Text(word))
	isOnNewLine := t.StartsLine(word)
	hasArguments := t.Kind(word+1) == '('
	if isName && t.HasKind(word+1, ";=,[") { // LIST_OF(T) variable;
		return enclosing.Construct == extract.InBody && isOnNewLine
	}
	if enclosing.Construct == extract.InFile && isName && hasArguments {
		if isMacroLike(t.Text(macro)) && !isMacroLike(t.Text(word)) { // RESULT(T) function(void);
			return false
		}
	}
	if enclosing.Construct == extract.InBody || hasArguments || parseAccessLabel(t, word) != "" {
		return true
	}
	// A call belongs to a declaration if it is on the same line or is named like an attribute.
	return isOnNewLine && !isAttributeLike(t.Text(macro))
}
