// Package rust is the outline.Grammar of Rust: its split rules, node rules and summary rules.
package rust

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Rust, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Parser:           treesitter.NewParser(binding),
		Rewrite:          rewriteRust,
		Splitter:         newSplitRules(),
		CanParseInChunks: true,
		Rules:            newRules(),
		SummarizeTokens:  recordFileAttributes,
		SummaryRules:     newSummaryRules(),
		NonBindingTypes: []string{
			"scoped_identifier", "macro_invocation", "range_pattern", "generic_pattern", "const_block",
		},
		NonBindingFields:      []string{"type", "condition"},
		Modifiers:             []string{"pub", "async", "unsafe", "default"},
		ModifiersWithArgument: []string{"pub"},
		FindAttributeEnd:      extract.FindHashAttributeEnd,
		FindAttributesStart:   findItemStart,
		IsPublic:              isPublic,
	}
})

func newRules() map[string]extract.Rule {
	locals := newPatternRule((*extract.Reader).MarkLocal)
	arguments := newPatternRule((*extract.Reader).MarkArgument)
	return map[string]extract.Rule{
		"source_file":             trimRawPrefixes,
		"mod_item":                visitModule,
		"function_item":           extract.VisitFunction,
		"function_signature_item": extract.VisitFunction,
		"struct_item":             visitStruct,
		"union_item":              extract.NewClassRule(summary.KindUnion, ""),
		"enum_item":               newInheritedAccessRule(summary.KindEnum),
		"trait_item":              newInheritedAccessRule(summary.KindInterface),
		"impl_item":               visitImpl,
		"enum_variant":            visitVariant,
		"field_declaration":       extract.NewDefinitionRule(summary.KindMember),
		"type_item":               extract.NewDefinitionRule(summary.KindType),
		"associated_type": func(r *extract.Reader, n *treesitter.Node) {
			r.DeclareName(n.GetField("name"), summary.KindType, n)
		},
		"const_item":       newValueRule(summary.KindConstant),
		"static_item":      newValueRule(summary.KindVariable),
		"macro_definition": visitMacro,

		"parameter":             arguments,
		"variadic_parameter":    arguments,
		"closure_parameters":    func(r *extract.Reader, n *treesitter.Node) { visitBindings(r, n, r.MarkArgument) },
		"token_binding_pattern": func(r *extract.Reader, n *treesitter.Node) { r.MarkArgument(getMetavariable(n)) },
		"type_parameter":        extract.VisitTypeParameter,
		"lifetime_parameter": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkTypeParameter(n.GetField("name").GetFirstNamed())
		},
		"for_lifetimes": visitBoundLifetimes,
		"const_parameter": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkName(n.GetField("name"), summary.Defines, summary.KindConstant)
		},
		"let_declaration": locals,
		"let_condition":   locals,
		"for_expression":  locals,
		"match_arm":       locals,
		"label":           visitLoopLabel,

		"block":                    visitBlock,
		"closure_expression":       extract.VisitBody,
		"function_type":            extract.VisitPrototype,
		"call_expression":          extract.NewCallRule("function"),
		"macro_invocation":         extract.NewCallRule("macro"),
		"token_tree":               visitMacroArguments,
		"attribute":                visitAttribute,
		"use_declaration":          extract.VisitImport,
		"extern_crate_declaration": extract.VisitImport,
	}
}

func isPublic(_ *summary.Definition, modifiers []string, enclosing extract.Context) bool {
	inherits := enclosing.Construct == extract.InClass && enclosing.Access == "pub"
	isExport := func(modifier string) bool { return strings.HasPrefix(modifier, "#[macro_export") }
	return inherits || extract.HasModifier(modifiers, "pub") || slices.ContainsFunc(modifiers, isExport)
}

// findItemStart moves first back over the tokens outside a definition's node: the qualifiers that rewriteRust
// masked, and each "#[...]", which the grammar parses as a sibling.
func findItemStart(t *lex.Tokens, first int) int {
	for isUnsupportedQualifier(t, first-1) {
		first--
	}
	for t.Kind(first-1) == ']' {
		hash := t.GetMatch(first-1) - 1
		if t.Kind(hash) != '#' {
			break
		}
		first = hash
	}
	return first
}

// trimRawPrefixes removes the "r#" prefix from each raw identifier, such as r#type.
func trimRawPrefixes(r *extract.Reader, root *treesitter.Node) {
	const prefix = "r#"
	if !strings.Contains(r.Input.Text, prefix) {
		return
	}
	for n := range root.Descendants(func(*treesitter.Node) bool { return true }) {
		isName := n.Is("identifier", "type_identifier", "field_identifier", "shorthand_field_identifier")
		if isName && strings.HasPrefix(r.Input.Text[n.Start:n.End], prefix) {
			n.Start += int32(len(prefix))
		}
	}
}

func visitModule(r *extract.Reader, n *treesitter.Node) {
	name, body := n.GetField("name"), n.GetField("body")
	if body == nil {
		r.DeclareName(name, summary.KindNamespace, n)
		return
	}
	r.DefineNamespace(name, n, body.Start)
	r.EnterContainer(body.Start, body.End, r.GetText(name))
}

// visitStruct treats the fields of "struct Id(u8);" as its signature, since they have no names.
func visitStruct(r *extract.Reader, n *treesitter.Node) {
	body := n.GetField("body")
	if body.Is("ordered_field_declaration_list") {
		r.DefineName(n.GetField("name"), summary.KindStruct, n, nil)
		r.EnterMembers(body.Start, body.End, r.GetText(n.GetField("name")), "")
		return
	}
	r.DefineClass(n.GetField("name"), summary.KindStruct, n, body, "")
}

// newInheritedAccessRule returns the rule for an enum or a trait, whose members inherit its visibility.
func newInheritedAccessRule(kind summary.Kind) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		r.DefineClass(n.GetField("name"), kind, n, n.GetField("body"), r.GetText(n.FindChild("visibility_modifier")))
	}
}

func visitImpl(r *extract.Reader, n *treesitter.Node) {
	body := n.GetField("body")
	if body == nil {
		return
	}
	class := strings.Join(strings.Fields(r.GetText(getTypeName(n.GetField("type")))), " ")
	access := ""
	if trait := n.GetField("trait"); trait != nil {
		access = "pub"
		declareTraitImpl(r, n, getTypeName(trait), class)
	}
	r.EnterMembers(body.Start, body.End, class, access)
}

// declareTraitImpl lists "impl Send for K {}" as K.Send, so that a diff reports its addition and removal. The word
// Send remains a reference to the trait, which is defined elsewhere.
func declareTraitImpl(r *extract.Reader, n, trait *treesitter.Node, class string) {
	d := r.DeclareName(trait, summary.KindInterface, n)
	if d.Name == "" {
		return
	}
	delete(r.Facts.Marks, trait.Start)
	d.Body = n.GetField("body").GetExtent()
	d.Context.EnterClass(class)
	d.Context.Access = "pub"
}

// getTypeName returns the K of "&a::K<T>" or "dyn K + Send". An unnamed type such as [u8] is returned as is.
func getTypeName(typeExpr *treesitter.Node) *treesitter.Node {
	for {
		inner := typeExpr.GetField("name", "type")
		switch {
		case typeExpr.Is("dynamic_type"):
			inner = typeExpr.GetField("trait")
		case typeExpr.Is("bounded_type"):
			inner = typeExpr.GetFirstNamed()
		}
		if inner == nil {
			return typeExpr
		}
		typeExpr = inner
	}
}

func visitVariant(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	r.DefineName(name, summary.KindEnumerator, n, n.GetField("value"))
	if fields := n.GetField("body"); fields != nil {
		r.EnterContainer(fields.Start, fields.End, r.GetText(name))
	}
}

// newValueRule makes the rule for a const or a static. In a trait or an extern block, it may have no value.
func newValueRule(kind summary.Kind) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		if n.HasChild("=") {
			r.DefineName(n.GetField("name"), kind, n, n.GetField("value"))
		} else {
			r.DeclareName(n.GetField("name"), kind, n)
		}
	}
}

func visitMacro(r *extract.Reader, n *treesitter.Node) {
	if name := n.GetField("name"); name != nil {
		r.DefineName(name, summary.KindMacro, n, treesitter.NewRangeNode(name.End, n.End))
	}
}

// getMetavariable returns the e of "$e:expr".
func getMetavariable(binding *treesitter.Node) *treesitter.Node {
	name := binding.GetField("name")
	if name == nil {
		return nil
	}
	return treesitter.NewRangeNode(name.Start+int32(len("$")), name.End)
}

// visitBlock makes the items of a block local, except in "const _: () = { ... };", whose purpose is to contain
// implementations that apply globally.
func visitBlock(r *extract.Reader, n *treesitter.Node) {
	isUnnamedConstant := n.Parent.Is("const_item") && r.GetText(n.Parent.GetField("name")) == "_"
	isEntered := n.Parent.Is("function_item") || r.GetContext(n.Start).Local && r.StartsIn(extract.InBody, n)
	if !isUnnamedConstant && !isEntered {
		r.EnterLocalBody(n)
	}
}

// newPatternRule makes the rule for a node with a pattern.
func newPatternRule(mark func(r *extract.Reader, name *treesitter.Node)) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		visitBindings(r, n.GetField("pattern"), func(name *treesitter.Node) { mark(r, name) })
	}
}

// visitBindings calls visit for each name that pattern binds. A capitalized name is a variant or a constant, such
// as None, unless it is an entire irrefutable pattern, as in "let N = 1;".
func visitBindings(r *extract.Reader, pattern *treesitter.Node, visit func(name *treesitter.Node)) {
	owner := pattern.GetParent()
	isIrrefutable := owner.Is("let_declaration", "parameter", "for_expression") && owner.GetField("alternative") == nil
	r.ForEachBinding(pattern, func(name *treesitter.Node) {
		initial, _ := utf8.DecodeRuneInString(r.Input.Text[name.Start:name.End])
		if !unicode.IsUpper(initial) || isIrrefutable && name == pattern {
			visit(name)
		}
	})
}

func visitBoundLifetimes(r *extract.Reader, n *treesitter.Node) {
	for lifetime := range n.Children() {
		r.MarkTypeParameter(lifetime.GetFirstNamed())
	}
}

func visitLoopLabel(r *extract.Reader, n *treesitter.Node) {
	if !n.Parent.Is("break_expression", "continue_expression") {
		r.MarkGotoLabel(cmp.Or(n.GetFirstNamed(), n))
	}
}

// visitAttribute prevents attributes such as "#[cfg(not(unix))]" from being labeled as calls.
func visitAttribute(_ *extract.Reader, n *treesitter.Node) {
	for part := range n.Descendants(func(*treesitter.Node) bool { return true }) {
		part.SetClaim(treesitter.Ignored)
	}
}

// visitMacroArguments finds "f(" and "m!" among a macro's arguments, which the tree has only as tokens.
func visitMacroArguments(r *extract.Reader, n *treesitter.Node) {
	for name := range n.Children() {
		next := name.Next
		hasArguments := next.Is("token_tree") && next.First.Is("(")
		if name.Is("identifier") && (hasArguments || next.Is("!")) {
			r.MarkCall(name)
		}
	}
}
