package golang

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	block := extract.NewScopeRule(summary.BlockScope)
	return map[string]extract.Rule{
		"package_clause": func(r *extract.Reader, n *treesitter.Node) { r.SetPackage(n.GetFirstNamed()) },
		"import_spec":    recordImport,

		"function_declaration": describeSignature,
		"method_declaration":   describeSignature,
		"method_elem":          describeSignature,
		"func_literal":         describeSignature,
		"function_type":        describeSignature,
		"type_spec":            describeType,
		"type_alias":           describeType,
		"struct_type":          describeTypeLiteral,
		"interface_type":       describeTypeLiteral,

		"field_declaration":     describeField,
		"const_declaration":     describeConstants,
		"var_spec":              describeValues,
		"short_var_declaration": describeShortDeclaration,
		"range_clause":          describeShortDeclaration,
		"receive_statement":     describeShortDeclaration,
		"labeled_statement":     extract.NewHoistingRule(summary.FunctionScope),

		"block": extract.NewBlockScopeRule("function_declaration", "method_declaration",
			"func_literal"),
		"if_statement":                block,
		"for_statement":               block,
		"expression_switch_statement": block,
		"type_switch_statement":       describeTypeSwitch,
		"expression_case":             block,
		"type_case":                   block,
		"communication_case":          block,
		"default_case":                block,
	}
}

func recordImport(r *extract.Reader, n *treesitter.Node) {
	spec := summary.Import{Path: r.GetUnquotedText(n.GetField("path"))}
	if name := n.GetField("name"); name.Is("dot") {
		spec.IsWildcard = true
	} else {
		spec.Alias = r.GetText(name)
	}
	r.AddImport(n, spec)
}

func describeSignature(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, n.GetField("name"))
	d.TypeParameters = readParameters(r, n.GetField("type_parameters"))
	d.Parameters = readParameters(r, n.GetField("parameters"))
	for _, receiver := range readParameters(r, n.GetField("receiver")) {
		d.Receiver = receiver.DeclaredType
	}
	result := n.GetField("result")
	limitParameterScope(r, n)
	if !result.Is("parameter_list") {
		d.AddResult(result)
		return
	}
	for _, item := range readParameters(r, result) {
		d.Results = append(d.Results, item.DeclaredType)
	}
}

// limitParameterScope makes parameters visible only in the body, so the type in "func f(file *file)" is not shadowed.
func limitParameterScope(r *extract.Reader, function *treesitter.Node) {
	from := function.End
	if body := function.GetField("body"); body != nil {
		from = body.Start
	}
	for _, field := range []string{"receiver", "parameters", "result"} {
		if list := function.GetField(field); list.Is("parameter_list") {
			for _, item := range listParameters(list) {
				r.DescribeName(item.name).VisibleFrom = from
			}
		}
	}
}

func readParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	for _, item := range listParameters(list) {
		var flags summary.ParameterFlags
		if item.group.Is("variadic_parameter_declaration") {
			flags = summary.Variadic
		}
		parameters = append(parameters, r.DescribeParameter(item.name, item.group.GetField("type"), nil, flags))
	}
	return parameters
}

func describeType(r *extract.Reader, n *treesitter.Node) {
	underlying := n.GetField("type")
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readParameters(r, n.GetField("type_parameters"))
	if n.Is("type_alias") {
		d.AddModifier("alias")
	}
	if underlying.Is("struct_type", "interface_type") {
		addEmbeddedTypes(d, underlying)
	} else {
		d.DeclaredType = extract.NewRawType(underlying)
	}
	r.LimitLocalVisibility(d, n, n.Start)
}

// describeTypeLiteral adds a scope for an anonymous struct or interface type.
func describeTypeLiteral(r *extract.Reader, n *treesitter.Node) {
	if !n.Parent.Is("type_spec", "type_alias") {
		addEmbeddedTypes(r.AddScope(summary.TypeScope, n, nil), n)
	}
}

// addEmbeddedTypes records the types that a struct or an interface embeds.
func addEmbeddedTypes(d *extract.RawDetails, literal *treesitter.Node) {
	for element := range literal.Children() {
		if element.Is("type_elem") {
			d.AddSupertype(summary.Embeds, element)
		}
	}
	for field := range literal.FindChild("field_declaration_list").Children() {
		if field.GetField("name") == nil {
			d.AddSupertype(summary.Embeds, field.FindChild("*"), field.GetField("type"))
		}
	}
}

func describeField(r *extract.Reader, n *treesitter.Node) {
	if n.GetField("name") != nil {
		describeValues(r, n)
		return
	}
	d := r.DescribeName(findEmbeddedName(n))
	d.DeclaredType = extract.NewRawType(n.FindChild("*"), n.GetField("type"))
	d.AddModifier("embedded")
}

// describeConstants describes constants. In "const ( A T = iota; B )", B repeats A's type and value.
func describeConstants(r *extract.Reader, n *treesitter.Node) {
	var valueSpec *treesitter.Node // the last spec that has a value
	position := 0
	for spec := range n.Children() {
		if spec.GetField("value") != nil {
			valueSpec = spec
		}
		for _, d := range assignValues(r, slices.Collect(spec.IterField("name")), valueSpec.GetField("value")) {
			d.DeclaredType = extract.NewRawType(valueSpec.GetField("type"))
			d.Iota = position
			r.LimitLocalVisibility(d, n, spec.End)
		}
		position++
	}
}

func describeValues(r *extract.Reader, n *treesitter.Node) {
	for _, d := range assignValues(r, slices.Collect(n.IterField("name")), n.GetField("value")) {
		d.DeclaredType = extract.NewRawType(n.GetField("type"))
		r.LimitLocalVisibility(d, n, n.End)
	}
}

func describeShortDeclaration(r *extract.Reader, n *treesitter.Node) {
	for _, d := range assignValues(r, slices.Collect(n.GetField("left").Children()), n.GetField("right")) {
		d.VisibleFrom = n.End
		d.IsIterated = n.Is("range_clause")
	}
}

func describeTypeSwitch(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	if value := n.GetField("value"); value != nil {
		r.DescribeVariable(n.GetField("alias").GetFirstNamed(), nil, value).VisibleFrom = value.End
	}
}

// assignValues assigns each name its own value from right, or its position in a shared multi-value expression.
func assignValues(r *extract.Reader, names []*treesitter.Node,
	right *treesitter.Node) (descriptions []*extract.RawDetails) {
	values := []*treesitter.Node{right}
	if right.Is("expression_list") {
		values = slices.Collect(right.Children())
	}
	for n, name := range names {
		d := r.DescribeName(name)
		switch {
		case len(values) == len(names):
			d.Value = treesitter.GetExtentOrZero(values[n])
		case right != nil:
			d.Value = right.GetExtent()
			d.TuplePosition = n + 1
		}
		descriptions = append(descriptions, d)
	}
	return descriptions
}
