package xdiff

// A group of changed lines can slide down by one if its first line equals the line after it. These are equivalent:
//
//	  }            + }
//	+              +
//	+ void g() {   + void g() {
//	+ }              }
//
// A group is first slid both ways, to merge it with any group that it can reach. It then moves to the lowest position
// that aligns with changed lines of the other version. If there is none, git's indent heuristic places it,
// preferring boundaries at blank lines and at low indentation.

import "cmp"

// group is the possibly empty range of changed lines between two unchanged ones. Both versions have equally many.
type group struct {
	side       *side
	start, end int
}

func (g *group) size() int { return g.end - g.start }

func (g *group) extendDown() {
	for g.end < g.side.Count() && g.side.isChanged[g.end] {
		g.end++
	}
}

func (g *group) extendUp() {
	for g.start > 0 && g.side.isChanged[g.start-1] {
		g.start--
	}
}

func (g *group) moveNext() {
	g.start = g.end + 1
	g.end = g.start
	g.extendDown()
}

func (g *group) movePrevious() {
	g.end = g.start - 1
	g.start = g.end
	g.extendUp()
}

// slider is a group and the corresponding group of the other version.
type slider struct{ current, other group }

func (s *slider) canSlideUp() bool {
	return s.current.start > 0 && s.current.side.hashes[s.current.start-1] == s.current.side.hashes[s.current.end-1]
}

func (s *slider) canSlideDown() bool {
	return s.current.end < s.current.side.Count() &&
		s.current.side.hashes[s.current.start] == s.current.side.hashes[s.current.end]
}

func (s *slider) slideUp() {
	s.current.start--
	s.current.end--
	s.current.side.isChanged[s.current.start] = true
	s.current.side.isChanged[s.current.end] = false
	s.current.extendUp()
	s.other.movePrevious()
}

func (s *slider) slideDown() {
	s.current.side.isChanged[s.current.start] = false
	s.current.side.isChanged[s.current.end] = true
	s.current.start++
	s.current.extendDown()
	s.other.moveNext()
}

func slideGroups(current, other *side) {
	s := slider{current: group{side: current}, other: group{side: other}}
	s.current.extendDown()
	s.other.extendDown()
	for s.current.start < current.Count() {
		if s.current.size() > 0 {
			s.positionGroup()
		}
		s.current.moveNext()
		s.other.moveNext()
	}
}

func (s *slider) positionGroup() {
	var earliestEnd, alignedEnd int // alignedEnd is 0 if the group aligns with no change
	for size := 0; size != s.current.size(); {
		size = s.current.size()
		for s.canSlideUp() {
			s.slideUp()
		}
		earliestEnd = s.current.end
		alignedEnd = 0
		for {
			if s.other.size() > 0 {
				alignedEnd = s.current.end
			}
			if !s.canSlideDown() {
				break
			}
			s.slideDown()
		}
	}
	end := alignedEnd
	if end == 0 {
		end = s.current.findBestEnd(earliestEnd)
	}
	for s.current.end > end {
		s.slideUp()
	}
}

// Scan limits of the indent heuristic.
const (
	maxSlide  = 100
	maxBlanks = 20
	maxIndent = 200
	tabWidth  = 8
)

// Penalties for a group's position. A negative penalty favors it.
const (
	indentWeight      = 60 // for whichever of two positions has the more indented boundaries
	fileStartPenalty  = 1
	fileEndPenalty    = 21
	blankAbovePenalty = -30 // for each blank line
	blankBelowPenalty = -24

	// The line below a boundary starts a block's body (indent), continues it as "else" does (outdent), or ends it.
	indentPenalty, indentAtBlankPenalty = -4, 10
	outdentPenalty, dedentPenalty       = 24, 23
	dedentAtBlankPenalty                = 17
)

// findBestEnd returns the best end line, from earliest on, for a group that has slid all the way down.
func (g *group) findBestEnd(earliest int) int {
	earliest = max(earliest, g.end-g.size()-1, g.end-maxSlide)
	if earliest == g.end {
		return g.end
	}
	var best, bestIndent, bestPenalty int
	for end := earliest; end <= g.end; end++ {
		topIndent, topPenalty := g.side.scoreSplit(end - g.size())
		bottomIndent, bottomPenalty := g.side.scoreSplit(end)
		indent, penalty := topIndent+bottomIndent, topPenalty+bottomPenalty
		if end == earliest || indentWeight*cmp.Compare(indent, bestIndent)+penalty <= bestPenalty {
			best, bestIndent, bestPenalty = end, indent, penalty
		}
	}
	return best
}

// noIndent is the indentation of a blank line, and of what lies beyond the file.
const noIndent = -1

// scoreSplit scores a boundary just above line. The indent is that of the first nonblank line below it.
func (s *side) scoreSplit(line int) (indent, penalty int) {
	blanksAbove, above := s.findNonBlank(line-1, -1)
	blanksBelow, following := s.findNonBlank(line+1, 1)
	indent = noIndent
	if line < s.Count() {
		indent = measureIndent(s.Line(line))
	} else {
		penalty += fileEndPenalty
	}
	if line == 0 {
		penalty += fileStartPenalty
	}
	if indent == noIndent {
		indent = following
		blanksBelow++
	} else {
		blanksBelow = 0
	}
	penalty += blanksAbove*blankAbovePenalty + blanksBelow*blankBelowPenalty
	isAtBlank := blanksAbove+blanksBelow > 0
	switch {
	case indent == noIndent, above == noIndent, indent == above:
	case indent > above && isAtBlank:
		penalty += indentAtBlankPenalty
	case indent > above:
		penalty += indentPenalty
	case isAtBlank:
		penalty += dedentAtBlankPenalty
	case following > indent:
		penalty += outdentPenalty
	default:
		penalty += dedentPenalty
	}
	return indent, penalty
}

// findNonBlank scans from line in direction step, and returns the blank line count and the next indentation.
func (s *side) findNonBlank(line, step int) (blanks, indent int) {
	for ; line >= 0 && line < s.Count(); line += step {
		if indent := measureIndent(s.Line(line)); indent != noIndent {
			return blanks, indent
		}
		blanks++
		if blanks == maxBlanks {
			return blanks, 0
		}
	}
	return blanks, noIndent
}

func measureIndent(line []byte) int {
	width := 0
	for _, c := range line {
		switch c {
		case ' ':
			width++
		case '\t':
			width += tabWidth - width%tabWidth
		case '\r', '\n':
		default:
			return width
		}
		if width >= maxIndent {
			return maxIndent
		}
	}
	return noIndent
}
