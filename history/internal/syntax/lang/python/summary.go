package python

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func newSummaryRules() map[string]extract.Rule {
	comprehension := extract.NewScopeRule(summary.BlockScope)
	return map[string]extract.Rule{
		"import_statement":        recordImport,
		"import_from_statement":   recordImportFrom,
		"future_import_statement": recordImportFrom,
		"call":                    recordAllMutation,
		"augmented_assignment":    describeAugmentedAssignment,
		"if_statement":            markMainBlock,

		"function_definition":  describeFunction,
		"lambda":               describeFunction,
		"class_definition":     describeClass,
		"type_alias_statement": describeAlias,

		"assignment":       describeAssignment,
		"for_statement":    describeLoop,
		"for_in_clause":    describeLoop,
		"named_expression": describeWalrus,
		"as_pattern":       describeAsPattern,
		"except_clause": func(r *extract.Reader, n *treesitter.Node) {
			r.DescribeVariable(n.GetField("alias"), n.GetField("value"), nil)
		},
		"identifier": hoistGlobal,

		"list_comprehension":       comprehension,
		"set_comprehension":        comprehension,
		"dictionary_comprehension": comprehension,
		"generator_expression":     comprehension,
	}
}

func describeFunction(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.FunctionScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n.GetField("type_parameters"))
	d.Parameters = readParameters(r, n)
	d.AddResult(n.GetField("return_type"))
	isMethod := r.StartsIn(extract.InClass, n.GetField("name"))
	if isMethod && getReceiver(r, n) != nil {
		d.Parameters[0].Flags |= summary.Self
	}
}

func readParameters(r *extract.Reader, function *treesitter.Node) (parameters []extract.RawParameter) {
	var pendingFlags summary.ParameterFlags // the flags of all subsequent parameters
	for n := range function.GetField("parameters").Children() {
		name := n
		if n.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
			name = n.GetFirstNamed()
		}
		flags := pendingFlags
		switch {
		case n.Is("positional_separator"):
			for index := range parameters {
				parameters[index].Flags |= summary.PositionalOnly
			}
			continue
		case n.Is("keyword_separator"):
			pendingFlags = summary.KeywordOnly
			continue
		case name.Is("list_splat_pattern"):
			flags = summary.Variadic
			pendingFlags = summary.KeywordOnly
		case name.Is("dictionary_splat_pattern"):
			flags = summary.Variadic | summary.KeywordOnly
		}
		name = findFirstLeaf(name)
		parameters = append(parameters, r.DescribeParameter(name, n.GetField("type"), n.GetField("value"), flags))
		// Defaults and annotations are in the enclosing scope: the second a of "def f(a=a)" is not the parameter.
		if colon := function.FindChild(":"); colon != nil {
			r.DescribeName(name).VisibleFrom = colon.End
		}
		if flags&summary.Variadic != 0 { // its type is that of each element
			r.DescribeName(name).AddModifier("variadic")
		}
	}
	return parameters
}

// readTypeParameters reads "[T: Bound = Default, *Ts, **P]". The tree has a colon in place of the "=".
func readTypeParameters(r *extract.Reader, list *treesitter.Node) (parameters []extract.RawParameter) {
	for item := range list.Children() {
		var bound, defaultType *treesitter.Node
		for rest := item.GetFirstNamed(); rest.Is("constrained_type"); rest = rest.GetLastNamed().GetFirstNamed() {
			operand := rest.GetLastNamed()
			if chained := operand.GetFirstNamed(); chained.Is("constrained_type") {
				operand = chained.GetFirstNamed()
			}
			if r.GetText(rest.FindChild(":")) == "=" {
				defaultType = operand
			} else {
				bound = operand
			}
		}
		name := findFirstLeaf(item)
		var flags summary.ParameterFlags
		if name.Parent.Is("splat_type", "list_splat") {
			flags = summary.Variadic
		}
		if name.Parent.HasChild("**") {
			flags |= summary.KeywordOnly
		}
		parameters = append(parameters, r.DescribeParameter(name, bound, defaultType, flags))
	}
	return parameters
}

// describeClass describes a class. A keyword argument such as "metaclass=ABCMeta" becomes a modifier.
func describeClass(r *extract.Reader, n *treesitter.Node) {
	d := r.AddScope(summary.TypeScope, n, n.GetField("name"))
	d.TypeParameters = readTypeParameters(r, n.GetField("type_parameters"))
	for base := range n.GetField("superclasses").Children() {
		if base.Is("keyword_argument") {
			d.AddModifier(r.GetText(base.GetField("name")) + "=" + r.GetText(base.GetField("value")))
		} else if !base.Is("dictionary_splat") {
			d.AddSupertype(summary.Extends, base)
		}
	}
}

func describeAlias(r *extract.Reader, n *treesitter.Node) {
	if name, typeParameters := splitAliasHeader(n); name != nil {
		d := r.AddScope(summary.TypeScope, n, name)
		d.TypeParameters = readTypeParameters(r, typeParameters)
		d.DeclaredType = extract.NewRawType(n.GetField("right"))
	}
}

func describeAssignment(r *extract.Reader, n *treesitter.Node) {
	left, value := n.GetField("left"), n.GetField("right")
	for value.Is("assignment") { // "a = b = value"
		value = value.GetField("right")
	}
	for _, d := range describeTargets(r, left, value) {
		d.DeclaredType = extract.NewRawType(n.GetField("type"))
		// In a class body, the outer name is visible until the binding completes, as in "date: date = None".
		if r.StartsIn(extract.InClass, n) {
			d.VisibleFrom = n.End
		}
	}
	if isAll(r, left) && value != nil {
		recordExports(r, value)
	}
}

func isSequence(n *treesitter.Node) bool {
	return n.Is("pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list")
}

func isStarred(n *treesitter.Node) bool { return n.Is("list_splat_pattern", "list_splat") }

// describeTargets assigns each name its own value, or its position in a shared value. Names in a nested pattern,
// a starred name and the names after it get no value.
func describeTargets(r *extract.Reader, pattern, value *treesitter.Node) (descriptions []*extract.RawDetails) {
	if !isSequence(pattern) {
		return []*extract.RawDetails{r.DescribeVariable(getTargetName(pattern), nil, value)}
	}
	targets, values := slices.Collect(pattern.Children()), slices.Collect(value.Children())
	isExplicitSequence := isSequence(value) && !slices.ContainsFunc(values, isStarred)
	isPairwise := isExplicitSequence && len(values) == len(targets) && pattern.Parent.Is("assignment")
	for n, target := range targets {
		if isStarred(target) {
			break
		}
		d := r.DescribeName(getTargetName(target))
		if isPairwise {
			d.Value = values[n].GetExtent()
		} else {
			d.Value = treesitter.GetExtentOrZero(value)
			d.TuplePosition = n + 1
		}
		descriptions = append(descriptions, d)
	}
	return descriptions
}

// getTargetName returns the a of "a" and of "self.a", or nil.
func getTargetName(target *treesitter.Node) *treesitter.Node {
	if target.Is("identifier") {
		return target
	}
	return target.GetField("attribute")
}

func describeLoop(r *extract.Reader, n *treesitter.Node) {
	for _, d := range describeTargets(r, n.GetField("left"), n.GetField("right")) {
		d.IsIterated = true
	}
}

// describeWalrus reads "a := b", which in a comprehension binds a outside it.
func describeWalrus(r *extract.Reader, n *treesitter.Node) {
	d := r.DescribeVariable(n.GetField("name"), nil, n.GetField("value"))
	if r.StartsIn(extract.InBody, n) {
		d.HoistTo = summary.FunctionScope
	} else if !r.StartsIn(extract.InClass, n) {
		d.HoistTo = summary.FileScope
	}
}

// describeAsPattern handles "except E as e" and "case K() as k", which declare a type, and "with a as b", where b
// is the result of a.__enter__ and not a itself.
func describeAsPattern(r *extract.Reader, n *treesitter.Node) {
	subject, name := n.GetFirstNamed(), getTargetName(getAsTarget(n))
	switch {
	case n.Parent.Is("except_clause"):
		if !n.Parent.HasChild("*") { // which binds a group of such exceptions
			r.DescribeVariable(name, subject, nil)
		}
	case n.Parent.Is("case_pattern"):
		r.DescribeVariable(name, subject.FindChild("class_pattern").GetFirstNamed(), nil)
	default:
		r.DescribeVariable(name, nil, subject).AddModifier("with")
	}
}

// hoistGlobal moves a name declared global to the file scope.
func hoistGlobal(r *extract.Reader, n *treesitter.Node) {
	if n.Claim == treesitter.Owned && r.Facts.Marks[n.Start].Kind == summary.KindVariable {
		r.DescribeName(n).HoistTo = summary.FileScope
	}
}

func describeAugmentedAssignment(r *extract.Reader, n *treesitter.Node) {
	if isAll(r, n.GetField("left")) {
		recordExports(r, n.GetField("right"))
	}
}

// markMainBlock sets the access "main" on the body of `if __name__ == "__main__"`, which cannot be imported.
func markMainBlock(r *extract.Reader, n *treesitter.Node) {
	condition, block := n.GetField("condition"), n.GetField("consequence")
	if block == nil || !condition.HasChild("==") {
		return
	}
	operands := []string{r.GetUnquotedText(condition.GetFirstNamed()), r.GetUnquotedText(condition.GetLastNamed())}
	if slices.Contains(operands, "__name__") && slices.Contains(operands, "__main__") {
		r.EnterAccess(block.Start, block.End, "main")
	}
}
