package xdiff

// The search is the linear-space one of Myers' "An O(ND) Difference Algorithm and Its Variations".
//
// A point is a count of old lines and a count of new lines; its diagonal is their difference. The forward frontier
// starts at the top of both versions and the backward one at the bottom. In each round a frontier spends one more
// edit on each diagonal, and then skips all equal lines. Where the frontiers meet, the problem is split in two.
// After maxCost rounds it is split at the furthest point instead, which sacrifices minimality to bound the time.

import "math"

// minMaxCost is the lower bound of maxCost.
const minMaxCost = 256

// sequence is the lines of one version that take part in the search.
type sequence struct {
	hashes    []uint64
	lines     []int
	isChanged []bool // by line
}

func (s sequence) markChanged(from, to int) {
	for _, line := range s.lines[from:to] {
		s.isChanged[line] = true
	}
}

type point struct{ before, after int }

func (p point) diagonal() int { return p.before - p.after }
func (p point) sum() int      { return p.before + p.after }

// box is a subproblem. If isMinimal is set, its search ignores maxCost.
type box struct {
	top, bottom point
	isMinimal   bool
}

// frontier stores the furthest old line reached on every other diagonal from low to high.
type frontier struct {
	furthest  []int
	zeroIndex int // the index of diagonal 0
	low, high int
	// sentinel is a value that is worse than any reachable line.
	sentinel int
}

func (f *frontier) get(diagonal int) int { return f.furthest[f.zeroIndex+diagonal] }
func (f *frontier) set(p point)          { f.furthest[f.zeroIndex+p.diagonal()] = p.before }

func (f *frontier) reset(p point) {
	f.low, f.high = p.diagonal(), p.diagonal()
	f.set(p)
}

// containsDiagonal reports whether the frontier visited diagonal in its latest round.
func (f *frontier) containsDiagonal(diagonal int) bool {
	return f.low <= diagonal && diagonal <= f.high && (diagonal-f.low)%2 == 0
}

// widen advances to the next round's diagonals, which stay within b.
func (f *frontier) extendDiagonals(b box) {
	if f.low > b.top.before-b.bottom.after {
		f.low--
		f.furthest[f.zeroIndex+f.low-1] = f.sentinel
	} else {
		f.low++
	}
	if f.high < b.bottom.before-b.top.after {
		f.high++
		f.furthest[f.zeroIndex+f.high+1] = f.sentinel
	} else {
		f.high--
	}
}

type searcher struct {
	before, after     sequence
	forward, backward frontier
	maxCost           int
}

// search marks the unmatched lines as changed.
func search(before, after sequence) {
	end := point{before: len(before.hashes), after: len(after.hashes)}
	diagonals := end.sum() + 3 // with one beyond each edge
	s := searcher{
		before:   before,
		after:    after,
		forward:  frontier{furthest: make([]int, diagonals), zeroIndex: end.after + 1, sentinel: -1},
		backward: frontier{furthest: make([]int, diagonals), zeroIndex: end.after + 1, sentinel: math.MaxInt},
		maxCost:  max(approximateSqrt(diagonals), minMaxCost),
	}
	s.compareBox(box{bottom: end})
}

func (s *searcher) compareBox(b box) {
	b.top = s.skipEqualForward(b.top, b)
	b.bottom = s.skipEqualBackward(b.bottom, b)
	if b.top.before == b.bottom.before || b.top.after == b.bottom.after {
		s.before.markChanged(b.top.before, b.bottom.before)
		s.after.markChanged(b.top.after, b.bottom.after)
		return
	}
	upper, lower := s.split(b)
	s.compareBox(upper)
	s.compareBox(lower)
}

func (s *searcher) skipEqualForward(p point, b box) point {
	for p.before < b.bottom.before && p.after < b.bottom.after && s.before.hashes[p.before] == s.after.hashes[p.after] {
		p.before++
		p.after++
	}
	return p
}

func (s *searcher) skipEqualBackward(p point, b box) point {
	for p.before > b.top.before && p.after > b.top.after && s.before.hashes[p.before-1] == s.after.hashes[p.after-1] {
		p.before--
		p.after--
	}
	return p
}

func (s *searcher) split(b box) (upper, lower box) {
	s.forward.reset(b.top)
	s.backward.reset(b.bottom)
	for round := 1; b.isMinimal || round <= s.maxCost; round++ {
		midpoint, overlaps := s.advanceForward(b)
		if !overlaps {
			midpoint, overlaps = s.advanceBackward(b)
		}
		if overlaps {
			return box{top: b.top, bottom: midpoint, isMinimal: true},
				box{top: midpoint, bottom: b.bottom, isMinimal: true}
		}
	}
	forward, backward := s.findFurthestForward(b), s.findFurthestBackward(b)
	if forward.sum()-b.top.sum() > b.bottom.sum()-backward.sum() {
		return box{top: b.top, bottom: forward, isMinimal: true}, box{top: forward, bottom: b.bottom}
	}
	return box{top: b.top, bottom: backward}, box{top: backward, bottom: b.bottom, isMinimal: true}
}

func (s *searcher) advanceForward(b box) (midpoint point, overlaps bool) {
	s.forward.extendDiagonals(b)
	for d := s.forward.high; d >= s.forward.low; d -= 2 {
		old := max(s.forward.get(d-1)+1, s.forward.get(d+1))
		p := s.skipEqualForward(point{before: old, after: old - d}, b)
		s.forward.set(p)
		if s.backward.containsDiagonal(d) && s.backward.get(d) <= p.before {
			return p, true
		}
	}
	return point{}, false
}

func (s *searcher) advanceBackward(b box) (midpoint point, overlaps bool) {
	s.backward.extendDiagonals(b)
	for d := s.backward.high; d >= s.backward.low; d -= 2 {
		old := min(s.backward.get(d-1), s.backward.get(d+1)-1)
		p := s.skipEqualBackward(point{before: old, after: old - d}, b)
		s.backward.set(p)
		if s.forward.containsDiagonal(d) && p.before <= s.forward.get(d) {
			return p, true
		}
	}
	return point{}, false
}

func (s *searcher) findFurthestForward(b box) point {
	best := b.top
	for d := s.forward.high; d >= s.forward.low; d -= 2 {
		old := min(s.forward.get(d), b.bottom.before, b.bottom.after+d)
		if p := (point{before: old, after: old - d}); p.sum() > best.sum() {
			best = p
		}
	}
	return best
}

func (s *searcher) findFurthestBackward(b box) point {
	best := b.bottom
	for d := s.backward.high; d >= s.backward.low; d -= 2 {
		old := max(s.backward.get(d), b.top.before, b.top.after+d)
		if p := (point{before: old, after: old - d}); p.sum() < best.sum() {
			best = p
		}
	}
	return best
}
