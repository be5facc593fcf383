package tokenblame

// A line that the line diff leaves unmatched may still continue an old line. Two searches are tried.
//
// In place, the tokens of its hunk are matched with the tokens that the hunk replaced, which detects edits and
// rewrapping. For a move, a distinctive line at or near it is looked up among all removed lines, and the tokens around
// both are matched. The result that matches more of the line wins, if it matches enough.
//
//	old   n = read(fd, buf, size);              "len" is new. The other tokens continue,
//	new   n = read(fd, buf, size - len);        and the commit edited their line.

import (
	"bytes"
	"slices"
	"sort"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

const (
	// minMatchedFraction is the fraction of the shorter line, in token bytes, that two matching lines must share.
	minMatchedFraction = 0.6
	// maxWrapLines is the number of lines on each side of its main line that an old statement may span.
	maxWrapLines = 2
	// minDistinctiveLength is the length from which two equal lines count as a move rather than a coincidence.
	minDistinctiveLength = 16
	// moveRadius is the number of lines on each side of a distinctive line that are assumed to move with it.
	moveRadius = 6
	// maxCopies limits the removed copies of a distinctive line among which the best is chosen.
	maxCopies = 8
	// minRenamedUses is the number of uses that a word needs for its replacement to count as a rename.
	minRenamedUses = 2
)

// tokenDiff is some old and new tokens, paired.
type tokenDiff struct {
	before, after []Token
	matches       []int
}

func diffTokens(before, after []Token) *tokenDiff {
	return &tokenDiff{before: before, after: after, matches: diff.PairLines(ListHashes(before), ListHashes(after))}
}

// lineMatch is a new line and the old tokens that it continues.
type lineMatch struct {
	from    *changedRegion
	tokens  []Token
	matches []Token // an empty token means no match
	// matchedBytes is 0 if the line has no match.
	matchedBytes      int
	isEdited, isMoved bool
	// replacements maps the index of an unmatched word to the single old word between the same neighbors.
	replacements map[int]Token
}

// newLineMatch extracts the match of the new line from d.
func newLineMatch(d *tokenDiff, from, to *changedRegion, line int) lineMatch {
	findToken := func(offset int) int {
		return sort.Search(len(d.after), func(n int) bool { return d.after[n].Start >= offset })
	}
	first, end := findToken(to.starts[line]), findToken(to.starts[line+1])
	m := lineMatch{from: from, tokens: d.after[first:end], matches: make([]Token, end-first),
		replacements: map[int]Token{}}
	matches := slices.Clone(d.matches[first:end])
	mainLine := findMainLine(d, from, matches)
	hasWord := false
	for n, matched := range matches {
		if matched == diff.None || computeDistance(from.findLine(d.before[matched].Start), mainLine) > maxWrapLines {
			matches[n] = diff.None
			m.isEdited = true
			continue
		}
		m.matches[n] = d.before[matched]
		m.matchedBytes += m.tokens[n].Size()
		hasWord = hasWord || m.tokens[n].IsWord
	}
	if !hasWord && m.isEdited || m.matchedBytes == 0 {
		return lineMatch{}
	}
	oldLine := AppendTokens(nil, from.text, from.starts[mainLine], from.starts[mainLine+1])
	if float64(m.matchedBytes) < minMatchedFraction*float64(min(sumSizes(m.tokens), sumSizes(oldLine))) {
		return lineMatch{}
	}
	for n := first; n < end; n++ {
		m.isEdited = m.isEdited || d.isNeighborRemoved(n, -1, from) || d.isNeighborRemoved(n, 1, from)
		if replacement, isFound := d.findReplacedWord(n); isFound {
			m.replacements[n-first] = replacement
		}
	}
	return m
}

// findMainLine returns the old line that contains the most bytes of matches.
func findMainLine(d *tokenDiff, from *changedRegion, matches []int) int {
	bytesByLine := map[int]int{}
	best := diff.None
	for _, matched := range matches {
		if matched == diff.None {
			continue
		}
		line := from.findLine(d.before[matched].Start)
		bytesByLine[line] += d.before[matched].Size()
		if bytesByLine[line] > bytesByLine[best] {
			best = line
		}
	}
	return best
}

// isNeighborRemoved reports whether the token at step from the match of the new token n, on its line, was removed.
func (d *tokenDiff) isNeighborRemoved(n, step int, from *changedRegion) bool {
	matched := d.matches[n]
	neighbor := matched + step
	if matched == diff.None || neighbor < 0 || neighbor >= len(d.before) {
		return false
	}
	isRetained := d.getMatch(n+step) == neighbor
	return !isRetained && from.findLine(d.before[neighbor].Start) == from.findLine(d.before[matched].Start)
}

func (d *tokenDiff) getMatch(n int) int {
	if n < 0 || n >= len(d.matches) {
		return diff.None
	}
	return d.matches[n]
}

// findReplacedWord returns the old word at exactly the position of the unmatched new word n.
func (d *tokenDiff) findReplacedWord(n int) (Token, bool) {
	oldIndex := d.getMatch(n+1) - 1
	hasSamePrevious := n == 0 && oldIndex == 0 || oldIndex > 0 && d.getMatch(n-1) == oldIndex-1
	if d.matches[n] != diff.None || !d.after[n].IsWord || !hasSamePrevious {
		return Token{}, false
	}
	return d.before[oldIndex], d.before[oldIndex].IsWord
}

func sumSizes(tokens []Token) (size int) {
	for _, token := range tokens {
		size += token.Size()
	}
	return size
}

func computeDistance(a, b int) int { return max(a-b, b-a) }

// matchLine searches the old version for the unmatched new line.
func (a *Alignment) matchLine(line int) lineMatch {
	before, after := a.findHunk(line)
	if a.hunks[after] == nil {
		if a.hunks == nil {
			a.hunks = map[span]*tokenDiff{}
		}
		a.hunks[after] = diffTokens(a.before.listChangedTokens(before), a.after.listChangedTokens(after))
	}
	inPlace := newLineMatch(a.hunks[after], &a.before, &a.after, line)
	if inPlace.matchedBytes > 0 && !inPlace.isEdited {
		return inPlace
	}
	moved, oldLine := a.matchMoved(&a.after, line)
	if moved.matchedBytes <= inPlace.matchedBytes {
		return inPlace
	}
	moved.isMoved = !before.contains(oldLine)
	return moved
}

// matchMoved searches the removed lines for line of region, which may belong to another file.
func (a *Alignment) matchMoved(region *changedRegion, line int) (best lineMatch, oldLine int) {
	for attempt := range 2*moveRadius + 1 {
		shift := (attempt + 1) / 2 * (1 - attempt%2*2) // 0, -1, 1, -2, 2...
		anchor := line + shift
		if !region.isChanged(anchor) || len(bytes.TrimSpace(region.getLine(anchor))) < minDistinctiveLength {
			continue
		}
		copies := a.indexRemovedLines()[region.hashes[anchor]]
		if len(copies) == 0 {
			continue
		}
		oldLine = chooseBestCopy(&a.before, region, copies[:min(len(copies), maxCopies)], anchor) - shift
		d := diffTokens(a.before.listChangedTokens(getMoveWindow(oldLine)),
			region.listChangedTokens(getMoveWindow(line)))
		best = newLineMatch(d, &a.before, region, line)
		best.isMoved = true
		return best, oldLine
	}
	return lineMatch{}, 0
}

func getMoveWindow(line int) span { return span{start: line - moveRadius, end: line + moveRadius + 1} }

// chooseBestCopy returns the element of copies that shares the most surrounding lines with the new line.
func chooseBestCopy(before, after *changedRegion, copies []int, line int) int {
	countSharedLines := func(oldLine int) (count int) {
		for shift := -moveRadius; shift <= moveRadius; shift++ {
			areChanged := before.isChanged(oldLine+shift) && after.isChanged(line+shift)
			if areChanged && before.hashes[oldLine+shift] == after.hashes[line+shift] {
				count++
			}
		}
		return count
	}
	return slices.MaxFunc(copies, func(a, b int) int { return countSharedLines(a) - countSharedLines(b) })
}

func (a *Alignment) indexRemovedLines() map[uint64][]int {
	if a.removed == nil {
		a.pairLines()
		a.removed = map[uint64][]int{}
		for line, hash := range a.before.hashes {
			if a.before.isChanged(line) {
				a.removed[hash] = append(a.removed[hash], line)
			}
		}
	}
	return a.removed
}

// findOldToken returns the old token that the token at offset in text continues, and whether it was renamed.
func (m lineMatch) findOldToken(text []byte, offset int) (matched Token, isRenamed, isFound bool) {
	n := slices.IndexFunc(m.tokens, func(t Token) bool { return t.End > offset })
	if n < 0 {
		return Token{}, false, false
	}
	if m.matches[n].Size() > 0 {
		return m.matches[n], false, true
	}
	replacement, hasReplacement := m.replacements[n]
	if !hasReplacement {
		return Token{}, false, false
	}
	oldWord, newWord := m.from.text[replacement.Start:replacement.End], text[m.tokens[n].Start:m.tokens[n].End]
	isRenamed = countWord(text, oldWord, 1) == 0 && countWord(m.from.text, newWord, 1) == 0 &&
		countWord(m.from.text, oldWord, minRenamedUses) == minRenamedUses
	return replacement, isRenamed, isRenamed
}

// MapOffset returns an old offset on the line that contains offset, even if the line was edited or moved. If
// mayBeUnrelated is set, the line must be unchanged and at least minDistinctiveLength bytes long.
func (a *Alignment) MapOffset(offset int, mayBeUnrelated bool) (oldOffset int, isFound bool) {
	oldOffset, isUnchanged := a.MapUnchanged(offset)
	if mayBeUnrelated {
		line := a.after.text[lex.FindLineStart(a.after.text, offset):lex.FindLineEnd(a.after.text, offset)]
		return oldOffset, isUnchanged && len(bytes.TrimSpace(line)) >= minDistinctiveLength
	}
	if isUnchanged {
		return oldOffset, true
	}
	m := a.matchLine(a.after.findLine(offset))
	if m.matchedBytes == 0 {
		return 0, false
	}
	return slices.MaxFunc(m.matches, func(a, b Token) int { return a.Size() - b.Size() }).Start, true
}
