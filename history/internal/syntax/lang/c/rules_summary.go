package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	block := func(r *extract.Reader, n *treesitter.Node) { r.AddScope(summary.BlockScope, n, nil) }
	return map[string]extract.Rule{
		"function_definition":            describeFunction,
		"declaration":                    describeDeclaration,
		"field_declaration":              describeDeclaration,
		"type_definition":                describeDeclaration,
		"parameter_list":                 describePrototype,
		"parameter_declaration":          describeParameter,
		"optional_parameter_declaration": describeParameter,
		"variadic_parameter_declaration": describeParameter,
		"struct_specifier":               describeRecord,
		"union_specifier":                describeRecord,
		"class_specifier":                describeRecord,
		"enum_specifier":                 describeEnum,
		"enumerator":                     extract.DescribeEnumerator,
		"alias_declaration":              describeAlias,
		"concept_definition":             describeConcept,
		"template_declaration":           describeTemplate,
		"namespace_definition":           describeNamespace,
		"namespace_alias_definition":     describeNamespaceAlias,
		"using_declaration":              describeUsing,
		"lambda_expression":              describeLambda,
		"lambda_capture_initializer":     describeCapture,
		"for_range_loop":                 describeRangeLoop,
		"labeled_statement":              describeLabel,
		"compound_statement":             block,
		"for_statement":                  block,
		"if_statement":                   block,
		"while_statement":                block,
		"switch_statement":               block,
		"catch_clause":                   block,
	}
}

// findSpecifiers returns the type that precedes the declarators of declaration, including const and volatile.
func findSpecifiers(r *extract.Reader, declaration *treesitter.Node) extract.RawType {
	var typeExpr extract.RawType
	for part := range declaration.Children() {
		switch {
		case r.IsScaffolding(part):
		case part.Field == "type" && part.GetField("body") != nil: // only "struct S" of a definition
			typeExpr = append(typeExpr, extract.NewRawType(part.First, part.GetField("name"))...)
		case part.Field == "type", part.Is("type_qualifier") && isTypeQualifier(r.GetText(part)):
			typeExpr = append(typeExpr, part.GetExtent())
		}
	}
	return typeExpr
}

// isTypeQualifier distinguishes const from words such as constexpr, which the parsers also treat as qualifiers.
func isTypeQualifier(word string) bool { return cKeywords()[word] == qualifierWord }

// findAbstractDeclarator returns what outer adds to a type, without inner: "*[2]" of "*name[2] = value".
func findAbstractDeclarator(r *extract.Reader, outer, inner *treesitter.Node) extract.RawType {
	if outer.Is("init_declarator") {
		outer = outer.GetField("declarator")
	}
	typeExpr := extract.NewRawType(outer).ExcludeNode(inner)
	for n, x := range typeExpr { // a trailing space may represent blanked tokens
		typeExpr[n].End = x.Start + int32(len(strings.TrimRight(r.Input.Text[x.Start:x.End], " ")))
	}
	return slices.DeleteFunc(typeExpr, treesitter.Extent.IsEmpty)
}

// findType returns the declared type of the name in declaratorNode.
func findType(r *extract.Reader, specifiers extract.RawType, declaratorNode *treesitter.Node) extract.RawType {
	d := unwrapDeclarator(declaratorNode)
	return slices.Concat(specifiers, findAbstractDeclarator(r, declaratorNode, cmp.Or(d.qualifiedName, d.name)))
}

func describeFunction(r *extract.Reader, n *treesitter.Node) {
	declaratorNode := n.GetField("declarator")
	d := unwrapDeclarator(declaratorNode)
	if d.name == nil || d.parameters == nil {
		return
	}
	details := r.AddScope(summary.FunctionScope, findOutermostTemplate(n), d.name)
	describeSignature(r, details, n, declaratorNode)
	if clause := n.FindChild("default_method_clause", "delete_method_clause", "pure_virtual_clause"); clause != nil {
		details.AddModifier(normalizeClause(r.GetText(clause)))
	}
	if n.HasChild("declaration") {
		types := findOldStyleTypes(r, n)
		for i, parameter := range details.Parameters {
			details.Parameters[i].DeclaredType = types[parameter.Name]
		}
	}
}

// findOldStyleTypes maps the parameter names of a K&R function to their declared types.
func findOldStyleTypes(r *extract.Reader, function *treesitter.Node) map[string]extract.RawType {
	types := map[string]extract.RawType{}
	for declaration := range function.Children() {
		if !declaration.Is("declaration") {
			continue
		}
		for declaratorNode := range declaration.IterField("declarator") {
			name := r.GetText(unwrapDeclarator(declaratorNode).name)
			types[name] = findType(r, findSpecifiers(r, declaration), declaratorNode)
		}
	}
	return types
}

// normalizeClause normalizes clauses such as "=0;" and "= delete ;" to "= 0" and "= delete".
func normalizeClause(clause string) string { return "= " + strings.Trim(clause, "=; ") }

// describeSignature describes the function that one declarator of a declaration declares.
func describeSignature(r *extract.Reader, details *extract.RawDetails, declaration, declaratorNode *treesitter.Node) {
	d := unwrapDeclarator(declaratorNode)
	function := d.parameters.Parent
	details.Parameters = parseParameters(r, d.parameters)
	describeQualifier(details, d)
	for part := range function.Children() {
		if part.Is("type_qualifier", "ref_qualifier", "noexcept") {
			details.AddModifier(strings.ReplaceAll(r.GetText(part), " ", ""))
		}
	}
	result := append(findSpecifiers(r, declaration), findAbstractDeclarator(r, declaratorNode, function)...)
	switch trailing := function.FindChild("trailing_return_type"); {
	case trailing != nil:
		details.AddResult(trailing.GetFirstNamed())
	case d.name.Is("operator_cast"):
		details.Results = []extract.RawType{{{Start: d.name.First.Next.Start, End: d.parameters.Start}}}
	case declaration.GetField("type") != nil && len(result) > 0:
		details.Results = []extract.RawType{result}
	}
}

// describeQualifier records the K of "K::f" as the receiver.
func describeQualifier(details *extract.RawDetails, d declarator) {
	var last *treesitter.Node
	for n := d.qualifiedName; n.Is("qualified_identifier"); n = n.GetField("name") {
		last = cmp.Or(n.GetField("scope"), last)
	}
	if last != nil {
		details.Receiver = extract.RawType{{Start: d.qualifiedName.Start, End: last.End}}
	}
}

func parseParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	if list == nil {
		return nil
	}
	for n := list.First; n != nil; n = n.Next {
		switch {
		case n.Is("...", "variadic_parameter"):
			parameters = append(parameters, extract.RawParameter{Flags: summary.Variadic})
		case n.Is("identifier"): // K&R
			parameters = append(parameters, extract.RawParameter{Name: r.GetText(n)})
		case n.Named && r.GetText(n) != "void":
			parameters = append(parameters, parseParameter(r, n))
		}
	}
	return parameters
}

// parseParameter parses a function parameter or a template parameter.
func parseParameter(r *extract.Reader, n *treesitter.Node) extract.RawParameter {
	if n.Is("template_template_parameter_declaration") {
		n = n.GetLastNamed()
	}
	defaultValue := n.GetField("default_value", "default_type")
	parameter := extract.RawParameter{DefaultValue: treesitter.GetExtentOrZero(defaultValue)}
	if strings.HasPrefix(n.TypeName, "variadic") {
		parameter.Flags |= summary.Variadic
	}
	if strings.Contains(n.TypeName, "type_parameter") {
		parameter.Name = r.GetText(findTypeParameterName(n))
		return parameter
	}
	if r.GetText(n.First) == selfMarker {
		parameter.Flags |= summary.Self
	}
	declaratorNode := n.GetField("declarator")
	parameter.Name = r.GetText(unwrapDeclarator(declaratorNode).name)
	parameter.DeclaredType = findType(r, findSpecifiers(r, n), declaratorNode)
	return parameter
}

func describeParameter(r *extract.Reader, n *treesitter.Node) {
	parameter := parseParameter(r, n)
	details := r.DescribeName(unwrapDeclarator(n.GetField("declarator")).name)
	details.DeclaredType = parameter.DeclaredType
	details.Value = parameter.DefaultValue
}

// describePrototype adds the prototype scope, which limits the visibility of the parameter names.
func describePrototype(r *extract.Reader, n *treesitter.Node) {
	if n.Claim != treesitter.Unclaimed || n.Parent.Is("catch_clause") {
		return
	}
	for parameter := range n.Children() {
		if unwrapDeclarator(parameter.GetField("declarator")).name != nil {
			r.AddScope(summary.BlockScope, n, nil)
			return
		}
	}
}

func describeDeclaration(r *extract.Reader, n *treesitter.Node) {
	specifiers := findSpecifiers(r, n)
	for declaratorNode := range n.IterField("declarator") {
		d := unwrapDeclarator(declaratorNode)
		value := cmp.Or(d.value, n.GetField("value"))
		if declaratorNode.Next.Is("=") {
			value = declaratorNode.Next.Next
		} else if declaratorNode.Next.Is("initializer_list") {
			value = declaratorNode.Next
		}
		details := r.DescribeName(d.name)
		if d.parameters != nil && d.parameters.Claim != treesitter.Ignored && !n.Is("type_definition") {
			describeSignature(r, details, n, declaratorNode)
			if value != nil {
				details.AddModifier(normalizeClause(r.GetText(value)))
			}
			continue
		}
		if d.parameters != nil && d.parameters.Claim == treesitter.Ignored { // Lock guard(mutex);
			declaratorNode = d.name
			value = d.parameters
		}
		details.DeclaredType = findType(r, specifiers, declaratorNode)
		details.Value = treesitter.GetExtentOrZero(value)
		describeQualifier(details, d)
		if d.name != nil && r.StartsIn(extract.InBody, d.name) && !n.Parent.Is("function_definition") {
			details.VisibleFrom = d.name.End
		}
		describeBindings(r, declaratorNode, false, value)
	}
}

// describeBindings describes the names of a structured binding, "auto [a, b]", if pattern is one.
func describeBindings(r *extract.Reader, pattern *treesitter.Node, isIterated bool, value *treesitter.Node) {
	for pattern.Is("init_declarator", "reference_declarator") {
		pattern = pattern.GetFirstNamed()
	}
	if !pattern.Is("structured_binding_declarator") {
		return
	}
	position := 0
	for name := range pattern.Children() {
		position++
		details := r.DescribeVariable(name, nil, value)
		details.TuplePosition = position
		details.IsIterated = isIterated
		details.VisibleFrom = pattern.End
	}
}

func describeRangeLoop(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	declaratorNode, list := n.GetField("declarator"), n.GetField("right")
	details := r.DescribeVariable(unwrapDeclarator(declaratorNode).name, nil, list)
	details.DeclaredType = findType(r, findSpecifiers(r, n), declaratorNode)
	details.IsIterated = true
	details.VisibleFrom = treesitter.GetExtentOrZero(list).End
	describeBindings(r, declaratorNode, true, list)
}

func describeLambda(r *extract.Reader, n *treesitter.Node) {
	details := r.AddScope(summary.FunctionScope, n, nil)
	header := n.GetField("declarator")
	details.TypeParameters = parseParameters(r, n.GetField("template_parameters"))
	details.Parameters = parseParameters(r, header.GetField("parameters"))
	details.AddResult(header.FindChild("trailing_return_type").GetFirstNamed())
}

// describeCapture describes the a of "[a = a + 1]", which is not visible in its own initializer.
func describeCapture(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("left"), nil, n.GetField("right")).VisibleFrom = n.End
}

func describeLabel(r *extract.Reader, n *treesitter.Node) {
	r.DescribeName(n.GetField("label")).HoistTo = summary.FunctionScope
}
