package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	block := extract.NewScopeRule(summary.BlockScope)
	return map[string]extract.Rule{
		"using_directive":                   recordUsing,
		"namespace_declaration":             addNamespaceScopes,
		"file_scoped_namespace_declaration": addNamespaceScopes,

		"class_declaration":       describeType,
		"struct_declaration":      describeType,
		"record_declaration":      describeType,
		"interface_declaration":   describeType,
		"enum_declaration":        describeType,
		"enum_member_declaration": extract.DescribeEnumerator,

		"delegate_declaration":            describeSignature,
		"method_declaration":              describeSignature,
		"constructor_declaration":         describeSignature,
		"destructor_declaration":          describeSignature,
		"local_function_statement":        describeSignature,
		"operator_declaration":            describeSignature,
		"conversion_operator_declaration": describeSignature,
		"indexer_declaration":             describeSignature,
		"lambda_expression":               describeSignature,
		"anonymous_method_expression":     describeSignature,
		"property_declaration":            describeProperty,
		"event_declaration":               describeProperty,

		"variable_declarator":    describeVariable,
		"declaration_expression": describeTypedName,
		"declaration_pattern":    describeTypedName,
		"recursive_pattern":      describeTypedName,
		"catch_declaration":      describeTypedName,
		"foreach_statement":      describeLoop,
		"from_clause":            describeRangeVariable,
		"join_clause":            describeRangeVariable,
		"let_clause":             describeRangeVariable,

		"block":                 addBlockScope,
		"for_statement":         block,
		"while_statement":       block,
		"do_statement":          block,
		"using_statement":       block,
		"fixed_statement":       block,
		"catch_clause":          block,
		"switch_body":           block,
		"switch_section":        addCaseScope,
		"switch_expression_arm": block,
		"query_expression":      block,
	}
}

// recordUsing records "using A.B" as a wildcard import, and "using X = A.B" as an alias.
func recordUsing(r *extract.Reader, n *treesitter.Node) {
	target := n.GetLastNamed()
	spec := summary.Import{Path: r.GetText(target), Alias: r.GetText(n.GetField("name")), IsWildcard: !n.HasChild("=")}
	if !spec.IsWildcard && target.Is("qualified_name") {
		spec.Path = r.GetText(target.GetField("qualifier"))
		spec.Name = r.GetText(target.GetField("name"))
	}
	for _, modifier := range []string{"global", "static"} {
		if n.HasChild(modifier) {
			spec.Modifiers = append(spec.Modifiers, modifier)
		}
	}
	r.AddImport(n, spec)
}

// addNamespaceScopes opens a scope for each name of "namespace A.B".
func addNamespaceScopes(r *extract.Reader, n *treesitter.Node) {
	for part := range n.GetField("name").Descendants(func(*treesitter.Node) bool { return true }) {
		if part.Is("identifier") {
			r.AddScope(summary.NamespaceScope, treesitter.NewRangeNode(part.Start, findNamespaceEnd(r, n)), part)
		}
	}
}

// addBlockScope adds a scope for n, unless it is a function body, which shares the parameters' scope.
func addBlockScope(r *extract.Reader, n *treesitter.Node) {
	if n.Parent.GetField("parameters") == nil {
		r.AddScope(summary.BlockScope, n, nil)
	}
}

// addCaseScope adds a scope for a case's pattern variables. Other declarations are scoped to the switch.
func addCaseScope(r *extract.Reader, n *treesitter.Node) {
	for child := range n.Children() {
		if strings.HasSuffix(child.TypeName, "_pattern") && !child.Is("constant_pattern") {
			r.AddScope(summary.BlockScope, n, nil)
			return
		}
	}
}

// describeType describes a type, including the parameters of its primary constructor.
func describeType(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n)
	d.Parameters = readParameters(r, n.FindChild("parameter_list"))
	describeExtensions(r, n)
	if n.Is("record_declaration") {
		d.AddModifier("record")
	}
	for base := range n.FindChild("base_list").Children() {
		typeExpr := base
		if base.Is("primary_constructor_base_type") {
			typeExpr = base.GetField("type")
		}
		// Only the first base can be a class. This file alone does not determine whether it is one.
		mayBeClass := len(d.Supertypes) == 0 && !n.HasChild("struct")
		switch {
		case base.Is("argument_list"):
		case n.Is("enum_declaration"):
			d.DeclaredType = extract.NewRawType(typeExpr)
		case mayBeClass || n.Is("interface_declaration"):
			d.AddSupertype(summary.Extends, typeExpr)
		default:
			d.AddSupertype(summary.Implements, typeExpr)
		}
	}
}

func readTypeParameters(r *extract.Reader, declaration *treesitter.Node) (parameters []extract.RawParameter) {
	bounds := map[string]*treesitter.Node{}
	for clause := range declaration.Children() {
		if clause.Is("type_parameter_constraints_clause") {
			bounds[r.GetText(clause.GetFirstNamed())] = treesitter.ExtendToParentEnd(clause.FindNamedSuccessor(":"))
		}
	}
	for item := range declaration.FindChild("type_parameter_list").Children() {
		name := item.GetField("name")
		parameters = append(parameters, r.DescribeParameter(name, bounds[r.GetText(name)], nil, 0))
		if variance := item.FindChild("in", "out"); variance != nil {
			r.DescribeName(name).AddModifier(variance.TypeName)
		}
	}
	return parameters
}

func getMemberName(n *treesitter.Node) *treesitter.Node {
	if n.Is("indexer_declaration") {
		return n.FindChild("this")
	}
	return cmp.Or(n.GetField("name"), n.FindChild("operator"))
}

func describeSignature(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, getMemberName(n))
	d.TypeParameters = readTypeParameters(r, n)
	d.Parameters = readParameters(r, n.GetField("parameters"))
	d.AddResult(n.GetField("returns", "type"))
	if len(d.Parameters) > 0 && d.Parameters[0].Flags&summary.Self != 0 {
		d.Receiver = d.Parameters[0].DeclaredType
	}
	d.AddSupertype(summary.Implements, n.FindChild("explicit_interface_specifier").GetFirstNamed())
	addAccessors(r, d, n)
}

func readParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	if list.Is("implicit_parameter") {
		return []extract.RawParameter{r.DescribeParameter(list, nil, nil, 0)}
	}
	for n := range list.Children() {
		if n.Is("parameter") {
			parameters = append(parameters, readParameter(r, n))
		}
	}
	return parameters
}

// readParameter includes "ref", "out" and "in" in the parameter's type, since callers must specify them too.
func readParameter(r *extract.Reader, n *treesitter.Node) extract.RawParameter {
	parameter := r.DescribeParameter(n.GetField("name"), n.GetField("type"), n.FindNamedSuccessor("="), 0)
	var passingModifiers extract.RawType
	for modifier := range n.Children() {
		switch {
		case !modifier.Is("modifier"):
		case r.HasPrefix(modifier, "params"):
			parameter.Flags |= summary.Variadic
		case r.HasPrefix(modifier, "this"):
			parameter.Flags |= summary.Self
		default:
			passingModifiers = append(passingModifiers, modifier.GetExtent())
		}
	}
	parameter.DeclaredType = slices.Concat(passingModifiers, parameter.DeclaredType)
	return parameter
}

func describeProperty(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeVariable(n.GetField("name"), n.GetField("type"), n.FindNamedSuccessor("="))
	r.AddScope(summary.FunctionScope, treesitter.ExtendToParentEnd(n.GetField("accessors", "value")), nil)
	d.AddSupertype(summary.Implements, n.FindChild("explicit_interface_specifier").GetFirstNamed())
	if n.Is("event_declaration") {
		d.AddModifier("event")
	}
	addAccessors(r, d, n)
}

// addAccessors adds a modifier for each accessor, such as "get" or "private set".
func addAccessors(r *extract.Reader, d *extract.RawDetails, n *treesitter.Node) {
	if n.GetField("value").Is("arrow_expression_clause") {
		d.AddModifier("get")
	}
	for accessor := range n.GetField("accessors").Children() {
		var words []string
		for part := accessor.First; part != nil; part = part.Next {
			if part.Is("modifier", "get", "set", "init", "add", "remove") {
				words = append(words, r.GetText(part))
			}
		}
		d.AddModifier(strings.Join(words, " "))
	}
}

// getDeclaredType returns the type that a node declares, or nil for "var".
func getDeclaredType(n *treesitter.Node) *treesitter.Node {
	if typeExpr := n.GetField("type"); !typeExpr.Is("implicit_type") {
		return typeExpr
	}
	return nil
}

// describeNames describes target, which is a single name or a tuple pattern such as "(a, b)".
func describeNames(r *extract.Reader, target, declaredType,
	value *treesitter.Node) (descriptions []*extract.RawDetails) {
	if !target.Is("tuple_pattern") {
		return []*extract.RawDetails{r.DescribeVariable(target, declaredType, value)}
	}
	for name := range target.Children() {
		d := &extract.RawDetails{} // for a tuple inside the tuple, whose names get no value
		if name.Is("identifier") {
			d = r.DescribeVariable(name, nil, value)
		}
		descriptions = append(descriptions, d)
		d.TuplePosition = len(descriptions)
	}
	return descriptions
}

func describeVariable(r *extract.Reader, n *treesitter.Node) {
	for _, d := range describeNames(r, n.GetFirstNamed(), getDeclaredType(n.Parent), n.FindNamedSuccessor("=")) {
		if n.Parent.GetParent().Is("event_field_declaration") {
			d.AddModifier("event")
		}
	}
}

func describeTypedName(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("name"), getDeclaredType(n), nil)
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	collection := n.GetField("right")
	for _, d := range describeNames(r, n.GetField("left"), getDeclaredType(n), collection) {
		d.IsIterated = true
		d.VisibleFrom = treesitter.GetExtentOrZero(collection).End
	}
}

func describeRangeVariable(r *extract.Reader, n *treesitter.Node) {
	value := cmp.Or(n.FindNamedSuccessor("in"), n.FindNamedSuccessor("="))
	d := r.DescribeVariable(findRangeVariable(n), getDeclaredType(n), value)
	d.IsIterated = n.HasChild("in")
	d.VisibleFrom = treesitter.GetExtentOrZero(value).End
}
