package lex

import "strings"

func newCSharpRules() []*region {
	field := newFormatField()
	inInterpolated := listRules(newAtom("{{", String), field)
	verbatim := newRawString(`@"`, `"`).withDoubling()
	rawString := &region{role: String, open: `"""`, close: `"`, read: readQuoteRun, countsQuotes: true}
	return listRules(
		slashComment, starComment,
		newLineComment("#region").withGuard(isFirstOnLine),
		newLineComment("#endregion").withGuard(isFirstOnLine),
		// After $$ a field has two braces. Of three in a row, the first is text.
		rawString.withOpener("$").withReader(readInterpolatedRaw).withInner(field.withGuard(endsSigilRun)),
		rawString,
		verbatim.withOpener(`$@"`).withInner(inInterpolated...),
		verbatim.withOpener(`@$"`).withInner(inInterpolated...),
		verbatim,
		doubleQuoted.withOpener(`$"`).withInner(inInterpolated...),
		doubleQuoted, character,
	)
}

func readInterpolatedRaw(l *line, pos int, o *opening) bool {
	return newDollarPrefixReader(`"""`)(l, pos, o) && readQuoteRun(l, pos, o)
}

// readQuoteRun consumes the quotes after a raw string's first three. The closer has the same number of quotes.
func readQuoteRun(l *line, _ int, o *opening) bool {
	extraCount := countRun(l.text, o.end, '"')
	o.end += extraCount
	o.closer = `"""` + strings.Repeat(`"`, extraCount)
	return true
}
