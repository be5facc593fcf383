package lex

// rubyOpeners are the bytes that open nothing after a $, as in the variable $', or after a ?, as in the character ?#.
const rubyOpeners = "'\"`/#%"

func newRubyRules() []*region {
	parts := listRules(newInterpolation("#{"), newVariable("#@"), newVariable("#$"))
	percent := &region{role: String, open: "%", escape: '\\', guard: expectsArgument}
	heredocs := heredoc{open: "<<", flags: "-~", literalQuotes: "'", upperIfBare: true}.buildRegions(parts...)
	return append(heredocs,
		hashComment,
		newDocComment("=begin", "=end").withGuard(isInFirstColumn),
		newDataSection(),

		// Variables, symbols and methods whose names look like openers.
		newAtom("$", Code).withReader(readNextByte).withGuard(requireNextByte(rubyOpeners)),
		newAtom(":/", Code).withGuard(isAtWordStart),
		newAtom(":`", Code),
		newAtom(":%", Code).withGuard(isPercentSymbol),
		newAtom("def `", Code),

		newAtom("?", String).withReader(readNextByte).withGuard(startsRubyCharacter),
		newMultilineString(`"`).withInner(parts...),
		newMultilineString("`").withInner(parts...).withGuard(rejectPreviousByte(".")),
		newMultilineString("'"),
		newMultilineString("/").withInner(parts...).withGuard(opensRubyRegexp).withSuffix(),
		percent.withReader(newPercentReader("qwis")),
		percent.withReader(newPercentReader("QWIx")).withInner(parts...),
		percent.withReader(readBarePercent).withInner(parts...),
		percent.withReader(newPercentReader("r")).withInner(parts...).withSuffix(),
	)
}

// newDocComment returns a region for a documentation comment of whole lines, in Ruby and Perl.
func newDocComment(open, label string) *region {
	return &region{role: Comment, open: open, close: label, ends: atLabel, immediate: true, codeMayFollow: true}
}

// newDataSection returns the region for the rest of a Ruby or Perl file after __END__. It has no closer.
func newDataSection() *region { return newBlockComment("__END__", "").withGuard(isInFirstColumn) }

// newPercentReader returns a reader for percent literals such as %w[, whose type is one of letters.
func newPercentReader(letters string) openerReader {
	return func(l *line, pos int, o *opening) bool {
		return IsOneOf(l.peek(pos+1), letters) && readDelimiter(l, pos+2, o)
	}
}

// readBarePercent reads a percent literal without a type letter, such as %[.
func readBarePercent(l *line, pos int, o *opening) bool {
	return !isASCIIWord(l.peek(pos+1)) && readDelimiter(l, pos+1, o)
}

// startsRubyCharacter reports whether pos starts a character such as ?a or ?", unlike in "empty?" or "a ? b : c".
func startsRubyCharacter(l *line, pos int) bool {
	char, next := l.peek(pos+1), l.peek(pos+2)
	if isASCIIWord(char) {
		return !isASCIIWord(next) && expectsArgument(l, pos)
	}
	isDelimited := IsOneOf(l.peek(pos-1), " ([,=") && IsOneOf(next, " )],\r\n")
	return isDelimited && IsOneOf(char, rubyOpeners)
}

// isPercentSymbol reports whether pos starts the symbol in "send(:%, a)", and not the list in "a ? b :%w[c]".
func isPercentSymbol(l *line, pos int) bool {
	return isAtWordStart(l, pos) && IsOneOf(l.peek(pos+len(":%")), ",)] \r\n")
}

// opensRubyRegexp is like expectsArgument, but also accepts a slash alone on its line, as in a multiline regexp.
func opensRubyRegexp(l *line, pos int) bool {
	return expectsArgument(l, pos) || skipSpace(l.text, pos+1) == len(l.text) && isFirstOnLine(l, pos)
}

// expectsArgument is like expectsValue, but also accepts Ruby's "puts /x/": a name and a space before, none after.
func expectsArgument(l *line, pos int) bool {
	if expectsValue(l, pos) {
		return true
	}
	word := getPrecedingWord(l.text, skipSpaceBackward(l.text, pos))
	followsMethod := len(word) > 0 && isNameStart(word[0]) && string(word) != "def"
	next := l.peek(pos + 1)
	return followsMethod && followsSpace(l, pos) && !isSpace(next) && next != '='
}
