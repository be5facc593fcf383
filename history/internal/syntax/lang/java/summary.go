package java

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
		"package_declaration":       recordPackage,
		"import_declaration":        recordImport,
		"module_declaration":        recordModule,
		"requires_module_directive": recordRequires,
		"exports_module_directive":  recordExports,

		"class_declaration":           describeType,
		"record_declaration":          describeType,
		"interface_declaration":       describeType,
		"annotation_type_declaration": describeType,
		"enum_declaration":            describeType,
		"enum_constant":               describeEnumConstant,
		"object_creation_expression":  describeAnonymousClass,

		"method_declaration":                  describeSignature,
		"constructor_declaration":             describeSignature,
		"compact_constructor_declaration":     describeSignature,
		"annotation_type_element_declaration": describeSignature,
		"lambda_expression":                   describeSignature,

		"field_declaration":          describeVariables,
		"constant_declaration":       describeVariables,
		"local_variable_declaration": describeVariables,
		"resource":                   describeResource,
		"enhanced_for_statement":     describeLoop,
		"catch_formal_parameter":     describeCatchParameter,
		"type_pattern":               describePattern,
		"record_pattern_component":   describePattern,
		"instanceof_expression":      describeInstanceof,

		"block": extract.NewBlockScopeRule("method_declaration",
			"compact_constructor_declaration", "lambda_expression", "catch_clause"),
		"for_statement":                block,
		"catch_clause":                 block,
		"labeled_statement":            block,
		"switch_block":                 block,
		"switch_rule":                  block,
		"switch_block_statement_group": addCaseScope,
		"try_with_resources_statement": extract.NewLeadingScopeRule("body"), // which excludes the catch clauses
	}
}

func formatName(r *extract.Reader, name *treesitter.Node) string {
	return r.FormatScopedName(name, "scope", ".")
}

func recordPackage(r *extract.Reader, n *treesitter.Node) {
	r.Facts.Summary.PackageName = formatName(r, n.FindChild("scoped_identifier", "identifier"))
}

func recordImport(r *extract.Reader, n *treesitter.Node) {
	name := n.FindChild("scoped_identifier", "identifier")
	if name == nil {
		return
	}
	spec := summary.Import{Path: formatName(r, name), IsWildcard: n.HasChild("asterisk")}
	if n.HasChild("static") {
		spec.Modifiers = []string{"static"}
	}
	// The tree lacks the word "module", which rewriteJava masked.
	if slices.Contains(strings.Fields(r.GetText(treesitter.NewRangeNode(n.Start, name.Start))), "module") {
		spec.Modifiers = []string{"module"}
		spec.IsWildcard = true
	}
	if !spec.IsWildcard && name.Is("scoped_identifier") {
		spec.Path = formatName(r, name.GetField("scope"))
		spec.Name = r.GetText(name.GetField("name"))
	}
	r.AddImport(n, spec)
}

func recordModule(r *extract.Reader, n *treesitter.Node) {
	r.Facts.Summary.PackageName = formatName(r, n.GetField("name"))
	r.Facts.Summary.HasExportList = true
}

func recordRequires(r *extract.Reader, n *treesitter.Node) {
	spec := summary.Import{Path: formatName(r, n.GetField("module")), Modifiers: []string{"requires"}}
	for modifier := range n.IterField("modifiers") {
		spec.Modifiers = append(spec.Modifiers, r.GetText(modifier))
	}
	r.AddImport(n, spec)
}

// recordExports records "exports p to m" with the modifier "to m", since only m can then use p.
func recordExports(r *extract.Reader, n *treesitter.Node) {
	spec := summary.Export{Path: formatName(r, n.GetField("package")), IsWildcard: true}
	for targetModule := range n.IterField("modules") {
		spec.Modifiers = append(spec.Modifiers, "to "+formatName(r, targetModule))
	}
	r.AddExport(n, spec)
}

func describeType(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n)
	d.Parameters = readParameters(r, n.GetField("parameters"))
	d.AddSupertype(summary.Extends, n.GetField("superclass").GetLastNamed())
	d.AddSupertypes(summary.Extends, n.FindChild("extends_interfaces").FindChild("type_list"))
	d.AddSupertypes(summary.Implements, n.GetField("interfaces").FindChild("type_list"))
	// A record has the kind class and an annotation the kind interface, so a modifier distinguishes them.
	switch {
	case n.Is("record_declaration"):
		d.AddModifier("record")
	case n.Is("annotation_type_declaration"):
		d.AddModifier("@interface")
	}
	r.LimitLocalVisibility(d, n, n.Start)
}

func describeEnumConstant(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("name"), nil, n.GetField("arguments"))
	r.AddScope(summary.TypeScope, n.GetField("body"), n.GetField("name"))
}

func describeAnonymousClass(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.TypeScope, n.FindChild("class_body"), nil).AddSupertype(summary.Extends, n.GetField("type"))
}

func describeSignature(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n)
	d.Parameters = readParameters(r, n.GetField("parameters"))
	d.Value = treesitter.GetExtentOrZero(n.GetField("value"))
	if result := n.GetField("type"); result != nil {
		d.Results = []extract.RawType{extract.NewRawType(result, n.GetField("dimensions"))}
	}
	for thrown := range n.FindChild("throws").Children() {
		d.Throws = append(d.Throws, extract.NewRawType(thrown))
	}
	if n.Is("compact_constructor_declaration") { // its parameters are implicitly the record's components
		d.Parameters = readParameters(r, n.GetParent().GetParent().GetField("parameters"))
	}
}

func readTypeParameters(r *extract.Reader, owner *treesitter.Node) (parameters []extract.RawParameter) {
	for item := range owner.GetField("type_parameters").Children() {
		name, bounds := item.FindChild("type_identifier"), item.FindChild("type_bound")
		if name == nil {
			continue
		}
		parameter := extract.RawParameter{Name: r.GetText(name)}
		if first := bounds.GetFirstNamed(); first != nil {
			parameter.DeclaredType = extract.NewRawType(treesitter.NewRangeNode(first.Start, bounds.End))
		}
		for bound := range bounds.Children() {
			r.DescribeName(name).AddSupertype(summary.Extends, bound)
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

func readParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	if list.Is("identifier") { // x -> x
		return []extract.RawParameter{{Name: r.GetText(list)}}
	}
	for item := range list.Children() {
		switch item.TypeName {
		case "identifier":
			parameters = append(parameters, extract.RawParameter{Name: r.GetText(item)})
		case "formal_parameter":
			d := describeDeclarator(r, item, item.GetField("type"))
			name := r.GetText(item.GetField("name"))
			parameters = append(parameters, extract.RawParameter{Name: name, DeclaredType: d.DeclaredType})
		case "spread_parameter":
			element := item.GetFirstNamed()
			if element.Is("modifiers") {
				element = element.Next
			}
			parameters = append(parameters,
				r.DescribeParameter(getParameterName(item), element, nil, summary.Variadic))
		}
	}
	return parameters
}

// describeDeclarator describes "name[] = value". If DeclaredType is var, only the value is recorded.
func describeDeclarator(r *extract.Reader, declarator, declaredType *treesitter.Node) *extract.RawDetails {
	d := r.DescribeVariable(declarator.GetField("name"), nil, declarator.GetField("value"))
	if r.GetText(declaredType) != "var" {
		d.DeclaredType = extract.NewRawType(declaredType, declarator.GetField("dimensions"))
	}
	return d
}

func describeVariables(r *extract.Reader, n *treesitter.Node) {
	for declarator := range n.IterField("declarator") {
		d := describeDeclarator(r, declarator, n.GetField("type"))
		r.LimitLocalVisibility(d, n, declarator.Start)
	}
}

func describeResource(r *extract.Reader, n *treesitter.Node) {
	describeDeclarator(r, n, n.GetField("type")).VisibleFrom = n.Start
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	d := describeDeclarator(r, n, n.GetField("type"))
	d.IsIterated = true
	d.VisibleFrom = d.Value.End
}

func describeCatchParameter(r *extract.Reader, n *treesitter.Node) {
	describeDeclarator(r, n, n.FindChild("catch_type"))
}

func describePattern(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeName(n.FindChild("identifier"))
	d.VisibleFrom = n.End
	if declaredType := n.GetFirstNamed(); r.GetText(declaredType) != "var" {
		d.DeclaredType = extract.NewRawType(declaredType)
	}
}

// describeInstanceof scopes pattern variables to the range where the pattern definitely matched: the first branch
// of "if (o instanceof A a)", or the rest of the block after "if (!(o instanceof A a)) return;".
func describeInstanceof(r *extract.Reader, n *treesitter.Node) {
	if n.GetField("name", "pattern") == nil {
		return
	}
	r.DescribeVariable(n.GetField("name"), n.GetField("right"), nil).VisibleFrom = n.End
	condition, isNegated := n, false
	for condition.Parent.Is("parenthesized_expression", "unary_expression", "binary_expression") {
		condition = condition.Parent
		if condition.Is("unary_expression") {
			isNegated = !isNegated
		}
	}
	enclosing := condition.Parent
	isCondition := condition.Field == "condition"
	switch {
	case enclosing.Is("guard"): // its case is a scope
	case !isCondition:
		r.AddScope(summary.BlockScope, condition, nil)
	case !isNegated:
		matched := cmp.Or(enclosing.GetField("consequence"), enclosing)
		r.AddScope(summary.BlockScope, treesitter.NewRangeNode(condition.Start, matched.End), nil)
	case enclosing.Is("ternary_expression"):
		r.AddScope(summary.BlockScope, enclosing, nil)
	}
}

// addCaseScope adds a scope for "case A a: ...". Locals of a case without a pattern are visible in later cases.
func addCaseScope(r *extract.Reader, n *treesitter.Node) {
	if n.FindChild("switch_label").HasChild("pattern") {
		r.AddScope(summary.BlockScope, n, nil)
	}
}
