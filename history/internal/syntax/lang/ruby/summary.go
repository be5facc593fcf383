package ruby

import (
	"cmp"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"class":            describeClass,
		"module":           describeClass,
		"method":           describeSignature,
		"singleton_method": describeSignature,
		"alias": func(r *extract.Reader, n *treesitter.Node) {
			describeAlias(r, n.GetField("name"), n.GetField("alias"))
		},
		"lambda":              describeLambda,
		"block":               describeBlock,
		"do_block":            describeBlock,
		"call":                describeCall,
		"assignment":          describeAssignment,
		"operator_assignment": describeAssignment,
		"for":                 describeLoop,
		"rescue":              describeRescue,
	}
}

func describeClass(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	d := r.AddScope(summary.TypeScope, n, cmp.Or(name.GetField("name"), name))
	d.AddSupertype(summary.Extends, n.GetField("superclass").GetFirstNamed())
	addMixins(r, d, n.GetField("body"))
}

// addMixins records the modules that body includes or prepends.
func addMixins(r *extract.Reader, d *extract.RawDetails, body *treesitter.Node) {
	for statement := range body.Children() {
		if calleeName := getSelfCallName(r, statement); calleeName != "include" && calleeName != "prepend" {
			continue
		}
		d.AddSupertypes(summary.Embeds, statement.GetField("arguments"))
	}
}

func describeSignature(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, n.GetField("name"))
	d.Parameters = readParameters(r, n.GetField("parameters"))
	d.HoistTo = summary.TypeScope
	if object := n.GetField("object"); !object.Is("self") {
		d.Receiver = extract.NewRawType(object)
	}
}

// readParameters returns the parameters in list. A block parameter is named "&name", since it is not an argument.
func readParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	for n := range list.Children() {
		name, flags := n.GetField("name"), summary.PositionalOnly
		switch n.TypeName {
		case "identifier":
			name = n
		case "keyword_parameter":
			flags = summary.KeywordOnly
		case "splat_parameter":
			flags = summary.Variadic | summary.PositionalOnly
		case "hash_splat_parameter":
			flags = summary.Variadic | summary.KeywordOnly
		case "forward_parameter":
			flags = summary.Variadic
		case "block_parameter":
			flags = summary.Optional
		}
		if n.Field == "locals" || n.Is("hash_splat_nil") {
			continue
		}
		parameter := r.DescribeParameter(name, nil, n.GetField("value"), flags)
		if n.Is("block_parameter") {
			parameter.Name = "&" + parameter.Name
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

func describeAlias(r *extract.Reader, name, original *treesitter.Node) {
	r.DescribeVariable(name, nil, getAliasName(r, original)).AddModifier("alias")
}

// describeLambda adds a block scope, since a lambda, unlike a method, captures the enclosing locals.
func describeLambda(r *extract.Reader, n *treesitter.Node) {
	r.AddScope(summary.BlockScope, n, nil).Parameters = readParameters(r, n.GetField("parameters"))
}

func describeBlock(r *extract.Reader, n *treesitter.Node) {
	call := n.Parent
	switch calleeName := getSelfCallName(r, call); {
	case call.Is("lambda"), n.Claim == treesitter.Owned:
	case getConstructedKind(r, call) != "":
		describeDynamicClass(r, r.AddScope(summary.TypeScope, call, nil), call)
	case calleeName == "define_method" || calleeName == "define_singleton_method":
		name := extractName(r, call.GetField("arguments").GetFirstNamed())
		r.AddScope(summary.BlockScope, n, name).Parameters = readParameters(r, n.GetField("parameters"))
	default:
		describeLambda(r, n)
	}
}

// describeDynamicClass describes the class that "Class.new(Base)" or "Struct.new(:x)" creates.
func describeDynamicClass(r *extract.Reader, d *extract.RawDetails, call *treesitter.Node) {
	switch factory := call.GetField("receiver"); r.GetText(cmp.Or(factory.GetField("name"), factory)) {
	case "Class":
		d.AddSupertype(summary.Extends, call.GetField("arguments").GetFirstNamed())
	case "Struct", "Data":
		d.AddSupertype(summary.Extends, factory)
		for _, name := range extractNames(r, call.GetField("arguments")) {
			d.Parameters = append(d.Parameters, r.DescribeParameter(name, nil, nil, 0))
		}
	}
	addMixins(r, d, call.GetField("block").GetField("body"))
}

// rubyAccessors maps each attribute macro to the modifiers for its read and write access.
var rubyAccessors = map[string][]string{
	"attr":          {"get"},
	"attr_reader":   {"get"},
	"attr_writer":   {"set"},
	"attr_accessor": {"get", "set"},
}

func describeCall(r *extract.Reader, n *treesitter.Node) {
	arguments := n.GetField("arguments")
	switch calleeName := getSelfCallName(r, n); calleeName {
	case "require", "require_relative", "load", "autoload":
		recordRequire(r, n, calleeName)
	case "alias_method":
		describeAlias(r, extractName(r, arguments.GetFirstNamed()), arguments.GetLastNamed())
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		for _, name := range extractNames(r, arguments) {
			r.DescribeName(name).Modifiers = rubyAccessors[calleeName]
		}
	}
}

// recordRequire records the file that a call loads. The import's modifier is the name of the call.
func recordRequire(r *extract.Reader, call *treesitter.Node, calleeName string) {
	arguments := call.GetField("arguments")
	path := arguments.GetLastNamed()
	if !path.Is("string") {
		return
	}
	spec := summary.Import{Path: r.GetUnquotedText(path), IsWildcard: calleeName != "autoload",
		Modifiers: []string{calleeName}}
	if !spec.IsWildcard {
		spec.Name = r.GetText(extractName(r, arguments.GetFirstNamed()))
	}
	r.AddImport(call, spec)
}

func describeAssignment(r *extract.Reader, n *treesitter.Node) {
	left, value := n.GetField("left"), n.GetField("right")
	if left.Is("constant", "scope_resolution") && getConstructedKind(r, value) != "" {
		describeDynamicClass(r, r.AddScope(summary.TypeScope, n, cmp.Or(left.GetField("name"), left)), value)
		return
	}
	if n.Is("operator_assignment") && !n.HasChild("||=") {
		value = nil // it is only one operand
	}
	assignValue(r, left, value)
}

// assignValue describes the targets of an assignment. Those of a nested list, or after a "*", get no value.
func assignValue(r *extract.Reader, left, value *treesitter.Node) (descriptions []*extract.RawDetails) {
	isFlat := true
	for n, target := range listTargets(left) {
		d := describeTarget(r, target)
		isFlat = isFlat && target.Parent == left
		switch {
		case target == left:
			d.Value = treesitter.GetExtentOrZero(value)
		case isFlat:
			d.Value = treesitter.GetExtentOrZero(value)
			d.TuplePosition = n + 1
		}
		descriptions = append(descriptions, d)
	}
	return descriptions
}

func describeTarget(r *extract.Reader, target *treesitter.Node) *extract.RawDetails {
	d := &extract.RawDetails{} // for "a.b = 1", which defines nothing and must not describe a
	switch target.TypeName {
	case "identifier":
		d = r.DescribeName(target)
		d.VisibleFrom = target.Start
	case "global_variable":
		d = r.DescribeName(trimSigil(target))
		d.HoistTo = summary.FileScope
	case "constant", "scope_resolution", "instance_variable", "class_variable":
		d = r.DescribeName(cmp.Or(target.GetField("name"), target))
		d.HoistTo = summary.TypeScope
	}
	return d
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	for _, d := range assignValue(r, n.GetField("pattern"), n.GetField("value").GetFirstNamed()) {
		d.IsIterated = !d.Value.IsEmpty()
	}
}

func describeRescue(r *extract.Reader, n *treesitter.Node) {
	r.DescribeVariable(n.GetField("variable").GetFirstNamed(), n.GetField("exceptions"), nil)
}
