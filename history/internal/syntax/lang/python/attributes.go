package python

// Python has no attribute declarations: "self.size = 1" creates one. As with a variable, each such binding is labeled
// as a definition. The outline lists the attribute only once, so that it is stable across edits to assignments: at its
// first binding in __init__, or else in any method. It omits an attribute that the class body binds, as a default or as
// a property.

import (
	"iter"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func defineAttributes(r *extract.Reader, classBody *treesitter.Node) {
	isListed := map[string]bool{}
	var methods []*treesitter.Node
	for n := range walkStatements(classBody, func(*treesitter.Node) bool { return false }) {
		switch {
		case n.Is("function_definition") && r.GetText(n.GetField("name")) == "__init__":
			methods = slices.Insert(methods, 0, n)
		case n.Is("function_definition"):
			methods = append(methods, n)
		case n.Is("assignment"):
			r.ForEachBinding(n.GetField("left"), func(name *treesitter.Node) { isListed[r.GetText(name)] = true })
		}
		if n.Is("function_definition", "class_definition") {
			isListed[r.GetText(n.GetField("name"))] = true
		}
	}
	for _, method := range methods {
		for attribute, binding := range findBoundAttributes(r, method) {
			name := attribute.GetField("attribute")
			if r.Input.ForSummary {
				r.DescribeName(name).HoistTo = summary.TypeScope
			}
			if isListed[r.GetText(name)] {
				r.MarkName(name, summary.Defines, summary.KindMember)
				continue
			}
			isListed[r.GetText(name)] = true
			if binding.Is("assignment") {
				d := r.DefineMember(name, binding, binding.GetField("right"))
				d.QualifiedName = binding.GetField("left").GetExtent()
			} else {
				r.DefineMember(name, attribute, nil).QualifiedName = attribute.GetExtent()
			}
		}
	}
}

// findBoundAttributes yields each "self.a" that method binds, and the assignment, loop or "as" that binds it.
func findBoundAttributes(r *extract.Reader, method *treesitter.Node) iter.Seq2[*treesitter.Node, *treesitter.Node] {
	self := r.GetText(getReceiver(r, method))
	// A nested function captures self, unless one of its parameters shadows it.
	sharesSelf := func(function *treesitter.Node) bool {
		isShadowed := false
		r.ForEachBinding(function.GetField("parameters"), func(name *treesitter.Node) {
			isShadowed = isShadowed || r.GetText(name) == self
		})
		return !isShadowed
	}
	isPattern := func(n *treesitter.Node) bool { return !n.Is("attribute", "subscript") }
	return func(yield func(attribute, binding *treesitter.Node) bool) {
		for binding := range walkStatements(method.GetField("body"), sharesSelf) {
			var pattern *treesitter.Node
			switch binding.TypeName {
			case "assignment", "for_statement":
				pattern = binding.GetField("left")
			case "as_pattern":
				pattern = getAsTarget(binding)
			}
			for target := range pattern.Descendants(isPattern) {
				object := target.GetField("object")
				if object.Is("identifier") && r.GetText(object) == self && !yield(target, binding) {
					return
				}
			}
		}
	}
}

// getReceiver returns the name of the self or cls parameter of method, or nil.
func getReceiver(r *extract.Reader, method *treesitter.Node) *treesitter.Node {
	first := method.GetField("parameters").GetFirstNamed()
	if first.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
		first = first.GetFirstNamed()
	}
	if !first.Is("identifier") || hasDecorator(r, method, "staticmethod") {
		return nil
	}
	return first
}

// walkStatements yields the statements of body at any depth, and their children. It skips classes, expressions,
// and the functions for which mayEnter is false.
func walkStatements(body *treesitter.Node, mayEnter func(function *treesitter.Node) bool) iter.Seq[*treesitter.Node] {
	return body.Descendants(func(n *treesitter.Node) bool {
		if n.Is("function_definition") {
			return mayEnter(n)
		}
		return n.Is("block", "expression_statement", "assignment", "decorated_definition", "if_statement",
			"elif_clause", "else_clause", "for_statement", "while_statement", "try_statement", "except_clause",
			"finally_clause", "with_statement", "with_clause", "with_item", "match_statement", "case_clause")
	})
}
