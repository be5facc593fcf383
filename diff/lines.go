package diff

// Pairing lines
//
// This is patience diff. It prefers rare lines to common ones, which keeps a function's closing brace with that
// function. For a range of old lines and a range of new lines:
//
//  1. Pair the common prefix and the common suffix.
//  2. Find the lines that occur exactly once on each side, and pair their longest common
//     subsequence. These are the anchors. Recurse into the range between each two.
//  3. If there is no such line, pair as many lines as possible (shortest.go).
//
// Here "a" is paired in step 1, and "c" is an anchor. That leaves "b }" against "x }",
// where step 1 pairs the braces, and "} }" against "y } z", which takes step 3.
//
//	old:  a  b  }  c     }     }
//	      |     |  |     |
//	new:  a  x  }  c  y  }  z
//
// Beyond either limit below, the diff may not be minimal, and the range is reported as truncated. The paired lines are
// still equal, and in order.

import "slices"

const (
	// maxDepth limits the recursion on anchors. Each level costs a pass over its lines, so a file crafted to yield one
	// anchor per pass would take quadratic time.
	maxDepth = 32
	// maxSteps limits the time and memory of step 3. It allows about 2,900 added and removed lines in one range,
	// counting only lines that occur on both sides.
	maxSteps = 1 << 22
)

// PairLines returns, for each line of after, the index of its match in before, or None. Lines are given as hashes.
// Pairs preserve order.
//
// Lines that occur once on each side are paired first, as in patience diff, which keeps a function's lines with that
// function.
func PairLines(before, after []uint64) []int {
	return diffLines(before, after).oldByNew
}

// span is the half-open range of 0-based lines from start to end.
type span struct{ start, end int }

func (s span) Len() int { return s.end - s.start }

// rangePair is a range of old lines and the range of new lines that replaces it.
type rangePair struct{ before, after span }

func (s rangePair) hasBothSides() bool { return s.before.Len() > 0 && s.after.Len() > 0 }

type linePair struct{ before, after int }

type linePairing struct {
	before, after []uint64
	oldByNew      []int       // the match of each new line
	truncations   []rangePair // where a limit was reached
}

func diffLines(before, after []uint64) linePairing {
	p := linePairing{before: before, after: after, oldByNew: slices.Repeat([]int{None}, len(after))}
	p.pairRange(rangePair{before: span{end: len(before)}, after: span{end: len(after)}}, 0)
	return p
}

// diffLinesSymmetric returns the same pairs if before and after are swapped.
//
// When "a b" becomes "b a", either line may be kept, and the choice of diffLines depends on the argument order. So the
// versions are ordered by content. PairLines does not do this, because its result would then depend on the hash values,
// which a caller may seed randomly.
func diffLinesSymmetric(before, after []uint64) linePairing {
	isInOrder := len(before) < len(after)
	if len(before) == len(after) {
		isInOrder = slices.Compare(before, after) <= 0
	}
	if isInOrder {
		return diffLines(before, after)
	}
	reversed := diffLines(after, before)
	p := linePairing{before: before, after: after, oldByNew: slices.Repeat([]int{None}, len(after))}
	for oldLine, newLine := range reversed.oldByNew {
		if newLine != None {
			p.oldByNew[newLine] = oldLine
		}
	}
	for _, truncation := range reversed.truncations {
		p.truncations = append(p.truncations, rangePair{before: truncation.after, after: truncation.before})
	}
	return p
}

func (p *linePairing) pairRange(s rangePair, depth int) {
	s = p.pairEqualEnds(s)
	if !s.hasBothSides() {
		return
	}
	if depth == maxDepth {
		p.truncations = append(p.truncations, s)
		return
	}
	before := p.before[s.before.start:s.before.end]
	after := p.after[s.after.start:s.after.end]
	if anchors := findUniqueAnchors(before, after); len(anchors) > 0 {
		p.pairAnchors(anchors, s, depth)
		return
	}
	pairs, isShortest := findShortestDiff(before, after)
	if !isShortest {
		p.truncations = append(p.truncations, s)
		p.pairAnchors(pairs, s, depth)
		return
	}
	for _, pair := range pairs {
		p.oldByNew[s.after.start+pair.after] = s.before.start + pair.before
	}
}

// pairEqualEnds pairs the common prefix and suffix of s, and returns the remainder.
func (p *linePairing) pairEqualEnds(s rangePair) rangePair {
	for s.hasBothSides() && p.before[s.before.start] == p.after[s.after.start] {
		p.oldByNew[s.after.start] = s.before.start
		s.before.start++
		s.after.start++
	}
	for s.hasBothSides() && p.before[s.before.end-1] == p.after[s.after.end-1] {
		s.before.end--
		s.after.end--
		p.oldByNew[s.after.end] = s.before.end
	}
	return s
}

// pairAnchors pairs anchors, which are relative to the start of s, and then the ranges between them.
func (p *linePairing) pairAnchors(anchors []linePair, s rangePair, depth int) {
	rest := s
	for _, anchor := range anchors {
		preceding := rest
		preceding.before.end = s.before.start + anchor.before
		preceding.after.end = s.after.start + anchor.after
		if preceding.hasBothSides() {
			p.pairRange(preceding, depth+1)
		}
		p.oldByNew[preceding.after.end] = preceding.before.end
		rest.before.start = preceding.before.end + 1
		rest.after.start = preceding.after.end + 1
	}
	p.pairRange(rest, depth+1)
}
