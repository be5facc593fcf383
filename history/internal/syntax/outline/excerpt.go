package outline

import (
	"sort"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Excerpt is text to parse, assembled from chunks of a file and scaffolding.
type Excerpt struct {
	Text         []byte
	chunks       []chunk
	ContentStart int32 // the end of the leading scaffolding
}

// chunk maps length bytes at position in an excerpt to offset in the file.
type chunk struct {
	position, offset, length int
}

// AddScaffolding adds text that is not in the file.
func (e *Excerpt) AddScaffolding(text string) { e.Text = append(e.Text, text...) }

// AddText appends text, mapped to the same number of file bytes starting at offset.
func (e *Excerpt) AddText(offset int, text []byte) {
	position := len(e.Text)
	e.Text = append(e.Text, text...)
	if len(e.chunks) > 0 {
		last := &e.chunks[len(e.chunks)-1]
		if last.position+last.length == position && last.offset+last.length == offset {
			last.length += len(text)
			return
		}
	}
	e.chunks = append(e.chunks, chunk{position: position, offset: offset, length: len(text)})
}

// CopyRange appends file[start:end]. Invalid UTF-8 is decoded as Latin-1, as everywhere else.
func (e *Excerpt) CopyRange(file []byte, start, end int) {
	if utf8.Valid(file[start:end]) {
		e.AddText(start, file[start:end])
		return
	}
	for offset := start; offset < end; {
		r, size := utf8.DecodeRune(file[offset:end])
		if r == utf8.RuneError && size == 1 {
			// One byte becomes two. The first maps to the original byte, and the second is unmapped.
			encoded := lex.ToUTF8(file[offset : offset+1])
			e.AddText(start, file[start:offset])
			e.AddText(offset, encoded[:1])
			e.Text = append(e.Text, encoded[1:]...)
			start = offset + 1
		}
		offset += size
	}
	e.AddText(start, file[start:end])
}

// MapToPosition converts a file offset to an excerpt position. For an elided offset, it returns the elision point.
func (e *Excerpt) MapToPosition(offset int) (position int32, kept bool) {
	after := sort.Search(len(e.chunks), func(n int) bool { return e.chunks[n].offset > offset })
	if after == 0 {
		return e.ContentStart - 1, false
	}
	p := e.chunks[after-1]
	delta := offset - p.offset
	return int32(p.position + min(delta, p.length)), delta < p.length
}

// MapToOffset inverts MapToPosition. Scaffolding maps to the end of the preceding chunk, or the start of the first.
func (e *Excerpt) MapToOffset(position int32) int {
	after := sort.Search(len(e.chunks), func(n int) bool { return e.chunks[n].position > int(position) })
	p := e.chunks[max(0, after-1)]
	delta := int(position) - p.position
	return p.offset + max(0, min(delta, p.length))
}

// mapEndToOffset is MapToOffset for an exclusive end. It maps the last byte, because an elision may follow it.
func (e *Excerpt) mapEndToOffset(end int32) int { return e.MapToOffset(end-1) + 1 }

// mapContentEnd is like mapEndToOffset, but counts no byte for trailing scaffolding.
func (e *Excerpt) mapContentEnd(end int32) int {
	after := sort.Search(len(e.chunks), func(n int) bool { return e.chunks[n].position >= int(end) })
	p := e.chunks[max(0, after-1)]
	return p.offset + max(0, min(int(end)-p.position, p.length))
}

// ParsedExcerpt relates the excerpt-relative facts to the file.
type ParsedExcerpt struct {
	Excerpt   *Excerpt
	Facts     *extract.Facts
	Enclosing extract.Context // the excerpt's context in the file
}

// GetLabel returns the label of the word at the file offset. An elided word has only a scope and a container.
func (p ParsedExcerpt) GetLabel(offset int) Label {
	position, kept := p.Excerpt.MapToPosition(offset)
	current := p.Facts.FindRegion(position).Context.MergeOuter(p.Enclosing)
	label := Label{Scope: current.Scope, Container: current.Container}
	if !kept {
		return label
	}
	if m, marked := p.Facts.Marks[position]; marked {
		label.Role = m.Role
		label.Kind = m.Kind
		label.IsAlsoReference = m.IsAlsoReference
	} else if current.Construct == extract.InImport {
		label.Kind = summary.KindImport
	}
	return label
}

// AddReplacement appends text in place of the file's bytes [start, end).
func (e *Excerpt) AddReplacement(start, end int, text string) {
	last := len(text) - 1
	e.AddText(start, []byte(text[:1]))
	if last > 0 && end-start > 1 {
		e.AddScaffolding(text[1:last])
		e.AddText(end-1, []byte(text[last:]))
	}
}

// AddSeparator appends a space, unless e has no token yet.
func (e *Excerpt) AddSeparator() {
	if len(e.chunks) > 0 {
		e.AddScaffolding(" ")
	}
}

// Label is the classification of one word.
type Label struct {
	Role             summary.Role
	Kind             summary.Kind
	Scope, Container string
	// IsAlsoReference marks a declaring word that is also a reference, as a Go embedded field refers to its type.
	IsAlsoReference bool
	// Unparsed marks a word in code that could not be parsed, which may therefore be a definition.
	Unparsed bool
}
