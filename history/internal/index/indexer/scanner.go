package indexer

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// scanner advances through one file version line by line, and counts the words of the requested lines.
type scanner struct {
	text  []byte
	lang  *lex.Language
	lexer *lex.Lexer // the other side's scanner may use it too
	table *wordTable
	side  side
	// checkCanceled returns an error once counting should stop. Lexing, which is fast, continues to keep both sides in
	// sync.
	checkCanceled func() error

	offset      int          // the start of a line
	state       lex.State    // the lexer state at offset
	checkpoints []checkpoint // on the old side those after offset, on the new side those before it
}

func (s *scanner) getRemaining() []byte { return s.text[s.offset:] }

func (s *scanner) countLine() { s.countUntil(s.offset + 1) }

// countUntil lexes and counts the lines that start before end.
func (s *scanner) countUntil(end int) {
	s.lexer.Resume(s.state)
	for s.offset < end {
		start := s.offset
		s.lexer.Spans = s.lexer.Spans[:0]
		s.offset = s.lexer.LexLine(s.text, start)
		if s.checkCanceled() == nil {
			s.countWords(start, s.lexer.Spans)
		}
		state := s.lexer.State()
		if state != s.state && s.side == added {
			s.checkpoints = append(s.checkpoints, checkpoint{offset: int32(s.offset), state: state})
		}
		s.state = state
	}
	for s.side == removed && len(s.checkpoints) > 0 && int(s.checkpoints[0].offset) <= s.offset {
		s.checkpoints = s.checkpoints[1:]
	}
}

// countWords counts the line that was just lexed. Its spans are the parts that are not code.
func (s *scanner) countWords(lineStart int, spans []lex.Span) {
	text := s.text[:s.offset]
	for start, end := s.lang.FindNextWord(text, lineStart); start < end; start, end = s.lang.FindNextWord(text, end) {
		isNumber := '0' <= text[start] && text[start] <= '9'
		if isNumber {
			continue
		}
		for len(spans) > 0 && int(spans[0].End) <= start {
			spans = spans[1:]
		}
		nonCode := len(spans) > 0 && int(spans[0].Start) <= start
		s.table.add(text[start:end], nonCode, s.side)
	}
}
