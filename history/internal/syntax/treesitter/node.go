package treesitter

import (
	"iter"
	"slices"
)

// Tree is the syntax tree of an excerpt, copied out of tree-sitter.
type Tree struct {
	Nodes    []Node // parents first
	HasError bool
}

// Node is a syntax tree node. The navigation methods accept a nil receiver, so that a rule can follow a path that is
// missing from a tree with errors.
type Node struct {
	TypeName string // as the grammar has it, such as "call_expression" or "="
	Field    string // the parent's field that contains it, such as "body"
	// Named is false for keywords and punctuation.
	Named               bool
	Start, End          int32
	Parent, First, Next *Node
	Claim               Claim
}

// ErrorType is the type of a node that covers a syntax error.
const ErrorType = "ERROR"

// Claim is set by an ancestor's rule that has already decided how this node is handled.
type Claim uint8

// The claims on a node.
const (
	Unclaimed Claim = iota
	Owned           // part of a function or a class that has been defined
	Ignored         // misparsed as this type, so its rule must not run
)

// NewRangeNode returns a synthetic node for [start, end).
func NewRangeNode(start, end int32) *Node { return &Node{Start: start, End: end} }

// ExtendToParentEnd returns a synthetic node from the start of n to the end of its parent, or nil if it has none.
func ExtendToParentEnd(n *Node) *Node {
	if n.GetParent() == nil {
		return nil
	}
	return NewRangeNode(n.Start, n.Parent.End)
}

// GetExtent returns the range of n, which must not be nil.
func (n *Node) GetExtent() Extent { return Extent{Start: n.Start, End: n.End} }

// Is reports whether n has one of types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.TypeName) }

// HasChild reports whether n has a named or anonymous child of one of types.
func (n *Node) HasChild(types ...string) bool { return n.FindChild(types...) != nil }

// Children yields the named children, except comments.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for c := n.First; c != nil; c = c.Next {
			if c.Named && c.TypeName != "comment" && !yield(c) {
				return
			}
		}
	}
}

// Descendants yields n and its named descendants in preorder, entering only the nodes for which mayEnter is true. It
// uses an explicit stack, because a tree may be deep enough to overflow the goroutine stack.
func (n *Node) Descendants(mayEnter func(*Node) bool) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for stack := []*Node{n}; len(stack) > 0; {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(top) {
				return
			}
			if mayEnter(top) {
				rest := len(stack)
				stack = slices.AppendSeq(stack, top.Children())
				slices.Reverse(stack[rest:])
			}
		}
	}
}

// IterField yields the children in field.
func (n *Node) IterField(field string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := range n.Children() {
			if c.Field == field && !yield(c) {
				return
			}
		}
	}
}

// GetField returns the child in the first of fields that has one.
func (n *Node) GetField(fields ...string) *Node {
	for _, field := range fields {
		for c := range n.IterField(field) {
			return c
		}
	}
	return nil
}

// FindChild returns the first named or anonymous child of one of types.
func (n *Node) FindChild(types ...string) *Node {
	if n == nil {
		return nil
	}
	for c := n.First; c != nil; c = c.Next {
		if c.Is(types...) {
			return c
		}
	}
	return nil
}

// GetFirstNamed returns the first of Children, or nil.
func (n *Node) GetFirstNamed() *Node {
	for c := range n.Children() {
		return c
	}
	return nil
}

// GetLastNamed returns the last of Children, or nil.
func (n *Node) GetLastNamed() (last *Node) {
	for c := range n.Children() {
		last = c
	}
	return last
}

// FindNamedSuccessor returns the named child that follows a child of typeName, such as the value after "=".
func (n *Node) FindNamedSuccessor(typeName string) *Node {
	marker := n.FindChild(typeName)
	if marker == nil {
		return nil
	}
	c := marker.Next
	for c != nil && !c.Named {
		c = c.Next
	}
	return c
}

// GetParent returns the parent of n, or nil.
func (n *Node) GetParent() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// SetClaim sets the claim of n, unless n is nil.
func (n *Node) SetClaim(c Claim) {
	if n != nil {
		n.Claim = c
	}
}

// Extent is the half-open range of positions [start, end).
type Extent struct {
	Start, End int32
}

// Contains reports whether position is in x.
func (x Extent) Contains(position int32) bool { return x.Start <= position && position < x.End }

// IsEmpty reports whether x contains no position.
func (x Extent) IsEmpty() bool { return x.End <= x.Start }

// GetExtentOrZero returns the extent of n, or the zero extent if n is nil.
func GetExtentOrZero(n *Node) Extent {
	if n == nil {
		return Extent{}
	}
	return n.GetExtent()
}

// FindSuccessor returns the node after n in a preorder traversal of root, or nil.
func (n *Node) FindSuccessor(root *Node) *Node {
	if n.First != nil {
		return n.First
	}
	return n.SkipSubtree(root)
}

// SkipSubtree is like FindSuccessor, but skips the descendants of n.
func (n *Node) SkipSubtree(root *Node) *Node {
	for ; n != root; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// SetChildren replaces the children of n.
func (n *Node) SetChildren(children []*Node) {
	n.First = nil
	for _, child := range slices.Backward(children) {
		child.Parent = n
		child.Next = n.First
		n.First = child
	}
}
