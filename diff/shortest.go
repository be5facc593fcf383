package diff

import "slices"

// findShortestDiff pairs as many lines as possible in order. If that exceeds maxSteps, it may pair fewer, and
// isShortest is then false.
func findShortestDiff(before, after []uint64) (pairs []linePair, isShortest bool) {
	copies := pairCopies(before, after)
	if len(copies) == 0 {
		return nil, true
	}
	// "b b b" to "c b c" has three shortest diffs. Prefer the one with the middle line, which shows in-place edits.
	if pairs := pairUnmoved(before, after); len(pairs) == len(copies) {
		return pairs, true
	}
	if pairs, ok := runMyersOnSharedLines(before, after, copies); ok {
		return pairs, true
	}
	pairs = findLongestIncreasing(copies)
	return pairs, len(pairs) == len(copies)
}

// pairUnmoved pairs the equal lines at equal indexes, if before and after have the same length.
func pairUnmoved(before, after []uint64) (pairs []linePair) {
	if len(before) != len(after) {
		return nil
	}
	for line := range before {
		if before[line] == after[line] {
			pairs = append(pairs, linePair{before: line, after: line})
		}
	}
	return pairs
}

// runMyersOnSharedLines omits the lines that occur on only one side. They cannot be matched, and in a rewritten file
// they are nearly all of the edits, which determine the cost of the search.
func runMyersOnSharedLines(before, after []uint64, copies []linePair) (pairs []linePair, ok bool) {
	isShared := map[uint64]bool{}
	for _, pair := range copies {
		isShared[before[pair.before]] = true
	}
	filterShared := func(all []uint64) (hashes []uint64, lines []int) {
		for line, hash := range all {
			if isShared[hash] {
				hashes = append(hashes, hash)
				lines = append(lines, line)
			}
		}
		return hashes, lines
	}
	oldHashes, oldLines := filterShared(before)
	newHashes, newLines := filterShared(after)
	pairs, ok = runMyers(oldHashes, newHashes)
	for n, pair := range pairs {
		pairs[n] = linePair{before: oldLines[pair.before], after: newLines[pair.after]}
	}
	return pairs, ok
}

// runMyers implements Myers' diff algorithm. A path removes an old line or adds a new one, which is an edit, and then
// skips all following equal lines. Paths of 0, 1, 2... edits are tried until one reaches both ends. It returns false if
// none does within maxSteps.
func runMyers(before, after []uint64) (pairs []linePair, ok bool) {
	var paths myersPaths
	for edits, steps := 0, 0; steps < maxSteps; edits++ {
		paths = append(paths, make([]int32, edits+1))
		for removals := range edits + 1 {
			start, _ := paths.findLastEdit(edits, removals)
			end := start
			for end.before < len(before) && end.after < len(after) && before[end.before] == after[end.after] {
				end.before++
				end.after++
			}
			paths[edits][removals] = int32(end.before)
			if end.before == len(before) && end.after == len(after) {
				return paths.backtrack(edits, removals), true
			}
			steps += 1 + end.before - start.before
		}
	}
	return nil, false
}

// myersPaths contains the furthest old line that a path reaches, indexed by edit count and removal count.
type myersPaths [][]int32

// findLastEdit returns the position of the best such path just after its last edit, and its removal count before that
// edit.
func (paths myersPaths) findLastEdit(edits, removals int) (position linePair, removalsBefore int) {
	if edits == 0 {
		return linePair{}, 0
	}
	shorter := paths[edits-1]
	additions := edits - removals
	endsInAddition := removals == 0 || additions > 0 && shorter[removals-1] < shorter[removals]
	if endsInAddition {
		position.before = int(shorter[removals])
		removalsBefore = removals
	} else {
		position.before = int(shorter[removals-1]) + 1
		removalsBefore = removals - 1
	}
	position.after = position.before + additions - removals
	return position, removalsBefore
}

// backtrack follows a path back from its end, and returns its pairs of equal lines, in order.
func (paths myersPaths) backtrack(edits, removals int) (pairs []linePair) {
	for ; edits >= 0; edits-- {
		start, removalsBefore := paths.findLastEdit(edits, removals)
		equalCount := int(paths[edits][removals]) - start.before
		for n := equalCount - 1; n >= 0; n-- {
			pairs = append(pairs, linePair{before: start.before + n, after: start.after + n})
		}
		removals = removalsBefore
	}
	slices.Reverse(pairs)
	return pairs
}
