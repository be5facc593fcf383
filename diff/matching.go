package diff

import "slices"

// matching contains the pairs found so far. Old and new elements are each indexed from 0.
type matching struct {
	newByOld []int // the match of each old element, or None
	oldByNew []int // the match of each new element, or None
}

func newMatching(oldCount, newCount int) matching {
	return matching{newByOld: slices.Repeat([]int{None}, oldCount), oldByNew: slices.Repeat([]int{None}, newCount)}
}

func (m matching) areUnmatched(before, after int) bool {
	return m.newByOld[before] == None && m.oldByNew[after] == None
}

func (m matching) pair(before, after int) {
	m.newByOld[before] = after
	m.oldByNew[after] = before
}

func (m matching) unpair(before, after int) {
	m.newByOld[before] = None
	m.oldByNew[after] = None
}

// group contains the ascending indexes of old and new elements that may be paired with each other.
type group struct{ before, after []int }

func (g group) hasBothSides() bool { return len(g.before) > 0 && len(g.after) > 0 }

// isSinglePair reports whether g has exactly one element on each side.
func (g group) isSinglePair() bool { return len(g.before) == 1 && len(g.after) == 1 }

func (m matching) getUnmatched() group {
	return group{before: listUnmatched(m.newByOld), after: listUnmatched(m.oldByNew)}
}

func listUnmatched(matches []int) (unmatched []int) {
	for n, match := range matches {
		if match == None {
			unmatched = append(unmatched, n)
		}
	}
	return unmatched
}

// filterUnmatched returns the unmatched elements of g.
func (m matching) filterUnmatched(g group) group {
	return group{
		before: slices.DeleteFunc(slices.Clone(g.before), func(before int) bool { return m.newByOld[before] != None }),
		after:  slices.DeleteFunc(slices.Clone(g.after), func(after int) bool { return m.oldByNew[after] != None }),
	}
}

// pairInOrder pairs the nth old element of g with the nth new one, until either side is exhausted.
func (m matching) pairInOrder(g group) {
	for n := range min(len(g.before), len(g.after)) {
		m.pair(g.before[n], g.after[n])
	}
}

// splitByKey splits whole into one group for each key that occurs on both sides. The indexes in whole refer to before
// and after. An element is omitted if getKey returns false.
func splitByKey[T any, K comparable](whole group, before, after []T, getKey func(*T) (K, bool)) (groups []group) {
	if !whole.hasBothSides() {
		return nil
	}
	groupByKey := map[K]int{}
	for _, n := range whole.before {
		key, ok := getKey(&before[n])
		if !ok {
			continue
		}
		g, isKnown := groupByKey[key]
		if !isKnown {
			g = len(groups)
			groupByKey[key] = g
			groups = append(groups, group{})
		}
		groups[g].before = append(groups[g].before, n)
	}
	for _, n := range whole.after {
		key, ok := getKey(&after[n])
		if !ok {
			continue
		}
		if g, isKnown := groupByKey[key]; isKnown {
			groups[g].after = append(groups[g].after, n)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return !g.hasBothSides() })
}
