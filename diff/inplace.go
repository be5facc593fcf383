package diff

import "slices"

// Most occurrences that are paired by score were only edited in place, and their match is unambiguous. Only the others
// are marked as heuristic. A pair is certain if all of these conditions hold:
//
//   - both are in the same hunk and function;
//   - all other occurrences of the symbol in the hunk are paired within it, in order;
//   - the statement kept enough of its words, as in put(a, b) to put(a, c), but not put(a, b) to put(x, y).

// minInPlaceOverlap is the fraction of the shorter statement's Near words that the other must contain.
const minInPlaceOverlap = 0.5

// findInPlaceEdits returns the new indexes of the pairs among candidates that are certain.
func (p *occurrencePairing) findInPlaceEdits(candidates group) (certain []int) {
	type location struct {
		symbol, path string
		hunk         int
	}
	getLocation := func(o *occurrence) (location, bool) {
		return location{symbol: o.Symbol, path: o.path, hunk: o.hunk}, o.hunk != noHunk
	}
	areMatched := func(before, after int) bool { return p.matching.oldByNew[after] == before }
	for _, g := range splitByKey(candidates, p.before, p.after, getLocation) {
		if !slices.EqualFunc(g.before, g.after, areMatched) {
			continue
		}
		for n, after := range g.after {
			if isMinorEdit(&p.before[g.before[n]], &p.after[after]) {
				certain = append(certain, after)
			}
		}
	}
	return certain
}

func isMinorEdit(before, after *occurrence) bool {
	sharedCount := countShared(cloneSorted(before.Near), cloneSorted(after.Near))
	minLength := min(len(before.Near), len(after.Near))
	return classifyPair(before, after) != Moved && float64(sharedCount) >= minInPlaceOverlap*float64(minLength)
}
