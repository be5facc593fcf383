package lex

import (
	"iter"
	"sort"
	"sync"
)

// File is one version of a file, lexed lazily. It is safe for concurrent use.
type File struct {
	Lang *Language
	Text []byte

	spansOnce  sync.Once
	spans      []Span
	restarts   []int // ascending line offsets, starting with 0, at which a new lexer can start
	endsAtRoot bool  // no region is open at the end of the text
	tokensOnce sync.Once
	tokens     *Tokens

	programOnce sync.Once
	program     *File
}

// NewFile reads a blob that is stored at path.
func NewFile(path string, blob []byte) *File {
	f := &File{Lang: DetectByPath(path), Text: Decode(blob)}
	if f.Lang == nil {
		f.Lang = DetectByText(f.Text)
	}
	return f
}

// bytesPerSpan is an estimate used to preallocate the span list.
const bytesPerSpan = 128

// bytesPerRestart is the approximate number of bytes lexed again to map one literal. It affects only speed.
const bytesPerRestart = 2048

// canRestart reports whether no region or span extends into the line that starts at pos.
func (lx *Lexer) canRestart(pos int) bool {
	return lx.isInPlainCode() && (len(lx.Spans) == 0 || int(lx.Spans[len(lx.Spans)-1].End) < pos)
}

// Spans returns the ranges of the text that are not code, in order.
func (f *File) Spans() []Span {
	f.spansOnce.Do(func() {
		lx := NewLexer(f.Lang)
		lx.Spans = make([]Span, 0, len(f.Text)/bytesPerSpan)
		f.restarts = []int{0}
		for pos := 0; pos < len(f.Text); pos = lx.SkipAndLexLine(f.Text, pos) {
			if pos-f.restarts[len(f.restarts)-1] >= bytesPerRestart && lx.canRestart(pos) {
				f.restarts = append(f.restarts, pos)
			}
		}
		f.spans = lx.Spans
		f.endsAtRoot = lx.open.isAtRoot()
	})
	return f.spans
}

// EndsInInitialState reports whether no comment or string is open at the end of the text.
func (f *File) EndsInInitialState() bool {
	f.Spans()
	return f.endsAtRoot
}

// FindSpansFromOffset returns the spans that end after an offset.
func (f *File) FindSpansFromOffset(offset int) []Span {
	return f.Spans()[f.countPrecedingSpans(offset):]
}

// countPrecedingSpans counts the spans that end at an offset or before it.
func (f *File) countPrecedingSpans(offset int) int {
	spans := f.Spans()
	return sort.Search(len(spans), func(i int) bool { return int(spans[i].End) > offset })
}

// FindRole returns the role of the word that starts at an offset.
func (f *File) FindRole(offset int) Role {
	if spans := f.FindSpansFromOffset(offset); len(spans) > 0 && int(spans[0].Start) <= offset {
		return spans[0].Role
	}
	return Code
}

// GetMethodSuffix returns the ? or ! that ends the method name Text[start:end], as in Ruby, or "".
func (f *File) GetMethodSuffix(start, end int) string {
	isVariable := IsOneOf(getByte(f.Text, start-1), "@$")
	if !f.Lang.hasFlag(methodSuffixes) || isVariable || !IsOneOf(getByte(f.Text, end), "?!") {
		return ""
	}
	if startsComparison := getByte(f.Text, end+1) == '=' && !IsOneOf(getByte(f.Text, end+2), "~>="); startsComparison {
		return "" // a!=b
	}
	return string(f.Text[end : end+1])
}

// ScanWordsForward yields the start and end of each word from offset on, skipping comments. offset must be in code.
func (f *File) ScanWordsForward(offset int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		spans := f.FindSpansFromOffset(offset)
		for pos := offset; ; {
			start, end := f.Lang.FindNextWord(f.Text, pos)
			if start == end {
				return
			}
			for len(spans) > 0 && int(spans[0].End) <= start {
				spans = spans[1:]
			}
			if len(spans) > 0 && spans[0].isEnclosingComment(start) {
				pos = max(end, int(spans[0].End))
				continue
			}
			if !yield(start, end) {
				return
			}
			pos = end
		}
	}
}

// ScanWordsBackward is the reverse of ScanWordsForward. It treats every non-ASCII character as a letter.
func (f *File) ScanWordsBackward(offset int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		classes := f.Lang.getByteClasses()
		spans := f.Spans()
		last := f.countPrecedingSpans(offset) - 1 // the last span that starts before end
		for end := offset; end > 0; {
			for last >= 0 && int(spans[last].Start) >= end {
				last--
			}
			if last >= 0 && spans[last].isEnclosingComment(end-1) {
				end = int(spans[last].Start)
				continue
			}
			start := end
			for start > 0 && classes[f.Text[start-1]] != otherByte {
				start--
			}
			wordStart := start
			if f.Lang.kernel != nil && start < end {
				wordStart = skipEscapeTail(f.Text, start)
			}
			if wordStart < end && !yield(wordStart, end) {
				return
			}
			end = min(start, end-1)
		}
	}
}

func (s Span) isEnclosingComment(offset int) bool {
	return s.Role == Comment && int(s.Start) <= offset && offset < int(s.End)
}
