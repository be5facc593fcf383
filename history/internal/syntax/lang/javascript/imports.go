package javascript

// Each import form produces the following Import.
//
//	import "p"                     Path "p"
//	import a from "p"              Path "p", Name "default", Alias "a"
//	import * as a from "p"         Path "p", Alias "a"
//	import { a as b } from "p"     Path "p", Name "a", Alias "b"
//	import a = B.c                 Name "B.c", Alias "a"
//	const { a: b } = require("p")  Path "p", Name "a", Alias "b", modifier "require" or, for import(), "dynamic"
//
// In the last form b is a definition too, which has the modifier "import".

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func recordImport(r *extract.Reader, n *treesitter.Node) {
	baseSpec := summary.Import{Path: r.GetUnquotedText(n.GetField("source")), Modifiers: getTypeOnlyModifiers(r, n)}
	if clause := n.FindChild("import_require_clause"); clause != nil {
		baseSpec.Path = r.GetUnquotedText(clause.GetField("source"))
		baseSpec.Alias = r.GetText(clause.GetFirstNamed())
		baseSpec.Modifiers = append(baseSpec.Modifiers, "require")
	}
	if !n.HasChild("import_clause") {
		r.AddImport(n, baseSpec)
	}
	for part := range n.FindChild("import_clause").Children() {
		spec := baseSpec
		switch part.TypeName {
		case "identifier":
			spec.Name = "default"
			spec.Alias = r.GetText(part)
			r.AddImport(part, spec)
		case "namespace_import":
			spec.Alias = r.GetText(part.GetFirstNamed())
			r.AddImport(part, spec)
		}
		for item := range part.Children() {
			if item.Is("import_specifier") {
				spec.Name = r.GetUnquotedText(item.GetField("name"))
				spec.Alias = r.GetText(item.GetField("alias"))
				spec.Modifiers = append(getTypeOnlyModifiers(r, n), getTypeOnlyModifiers(r, item)...)
				r.AddImport(item, spec)
			}
		}
	}
}

// getTypeOnlyModifiers returns the "type" or "typeof" modifier of a type-only import or export, or nil.
func getTypeOnlyModifiers(r *extract.Reader, n *treesitter.Node) []string {
	// The grammar lacks "export type *", so its "type" keyword has no node of its own.
	isMerged := strings.HasSuffix(r.GetText(n.FindChild("export")), "type")
	switch {
	case n.HasChild("type"), isMerged:
		return []string{"type"}
	case n.HasChild("typeof"):
		return []string{"typeof"}
	}
	return nil
}

// recordTypeScriptImportAlias reads "import a = B.c", which may be exported too.
func recordTypeScriptImportAlias(r *extract.Reader, n *treesitter.Node) {
	alias := r.GetText(n.GetFirstNamed())
	r.AddImport(n, summary.Import{Name: r.GetText(n.GetLastNamed()), Alias: alias})
	if n.Parent.Is("export_statement") {
		r.AddExport(n, summary.Export{Name: alias})
	}
}

// getRequiredPath returns the path of `require("p")` or `import("p")`, if a node is such a call.
func getRequiredPath(r *extract.Reader, call *treesitter.Node) (path string, found bool) {
	callee, argument := call.GetField("function"), call.GetField("arguments").GetFirstNamed()
	isLoader := callee.Is("import") || callee.Is("identifier") && r.GetText(callee) == "require"
	if !isLoader || !argument.Is("string") {
		return "", false
	}
	return r.GetUnquotedText(argument), true
}

// recordRequire records a call that loads a module, and the names that an enclosing declaration binds.
func recordRequire(r *extract.Reader, call *treesitter.Node) {
	path, isRequired := getRequiredPath(r, call)
	if !isRequired {
		return
	}
	spec := summary.Import{Path: path, Modifiers: []string{"require"}}
	module := call // the expression that evaluates to the module
	if call.GetField("function").Is("import") {
		spec.Modifiers = []string{"dynamic"}
		module = nil
		if call.Parent.Is("await_expression") {
			module = call.Parent
		}
	}
	member := module.GetParent().GetField("property")
	if member != nil {
		module = module.Parent
	}
	var pattern *treesitter.Node
	if module.GetParent().Is("variable_declarator") {
		pattern = module.Parent.GetField("name")
	}
	switch {
	case pattern.Is("identifier"):
		spec.Name = r.GetText(member)
		bindImport(r, pattern, spec)
	case pattern.Is("object_pattern") && member == nil:
		for key, name := range iteratePatternEntries(pattern) {
			spec.Name = r.GetUnquotedText(key)
			bindImport(r, name, spec)
		}
	default:
		r.AddImport(call, spec)
	}
}

func bindImport(r *extract.Reader, name *treesitter.Node, spec summary.Import) {
	if alias := r.GetText(name); alias != spec.Name {
		spec.Alias = alias
	}
	r.AddImport(name, spec)
	r.DescribeName(name).AddModifier("import")
}
