// Package php is the outline.Grammar of PHP: its split rules, node rules and summary rules.
package php

import (
	"cmp"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of PHP, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	return &outline.Grammar{
		Parser:                treesitter.NewParser(binding),
		Rewrite:               rewritePHP,
		FindAttributesStart:   findHeaderStart,
		Splitter:              newSplitRules(),
		Rules:                 newRules(),
		SummaryRules:          newSummaryRules(),
		Modifiers:             phpModifiers,
		ModifiersWithArgument: phpVisibilities, // "private(set)" restricts writes, not reads
		ModifiersPrecedeName:  true,            // "static" is a type too
		FindAttributeEnd:      extract.FindHashAttributeEnd,
		IsPublic:              isPublic,
	}
})

var (
	phpVisibilities = []string{"public", "protected", "private"}
	phpModifiers    = append([]string{"static", "final", "abstract", "readonly", "var"}, phpVisibilities...)
)

func isPublic(_ *summary.Definition, modifiers []string, _ extract.Context) bool {
	return !extract.HasModifier(modifiers, "private")
}

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"namespace_definition":  visitNamespace,
		"function_definition":   extract.VisitFunction,
		"method_declaration":    visitMethod,
		"class_declaration":     extract.NewClassRule(summary.KindClass, ""),
		"trait_declaration":     extract.NewClassRule(summary.KindClass, ""),
		"anonymous_class":       extract.NewClassRule(summary.KindClass, ""),
		"interface_declaration": extract.NewClassRule(summary.KindInterface, ""),
		"enum_declaration":      extract.NewClassRule(summary.KindEnum, ""),
		"enum_case":             extract.NewDefinitionRule(summary.KindEnumerator, "value"),
		"property_element":      visitProperty,
		"const_element":         visitConstant,
		"use_as_clause": func(r *extract.Reader, n *treesitter.Node) {
			r.DefineName(getTraitAlias(n), summary.KindMethod, n, nil)
		},

		"simple_parameter":                visitParameter,
		"variadic_parameter":              visitParameter,
		"assignment_expression":           newAssignmentRule("left"),
		"reference_assignment_expression": newAssignmentRule("left"),
		"augmented_assignment_expression": visitCoalesceAssignment,
		"static_variable_declaration":     newAssignmentRule("name"),
		"catch_clause": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkLocal(getVariableName(n.GetField("name")))
		},
		"foreach_statement":     visitForeach,
		"named_label_statement": extract.VisitGotoLabel,

		"anonymous_function":              extract.VisitBody,
		"arrow_function":                  extract.VisitBody,
		"property_hook":                   extract.VisitBody,
		"function_call_expression":        visitCall,
		"member_call_expression":          extract.NewCallRule("name"),
		"nullsafe_member_call_expression": extract.NewCallRule("name"),
		"scoped_call_expression":          extract.NewCallRule("name"),
		"object_creation_expression": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkCall(n.FindChild(nameTypes...))
		},
		"namespace_use_declaration": extract.VisitImport,
	}
}

var nameTypes = []string{"name", "qualified_name", "relative_name"}

// getVariableName returns the name after the dollar sign of a variable, or nil for anything else.
func getVariableName(n *treesitter.Node) *treesitter.Node {
	if n.Is("by_ref") {
		n = n.GetFirstNamed()
	}
	if !n.Is("variable_name") {
		return nil
	}
	return n.FindChild("name")
}

func visitNamespace(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	if name == nil {
		return
	}
	r.DefineNamespace(name.GetLastNamed(), n, name.End)
	r.EnterContainer(name.End, findNamespaceEnd(r, n), strings.ReplaceAll(r.GetText(name), `\`, "."))
}

// findNamespaceEnd returns the end offset of namespace n. One without braces extends to the next namespace.
func findNamespaceEnd(r *extract.Reader, n *treesitter.Node) int32 {
	if n.GetField("body") != nil {
		return n.End
	}
	for next := n.Next; next != nil; next = next.Next {
		if next.Is("namespace_definition") {
			return next.Start
		}
	}
	return r.GetEnd()
}

// visitMethod defines a method and its promoted constructor parameters, as in "__construct(private int $id)".
func visitMethod(r *extract.Reader, n *treesitter.Node) {
	for parameter := range n.GetField("parameters").Children() {
		if parameter.Is("property_promotion_parameter") {
			body := cmp.Or(parameter.GetField("default_value"), parameter.FindChild("property_hook_list"))
			r.DefineMember(getVariableName(parameter.GetField("name")), parameter, treesitter.ExtendToParentEnd(body))
		}
	}
	extract.VisitFunction(r, n)
}

// getTraitAlias returns b of "use T { a as protected b; }", or nil if only the visibility changes.
func getTraitAlias(clause *treesitter.Node) *treesitter.Node {
	if last := clause.GetLastNamed(); last.Is("name") && last != clause.GetFirstNamed() {
		return last
	}
	return nil
}

func visitProperty(r *extract.Reader, n *treesitter.Node) {
	body := n.FindNamedSuccessor("=")
	if hooks := n.Parent.FindChild("property_hook_list"); hooks != nil {
		body = treesitter.NewRangeNode(cmp.Or(body, hooks).Start, hooks.End)
	}
	d := r.DefineMember(getVariableName(n.FindChild("variable_name")), n.Parent, body)
	d.NarrowToDeclarator(n.Parent.FindChild("property_element"), n)
}

func visitConstant(r *extract.Reader, n *treesitter.Node) {
	d := r.DefineName(n.FindChild("name"), summary.KindConstant, n.Parent, n.FindNamedSuccessor("="))
	d.NarrowToDeclarator(n.Parent.FindChild("const_element"), n)
}

func visitParameter(r *extract.Reader, n *treesitter.Node) {
	r.MarkArgument(getVariableName(n.GetField("name")))
}

// newAssignmentRule returns the rule for a node that assigns a value to the pattern in field.
func newAssignmentRule(field string) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		bindPattern(r, n.GetField(field), n, n.GetField("right", "value"))
	}
}

func visitForeach(r *extract.Reader, n *treesitter.Node) {
	pattern := n.FindNamedSuccessor("as")
	bindPattern(r, pattern, pattern, nil)
}

// visitCoalesceAssignment handles "$a ??= 1", which may initialize a.
func visitCoalesceAssignment(r *extract.Reader, n *treesitter.Node) {
	if n.HasChild("??=") {
		bindPattern(r, n.GetField("left"), n, n.GetField("right"))
	}
}

func bindPattern(r *extract.Reader, pattern, owner, value *treesitter.Node) {
	for _, name := range listBoundNames(pattern) {
		r.DefineVariable(name, owner, value)
	}
}

// listBoundNames returns the variables of "$a", "[$a, $b]" or "$a => $b". In "[$key => $a]", key is only read.
func listBoundNames(pattern *treesitter.Node) (names []*treesitter.Node) {
	isList := func(n *treesitter.Node) bool { return n.Is("list_literal", "pair") }
	for part := range pattern.Descendants(isList) {
		isKey := part.Parent.Is("list_literal") && part.Next.Is("=>")
		if name := getVariableName(part); name != nil && !isKey {
			names = append(names, name)
		}
	}
	return names
}

func visitCall(r *extract.Reader, n *treesitter.Node) {
	callee := n.GetField("function")
	if callee.Is("variable_name") { // "$f()" reads the variable f, and calls no function of that name
		return
	}
	r.MarkCall(callee)
	if name, value := matchDefine(r, n); name != nil {
		// global, regardless of the enclosing namespace
		r.DefineName(name, summary.KindConstant, n, value).Context.Container = ""
	}
}

// matchDefine returns the parts of "define('NAME', value)", or nil for any other call.
func matchDefine(r *extract.Reader, call *treesitter.Node) (name, value *treesitter.Node) {
	if strings.TrimPrefix(r.GetText(call.GetField("function")), `\`) != "define" {
		return nil, nil
	}
	arguments := call.GetField("arguments")
	return r.FindQuotedName(arguments.GetFirstNamed().GetFirstNamed()), arguments.FindNamedSuccessor(",")
}
