package c

import (
	"cmp"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// declarator is a flattened C or C++ declarator. In the tree, "*K::f(int)" is a pointer that wraps a function that
// wraps a qualified name.
type declarator struct {
	name          *treesitter.Node // nil if it has none
	qualifiedName *treesitter.Node // nil if the name has no qualifier
	qualifier     string
	parameters    *treesitter.Node // if it declares a function
	value         *treesitter.Node
}

// unwrapDeclarator descends from n to the name. The innermost layer determines the kind, so "(*f)(int)" is a pointer
// and not a function.
func unwrapDeclarator(n *treesitter.Node) declarator {
	var d declarator
	for n != nil {
		switch n.TypeName {
		case "identifier", "field_identifier", "type_identifier", "primitive_type", "destructor_name", "operator_name":
			d.name = n
			return d
		case "operator_cast":
			d.name = n
			d.parameters = findConversionParameters(n)
			return d
		case "attributed_declarator", "template_function", "template_method", "template_type":
			n = n.GetFirstNamed()
			continue
		case "qualified_identifier":
			d.qualifiedName = cmp.Or(d.qualifiedName, n)
			n = n.GetField("name")
			continue
		case "function_declarator":
			d.parameters = n.GetField("parameters")
		case "pointer_declarator", "array_declarator", "reference_declarator", "pointer_type_declarator":
			d.parameters = nil
		case "init_declarator":
			d.value = n.GetField("value")
		case "parenthesized_declarator", "variadic_declarator":
		default:
			return d
		}
		n = cmp.Or(n.GetField("declarator"), n.GetLastNamed())
	}
	return d
}

// findConversionParameters returns the parameter list of "operator const char *()".
func findConversionParameters(n *treesitter.Node) *treesitter.Node {
	for n != nil && !n.Is("parameter_list") {
		n = cmp.Or(n.GetField("parameters", "declarator"), n.GetLastNamed())
	}
	return n
}

// enterQualifier reads the K of "K::f", and makes it the container from f up to end.
func (d *declarator) enterQualifier(r *extract.Reader, end int32) {
	for n := d.qualifiedName; n.Is("qualified_identifier"); n = n.GetField("name") {
		part := n.GetField("scope")
		withoutTemplateArguments := cmp.Or(part.GetField("name"), part)
		d.qualifier = extract.JoinNames(d.qualifier, r.GetText(withoutTemplateArguments))
	}
	if d.qualifier != "" {
		r.EnterContainer(d.name.Start, end, d.qualifier)
	}
}

// defineFunction defines or declares the function, unless it is a macro call that looks like a prototype.
func (d *declarator) defineFunction(r *extract.Reader, owner, body *treesitter.Node) *extract.RawDefinition {
	enclosing := r.GetContext(d.name.Start)
	if body == nil && owner.GetField("type") == nil && !d.mayLackType(r, enclosing) {
		d.parameters.SetClaim(treesitter.Ignored)
		return &extract.RawDefinition{}
	}
	kind := summary.KindFunction
	isMember := enclosing.Construct == extract.InClass && !owner.Parent.Is("friend_declaration")
	if isMember || d.qualifier != "" {
		kind = summary.KindMethod
	}
	if body == nil && !owner.HasChild("default_method_clause", "delete_method_clause") {
		return d.normalizeName(r, r.DeclareName(d.name, kind, owner))
	}
	d.parameters.SetClaim(treesitter.Owned)
	function := d.normalizeName(r, r.DefineName(d.name, kind, owner, body))
	if initializers := owner.FindChild("field_initializer_list"); initializers != nil {
		function.Body.Start = initializers.Start
	}
	r.EnterScope(d.parameters.Start, owner.End, function.Name)
	return function
}

// mayLackType reports whether the name may be that of a constructor, a destructor or an operator.
func (d *declarator) mayLackType(r *extract.Reader, enclosing extract.Context) bool {
	isPlainName := d.name.Is("identifier", "field_identifier") && d.qualifiedName == nil
	return !isPlainName || r.GetText(d.name) == enclosing.Class
}

// normalizeName corrects a multi-token name in definition, and returns definition.
func (d *declarator) normalizeName(r *extract.Reader, definition *extract.RawDefinition) *extract.RawDefinition {
	switch {
	case d.name.Is("operator_cast"):
		definition.QualifiedName.End = d.parameters.Start
		definition.Name = strings.TrimSpace(r.Input.Text[d.name.Start:d.parameters.Start])
	case d.name.Is("operator_name", "destructor_name"):
		// Remove the space from "operator ==", but not from "operator new" or "operator delete", detected by a letter.
		needsSpace := strings.ContainsAny(strings.TrimPrefix(definition.Name, "operator"), "nd")
		if !needsSpace {
			definition.Name = strings.ReplaceAll(definition.Name, " ", "")
		}
	}
	if d.qualifiedName != nil {
		definition.QualifiedName.Start = d.qualifiedName.Start
	}
	return definition
}
