package diff

// Greedy matching
//
// Given a score for each old and new element of a group, the two with the highest score are paired, then the highest
// two of the rest, and so on. On equal scores, the earlier elements win.
//
// Sorting all scores would need quadratic memory. A nearest-neighbor chain gives the same pairs: go from any element to
// its best match, from there to that one's best match, and so on. Scores only increase along the chain, so it ends at
// two elements that are each other's best match. Pair them, and continue from the element before them.
//
//	old 1 --0.9--> new 2 --1.4--> old 3 <--1.7--> new 4
//
// Here old 3 and new 4 are paired, and new 2 searches again. The algorithm is symmetric.

// maxComparisons is the maximum product of old and new counts that is compared exhaustively: about 11,500 of each. That
// suffices for a keyword over years of a large project, and limits one group to a few seconds.
const maxComparisons = 1 << 27

// noScore is less than any score.
const noScore = -1.0

// scorer scores the elements at oldIndex and newIndex of a group's two lists. It returns noScore if they must not be
// paired, and may also do so if the score cannot exceed bestScore.
type scorer func(oldIndex, newIndex int, bestScore float64) float64

// isTooLarge reports whether pairBest compares only part of the group.
func (g group) isTooLarge() bool {
	return int64(len(g.before))*int64(len(g.after)) > maxComparisons
}

// pairBest greedily pairs the unmatched elements of g, highest score first.
func (m matching) pairBest(g group, score scorer) {
	var chain []int // alternating old and new indexes
	for start, old := range g.before {
		if m.newByOld[old] == None {
			chain = append(chain, start)
		}
		for len(chain) > 0 {
			last := len(chain) - 1
			isAtOld := last%2 == 0
			best := m.findBestMatch(g, chain[last], isAtOld, score)
			switch {
			case best == None:
				chain = chain[:last]
			case last == 0 || best != chain[last-1]:
				chain = append(chain, best)
			case isAtOld:
				m.pair(g.before[chain[last]], g.after[best])
				chain = chain[:last-1]
			default:
				m.pair(g.before[best], g.after[chain[last]])
				chain = chain[:last-1]
			}
		}
	}
}

// findBestMatch returns the index of the unmatched element that scores highest with the one at index, or None.
func (m matching) findBestMatch(g group, index int, isOld bool, score scorer) int {
	sameSide, others := g.after, g.before
	matches := m.newByOld // of the others
	if isOld {
		sameSide, others = g.before, g.after
		matches = m.oldByNew
	}
	compared := span{end: len(others)}
	if g.isTooLarge() {
		compared = computeBand(index, len(sameSide), len(others))
	}
	best, bestScore := None, noScore
	for other := compared.start; other < compared.end; other++ {
		if matches[others[other]] != None {
			continue
		}
		oldIndex, newIndex := other, index
		if isOld {
			oldIndex, newIndex = index, other
		}
		if s := score(oldIndex, newIndex, bestScore); s > bestScore {
			best, bestScore = other, s
		}
	}
	return best
}

// computeBand returns the indexes on the other side at about the same relative position as index. All bands of a group
// total about maxComparisons. Membership is symmetric, since in both directions it reduces to:
//
//	|(2*index+1)*otherCount - (2*other+1)*ownCount| <= maxComparisons
func computeBand(index, ownCount, otherCount int) span {
	middle := int64(2*index+1)*int64(otherCount) - int64(ownCount)
	step := 2 * int64(ownCount)
	first := (max(0, middle-maxComparisons) + step - 1) / step
	last := (middle + maxComparisons) / step
	return span{start: int(first), end: int(min(last+1, int64(otherCount)))}
}
