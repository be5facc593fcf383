package lex

// newTypeScriptRules returns the JavaScript rules without JSX, since in a .ts file <T>x is a cast.
func newTypeScriptRules() []*region {
	class := newRawString("[", "]").withEscape('\\').withLineEnd() // the slash in /[/]/ closes nothing
	return listRules(
		slashComment, starComment, shebang, doubleQuoted, singleQuoted,
		newMultilineString("`").withInner(dollarBrace),
		newString("/").withGuard(expectsValue).withInner(class).withSuffix(),
	)
}

// newJSXRules adds JSX elements. In <a href={b}>text</a>, three regions replace each other on the stack: the opening
// tag, which is code; the text from its >, which is a string; and the closing tag from its </.
func newJSXRules() []*region {
	expression := newInterpolation("{")
	tag := &region{role: Code, open: "<"}
	closingTag := &region{role: Code, open: "</", close: ">", replaces: true}
	text := &region{role: String, open: ">", replaces: true, inner: listRules(closingTag, tag, expression)}
	typeArguments := &region{role: Code, open: "<", close: ">", nest: "<"}
	tag.inner = listRules(
		newAtom("/>", Code).withReplace(),
		text,
		typeArguments.withInner(doubleQuoted, singleQuoted, newAtom("=>", Code)),
		expression, slashComment, starComment, newRawString(`"`, `"`), newRawString("'", "'"),
	)
	return append(newTypeScriptRules(), tag.withGuard(opensElement))
}

// opensElement reports whether the < at pos opens a JSX tag, and not a comparison or type parameters.
func opensElement(l *line, pos int) bool {
	next := l.peek(pos + 1)
	mayBeTag := next == '>' || isNameStart(next)
	return mayBeTag && expectsValue(l, pos) && !opensTypeParameters(l, pos)
}

// opensTypeParameters is true for <T,>, <T = U>, <T extends U>, Flow's <T: U>, <const T> and <T>(x: T) => x.
func opensTypeParameters(l *line, pos int) bool {
	nameEnd := skipName(l.text, pos+1)
	if string(l.text[pos+1:nameEnd]) == "const" {
		return true
	}
	rest := l.text[skipSpace(l.text, nameEnd):]
	if hasPrefix(rest, ",") || hasPrefix(rest, "=") || hasPrefix(rest, "extends ") || hasPrefix(rest, ": ") {
		return true
	}
	// <B>(in bold)</B> is an element.
	return IsUpper(l.peek(pos+1)) && hasPrefix(rest, ">(") && !l.hasLaterClosingTag(pos)
}
