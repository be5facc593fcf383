package lex

func newPerlRules() []*region {
	parts := listRules(dollarBrace, dollarName)
	all := heredoc{open: "<<", flags: "~", literalQuotes: `'\`, upperIfBare: true}.buildRegions(parts...)
	all = append(all,
		hashComment,
		newDocComment("=", "=cut").withGuard(startsPod),
		newDataSection(),
		// variables such as $#list and $'
		newAtom("$", Code).withReader(readNextByte).withGuard(requireNextByte("#'\"`/")),
		newMultilineString(`"`).withInner(parts...),
		newMultilineString("`").withInner(parts...),
		newMultilineString("'").withGuard(isAtWordStart), // in Old'Style it is a package separator
		newAtom("//", Code), // an operator
		newString("/").withGuard(expectsValue),
	)
	for _, firstLetter := range []string{"q", "m", "s", "t", "y"} {
		all = append(all, &region{role: String, open: firstLetter, escape: '\\', read: readPerlQuote})
	}
	return all
}

// startsPod reports whether pos starts a POD directive, such as =head1.
func startsPod(l *line, pos int) bool {
	return pos == 0 && isNameStart(l.peek(1)) && !hasPrefix(l.text, "=cut")
}

// readPerlQuote reads a quote-like operator, such as q{, qw(, m/ or s/.
func readPerlQuote(l *line, pos int, o *opening) bool {
	// The s of $s, ->s and -s is a name or a test.
	if before := l.peek(pos - 1); isASCIIWord(before) || IsOneOf(before, "$@%&>-:'") {
		return false
	}
	end := skipName(l.text, pos)
	hasReplacement := false
	switch string(l.text[pos:end]) {
	case "q", "qq", "qw", "qr", "qx", "m":
	case "s", "tr", "y":
		hasReplacement = true
	default:
		return false
	}
	if l.peek(end) == ' ' && IsOneOf(l.peek(end+1), "({[/") {
		end++
	}
	if IsOneOf(l.peek(end), ",.") || !readDelimiter(l, end, o) {
		return false
	}
	if hasReplacement && o.nestOpener == "" {
		o.depth = 1 // in s/a/b/ the first closer only starts the replacement
	}
	return true
}
