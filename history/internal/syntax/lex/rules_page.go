package lex

import (
	"bytes"
	"slices"
	"strings"
)

// A page is an HTML file or an HTML template. Its text is prose and its attribute values are strings. Its tags,
// scripts, styles, handler and binding values, and template expressions are code.

// template is the syntax that a template language adds to HTML.
type template struct {
	tags       []*region // open in text, in a tag and in an attribute's value
	scriptTags []*region // open in a script, a style or a handler, since the server expands them first
}

// newEmbeddedCode returns a region of code in the language embedded, up to the first closer.
func newEmbeddedCode(open, closer string, embedded *Language) *region {
	return &region{role: Code, open: open, close: closer, embedded: embedded}
}

func (t template) buildPage() *region {
	javascript, typescript := findLanguage("javascript"), findLanguage("typescript")
	newScript := func(lang *Language) *region {
		return &region{role: Code, embedded: lang, isScript: true, inner: t.scriptTags}
	}
	lang := func(lang *Language) *region { return &region{role: Code, embedded: lang, inner: t.scriptTags} }
	// In JSX, {{ opens an object.
	newJSX := func(lang *Language) *region { return newScript(lang).withInner() }
	tag := t.buildTag()
	return &region{role: Prose, inner: slices.Concat(t.tags, listRules(
		newBlockComment("<!--", "-->"),
		newRawString("<![CDATA[", "]]>"),
		t.buildElement("script", newScript(javascript),
			variant{matches: requireBodyType("ts typescript text/typescript"), body: newScript(typescript)},
			variant{matches: requireBodyType("tsx"), body: newJSX(DetectByPath("a.tsx"))},
			variant{matches: requireBodyType("jsx text/jsx text/babel"), body: newJSX(javascript)},
			variant{matches: requireBodyType("coffee text/coffeescript text/vbscript py"), body: lang(plainText)},
			variant{matches: isDataScriptType, body: &region{role: String, inner: t.scriptTags}},
		),
		t.buildElement("style", lang(findLanguage("css")),
			variant{matches: requireBodyType("scss sass less stylus"), body: lang(findLanguage("scss"))},
		),
		t.buildElement("template", nil, variant{matches: requireBodyType("pug jade"), body: lang(plainText)}),
		tag.withGuard(func(l *line, pos int) bool { return isNameStart(l.peek(pos + 1)) }),
		tag.withOpener("</"),
	))}
}

// buildTag returns the region for <name attribute="value">.
func (t template) buildTag() *region {
	inner := slices.Clone(t.tags)
	for _, quote := range []string{`"`, "'"} {
		inner = append(inner,
			newEmbeddedCode(quote, quote,
				findLanguage("typescript")).withGuard(opensCodeValue).withInner(t.scriptTags...),
			newRawString(quote, quote).withInner(t.tags...),
		)
	}
	inner = append(inner, newAtom("=", String).withReader(readUnquotedValue))
	return &region{role: Code, open: "<", close: ">", inner: inner}
}

// variant is an alternative element body, selected by an attribute such as lang="ts".
type variant struct {
	matches guard // evaluated at the attribute's =
	body    *region
}

// buildElement returns the opening tag of an element with a non-HTML body. If defaultBody is nil, only variants have
// one. The tag may span lines, so each variant is a region that replaces the default tag.
func (t template) buildElement(name string, defaultBody *region, variants ...variant) *region {
	closingTag := &region{role: Code, open: "</", close: ">", guard: requireTagName(name), replaces: true}
	newOpeningTag := func(body *region) *region {
		tag := t.buildTag()
		if body != nil {
			body = body.withOpener(">").withReplace().withInner(append(listRules(closingTag), body.inner...)...)
			tag.close = ""
			tag.inner = append(tag.inner, newAtom("/>", Code).withReplace(), body)
		}
		return tag
	}
	var variantTags []*region
	for _, v := range variants {
		variantTags = append(variantTags, newOpeningTag(v.body).withOpener("=").withGuard(v.matches).withReplace())
	}
	tag := newOpeningTag(defaultBody).withGuard(requireTagName(name))
	return tag.withInner(append(variantTags, tag.inner...)...)
}

func requireTagName(name string) guard {
	return func(l *line, pos int) bool {
		start := pos + 1
		if l.peek(start) == '/' {
			start++
		}
		end := min(start+len(name), len(l.text))
		nameEnds := isSpace(l.peek(end)) || IsOneOf(l.peek(end), "/>")
		return nameEnds && bytes.EqualFold(l.text[start:end], []byte(name))
	}
}

// getAttributeName returns the name of the attribute whose = is at an offset.
func getAttributeName(l *line, equals int) []byte {
	end := skipSpaceBackward(l.text, equals)
	start := end
	for !isSpace(l.peek(start-1)) && !IsOneOf(l.peek(start-1), `"'=<`) {
		start--
	}
	return l.text[start:end]
}

// getBodyType returns, in lower case, the value of a type or lang attribute whose = is at an offset. Otherwise it is
// "".
func getBodyType(l *line, equals int) string {
	if name := strings.ToLower(string(getAttributeName(l, equals))); name != "type" && name != "lang" {
		return ""
	}
	start := skipSpace(l.text, equals+1)
	if IsOneOf(l.peek(start), `"'`) {
		start++
	}
	end := start
	for isNameByte(l.peek(end)) || IsOneOf(l.peek(end), "/+-.") {
		end++
	}
	return strings.ToLower(string(l.text[start:end]))
}

func requireBodyType(list string) guard {
	values := strings.Fields(list)
	return func(l *line, pos int) bool { return slices.Contains(values, getBodyType(l, pos)) }
}

// isDataScriptType reports whether the attribute at pos marks a script that browsers do not run, such as JSON.
func isDataScriptType(l *line, pos int) bool {
	value := getBodyType(l, pos)
	isJavaScript := strings.Contains(value, "javascript") || strings.Contains(value, "ecmascript")
	return !isJavaScript && !slices.Contains([]string{"", "module", "js", "text/jscript"}, value)
}

// bindingPrefixes start the attributes whose values are code in Angular, Vue, Alpine, htmx, Knockout and Livewire.
var bindingPrefixes = strings.Fields(`( [ * @ : # v- x- ng- data-ng- bind- on- hx-on data-bind wire: th:`)

// isCodeAttribute reports whether an attribute is a binding, or a handler such as onclick.
func isCodeAttribute(attribute []byte) bool {
	if slices.ContainsFunc(bindingPrefixes, func(prefix string) bool { return hasPrefix(attribute, prefix) }) {
		return true
	}
	event, isHandler := strings.CutPrefix(strings.ToLower(string(attribute)), "on")
	isOtherWord := slices.Contains([]string{"", "e", "ce", "ly", "line"}, event)
	return isHandler && !isOtherWord && skipName(attribute, 0) == len(attribute)
}

// opensCodeValue reports whether the quote at pos, in a tag, opens an attribute value that is code.
func opensCodeValue(l *line, pos int) bool {
	equals := skipSpaceBackward(l.text, pos) - 1
	if l.peek(equals) != '=' {
		return false
	}
	return hasPrefix(l.text[pos+1:], "javascript:") || isCodeAttribute(getAttributeName(l, equals))
}

// readUnquotedValue consumes the =wide of class=wide, up to any template tag.
func readUnquotedValue(l *line, pos int, o *opening) bool {
	if isCodeAttribute(getAttributeName(l, pos)) {
		return false
	}
	for !isSpace(l.peek(o.end)) && !IsOneOf(l.peek(o.end), `"'<>{`) && !hasPrefix(l.text[o.end:], "/>") {
		o.end++
	}
	return o.end > pos+1
}
