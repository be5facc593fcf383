package lex

// Regions that many languages share. Those of one language alone are in its row, or in one of the rules_*.go files.
var (
	slashComment      = newLineComment("//")
	starComment       = newBlockComment("/*", "*/")
	nestedStarComment = newNestedComment("/*", "*/")
	hashComment       = newLineComment("#")
	dashComment       = newLineComment("--")
	shebang           = newLineComment("#!").withGuard(isInFirstColumn)

	doubleQuoted = newString(`"`)
	singleQuoted = newString(`'`)
	character    = newAtom("'", String).withReader(readCharacter)
	tripleQuote  = &region{role: String, open: `"""`, close: `"""`, greedy: true}

	dollarName  = newVariable("$")
	dollarBrace = newInterpolation("${")
	dollarParen = newInterpolation("$(")

	// In shell code, \" does not open a string and \# does not open a comment.
	escapeInCode = newAtom(`\`, Code).withReader(readNextByte)
	// This replaces region.escape in strings where an inner region also starts with a backslash.
	escapeInString = newAtom(`\`, String).withReader(readNextByte)
)

func listRules(regions ...*region) []*region { return regions }

// wrapRules returns a function that returns regions, for use as Language.rules.
func wrapRules(regions ...*region) func() []*region {
	return func() []*region { return regions }
}
