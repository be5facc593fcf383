package javascript

import (
	"cmp"
	"iter"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// newTypeScriptRules returns what TypeScript adds to the rules of JavaScript.
func newTypeScriptRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_signature":         extract.VisitFunction,
		"method_signature":           visitTypeScriptMethodSignature,
		"abstract_method_signature":  extract.VisitFunction,
		"abstract_class_declaration": extract.NewClassRule(summary.KindClass, ""),
		"interface_declaration":      extract.NewClassRule(summary.KindInterface, ""),
		"type_alias_declaration":     visitTypeScriptAlias,
		"enum_declaration":           visitTypeScriptEnum,
		"internal_module":            visitTypeScriptNamespace,
		"module":                     visitTypeScriptNamespace,
		"ambient_declaration":        visitTypeScriptGlobal,
		"public_field_definition":    visitField,
		"property_signature":         visitTypeScriptProperty,

		"required_parameter": visitTypeScriptParameter,
		"optional_parameter": visitTypeScriptParameter,
		"type_parameter":     extract.VisitTypeParameter,
		"mapped_type_clause": extract.VisitTypeParameter,
		"infer_type":         extract.VisitTypeParameter,
		"index_signature": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkName(n.GetField("name"), summary.Declares, summary.KindArgument)
		},

		"function_type":       extract.VisitPrototype,
		"constructor_type":    extract.VisitPrototype,
		"call_signature":      extract.VisitPrototype,
		"construct_signature": extract.VisitPrototype,
		"import_alias":        extract.VisitImport,
	}
}

// visitTypeScriptUsing reads "using a = b", which the grammar takes for an assignment.
func visitTypeScriptUsing(r *extract.Reader, n *treesitter.Node) {
	statement := n.Parent
	if statement.Is("await_expression") {
		statement = statement.Parent
	}
	if isInBlock(statement) {
		r.MarkLocal(n.GetField("left"))
	} else {
		r.DefineConstant(n.GetField("left"), statement, n.GetField("right"))
	}
}

func visitTypeScriptParameter(r *extract.Reader, n *treesitter.Node) {
	if !isUnnamedParameter(n) {
		extract.BindArguments(r, n.GetField("pattern"))
	}
}

// isUnnamedParameter reports whether parameter n is only a type, as Flow allows. Its placeholder name then maps back to
// the source range of that type.
func isUnnamedParameter(n *treesitter.Node) bool {
	pattern, annotation := n.GetField("pattern"), n.GetField("type")
	return pattern != nil && annotation != nil && pattern.End > annotation.Start
}

// isSpreadType reports whether a member of an object type is Flow's "...Other".
func isSpreadType(r *extract.Reader, member *treesitter.Node) bool {
	return r.GetText(member.GetField("name")) == "..."
}

// isNamedTypeMember reports whether member belongs directly to a class, an interface or an alias, not a nested type.
func isNamedTypeMember(member *treesitter.Node) bool {
	return !member.Parent.Is("object_type") || member.Parent.Claim == treesitter.Owned
}

func visitTypeScriptProperty(r *extract.Reader, n *treesitter.Node) {
	switch {
	case isSpreadType(r, n):
	case isNamedTypeMember(n):
		r.DefineMember(n.GetField("name"), n, nil)
	default:
		r.MarkName(n.GetField("name"), summary.Defines, summary.KindMember)
	}
}

func visitTypeScriptMethodSignature(r *extract.Reader, n *treesitter.Node) {
	if isNamedTypeMember(n) {
		extract.VisitFunction(r, n)
		return
	}
	r.MarkName(n.GetField("name"), summary.Declares, summary.KindMethod)
	extract.VisitPrototype(r, n.GetField("parameters"))
}

// visitTypeScriptAlias reads "type A = B". The members of "{ a: T }", and of "B & { a: T }", are A's.
func visitTypeScriptAlias(r *extract.Reader, n *treesitter.Node) {
	name, value := n.GetField("name"), n.GetField("value")
	if value.Is("object_type") {
		r.DefineName(name, summary.KindType, n, value)
	} else {
		r.DefineName(name, summary.KindType, n, nil)
	}
	var objects []*treesitter.Node
	for part := range walkIntersection(value) {
		if part.Is("object_type") {
			part.SetClaim(treesitter.Owned)
			objects = append(objects, part)
		}
	}
	if len(objects) > 0 {
		r.EnterMembers(objects[0].Start, objects[len(objects)-1].End, r.GetText(name), "")
	}
}

// walkIntersection yields a type and, if it is an intersection, its parts.
func walkIntersection(n *treesitter.Node) iter.Seq[*treesitter.Node] {
	return n.Descendants(func(outer *treesitter.Node) bool {
		return outer.Is("intersection_type", "parenthesized_type")
	})
}

func visitTypeScriptEnum(r *extract.Reader, n *treesitter.Node) {
	body := n.GetField("body")
	r.DefineClass(n.GetField("name"), summary.KindEnum, n, body, "")
	for item := range body.Children() {
		r.DefineName(cmp.Or(item.GetField("name"), item), summary.KindEnumerator, item, item.GetField("value"))
	}
}

// visitTypeScriptNamespace handles `namespace a.b {` and `module "a" {`. An ambient namespace exports all members.
func visitTypeScriptNamespace(r *extract.Reader, n *treesitter.Node) {
	body := n.GetField("body")
	if body == nil {
		return
	}
	for _, name := range listNamespaceNames(n) {
		r.DefineNamespace(name, n, body.Start)
		r.EnterContainer(name.End, body.End, r.GetUnquotedText(name))
	}
	if n.Parent.Is("ambient_declaration") {
		r.EnterAccess(body.Start, body.End, "public")
	}
}

// listNamespaceNames returns a and b of "namespace a.b".
func listNamespaceNames(namespace *treesitter.Node) (names []*treesitter.Node) {
	name := namespace.GetField("name")
	for ; name.GetField("property") != nil; name = name.GetField("object") {
		names = append(names, name.GetField("property"))
	}
	if name != nil {
		names = append(names, name)
	}
	slices.Reverse(names)
	return names
}

// visitTypeScriptGlobal reads "declare global {", whose definitions every file can use.
func visitTypeScriptGlobal(r *extract.Reader, n *treesitter.Node) {
	if body := n.FindChild("statement_block"); body != nil {
		r.EnterAccess(body.Start, body.End, "public")
	}
}
