package lex

// Shells, and the build languages that resemble them.

func newShellRules() []*region {
	// The # of ${name##*/} starts no comment, so a parameter has rules of its own and not those of code.
	parameter := &region{role: Code, open: "${", close: "}", escape: '\\'}
	backticks := &region{role: Code, open: "`", close: "`", hasCode: true}
	expansions := listRules(newAtom("$$", String), dollarParen, parameter, dollarName, backticks)
	text := newMultilineString(`"`).withInner(expansions...)
	parameter.inner = listRules(dollarParen, parameter, text,
		newRawString("'", "'").withLineEnd().withGuard(isClosedOnLine))
	heredocs := heredoc{open: "<<", flags: "-", literalQuotes: `'"\`, spaced: true}.buildRegions(expansions...)
	return append(heredocs,
		escapeInCode,
		hashComment.withGuard(startsShellWord),
		parameter,
		newMultilineString("'").withOpener("$'"),
		newRawString("'", "'"),
		text,
	)
}

func startsShellWord(l *line, pos int) bool {
	return followsSpace(l, pos) || IsOneOf(l.peek(pos-1), ";&|(")
}

func newPowerShellRules() []*region {
	text := newRawString(`"`, `"`).withEscape('`').withInner(dollarParen, dollarName)
	return listRules(newBlockComment("<#", "#>"), hashComment, newRawString("'", "'"), text)
}

func newTclRules() []*region {
	return listRules(
		escapeInCode,
		hashComment.withGuard(requirePrecedingNonSpace(";{\n")), // a comment can start only in command position
		doubleQuoted.withInner(newInterpolation("[").withLineEnd(), dollarName).withGuard(isAtWordStart),
	)
}

func newCMakeRules() []*region {
	reference := &region{role: Code, open: "${", close: "}", nest: "{", ends: atLineEnd}
	return listRules(
		newBlockComment("#[", "]").withReader(readLongBracket),
		hashComment,
		escapeInCode,
		newRawString("[", "]").withReader(readLongBracket).withGuard(isAtWordStart),
		newMultilineString(`"`).withInner(reference),
	)
}

func newMakeRules() []*region {
	reference := &region{role: Code, open: "$(", close: ")", nest: "(", ends: atLineEnd}
	return listRules(
		escapeInCode,
		hashComment.withContinuation().withGuard(rejectPreviousByte("$")),
		doubleQuoted.withInner(reference).withGuard(isClosedOnLine),
	)
}
