package lex

import (
	"slices"
	"sync"
	"weak"
)

// TokenizeSparse is like Tokens, but in languages with a preprocessor it omits the content of bodies that contain none
// of offsets, which must be sorted. This skips most of a large file.
func (f *File) TokenizeSparse(offsets []int) *Tokens {
	if !f.Lang.hasFlag(Directives) {
		return f.Tokens()
	}
	return tokenize(f, &bodySkipper{text: f.Text, offsets: offsets})
}

// largeTextSize is the text length in bytes from which unused tokens are not kept in memory.
const largeTextSize = 64 << 10

// NewLazyTokenizer returns a function that lazily calls TokenizeSparse. Tokens use several times the memory of their
// text, so those of a large file are only weakly referenced, and are recomputed after garbage collection. f may be nil
// if the function is never called.
func (f *File) NewLazyTokenizer(offsets []int) func() *Tokens {
	if f == nil || len(f.Text) < largeTextSize {
		return sync.OnceValue(func() *Tokens { return f.TokenizeSparse(offsets) })
	}
	var mu sync.Mutex
	var last weak.Pointer[Tokens]
	return func() *Tokens {
		mu.Lock()
		defer mu.Unlock()
		tokens := last.Value()
		if tokens != nil {
			return tokens
		}
		if f.Lang.hasFlag(Directives) {
			tokens = f.TokenizeSparse(offsets)
		} else {
			tokens = tokenize(f, nil) // not cached in f
		}
		last = weak.Make(tokens)
		return tokens
	}
}

// bodySkipper finds the ends of the bodies that need no tokens. A body needs tokens if it contains one of offsets, or a
// directive, since an #if may unbalance its braces.
type bodySkipper struct {
	text    []byte
	offsets []int // the remaining offsets
	// needed lists the braces ahead whose bodies are already known to need tokens.
	// Without it, each of many nested bodies would be searched up to the same offset.
	needed []int
	open   []int // the braces that the current search has passed and not yet seen closed
}

var braceStops = byteSet{'{': 1, '}': 1, '#': 1}

// skipBody takes the offset of an opening brace and the spans after it. It returns the offset at which to continue, and
// the remaining spans: the closing brace, or the byte after the opening brace if the body needs tokens.
func (s *bodySkipper) skipBody(brace int, spans []Span) (int, []Span) {
	s.needed = dropLowerOffsets(s.needed, brace)
	if len(s.needed) > 0 && s.needed[0] == brace {
		return brace + 1, spans
	}
	text := s.text
	s.offsets = dropLowerOffsets(s.offsets, brace)
	if len(s.offsets) > 0 {
		text = text[:s.offsets[0]]
	}
	if closer, rest, ok := s.findCloser(text, brace, spans); ok {
		return closer, rest
	}
	s.needed = slices.Clone(s.open)
	return brace + 1, spans
}

// findCloser returns the offset of the } that matches brace, ignoring spans. It fails at a directive or end of text.
func (s *bodySkipper) findCloser(text []byte, brace int, spans []Span) (closer int, rest []Span, ok bool) {
	s.open = s.open[:0]
	for pos := brace; pos < len(text); {
		code := text
		if len(spans) > 0 {
			code = text[:min(len(text), int(spans[0].Start))]
		}
		pos = braceStops.findNext(code, pos)
		switch {
		case pos == len(text):
			return 0, nil, false
		case pos == len(code):
			pos = int(spans[0].End)
			spans = spans[1:]
		case code[pos] == '#':
			return 0, nil, false
		case code[pos] == '{':
			s.open = append(s.open, pos)
			pos++
		case len(s.open) == 1:
			return pos, spans, true
		default:
			s.open = s.open[:len(s.open)-1]
			pos++
		}
	}
	return 0, nil, false
}

func dropLowerOffsets(offsets []int, pos int) []int {
	for len(offsets) > 0 && offsets[0] < pos {
		offsets = offsets[1:]
	}
	return offsets
}
