package lex

// An occurrence counts as edited when its statement changes. Statements are found from tokens alone, by testing each
// position between two tokens for a boundary. A bar marks the boundaries:
//
//	| if (ready) | { | send(a, b); | } | else | retry(); |
//
// A block ends the enclosing statement, so that editing a function's body does not edit its header.

// maxStatementRadius limits FindStatement, in tokens on each side. Without it, finding the statement of each word in a
// very long statement would take quadratic time.
const maxStatementRadius = 150

// A list with more tokens than these limits is a long list. Each of its items is a statement, so that adding a row to a
// large table does not edit the other rows. Calls have a higher limit, since their arguments are related.
const (
	maxInlineItems     = 40  // in braces or square brackets
	maxInlineArguments = 120 // in parentheses
)

// FindStatement returns the token range of the statement that contains token i, up to maxStatementRadius on each side.
// To detect whether a statement changed, use HashStatement, which has no limit.
func (t *Tokens) FindStatement(i int) (from, to int) {
	return t.findStatementInRadius(i, maxStatementRadius)
}

func (t *Tokens) findStatementInRadius(i, radius int) (from, to int) {
	from = i
	for from > 0 && i-from < radius && !t.startsStatement(from) {
		from--
	}
	to = i + 1
	for to < len(t.List) && to-i < radius && !t.startsStatement(to) {
		to++
	}
	return from, to
}

// groupKind classifies the content of a pair of brackets.
type groupKind uint8

const (
	inline   groupKind = iota // part of the enclosing statement
	longList                  // items between commas, each a statement
	block                     // statements
)

// classifyGroup returns the kind of group that the bracket open starts. The top level, noToken, is a block.
func (t *Tokens) classifyGroup(open int) groupKind {
	if open == noToken || t.opensBlock(open) {
		return block
	}
	limit := maxInlineItems
	if t.Kind(open) == '(' {
		limit = maxInlineArguments
	}
	if closer := t.GetMatch(open); closer == noToken || closer-open > limit {
		return longList
	}
	return inline
}

// opensBlock reports whether the bracket open encloses statements, and not a value.
func (t *Tokens) opensBlock(open int) bool {
	lang := t.File.Lang
	before := open - 1
	switch t.Kind(open) {
	case '(':
		return lang.hasFlag(declarationGroups) && t.Is(before, "import", "const", "var", "type")
	case '[':
		return false
	}
	followsType := lang.hasFlag(compositeLiterals) && t.IsAdjacent(open) && t.Kind(before) != ')'
	if followsType || lang.hasFlag(Indented) {
		return false
	}
	isValue := t.HasKind(before, "=(,[$") || t.Is(before, "return", "import")
	return !isValue
}

// startsStatement reports whether a statement starts at token i, which is not the first.
func (t *Tokens) startsStatement(i int) bool {
	lang := t.File.Lang
	if lang.hasFlag(Lines) {
		return t.StartsLine(i)
	}
	if t.isUnconditionalBoundary(i) {
		return true
	}
	enclosing := t.FindEnclosing(i)
	kind := t.classifyGroup(enclosing)
	followsComma := t.List[i-1].Kind == ','
	switch {
	case kind == inline:
		return false
	case enclosing == i-1, t.List[i].IsCloser(): // just inside the brackets, at either end
		return true
	case kind == longList:
		return followsComma
	case followsComma:
		return t.commaSeparatesItems(enclosing, t.StartsLine(i))
	case t.endsHeader(i - 1):
		return true
	}
	return t.StartsLine(i) && !lang.hasFlag(Semicolons) && !t.continuesLine(i)
}

// isUnconditionalBoundary reports whether a statement starts at token i regardless of the enclosing brackets: after a
// semicolon, and at either end of a directive or a block.
func (t *Tokens) isUnconditionalBoundary(i int) bool {
	before, token := t.List[i-1], t.List[i]
	adjoinsDirective := (before.Flags|token.Flags)&InDirective != 0
	switch {
	case before.Kind == ';':
		return true
	case adjoinsDirective && token.Flags&StartsLine != 0:
		return true
	case token.IsOpener() && t.opensBlock(i):
		return true
	}
	return before.IsCloser() && t.classifyGroup(int(before.Link)) == block
}

// commaSeparatesItems reports whether commas in the block at open separate items, as in an enum, and not the names of
// "int a, b;". It checks the block's last token: statements end in a semicolon or a brace, and items do not.
func (t *Tokens) commaSeparatesItems(open int, atLineEnd bool) bool {
	if open == noToken {
		return false
	}
	last := t.Kind(t.GetMatch(open) - 1)
	if t.File.Lang.hasFlag(Semicolons) {
		return last != ';' && last != '}'
	}
	return atLineEnd && last == ','
}

// endsHeader reports whether token i ends a construct that only precedes a statement: an else, a condition, a macro
// call without a semicolon, or a label.
func (t *Tokens) endsHeader(i int) bool {
	lang := t.File.Lang
	switch t.Kind(i) {
	case Word:
		return !lang.hasFlag(Indented) && t.Is(i, "else", "do")
	case ')':
		name := t.GetMatch(i) - 1
		if t.Is(name, "if", "while", "for") {
			return lang.hasFlag(Semicolons | bracelessBodies)
		}
		return lang.hasFlag(Directives) && t.Kind(i+1) == Word && t.isLeadingWord(name)
	case ':':
		isDoubleColon := t.Kind(i+1) == ':' || t.Kind(i-1) == ':'
		beforeLabel := i - 2
		isLabel := t.Is(beforeLabel, "case") || t.HasKind(beforeLabel, ";{}")
		return lang.hasFlag(Semicolons) && isLabel && !isDoubleColon
	}
	return false
}

// isLeadingWord reports whether token i is a word at the start of a C statement.
func (t *Tokens) isLeadingWord(i int) bool {
	if t.Kind(i) != Word {
		return false
	}
	if i == 0 || t.HasKind(i-1, ";{})") {
		return true
	}
	return t.StartsLine(i) && t.List[i-1].Flags&InDirective != 0
}

// continuesLine reports whether the line that starts at token i continues the previous line, because an operator ends
// that line or starts this one.
func (t *Tokens) continuesLine(i int) bool {
	if t.File.Lang.hasFlag(Indented) {
		return false
	}
	last, secondLast := t.Kind(i-1), t.Kind(i-2)
	if isIncrement := IsOneOf(last, "+-") && secondLast == last; isIncrement {
		return false
	}
	endsInArrow := secondLast == '=' && last == '>'
	return endsInArrow || IsOneOf(last, ".=+-&|") || t.HasKind(i, ".?:&|")
}
