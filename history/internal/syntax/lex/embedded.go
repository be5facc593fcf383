package lex

// An embedded language is one inside a file of a host language: JavaScript in HTML, or Python in a notebook.
//
// Only the host determines where embedded text ends. A </script> ends the script even inside a comment, as it does in a
// browser. The host splits that text into chunks, and passes each to a second Lexer for the embedded language. That
// lexer's State is stored in the host's frame, and so is part of the host's State.

// chunk is a range of a file that an embedded lexer has read. In a notebook it is still escaped.
type chunk struct {
	start, end int
	region     *region
	startsCell bool
}

// resumeEmbeddedLexer returns the lexer for the current embedded language, in its state after the last chunk.
func (lx *Lexer) resumeEmbeddedLexer() *Lexer {
	lang := lx.getInnermost().embedded
	embedded := lx.embeddedLexers[lang]
	if embedded == nil {
		embedded = NewLexer(lang)
		if lx.embeddedLexers == nil {
			lx.embeddedLexers = map[*Language]*Lexer{}
		}
		lx.embeddedLexers[lang] = embedded
	}
	embedded.Spans = embedded.Spans[:0]
	embedded.Resume(lx.open.top.embedded)
	return embedded
}

// readEmbedded lexes the embedded chunk at start, and returns the offset at which to continue.
func (lx *Lexer) readEmbedded(start int) int {
	if lx.getInnermost().isCell {
		return lx.readCell(start)
	}
	text := lx.line.text
	end := lx.findChunkEnd(start)
	embedded := lx.resumeEmbeddedLexer()
	embedded.lexChunk(text[start:end], lx.lineStart+start, 0)
	if end == len(text) {
		embedded.endLine()
	} else {
		embedded.endChunk()
	}
	for _, span := range embedded.Spans {
		lx.addSpan(span)
	}
	lx.open.setEmbeddedState(embedded.State())
	lx.reportChunk(chunk{start: start, end: end})
	if end == len(text) {
		return end
	}
	return lx.handleStopByte(end)
}

// findChunkEnd returns the next offset at which the innermost region closes or another opens in it, or the line's end.
func (lx *Lexer) findChunkEnd(pos int) int {
	text := lx.line.text
	r := lx.getInnermost()
	for ; ; pos++ {
		pos = r.stops.findNext(text, pos)
		if pos == len(text) || hasPrefix(text[pos:], r.close) {
			return pos
		}
		if inner, _ := lx.findOpening(pos); inner != nil {
			return pos
		}
	}
}

// reportChunk passes c, whose offsets are relative to the line, to onChunk.
func (lx *Lexer) reportChunk(c chunk) {
	if lx.onChunk == nil {
		return
	}
	c.start += lx.lineStart
	c.end += lx.lineStart
	c.region = lx.getInnermost()
	lx.onChunk(c)
}
