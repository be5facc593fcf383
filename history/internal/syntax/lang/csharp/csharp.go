// Package csharp is the outline.Grammar of C#: its split rules, node rules and summary rules.
package csharp

import (
	"cmp"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of C#, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	parser := treesitter.NewParser(binding)
	return &outline.Grammar{
		Parser:       parser,
		RetryParser:  parser,
		Simplify:     simplifyCSharp,
		Rewrite:      rewriteCSharp,
		Splitter:     newSplitRules(),
		Rules:        newRules(),
		SummaryRules: newSummaryRules(),
		Modifiers: []string{
			"public", "protected", "private", "internal", "static", "readonly", "sealed", "abstract", "virtual",
			"override", "async", "extern", "partial", "unsafe", "volatile", "required", "new", "file",
		},
		ModifiersPrecedeName: true,
		FindAttributeEnd:     skipAttribute,
		IsPublic: func(d *summary.Definition, modifiers []string, enclosing extract.Context) bool {
			return d.Kind == summary.KindNamespace || extract.IsMarkedPublic(d, modifiers, enclosing)
		},
	}
})

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"namespace_declaration":             visitNamespace,
		"file_scoped_namespace_declaration": visitNamespace,
		"class_declaration":                 visitClass,
		"struct_declaration":                extract.NewClassRule(summary.KindStruct, ""),
		"record_declaration":                visitRecord,
		"interface_declaration":             extract.NewClassRule(summary.KindInterface, "public"),
		"enum_declaration":                  extract.NewClassRule(summary.KindEnum, "public"),
		"enum_member_declaration":           extract.NewDefinitionRule(summary.KindEnumerator, "value"),
		"delegate_declaration":              visitDelegate,
		"method_declaration":                extract.VisitFunction,
		"constructor_declaration":           visitConstructor,
		"destructor_declaration":            extract.VisitFunction,
		"local_function_statement":          extract.VisitFunction,
		"operator_declaration":              visitOperator,
		"conversion_operator_declaration":   visitOperator,
		"indexer_declaration":               visitOperator,
		"property_declaration":              visitProperty,
		"event_declaration":                 visitProperty,
		"variable_declarator":               visitVariable,

		"parameter":                          extract.VisitArgument,
		"implicit_parameter":                 (*extract.Reader).MarkArgument,
		"type_parameter":                     extract.VisitTypeParameter,
		"foreach_statement":                  extract.NewLocalBindingRule("left"),
		"catch_declaration":                  extract.VisitLocal,
		"declaration_expression":             extract.VisitLocal,
		"from_clause":                        extract.VisitLocal,
		"let_clause":                         visitRangeVariable,
		"join_clause":                        visitRangeVariable,
		"join_into_clause":                   visitRangeVariable,
		"query_expression":                   visitQuery,
		"parenthesized_variable_designation": visitPattern,
		"declaration_pattern":                visitPattern,
		"var_pattern":                        visitPattern,
		"recursive_pattern":                  visitPattern,
		"tuple_pattern":                      visitPattern,
		"labeled_statement":                  extract.VisitGotoLabel,

		"lambda_expression":           extract.VisitBody,
		"anonymous_method_expression": extract.VisitBody,
		"block":                       extract.VisitBody,
		"invocation_expression":       visitCall,
		"object_creation_expression":  extract.NewCallRule("type"),
		"using_directive":             extract.VisitImport,
	}
}

// skipAttribute returns the index after an attribute such as "[Obsolete]" at token i, or i if there is none.
func skipAttribute(header extract.DefinitionParts, i int) int {
	t := header.Tokens
	if t.Kind(i) != '[' || i >= header.QualifiedName.From {
		return i
	}
	followsAnother := t.Kind(i-1) == ']' && t.Kind(i+1) == lex.Word
	if i == header.Whole.From || followsAnother {
		return t.SkipBrackets(i)
	}
	return i
}

func visitNamespace(r *extract.Reader, n *treesitter.Node) {
	r.DefineNestedNamespaces(n.GetField("name"), n, findNamespaceEnd(r, n))
}

func findNamespaceEnd(r *extract.Reader, n *treesitter.Node) int32 {
	if n.GetField("body") == nil { // "namespace N;" contains the rest of the file
		return r.GetEnd()
	}
	return n.End
}

// visitRecord defines a record class or struct, whose parameters are its public members.
func visitRecord(r *extract.Reader, n *treesitter.Node) {
	if n.HasChild("struct") {
		// the first definition of a name takes precedence
		r.DefineName(n.GetField("name"), summary.KindStruct, n, n.GetField("body"))
	}
	r.DefineRecord(n, func(parameter *treesitter.Node) *treesitter.Node { return parameter.GetField("name") })
}

// visitConstructor treats ": base(a)" as part of the body, since it is not visible to callers.
func visitConstructor(r *extract.Reader, n *treesitter.Node) {
	body := cmp.Or(treesitter.ExtendToParentEnd(n.FindChild("constructor_initializer")), n.GetField("body"))
	r.DefineFunction(n.GetField("name"), n, n.GetField("parameters"), body)
}

func visitDelegate(r *extract.Reader, n *treesitter.Node) {
	r.DefineName(n.GetField("name"), summary.KindType, n, nil)
	r.EnterConstruct(n.GetField("parameters"), extract.InPrototype)
}

// visitOperator defines an operator or an indexer, using its keyword as the name.
func visitOperator(r *extract.Reader, n *treesitter.Node) {
	r.DefineFunction(n.FindChild("operator", "this"), n, n.GetField("parameters"),
		n.GetField("body", "accessors", "value"))
}

func visitProperty(r *extract.Reader, n *treesitter.Node) {
	body := treesitter.ExtendToParentEnd(n.GetField("accessors", "value"))
	r.DefineMember(n.GetField("name"), n, body)
	r.EnterConstruct(body, extract.InBody)
}

func visitVariable(r *extract.Reader, n *treesitter.Node) {
	owner := n.Parent
	if owner.GetParent().Is("field_declaration", "event_field_declaration", "local_declaration_statement") {
		owner = owner.Parent // which has the modifiers
	}
	define := r.DefineVariable
	for child := range owner.Children() {
		if child.Is("modifier") && r.GetText(child) == "const" {
			define = r.DefineConstant
		}
	}
	first := cmp.Or(n.Parent.FindChild("variable_declarator"), n)
	define(n.GetField("name"), owner, n.FindNamedSuccessor("=")).NarrowToDeclarator(first, n)
}

// visitCall marks a call, or binds the pattern "var (a, b)", which the grammar parses as a call.
func visitCall(r *extract.Reader, n *treesitter.Node) {
	callee := n.GetField("function")
	last := callee
	if callee.Is("is_expression") {
		last = callee.GetLastNamed()
	}
	if last.Is("identifier", "implicit_type") && r.GetText(last) == "var" {
		r.ForEachBinding(n.GetField("arguments"), r.MarkLocal)
		return
	}
	r.MarkCall(callee)
}

func visitPattern(r *extract.Reader, n *treesitter.Node) {
	for name := range n.IterField("name") {
		r.MarkLocal(name)
	}
}

func visitRangeVariable(r *extract.Reader, n *treesitter.Node) { r.MarkLocal(findRangeVariable(n)) }

// findRangeVariable returns x of "let x = a", "into x" or "join T x in a on b equals c".
func findRangeVariable(clause *treesitter.Node) *treesitter.Node {
	for child := range clause.Children() {
		if child.Is("identifier") && child.Field != "type" {
			return child
		}
	}
	return nil
}

// visitQuery marks the x of each query continuation "into x". No other child of n is a bare identifier.
func visitQuery(r *extract.Reader, n *treesitter.Node) {
	for child := range n.Children() {
		if child.Is("identifier") {
			r.MarkLocal(child)
		}
	}
}
