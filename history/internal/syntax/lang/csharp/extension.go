package csharp

// The splitter assigns the members of C#'s "extension<T>(List<T> source) { }" to the enclosing class, so no syntax tree
// contains the block's header. Its names are read from the class's source text instead.

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

type extensionBlock struct {
	whole, receiver *treesitter.Node
	name            *treesitter.Node // nil if it has only static members
	typeParameters  []*treesitter.Node
}

func findExtensionBlocks(r *extract.Reader, class *treesitter.Node) (blocks []extensionBlock) {
	body := class.GetField("body")
	if body == nil || !strings.Contains(r.Input.Text[body.Start:body.End], "extension") {
		return nil
	}
	t := lex.NewFile("a.cs", []byte(r.Input.Text[body.Start:body.End])).Tokens()
	newSpanNode := func(first, last int) *treesitter.Node {
		return treesitter.NewRangeNode(body.Start+t.List[first].Start, body.Start+t.List[last].End)
	}
	for i := 1; i < len(t.List); i = t.SkipBrackets(i) {
		if !t.Is(i, "extension") || !t.HasKind(i-1, "{};") {
			continue
		}
		var block extensionBlock
		open := i + 1
		for ; t.HasKind(open, "<w,>"); open++ {
			if t.Kind(open) == lex.Word {
				block.typeParameters = append(block.typeParameters, newSpanNode(open, open))
			}
		}
		brace := open
		for brace < len(t.List) && !t.HasKind(brace, "{;") {
			brace = t.SkipBrackets(brace)
		}
		if t.Kind(open) != '(' || t.Kind(brace) != '{' || t.GetMatch(brace) < 0 || t.GetMatch(open) <= open+1 {
			continue
		}
		last := t.GetMatch(open) - 1
		if t.Kind(last) == lex.Word && t.HasKind(last-1, "w>]?)") {
			block.name = newSpanNode(last, last)
			last--
		}
		block.whole, block.receiver = newSpanNode(i, t.GetMatch(brace)), newSpanNode(open+1, last)
		blocks = append(blocks, block)
	}
	return blocks
}

func visitClass(r *extract.Reader, n *treesitter.Node) {
	r.DefineClass(n.GetField("name"), summary.KindClass, n, n.GetField("body"), "")
	for _, block := range findExtensionBlocks(r, n) {
		r.MarkArgument(block.name)
		for _, name := range block.typeParameters {
			r.MarkTypeParameter(name)
		}
	}
}

// describeExtensions sets the receiver of each extension member, and adds a scope for each block.
func describeExtensions(r *extract.Reader, class *treesitter.Node) {
	for _, block := range findExtensionBlocks(r, class) {
		r.AddScope(summary.BlockScope, block.whole, nil)
		r.DescribeVariable(block.name, block.receiver, nil)
		for member := range class.GetField("body").Children() {
			if block.whole.GetExtent().Contains(member.Start) {
				d := r.DescribeName(getMemberName(member))
				d.Receiver = extract.NewRawType(block.receiver)
				d.HoistTo = summary.TypeScope
			}
		}
	}
}
