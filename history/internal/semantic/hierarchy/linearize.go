package hierarchy

import "slices"

// Graph is the supertype relation on a caller's types T. It may have cycles.
type Graph[T any, K comparable] struct {
	Rules Rules
	// GetKey returns the identity of typ, ignoring type arguments. A type with the zero key is distinct from all
	// others, and must not be its own ancestor.
	GetKey func(typ T) K
	// ListSupertypes returns the direct supertypes of typ in declaration order, in a slice that the graph may modify.
	ListSupertypes func(typ T) []Ancestor[T]
	// ExceedsLimit, if set, is called before each type is visited, with the number of keys so far. If it returns true,
	// the zero T, which must be opaque, replaces that type and its ancestors.
	ExceedsLimit func(keyCount int) bool
}

// Linearize returns root, then the ancestors that member lookup searches, each once and in that order.
func (g Graph[T, K]) Linearize(root T) []Ancestor[T] { return g.walk(root, false) }

// ListAncestors is Linearize for subtype tests: it includes the ancestors that member lookup skips.
func (g Graph[T, K]) ListAncestors(root T) []Ancestor[T] { return g.walk(root, true) }

// walker performs a right-to-left depth-first search. The reverse of its postorder has the order depthFirst.
type walker[T any, K comparable] struct {
	Graph[T, K]
	includesSkipped bool
	visits          map[visitKey[K]]visit
	postorder       []Ancestor[T]
	// supertypeIndexes lists, for the order c3, the direct supertypes of each element of postorder.
	supertypeIndexes [][]int
	hasRepeatedType  bool
}

type visitKey[K comparable] struct {
	key          K
	isUnderlying bool
}

// visit is the depth of a type, and for the order c3 its index in the postorder, once it has one.
type visit struct{ depth, index int }

const inProgress = -1

// typicalLength is the initial capacity of a linearization. T may be large, so growing the slice is costly.
const typicalLength = 3

func (g Graph[T, K]) walk(root T, includesSkipped bool) []Ancestor[T] {
	w := walker[T, K]{Graph: g, includesSkipped: includesSkipped, visits: map[visitKey[K]]visit{}}
	w.postorder = make([]Ancestor[T], 0, typicalLength)
	w.visitType(Ancestor[T]{Type: root})
	if g.Rules.order == c3 && w.hasRepeatedType {
		if ancestors, isConsistent := w.linearizeC3(); isConsistent {
			return ancestors
		}
	}
	ancestors := w.postorder
	slices.Reverse(ancestors)
	if g.Rules.order != shallowestFirst {
		return ancestors
	}
	slices.SortStableFunc(ancestors, func(a, b Ancestor[T]) int { return a.Depth - b.Depth })
	return slices.DeleteFunc(ancestors, func(a Ancestor[T]) bool {
		shallowest, isVisited := w.visits[visitKey[K]{g.GetKey(a.Type), a.IsUnderlying}]
		return isVisited && shallowest.depth < a.Depth
	})
}

// visitType adds a and its ancestors to the postorder. For the order c3, it returns the index of a, or inProgress
// if a closes a cycle.
func (w *walker[T, K]) visitType(a Ancestor[T]) int {
	key := visitKey[K]{w.GetKey(a.Type), a.IsUnderlying}
	if earlier, isVisited := w.visits[key]; isVisited {
		w.hasRepeatedType = true
		if w.Rules.order != shallowestFirst || earlier.depth <= a.Depth {
			return earlier.index
		}
	}
	if w.ExceedsLimit != nil && w.ExceedsLimit(len(w.visits)) {
		return w.appendAncestor(Ancestor[T]{Depth: a.Depth}, nil)
	}
	hasKey := key.key != *new(K)
	if hasKey {
		w.visits[key] = visit{a.Depth, inProgress}
	}
	supertypes := w.ListSupertypes(a.Type)
	slices.SortStableFunc(supertypes, func(x, y Ancestor[T]) int { return w.getRank(&x) - w.getRank(&y) })
	var indexes []int
	for _, supertype := range slices.Backward(supertypes) {
		if supertype.isSkipped && !w.includesSkipped {
			continue
		}
		supertype.Depth = a.Depth
		if !supertype.IsUnderlying {
			supertype.Depth++
		}
		supertype.CannotHide = supertype.CannotHide || a.CannotHide
		supertype.providesNoMembers = supertype.providesNoMembers || a.providesNoMembers
		if index := w.visitType(supertype); w.Rules.order == c3 && index != inProgress {
			indexes = slices.Insert(indexes, 0, index)
		}
	}
	index := w.appendAncestor(a, indexes)
	if hasKey && w.Rules.order == c3 {
		w.visits[key] = visit{a.Depth, index}
	}
	return index
}

func (w *walker[T, K]) appendAncestor(a Ancestor[T], supertypeIndexes []int) int {
	w.postorder = append(w.postorder, a)
	if w.Rules.order == c3 {
		w.supertypeIndexes = append(w.supertypeIndexes, supertypeIndexes)
	}
	return len(w.postorder) - 1
}

// getRank returns the sort key of supertype among the direct supertypes of one type.
func (w *walker[T, K]) getRank(supertype *Ancestor[T]) int {
	switch {
	case w.Rules.searchesMixinsFirst && supertype.isMixin:
		return -1
	case w.Rules.searchesClassesFirst && supertype.CannotHide:
		return 1
	}
	return 0
}

// linearizeC3 returns the C3 linearization of the root. isConsistent is false if it has none.
func (w *walker[T, K]) linearizeC3() (ancestors []Ancestor[T], isConsistent bool) {
	linearizations := make([][]int, len(w.postorder))
	for n, direct := range w.supertypeIndexes {
		lists := [][]int{{n}}
		for _, index := range direct {
			lists = append(lists, linearizations[index])
		}
		if linearizations[n], isConsistent = mergeC3(append(lists, direct), n+1); !isConsistent {
			return nil, false
		}
	}
	for _, index := range linearizations[len(linearizations)-1] {
		ancestors = append(ancestors, w.postorder[index])
	}
	return ancestors, true
}

// mergeC3 merges lists of indexes below indexCount, by repeatedly taking the first head that is in no list's tail.
func mergeC3(lists [][]int, indexCount int) (merged []int, isConsistent bool) {
	isEmpty := func(list []int) bool { return len(list) == 0 }
	lists = slices.DeleteFunc(lists, isEmpty)
	tailCounts := make([]int, indexCount)
	for _, list := range lists {
		for _, index := range list[1:] {
			tailCounts[index]++
		}
	}
	for len(lists) > 0 {
		first := slices.IndexFunc(lists, func(list []int) bool { return tailCounts[list[0]] == 0 })
		if first < 0 {
			return nil, false
		}
		head := lists[first][0]
		merged = append(merged, head)
		for n, list := range lists {
			if list[0] != head {
				continue
			}
			if lists[n] = list[1:]; len(list) > 1 {
				tailCounts[list[1]]--
			}
		}
		lists = slices.DeleteFunc(lists, isEmpty)
	}
	return merged, true
}
