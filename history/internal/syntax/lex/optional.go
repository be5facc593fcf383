package lex

// isOptional reports whether token i does not affect the code's semantics, so that a formatter may add or remove it.
func (t *Tokens) isOptional(i int) bool {
	switch t.List[i].Kind {
	case Word:
		return t.isOptionalZero(i)
	case ',':
		return t.isOptionalComma(i)
	case ';':
		return t.isOptionalSemicolon(i)
	case '|', '&':
		return t.isLeadingTypeOperator(i)
	case '(':
		return t.areOptionalParentheses(i, t.GetMatch(i))
	case ')':
		return t.areOptionalParentheses(t.GetMatch(i), i)
	case '{':
		return t.wrapsRustValue(i, t.GetMatch(i))
	case '}':
		return t.wrapsRustValue(t.GetMatch(i), i)
	}
	return false
}

// skipForward returns the index after token i or, if it is an opening bracket, after the matching bracket.
func (t *Tokens) skipForward(i int) int {
	if t.List[i].IsOpener() && t.GetMatch(i) != noToken {
		return t.GetMatch(i) + 1
	}
	return i + 1
}

// skipBackward is the reverse of skipForward.
func (t *Tokens) skipBackward(i int) int {
	if t.List[i].IsCloser() && t.GetMatch(i) != noToken {
		return t.GetMatch(i) - 1
	}
	return i - 1
}

// endsArrow reports whether token i is the > of => or ->.
func (t *Tokens) endsArrow(i int) bool {
	return t.Kind(i) == '>' && t.HasKind(i-1, "=-") && t.IsAdjacent(i)
}

// isOptionalZero reports whether token i is the zero of 0.5 or 5.0, which may also be written .5 and 5.
func (t *Tokens) isOptionalZero(i int) bool {
	if t.Text(i)[0] != '0' {
		return false
	}
	if t.isFraction(i) {
		return len(t.normalizeToken(i)) == 0
	}
	return t.Is(i, "0") && t.isFraction(i+2)
}

func (t *Tokens) isOptionalComma(i int) bool {
	lang := t.File.Lang
	switch t.Kind(i + 1) {
	case ')', ']':
		isElision := t.HasKind(i-1, ",[") // as in JavaScript's [a,,]
		return !isElision && !t.isTupleComma(i)
	case '}', '>', ';':
		return true
	}
	// Rust may have one after the block of a match arm, and after the last bound of a where.
	endsBounds := t.Kind(i+1) == '{' && !t.HasKind(t.FindEnclosing(i), "([")
	return lang.hasFlag(rustfmtStyle) && (t.Kind(i-1) == '}' || endsBounds)
}

// isTupleComma reports whether a trailing comma is required to form a tuple, as in (a,) and Python's b[a,].
func (t *Tokens) isTupleComma(comma int) bool {
	open := t.GetMatch(comma + 1)
	if !t.File.Lang.hasFlag(tuples) || open == noToken {
		return false
	}
	before := open - 1
	followsName := t.Kind(before) == Word && !t.Is(before, valueKeywords...)
	followsOperand := followsName || t.HasKind(before, ")]")
	if t.Kind(open) == '[' {
		isSubscript := followsOperand && t.File.Lang.hasFlag(Indented) && t.Kind(open+1) != '*'
		return isSubscript && !t.hasEarlierComma(comma, open)
	}
	followsMacroOrGenerics := t.File.Lang.hasFlag(rustfmtStyle) && t.HasKind(before, "!>") && !t.endsArrow(before)
	return !followsOperand && !followsMacroOrGenerics && !t.hasEarlierComma(comma, open)
}

// valueKeywords are the words after which a bracket opens a value, and not a call or a subscript.
var valueKeywords = []string{"return", "yield", "in", "is", "not", "and", "or", "if", "else", "let", "match", "case"}

func (t *Tokens) hasEarlierComma(end, open int) bool {
	for i := end - 1; i > open; i = t.skipBackward(i) {
		if t.Kind(i) == ',' {
			return true
		}
	}
	return false
}

func (t *Tokens) isOptionalSemicolon(i int) bool {
	lang := t.File.Lang
	if lang.hasFlag(rustfmtStyle) {
		return t.Kind(i+1) == '}' && t.endsJump(i)
	}
	isInLoopHeader := t.Kind(t.FindEnclosing(i)) == '(' && t.Is(t.FindEnclosing(i)-1, "for")
	return !lang.hasFlag(Semicolons) && !isInLoopHeader
}

// endsJump reports whether a semicolon ends a return, a break or a continue, which has no value to discard.
func (t *Tokens) endsJump(semicolon int) bool {
	for i := semicolon - 1; i >= 0 && !t.HasKind(i, ";{"); i = t.skipBackward(i) {
		if t.Is(i, "return", "break", "continue") {
			return t.HasKind(i-1, ";{}")
		}
	}
	return false
}

// isLeadingTypeOperator reports whether token i is a leading | or &, as in TypeScript's "type T = | A | B".
func (t *Tokens) isLeadingTypeOperator(i int) bool {
	startsType := t.HasKind(i-1, "=:(<[,?") || t.endsArrow(i-1) || t.Is(i-1, "extends", "as", "is", "in")
	return t.File.Lang.hasFlag(prettierStyle) && startsType
}

// wrapsRustValue reports whether open and closer are braces that rustfmt adds around a long match arm or closure body.
func (t *Tokens) wrapsRustValue(open, closer int) bool {
	if !t.File.Lang.hasFlag(rustfmtStyle) || open == noToken || closer == noToken || closer == open+1 {
		return false
	}
	hasValue := t.Kind(closer-1) != ';' || t.isOptionalSemicolon(closer-1)
	return hasValue && (t.endsArrow(open-1) || t.Kind(open-1) == '|' && t.HasKind(closer+1, "),;"))
}

// impliesComma reports whether token i closes such braces, and the value would need a comma without them.
func (t *Tokens) impliesComma(i int) bool {
	if t.List[i].Kind != '}' || !t.wrapsRustValue(t.GetMatch(i), i) {
		return false
	}
	next := i + 1
	if t.Kind(next) == ',' {
		next++
	}
	endsItem := t.endsArrow(t.GetMatch(i)-1) || next > i+1
	return endsItem && t.Kind(i-1) != '}' && !t.HasKind(next, "});")
}

func (t *Tokens) areOptionalParentheses(open, closer int) bool {
	if open == noToken || closer == noToken {
		return false
	}
	lang := t.File.Lang
	switch {
	case closer == open+1:
		isNew := lang.hasFlag(prettierStyle) && t.Is(open-2, "new") && !t.HasKind(closer+1, ".([")
		return isNew || lang.hasFlag(Indented) && t.Is(open-2, "class")
	case lang.hasFlag(arrows) && t.enclosesOneName(open, closer) && t.endsArrow(closer+2):
		return t.Kind(open-1) != Word || t.Is(open-1, "async", "return", "default")
	case lang.hasFlag(Semicolons):
		return false
	case lang.hasFlag(compositeLiterals) && t.Is(open-1, "if", "for", "switch", "range"):
		return t.Kind(closer+1) == '{'
	case lang.hasFlag(prettierStyle) && (t.wrapsElement(open, closer) || t.wrapsConjunction(open, closer)):
		return true
	}
	// Where a line end would end the statement, formatters wrap a whole value to break a long line.
	return t.precedesValue(open-1) && t.followsValue(closer+1) && !t.groupsItems(open, closer)
}

func (t *Tokens) enclosesOneName(open, closer int) bool {
	end := open + 2
	if t.Kind(end) == ',' {
		end++
	}
	return t.Kind(open+1) == Word && end == closer
}

// wrapsElement reports whether open and closer are parentheses around a JSX element.
func (t *Tokens) wrapsElement(open, closer int) bool {
	isCall := t.Kind(open-1) == Word && !t.Is(open-1, "return") || t.HasKind(open-1, ")]")
	return !isCall && t.Kind(open+1) == '<' && t.Kind(closer-1) == '>'
}

// wrapsConjunction reports whether open and closer are the redundant parentheses that Prettier adds in (a && b) || c.
func (t *Tokens) wrapsConjunction(open, closer int) bool {
	followsOr := t.Kind(open-1) == '|' && t.Kind(open-2) == '|'
	precedesOr := t.Kind(closer+1) == '|' && t.Kind(closer+2) == '|'
	startsOperand := followsOr || t.HasKind(open-1, "(,") || t.precedesValue(open-1)
	endsOperand := precedesOr || followsOr && t.followsValue(closer+1)
	if !startsOperand || !endsOperand {
		return false
	}
	for i := open + 1; i < closer; i = t.skipForward(i) {
		isConditional := t.Kind(i) == '?' && t.Kind(i+1) != '.'
		if t.HasKind(i, "|,") || isConditional || t.isAssignment(i) {
			return false
		}
	}
	return true
}

// isAssignment reports whether token i is an = that is not part of a comparison.
func (t *Tokens) isAssignment(i int) bool {
	endsComparison := t.HasKind(i-1, "=!<>") && t.IsAdjacent(i)
	return t.Kind(i) == '=' && t.Kind(i+1) != '=' && !endsComparison
}

func (t *Tokens) precedesValue(i int) bool {
	lang := t.File.Lang
	switch {
	case t.isAssignment(i), t.Is(i, "return"):
		return true
	case lang.hasFlag(prettierStyle):
		startsBranch := t.HasKind(i, "?:") && t.Kind(i-1) != '?'
		// "=> ({})" returns an object, but "=> {}" is an empty block
		startsResult := t.endsArrow(i) && t.Kind(i+2) != '{'
		return startsBranch || startsResult || t.Is(i, "throw")
	case !lang.hasFlag(Indented):
		return false
	case t.Is(i, "in"):
		return t.endsLoopTargets(i)
	case t.Kind(i) == ':': // an annotation follows
		return true
	case t.Kind(i) == ',', t.StartsLine(i + 1): // the message of an assert, or the targets of an assignment
		return t.FindEnclosing(i+1) == noToken
	}
	return t.endsArrow(i) || t.Is(i, "if", "elif", "while", "import", "assert", "with", "del", "except", "for")
}

// endsLoopTargets reports whether token in is the keyword of "for a, b in", and not the membership operator.
func (t *Tokens) endsLoopTargets(in int) bool {
	for i := in - 1; i >= 0 && t.HasKind(i, "w,)") && !t.Is(i, "in"); i = t.skipBackward(i) {
		if t.Is(i, "for") {
			return true
		}
	}
	return false
}

func (t *Tokens) followsValue(i int) bool {
	if i == len(t.List) || t.HasKind(i, ";,:)]}") {
		return true
	}
	if t.isAssignment(i) {
		return t.File.Lang.hasFlag(Indented)
	}
	if t.Is(i, "in") {
		return t.Is(t.skipBackward(i-1), "for")
	}
	isOperator := t.HasKind(i, "+-*/%^<>=")
	return t.StartsLine(i) && !t.continuesLine(i) && !isOperator
}

// groupsItems reports whether the parentheses are needed to group commas, as in f(a=(1, 2)) and assert (a, b).
func (t *Tokens) groupsItems(open, closer int) bool {
	isInList := t.Kind(closer+1) == ',' || t.HasKind(t.FindEnclosing(open), "([")
	commasAreSignificant := isInList || t.Is(open-1, "assert", ":", ",") || t.File.Lang.hasFlag(prettierStyle)
	last := closer - 1
	if t.Kind(last) == ',' {
		return commasAreSignificant && t.hasEarlierComma(last, open)
	}
	return commasAreSignificant && t.hasEarlierComma(closer, open)
}
