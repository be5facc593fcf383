package javascript

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func readTypeScriptTypeParameters(r *extract.Reader, generic *treesitter.Node) (parameters []extract.RawParameter) {
	for item := range generic.GetField("type_parameters").Children() {
		bound, defaultType := item.GetField("constraint").GetFirstNamed(), item.GetField("value").GetFirstNamed()
		parameters = append(parameters, r.DescribeParameter(item.GetField("name"), bound, defaultType, 0))
	}
	return parameters
}

// describeTypeScriptAlias records the aliased type, unless it is an object type. The operands of an intersection and
// the types in Flow's "...Other" are recorded as embedded.
func describeTypeScriptAlias(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readTypeScriptTypeParameters(r, n)
	value := n.GetField("value")
	if !value.Is("object_type") {
		d.DeclaredType = extract.NewRawType(value)
	}
	for part := range walkIntersection(value) {
		if part != value && part.Is("type_identifier", "generic_type", "nested_type_identifier") {
			addEmbeddedType(r, d, part)
		}
		for member := range part.Children() {
			if part.Is("object_type") && isSpreadType(r, member) {
				d.AddSupertype(summary.Embeds, unwrapTypeAnnotation(member.GetField("type")))
			}
		}
	}
}

// addEmbeddedType adds the intersection operand part to d, trimming the adjacent "&" that simplification includes.
func addEmbeddedType(r *extract.Reader, d *extract.RawDetails, part *treesitter.Node) {
	start, end := part.Start, part.End
	for start < end && lex.IsOneOf(r.Input.Text[start], "& \t\r\n") {
		start++
	}
	for start < end && lex.IsOneOf(r.Input.Text[end-1], "& \t\r\n") {
		end--
	}
	if start < end {
		d.AddSupertype(summary.Embeds, treesitter.NewRangeNode(start, end))
	}
}

func describeTypeScriptObjectType(r *extract.Reader, n *treesitter.Node) {
	if n.Claim != treesitter.Owned {
		r.AddScope(summary.TypeScope, n, nil)
	}
}

// describeTypeScriptNamespace makes a scope for each name of "namespace a.b {".
func describeTypeScriptNamespace(r *extract.Reader, n *treesitter.Node) {
	for _, name := range listNamespaceNames(n) {
		r.AddScope(summary.NamespaceScope, treesitter.NewRangeNode(name.Start, n.End), name)
	}
}

func describeTypeScriptGlobal(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.NamespaceScope, n.FindChild("statement_block"), nil).AddModifier("global")
}
