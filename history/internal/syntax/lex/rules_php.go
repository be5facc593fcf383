package lex

// newPHPPage returns the region for the literal output text around <?php ... ?>.
func newPHPPage() *region {
	code := &region{role: Code, open: "<?php", close: "?>", hasCode: true}
	// not <?xml
	shortForm := code.withOpener("<?").withGuard(func(l *line, pos int) bool { return !isASCIIWord(l.peek(pos + 2)) })
	return &region{role: String, inner: listRules(code, code.withOpener("<?PHP"), shortForm)}
}

func newPHPRules() []*region {
	parts := listRules(newInterpolation("{").withGuard(requireNextByte("$")), dollarBrace,
		dollarName.withReader(readPHPVariable))
	// A line comment ends before ?>, which must still close the enclosing code region.
	endOfCode := newAtom("?>", Comment).withReader(readNothing).withReplace()
	heredocs := heredoc{open: "<<<", literalQuotes: "'", spaced: true, codeMayFollow: true}.buildRegions(parts...)
	return append(heredocs,
		slashComment.withInner(endOfCode),
		hashComment.withGuard(rejectNextByte("[")).withInner(endOfCode), // #[ starts an attribute
		starComment,
		newMultilineString(`"`).withInner(parts...),
		newMultilineString("`").withInner(parts...),
		newMultilineString("'"),
	)
}

// readNothing leaves the opener to be read again, by the region that is innermost afterwards.
func readNothing(_ *line, pos int, o *opening) bool {
	o.end = pos
	return true
}

// readPHPVariable is like readName, but also consumes one property access, as in "$user->name".
func readPHPVariable(l *line, pos int, o *opening) bool {
	if !readName(l, pos, o) {
		return false
	}
	for _, arrow := range []string{"->", "?->"} {
		property := o.end + len(arrow)
		if hasPrefix(l.text[o.end:], arrow) && isNameStart(l.peek(property)) {
			o.end = skipName(l.text, property)
			break
		}
	}
	return true
}
