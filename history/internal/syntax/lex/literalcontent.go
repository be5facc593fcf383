package lex

import (
	"bytes"
	"strings"
)

// The canonical form of a string is its content as if written between double quotes, except that quotes are not
// escaped. Python's 'it\'s\\', "it's\\" and Go's `it's\` all have the form it's\\.

// literalStyle describes how a literal's content is encoded.
type literalStyle struct {
	// kind distinguishes literals with equal content but different values, such as b"a", "a" and C's L"a".
	kind string
	// escapes lists the bytes that a backslash escapes. Before any other byte, a backslash is literal.
	escapes    string
	escapesAll bool
	isVerbatim bool // it has no quotes and is not normalized, as in /a+/i
	isJSXText  bool // it is the text of a JSX element

	margin                  int  // the indentation removed from each line
	trimsLines              bool // trailing white space is removed from each line
	trimsEnds               bool // white space is removed from both ends of the content
	skipsContinuationIndent bool // a line continuation also skips the next line's indentation
}

const anyQuote = "\"'`"

var verbatimStyle = &literalStyle{kind: "verbatim", isVerbatim: true}

func (t *Tokens) detectStyle(l *literal) *literalStyle {
	lang := t.File.Lang
	quoteIndex := bytes.IndexAny(l.opener, anyQuote)
	switch {
	case l.region.ends == atLabel:
		return t.newHeredocStyle(l)
	case lang.hasFlag(prettierStyle) && string(l.opener) == ">":
		return &literalStyle{isJSXText: true}
	case quoteIndex < 0 || l.opener[0] == '%':
		return verbatimStyle
	}
	s := newQuotedStyle(lang, string(l.opener[:quoteIndex]), l.opener[quoteIndex], l.region)
	isTriple := bytes.Count(l.opener, l.opener[quoteIndex:quoteIndex+1]) >= len(`"""`)
	switch {
	case !isTriple:
	case lang.hasFlag(textBlocks):
		s.margin = min(l.contentMargin, l.closerMargin)
		s.trimsLines = lang.Name == "java"
	case lang.hasFlag(Indented) && t.isDocstring(l):
		s.margin = l.contentMargin
		s.trimsLines = true
		s.trimsEnds = true
	case t.isDedentedByCall(l):
		s.margin = l.contentMargin
	}
	return s
}

func newQuotedStyle(lang *Language, prefix string, quote byte, r *region) *literalStyle {
	s := &literalStyle{escapesAll: r.stops['\\'] != 0, skipsContinuationIndent: lang.hasFlag(rustfmtStyle)}
	if lang.hasFlag(Indented) {
		prefix = strings.ReplaceAll(strings.ToLower(prefix), "u", "")
	}
	if strings.ContainsAny(prefix, "rR") {
		s.escapesAll = false
	}
	s.kind = strings.Trim(prefix, "rR#@$")
	switch {
	case quote == '\'' && lang.hasFlag(charLiterals), quote == '`' && lang.hasFlag(rawSingleQuotes):
		s.kind = string(quote) // a character, or a command
	case quote == '\'' && lang.hasFlag(rawSingleQuotes):
		s.escapesAll = false
		s.escapes = `\'`
	case quote == '"' && lang.Name == "bash":
		s.escapesAll = false
		s.escapes = "\\\"`$\n"
	}
	return s
}

func (t *Tokens) newHeredocStyle(l *literal) *literalStyle {
	s := &literalStyle{escapesAll: l.region.escape != 0}
	switch {
	case hasPrefix(l.opener, "<<<"): // PHP's
		s.margin = l.closerMargin
	case hasPrefix(l.opener, "<<~"), hasPrefix(l.opener, "<<-") && t.File.Lang.Name == "bash":
		s.margin = l.contentMargin
	}
	return s
}

// isDocstring reports whether a literal is a statement of its own.
func (t *Tokens) isDocstring(l *literal) bool {
	i := t.FindIndex(l.start)
	if i == len(t.List) || !t.StartsLine(i) || t.FindEnclosing(i) != noToken {
		return false
	}
	return i+1 == len(t.List) || t.StartsLine(i+1)
}

// isDedentedByCall reports whether l is dedented, as in Kotlin's """a""".trimIndent() or Python's dedent("""a""").
func (t *Tokens) isDedentedByCall(l *literal) bool {
	first, after := t.FindIndex(l.start), t.FindIndex(l.end)
	isArgument := t.Kind(first-1) == '(' && t.Is(first-2, "dedent", "cleandoc")
	isReceiver := t.Kind(after) == '.' && t.Is(after+1, "trimIndent", "trimMargin", "stripMargin", "stripIndent")
	return isArgument || isReceiver
}

// contentBuilder accumulates the canonical form of consecutive Literal tokens.
type contentBuilder struct {
	text []byte
	kind string // of the last part
}

func (c *contentBuilder) reset() {
	c.text = c.text[:0]
	c.kind = ""
}

// addToken adds the Literal that is token i.
func (c *contentBuilder) addToken(t *Tokens, i int) {
	if t.isSimpleString(i) {
		text := t.Text(i)
		c.addPart(text[1:len(text)-1], &literalStyle{escapesAll: true})
		return
	}
	c.addFromLiteralMap(t, i)
}

// isSimpleString reports whether token i is a plain string, like most in C and Go, which need not be lexed again.
func (t *Tokens) isSimpleString(i int) bool {
	text := t.Text(i)
	hasNoInterpolation := t.File.Lang.hasFlag(charLiterals) || t.File.Lang.Syntax == cSyntax
	if !hasNoInterpolation || len(text) < len(`""`) || text[0] != '"' {
		return false
	}
	return bytes.IndexAny(text[1:], "\"\n") == len(text[1:])-1 && !bytes.HasSuffix(text, []byte(`\"`))
}

func (c *contentBuilder) addFromLiteralMap(t *Tokens, i int) {
	text := t.File.Text
	pos, tokenEnd := int(t.List[i].Start), int(t.List[i].End)
	first := len(c.text)
	isJSXText := false
	for ranges := t.getLiteralMap(pos).findRanges(pos); pos < tokenEnd; ranges = ranges[1:] {
		end := tokenEnd
		if len(ranges) > 1 {
			end = min(end, ranges[1].start)
		}
		s := verbatimStyle
		if ranges[0].literal != nil {
			s = ranges[0].literal.style
		}
		isJSXText = isJSXText || s.isJSXText
		switch part := text[pos:end]; {
		case len(part) == 0:
		case ranges[0].isDelimiter && !s.isVerbatim && !s.isJSXText:
			c.addDelimiter(s)
		default:
			c.addPart(s.trimLayout(text, pos, end), s)
		}
		pos = end
	}
	if isJSXText {
		c.text = append(c.text[:first], normalizeJSXSpace(c.text[first:])...)
	}
}

func (c *contentBuilder) addDelimiter(s *literalStyle) {
	c.addPart(nil, s) // an empty literal has a kind too
	// Trailing blank lines in a docstring are formatting.
	for s.trimsEnds && bytes.HasSuffix(c.text, []byte(`\n`)) {
		c.text = c.text[:len(c.text)-len(`\n`)]
	}
}

// trimLayout returns text[start:end], which is content on one line, without the white space that the language drops.
func (s *literalStyle) trimLayout(text []byte, start, end int) []byte {
	part := text[start:end]
	indentation := len(part) - len(bytes.TrimLeft(part, " \t"))
	lineFeed := start - 1
	switch {
	case getByte(text, lineFeed) != '\n':
		if s.trimsEnds {
			return bytes.TrimLeft(trimLineEnd(part), " \t\n")
		}
	case s.skipsContinuationIndent && endsInBackslash(text[:lineFeed]):
		part = part[indentation:]
	case s.margin > 0 && IsOneOf(getByte(text, start+indentation), "\r\n"):
		part = part[indentation:]
	default:
		part = part[min(indentation, s.margin):]
	}
	if s.trimsEnds || s.trimsLines && bytes.HasSuffix(part, []byte("\n")) {
		return trimLineEnd(part)
	}
	return part
}

func endsInBackslash(line []byte) bool {
	line = bytes.TrimSuffix(line, []byte("\r"))
	backslashes := len(line) - len(bytes.TrimRight(line, `\`))
	return backslashes%2 == 1
}

// trimLineEnd drops the white space at the end of a line, but not its line feed.
func trimLineEnd(line []byte) []byte {
	trimmed := bytes.TrimRight(line, " \t\r\n")
	if bytes.HasSuffix(line, []byte("\n")) {
		return append(bytes.Clone(trimmed), '\n')
	}
	return trimmed
}

func (c *contentBuilder) addPart(part []byte, s *literalStyle) {
	if s.kind != c.kind {
		c.kind = s.kind
		c.text = append(c.text, "\x00"+s.kind+"\x00"...)
	}
	if bytes.HasSuffix(part, []byte("\r\n")) { // normalize Windows line endings
		part = append(bytes.Clone(part[:len(part)-len("\r\n")]), '\n')
	}
	if s.isVerbatim || s.isJSXText {
		c.text = append(c.text, part...)
		return
	}
	for pos := 0; pos < len(part); pos++ {
		b := part[pos]
		isEscape := b == '\\' && pos+1 < len(part) && (s.escapesAll || IsOneOf(part[pos+1], s.escapes))
		switch {
		case isEscape:
			pos++
			c.addEscape(part[pos])
		case b == '\\':
			c.text = append(c.text, `\\`...)
		case b == '\n':
			c.text = append(c.text, `\n`...)
		default:
			c.text = append(c.text, b)
		}
	}
}

func (c *contentBuilder) addEscape(escaped byte) {
	switch {
	case escaped == '\n': // a line continuation
	case IsOneOf(escaped, anyQuote):
		c.text = append(c.text, escaped)
	default:
		c.text = append(c.text, '\\', escaped)
	}
}

// normalizeJSXSpace removes the white space that a formatter may change in JSX text, except one space between words. At
// the end of a line, Prettier writes a space as {" "}.
func normalizeJSXSpace(text []byte) (normalized []byte) {
	text = bytes.ReplaceAll(text, []byte("{ }"), []byte(" "))
	for word := range bytes.FieldsSeq(text) {
		needsSpace := len(normalized) > 0 && !IsOneOf(normalized[len(normalized)-1], ">}") && !IsOneOf(word[0], "<{")
		if needsSpace {
			normalized = append(normalized, ' ')
		}
		normalized = append(normalized, word...)
	}
	return normalized
}
