package lex

// Markup and data. Their text is full of apostrophes, so a quote opens a string only where a value starts.

func newMarkupRules() []*region {
	return listRules(
		newBlockComment("<!--", "-->"),
		newRawString("<![CDATA[", "]]>"),
		newRawString(`"`, `"`).withLineEnd().withGuard(requirePreviousByte("=")),
		newRawString("'", "'").withLineEnd().withGuard(requirePreviousByte("=")),
	)
}

func newYAMLRules() []*region {
	startsValue := requirePrecedingNonSpace(":-[{,\n")
	return listRules(
		hashComment.withGuard(followsSpace),
		doubleQuoted.withGuard(startsValue),
		newRawString("'", "'").withLineEnd().withDoubling().withGuard(startsValue),
	)
}
