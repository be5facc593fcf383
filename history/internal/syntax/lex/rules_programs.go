package lex

// Programming languages whose rules are too long for a row, but need no guard or reader of their own.

func newKotlinRules() []*region {
	// fun `doesn't fail`()
	quotedName := &region{role: Code, open: "`", close: "`", ends: atLineEnd}
	// in $$"$a $$b", b is code
	afterDollars := listRules(dollarBrace.withGuard(endsSigilRun), dollarName.withGuard(endsSigilRun))
	return listRules(
		slashComment, nestedStarComment, shebang, quotedName,
		tripleQuote.withInner(dollarBrace, dollarName),
		doubleQuoted.withInner(dollarBrace, dollarName),
		tripleQuote.withOpener("$").withReader(newDollarPrefixReader(`"""`)).withInner(afterDollars...),
		doubleQuoted.withOpener("$").withReader(newDollarPrefixReader(`"`)).withInner(afterDollars...),
		character,
	)
}

func newScalaRules() []*region {
	interpolators := []string{"s", "f", "raw"}
	parts := listRules(newAtom("$$", String), dollarBrace, dollarName)
	return listRules(
		slashComment, nestedStarComment,
		tripleQuote.withPrefixes(interpolators...).withInner(parts...), tripleQuote,
		doubleQuoted.withPrefixes(interpolators...).withInner(parts...), doubleQuoted,
		character,
	)
}

func newGroovyRules() []*region {
	return listRules(
		slashComment, starComment,
		newMultilineString(`"""`).withInner(dollarBrace, dollarName), newMultilineString(`'''`),
		doubleQuoted.withInner(dollarBrace, dollarName), singleQuoted,
	)
}

func newDartRules() []*region {
	all := listRules(slashComment, nestedStarComment)
	for _, quote := range listRules(newMultilineString(`"""`), newMultilineString(`'''`), doubleQuoted, singleQuoted) {
		all = append(all, quote.withPrefixes("r").withoutEscape(), quote.withInner(dollarBrace, dollarName))
	}
	return all
}

func newSwiftRules() []*region {
	parts := listRules(newInterpolation(`\(`), escapeInString)
	rawPart := newInterpolation("(").withOpener(`\`).withReader(readHashedParenthesis)
	return listRules(
		slashComment, nestedStarComment,
		// Without the guard, a long run of hashes would be rescanned from each of them.
		newRawString("#", `"`).withReader(readSwiftRaw).withGuard(rejectPreviousByte("#")).withInner(rawPart),
		newMultilineString(`"""`).withoutEscape().withInner(parts...),
		doubleQuoted.withoutEscape().withInner(parts...),
	)
}

func newLuaRules() []*region {
	return listRules(
		newBlockComment("--[", "]").withReader(readLongBracket), dashComment, shebang,
		newRawString("[", "]").withReader(readLongBracket), doubleQuoted, singleQuoted,
	)
}

func newJuliaRules() []*region {
	return listRules(
		newNestedComment("#=", "=#"), hashComment,
		newMultilineString(`"""`).withInner(dollarParen, dollarName),
		newMultilineString(`"`).withInner(dollarParen, dollarName),
		character,
	)
}

func newElixirRules() []*region {
	code := newInterpolation("#{")
	return listRules(hashComment, newMultilineString(`"""`).withInner(code), doubleQuoted.withInner(code), singleQuoted)
}

func newHaskellRules() []*region {
	startsNoOperator := func(l *line, pos int) bool { return !IsOneOf(l.peek(pos+len("--")), ">|<") } // such as -->
	return listRules(newNestedComment("{-", "-}"), dashComment.withGuard(startsNoOperator), doubleQuoted,
		character.withGuard(isAtWordStart))
}

func newLispRules() []*region {
	text := newMultilineString(`"`).withGuard(rejectPreviousByte("?")) // ?" is a character in Emacs
	return listRules(escapeInCode, newLineComment(";"), newNestedComment("#|", "|#"), text)
}
