package ruby

// Ruby uses method calls where other languages use keywords: "private", "attr_reader :a", "include M".

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// accessCall is the effect of a call such as "private_class_method :a" on the definitions that it names.
type accessCall struct {
	access   string
	isStatic bool // it names methods of the class itself
}

// moduleFunction is the access after a bare "module_function". Such methods are public on the module itself.
const moduleFunction = "module_function"

var accessCalls = map[string]accessCall{
	"public":               {access: "public"},
	"protected":            {access: "protected"},
	"private":              {access: "private"},
	"public_constant":      {access: "public"},
	"private_constant":     {access: "private"},
	"public_class_method":  {access: "public", isStatic: true},
	"private_class_method": {access: "private", isStatic: true},
	moduleFunction:         {access: moduleFunction},
}

// getSelfCallName returns the name of the method that a node calls on self, or "".
func getSelfCallName(r *extract.Reader, n *treesitter.Node) string {
	if receiver := n.GetField("receiver"); !n.Is("call") || receiver != nil && !receiver.Is("self") {
		return ""
	}
	return r.GetText(n.GetField("method"))
}

func visitCall(r *extract.Reader, n *treesitter.Node) {
	r.MarkCall(n.GetField("method"))
	arguments := n.GetField("arguments")
	switch calleeName := getSelfCallName(r, n); calleeName {
	case "include", "extend", "prepend":
		r.EnterConstruct(arguments, extract.InImport)
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		visitAttributes(r, n)
	case "alias_method":
		defineAlias(r, extractName(r, arguments.GetFirstNamed()), extractName(r, arguments.GetLastNamed()), n)
	case "define_method", "define_singleton_method":
		defineMethod(r, n, calleeName == "define_singleton_method")
	case "const_set":
		name := extractName(r, arguments.GetFirstNamed())
		r.DefineName(name, summary.KindConstant, n, arguments.FindNamedSuccessor(",")).Context.Access = ""
	default:
		if call, found := accessCalls[calleeName]; found {
			changeAccess(r, n, call)
		}
	}
}

// extractName returns the name in :name, "name" or :"name", or nil for any other node.
func extractName(r *extract.Reader, n *treesitter.Node) *treesitter.Node {
	switch {
	case n.Is("simple_symbol"):
		return trimSigil(n)
	case n.Is("delimited_symbol"):
		return r.FindQuotedName(trimSigil(n))
	}
	return r.FindQuotedName(n)
}

// extractNames returns the names in arguments, including those in "[:a, :b]" and "*%i[a b]".
func extractNames(r *extract.Reader, arguments *treesitter.Node) (names []*treesitter.Node) {
	isList := func(n *treesitter.Node) bool { return n.Is("argument_list", "array", "splat_argument") }
	for n := range arguments.Descendants(isList) {
		if n.Is("symbol_array", "string_array") {
			names = append(names, splitWordArray(r, n)...)
		} else if name := extractName(r, n); name != nil {
			names = append(names, name)
		}
	}
	return names
}

// splitWordArray returns the words of "%i[a b]" from the source, since the parser input omits literal content.
func splitWordArray(r *extract.Reader, array *treesitter.Node) (words []*treesitter.Node) {
	const opener = int32(len("%i["))
	if array.End-array.Start <= opener {
		return nil
	}
	rest := treesitter.NewRangeNode(array.Start+opener, array.End-1)
	for word := range strings.FieldsSeq(r.GetText(rest)) {
		start := rest.Start + int32(strings.Index(r.Input.Text[rest.Start:], word))
		rest.Start = start + int32(len(word))
		words = append(words, treesitter.NewRangeNode(start, rest.Start))
	}
	return words
}

// visitAttributes handles "attr_reader :a, :b". Each attribute's signature excludes the sibling names.
func visitAttributes(r *extract.Reader, call *treesitter.Node) {
	arguments := call.GetField("arguments")
	for _, name := range extractNames(r, arguments) {
		d := r.DefineMember(name, call, nil)
		d.QualifiedName = arguments.GetExtent()
		applyContext(r, d, call)
	}
}

// defineMethod reads "define_method(:a) { ... }" and "define_method(:a, body)".
func defineMethod(r *extract.Reader, call *treesitter.Node, isStatic bool) {
	arguments, block := call.GetField("arguments"), call.GetField("block")
	name := extractName(r, arguments.GetFirstNamed())
	if name == nil {
		return
	}
	var d *extract.RawDefinition
	if block == nil {
		d = r.DefineName(name, getMethodKind(r, call), call, arguments.FindNamedSuccessor(","))
	} else {
		d = r.DefineCallable(name, getMethodKind(r, call), call, block, getBlockBody(block))
	}
	applyContext(r, d, call)
	if isStatic {
		d.IsStatic = true
		d.Context.Access = ""
	}
}

// getBlockBody returns the part of block after its parameters, which belong to the method's header.
func getBlockBody(block *treesitter.Node) *treesitter.Node {
	if parameters := block.GetField("parameters"); parameters != nil {
		return treesitter.NewRangeNode(parameters.End, block.End)
	}
	return block
}

// getConstructedKind returns the kind of class or module that a call such as "Struct.new" creates, or "".
func getConstructedKind(r *extract.Reader, call *treesitter.Node) summary.Kind {
	receiver := call.GetField("receiver")
	if !call.Is("call") || !receiver.Is("constant", "scope_resolution") {
		return ""
	}
	switch strings.TrimPrefix(r.GetText(receiver), "::") + "." + r.GetText(call.GetField("method")) {
	case "Struct.new", "Data.define", "Class.new":
		return summary.KindClass
	case "Module.new":
		return summary.KindNamespace
	}
	return ""
}

// markFields marks x in "Struct.new(:x)". It is not listed, since it is part of its class's header.
func markFields(r *extract.Reader, call *treesitter.Node) {
	if getConstructedKind(r, call) == "" {
		return
	}
	for argument := range call.GetField("arguments").Children() {
		if argument.Is("simple_symbol") {
			r.MarkName(trimSigil(argument), summary.Defines, summary.KindMember)
		}
	}
}

// visitIdentifier handles a bare access keyword such as "private".
func visitIdentifier(r *extract.Reader, n *treesitter.Node) {
	if n.Parent.Is("body_statement", "block_body") {
		enterAccess(r, n, r.GetText(n))
	}
}

// enterAccess applies the access named by word to the rest of the class.
func enterAccess(r *extract.Reader, statement *treesitter.Node, word string) {
	switch word {
	case "private", "protected", "public", moduleFunction:
		r.EnterAccess(statement.End, statement.Parent.End, word)
	}
}

// changeAccess handles "private :a", which changes the access of an earlier definition.
func changeAccess(r *extract.Reader, n *treesitter.Node, call accessCall) {
	arguments := n.GetField("arguments")
	if arguments.GetFirstNamed() == nil {
		enterAccess(r, n, getSelfCallName(r, n))
		return
	}
	isStatic := call.isStatic || r.GetContext(n.Start).IsSingleton
	for _, name := range extractNames(r, arguments) {
		if d := findDefinition(r, name, isStatic); d != nil {
			setAccess(d, call.access)
		}
	}
}

// findDefinition returns the latest definition of name in its enclosing class, or nil.
func findDefinition(r *extract.Reader, name *treesitter.Node, isStatic bool) *extract.RawDefinition {
	if name == nil {
		return nil
	}
	container := r.GetContext(name.Start).Container
	for _, d := range slices.Backward(r.LookupDefinitions(r.GetText(name))) {
		isCallable := d.Kind == summary.KindMethod || d.Kind == summary.KindFunction || d.Kind == summary.KindMember
		matchesStatic := d.IsStatic == isStatic || !isCallable || d.Context.Access == moduleFunction
		if d.Context.Container == container && matchesStatic {
			return d
		}
	}
	return nil
}

func setAccess(d *extract.RawDefinition, access string) {
	d.Context.Access = access
	d.IsStatic = d.IsStatic || access == moduleFunction
}

// applyContext sets the static flag and the access of a method or attribute from its context.
func applyContext(r *extract.Reader, d *extract.RawDefinition, owner *treesitter.Node) {
	d.IsStatic = d.Context.IsSingleton
	setAccess(d, d.Context.Access)
	applyAccessPrefix(r, d, owner)
}

// applyAccessPrefix reads the calls in front of a definition, as in "private def a" or "private memoize def a".
func applyAccessPrefix(r *extract.Reader, d *extract.RawDefinition, owner *treesitter.Node) {
	for owner.GetParent().Is("argument_list") {
		owner = owner.Parent.Parent
		if call, found := accessCalls[getSelfCallName(r, owner)]; found {
			setAccess(d, call.access)
		}
	}
}
