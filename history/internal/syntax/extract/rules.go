package extract

// These rules are shared by many languages. They rely on the tree-sitter convention of naming fields "name",
// "parameters" and "body".

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// NewDefinitionRule returns a rule for a definition of kind, whose body is in the first of bodyFields that is set.
func NewDefinitionRule(kind summary.Kind, bodyFields ...string) Rule {
	return func(r *Reader, n *treesitter.Node) {
		r.DefineName(n.GetField("name"), kind, n, n.GetField(bodyFields...))
	}
}

// NewClassRule returns a rule for a type whose members default to access, which may be empty.
func NewClassRule(kind summary.Kind, access string) Rule {
	return func(r *Reader, n *treesitter.Node) {
		r.DefineClass(n.GetField("name"), kind, n, n.GetField("body"), access)
	}
}

// VisitFunction handles a function, a method or a lambda.
func VisitFunction(r *Reader, n *treesitter.Node) {
	r.DefineFunction(n.GetField("name"), n, n.GetField("parameters"), n.GetField("body"))
}

// VisitArgument handles a parameter with a single name.
func VisitArgument(r *Reader, n *treesitter.Node) { r.MarkArgument(n.GetField("name")) }

// VisitLocal handles the declaration of one local variable.
func VisitLocal(r *Reader, n *treesitter.Node) { r.MarkLocal(n.GetField("name")) }

// VisitTypeParameter handles the declaration of a type parameter.
func VisitTypeParameter(r *Reader, n *treesitter.Node) {
	r.MarkTypeParameter(cmp.Or(n.GetField("name"), n.FindChild("identifier", "type_identifier")))
}

// VisitGotoLabel handles a labeled statement.
func VisitGotoLabel(r *Reader, n *treesitter.Node) { r.MarkGotoLabel(n.GetFirstNamed()) }

// BindArguments handles a parameter list, in which each parameter may be a pattern.
func BindArguments(r *Reader, n *treesitter.Node) { r.ForEachBinding(n, r.MarkArgument) }

// BindVariables handles a node that is itself a pattern.
func BindVariables(r *Reader, n *treesitter.Node) { r.defineBindings(n, n, nil) }

// NewLocalBindingRule returns a rule for a node, such as a loop, with a pattern of local names in field.
func NewLocalBindingRule(field string) Rule {
	return func(r *Reader, n *treesitter.Node) { r.ForEachBinding(n.GetField(field), r.MarkLocal) }
}

// VisitCompoundAssignment handles "x += 1". It marks x as an assignment does, but records no definition.
func VisitCompoundAssignment(r *Reader, n *treesitter.Node) {
	before := len(r.Facts.Definitions)
	r.defineBindings(n.GetField("left"), n, nil)
	r.Facts.Definitions = slices.Delete(r.Facts.Definitions, before, len(r.Facts.Definitions))
}

// VisitBody handles a lambda or a block: its variables are locals, but it is not a named scope.
func VisitBody(r *Reader, n *treesitter.Node) { r.EnterConstruct(n, InBody) }

// VisitPrototype handles a function type, whose parameters are only declared.
func VisitPrototype(r *Reader, n *treesitter.Node) { r.EnterConstruct(n, InPrototype) }

// VisitImport handles an import statement.
func VisitImport(r *Reader, n *treesitter.Node) { r.EnterConstruct(n, InImport) }

// NewCallRule returns a rule for a call whose callee is in field.
func NewCallRule(field string) Rule {
	return func(r *Reader, n *treesitter.Node) { r.MarkCall(n.GetField(field)) }
}

// IsMarkedPublic implements Extractor.IsPublic for Java and C#.
func IsMarkedPublic(_ *summary.Definition, modifiers []string, enclosing Context) bool {
	switch {
	case HasModifier(modifiers, "private"):
		return false
	case HasModifier(modifiers, "public", "protected"):
		return true
	}
	return enclosing.Access == "public" && !HasModifier(modifiers, "internal")
}

// KeywordType is the type of a node built from tokens. Its field is the definition's kind.
const KeywordType = "KEYWORD"

// ExtensionKind is the kind of a block that adds members to a type and defines nothing, like Rust's impl.
const ExtensionKind summary.Kind = "extension"

// visitKeywordNode is the rule for a node of KeywordType.
func visitKeywordNode(r *Reader, n *treesitter.Node) {
	name, body := n.GetField("name"), n.GetField("body")
	scope := summary.TypeScope
	switch kind := summary.Kind(n.Field); kind {
	case summary.KindFunction:
		scope = summary.FunctionScope
		if container := n.GetField("container"); container != nil {
			r.EnterContainer(name.Start, n.End, r.GetText(container))
			r.DefineCallable(name, summary.KindMethod, n, treesitter.NewRangeNode(name.End, n.End), body)
		} else {
			r.DefineFunction(name, n, treesitter.NewRangeNode(name.End, n.End), body)
		}
	case summary.KindVariable:
		r.DefineVariable(name, n, body)
	case summary.KindConstant:
		r.DefineConstant(name, n, body)
	case summary.KindNamespace:
		scope = summary.NamespaceScope
		r.DefineNamespace(name, n, name.End)
		r.EnterContainer(name.End, n.End, r.GetText(name))
	case ExtensionKind:
		r.EnterMembers(name.End, n.End, r.GetText(name), "")
		name = nil
	case summary.KindInterface:
		r.DefineClass(name, kind, n, body, "public")
	default:
		r.DefineClass(name, kind, n, body, "")
	}
	if r.Input.ForSummary && body != nil && body.First != nil {
		r.AddScope(scope, n, name)
	}
}
