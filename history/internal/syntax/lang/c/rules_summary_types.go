package c

// These rules describe the types, templates and namespaces of C and C++ for a summary.

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// findOutermostTemplate returns the node that covers n and each "template <...>" before it.
func findOutermostTemplate(n *treesitter.Node) *treesitter.Node {
	for n.Parent.Is("template_declaration", "friend_declaration") {
		n = n.Parent
	}
	return n
}

// describeTemplate attaches the template parameters to the declared entity, and adds a scope if it has none.
func describeTemplate(r *extract.Reader, n *treesitter.Node) {
	declared := n.GetLastNamed()
	if declared.Is("friend_declaration") {
		declared = declared.GetLastNamed()
	}
	if declared.Is("template_declaration") { // these parameters are the class's; the inner ones are the member's
		return
	}
	name := unwrapDeclarator(declared.GetField("declarator", "name")).name
	r.DescribeName(name).TypeParameters = parseParameters(r, n.GetField("parameters"))
	if !declared.Is("function_definition") && declared.GetField("body") == nil {
		r.AddScope(summary.BlockScope, findOutermostTemplate(n), name)
	}
}

// findTypeName returns the name of a struct or an enum, or else the name of its typedef.
func findTypeName(n *treesitter.Node) *treesitter.Node {
	if n.GetField("name") == nil && n.Parent.Is("type_definition") {
		return unwrapDeclarator(n.Parent.GetField("declarator")).name
	}
	return unwrapDeclarator(n.GetField("name")).name
}

func describeRecord(r *extract.Reader, n *treesitter.Node) {
	// The members of "union { int a; };" belong to the enclosing scope.
	isAnonymous := n.GetField("name") == nil && n.Parent.GetField("declarator") == nil
	if n.GetField("body") == nil || isAnonymous {
		return
	}
	details := r.AddScope(summary.TypeScope, findOutermostTemplate(n), findTypeName(n))
	describeQualifier(details, unwrapDeclarator(n.GetField("name")))
	access := "public"
	if n.Is("class_specifier") {
		access = "private"
	}
	baseAccess := access
	for base := range n.FindChild("base_class_clause").Children() {
		if base.Is("access_specifier") {
			baseAccess = r.GetText(base)
			continue
		}
		details.Supertypes = append(details.Supertypes, extract.RawSupertype{
			Relation:  summary.Extends,
			TypeExpr:  extract.NewRawType(base),
			IsPrivate: baseAccess == "private",
		})
		baseAccess = access
	}
}

func describeEnum(r *extract.Reader, n *treesitter.Node) {
	if base := n.GetField("base", "underlying_type"); base != nil {
		r.DescribeName(unwrapDeclarator(n.GetField("name")).name).DeclaredType = extract.NewRawType(base)
	}
	if n.GetField("body") != nil && n.HasChild("class", "struct") {
		r.AddScope(summary.TypeScope, n, findTypeName(n))
	}
}

func describeAlias(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("name"), n.GetField("type"), nil)
}

func describeConcept(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("name"), nil, n.FindNamedSuccessor("="))
}

// describeNamespace adds a scope for each name of "namespace a::b". An unnamed namespace adds none.
func describeNamespace(r *extract.Reader, n *treesitter.Node) {
	for part := range n.GetField("name").Descendants(func(*treesitter.Node) bool { return true }) {
		if part.Is("namespace_identifier") {
			r.AddScope(summary.NamespaceScope, treesitter.NewRangeNode(part.Start, n.End), part)
		}
	}
}

func describeNamespaceAlias(r *extract.Reader, n *treesitter.Node) {
	target := n.FindNamedSuccessor("=")
	r.DescribeVariable(n.GetField("name"), target, nil)
	r.AddImport(n, summary.Import{Path: formatPath(r, target), Alias: r.GetText(n.GetField("name"))})
}

func describeUsing(r *extract.Reader, n *treesitter.Node) {
	path := formatPath(r, n.GetLastNamed())
	imported := summary.Import{Path: path, IsWildcard: true}
	if !n.HasChild("namespace", "enum") {
		imported = summary.Import{Name: path}
		if qualifier, name, found := strings.CutLast(path, "::"); found {
			imported = summary.Import{Path: qualifier, Name: name}
		}
	}
	r.AddImport(n, imported)
}

func formatPath(r *extract.Reader, n *treesitter.Node) string {
	return strings.ReplaceAll(r.GetText(n), " ", "")
}
