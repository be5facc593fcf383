package resolve

// JavaScript declares types in JSDoc comments, which have no tokens and are parsed as text.
//
//	/** @param {File[]} all  @returns {import("./pipe").Pipe | null} */

import (
	"regexp"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// A tag's type may contain one nested pair of braces. An optional parameter's name is in brackets.
var jsdocTag = regexp.MustCompile(`@(param|returns?|type)\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\[?([\w$.]*)`)

// resolveJSDocTag returns the type of tag for name, in the comment that precedes the line of site.
func (j script) resolveJSDocTag(s *solver, site token, tag, name string) (value, bool) {
	if isTypeScript(site.file) {
		return value{}, false
	}
	first := site
	for !first.startsLine() && first.previous().exists() && !first.previous().hasShape("{;") {
		first = first.previous()
	}
	trivia := site.file.tokens.File.Text[first.previous().end():first.start()]
	if last := strings.LastIndex(string(trivia), "/**"); last >= 0 {
		for _, found := range jsdocTag.FindAllStringSubmatch(string(trivia[last:]), -1) {
			if strings.HasPrefix(found[1], tag) && (name == "" || found[3] == name) {
				v := j.resolveJSDocType(s, site, found[2])
				return v, v.isKnown()
			}
		}
	}
	return value{}, false
}

// resolveJSDocVariable returns the JSDoc type of the variable, member or parameter d.
func (j script) resolveJSDocVariable(s *solver, d definition) (value, bool) {
	if d.Kind != summary.KindArgument {
		return j.resolveJSDocTag(s, d.token(), "type", "")
	}
	// The comment belongs to the function only if no other starts earlier on the same line.
	function := d.scope().span().first()
	for t := function; !t.startsLine() && t.exists(); t = t.previous() {
		if t.previous().is("(") {
			return value{}, false
		}
	}
	return j.resolveJSDocTag(s, function, "param", d.Name)
}

func (j script) resolveJSDocType(s *solver, site token, text string) value {
	if len(text) > maxTypeArgumentTokens {
		return value{}
	}
	resolve := func(part string) value { return j.resolveJSDocType(s, site, part) }
	if parts := splitTopLevel(text, '|'); len(parts) > 1 {
		return mapToUnion(parts, resolve)
	}
	text = strings.Trim(text, "?!= \t\r\n")
	if v, found := scriptPrimitives[text]; found {
		return v
	}
	switch {
	case strings.HasSuffix(text, "[]"), strings.HasPrefix(text, "..."):
		return newExternalType("Array", resolve(strings.TrimPrefix(strings.TrimSuffix(text, "[]"), "...")))
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return resolve(text[1 : len(text)-1])
	}
	name, list, _ := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	arguments := mapSlice(splitTopLevel(list, ','), resolve)
	b := j.bindJSDocName(s, site, strings.TrimSuffix(name, "."))
	if b.external != "" && len(s.findModels(site.file, b.external)) == 0 || b.external == "Object" {
		return value{} // it may also be defined in a comment
	}
	return s.applyTypeArguments(constructInstance(s.inferBinding(b)), arguments)
}

var jsdocName = regexp.MustCompile(`^(?:import\(['"](.*)['"]\)\.([\w$]+)|([\w$.]+))$`)

// bindJSDocName binds "a.B" or `import("p").B`.
func (j script) bindJSDocName(s *solver, site token, text string) binding {
	parts := jsdocName.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return binding{}
	case parts[1] != "":
		return j.resolveImport(s, site.file, summary.Import{Path: parts[1], Name: parts[2]})
	}
	for _, alias := range listJSDocTypedefs(s, site.file) {
		if alias[2] == text && strings.HasPrefix(alias[1], "import(") { // not a name, so the recursion ends
			return j.bindJSDocName(s, site, alias[1])
		}
	}
	return s.lookupDotted(site.scope(), text, lookupKey{site: site})
}

var jsdocTypedef = regexp.MustCompile(`@typedef\s*\{\s*([^{}]*?)\s*\}\s*([\w$]+)`)

// listJSDocTypedefs returns the submatches, type and name, of each "@typedef {type} name" in f.
func listJSDocTypedefs(s *solver, f *file) [][]string {
	return memoize(s, queryKey{kind: "commented aliases", tokens: span{file: f}}, func() [][]string {
		return jsdocTypedef.FindAllStringSubmatch(string(f.tokens.File.Text), -1)
	})
}
