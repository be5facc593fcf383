package php

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"namespace_definition": addNamespaceScope,
		"namespace_use_clause": recordUse,

		"class_declaration":     describeClass,
		"trait_declaration":     describeClass,
		"anonymous_class":       describeClass,
		"interface_declaration": describeClass,
		"enum_declaration":      describeClass,

		"function_definition": describeFunction,
		"method_declaration":  describeFunction,
		"anonymous_function":  describeFunction,
		"arrow_function":      describeFunction,
		"property_hook":       describeFunction,

		"property_element": describeProperty,
		"const_element": func(r *extract.Reader, n *treesitter.Node) {
			describeElement(r, n, n.FindChild("name"))
		},
		"enum_case":                extract.DescribeEnumerator,
		"function_call_expression": describeDefine,
		"use_as_clause":            describeTraitAlias,
		"static_variable_declaration": func(r *extract.Reader, n *treesitter.Node) {
			assignValue(r, n.GetField("name"), n.GetField("value"))
		},

		"assignment_expression":           describeAssignment,
		"reference_assignment_expression": describeAssignment,
		"augmented_assignment_expression": describeAssignment,
		"foreach_statement":               describeLoop,
		"catch_clause":                    describeCatch,
		"global_declaration":              recordGlobal,
	}
}

func addNamespaceScope(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.NamespaceScope, treesitter.NewRangeNode(n.Start, findNamespaceEnd(r, n)),
		n.GetField("name").GetLastNamed())
}

// recordUse reads one clause of "use A\B as C, D" or of "use function A\{b, c}".
func recordUse(r *extract.Reader, n *treesitter.Node) {
	fullName, statement := r.GetText(n.FindChild(nameTypes...)), n.Parent
	if statement.Is("namespace_use_group") {
		statement = statement.Parent
		fullName = r.GetText(statement.FindChild("namespace_name")) + `\` + fullName
	}
	spec := summary.Import{Name: fullName, Alias: r.GetText(n.GetField("alias"))}
	if path, name, found := strings.CutLast(fullName, `\`); found {
		spec.Path = strings.TrimPrefix(path, `\`)
		spec.Name = name
	}
	for _, keyword := range []string{"function", "const"} {
		// In "use function a, b", the tree has the word in the first clause alone.
		if n.HasChild(keyword) || statement.HasChild(keyword) ||
			statement.FindChild("namespace_use_clause").HasChild(keyword) {
			spec.Modifiers = []string{keyword}
		}
	}
	r.AddImport(n, spec)
}

// recordGlobal records "global $a" as an import from the file's own top level.
func recordGlobal(r *extract.Reader, n *treesitter.Node) {
	for variable := range n.Children() {
		if name := getVariableName(variable); name != nil {
			r.AddImport(variable, summary.Import{Name: r.GetText(name), Modifiers: []string{"global"}})
		}
	}
}

func describeClass(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.DeclaredType = extract.NewRawType(n.FindChild("primitive_type")) // the backing type of an enum
	if n.Is("trait_declaration") {
		d.AddModifier("trait")
	}
	addAll := func(relation summary.Relation, clause *treesitter.Node) {
		for name := range clause.Children() {
			if name.Is(nameTypes...) {
				d.AddSupertype(relation, name)
			}
		}
	}
	addAll(summary.Extends, n.FindChild("base_clause"))
	addAll(summary.Implements, n.FindChild("class_interface_clause"))
	for member := range n.GetField("body").Children() {
		if member.Is("use_declaration") {
			addAll(summary.Embeds, member)
		}
	}
}

func describeTraitAlias(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(getTraitAlias(n), nil, n.GetFirstNamed()).AddModifier("alias")
}

func describeFunction(r *extract.Reader, n *treesitter.Node) {
	kind := summary.FunctionScope
	if n.Is("arrow_function") { // "fn" captures enclosing variables, and "function" does not
		kind = summary.BlockScope
	}
	d := r.AddScope(kind, n, n.GetField("name"))
	d.AddResult(n.GetField("return_type"))
	if n.Is("function_definition") { // belongs to the namespace even inside another function
		d.HoistTo = summary.NamespaceScope
	}
	for item := range n.GetField("parameters").Children() {
		d.Parameters = append(d.Parameters, describeParameter(r, item))
	}
	for captured := range n.FindChild("anonymous_function_use_clause").Children() {
		r.AddImport(captured, summary.Import{Name: r.GetText(getVariableName(captured)), Modifiers: []string{"use"}})
	}
}

// describeParameter counts the "&" of a reference as part of the parameter's type.
func describeParameter(r *extract.Reader, n *treesitter.Node) extract.RawParameter {
	var flags summary.ParameterFlags
	if n.Is("variadic_parameter") {
		flags = summary.Variadic
	}
	name := getVariableName(n.GetField("name"))
	if n.Is("property_promotion_parameter") {
		r.DescribeName(name).HoistTo = summary.TypeScope
	}
	parameter := r.DescribeParameter(name, n.GetField("type"), n.GetField("default_value"), flags)
	parameter.DeclaredType = extract.NewRawType(n.GetField("type"), n.GetField("reference_modifier"),
		n.GetField("name").FindChild("&"))
	return parameter
}

// describeElement describes one of the names of "public int $a = 1, $b" or "const int A = 1, B = 2".
func describeElement(r *extract.Reader, n, name *treesitter.Node) *extract.RawDetails {
	return r.DescribeVariable(name, n.Parent.GetField("type"), n.FindNamedSuccessor("="))
}

func describeProperty(r *extract.Reader, n *treesitter.Node) {
	d := describeElement(r, n, getVariableName(n.GetField("name")))
	for hook := range n.Parent.FindChild("property_hook_list").Children() {
		d.AddModifier(r.GetText(hook.FindChild("name")))
	}
}

func describeDefine(r *extract.Reader, n *treesitter.Node) {
	name, value := matchDefine(r, n)
	r.DescribeVariable(name, nil, value).HoistTo = summary.FileScope
}

func describeAssignment(r *extract.Reader, n *treesitter.Node) {
	assignValue(r, n.GetField("left"), n.GetField("right"))
}

// assignValue describes the variables of pattern, which are scoped to the enclosing function or file.
func assignValue(r *extract.Reader, pattern, value *treesitter.Node) (descriptions []*extract.RawDetails) {
	isPositional := pattern.Is("list_literal") && !pattern.HasChild("=>", "list_literal")
	positions := mapListPositions(pattern)
	for _, name := range listBoundNames(pattern) {
		d := r.DescribeName(name)
		d.HoistTo = summary.FunctionScope
		if isPositional || !pattern.Is("list_literal") {
			d.Value = treesitter.GetExtentOrZero(value)
			d.TuplePosition = positions[name]
		}
		descriptions = append(descriptions, d)
	}
	return descriptions
}

// mapListPositions maps each variable in list to its 1-based position. In "[, $b]", b has position 2.
func mapListPositions(list *treesitter.Node) map[*treesitter.Node]int {
	if !list.Is("list_literal") {
		return nil
	}
	positions, position := map[*treesitter.Node]int{}, 1
	for part := list.First; part != nil; part = part.Next {
		if part.Is(",") {
			position++
		}
		positions[getVariableName(part)] = position
	}
	return positions
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	element := n.FindNamedSuccessor("as")
	if element.Is("pair") {
		assignValue(r, element.GetFirstNamed(), nil)
		element = element.GetLastNamed()
	}
	for _, d := range assignValue(r, element, n.GetFirstNamed()) {
		d.IsIterated = !d.Value.IsEmpty()
	}
}

func describeCatch(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(getVariableName(n.GetField("name")), n.GetField("type"), nil).HoistTo = summary.FunctionScope
}
