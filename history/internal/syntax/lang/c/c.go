// Package c is the outline.Grammar of C and of C++. They have a splitter of their own (walk.go), which handles macros
// and #if without running the preprocessor. The node rules and summary rules are in c.go and rules_*.go.
//
// A statement is the unit of parsing: a declaration, a member or an enumerator also counts as one. A token is live if
// it is neither in a directive nor in a shadowed #if branch. A window is a run of statements that is lexed and walked
// again, with a shadowed branch live.
package c

import (
	"cmp"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

var loadCParser = sync.OnceValue(func() *treesitter.Parser { return treesitter.NewParser(cBinding) })

// The grammars of C and C++, each built on first use.
var (
	LoadGrammar    = sync.OnceValue(func() *outline.Grammar { return newGrammar(loadCParser(), nil) })
	LoadCppGrammar = sync.OnceValue(func() *outline.Grammar {
		return newGrammar(treesitter.NewParser(cppBinding), loadCParser()) // a header counts as C++, but may be C
	})
)

func newGrammar(primary, retry *treesitter.Parser) *outline.Grammar {
	return &outline.Grammar{
		Parser:          primary,
		RetryParser:     retry,
		Splitter:        statementSplitter{},
		Rules:           newRules(),
		SummaryRules:    newSummaryRules(),
		SummarizeTokens: summarizeIncludes,
		Wrappers:        []string{"template_declaration", "linkage_specification"},
		Modifiers: []string{
			"static", "extern", "inline", "__inline", "__inline__", "virtual", "explicit", "constexpr", "mutable",
			"override", "final", "consteval", "constinit", "thread_local", "_Thread_local", "_Noreturn",
		},
		IsPublic:          isPublic,
		Family:            "c",
		HasSpuriousErrors: true, // caused by macros
		CanParseInChunks:  true,
	}
}

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_definition":        visitFunction,
		"declaration":                visitDeclaration,
		"field_declaration":          visitDeclaration,
		"type_definition":            visitDeclaration,
		"struct_specifier":           newRecordRule(summary.KindStruct, "public"),
		"union_specifier":            newRecordRule(summary.KindUnion, "public"),
		"class_specifier":            newRecordRule(summary.KindClass, "private"),
		"enum_specifier":             visitEnum,
		"enumerator":                 extract.NewDefinitionRule(summary.KindEnumerator, "value"),
		"namespace_definition":       visitNamespace,
		"namespace_alias_definition": extract.NewDefinitionRule(summary.KindNamespace),
		"alias_declaration":          extract.NewDefinitionRule(summary.KindType),
		"concept_definition":         extract.NewDefinitionRule(summary.KindType),

		"parameter_declaration":               visitParameter,
		"optional_parameter_declaration":      visitParameter,
		"variadic_parameter_declaration":      visitParameter,
		"type_parameter_declaration":          visitTypeParameter,
		"optional_type_parameter_declaration": visitTypeParameter,
		"variadic_type_parameter_declaration": visitTypeParameter,
		"for_range_loop":                      visitRangeLoop,
		"lambda_capture_initializer": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkLocal(n.GetField("left"))
		},
		"structured_binding_declarator": extract.BindVariables,
		"labeled_statement":             extract.VisitGotoLabel,

		"lambda_expression":  visitLambda,
		"compound_statement": extract.VisitBody,
		"initializer_list":   func(r *extract.Reader, n *treesitter.Node) { r.EnterConstruct(n, extract.InData) },
		"declaration_list":   func(r *extract.Reader, n *treesitter.Node) { r.EnterConstruct(n, extract.InFile) },
		"call_expression":    extract.NewCallRule("function"),
		"new_expression":     extract.NewCallRule("type"),
		"using_declaration":  extract.VisitImport,
	}
}

// hiddenAccess is the access level of the members of an unnamed namespace.
const hiddenAccess = "hidden"

func isPublic(_ *summary.Definition, modifiers []string, enclosing extract.Context) bool {
	if enclosing.Access == "private" || enclosing.Access == hiddenAccess {
		return false
	}
	return enclosing.Construct == extract.InClass || !extract.HasModifier(modifiers, "static")
}

func visitFunction(r *extract.Reader, n *treesitter.Node) {
	d := unwrapDeclarator(n.GetField("declarator"))
	if d.name == nil || d.parameters == nil {
		return
	}
	d.enterQualifier(r, n.End)
	d.defineFunction(r, n, cmp.Or(n.GetField("body"), n.FindChild("try_statement")))
	for name := range d.parameters.Children() {
		if name.Is("identifier") { // K&R lists bare names
			r.MarkArgument(name)
		}
	}
}

// visitDeclaration handles "int a, *b = c, f(void);" as variables, members or a typedef.
func visitDeclaration(r *extract.Reader, n *treesitter.Node) {
	declaration := declarationInfo{node: n, inBody: r.StartsIn(extract.InBody, n), isExtern: isCExtern(r, n)}
	for declaratorNode := range n.IterField("declarator") {
		d := unwrapDeclarator(declaratorNode)
		if d.name == nil {
			continue
		}
		if declaratorNode.Next.Is("=") { // a member's initializer is a sibling of its declarator, not a child
			d.value = declaratorNode.Next.Next
		}
		d.enterQualifier(r, n.End)
		switch {
		case n.Is("type_definition"):
			defineTypedef(r, n, declaratorNode, d.name)
		case n.Parent.Is("function_definition"): // K&R
			r.MarkArgument(d.name)
		default:
			declaration.defineDeclarator(r, d).NarrowToDeclarator(n.GetField("declarator"), declaratorNode)
		}
	}
}

// declarationInfo is the properties shared by all declarators of one declaration.
type declarationInfo struct {
	node             *treesitter.Node
	inBody, isExtern bool
}

func isCExtern(r *extract.Reader, declaration *treesitter.Node) bool {
	for child := range declaration.Children() {
		if child.Is("storage_class_specifier") && r.GetText(child) == "extern" {
			return true
		}
	}
	return declaration.Parent.Is("linkage_specification")
}

// defineDeclarator defines or declares the name of one declarator.
func (c declarationInfo) defineDeclarator(r *extract.Reader, d declarator) *extract.RawDefinition {
	isCpp := r.Input.Extractor.RetryParser != nil
	mayBeObject := isCpp && c.inBody && !c.isExtern
	switch {
	case d.parameters != nil && (!mayBeObject || isParameterList(d.parameters)):
		return d.defineFunction(r, c.node, nil)
	case c.isExtern && d.value == nil:
		return r.DeclareName(d.name, summary.KindVariable, c.node)
	case d.qualifier != "": // int K::count = 0;
		return d.normalizeName(r, r.DefineMember(d.name, c.node, d.value))
	}
	d.parameters.SetClaim(treesitter.Ignored) // any parameters are constructor arguments
	return r.DefineVariable(d.name, c.node, d.value)
}

// isParameterList distinguishes "int f(int x);" from "Lock guard(mutex);" inside a function.
func isParameterList(list *treesitter.Node) bool {
	first := list.GetFirstNamed()
	if first == nil {
		return true
	}
	startsWithKeyword := first.GetField("type").Is("primitive_type", "sized_type_specifier", "struct_specifier")
	return startsWithKeyword || first.GetField("declarator").Is("identifier")
}

func defineTypedef(r *extract.Reader, typedef, declaratorNode, name *treesitter.Node) {
	d := r.DefineName(name, summary.KindType, typedef, nil)
	if members := typedef.GetField("type").GetField("body"); members != nil {
		d.Excluded = members.GetExtent() // the members are separate definitions
	} else {
		d.NarrowToDeclarator(typedef.GetField("declarator"), declaratorNode)
	}
}

func visitParameter(r *extract.Reader, n *treesitter.Node) {
	d := unwrapDeclarator(n.GetField("declarator"))
	switch list := n.Parent; {
	case list.Claim == treesitter.Ignored:
		d.parameters.SetClaim(treesitter.Ignored)
	case list.Parent.Is("catch_clause"):
		r.MarkLocal(d.name)
	case list.Claim == treesitter.Owned, list.Is("template_parameter_list"):
		r.MarkName(d.name, summary.Defines, summary.KindArgument)
	default:
		r.MarkName(d.name, summary.Declares, summary.KindArgument)
	}
}

func visitTypeParameter(r *extract.Reader, n *treesitter.Node) {
	r.MarkTypeParameter(findTypeParameterName(n))
}

// findTypeParameterName returns the T of "class T = U", and nil for "class = U".
func findTypeParameterName(n *treesitter.Node) *treesitter.Node {
	if n.Is("optional_type_parameter_declaration") {
		return n.GetField("name")
	}
	return n.FindChild("type_identifier")
}

func visitRangeLoop(r *extract.Reader, n *treesitter.Node) {
	r.MarkLocal(unwrapDeclarator(n.GetField("declarator")).name)
}

func visitLambda(r *extract.Reader, n *treesitter.Node) {
	n.GetField("declarator").GetField("parameters").SetClaim(treesitter.Owned)
	extract.VisitBody(r, n)
}

// defineTaggedType defines or declares a struct or an enum, and returns the container name for its members.
func defineTaggedType(r *extract.Reader, n *treesitter.Node, kind summary.Kind) string {
	d := unwrapDeclarator(n.GetField("name"))
	if d.name == nil {
		if n.Parent.Is("type_definition") { // typedef struct { ... } name;
			return r.GetText(unwrapDeclarator(n.Parent.GetField("declarator")).name)
		}
		return ""
	}
	if body := n.GetField("body"); body != nil {
		d.enterQualifier(r, n.End)
		r.DefineName(d.name, kind, n, body)
	} else if isForwardDeclaration(n) {
		r.DeclareName(d.name, kind, n)
	}
	return r.GetText(d.name)
}

// isForwardDeclaration distinguishes "struct S;" from a use of the type.
func isForwardDeclaration(n *treesitter.Node) bool {
	isStandalone := n.Next.Is(";") && n.Parent.GetField("declarator") == nil
	return isStandalone && !n.Parent.Is("friend_declaration", "template_instantiation")
}

// newRecordRule returns the rule for a struct, union or class whose members default to access.
func newRecordRule(kind summary.Kind, access string) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		name := defineTaggedType(r, n, kind)
		body := n.GetField("body")
		if body == nil {
			return
		}
		r.EnterRegion(body.Start, body.End, func(c *extract.Context) {
			c.EnterClass(name)
			// Scaffolding keeps the file's container and access. Its name only identifies constructors.
			if !r.IsScaffolding(n) {
				c.Access = access
			} else if scaffoldName := n.GetField("name"); scaffoldName != nil {
				c.Class = r.Input.Text[scaffoldName.Start:scaffoldName.End]
			}
		})
	}
}

func visitEnum(r *extract.Reader, n *treesitter.Node) {
	name := defineTaggedType(r, n, summary.KindEnum)
	body := n.GetField("body")
	if body == nil {
		return
	}
	r.EnterRegion(body.Start, body.End, func(c *extract.Context) {
		c.Construct = extract.InEnum
		if n.HasChild("class", "struct") { // unscoped enumerators belong to the enclosing container
			c.Container = extract.JoinNames(c.Container, name)
		}
	})
}

func visitNamespace(r *extract.Reader, n *treesitter.Node) {
	if name := n.GetField("name"); name != nil {
		r.DefineNestedNamespaces(name, n, n.End)
	} else {
		r.EnterAccess(n.Start, n.End, hiddenAccess)
	}
}
