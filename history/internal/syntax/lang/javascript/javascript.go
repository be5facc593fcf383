// Package javascript is the outline.Grammar of JavaScript with Flow, of TypeScript and of TSX. They share one set of
// split rules, node rules and summary rules. A script is a file in any of them.
package javascript

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// The grammars of JavaScript, TypeScript and TSX, each built on first use.
var (
	LoadGrammar = sync.OnceValue(func() *outline.Grammar {
		// JavaScript that its own parser rejects may be Flow, which is closer to TSX.
		return newGrammar(treesitter.NewParser(javascriptBinding), treesitter.NewParser(tsxBinding), "a.js")
	})
	LoadTypeScriptGrammar = sync.OnceValue(func() *outline.Grammar {
		return newGrammar(treesitter.NewParser(typescriptBinding), nil, "a.ts")
	})
	LoadTSXGrammar = sync.OnceValue(func() *outline.Grammar {
		return newGrammar(treesitter.NewParser(tsxBinding), nil, "a.tsx")
	})
)

// newGrammar returns the grammar for files with the extension of path. If retry is nil, first also retries.
func newGrammar(first, retry *treesitter.Parser, path string) *outline.Grammar {
	rules := newJavaScriptRules()
	maps.Copy(rules, newTypeScriptRules())
	return &outline.Grammar{
		Parser:       first,
		RetryParser:  cmp.Or(retry, first),
		Simplify:     newSimplifier(path),
		Splitter:     newSplitRules(),
		Rules:        rules,
		Finalize:     markExportedNamesPublic,
		SummaryRules: newSummaryRules(),
		NonBindingTypes: []string{
			"decorator", "type_annotation", "member_expression", "subscript_expression",
			"required_parameter", "optional_parameter", // which have a rule of their own
		},
		NonBindingFields: []string{"right", "key", "type"},
		Wrappers:         []string{"export_statement", "ambient_declaration"},
		Modifiers: []string{
			"export", "default", "declare", "async", "static", "public", "protected", "private", "readonly",
			"abstract", "override", "accessor", "opaque",
		},
		FindAttributesStart: findDecoratorsStart,
		IsPublic:            isPublic,
		Family:              "javascript",
		CanParseInChunks:    true,
	}
}

func newJavaScriptRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_declaration":           extract.VisitFunction,
		"generator_function_declaration": extract.VisitFunction,
		"function_expression":            visitFunctionValue,
		"generator_function":             visitFunctionValue,
		"arrow_function":                 visitFunctionValue,
		"class_declaration":              extract.NewClassRule(summary.KindClass, ""),
		"class":                          visitClassValue,
		"method_definition":              visitMethod,
		"field_definition":               visitField,
		"variable_declarator":            visitVariable,
		"assignment_expression":          visitAssignment,
		"pair":                           visitObjectEntry,
		"binary_expression":              visitFlowGenericCall,

		"formal_parameters": extract.BindArguments,
		"catch_clause":      extract.NewLocalBindingRule("parameter"),
		"for_in_statement":  visitForIn,
		"labeled_statement": extract.VisitGotoLabel,

		"class_static_block": extract.VisitBody,
		"call_expression":    visitCall,
		"new_expression":     extract.NewCallRule("constructor"),
		"import_statement":   extract.VisitImport,
		"export_statement":   visitExport,
	}
}

func isPublic(d *summary.Definition, modifiers []string, enclosing extract.Context) bool {
	if enclosing.Construct == extract.InClass {
		return !extract.HasModifier(modifiers, "private") && !strings.HasPrefix(d.Name, "#")
	}
	return extract.HasModifier(modifiers, "export", "declare") || enclosing.Access == "public"
}

// findDecoratorsStart moves first back over decorators, which the TypeScript grammar parses as siblings of a method.
func findDecoratorsStart(t *lex.Tokens, first int) int {
	for {
		i := first - 1
		if t.Kind(i) == ')' {
			i = t.GetMatch(i) - 1
		}
		for t.Kind(i) == lex.Word && t.Kind(i-1) == '.' {
			i -= 2
		}
		if t.Kind(i) != lex.Word || t.Kind(i-1) != '@' {
			return first
		}
		first = i - 1
	}
}

// visitFunctionValue handles a function expression. If it is assigned to a name, its own name is not a second
// definition: "f = function g() {}" defines only f.
func visitFunctionValue(r *extract.Reader, n *treesitter.Node) {
	if n.Claim == treesitter.Owned {
		r.MarkName(n.GetField("name"), summary.Defines, summary.KindFunction)
	} else {
		// so that it is not classified as a method inside a class field
		r.EnterConstruct(n.GetField("name"), extract.InBody)
		extract.VisitFunction(r, n)
	}
	r.MarkArgument(n.GetField("parameter")) // the a of "a => b"
}

func visitClassValue(r *extract.Reader, n *treesitter.Node) {
	if n.Claim == treesitter.Owned {
		r.MarkName(n.GetField("name"), summary.Defines, summary.KindClass)
	} else {
		r.DefineClass(n.GetField("name"), summary.KindClass, n, n.GetField("body"), "")
	}
}

// visitMethod reads a method of a class or of an object.
func visitMethod(r *extract.Reader, n *treesitter.Node) {
	parameters := n.GetField("parameters")
	for parameter := range parameters.Children() {
		if isParameterProperty(parameter) {
			r.DefineMember(parameter.GetField("pattern"), parameter, parameter.GetField("value"))
		}
	}
	d := r.DefineCallable(n.GetField("name"), summary.KindMethod, n, parameters, n.GetField("body"))
	markPublicIfExported(n.Parent.Claim == treesitter.Owned, d)
}

// isParameterProperty reports whether a constructor's parameter is also a member, as in "(private a: A)".
func isParameterProperty(parameter *treesitter.Node) bool {
	return parameter.HasChild("accessibility_modifier", "override_modifier", "readonly")
}

func visitField(r *extract.Reader, n *treesitter.Node) {
	name, value := n.GetField("property", "name"), n.GetField("value")
	if _, found := defineByValue(r, name, summary.KindMethod, n, value); !found {
		r.DefineMember(name, n, value)
	}
}

func visitVariable(r *extract.Reader, n *treesitter.Node) {
	pattern, value, declaration := n.GetField("name"), n.GetField("value"), n.Parent
	// A function that is the only declarator includes the keyword and any preceding "export".
	functionOwner := n
	if declaration.GetFirstNamed() == n && !n.Next.Is(",") {
		functionOwner = declaration
	}
	if d, found := defineByValue(r, pattern, summary.KindFunction, functionOwner, value); found {
		markPublicIfExported(functionOwner == n && declaration.GetParent().Is("export_statement"), d)
		return
	}
	if isInBlock(declaration) {
		r.ForEachBinding(pattern, r.MarkLocal)
		return
	}
	define := r.DefineVariable
	if declaration.HasChild("const", "using") {
		define = r.DefineConstant
	}
	r.ForEachBinding(pattern, func(name *treesitter.Node) {
		d := define(name, declaration, value)
		d.NarrowToDeclarator(declaration.GetFirstNamed(), n)
		d.QualifiedName = pattern.GetExtent()
	})
	if pattern.Is("identifier") && !r.StartsIn(extract.InBody, pattern) {
		enterNamedObject(r, pattern, value)
	}
}

// isInBlock reports whether declaration is in a loop header, or in a block that is not a namespace body.
func isInBlock(declaration *treesitter.Node) bool {
	block := declaration.Parent
	isNamespace := block.GetParent().Is("internal_module", "module", "ambient_declaration")
	return block.Is("for_statement", "statement_block", "switch_case", "switch_default") && !isNamespace
}

func visitForIn(r *extract.Reader, n *treesitter.Node) {
	if n.HasChild("var", "let", "const", "using") {
		r.ForEachBinding(n.GetField("left"), r.MarkLocal)
	}
}

// visitAssignment reads the assignments that define a name, such as "K.prototype.f = function".
func visitAssignment(r *extract.Reader, n *treesitter.Node) {
	left, value := n.GetField("left"), n.GetField("right")
	object, property := left.GetField("object"), left.GetField("property")
	switch {
	case n.HasChild("using"):
		visitTypeScriptUsing(r, n)
	case isExportsObject(r, left):
		visitExportsAssignment(r, n)
	case isExportsObject(r, object):
		exportProperty(r, getAssignedKey(left), n, value)
	case isPrototypeObject(r, object) && property != nil:
		r.EnterMembers(property.Start, n.End, getPrototypeOwner(r, object), "")
		if _, found := defineByValue(r, property, summary.KindMethod, n, value); !found {
			r.DefineMember(property, n, value)
		}
	case isPrototypeObject(r, left) && value.Is("object"):
		r.EnterContainer(value.Start, value.End, getPrototypeOwner(r, left))
		value.SetClaim(treesitter.Owned)
	case isFunctionValue(value) || value.Is("class"):
		defineByValue(r, cmp.Or(property, left), summary.KindFunction, n, value)
	case object.Is("this") && isInJavaScriptConstructor(r, n):
		r.MarkName(property, summary.Defines, summary.KindMember)
	}
}

// getAssignedKey returns the b of "a.b" and of "a['b']", or nil.
func getAssignedKey(left *treesitter.Node) *treesitter.Node {
	if index := left.GetField("index"); index.Is("string") {
		return index
	}
	return left.GetField("property")
}

func isPrototypeObject(r *extract.Reader, n *treesitter.Node) bool {
	return r.GetText(n.GetField("property")) == "prototype"
}

// getPrototypeOwner returns the K of "K.prototype". Of a longer expression, such as "a.b().K", it is the last name.
func getPrototypeOwner(r *extract.Reader, prototype *treesitter.Node) string {
	owner := prototype.GetField("object")
	if owner.Is("identifier") {
		return r.GetText(owner)
	}
	return r.GetText(owner.GetField("property"))
}

// isInJavaScriptConstructor reports whether n is in a JavaScript constructor, where "this.a = 1" defines a member.
// TypeScript declares its members explicitly.
func isInJavaScriptConstructor(r *extract.Reader, n *treesitter.Node) bool {
	isJavaScript := r.Input.Extractor.RetryParser != r.Input.Extractor.Parser
	return isJavaScript && r.GetContext(n.Start).Scope == "constructor"
}

// visitFlowGenericCall marks the f of Flow's "f<T>(a)", which JavaScript's grammar reads as two comparisons.
func visitFlowGenericCall(r *extract.Reader, n *treesitter.Node) {
	left, arguments := n.GetField("left"), n.GetField("right")
	closer := n.FindChild(">")
	if closer != nil && left.HasChild("<") && arguments.Is("parenthesized_expression") &&
		closer.End == arguments.Start {
		r.MarkCall(left.GetField("left"))
	}
}
