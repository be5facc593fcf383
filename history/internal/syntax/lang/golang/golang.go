// Package golang is the outline.Grammar of Go: its split rules, node rules and summary rules.
package golang

import (
	"cmp"
	"go/token"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Go, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Parser:           treesitter.NewParser(binding),
		Splitter:         newSplitRules(),
		CanParseInChunks: true,
		Rewrite:          rewriteGo,
		Rules:            newRules(),
		SummaryRules:     newSummaryRules(),
		IsPublic: func(d *summary.Definition, _ []string, _ extract.Context) bool {
			return token.IsExported(d.Name)
		},
	}
})

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_declaration": visitFunction,
		"method_declaration":   visitMethod,
		"method_elem":          extract.VisitFunction,
		"type_spec":            visitType,
		"type_alias":           visitType,
		"struct_type":          visitUnnamedType,
		"interface_type":       visitUnnamedType,
		"field_declaration":    visitField,
		"var_spec":             newValueRule((*extract.Reader).DefineVariable),
		"const_spec":           newValueRule((*extract.Reader).DefineConstant),

		"parameter_list":        newParameterRule((*extract.Reader).MarkArgument),
		"type_parameter_list":   newParameterRule((*extract.Reader).MarkTypeParameter),
		"short_var_declaration": visitShortDeclaration,
		"range_clause":          visitShortDeclaration,
		"receive_statement":     visitShortDeclaration,
		"type_switch_statement": visitShortDeclaration,
		"labeled_statement":     extract.VisitGotoLabel,

		"func_literal":       (*extract.Reader).EnterLocalBody,
		"function_type":      extract.VisitPrototype,
		"call_expression":    extract.NewCallRule("function"),
		"import_declaration": extract.VisitImport,
	}
}

func visitMethod(r *extract.Reader, n *treesitter.Node) {
	name, receiver := n.GetField("name"), n.GetField("receiver")
	if name == nil || receiver == nil {
		return
	}
	typeExpr := receiver.FindChild("parameter_declaration").GetField("type")
	class := typeExpr
	var star *treesitter.Node
	for class != nil && class.First != nil { // down to the K of *K[T]
		star = cmp.Or(class.FindChild("*"), star)
		markReceiverTypeParameters(r, class)
		class = class.GetFirstNamed()
	}
	r.EnterContainer(name.Start, n.End, r.GetText(class))
	d := r.DefineCallable(name, summary.KindMethod, n, n.GetField("parameters"), n.GetField("body"))
	// Only the receiver's * is part of the signature: the variable is not visible to callers, and K is the container.
	d.Excluded = treesitter.Extent{Start: receiver.Start, End: name.Start}
	if star != nil {
		d.Excluded.End = star.Start
		d.QualifiedName.Start = star.End
	}
}

// markReceiverTypeParameters marks the T of "func (k K[T]) f()", which is a definition and not a type reference.
func markReceiverTypeParameters(r *extract.Reader, receiverType *treesitter.Node) {
	for argument := range receiverType.GetField("type_arguments").Children() {
		r.MarkTypeParameter(argument.GetFirstNamed())
	}
}

// getDeclaration returns the enclosing declaration of an ungrouped spec, which has the doc comment, or else spec.
func getDeclaration(spec *treesitter.Node) *treesitter.Node {
	if spec.Parent.Is("type_declaration", "var_declaration", "const_declaration") && !spec.Parent.HasChild("(") {
		return spec.Parent
	}
	return spec
}

func visitType(r *extract.Reader, n *treesitter.Node) {
	name, underlying := n.GetField("name"), n.GetField("type")
	var d *extract.RawDefinition
	switch {
	case underlying.Is("struct_type"):
		d = r.DefineClass(name, summary.KindStruct, getDeclaration(n), underlying.GetFirstNamed(), "")
	case underlying.Is("interface_type") && underlying.HasChild("{"):
		d = r.DefineClass(name, summary.KindInterface, getDeclaration(n),
			treesitter.NewRangeNode(underlying.FindChild("{").Start, underlying.End), "")
	default:
		d = r.DefineName(name, summary.KindType, getDeclaration(n), nil)
	}
	d.QualifiedName.Start = d.Whole.Start // exclude the keyword, so that moving the spec into a group is not a change
}

// visitUnnamedType makes a the container of the members in "var a struct { b int }", and likewise for an interface.
func visitUnnamedType(r *extract.Reader, n *treesitter.Node) {
	if n.Parent.Is("type_spec", "type_alias") {
		return
	}
	owner := ""
	if n.Parent.Is("var_spec", "field_declaration") {
		owner = r.GetText(n.Parent.GetField("name"))
	}
	r.EnterMembers(n.Start, n.End, owner, "")
}

func visitField(r *extract.Reader, n *treesitter.Node) {
	if n.GetField("name") != nil {
		newValueRule((*extract.Reader).DefineMember)(r, n)
		return
	}
	// An embedded field is named after its type. It is only a declaration, so that a lookup of the name's unique
	// definition finds the type.
	name := findEmbeddedName(n)
	d := r.DeclareName(name, summary.KindMember, n)
	if d.Name == "" {
		return
	}
	r.Facts.Marks[name.Start] = extract.Mark{Role: summary.Declares, Kind: summary.KindMember, End: name.End,
		IsAlsoReference: true}
	if tag := n.GetField("tag"); tag != nil {
		d.Body = tag.GetExtent()
	}
}

// findEmbeddedName returns the K of the field "*a.K[T]".
func findEmbeddedName(field *treesitter.Node) *treesitter.Node {
	name := field.GetField("type")
	for name.Is("generic_type", "qualified_type") {
		name = name.GetField("name", "type")
	}
	return name
}

// newValueRule returns the rule for "a, b T = 1, 2", which defines variables, constants or fields.
func newValueRule(define extract.DefineFunc) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		var namesEnd int32
		for name := range n.IterField("name") {
			namesEnd = name.End
		}
		for name := range n.IterField("name") {
			d := define(r, name, getDeclaration(n), n.GetField("value", "tag"))
			// The signature excludes the keyword and the sibling names.
			d.QualifiedName = treesitter.Extent{Start: d.Whole.Start, End: namesEnd}
		}
	}
}

func newParameterRule(mark func(r *extract.Reader, name *treesitter.Node)) extract.Rule {
	return func(r *extract.Reader, list *treesitter.Node) {
		for _, parameter := range listParameters(list) {
			mark(r, parameter.name)
		}
	}
}

// goParameter is a parameter's name, or nil, and the group "a, b T" that declares its type.
type goParameter struct {
	name, group *treesitter.Node
}

// listParameters returns the parameters in list: "a, b T" is two parameters, and a bare "T" is one.
//
// When many names share a type, the parser misparses the first few as unnamed types. Go does not allow mixing named and
// unnamed parameters, so a bare type that precedes a name is also a name.
func listParameters(list *treesitter.Node) (parameters []goParameter) {
	var bare []*treesitter.Node
	for group := range list.Children() {
		if group.GetField("name") == nil {
			bare = append(bare, group)
			continue
		}
		for _, misparsed := range bare {
			if name := misparsed.GetField("type"); name.Is("type_identifier") {
				parameters = append(parameters, goParameter{name: name, group: group})
			}
		}
		bare = nil
		for name := range group.IterField("name") {
			parameters = append(parameters, goParameter{name: name, group: group})
		}
	}
	for _, group := range bare {
		parameters = append(parameters, goParameter{group: group})
	}
	return parameters
}

func visitShortDeclaration(r *extract.Reader, n *treesitter.Node) {
	if !n.HasChild(":=") {
		return
	}
	// Every leaf child is a name, although those that shadow nil, true or iota have their own node types.
	for name := range n.GetField("left", "alias").Children() {
		if name.First == nil {
			r.MarkLocal(name)
		}
	}
}
