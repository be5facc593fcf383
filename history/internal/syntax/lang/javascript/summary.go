package javascript

import (
	"cmp"
	"iter"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	block := extract.NewScopeRule(summary.BlockScope)
	rules := map[string]extract.Rule{
		"import_statement": recordImport,
		"import_alias":     recordTypeScriptImportAlias,
		"call_expression":  recordRequire,
		"export_statement": describeExport,

		"variable_declarator":     describeVariable,
		"assignment_expression":   describeAssignment,
		"field_definition":        describeField,
		"public_field_definition": describeField,
		"property_signature":      describeField,
		"enum_assignment":         describeField,
		"pair":                    describeField,
		"labeled_statement":       extract.NewHoistingRule(summary.FunctionScope),

		"class_declaration":          describeDeclaration,
		"abstract_class_declaration": describeDeclaration,
		"interface_declaration":      describeDeclaration,
		"type_alias_declaration":     describeTypeScriptAlias,
		"enum_declaration":           extract.NewScopeRule(summary.TypeScope),
		"internal_module":            describeTypeScriptNamespace,
		"module":                     describeTypeScriptNamespace,
		"ambient_declaration":        describeTypeScriptGlobal,
		"object":                     describeObject,
		"object_type":                describeTypeScriptObjectType,

		"statement_block":    describeBlock,
		"for_in_statement":   describeForIn,
		"catch_clause":       describeCatch,
		"class_static_block": extract.NewScopeRule(summary.FunctionScope),
		"for_statement":      block,
		"switch_body":        block,
		"conditional_type":   block,
		"infer_type":         extract.NewHoistingRule(summary.BlockScope),
		"index_signature":    func(r *extract.Reader, n *treesitter.Node) { r.AddScope(summary.BlockScope, n, nil) },
	}
	for _, typeName := range []string{"function_expression", "generator_function", "arrow_function", "class"} {
		rules[typeName] = describeExpression
	}
	for _, typeName := range []string{
		"function_declaration", "generator_function_declaration", "function_signature", "method_definition",
		"method_signature", "abstract_method_signature", "function_type", "constructor_type", "call_signature",
		"construct_signature",
	} {
		rules[typeName] = describeDeclaration
	}
	return rules
}

func describeDeclaration(r *extract.Reader, n *treesitter.Node) {
	describeValue(r, n, n.GetField("name"))
}

// describeExpression describes an unassigned function or class expression, whose name is visible only inside.
func describeExpression(r *extract.Reader, n *treesitter.Node) {
	if n.Claim == treesitter.Owned {
		return
	}
	if n.GetField("name") != nil {
		r.AddScope(summary.BlockScope, n, nil)
	}
	describeValue(r, n, n.GetField("name"))
}

// describeValue describes the function or class n. name may be nil.
func describeValue(r *extract.Reader, n, name *treesitter.Node) {
	if n.Is("class", "class_declaration", "abstract_class_declaration", "interface_declaration") {
		describeClass(r, n, name)
		return
	}
	d := r.AddScope(summary.FunctionScope, n, name)
	d.TypeParameters = readTypeScriptTypeParameters(r, n)
	if single := n.GetField("parameter"); single != nil {
		d.Parameters = append(d.Parameters, r.DescribeParameter(single, nil, nil, 0))
	}
	for parameter := range n.GetField("parameters").Children() {
		d.Parameters = append(d.Parameters, readParameter(r, parameter))
	}
	d.AddResult(unwrapTypeAnnotation(n.GetField("return_type", "type")))
	for child := n.First; child != nil; child = child.Next {
		if modifier := tokenModifiers[child.TypeName]; modifier != "" && !child.Named {
			d.AddModifier(modifier)
		}
	}
	if n.Is("call_signature") {
		d.AddModifier("call")
	}
}

// tokenModifiers maps signature tokens of a function header to their summary modifiers.
var tokenModifiers = map[string]string{"get": "get", "set": "set", "new": "new", "*": "generator", "?": "optional"}

// unwrapTypeAnnotation returns the T of ": T", or n itself if it is not a type annotation.
func unwrapTypeAnnotation(n *treesitter.Node) *treesitter.Node {
	if n.Is("type_annotation", "asserts_annotation", "type_predicate_annotation") {
		return n.GetFirstNamed()
	}
	return n
}

func readParameter(r *extract.Reader, n *treesitter.Node) extract.RawParameter {
	pattern, defaultValue := n, n.GetField("right", "value")
	if n.Is("assignment_pattern", "required_parameter", "optional_parameter") {
		pattern = n.GetField("left", "pattern")
	}
	var flags summary.ParameterFlags
	switch {
	case n.Is("optional_parameter"):
		flags = summary.Optional
	case pattern.Is("this"):
		flags = summary.Self
	case pattern.Is("rest_pattern"):
		flags = summary.Variadic
		pattern = pattern.GetFirstNamed()
	}
	if !pattern.Is("identifier") || isUnnamedParameter(n) {
		pattern = nil
	}
	if isParameterProperty(n) {
		r.DescribeName(pattern).HoistTo = summary.TypeScope
		r.DescribeName(pattern).AddModifier("parameter")
	}
	return r.DescribeParameter(pattern, unwrapTypeAnnotation(n.GetField("type")), defaultValue, flags)
}

func describeClass(r *extract.Reader, n, name *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, name)
	d.TypeParameters = readTypeScriptTypeParameters(r, n)
	heritage := n.FindChild("class_heritage")
	for clause := range heritage.Children() {
		switch clause.TypeName {
		case "extends_clause":
			d.AddSupertype(summary.Extends, clause.GetField("value"), clause.GetField("type_arguments"))
		case "implements_clause":
			d.AddSupertypes(summary.Implements, clause)
		default: // JavaScript's grammar has the expression itself here
			d.AddSupertype(summary.Extends, clause)
		}
	}
	d.AddSupertypes(summary.Extends, n.FindChild("extends_type_clause"))
}

func describeField(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("property", "name", "key")
	d := r.DescribeVariable(name, unwrapTypeAnnotation(n.GetField("type")), n.GetField("value"))
	if n.HasChild("?") {
		d.AddModifier("optional")
	}
}

func describeVariable(r *extract.Reader, n *treesitter.Node) {
	for _, d := range describePattern(r, n.Parent, n.GetField("name"), n.GetField("value")) {
		if n.GetField("name").Is("identifier") {
			d.DeclaredType = extract.NewRawType(unwrapTypeAnnotation(n.GetField("type")))
		}
	}
}

// describePattern describes the names that a declaration binds to a value.
func describePattern(r *extract.Reader, declaration, pattern,
	value *treesitter.Node) (descriptions []*extract.RawDetails) {
	keyword := declaration.FindChild("var", "let", "const", "using")
	if keyword == nil {
		return nil
	}
	r.ForEachBinding(pattern, func(name *treesitter.Node) {
		d := r.DescribeName(name)
		d.AddModifier(r.GetText(keyword))
		if keyword.Is("var") {
			d.HoistTo = getHoistingScope(r, declaration)
		}
		descriptions = append(descriptions, d)
	})
	assignValue(r, pattern, value)
	return descriptions
}

// assignValue assigns each name in pattern its part of value. Names in nested patterns get no value.
func assignValue(r *extract.Reader, pattern, value *treesitter.Node) {
	switch {
	case value == nil:
	case pattern.Is("identifier"):
		r.DescribeName(pattern).Value = value.GetExtent()
	case pattern.Is("object_pattern"):
		for key, name := range iteratePatternEntries(pattern) {
			r.DescribeVariable(name, nil, value).ValueMember = r.GetUnquotedText(key)
		}
	case pattern.Is("array_pattern"):
		position := 1
		for element := pattern.First; element != nil; element = element.Next {
			if element.Is(",") {
				position++
			} else if element.Is("identifier") {
				r.DescribeVariable(element, nil, value).TuplePosition = position
			}
		}
	}
}

// iteratePatternEntries yields the key and name of each simple entry of a pattern such as "{ a, b: c }".
func iteratePatternEntries(pattern *treesitter.Node) iter.Seq2[*treesitter.Node, *treesitter.Node] {
	return func(yield func(key, name *treesitter.Node) bool) {
		for entry := range pattern.Children() {
			key, name := entry.GetField("key"), entry.GetField("value")
			isPlain := isStaticName(key) && name.Is("identifier")
			if isPlain && !yield(key, name) {
				return
			}
			if entry.Is("shorthand_property_identifier_pattern") && !yield(entry, entry) {
				return
			}
		}
	}
}

// getHoistingScope returns the kind of scope in which a "var" is visible.
func getHoistingScope(r *extract.Reader, declaration *treesitter.Node) summary.ScopeKind {
	if r.StartsIn(extract.InBody, declaration) {
		return summary.FunctionScope
	}
	return summary.NamespaceScope // or the file, if there is none
}

func describeForIn(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	var iterated *treesitter.Node // "in" iterates over keys, not elements
	if n.HasChild("of") {
		iterated = n.GetField("right")
	}
	for _, d := range describePattern(r, n, n.GetField("left"), iterated) {
		d.IsIterated = !d.Value.IsEmpty()
	}
}

func describeCatch(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	r.DescribeVariable(n.GetField("parameter"), unwrapTypeAnnotation(n.GetField("type")), nil)
}

// describeBlock adds a scope for n, unless it is a body that shares its function's or namespace's scope.
func describeBlock(r *extract.Reader, n *treesitter.Node) {
	isFunctionBody := n.Parent.GetField("parameters", "parameter") != nil
	if !isFunctionBody && !n.Parent.Is("internal_module", "module", "ambient_declaration", "class_static_block") {
		r.AddScope(summary.BlockScope, n, nil)
	}
}

// describeObject adds a scope for the entries of an anonymous object. In a named object, a shorthand entry such
// as a in "{ a }" is recorded as an Export of the object's scope.
func describeObject(r *extract.Reader, n *treesitter.Node) {
	if n.Claim != treesitter.Owned {
		r.AddScope(summary.TypeScope, n, nil)
		return
	}
	if r.GetContext(n.Start).Container == "" { // the exports object, which is already handled
		return
	}
	for entry := range n.Children() {
		name := cmp.Or(entry.GetField("value"), entry)
		isRepeated := name.Is("identifier") && r.GetText(name) == r.GetText(entry.GetField("key"))
		if isRepeated || entry.Is("shorthand_property_identifier") {
			r.AddExport(entry, summary.Export{Name: r.GetText(name), Modifiers: []string{"member", "shorthand"}})
		}
	}
}

// describeAssignment puts the name that "a.b = c" defines in its own scope, whose receiver is a.
func describeAssignment(r *extract.Reader, n *treesitter.Node) {
	left, value := n.GetField("left"), n.GetField("right")
	object, name := left.GetField("object"), cmp.Or(getAssignedKey(left), left)
	if isPrototypeObject(r, left) && value.Is("object") {
		r.AddScope(summary.TypeScope, value, nil).Receiver = extract.NewRawType(left)
	}
	if name == nil || r.Facts.Marks[r.FindWordStart(name)].Role == summary.Reference {
		return
	}
	d := r.DescribeName(name)
	d.Value = treesitter.GetExtentOrZero(value)
	d.Receiver = extract.NewRawType(object)
	switch {
	case n.HasChild("using"):
		if n.GetParent().Is("await_expression") {
			d.AddModifier("await")
		}
		d.AddModifier("using")
	case object == nil:
		d.AddModifier("assigned") // the variable may be declared in an enclosing scope
	case object.Is("this"):
		d.HoistTo = summary.TypeScope
	default:
		r.AddScope(summary.TypeScope, n, nil).Receiver = d.Receiver
	}
}

func describeExport(r *extract.Reader, n *treesitter.Node) {
	r.DescribeName(n.FindChild("default")).Value = treesitter.GetExtentOrZero(n.GetField("value"))
}
