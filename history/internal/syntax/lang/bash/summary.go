package bash

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_definition": func(r *extract.Reader, n *treesitter.Node) {
			r.AddScope(summary.FunctionScope, n, n.GetField("name")).HoistTo = summary.FileScope
		},
		"variable_assignment": describeAssignment,
		"for_statement":       describeLoop,
		"command":             recordSource,
	}
}

func describeAssignment(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeVariable(getAssignedName(n), nil, n.GetField("value"))
	if n.Parent.Is("declaration_command") {
		d.AddModifier(n.Parent.First.TypeName)
		if letters := collectOptions(r, n.Parent); letters != "" {
			d.AddModifier("-" + letters)
		}
	}
	if isLocalDeclaration(r, n.Parent) {
		d.VisibleFrom = n.Parent.End
	} else {
		d.HoistTo = summary.FileScope
	}
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	var words treesitter.Extent
	for word := range n.IterField("value") {
		words = treesitter.Extent{Start: n.GetField("value").Start, End: word.End}
	}
	d := r.DescribeName(n.GetField("variable"))
	d.Value = words
	d.IsIterated = !words.IsEmpty()
}

// recordSource records the unexpanded path of "source path" or ". path" as an import.
func recordSource(r *extract.Reader, n *treesitter.Node) {
	path := n.GetField("argument")
	if calleeName := r.GetText(n.GetField("name")); path != nil && (calleeName == "source" || calleeName == ".") {
		r.AddImport(n, summary.Import{Path: r.GetUnquotedText(path), IsWildcard: true})
	}
}
