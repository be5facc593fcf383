package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Rule visits one node and records its facts through the reader. Rules run in preorder, so a rule sees the context set
// by the rules of the node's ancestors.
type Rule func(r *Reader, n *treesitter.Node)

// Reader accumulates the facts that rules record. Its methods record nothing for a nil name, because any part of a tree
// with errors may be missing.
type Reader struct {
	Input       Input
	Facts       *Facts
	openRegions []Region // the regions that have not ended at the current node
	// definitionsByName indexes the first indexedCount definitions. LookupDefinitions fills it lazily.
	definitionsByName map[string][]*RawDefinition
	indexedCount      int
}

// NewReader returns a reader that has no facts about s yet.
func NewReader(s Input) *Reader {
	r := &Reader{Input: s, Facts: &Facts{Marks: map[int32]Mark{}}}
	if s.ForSummary {
		r.Facts.Summary.Details = map[int32]*RawDetails{}
	}
	return r
}

// RunRules runs the rules of s.Extractor on the tree at root.
func RunRules(s Input, root *treesitter.Node) *Facts {
	r := NewReader(s)
	for n := root; n != nil; n = n.FindSuccessor(root) {
		r.CloseRegions(n.Start)
		switch {
		case !n.Named || n.Claim == treesitter.Ignored && n.TypeName != treesitter.ErrorType:
		case n.TypeName == treesitter.ErrorType:
			r.recordErrorNode(n)
		case n.TypeName == KeywordType:
			visitKeywordNode(r, n)
		default:
			r.runRules(n)
		}
	}
	return r.FinalizeFacts()
}

// CloseRegions pops the regions that end at or before position.
func (r *Reader) CloseRegions(position int32) {
	for len(r.openRegions) > 0 && r.openRegions[len(r.openRegions)-1].Extent.End <= position {
		r.openRegions = r.openRegions[:len(r.openRegions)-1]
	}
}

// FinalizeFacts runs Extractor.Finalize and returns the facts. The reader must not be used afterward.
func (r *Reader) FinalizeFacts() *Facts {
	if r.Input.Extractor.Finalize != nil {
		r.Input.Extractor.Finalize(r)
	}
	r.Facts.sortRegions()
	return r.Facts
}

// NewTokenNode returns a synthetic node for the tokens [from, to), or nil if the range is empty. It is for
// an outline.TokenParser, which should also call CloseRegions as it advances.
func NewTokenNode(t *lex.Tokens, from, to int) *treesitter.Node {
	to = min(to, len(t.List))
	if from < 0 || to <= from {
		return nil
	}
	return treesitter.NewRangeNode(t.List[from].Start, t.List[to-1].End)
}

func (r *Reader) runRules(n *treesitter.Node) {
	g := r.Input.Extractor
	if rule := g.Rules[n.TypeName]; rule != nil {
		rule(r, n)
	}
	if r.Input.ForSummary && g.SummaryRules[n.TypeName] != nil {
		g.SummaryRules[n.TypeName](r, n)
	}
}

// recordErrorNode marks the error node n as unparsed, except for the functions in it that did parse.
func (r *Reader) recordErrorNode(n *treesitter.Node) {
	for child := n.First; child != nil; child = child.Next {
		if !child.Is("function_definition", "comment") && !child.GetExtent().IsEmpty() {
			r.Facts.Unparsed = append(r.Facts.Unparsed, child.GetExtent())
		}
	}
}

// IsScaffolding reports whether n starts in the leading scaffolding.
func (r *Reader) IsScaffolding(n *treesitter.Node) bool { return n.Start < r.Input.ContentStart }

// GetText returns the text of n, or "" for scaffolding. It copies, so that a name does not retain the whole file.
func (r *Reader) GetText(n *treesitter.Node) string {
	if n == nil || r.IsScaffolding(n) {
		return ""
	}
	text := r.Input.Text[n.Start:n.End]
	if !utf8.ValidString(text) {
		return string(lex.ToUTF8([]byte(text)))
	}
	return strings.Clone(text)
}

// quotedNamePattern matches a quoted string that is a single name, with no escape or interpolation.
var quotedNamePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^['"][\pL_][\pL\pN_]*[?!=]?['"]$`)
})

// FindQuotedName returns the name inside a string such as 'name', or nil for any other node.
func (r *Reader) FindQuotedName(n *treesitter.Node) *treesitter.Node {
	if !quotedNamePattern().MatchString(r.GetText(n)) {
		return nil
	}
	return treesitter.NewRangeNode(n.Start+1, n.End-1)
}

// GetEnd returns the position after the excerpt.
func (r *Reader) GetEnd() int32 { return int32(len(r.Input.Text)) }

// GetContext returns the context at position, which must not precede the current node.
func (r *Reader) GetContext(position int32) Context {
	for _, z := range slices.Backward(r.openRegions) {
		if z.Extent.Contains(position) {
			return z.Context
		}
	}
	return Context{}
}

// StartsIn reports whether n starts in a construct of the given kind.
func (r *Reader) StartsIn(kind ConstructKind, n *treesitter.Node) bool {
	return n != nil && r.GetContext(n.Start).Construct == kind
}

// EnterRegion adds the region [start, end), whose context is the enclosing context modified by change.
func (r *Reader) EnterRegion(start, end int32, change func(*Context)) {
	added := Region{Extent: treesitter.Extent{Start: start, End: end}, Context: r.GetContext(start)}
	change(&added.Context)
	r.openRegions = append(r.openRegions, added)
	r.Facts.regions = append(r.Facts.regions, added)
}

// EnterConstruct adds the region of n, a construct of kind.
func (r *Reader) EnterConstruct(n *treesitter.Node, kind ConstructKind) {
	if n != nil {
		r.EnterRegion(n.Start, n.End, func(c *Context) { c.Construct = kind })
	}
}

// EnterLocalBody adds the region of a lambda or a block, so that a type defined there is local.
func (r *Reader) EnterLocalBody(n *treesitter.Node) {
	r.EnterRegion(n.Start, n.End, func(c *Context) {
		c.Construct = InBody
		c.Local = true
	})
}

// EnterScope adds the region of a function's parameters and body.
func (r *Reader) EnterScope(start, end int32, name string) {
	r.EnterRegion(start, end, func(c *Context) {
		c.Scope = cmp.Or(name, c.Scope)
		c.Construct = InBody
		c.Local = c.Local || name != ""
	})
}

// EnterMembers adds the region of a class's members. An anonymous class is not a container; its members are local.
func (r *Reader) EnterMembers(start, end int32, class, access string) {
	r.EnterRegion(start, end, func(c *Context) {
		c.EnterClass(class)
		c.Access = access
		c.Local = c.Local || class == ""
	})
}

// EnterContainer adds the region of a namespace, or of a method defined outside its class.
func (r *Reader) EnterContainer(start, end int32, name string) {
	r.EnterRegion(start, end, func(c *Context) { c.Container = JoinNames(c.Container, name) })
}

// EnterAccess adds a region whose definitions default to access.
func (r *Reader) EnterAccess(start, end int32, access string) {
	r.EnterRegion(start, end, func(c *Context) { c.Access = access })
}

// sigils may start a name node, as in "@field" or "~K", but are not part of the lexer's word.
const sigils = "#@~`:\"' "

// FindWordStart returns the position of the word in name, which is the key of its mark.
func (r *Reader) FindWordStart(name *treesitter.Node) int32 { return SkipSigils(r.Input.Text, name) }

// SkipSigils returns the position in text of the word in name, after any sigil or quote.
func SkipSigils[Text string | []byte](text Text, name *treesitter.Node) int32 {
	start := name.Start
	for start+1 < min(name.End, int32(len(text))) && lex.IsOneOf(text[start], sigils) {
		start++
	}
	return start
}

// MarkName labels name and reports whether it did. The first rule that defines or declares a name takes precedence.
func (r *Reader) MarkName(name *treesitter.Node, role summary.Role, kind summary.Kind) bool {
	if name == nil || name.GetExtent().IsEmpty() || r.IsScaffolding(name) {
		return false
	}
	start := r.FindWordStart(name)
	isBlank := r.Input.Text[name.Start:name.End] == "_"
	if isBlank || r.Facts.Marks[start].Role != summary.Reference {
		return false
	}
	r.Facts.Marks[start] = Mark{Role: role, Kind: kind, End: name.End}
	return true
}

// MarkLocal marks name as the definition of a local variable.
func (r *Reader) MarkLocal(name *treesitter.Node) {
	r.MarkName(name, summary.Defines, summary.KindLocal)
}

// MarkGotoLabel marks name as the definition of a label.
func (r *Reader) MarkGotoLabel(name *treesitter.Node) {
	r.MarkName(name, summary.Defines, summary.KindLabel)
}

// MarkTypeParameter marks name as the definition of a type.
func (r *Reader) MarkTypeParameter(name *treesitter.Node) {
	r.MarkName(name, summary.Defines, summary.KindType)
}

// MarkArgument marks name as an argument, which a prototype only declares.
func (r *Reader) MarkArgument(name *treesitter.Node) {
	if r.StartsIn(InPrototype, name) {
		r.MarkName(name, summary.Declares, summary.KindArgument)
	} else {
		r.MarkName(name, summary.Defines, summary.KindArgument)
	}
}

// MarkCall marks the last name of callee as a call: f in "a.b.f<T>()".
func (r *Reader) MarkCall(callee *treesitter.Node) {
	for callee != nil && callee.First != nil {
		callee = findCalledName(callee)
	}
	r.MarkName(callee, summary.Reference, summary.KindCall)
}

// findCalledName returns the child of callee that contains the called name, or nil. It supports every grammar.
func findCalledName(callee *treesitter.Node) *treesitter.Node {
	if part := callee.GetField("field", "property", "attribute", "name", "function"); part != nil {
		return part
	}
	switch callee.TypeName {
	case "qualified_name", "navigation_expression", "scoped_type_identifier", "qualified_type",
		"member_binding_expression":
		return callee.GetLastNamed()
	case "generic_type", "generic_name", "command_name", "non_null_expression":
		return callee.GetFirstNamed()
	}
	return nil
}

// ForEachBinding calls visit for the names that pattern binds, in reverse order: b and a in "[a, b = c]".
func (r *Reader) ForEachBinding(pattern *treesitter.Node, visit func(name *treesitter.Node)) {
	if pattern == nil {
		return
	}
	g := r.Input.Extractor
	for stack := []*treesitter.Node{pattern}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.Is(g.NonBindingTypes...) {
			continue
		}
		if n.Is("identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier") {
			visit(n)
		}
		for child := range n.Children() {
			if !slices.Contains(g.NonBindingFields, child.Field) {
				stack = append(stack, child)
			}
		}
	}
}

// HasPrefix reports whether the original text at the start of n begins with word, regardless of any rewrite.
func (r *Reader) HasPrefix(n *treesitter.Node, word string) bool {
	return n != nil && strings.HasPrefix(r.Input.Text[n.Start:], word)
}
