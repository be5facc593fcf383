package rust

import (
	"strconv"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"attribute_item":           describeAttributedItem,
		"inner_attribute_item":     describeInnerAttribute,
		"use_declaration":          describeUnattributedItem,
		"extern_crate_declaration": describeUnattributedItem,
		"impl_item":                describeUnattributedItem,

		"mod_item":                describeModule,
		"function_item":           describeSignature,
		"function_signature_item": describeSignature,
		"function_type":           describeSignature,
		"closure_expression":      describeSignature,
		"struct_item":             describeType,
		"union_item":              describeType,
		"enum_item":               describeType,
		"enum_variant":            describeType,
		"trait_item":              describeType,
		"type_item":               describeType,
		"associated_type":         describeType,
		"field_declaration":       describeValue,
		"const_item":              describeValue,
		"static_item":             describeValue,
		"macro_rule":              extract.NewScopeRule(summary.BlockScope),

		"block":            extract.NewBlockScopeRule("function_item", "closure_expression"),
		"let_declaration":  describeBinding,
		"let_condition":    describeBinding,
		"for_expression":   describeLoop,
		"while_expression": extract.NewScopeRule(summary.BlockScope),
		"if_expression":    extract.NewLeadingScopeRule("consequence"), // for the bindings of "if let"
		"match_arm":        extract.NewScopeRule(summary.BlockScope),
	}
}

// describeAttributedItem applies consecutive attributes to the item that follows them, which is their sibling.
func describeAttributedItem(r *extract.Reader, first *treesitter.Node) {
	var attributes []*treesitter.Node
	item := first
	for item.Is("attribute_item", "line_comment", "block_comment") {
		if item.Is("attribute_item") {
			attributes = append(attributes, item)
		}
		item.SetClaim(treesitter.Ignored)
		item = item.Next
	}
	if item.Is("struct_item", "enum_item", "union_item") {
		addDerives(r, r.DescribeName(item.GetField("name")), attributes)
	}
	if item.Is("use_declaration", "extern_crate_declaration", "impl_item") {
		item.SetClaim(treesitter.Owned)
		describeUnnamedItem(r, item, attributes)
	}
}

// describeUnattributedItem describes an unnamed item, unless describeAttributedItem already has.
func describeUnattributedItem(r *extract.Reader, n *treesitter.Node) {
	if n.Claim != treesitter.Owned {
		describeUnnamedItem(r, n, nil)
	}
}

// describeUnnamedItem describes an impl, use or extern crate item, which has no definition to supply modifiers.
func describeUnnamedItem(r *extract.Reader, n *treesitter.Node, attributes []*treesitter.Node) {
	var modifiers []string
	for _, modifier := range append(attributes, n.FindChild("visibility_modifier")) {
		if modifier != nil {
			modifiers = append(modifiers, r.GetText(modifier))
		}
	}
	switch n.TypeName {
	case "impl_item":
		describeImpl(r, n, modifiers)
	case "use_declaration":
		recordUseTree(r, n.GetField("argument"), "", modifiers)
	default:
		crate := summary.Import{Path: r.GetText(n.GetField("name")), Alias: r.GetText(n.GetField("alias"))}
		recordImport(r, n, crate, append(modifiers, "extern crate"))
	}
}

// addDerives records the traits of "#[derive(Clone, a::B)]" as implemented.
func addDerives(r *extract.Reader, d *extract.RawDetails, attributes []*treesitter.Node) {
	for _, item := range attributes {
		attribute := item.FindChild("attribute")
		list := attribute.GetField("arguments")
		if list == nil || r.GetText(attribute.GetFirstNamed()) != "derive" {
			continue
		}
		var path []*treesitter.Node
		for token := list.First; token != nil; token = token.Next {
			if token.Is("(", ",", ")") {
				d.AddSupertype(summary.Implements, path...)
				path = nil
			} else {
				path = append(path, token)
			}
		}
	}
}

// describeInnerAttribute adds "#![doc(hidden)]" as a modifier of the enclosing item.
func describeInnerAttribute(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeName(n.GetParent().GetParent().GetField("name"))
	d.AddModifier(r.GetText(n))
}

// recordFileAttributes makes each "#![...]" at the top of a file a modifier of the file's scope.
func recordFileAttributes(t *lex.Tokens, s *summary.Summary) {
	file := s.GetScopeDetails(0)
	for i := 0; t.Kind(i) == '#' && t.Kind(i+1) == '!' && t.Kind(i+2) == '['; {
		next := t.SkipBrackets(i + 2)
		file.Modifiers = append(file.Modifiers, string(t.File.Text[t.Start(i):t.End(next-1)]))
		i = next
	}
}

// recordUseTree records an import for each leaf of a tree such as "a::{b, c::*}". prefix is the enclosing path.
func recordUseTree(r *extract.Reader, tree *treesitter.Node, prefix string, modifiers []string) {
	switch {
	case tree == nil || tree.Is("line_comment", "block_comment"):
	case tree.Is("use_list"):
		for branch := range tree.Children() {
			recordUseTree(r, branch, prefix, modifiers)
		}
	case tree.Is("scoped_use_list"):
		recordUseTree(r, tree.GetField("list"), joinPaths(prefix, formatPath(r, tree.GetField("path"))),
			modifiers)
	case tree.Is("use_wildcard"):
		path := joinPaths(prefix, formatPath(r, tree.GetFirstNamed()))
		recordImport(r, tree, summary.Import{Path: path, IsWildcard: true}, modifiers)
	case tree.Is("use_as_clause"):
		spec := newNamedImport(prefix, formatPath(r, tree.GetField("path")))
		spec.Alias = r.GetText(tree.GetField("alias"))
		recordImport(r, tree, spec, modifiers)
	default:
		recordImport(r, tree, newNamedImport(prefix, formatPath(r, tree)), modifiers)
	}
}

// newNamedImport splits off the last name of a path. "a::b::{self}" imports b.
func newNamedImport(prefix, rest string) summary.Import {
	path := strings.TrimSuffix(joinPaths(prefix, rest), "::self")
	last := strings.LastIndex(path, "::")
	if last <= 0 {
		return summary.Import{Path: path}
	}
	return summary.Import{Path: path[:last], Name: path[last+len("::"):]}
}

func formatPath(r *extract.Reader, path *treesitter.Node) string {
	return r.FormatScopedName(path, "path", "::")
}

func joinPaths(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "::" + inner
}

func recordImport(r *extract.Reader, n *treesitter.Node, spec summary.Import, modifiers []string) {
	spec.Modifiers = modifiers
	r.AddImport(n, spec)
	if extract.HasModifier(modifiers, "pub") {
		r.AddExport(n, spec)
	}
}

func describeModule(r *extract.Reader, n *treesitter.Node) {
	if n.GetField("body") != nil {
		r.AddScope(summary.NamespaceScope, n, n.GetField("name"))
	}
}

func describeImpl(r *extract.Reader, n *treesitter.Node, attributes []string) {
	trait := n.GetField("trait")
	d := r.AddScope(summary.TypeScope, n, getTypeName(trait))
	d.Receiver = extract.NewRawType(n.GetField("type"))
	describeGenerics(r, d, n)
	switch {
	case trait == nil:
		d.Modifiers = append(d.Modifiers, attributes...)
	case n.HasChild("!"):
		d.AddModifier("!")
	default:
		d.AddSupertype(summary.Implements, trait)
	}
}

func describeSignature(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, n.GetField("name"))
	describeGenerics(r, d, n)
	d.AddResult(n.GetField("return_type"))
	qualifiers := n.FindChild("function_modifiers")
	for _, typeName := range []string{"const", "extern_modifier"} {
		if qualifier := qualifiers.FindChild(typeName); qualifier != nil {
			d.AddModifier(r.GetText(qualifier))
		}
	}
	list := n.GetField("parameters")
	if list == nil {
		return
	}
	for item := list.First; item != nil; item = item.Next {
		isParameter := item.Named && !item.Is("attribute_item", "line_comment", "block_comment")
		if isParameter || item.Is("_") {
			d.Parameters = append(d.Parameters, readParameter(r, item))
		}
	}
}

func readParameter(r *extract.Reader, n *treesitter.Node) extract.RawParameter {
	pattern := n.GetField("pattern")
	switch {
	case n.Is("self_parameter"):
		return extract.RawParameter{Name: "self", DeclaredType: extract.NewRawType(n), Flags: summary.Self}
	case n.Is("variadic_parameter"):
		return r.DescribeParameter(getSingleBinding(pattern), nil, nil, summary.Variadic)
	case pattern.Is("self"):
		return extract.RawParameter{Name: "self", DeclaredType: extract.NewRawType(n.GetField("type")),
			Flags: summary.Self}
	case n.Is("parameter"):
		return r.DescribeParameter(getSingleBinding(pattern), n.GetField("type"), nil, 0)
	case n.Parent.Is("closure_parameters"):
		return r.DescribeParameter(getSingleBinding(n), nil, nil, 0)
	}
	return r.DescribeParameter(nil, n, nil, 0) // a bare type, which a trait's method could have until Rust 2018
}

// getSingleBinding returns the name that binds the entire value of pattern, or nil if pattern destructures it.
func getSingleBinding(pattern *treesitter.Node) *treesitter.Node {
	for pattern.Is("mut_pattern", "ref_pattern") {
		pattern = pattern.GetLastNamed()
	}
	if pattern.Is("identifier") {
		return pattern
	}
	return nil
}

// describeGenerics reads an item's type parameters and its where clause.
func describeGenerics(r *extract.Reader, d *extract.RawDetails, item *treesitter.Node) {
	declared := map[string]*extract.RawDetails{}
	for item := range item.GetField("type_parameters").Children() {
		name := item.GetField("name")
		if name == nil {
			continue
		}
		parameter := r.DescribeParameter(name, item.GetField("type"), item.GetField("default_type", "value"), 0)
		if bounds := item.GetField("bounds"); bounds != nil {
			parameter.DeclaredType = readBounds(r.DescribeName(name), bounds)
		}
		declared[parameter.Name] = r.DescribeName(name)
		d.TypeParameters = append(d.TypeParameters, parameter)
	}
	if item.Is("trait_item") {
		declared["Self"] = d
	}
	for predicate := range item.FindChild("where_clause").Children() {
		if bounds := predicate.GetField("bounds"); bounds != nil {
			bounded := strings.Join(strings.Fields(r.GetText(predicate.GetField("left"))), " ")
			constraint := extract.RawParameter{Name: bounded, Flags: summary.Constraint}
			constraint.DeclaredType = readBounds(declared[bounded], bounds)
			d.TypeParameters = append(d.TypeParameters, constraint)
		}
	}
}

// readBounds returns the "A + B" of ": A + B", and adds each trait as a supertype of bounded, which may be nil.
func readBounds(bounded *extract.RawDetails, bounds *treesitter.Node) extract.RawType {
	first := bounds.GetFirstNamed()
	if first == nil {
		return nil
	}
	for bound := range bounds.Children() {
		if bounded != nil && !bound.Is("lifetime", "removed_trait_bound", "line_comment", "block_comment") {
			bounded.AddSupertype(summary.Extends, bound)
		}
	}
	return extract.NewRawType(treesitter.NewRangeNode(first.Start, bounds.End))
}

func describeType(r *extract.Reader, n *treesitter.Node) {
	name, body := n.GetField("name"), n.GetField("body")
	d := r.DescribeVariable(name, n.GetField("type"), n.GetField("value"))
	if body != nil || n.GetField("type_parameters") != nil {
		r.AddScope(summary.TypeScope, n, name)
	}
	readBounds(d, n.GetField("bounds"))
	describeGenerics(r, d, n)
	if body.Is("ordered_field_declaration_list") {
		d.Parameters = readTupleFields(r, body)
	}
}

// readTupleFields returns the fields of "struct K(pub u8, u8)" as parameters named 0 and 1.
func readTupleFields(r *extract.Reader, list *treesitter.Node) (fields []extract.RawParameter) {
	isVariant := list.Parent.Is("enum_variant")
	visibility := ""
	for part := range list.Children() {
		if part.Is("visibility_modifier") {
			visibility = r.GetText(part)
		}
		if part.Field != "type" {
			continue
		}
		field := extract.RawParameter{Name: strconv.Itoa(len(fields)), DeclaredType: extract.NewRawType(part)}
		if !isVariant && visibility != "pub" {
			field.Flags = summary.Private
		}
		fields = append(fields, field)
		visibility = ""
	}
	return fields
}

func describeValue(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeVariable(n.GetField("name"), n.GetField("type"), n.GetField("value"))
	if n.HasChild("mutable_specifier") {
		d.AddModifier("mut")
	}
}

func describeBinding(r *extract.Reader, n *treesitter.Node) { describePattern(r, n, n.End) }

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil)
	describePattern(r, n, treesitter.GetExtentOrZero(n.GetField("value")).End)
}

// describePattern describes the names of "let (a, b) = v" or "for a in v". A name in a nested pattern gets no
// value, since it binds only part of one.
func describePattern(r *extract.Reader, n *treesitter.Node, visibleFrom int32) {
	pattern, value := n.GetField("pattern"), n.GetField("value")
	visitBindings(r, pattern, func(name *treesitter.Node) { r.DescribeName(name).VisibleFrom = visibleFrom })
	isLoop := n.Is("for_expression")
	r.DescribeVariable(getSingleBinding(pattern), n.GetField("type"), value).IsIterated = isLoop
	if !pattern.Is("tuple_pattern") {
		return
	}
	position := 1
	for part := pattern.First; part != nil && !part.Is("remaining_field_pattern"); part = part.Next {
		if part.Is(",") {
			position++
		}
		d := r.DescribeVariable(getSingleBinding(part), nil, value)
		d.TuplePosition = position
		d.IsIterated = isLoop
	}
}
