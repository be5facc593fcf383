package kotlin

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	block := extract.NewScopeRule(summary.BlockScope)
	return map[string]extract.Rule{
		"package_header": func(r *extract.Reader, n *treesitter.Node) { r.SetPackage(n.GetFirstNamed()) },
		"import":         recordImport,

		"class_declaration":  describeClass,
		"object_declaration": describeClass,
		"object_literal":     describeClass,
		"companion_object":   describeCompanion,
		"enum_entry": func(r *extract.Reader, n *treesitter.Node) {
			r.AddScope(summary.TypeScope, n.FindChild("class_body"), nil)
		},
		"type_alias": describeAlias,

		"function_declaration": func(r *extract.Reader, n *treesitter.Node) {
			describeSignature(r, n, n.GetField("name"))
		},
		"secondary_constructor": func(r *extract.Reader, n *treesitter.Node) {
			describeSignature(r, n, n.FindChild("constructor"))
		},
		"anonymous_function": func(r *extract.Reader, n *treesitter.Node) { describeSignature(r, n, nil) },
		"lambda_literal":     describeLambda,
		"function_type":      describeFunctionType,
		"getter":             extract.NewScopeRule(summary.FunctionScope),
		"setter":             extract.NewScopeRule(summary.FunctionScope),

		"property_declaration": describeProperty,
		"for_statement":        describeLoop,
		"when_expression":      describeWhen,
		"catch_block":          describeCatch,
		"do_while_statement":   block,
		"block": extract.NewBlockScopeRule("function_body", "secondary_constructor",
			"do_while_statement"),
	}
}

// typeNodes lists the node types of type expressions.
var typeNodes = []string{
	"user_type", "nullable_type", "function_type", "non_nullable_type", "parenthesized_type", "dynamic",
}

// getReceiver returns T of "fun T.f()" or "val T.p".
func getReceiver(declaration *treesitter.Node) *treesitter.Node {
	if first := declaration.FindChild(typeNodes...); first != nil && first != declaration.FindNamedSuccessor(":") {
		return first
	}
	return nil
}

func recordImport(r *extract.Reader, n *treesitter.Node) {
	var names []string
	for name := range n.FindChild("qualified_identifier").Children() {
		names = append(names, r.GetUnquotedText(name))
	}
	spec := summary.Import{Alias: r.GetUnquotedText(n.FindNamedSuccessor("as")), IsWildcard: n.HasChild("*")}
	if !spec.IsWildcard && len(names) > 0 {
		spec.Name = names[len(names)-1]
		names = names[:len(names)-1]
	}
	spec.Path = strings.Join(names, ".")
	r.AddImport(n, spec)
}

// describeClass describes a class, including the parameters of its primary constructor.
func describeClass(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n)
	constructor := n.FindChild("primary_constructor")
	for parameter := range constructor.FindChild("class_parameters").Children() {
		name, flags := parameter.FindChild("identifier"), getParameterFlags(parameter.FindChild("modifiers"))
		d.Parameters = append(d.Parameters,
			r.DescribeParameter(name, parameter.FindNamedSuccessor(":"), parameter.FindNamedSuccessor("="), flags))
		if parameter.HasChild("var") {
			r.DescribeName(name).AddModifier("var")
		}
	}
	if access := constructor.FindChild("modifiers").FindChild("visibility_modifier"); access != nil {
		d.AddModifier(r.GetText(access) + " constructor")
	}
	if n.HasChild("object") {
		d.AddModifier("object")
	}
	if n.HasChild("fun") {
		d.AddModifier("fun")
	}
	addSupertypes(d, n)
}

// addSupertypes records the supertypes of class. A constructor call identifies the superclass.
func addSupertypes(d *extract.RawDetails, class *treesitter.Node) {
	for specifier := range class.FindChild("delegation_specifiers").Children() {
		switch typeExpr := specifier.GetLastNamed(); {
		case typeExpr.Is("constructor_invocation"):
			d.AddSupertype(summary.Extends, typeExpr.GetFirstNamed())
		case typeExpr.Is("explicit_delegation"):
			d.AddSupertype(summary.Implements, typeExpr.GetFirstNamed())
		case class.HasChild("interface"):
			d.AddSupertype(summary.Extends, typeExpr)
		default:
			d.AddSupertype(summary.Implements, typeExpr)
		}
	}
}

// describeCompanion adds no scope, since a companion's members are static members of the class.
func describeCompanion(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeName(n.GetField("name"))
	d.AddModifier("companion")
	addSupertypes(d, n)
}

func describeAlias(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.FindChild("identifier"))
	d.AddModifier("alias")
	d.TypeParameters = readTypeParameters(r, n)
	d.DeclaredType = extract.NewRawType(n.FindNamedSuccessor("="))
}

// readTypeParameters returns the type parameters with their bounds, including those after "where".
func readTypeParameters(r *extract.Reader, declaration *treesitter.Node) (parameters []extract.RawParameter) {
	bounds := map[string]extract.RawType{}
	for constraint := range declaration.FindChild("type_constraints").Children() {
		name := r.GetText(constraint.GetFirstNamed())
		bounds[name] = append(bounds[name], extract.NewRawType(constraint.FindNamedSuccessor(":"))...)
	}
	for item := range declaration.FindChild("type_parameters").Children() {
		name := item.FindChild("identifier")
		parameter := r.DescribeParameter(name, item.FindNamedSuccessor(":"), nil, 0)
		parameter.DeclaredType = slices.Concat(parameter.DeclaredType, bounds[parameter.Name])
		for modifier := range item.FindChild("type_parameter_modifiers").Children() {
			r.DescribeName(name).AddModifier(r.GetText(modifier))
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

// describeContext adds a scope for the context parameters of declaration. name stays outside that scope.
func describeContext(r *extract.Reader, declaration, name *treesitter.Node) {
	parameters := findContextParameters(r, declaration)
	if len(parameters) == 0 {
		return
	}
	r.AddScope(summary.BlockScope, treesitter.NewRangeNode(parameters[0].name.Start, declaration.End), nil)
	for _, item := range parameters {
		r.DescribeVariable(item.name, item.declaredType, nil)
	}
	if !r.StartsIn(extract.InBody, declaration) {
		r.DescribeName(name).HoistTo = summary.TypeScope
	}
}

func describeSignature(r *extract.Reader, n, name *treesitter.Node) {
	describeContext(r, n, name)
	d := r.AddScope(summary.FunctionScope, n, name)
	d.TypeParameters = readTypeParameters(r, n)
	d.Parameters = readParameters(r, n.FindChild("function_value_parameters"))
	d.Receiver = extract.NewRawType(getReceiver(n))
	// determines the result type if none is declared
	d.Value = treesitter.GetExtentOrZero(n.FindChild("function_body").FindNamedSuccessor("="))
	if !n.Is("secondary_constructor") {
		d.AddResult(n.FindNamedSuccessor(":"))
	}
}

// readParameters returns the parameters in list, where modifiers and default values are sibling nodes.
func readParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	var previous *treesitter.Node
	for n := range list.Children() {
		if n.Is("parameter") {
			var defaultValue *treesitter.Node
			if n.Next.Is("=") {
				defaultValue = n.Next.Next
			}
			parameter := r.DescribeParameter(n.FindChild("identifier"), n.FindNamedSuccessor(":"), defaultValue,
				getParameterFlags(previous))
			parameters = append(parameters, parameter)
		}
		previous = n
	}
	return parameters
}

func getParameterFlags(modifiers *treesitter.Node) summary.ParameterFlags {
	for modifier := range modifiers.Children() {
		if modifier.HasChild("vararg") {
			return summary.Variadic
		}
	}
	return 0
}

func describeLambda(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, nil)
	for item := range n.FindChild("lambda_parameters").Children() {
		d.Parameters = append(d.Parameters,
			r.DescribeParameter(item.FindChild("identifier"), item.FindNamedSuccessor(":"), nil, 0))
	}
}

// describeFunctionType adds a scope for the parameter names in "(item: Box) -> Unit".
func describeFunctionType(r *extract.Reader, n *treesitter.Node) {
	if list := n.FindChild("function_type_parameters"); list.HasChild("parameter") {
		r.AddScope(summary.FunctionScope, n, nil).Parameters = readParameters(r, list)
	}
}

// describeVariables describes the single name or the destructuring pattern "(a, b)" that n declares.
func describeVariables(r *extract.Reader, n, value *treesitter.Node) (descriptions []*extract.RawDetails) {
	if single := n.FindChild("variable_declaration"); single != nil {
		return []*extract.RawDetails{r.DescribeVariable(single.FindChild("identifier"), single.FindNamedSuccessor(":"),
			value)}
	}
	for item := range n.FindChild("multi_variable_declaration").Children() {
		d := r.DescribeVariable(item.FindChild("identifier"), item.FindNamedSuccessor(":"), value)
		descriptions = append(descriptions, d)
		d.TuplePosition = len(descriptions)
	}
	return descriptions
}

func describeProperty(r *extract.Reader, n *treesitter.Node) {
	describeContext(r, n, n.FindChild("variable_declaration").FindChild("identifier"))
	for _, d := range describeVariables(r, n, n.FindNamedSuccessor("=")) {
		d.Receiver = extract.NewRawType(getReceiver(n))
		d.TypeParameters = readTypeParameters(r, n)
		if n.HasChild("var") {
			d.AddModifier("var")
		}
		if access := n.FindChild("setter").FindChild("modifiers").FindChild("visibility_modifier"); access != nil {
			d.AddModifier(r.GetText(access) + " set")
		}
		r.LimitLocalVisibility(d, n, n.End)
	}
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	collection := n.FindNamedSuccessor("in")
	for _, d := range describeVariables(r, n, collection) {
		d.IsIterated = true
		d.VisibleFrom = treesitter.GetExtentOrZero(collection).End
	}
}

func describeWhen(r *extract.Reader, n *treesitter.Node) {
	subject := n.FindChild("when_subject")
	for _, d := range describeVariables(r, subject, subject.FindNamedSuccessor("=")) {
		r.AddScope(summary.BlockScope, n, nil)
		d.VisibleFrom = subject.End
	}
}

func describeCatch(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	r.DescribeVariable(n.FindChild("identifier"), n.FindNamedSuccessor(":"), nil)
}
