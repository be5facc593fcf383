package outline

import (
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// findContentNodes returns the outermost nodes of the attempt's tree that are not scaffolding.
func (a parseAttempt) findContentNodes() (nodes []*treesitter.Node) {
	root := a.facts.Root
	if root.Is(treesitter.ErrorType) && a.content.Start == 0 {
		return []*treesitter.Node{root}
	}
	for n := root.First; n != nil; {
		switch {
		case n.Start >= a.content.End:
			return nodes
		case n.Start < a.content.Start || n.Is(listTypes...):
			n = n.FindSuccessor(root)
		default:
			if !n.GetExtent().IsEmpty() {
				nodes = append(nodes, n)
			}
			n = n.SkipSubtree(root)
		}
	}
	return nodes
}

// copyContentNodes copies the content nodes out of the cache, converting excerpt positions to file offsets.
func (a parseAttempt) copyContentNodes() []*treesitter.Node {
	nodes := a.findContentNodes()
	count := 0
	for _, root := range nodes {
		for n := root; n != nil; n = n.FindSuccessor(root) {
			count++
		}
	}
	copier := nodeCopier{excerpt: a.excerpt, arena: make([]treesitter.Node, 0, count)}
	for n, root := range nodes {
		nodes[n] = copier.copyTree(root)
	}
	return nodes
}

type nodeCopier struct {
	excerpt *Excerpt
	arena   []treesitter.Node
}

func (c *nodeCopier) copyNode(from, parent *treesitter.Node) *treesitter.Node {
	start := int32(c.excerpt.MapToOffset(from.Start))
	end := start
	if !from.GetExtent().IsEmpty() {
		end = max(start, int32(c.excerpt.mapContentEnd(from.End)))
	}
	c.arena = append(c.arena, treesitter.Node{
		TypeName: from.TypeName,
		Field:    from.Field,
		Named:    from.Named,
		Start:    start,
		End:      end,
		Parent:   parent,
	})
	return &c.arena[len(c.arena)-1]
}

// copyTree traverses both trees in lockstep, so it needs no stack.
func (c *nodeCopier) copyTree(root *treesitter.Node) *treesitter.Node {
	copied := c.copyNode(root, nil)
	for from, to := root, copied; ; {
		if from.First != nil {
			from = from.First
			to.First = c.copyNode(from, to)
			to = to.First
			continue
		}
		for from != root && from.Next == nil {
			from = from.Parent
			to = to.Parent
		}
		if from == root {
			return copied
		}
		from = from.Next
		to.Next = c.copyNode(from, to.Parent)
		to = to.Next
	}
}

// blockNodeFinder finds the parent node of each elided block of a declaration. It resumes from the last match, so
// blocks must be passed in source order.
type blockNodeFinder struct {
	hasPlaceholder bool
	last           *treesitter.Node
}

// findAnchorNode returns the brace or the placeholder statement that starts at anchor.
func (f *blockNodeFinder) findAnchorNode(roots []*treesitter.Node, anchor int32) *treesitter.Node {
	n := f.last
	for n != nil && !n.GetExtent().Contains(anchor) {
		if n.Next != nil && n.Next.Start <= anchor {
			n = n.Next
		} else {
			n = n.Parent
		}
	}
	if n == nil {
		i := slices.IndexFunc(roots, func(root *treesitter.Node) bool { return root.GetExtent().Contains(anchor) })
		if i < 0 {
			return nil
		}
		n = roots[i]
	}
	for child := n.First; child != nil && child.Start <= anchor; {
		if child.GetExtent().Contains(anchor) {
			n = child
			child = child.First
		} else {
			child = child.Next
		}
	}
	isStatementList := func(n *treesitter.Node) bool { return n.Is("block", "body_statement", treesitter.ErrorType) }
	for f.hasPlaceholder && n.Parent != nil && n.Parent.Start == anchor && !isStatementList(n.Parent) {
		n = n.Parent
	}
	f.last = n
	return n
}

// insertContent inserts content into the block at anchor or, if a tree with errors has no such node, after roots. It
// returns the updated roots.
func (f *blockNodeFinder) insertContent(roots []*treesitter.Node, anchor int32,
	content []*treesitter.Node) []*treesitter.Node {
	if len(content) == 0 && !f.hasPlaceholder {
		return roots
	}
	anchorNode := f.findAnchorNode(roots, anchor)
	parent := anchorNode.GetParent()
	if parent == nil {
		return append(roots, content...)
	}
	var children []*treesitter.Node
	for child := parent.First; child != nil; child = child.Next {
		if child != anchorNode || !f.hasPlaceholder {
			children = append(children, child)
		}
		if child == anchorNode {
			children = append(children, content...)
		}
	}
	parent.SetChildren(children)
	f.last = parent
	return roots
}
