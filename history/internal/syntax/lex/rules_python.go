package lex

func newPythonRules() []*region {
	inFormatted := listRules(
		newAtom("{{", String),
		newRawString(`\N{`, "}").withLineEnd(), // a character's name
		// A backslash escapes a quote, even in a raw string, but never a brace.
		escapeInString.withGuard(rejectNextByte("{")),
		newFormatField(),
	)
	all := listRules(hashComment)
	for _, quote := range listRules(newMultilineString(`"""`), newMultilineString(`'''`), doubleQuoted, singleQuoted) {
		all = append(all,
			quote.withPrefixes("f", "fr", "rf", "t", "tr", "rt").withoutEscape().withInner(inFormatted...),
			quote.withPrefixes("r", "b", "u", "br", "rb", "ur", ""),
		)
	}
	return all
}

// newFormatField returns the {value!r:format} of Python and C#. The value is code; the format can contain fields.
func newFormatField() *region {
	field := newInterpolation("{")
	format := &region{
		role:      String,
		open:      ":",
		close:     "}",
		ends:      atLineEnd,
		replaces:  true,
		outermost: true,
		inner:     listRules(field),
	}
	field.inner = listRules(
		// No format starts at the colons of f(a: 1), a[1:2] and global::a.
		newInterpolation("("), newInterpolation("["), newAtom("::", Code),
		format,
		format.withOpener("!").withGuard(startsConversion),
	)
	return field
}

// startsConversion reports whether the ! at pos starts a conversion, as in {a!r}, and not the operator in {a != b}.
func startsConversion(l *line, pos int) bool {
	return IsOneOf(l.peek(pos+1), "rsa") && IsOneOf(l.peek(pos+2), ":}")
}
