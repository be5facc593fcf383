package lex

import (
	"bytes"
	"slices"
)

// Role is the lexical category of a range of text.
type Role uint8

// The roles that the lexer distinguishes.
const (
	Code Role = iota
	Comment
	String
	Prose
)

// Span is a range of text that is not code.
type Span struct {
	Start, End int32
	Role       Role
}

// Lexer finds the spans of text in one language.
type Lexer struct {
	// Spans grows with each line. The caller may truncate it between lines.
	Spans []Span

	open     stack
	heredocs []frame // declared on this line; their bodies start on the next

	line      line
	lineStart int // offset in the text; all other offsets are relative to it
	role      Role
	roleStart int

	embeddedLexers map[*Language]*Lexer
	unescaped      unescapedText // a buffer for a notebook's code

	// Optional hooks for queries that need more than spans.
	onChunk  func(chunk)
	literals *literalMap
}

// NewLexer returns a lexer at the top of a file.
func NewLexer(lang *Language) *Lexer { return &Lexer{open: newStack(lang.getRootRegion())} }

// State returns the state at the start of the next line.
func (lx *Lexer) State() State { return lx.open.getState() }

// Resume continues from a state that State returned.
func (lx *Lexer) Resume(state State) { lx.open.restoreState(state) }

// LexLine lexes the line that starts at text[start], and returns where the next starts.
func (lx *Lexer) LexLine(text []byte, start int) int { return lx.lexLineFromOffset(text, start, 0) }

// SkipAndLexLine is like LexLine, but first skips lines of plain code in which no region opens.
func (lx *Lexer) SkipAndLexLine(text []byte, start int) int {
	if !lx.isInPlainCode() {
		return lx.LexLine(text, start)
	}
	stop := lx.getInnermost().stops.findNext(text, start)
	lineStart := stop
	for lineStart > start && text[lineStart-1] != '\n' {
		lineStart--
	}
	return lx.lexLineFromOffset(text, lineStart, stop-lineStart)
}

func (lx *Lexer) lexAll(text []byte) {
	for pos := 0; pos < len(text); {
		pos = lx.SkipAndLexLine(text, pos)
	}
}

func (lx *Lexer) getInnermost() *region { return lx.open.top.region }

func (lx *Lexer) isInPlainCode() bool { return lx.open.isAtRoot() && lx.getInnermost().role == Code }

// lexLineFromOffset is like LexLine, but assumes that no region opens or closes in the first skipCount bytes.
func (lx *Lexer) lexLineFromOffset(text []byte, start, skipCount int) int {
	end := FindLineEnd(text, start+skipCount)
	lx.lexChunk(text[start:end], start, skipCount)
	if !lx.isInPlainCode() || len(lx.heredocs) > 0 {
		lx.endLine()
	}
	return end
}

// lexChunk lexes text, which is a line or an embedded chunk of one, located at the file offset start.
func (lx *Lexer) lexChunk(text []byte, start, skipCount int) {
	lx.line.reset(text)
	lx.lineStart = start
	lx.role = lx.getInnermost().role
	lx.roleStart = 0
	if lx.literals != nil {
		lx.literals.startLine(lx)
	}

	pos := skipCount
	if lx.getInnermost().ends == atLabel {
		pos = findLabelEnd(text, lx.open.top.closer, lx.getInnermost().codeMayFollow)
		if pos > 0 {
			lx.recordCloser(0, pos)
			lx.leaveRegion(pos)
		}
	}
	for pos < len(text) {
		if lx.getInnermost().embedded != nil {
			pos = lx.readEmbedded(pos)
			continue
		}
		pos = lx.getInnermost().stops.findNext(text, pos)
		if pos < len(text) {
			pos = lx.handleStopByte(pos)
		}
	}
}

// handleStopByte opens or closes a region at pos, if one matches, and returns the offset at which to continue.
func (lx *Lexer) handleStopByte(pos int) int {
	top := &lx.open.top
	rest := lx.line.text[pos:]
	switch r := top.region; {
	case r.escape != 0 && rest[0] == r.escape:
		return pos + 2 // skip the escape and the escaped byte
	case r.ends != atLabel && hasPrefix(rest, top.closer):
		return lx.handleCloser(pos)
	case hasPrefix(rest, top.nestOpener):
		lx.open.addDepth(+1)
		return pos + len(top.nestOpener)
	case r.countsQuotes && rest[0] == '"':
		// Too few quotes to close the region. Testing each one would take quadratic time.
		return pos + countRun(rest, 0, '"')
	}
	if inner, o := lx.findOpening(pos); inner != nil {
		lx.enterRegion(inner, o)
		return o.end
	}
	return pos + 1
}

// findOpening returns the region that opens at an offset, or nil.
func (lx *Lexer) findOpening(pos int) (*region, opening) {
	top := &lx.open.top
	lx.line.sigilCount = top.sigilCount
	first := lx.line.text[pos]
	for _, inner := range top.region.inner {
		isDisallowed := inner.outermost && top.depth > 0
		if inner.open[0] != first || isDisallowed {
			continue
		}
		if o, ok := inner.matchOpener(&lx.line, pos); ok {
			return inner, o
		}
	}
	return nil, opening{}
}

// handleCloser handles the innermost region's closer at pos, and returns the offset at which to continue.
func (lx *Lexer) handleCloser(pos int) int {
	text := lx.line.text
	r := lx.getInnermost()
	closer := lx.open.top.closer
	end := pos + len(closer)
	if r.doubles && hasPrefix(text[end:], closer) {
		return end + len(closer)
	}
	if lx.open.top.depth > 0 {
		lx.open.addDepth(-1)
		return end
	}
	if r.greedy {
		end += countRun(text, end, closer[0])
	}
	if r.suffixed {
		end = skipName(text, end)
	}
	if r.role == Code {
		lx.leaveRegion(end - len(closer)) // the } of "${x}" belongs to the string
	} else {
		lx.recordCloser(end-len(closer), end)
		lx.leaveRegion(end)
	}
	return end
}

// enterRegion opens a region whose opener has been found.
func (lx *Lexer) enterRegion(r *region, o opening) {
	f := frame{region: r, closer: o.closer, nestOpener: o.nestOpener, depth: o.depth, sigilCount: o.sigilCount}
	if r.replaces {
		lx.open.pop()
	}
	if lx.literals != nil {
		f.literal = lx.literals.enterRegion(lx, r, o)
	}
	switch {
	case r.ends == atOpener:
		lx.markOpener(o, r.role)
	case r.ends == atLabel && !r.immediate:
		lx.markOpener(o, r.role)
		lx.heredocs = append(lx.heredocs, f)
	case r.role == Code:
		lx.setRole(o.end, Code) // the ${ of "${x}" belongs to the string
		lx.open.push(f)
	default:
		lx.setRole(o.start, r.role)
		lx.open.push(f)
	}
}

// markOpener assigns role to the opener only.
func (lx *Lexer) markOpener(o opening, role Role) {
	lx.setRole(o.start, role)
	lx.setRole(o.end, lx.getInnermost().role)
}

// leaveRegion closes the innermost region before an offset.
func (lx *Lexer) leaveRegion(pos int) {
	lx.open.pop()
	lx.setRole(pos, lx.getInnermost().role)
	if lx.literals != nil {
		lx.literals.addContent(lx.lineStart+pos, lx.open.top.literal)
	}
}

// endLine closes the regions that end with the line, and opens the here-documents declared on it.
func (lx *Lexer) endLine() {
	if lx.getInnermost().ends == atLineEnd {
		content := bytes.TrimSuffix(lx.line.text, []byte("\n"))
		content = bytes.TrimSuffix(content, []byte("\r"))
		backslashes := len(content) - len(bytes.TrimRight(content, `\`))
		for lx.getInnermost().ends == atLineEnd && !lx.getInnermost().continuesOnNextLine(backslashes) {
			lx.leaveRegion(len(content))
		}
	}
	lx.endChunk()
}

// endChunk is the part of endLine that also runs when the host language interrupts an embedded line.
func (lx *Lexer) endChunk() {
	lx.setRole(len(lx.line.text), Code)
	// Push in reverse, so that the first here-document is on top.
	for _, heredoc := range slices.Backward(lx.heredocs) {
		lx.open.push(heredoc)
	}
	lx.heredocs = lx.heredocs[:0]
}

// setRole ends the current role before an offset, and starts another there.
func (lx *Lexer) setRole(pos int, role Role) {
	if pos > lx.roleStart {
		if lx.role != Code {
			lx.addSpan(Span{Start: int32(lx.lineStart + lx.roleStart), End: int32(lx.lineStart + pos), Role: lx.role})
		}
		lx.roleStart = pos
	}
	lx.role = role
}

// addSpan appends span, merging it with the previous one if possible, so that a multiline comment is one span.
func (lx *Lexer) addSpan(span Span) {
	if n := len(lx.Spans); n > 0 {
		last := &lx.Spans[n-1]
		if last.End == span.Start && last.Role == span.Role {
			last.End = span.End
			return
		}
	}
	lx.Spans = append(lx.Spans, span)
}
