package diff

// Runs of similar calls
//
// When one call is edited, the unchanged surrounding words identify it. When ten consecutive calls are edited, the
// context of each is the other nine, which also changed:
//
//	lock();          lock();
//	put(a, b);       put(x, y);
//	put(a, b);       put(x, y);      and eight more
//	unlock();        unlock();
//
// So such a run is scored as one call, by the words that surround the whole run: here "lock" and "unlock". If that
// score reaches the threshold, its calls are paired. This never pairs across hunks or functions, and never pairs a call
// that is dissimilar to the rest of its run.

import "slices"

const (
	// maxRunStep is the maximum distance in lines between consecutive calls of a run. Calls that are further apart have
	// enough context to be scored individually.
	maxRunStep = 12
	// minRunLength is the minimum number of calls that can affect each other's context.
	minRunLength = 2
	// minRepeatedFraction is the fraction of a call's features that other calls must repeat. Each word at its position
	// is a feature, as is the word count. So put(a) resembles put(b), but put(a, b) not put(c, d).
	minRepeatedFraction = 0.5
)

// run is two or more nearby unmatched occurrences of one symbol, on one side.
type run struct {
	// context contains the distinct words around the first and last calls, excluding the calls' own words.
	context []uint64
}

// pairRuns pairs what pairSimilar left unmatched in runs that were edited in place, and orders their pairs.
func (p *occurrencePairing) pairRuns(candidates group) {
	if min(len(candidates.before), len(candidates.after)) < minRunLength {
		return
	}
	findRuns(p.before, candidates.before)
	findRuns(p.after, candidates.after)
	type location struct {
		symbol, path, function, container string
		hunk                              int
	}
	getLocation := func(o *occurrence) (location, bool) {
		key := location{symbol: o.Symbol, path: o.path, function: o.Function, container: o.Container, hunk: o.hunk}
		return key, o.run != nil
	}
	for _, g := range splitByKey(candidates, p.before, p.after, getLocation) {
		before, after := &p.before[g.before[0]], &p.after[g.after[0]]
		oldProfile := newProfile(before, before.run.context)
		newProfile := newProfile(after, after.run.context)
		if oldProfile.computeScore(&newProfile) < minHeuristicScore {
			continue
		}
		// A long hunk may contain other runs, to which that score does not apply.
		g.before = slices.DeleteFunc(g.before, func(n int) bool { return p.before[n].run != before.run })
		g.after = slices.DeleteFunc(g.after, func(n int) bool { return p.after[n].run != after.run })
		p.pairAll(p.matching.filterUnmatched(g))
		p.reorderPairs(g)
	}
}

// findRuns sets the run field of each of candidates that belongs to a run. They are indexes into all.
func findRuns(all []occurrence, candidates []int) {
	open := map[string][]*occurrence{} // the latest group of nearby calls of each symbol
	for _, n := range candidates {
		o := &all[n]
		if o.hunk == noHunk {
			continue
		}
		calls := open[o.Symbol]
		if len(calls) > 0 && !o.continuesRun(calls[len(calls)-1]) {
			markRun(calls)
			calls = calls[:0]
		}
		open[o.Symbol] = append(calls, o)
	}
	for _, calls := range open {
		markRun(calls)
	}
}

func (o *occurrence) continuesRun(previous *occurrence) bool {
	return o.path == previous.path && o.Line-previous.Line <= maxRunStep
}

// markRun creates a run from those of the nearby calls that are similar to the others.
func markRun(calls []*occurrence) {
	if len(calls) < minRunLength {
		return
	}
	calls = filterSimilarCalls(calls)
	if len(calls) < minRunLength {
		return
	}
	isCallWord := map[uint64]bool{}
	for _, o := range calls {
		for _, word := range o.Near {
			isCallWord[word] = true
		}
	}
	context := slices.Concat(calls[0].Wide, calls[len(calls)-1].Wide)
	context = slices.DeleteFunc(context, func(word uint64) bool { return isCallWord[word] })
	slices.Sort(context)
	r := &run{context: slices.Compact(context)}
	for _, o := range calls {
		o.run = r
	}
}

// filterSimilarCalls returns the calls that share enough features with the other calls.
func filterSimilarCalls(calls []*occurrence) (similar []*occurrence) {
	countByLength := map[int]int{}
	countBySlot := map[slot]int{}
	for _, o := range calls {
		countByLength[len(o.Near)]++
		for n := range o.Near {
			countBySlot[o.getStartSlot(n)]++
			countBySlot[o.getEndSlot(n)]++
		}
	}
	for _, o := range calls {
		featureCount := 1 + len(o.Near) // its length, and each word
		repeated := 0
		if countByLength[len(o.Near)] > 1 {
			repeated++
		}
		for n := range o.Near {
			if countBySlot[o.getStartSlot(n)] > 1 || countBySlot[o.getEndSlot(n)] > 1 {
				repeated++
			}
		}
		if float64(repeated) >= minRepeatedFraction*float64(featureCount) {
			similar = append(similar, o)
		}
	}
	return similar
}

// slot is a Near word and its position in a call: 0, 1... from the start, or -1, -2... from the end. The position is
// needed because two occurrences in one statement have the same words.
type slot struct {
	word     uint64
	position int
}

func (o *occurrence) getStartSlot(n int) slot { return slot{word: o.Near[n], position: n} }

func (o *occurrence) getEndSlot(n int) slot { return slot{word: o.Near[n], position: n - len(o.Near)} }

// reorderPairs pairs the elements that are matched within g again, in order, unless the current pairs share more Near
// words.
func (p *occurrencePairing) reorderPairs(g group) {
	var paired group // before[n] is the match of after[n]
	for _, after := range g.after {
		before := p.matching.oldByNew[after]
		if _, isWithin := slices.BinarySearch(g.before, before); isWithin {
			paired.before = append(paired.before, before)
			paired.after = append(paired.after, after)
		}
	}
	if slices.IsSorted(paired.before) {
		return
	}
	inOrder := group{before: slices.Sorted(slices.Values(paired.before)), after: paired.after}
	if p.countSharedNear(inOrder) >= p.countSharedNear(paired) {
		p.matching.pairInOrder(inOrder)
	}
}

// countSharedNear sums the Near words that the nth old occurrence of g shares with the nth new one.
func (p *occurrencePairing) countSharedNear(g group) (count int) {
	for n, old := range g.before {
		count += countShared(cloneSorted(p.before[old].Near), cloneSorted(p.after[g.after[n]].Near))
	}
	return count
}
