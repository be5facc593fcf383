package revwalk

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/index"
)

// routedItem is an item with the index of the predecessor that was taken at each fork on the way to it.
type routedItem[T any] struct {
	item  T
	route []int
}

// Follow is the walk of a single item, start, that may fork at a merge. visit returns the predecessors of an item,
// which must be at older commits, in parent order. identify returns the commit of an item and its key in that commit.
//
// Each distinct item is visited once. If the forks lead to several items of one commit, the one nearest to the first
// parents is visited last, so its result overwrites the others in a map that is keyed by commit.
func Follow[T any, K comparable](
	ctx context.Context, start T, identify func(T) (index.CommitID, K), visit func(T) ([]T, error),
) error {
	var queue Queue[[]routedItem[T]]
	enqueue := func(item T, route []int) {
		commit, _ := identify(item)
		items, _ := queue.Add(Node{Commit: commit})
		*items = append(*items, routedItem[T]{item: item, route: route})
	}
	enqueue(start, nil)
	return queue.Drain(ctx, func(_ Node, items *[]routedItem[T]) error {
		slices.SortFunc(*items, func(a, b routedItem[T]) int { return slices.Compare(b.route, a.route) })
		isVisited := map[K]bool{}
		for _, current := range *items {
			_, key := identify(current.item)
			if isVisited[key] {
				continue
			}
			isVisited[key] = true
			predecessors, err := visit(current.item)
			if err != nil {
				return err
			}
			for n, predecessor := range predecessors {
				route := current.route
				if len(predecessors) > 1 {
					route = append(slices.Clip(route), n)
				}
				enqueue(predecessor, route)
			}
		}
		return nil
	})
}
