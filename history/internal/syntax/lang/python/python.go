// Package python is the outline.Grammar of Python: its split rules, node rules and summary rules.
package python

import (
	"cmp"
	"iter"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Python, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	python := treesitter.NewParser(binding)
	return &outline.Grammar{
		Parser:           python,
		RetryParser:      python,
		Simplify:         simplifyPython,
		Splitter:         newSplitRules(),
		Rules:            newRules(),
		SummaryRules:     newSummaryRules(),
		NonBindingTypes:  []string{"attribute", "subscript"},
		NonBindingFields: []string{"type", "value"},
		Wrappers:         []string{"decorated_definition"},
		Modifiers:        []string{"async"},
		IsPublic:         isPublic,
	}
})

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_definition":  visitFunction,
		"class_definition":     visitClass,
		"type_alias_statement": visitTypeAlias,
		"assignment": func(r *extract.Reader, n *treesitter.Node) {
			bindNames(r, n.GetField("left"), n, n.GetField("right"))
		},

		"parameters":           extract.BindArguments,
		"lambda_parameters":    extract.BindArguments,
		"augmented_assignment": visitAugmentedAssignment,
		"for_statement":        func(r *extract.Reader, n *treesitter.Node) { bindPattern(r, n.GetField("left")) },
		"named_expression":     func(r *extract.Reader, n *treesitter.Node) { bindPattern(r, n.GetField("name")) },
		"except_clause":        func(r *extract.Reader, n *treesitter.Node) { bindPattern(r, n.GetField("alias")) },
		"for_in_clause":        extract.NewLocalBindingRule("left"),
		"as_pattern":           func(r *extract.Reader, n *treesitter.Node) { bindPattern(r, getAsTarget(n)) },
		"dotted_name":          visitCapture,
		"splat_pattern":        bindPattern,
		"global_statement":     visitScopeStatements,
		"nonlocal_statement":   visitScopeStatements,

		"lambda":                  extract.VisitBody,
		"call":                    extract.NewCallRule("function"),
		"import_statement":        extract.VisitImport,
		"import_from_statement":   extract.VisitImport,
		"future_import_statement": extract.VisitImport,
	}
}

func isPublic(d *summary.Definition, _ []string, _ extract.Context) bool {
	isSpecial := strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__")
	return isSpecial || !strings.HasPrefix(d.Name, "_")
}

// visitFunction defines a function. One decorated with @overload is only a declaration.
func visitFunction(r *extract.Reader, n *treesitter.Node) {
	markTypeParameters(r, n.GetField("type_parameters"))
	body := n.GetField("body")
	if !hasDecorator(r, n, "overload") {
		r.DefineFunction(n.GetField("name"), n, n.GetField("parameters"), body)
		return
	}
	d := r.DefineFunction(n.GetField("name"), n, n.GetField("parameters"), nil)
	if body != nil {
		d.Body = body.GetExtent()
		extract.VisitBody(r, body)
	}
}

// hasDecorator reports whether function has a decorator called name, from any module.
func hasDecorator(r *extract.Reader, function *treesitter.Node, name string) bool {
	if !function.Parent.Is("decorated_definition") {
		return false
	}
	for decorator := range function.Parent.Children() {
		expression := decorator.GetFirstNamed()
		if decorator.Is("decorator") && r.GetText(cmp.Or(expression.GetField("attribute"), expression)) == name {
			return true
		}
	}
	return false
}

func visitClass(r *extract.Reader, n *treesitter.Node) {
	markTypeParameters(r, n.GetField("type_parameters"))
	r.DefineClass(n.GetField("name"), summary.KindClass, n, n.GetField("body"), "")
	defineAttributes(r, n.GetField("body"))
}

func visitTypeAlias(r *extract.Reader, n *treesitter.Node) {
	name, typeParameters := splitAliasHeader(n)
	r.DefineName(name, summary.KindType, n, nil)
	markTypeParameters(r, typeParameters)
}

// splitAliasHeader returns the A and the [T] of "type A[T] = ...". It returns nil for "type(a).b = 1", which the
// grammar also parses as an alias.
func splitAliasHeader(alias *treesitter.Node) (name, typeParameters *treesitter.Node) {
	header := alias.GetField("left").GetFirstNamed()
	switch {
	case header.Is("identifier"):
		return header, nil
	case header.Is("generic_type"):
		return header.GetFirstNamed(), header.FindChild("type_parameter")
	}
	return nil, nil
}

func markTypeParameters(r *extract.Reader, list *treesitter.Node) {
	for parameter := range list.Children() {
		r.MarkTypeParameter(findFirstLeaf(parameter))
	}
}

// findFirstLeaf returns the first name of a node: T in "T: Bound" and in "*T".
func findFirstLeaf(n *treesitter.Node) *treesitter.Node {
	for n.GetFirstNamed() != nil {
		n = n.GetFirstNamed()
	}
	return n
}

// getAsTarget returns the name, or the pattern, that follows "as".
func getAsTarget(asPattern *treesitter.Node) *treesitter.Node {
	target := asPattern.GetLastNamed()
	return cmp.Or(target.GetFirstNamed(), target)
}

// visitCapture reads "case name:", which binds the name, while "case a.b:" and "case A():" compare.
func visitCapture(r *extract.Reader, n *treesitter.Node) {
	if n.Parent.Is("case_pattern", "keyword_pattern", "union_pattern") && !n.HasChild(".") {
		bindPattern(r, n.GetFirstNamed())
	}
}

func bindPattern(r *extract.Reader, pattern *treesitter.Node) { bindNames(r, pattern, pattern, nil) }

// bindNames defines the names in pattern, respecting the claims set by visitScopeStatements.
func bindNames(r *extract.Reader, pattern, owner, value *treesitter.Node) {
	r.ForEachBinding(pattern, func(name *treesitter.Node) {
		switch name.Claim {
		case treesitter.Unclaimed:
			r.DefineVariable(name, owner, value).QualifiedName = pattern.GetExtent()
		case treesitter.Owned:
			r.MarkName(name, summary.Defines, summary.KindVariable)
		case treesitter.Ignored:
		}
	})
}

func visitAugmentedAssignment(r *extract.Reader, n *treesitter.Node) {
	if left := n.GetField("left"); left != nil && left.Claim != treesitter.Unclaimed {
		bindPattern(r, left)
	} else {
		extract.VisitCompoundAssignment(r, n)
	}
}

// visitScopeStatements handles all "global" and "nonlocal" statements of a function when it visits the first. A
// global name is claimed as owned: an assignment binds the module's variable. A nonlocal name is claimed as ignored: it
// is bound in an enclosing function, so an assignment defines nothing.
func visitScopeStatements(r *extract.Reader, first *treesitter.Node) {
	function := first.Parent
	for function != nil && !function.Is("function_definition") {
		function = function.Parent
	}
	claims := map[string]treesitter.Claim{}
	for statement := range walkScope(function.GetField("body")) {
		if !statement.Is("global_statement", "nonlocal_statement") {
			continue
		}
		statement.SetClaim(treesitter.Ignored)
		for name := range statement.Children() {
			claims[r.GetText(name)] = treesitter.Ignored
			if statement.Is("global_statement") {
				claims[r.GetText(name)] = treesitter.Owned
			}
		}
	}
	for n := range walkScope(function.GetField("body")) {
		if n.Is("identifier") {
			n.SetClaim(claims[r.GetText(n)])
		}
	}
}

// walkScope yields the descendants of body, without entering nested functions and classes.
func walkScope(body *treesitter.Node) iter.Seq[*treesitter.Node] {
	return body.Descendants(func(n *treesitter.Node) bool { return !n.Is("function_definition", "class_definition") })
}
