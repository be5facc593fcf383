// Package kotlin is the outline.Grammar of Kotlin: its split rules, node rules and summary rules.
package kotlin

import (
	"cmp"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Kotlin, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	parser := treesitter.NewParser(binding)
	return &outline.Grammar{
		Parser:               parser,
		RetryParser:          parser,
		Simplify:             simplifyKotlin,
		Rewrite:              rewriteKotlin,
		FindAttributesStart:  findHeaderStart,
		Splitter:             newSplitRules(),
		CanParseInChunks:     true,
		Rules:                newRules(),
		SummaryRules:         newSummaryRules(),
		Modifiers:            kotlinModifiers,
		ModifiersPrecedeName: true,
		IsPublic: func(_ *summary.Definition, modifiers []string, enclosing extract.Context) bool {
			return enclosing.Access == "" && !extract.HasModifier(modifiers, "private", "internal")
		},
	}
})

var kotlinModifiers = []string{
	"public", "protected", "private", "internal", "open", "final", "abstract", "override", "sealed", "data",
	"inner", "inline", "suspend", "operator", "infix", "lateinit", "const", "external", "tailrec",
	"annotation", "value", "expect", "actual",
}

// Kotlin's tree has few fields, so these rules find most children by their types.
func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"function_declaration":  visitFunction,
		"secondary_constructor": visitConstructor,
		"class_declaration":     visitClass,
		"object_declaration":    visitObject,
		"object_literal":        visitObject,
		"companion_object":      visitCompanion,
		"enum_entry":            visitEnumEntry,
		"type_alias": func(r *extract.Reader, n *treesitter.Node) {
			r.DefineName(n.FindChild("identifier"), summary.KindType, n, nil)
		},
		"variable_declaration": visitVariable,

		"class_parameter": visitClassParameter,
		"parameter":       func(r *extract.Reader, n *treesitter.Node) { r.MarkArgument(n.FindChild("identifier")) },
		"type_parameter":  extract.VisitTypeParameter,
		"catch_block":     func(r *extract.Reader, n *treesitter.Node) { r.MarkLocal(n.FindChild("identifier")) },
		"label":           visitLabel,

		"block":                 extract.VisitBody,
		"lambda_literal":        extract.VisitBody,
		"anonymous_function":    extract.VisitBody,
		"anonymous_initializer": extract.VisitBody,
		"getter":                extract.VisitBody,
		"setter":                visitSetter,
		"function_type":         extract.VisitPrototype,
		"call_expression":       func(r *extract.Reader, n *treesitter.Node) { r.MarkCall(n.GetFirstNamed()) },
		"constructor_invocation": func(r *extract.Reader, n *treesitter.Node) {
			r.MarkCall(n.GetFirstNamed().GetLastNamed())
		},
		"import": extract.VisitImport,
	}
}

func visitFunction(r *extract.Reader, n *treesitter.Node) {
	d := r.DefineFunction(n.GetField("name"), n, n.FindChild("function_value_parameters"), n.FindChild("function_body"))
	d.IsStatic = isInCompanion(n)
	for _, item := range findContextParameters(r, n) {
		r.MarkArgument(item.name)
	}
}

// contextParameter is a parameter of "context(log: Log)", which rewriteKotlin masks from the parser.
type contextParameter struct {
	name, declaredType *treesitter.Node
}

// findContextParameters finds the context parameters in the text before a declaration's keyword.
func findContextParameters(r *extract.Reader, declaration *treesitter.Node) (parameters []contextParameter) {
	const keyword, maxHeaderLength = "context(", 400
	start := max(0, declaration.Start-maxHeaderLength)
	end := cmp.Or(declaration.FindChild("fun", "val", "var"), declaration).Start
	if !strings.Contains(r.Input.Text[start:end], keyword) {
		return nil
	}
	start += int32(strings.LastIndex(r.Input.Text[start:end], keyword))
	t := lex.NewFile("a.kt", []byte(r.Input.Text[start:end]+"fun")).Tokens()
	if findHeaderStart(t, len(t.List)-1) != 0 {
		return nil
	}
	newSpanNode := func(first, last int) *treesitter.Node {
		return treesitter.NewRangeNode(start+t.List[first].Start, start+t.List[last].End)
	}
	for i, closer := 2, t.GetMatch(1); i < closer; i = t.SkipBrackets(i) {
		if t.Kind(i) != lex.Word || t.Kind(i+1) != ':' {
			continue
		}
		next := i + 2
		for next < closer && t.Kind(next) != ',' {
			next = max(t.SkipBrackets(next), skipTypeArguments(t, next))
		}
		parameters = append(parameters,
			contextParameter{name: newSpanNode(i, i), declaredType: newSpanNode(i+2, next-1)})
	}
	return parameters
}

func isInCompanion(member *treesitter.Node) bool {
	return member.GetParent().GetParent().Is("companion_object")
}

// visitConstructor names a constructor by its keyword. It is a definition even without a block.
func visitConstructor(r *extract.Reader, n *treesitter.Node) {
	body := cmp.Or(treesitter.ExtendToParentEnd(n.FindChild("constructor_delegation_call", "block")),
		treesitter.NewRangeNode(n.End, n.End))
	r.DefineFunction(n.FindChild("constructor"), n, n.FindChild("function_value_parameters"), body)
}

func getClassBody(n *treesitter.Node) *treesitter.Node {
	return n.FindChild("class_body", "enum_class_body")
}

func visitClass(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	r.DefineClass(name, getClassKind(n), n, getClassBody(n), "")
	if constructor := n.FindChild("primary_constructor"); constructor != nil {
		r.EnterMembers(constructor.Start, constructor.End, r.GetText(name), "")
	}
}

// getClassKind detects an enum by its modifier, since an emptied enum body parses like any class body.
func getClassKind(class *treesitter.Node) summary.Kind {
	if class.HasChild("interface") {
		return summary.KindInterface
	}
	for modifier := range class.FindChild("modifiers").Children() {
		if modifier.HasChild("enum") {
			return summary.KindEnum
		}
	}
	return summary.KindClass
}

func visitObject(r *extract.Reader, n *treesitter.Node) {
	r.DefineClass(n.GetField("name"), summary.KindClass, n, getClassBody(n), "")
}

// visitCompanion adds no container, since a companion's members are accessed through its class.
func visitCompanion(r *extract.Reader, n *treesitter.Node) {
	r.DefineName(n.GetField("name"), summary.KindClass, n, getClassBody(n))
	switch access := r.GetText(n.FindChild("modifiers").FindChild("visibility_modifier")); access {
	case "private", "internal":
		r.EnterAccess(n.FindChild("modifiers").End, n.End, access)
	}
}

// visitEnumEntry defines an enum entry, whose body is an anonymous class.
func visitEnumEntry(r *extract.Reader, n *treesitter.Node) {
	r.DefineName(n.FindChild("identifier"), summary.KindEnumerator, n,
		treesitter.ExtendToParentEnd(n.FindChild("value_arguments", "class_body")))
	r.DefineClass(nil, summary.KindClass, n, n.FindChild("class_body"), "")
}

// visitLabel marks "name@". The grammar also parses the prefix of "break@name" as a label.
func visitLabel(r *extract.Reader, n *treesitter.Node) {
	if text := r.GetText(n); text != "break@" && text != "continue@" {
		r.MarkGotoLabel(treesitter.NewRangeNode(n.Start, n.End-1))
	}
}

func visitClassParameter(r *extract.Reader, n *treesitter.Node) {
	if n.HasChild("val", "var") {
		r.DefineMember(n.FindChild("identifier"), n, n.FindNamedSuccessor("="))
	} else {
		r.MarkArgument(n.FindChild("identifier"))
	}
}

func visitSetter(r *extract.Reader, n *treesitter.Node) {
	extract.VisitBody(r, n)
	r.MarkArgument(n.FindChild("identifier"))
}

func visitVariable(r *extract.Reader, n *treesitter.Node) {
	name, owner := n.FindChild("identifier"), n.Parent
	if owner.Is("multi_variable_declaration") {
		owner = owner.Parent
	}
	if owner.Is("property_declaration") {
		for _, item := range findContextParameters(r, owner) {
			r.MarkArgument(item.name)
		}
	}
	switch {
	case owner.Is("lambda_parameters"):
		r.MarkArgument(name)
	case !owner.Is("property_declaration"):
		r.MarkLocal(name)
	case owner.FindChild("modifiers").HasChild("property_modifier"): // which can only be "const"
		r.DefineConstant(name, owner, owner.FindNamedSuccessor("=")).IsStatic = isInCompanion(owner)
	default:
		body := cmp.Or(owner.FindNamedSuccessor("="), owner.FindChild("property_delegate", "getter", "setter"))
		r.DefineVariable(name, owner, treesitter.ExtendToParentEnd(body)).IsStatic = isInCompanion(owner)
	}
}
