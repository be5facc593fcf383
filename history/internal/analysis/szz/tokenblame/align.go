package tokenblame

import (
	"bytes"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// changedRegion is the lines of a file version between the prefix and the suffix that it shares with another.
type changedRegion struct {
	text       []byte // of the whole version
	start, end int

	// These are set by splitLines. Line indexes are relative to the region, and hashes ignore outer white space.
	starts  []int
	hashes  []uint64
	matches []int
}

func (m *changedRegion) splitLines() {
	count := bytes.Count(m.text[m.start:m.end], []byte("\n")) + 1
	m.starts = append(make([]int, 0, count+1), m.start)
	m.hashes = make([]uint64, 0, count)
	at := m.start
	for line := range bytes.Lines(m.text[m.start:m.end]) {
		at += len(line)
		m.starts = append(m.starts, at)
		m.hashes = append(m.hashes, xxhash.Sum64(bytes.TrimSpace(line)))
	}
}

func (m *changedRegion) findLine(offset int) int { return sort.SearchInts(m.starts, offset+1) - 1 }

func (m *changedRegion) getLine(n int) []byte { return m.text[m.starts[n]:m.starts[n+1]] }

// findIndentEnd returns the offset at which the indentation of line n ends.
func (m *changedRegion) findIndentEnd(n int) int {
	return m.starts[n+1] - len(bytes.TrimLeft(m.getLine(n), " \t"))
}

func (m *changedRegion) isChanged(n int) bool {
	return n >= 0 && n < len(m.matches) && m.matches[n] == diff.None
}

// span is the half-open range of lines [start, end) of a changedRegion.
type span struct{ start, end int }

func (s span) contains(line int) bool { return s.start <= line && line < s.end }

// listChangedTokens returns the tokens of the unmatched lines within lines.
func (m *changedRegion) listChangedTokens(lines span) (tokens []Token) {
	for n := lines.start; n < lines.end; n++ {
		if m.isChanged(n) {
			tokens = AppendTokens(tokens, m.text, m.starts[n], m.starts[n+1])
		}
	}
	return tokens
}

// Alignment maps offsets in a new file version to an old one. Most changes are far from the requested offsets, so it
// first strips the common prefix and suffix, and diffs lines only for an offset between them.
type Alignment struct {
	before, after changedRegion

	hunks map[span]*tokenDiff
	// removed has the unmatched old lines, by hash.
	removed map[uint64][]int
}

// Align compares two file versions. The result retains both texts.
func Align(before, after []byte) *Alignment {
	prefix := lex.FindLineStart(after, measureCommonPrefix(before, after))
	suffix := measureCommonSuffix(before[prefix:], after[prefix:])
	if suffix > 0 { // the suffix may start in the middle of a line
		suffix = len(after) - lex.FindLineEnd(after, len(after)-suffix)
	}
	return &Alignment{
		before: changedRegion{text: before, start: prefix, end: len(before) - suffix},
		after:  changedRegion{text: after, start: prefix, end: len(after) - suffix},
	}
}

// blockSize is the number of bytes compared at a time.
const blockSize = 256

func measureCommonPrefix(a, b []byte) int {
	limit := min(len(a), len(b))
	n := 0
	for n+blockSize <= limit && bytes.Equal(a[n:n+blockSize], b[n:n+blockSize]) {
		n += blockSize
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func measureCommonSuffix(a, b []byte) int {
	limit := min(len(a), len(b))
	a, b = a[len(a)-limit:], b[len(b)-limit:]
	n := limit
	for n >= blockSize && bytes.Equal(a[n-blockSize:n], b[n-blockSize:n]) {
		n -= blockSize
	}
	for n > 0 && a[n-1] == b[n-1] {
		n--
	}
	return limit - n
}

// pairLines ignores a truncated line diff: unmatched lines are still searched for as moved lines.
func (a *Alignment) pairLines() {
	if a.after.starts != nil {
		return
	}
	a.before.splitLines()
	a.after.splitLines()
	a.after.matches = diff.PairLines(a.before.hashes, a.after.hashes)
	a.before.matches = slices.Repeat([]int{diff.None}, len(a.before.hashes))
	for line, matched := range a.after.matches {
		if matched != diff.None {
			a.before.matches[matched] = line
		}
	}
}

// MapUnchanged returns the old offset of the token at offset, if its line is unchanged except for outer white space.
func (a *Alignment) MapUnchanged(offset int) (oldOffset int, isUnchanged bool) {
	switch {
	case offset < a.after.start:
		return offset, true
	case offset >= a.after.end:
		return offset - a.after.end + a.before.end, true
	}
	a.pairLines()
	line := a.after.findLine(offset)
	matched := a.after.matches[line]
	if matched == diff.None {
		return 0, false
	}
	return offset - a.after.findIndentEnd(line) + a.before.findIndentEnd(matched), true
}

// findHunk returns the old and new changed lines around the unmatched new line.
func (a *Alignment) findHunk(line int) (before, after span) {
	after = span{start: line, end: line + 1}
	for a.after.isChanged(after.start - 1) {
		after.start--
	}
	for a.after.isChanged(after.end) {
		after.end++
	}
	before = span{end: len(a.before.hashes)}
	if after.start > 0 {
		before.start = a.after.matches[after.start-1] + 1
	}
	if after.end < len(a.after.hashes) {
		before.end = a.after.matches[after.end]
	}
	return before, after
}

// findAdjacentDeletion returns the lines deleted without replacement next to the unchanged line at offset.
func (a *Alignment) findAdjacentDeletion(offset int) []byte {
	if offset < a.after.start || offset >= a.after.end {
		touchesRegion := offset < a.after.start && lex.FindLineEnd(a.after.text, offset) == a.after.start
		if a.after.start == a.after.end && (touchesRegion || lex.FindLineStart(a.after.text, offset) == a.after.end) {
			return a.before.text[a.before.start:a.before.end]
		}
		return nil
	}
	line := a.after.findLine(offset)
	matched := a.after.matches[line]
	for _, step := range []int{-1, 1} {
		if a.after.isChanged(line+step) || !a.before.isChanged(matched+step) {
			continue
		}
		last := matched + step
		for a.before.isChanged(last + step) {
			last += step
		}
		return a.before.text[a.before.starts[min(last, matched+step)]:a.before.starts[max(last, matched+step)+1]]
	}
	return nil
}
