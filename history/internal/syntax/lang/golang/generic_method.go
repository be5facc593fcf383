package golang

// The grammar has no generic methods (Go 1.27), but it has generic functions. So the parser gets such a method
// without its receiver, and the receiver's nodes are added to the tree afterwards:
//
//	source   func (s *Store[K]) Map[V any](f func(K) V) []V
//	parsed   func               Map[V any](f func(K) V) []V

import (
	"go/ast"
	goparser "go/parser"
	"go/token"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// blankGenericMethodReceiver overwrites the receiver in text if the tokens "func (" at keyword start a generic method.
func blankGenericMethodReceiver(t *lex.Tokens, text []byte, keyword int) {
	startsDeclaration := keyword == 0 || t.Kind(keyword-1) == ';' || !t.IsOnSameLine(keyword)
	name := t.SkipBrackets(keyword + 1)
	if !startsDeclaration || t.Kind(name) != lex.Word || t.Kind(name+1) != '[' || t.Is(name, "map", "chan") {
		return
	}
	// A function type's result, as in "func(int) List[T]", is not followed by parameters.
	parameters := t.SkipBrackets(name + 1)
	if t.Kind(parameters) != '(' || !t.IsOnSameLine(parameters) {
		return
	}
	if parseReceiver(string(text[t.End(keyword):t.Start(name)]), 0) != nil {
		extract.BlankTokens(t, text, keyword+1, name)
	}
}

// visitFunction reads a function_declaration, which is a generic method if the source has a receiver before its name.
func visitFunction(r *extract.Reader, n *treesitter.Node) {
	keyword, name := n.FindChild("func"), n.GetField("name")
	var receiver *treesitter.Node
	if keyword != nil && name != nil {
		receiver = parseReceiver(r.Input.Text[keyword.End:name.Start], keyword.End)
	}
	if receiver == nil {
		extract.VisitFunction(r, n)
		return
	}
	n.TypeName = "method_declaration"
	receiver.Parent, receiver.Next, keyword.Next = n, keyword.Next, receiver
	visitMethod(r, n)
}

// parseReceiver returns the parameter_list that the grammar would give for text, which starts at offset.
// It returns nil if text is not a receiver.
func parseReceiver(text string, offset int32) *treesitter.Node {
	if !strings.Contains(text, "(") {
		return nil
	}
	const prefix = "func"
	files := token.NewFileSet()
	b := nodeBuilder{shift: offset - int32(files.Base()+len(prefix))}
	expression, err := goparser.ParseExprFrom(files, "", prefix+text, goparser.SkipObjectResolution)
	signature, isSignature := expression.(*ast.FuncType)
	if err != nil || !isSignature || signature.Params.NumFields() != 1 {
		return nil
	}
	field := signature.Params.List[0]
	var parts []*treesitter.Node
	for _, name := range field.Names {
		parts = append(parts, b.buildNode("identifier", "name", name))
	}
	parts = append(parts, b.buildType("type", field.Type))
	return b.buildNode("parameter_list", "receiver", signature.Params,
		b.buildNode("parameter_declaration", "", field, parts...))
}

// nodeBuilder converts nodes of go/ast.
type nodeBuilder struct {
	// shift converts a token.Pos to an offset in the source.
	shift int32
}

func (b nodeBuilder) buildNode(typeName, field string, from ast.Node, children ...*treesitter.Node) *treesitter.Node {
	n := treesitter.NewRangeNode(int32(from.Pos())+b.shift, int32(from.End())+b.shift)
	n.TypeName, n.Field, n.Named = typeName, field, true
	n.SetChildren(children)
	return n
}

func (b nodeBuilder) buildType(field string, from ast.Expr) *treesitter.Node {
	switch from := from.(type) {
	case *ast.ParenExpr:
		return b.buildNode("parenthesized_type", field, from, b.buildType("", from.X))
	case *ast.StarExpr:
		start := int32(from.Star) + b.shift
		star := &treesitter.Node{TypeName: "*", Start: start, End: start + 1}
		return b.buildNode("pointer_type", field, from, star, b.buildType("", from.X))
	case *ast.IndexExpr:
		return b.buildType(field, &ast.IndexListExpr{
			X: from.X, Lbrack: from.Lbrack, Indices: []ast.Expr{from.Index}, Rbrack: from.Rbrack,
		})
	case *ast.IndexListExpr:
		var arguments []*treesitter.Node
		for _, argument := range from.Indices {
			arguments = append(arguments, b.buildNode("type_elem", "", argument, b.buildType("", argument)))
		}
		list := b.buildNode("type_arguments", "type_arguments", from, arguments...)
		list.Start = int32(from.Lbrack) + b.shift
		return b.buildNode("generic_type", field, from, b.buildType("type", from.X), list)
	}
	return b.buildNode("type_identifier", field, from)
}
