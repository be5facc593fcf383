package lex

import (
	"bytes"
	"slices"
)

// HTML template languages. Their shared rules are in rules_page.go.

// phpCode is PHP without a page around it.
var phpCode = &Language{Name: "php", rules: newPHPRules}

// newHTMLPage returns the rules for a file whose name does not identify its template language. They cover Jinja,
// Django, Twig, Liquid, Handlebars, Go templates, Angular and EJS.
func newHTMLPage() *region {
	statement := &region{role: Code, open: "{%", close: "%}", hasCode: true}
	value := &region{role: Code, open: "{{", close: "}}", hasCode: true}
	comments := listRules(
		newBlockComment("{{!--", "--}}"),
		newBlockComment("{{! ", "}}"),
		newBlockComment("{% comment ", "endcomment %}"),
		newBlockComment("{#", "#}").withGuard(opensJinjaComment),
	)
	serverTags := append(newPercentTags(findLanguage("javascript")), newPHPTags()...)
	angular := listRules(
		newDirectiveCall().withGuard(startsAngularBlock),
		&region{role: Code, open: "@let ", close: ";", hasCode: true},
	)
	inScript := listRules(statement.withGuard(requireSimpleTag("%}")), value.withGuard(requireSimpleTag("}}")))
	return template{
		tags:       slices.Concat(comments, listRules(statement, value), serverTags, angular),
		scriptTags: append(inScript, addScriptGuards(serverTags)...),
	}.buildPage()
}

// newExpressionRules returns the rules for code in the template tags of newHTMLPage. In Jinja, // is a division.
func newExpressionRules() []*region {
	return listRules(
		starComment, newInterpolation("{"),
		doubleQuoted.withGuard(isClosedOnLine), singleQuoted.withGuard(isClosedOnLine),
		newMultilineString("`").withInner(dollarBrace).withGuard(isClosedOnLine),
	)
}

// opensJinjaComment rejects Markdown's {#id}, and the "a {#fff" in text about CSS.
func opensJinjaComment(l *line, pos int) bool {
	next := l.peek(pos + len("{#"))
	return isSpace(next) || next == '-' || requireSimpleTag("#}")(l, pos)
}

// requireSimpleTag returns a guard that accepts {{ user.name }}, but not ordinary braces, as in "{{" or if (a) {{.
func requireSimpleTag(closer string) guard {
	return func(l *line, pos int) bool {
		inside := l.text[pos+len(closer):]
		end := bytes.IndexAny(inside, "{};")
		followsCondition := closer == "}}" && l.peek(pos-1) == ')'
		if end < 1 || followsCondition {
			return false
		}
		first := getByte(inside, skipSpace(inside, 0))
		closes := hasPrefix(inside[end:], closer) || hasPrefix(inside[end-1:], closer)
		return closes && (isNameStart(first) || IsOneOf(first, ".$-"))
	}
}

// newPercentTags returns the regions for the <% code %> of ERB, EJS and JSP.
func newPercentTags(embedded *Language) []*region {
	return listRules(
		newBlockComment("<%#", "%>"),
		newBlockComment("<%--", "--%>"),
		newEmbeddedCode("<%", "%>", embedded).withGuard(func(l *line, pos int) bool {
			return l.peek(pos+len("<%")) != '%'
		}),
	)
}

// addScriptGuards returns copies of tags that reject a literal "<%" in a script that itself processes templates.
func addScriptGuards(tags []*region) (guarded []*region) {
	for _, tag := range tags {
		guarded = append(guarded, tag.withGuard(func(l *line, pos int) bool {
			next := l.peek(pos + len(tag.open))
			return isSpace(next) || IsOneOf(next, "=-") || isNameStart(next)
		}))
	}
	return guarded
}

func newPHPTags() []*region {
	return listRules(newEmbeddedCode("<?php", "?>", phpCode), newEmbeddedCode("<?=", "?>", phpCode))
}

func startsAngularBlock(l *line, pos int) bool {
	switch string(l.text[pos+1 : skipName(l.text, pos+1)]) {
	case "if", "else", "for", "switch", "case", "defer":
		return isAtWordStart(l, pos)
	}
	return false
}

// newDirectiveCall returns the region for "@name (arguments)" or "@else if (arguments)", all of which is code.
func newDirectiveCall() *region {
	return &region{role: Code, open: "@", read: readDirective, inner: listRules(newInterpolation("(").withReplace())}
}

func readDirective(l *line, _ int, o *opening) bool {
	if !isNameStart(l.peek(o.end)) {
		return false
	}
	parenthesis := skipSpace(l.text, skipName(l.text, o.end))
	if hasPrefix(l.text[parenthesis:], "if ") {
		parenthesis = skipSpace(l.text, parenthesis+len("if "))
	}
	return l.peek(parenthesis) == '('
}

func newVuePage() *region {
	return template{tags: listRules(newEmbeddedCode("{{", "}}", findLanguage("typescript")))}.buildPage()
}

func newSveltePage() *region {
	endOfBlock := &region{role: Code, open: "{/", close: "}", guard: func(l *line, pos int) bool {
		return l.peek(skipName(l.text, pos+len("{/"))) == '}' // {/if} has no regular expression
	}}
	return template{tags: listRules(endOfBlock, newInterpolation("{"))}.buildPage()
}

func newBladePage() *region {
	echoes := append(newPHPTags(),
		newBlockComment("{{--", "--}}"),
		newEmbeddedCode("{!!", "!!}", phpCode),
		newEmbeddedCode("{{", "}}", phpCode),
	)
	directives := listRules(
		newDirectiveCall().withGuard(isAtWordStart),
		newEmbeddedCode("@php", "@endphp", phpCode).withGuard(func(l *line, pos int) bool {
			return isSpace(l.peek(pos + len("@php")))
		}),
		newVariable("@").withGuard(isAtWordStart),
	)
	return template{tags: slices.Concat(echoes, directives), scriptTags: echoes}.buildPage()
}

func newERBPage() *region { return newPercentPage(findLanguage("ruby")) }

func newEJSPage() *region { return newPercentPage(findLanguage("javascript")) }

func newJSPPage() *region { return newPercentPage(findLanguage("java"), dollarBrace) }

func newPercentPage(embedded *Language, more ...*region) *region {
	tags := newPercentTags(embedded)
	return template{tags: slices.Concat(tags, more), scriptTags: tags}.buildPage()
}
