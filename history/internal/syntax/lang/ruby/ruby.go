// Package ruby is the outline.Grammar of Ruby: its split rules, node rules and summary rules.
package ruby

import (
	"cmp"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// LoadGrammar returns the grammar of Ruby, which it builds on first use.
var LoadGrammar = sync.OnceValue(func() *outline.Grammar {
	parser := treesitter.NewParser(binding)
	return &outline.Grammar{
		Parser:                 parser,
		RetryParser:            parser,
		Simplify:               simplifyRuby,
		Splitter:               newSplitRules(),
		Rules:                  newRules(),
		SummaryRules:           newSummaryRules(),
		NonBindingFields:       []string{"value"},
		HasOptionalParentheses: true,
		IsPublic:               isPublic,
	}
})

func isPublic(_ *summary.Definition, _ []string, enclosing extract.Context) bool {
	return enclosing.Access != "private"
}

func newRules() map[string]extract.Rule {
	return map[string]extract.Rule{
		"method":           visitMethod,
		"singleton_method": visitMethod,
		"alias":            visitAlias,
		"class":            newClassRule(summary.KindClass),
		"module":           newClassRule(summary.KindNamespace),
		"singleton_class":  visitSingletonClass,
		"identifier":       visitIdentifier,

		"method_parameters":   extract.BindArguments,
		"block_parameters":    visitBlockParameters,
		"lambda_parameters":   extract.BindArguments,
		"assignment":          visitAssignment,
		"operator_assignment": visitOperatorAssignment,
		"for": func(r *extract.Reader, n *treesitter.Node) {
			bindTargets(r, n.GetField("pattern"), n.GetField("pattern"), nil)
		},
		"exception_variable": func(r *extract.Reader, n *treesitter.Node) { bindLocal(r, n.GetFirstNamed()) },
		"in_clause":          visitPattern,
		"match_pattern":      visitPattern,
		"test_pattern":       visitPattern,

		"block":    visitBlock,
		"do_block": visitBlock,
		"lambda":   extract.VisitBody,
		"call":     visitCall,
	}
}

// getBody returns a body or, since an empty one has no node, the "end" after it.
func getBody(n *treesitter.Node) *treesitter.Node {
	return cmp.Or(n.GetField("body"), n.FindChild("end"))
}

// trimSigil drops the first byte of "$name" or ":name".
func trimSigil(n *treesitter.Node) *treesitter.Node { return treesitter.NewRangeNode(n.Start+1, n.End) }

// getMethodKind is "method" anywhere in a class, even inside a block such as that of class_eval.
func getMethodKind(r *extract.Reader, n *treesitter.Node) summary.Kind {
	if enclosing := r.GetContext(n.Start); enclosing.Construct == extract.InClass || enclosing.Class != "" {
		return summary.KindMethod
	}
	return summary.KindFunction
}

// visitMethod defines a method. "def self.f" has the same signature as "def f" inside "class << self".
func visitMethod(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	if name == nil {
		return
	}
	d := r.DefineCallable(name, getMethodKind(r, n), n, n.GetField("parameters"), getBody(n))
	object := n.GetField("object")
	if object == nil {
		applyContext(r, d, n)
		return
	}
	d.IsStatic = true
	d.Context.Access = "" // a bare "private" does not apply to it
	if object.Is("self") {
		d.QualifiedName.Start = object.Start
	}
	applyAccessPrefix(r, d, n)
}

// visitAlias handles "alias new old".
func visitAlias(r *extract.Reader, n *treesitter.Node) {
	name := n.GetField("name")
	if name.Is("global_variable") {
		defineTarget(r, name, n, nil)
		return
	}
	defineAlias(r, getAliasName(r, name), getAliasName(r, n.GetField("alias")), n)
}

// getAliasName returns a method's name, which may be written bare or as a symbol.
func getAliasName(r *extract.Reader, n *treesitter.Node) *treesitter.Node {
	return cmp.Or(extractName(r, n), n)
}

// defineAlias defines an alias that inherits the access of original, ignoring any preceding bare "private".
func defineAlias(r *extract.Reader, name, original, owner *treesitter.Node) {
	d := r.DefineName(name, getMethodKind(r, owner), owner, nil)
	d.IsStatic = r.GetContext(owner.Start).IsSingleton
	d.Context.Access = ""
	if found := findDefinition(r, original, d.IsStatic); found != nil {
		d.Context.Access = found.Context.Access
	}
	applyAccessPrefix(r, d, owner)
}

// newClassRule makes the rule for a class or a module.
func newClassRule(kind summary.Kind) extract.Rule {
	return func(r *extract.Reader, n *treesitter.Node) {
		name := enterPath(r, n.GetField("name"), n)
		if name == nil {
			return
		}
		r.DefineName(name, kind, n, getBody(n)).Context.Access = ""
		superclass := n.GetField("superclass")
		enterClass(r, treesitter.NewRangeNode(cmp.Or(superclass, name).End, n.End), r.GetText(name))
		markFields(r, superclass.GetFirstNamed())
	}
}

// enterPath returns the last name of the path "A::B::C", and enters the container A.B for the rest of owner.
func enterPath(r *extract.Reader, path, owner *treesitter.Node) *treesitter.Node {
	last := path.GetField("name")
	if last == nil || !path.Is("scope_resolution") {
		return path
	}
	scope := strings.TrimPrefix(r.GetText(path.GetField("scope")), "::")
	r.EnterContainer(last.Start, owner.End, strings.ReplaceAll(scope, "::", "."))
	return last
}

func enterClass(r *extract.Reader, body *treesitter.Node, name string) {
	r.EnterMembers(body.Start, body.End, name, "")
	r.EnterRegion(body.Start, body.End, func(c *extract.Context) { c.IsSingleton = false })
}

// visitSingletonClass handles "class << self", whose methods are static methods of the enclosing class.
func visitSingletonClass(r *extract.Reader, n *treesitter.Node) {
	r.EnterRegion(n.Start, n.End, func(c *extract.Context) {
		c.Construct = extract.InClass
		c.Access = ""
		c.IsSingleton = true
	})
}

// visitBlock handles a block, which is a class body if it follows a call such as "Struct.new".
func visitBlock(r *extract.Reader, n *treesitter.Node) {
	switch {
	case n.Claim == treesitter.Owned:
	case getConstructedKind(r, n.Parent) != "":
		enterClass(r, n, "")
	default:
		extract.VisitBody(r, n)
	}
}

// visitBlockParameters reads "|a; b|", where b is a local.
func visitBlockParameters(r *extract.Reader, n *treesitter.Node) {
	for name := range n.IterField("locals") {
		r.MarkLocal(name)
	}
	extract.BindArguments(r, n)
}

func visitAssignment(r *extract.Reader, n *treesitter.Node) {
	bindTargets(r, n.GetField("left"), n, n.GetField("right"))
}

// visitOperatorAssignment handles "a += 1" and similar. Only "||=" can initialize a constant or a global.
func visitOperatorAssignment(r *extract.Reader, n *treesitter.Node) {
	left := n.GetField("left")
	switch {
	case left.Is("identifier") && r.StartsIn(extract.InFile, left):
		r.MarkName(left, summary.Defines, summary.KindVariable)
	case left.Is("identifier") || n.HasChild("||="):
		visitAssignment(r, n)
	}
}

// listTargets returns what is assigned to in "a" or "a, (B, *@c)".
func listTargets(left *treesitter.Node) (targets []*treesitter.Node) {
	isList := func(n *treesitter.Node) bool {
		return n.Is("left_assignment_list", "destructured_left_assignment", "rest_assignment")
	}
	for n := range left.Descendants(isList) {
		if !isList(n) {
			targets = append(targets, n)
		}
	}
	return targets
}

func bindTargets(r *extract.Reader, left, owner, value *treesitter.Node) {
	for _, target := range listTargets(left) {
		d := defineTarget(r, target, owner, value)
		d.QualifiedName = left.GetExtent() // the signature excludes the sibling names
	}
}

func bindLocal(r *extract.Reader, target *treesitter.Node) {
	if target.Is("identifier") {
		r.MarkLocal(target)
	}
}

// defineTarget defines one target of an assignment. A bare "private" does not apply to it.
func defineTarget(r *extract.Reader, target, owner, value *treesitter.Node) *extract.RawDefinition {
	d := &extract.RawDefinition{}
	switch target.TypeName {
	case "constant", "scope_resolution":
		d = defineConstant(r, enterPath(r, target, owner), owner, value)
	case "instance_variable", "class_variable":
		r.MarkName(target, summary.Defines, summary.KindMember)
	case "global_variable":
		d = r.DefineName(trimSigil(target), summary.KindVariable, owner, value)
	case "identifier":
		if r.StartsIn(extract.InFile, target) {
			d = r.DefineName(target, summary.KindVariable, owner, value)
		} else { // also in a class body, whose locals are not visible in its methods
			r.MarkLocal(target)
		}
	}
	d.Context.Access = ""
	return d
}

// defineConstant defines a constant, or a class for "Point = Struct.new(:x) do ... end".
func defineConstant(r *extract.Reader, name, owner, value *treesitter.Node) *extract.RawDefinition {
	kind := getConstructedKind(r, value)
	if kind == "" || name == nil {
		return r.DefineName(name, summary.KindConstant, owner, value)
	}
	block := value.GetField("block")
	block.SetClaim(treesitter.Owned)
	d := r.DefineName(name, kind, owner, block)
	enterClass(r, value, r.GetText(name))
	markFields(r, value)
	return d
}

// visitPattern reads the pattern of "in [a, *b]" or "=> {name:}".
func visitPattern(r *extract.Reader, n *treesitter.Node) {
	isPattern := func(n *treesitter.Node) bool {
		onlyReads := n.Is("variable_reference_pattern", "expression_reference_pattern") // as "^a" does
		return !onlyReads && (strings.HasSuffix(n.TypeName, "_pattern") || strings.HasSuffix(n.TypeName, "_parameter"))
	}
	for part := range n.GetField("pattern").Descendants(isPattern) {
		if part.Is("keyword_pattern") && part.GetField("value") == nil {
			r.MarkLocal(part.FindChild("hash_key_symbol"))
		}
		bindLocal(r, part)
	}
}
