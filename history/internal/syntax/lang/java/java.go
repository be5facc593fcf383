// Package java is the outline.Grammar of Java: its split rules, node rules and summary rules.
package java

import (
	"cmp"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Java, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Parser:           treesitter.NewParser(binding),
		Splitter:         newSplitRules(),
		CanParseInChunks: true,
		Rules:            newRules(),
		Rewrite:          rewriteJava,
		SummaryRules:     newSummaryRules(),
		Modifiers: []string{
			"public", "protected", "private", "static", "final", "abstract", "synchronized", "native", "default",
			"transient", "volatile", "strictfp", "sealed", "non",
		},
		IsPublic: extract.IsMarkedPublic,
	}
})

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"class_declaration":                   extract.NewClassRule(summary.KindClass, ""),
		"record_declaration":                  visitRecord,
		"interface_declaration":               extract.NewClassRule(summary.KindInterface, "public"),
		"annotation_type_declaration":         extract.NewClassRule(summary.KindInterface, "public"),
		"enum_declaration":                    extract.NewClassRule(summary.KindEnum, ""),
		"enum_constant":                       visitEnumConstant,
		"method_declaration":                  extract.VisitFunction,
		"constructor_declaration":             extract.VisitFunction,
		"compact_constructor_declaration":     extract.VisitFunction,
		"annotation_type_element_declaration": visitAnnotationElement,
		"variable_declarator":                 visitVariable,

		"formal_parameter":         extract.VisitArgument,
		"type_parameter":           extract.VisitTypeParameter,
		"catch_formal_parameter":   extract.VisitLocal,
		"enhanced_for_statement":   extract.VisitLocal,
		"resource":                 extract.VisitLocal,
		"instanceof_expression":    extract.VisitLocal,
		"type_pattern":             visitPattern,
		"record_pattern_component": visitPattern,
		"labeled_statement":        extract.VisitGotoLabel,

		"lambda_expression":          visitLambda,
		"block":                      (*extract.Reader).EnterLocalBody,
		"switch_block":               (*extract.Reader).EnterLocalBody,
		"method_invocation":          visitCall,
		"object_creation_expression": visitNew,
		"import_declaration":         extract.VisitImport,
	}
}

func visitRecord(r *extract.Reader, n *treesitter.Node) { r.DefineRecord(n, getParameterName) }

// getParameterName returns the name of "T a" or "T... a".
func getParameterName(parameter *treesitter.Node) *treesitter.Node {
	return cmp.Or(parameter.FindChild("variable_declarator"), parameter).GetField("name")
}

// visitAnnotationElement treats the default of "int n() default 1;" as the body, like a variable's initializer.
func visitAnnotationElement(r *extract.Reader, n *treesitter.Node) {
	d := r.DeclareName(n.GetField("name"), summary.KindMethod, n)
	if keyword, value := n.FindChild("default"), n.GetField("value"); keyword != nil && value != nil {
		d.Body = treesitter.Extent{Start: keyword.Start, End: value.End}
	}
}

func visitCall(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	if name == nil {
		return
	}
	// rewriteJava makes a constructor call parse as a method call.
	if calleeName := r.Input.Text[name.Start:name.End]; calleeName != "this" && calleeName != "super" {
		r.MarkCall(name)
	}
}

func visitEnumConstant(r *extract.Reader, n *treesitter.Node) {
	d := r.DefineName(n.GetField("name"), summary.KindEnumerator, n, n.GetField("arguments", "body"))
	d.Context.Access = "public"
	visitAnonymousClass(r, n)
}

func visitNew(r *extract.Reader, n *treesitter.Node) {
	r.MarkCall(n.GetField("type"))
	visitAnonymousClass(r, n)
}

// visitAnonymousClass reads the class body that may follow "new T()" or an enum's constant.
func visitAnonymousClass(r *extract.Reader, n *treesitter.Node) {
	if body := n.FindChild("class_body"); body != nil {
		r.EnterMembers(body.Start, body.End, r.GetText(n.GetField("name")), "")
	}
}

func visitVariable(r *extract.Reader, n *treesitter.Node) {
	if n.Parent.Is("spread_parameter") { // T... rest
		r.MarkArgument(n.GetField("name"))
		return
	}
	first := cmp.Or(n.Parent.GetField("declarator"), n)
	r.DefineVariable(n.GetField("name"), n.Parent, n.GetField("value")).NarrowToDeclarator(first, n)
}

func visitPattern(r *extract.Reader, n *treesitter.Node) { r.MarkLocal(n.FindChild("identifier")) }

func visitLambda(r *extract.Reader, n *treesitter.Node) {
	extract.VisitBody(r, n)
	// Parameters with types have a rule of their own.
	if parameters := n.GetField("parameters"); !parameters.Is("formal_parameters") {
		extract.BindArguments(r, parameters)
	}
}
