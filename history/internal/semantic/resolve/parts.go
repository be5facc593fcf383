package resolve

// C and C++ files are long and slow to parse, and most of a file is irrelevant to one word. So they are summarized in
// small ranges (Files.GetRangeSummary), each represented as a file. All parts share the whole file's tokens.
//
// A part has its enclosing scopes, but not their other definitions. A lookup in such a scope scans the name's
// occurrences in the scope's range, and summarizes each part in which one may be a definition.

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// lexFile returns a file with tokens but no summary, or nil if path is unreadable.
func (r *Resolver) lexFile(path string) *file {
	text, err := r.source.ReadFile(path)
	if err != nil || !SupportsLanguage(text.Lang) {
		return nil
	}
	rules := languagesByName[text.Lang.Name]
	return &file{path: path, language: rules, traits: rules.traits(), tokens: text.Tokens()}
}

// maxParts limits the number of parts per file, because each requires a scan of the preceding tokens.
const maxParts = 4096

// readPartitionedFile returns the text of path if it is summarized in parts, and nil otherwise.
func (r *Resolver) readPartitionedFile(path string) *lex.File {
	return computeOnce(r, "in parts "+path, func() *lex.File {
		text, err := r.source.ReadFile(path)
		if err != nil || !SupportsLanguage(text.Lang) || !languages.CanSummarizeRange(text.Lang) {
			return nil
		}
		return text
	})
}

// loadCoveringFile returns the file at path, or the part of it, that covers offset.
func (r *Resolver) loadCoveringFile(path string, offset int) *file {
	text := r.readPartitionedFile(path)
	if text == nil {
		return r.loadFile(path)
	}
	size := 1 + len(text.Text)/maxParts
	start := offset - offset%size
	return r.loadPart(path, summary.Range{Start: start, End: start + size})
}

// loadPart returns a file whose summary covers the range within.
func (r *Resolver) loadPart(path string, within summary.Range) *file {
	text := r.readPartitionedFile(path)
	if text == nil {
		return r.loadFile(path)
	}
	f, err := r.files.GetUnsized(fmt.Sprint(path, "\x00", within.Start, within.End), func() (*file, error) {
		summary, err := r.source.GetRangeSummary(path, within)
		if err != nil {
			r.recordPanic(err)
			return r.loadFile(path), nil // fails too, and reports the cause
		}
		part := newFile(path, text, summary)
		part.partResolver = r
		return part, nil
	})
	r.recordPanic(err)
	return f
}

// findDefinitionSites returns the occurrences of name in the range within that may define it, each in its own part.
func (f *file) findDefinitionSites(within summary.Range, name string, accept func(token) bool) (words []token) {
	r := f.partResolver
	offsets := computeOnce(r, "definable in "+f.path+"\n"+name, func() (offsets []int) {
		for offset := range scanOccurrences(f.tokens.File.Text, strings.TrimPrefix(getFirstWord(name), "~")) {
			if t := f.findToken(offset); t.start() == offset && t.isWord() && mayBeCDefinition(t) {
				offsets = append(offsets, offset)
			}
		}
		return offsets
	})
	for _, offset := range sliceOffsets(offsets, within.Start, within.End) {
		if !accept(f.findToken(offset)) {
			continue
		}
		if word := r.findWord(Location{Path: f.path, Offset: offset}); word.exists() {
			words = append(words, word)
		}
	}
	return words
}

// sliceOffsets returns the part of the sorted offsets that is in [start, end).
func sliceOffsets(offsets []int, start, end int) []int {
	from, _ := slices.BinarySearch(offsets, start)
	to, _ := slices.BinarySearch(offsets, end)
	return offsets[from:max(from, to)]
}

// getFirstWord returns the "operator" of "operator->".
func getFirstWord(name string) string {
	if end := strings.IndexAny(name, " !%&(*+,-/<=>[^|"); end > 0 {
		return name[:end]
	}
	return name
}

// findDefinitionSites returns the occurrences of name that may define it directly in c.
func (c scope) findDefinitionSites(name string) []token {
	extent := c.span()
	return c.file.findDefinitionSites(c.getEntry().Range, name, func(word token) bool {
		return c.kind() != summary.TypeScope || mayBeCMember(word, extent)
	})
}

// lookupInParts implements lookupLocal for a scope of a part.
func (c scope) lookupInParts(name string) (found []definition) {
	for _, word := range c.findDefinitionSites(name) {
		if d := word.definition(); d.exists() && d.Name == name && d.scope().isSameScope(c) {
			found = append(found, d)
		}
	}
	return found
}

// isSameScope reports whether c and other, possibly from different parts, are the same scope.
func (c scope) isSameScope(other scope) bool {
	return c.kind() == other.kind() && c.getEntry().Range == other.getEntry().Range
}

// loadFullScope returns c in a part that covers all of it.
func (c scope) loadFullScope() scope {
	f := c.file.partResolver.loadPart(c.file.path, c.getEntry().Range)
	for n := 0; f != nil && n < len(f.summary.Scopes); n++ {
		if other := (scope{file: f, index: n}); other.isSameScope(c) {
			return other
		}
	}
	return c
}

// findDefiningParts returns the parts of path that define name outside functions, if path is parsed in parts.
func (r *Resolver) findDefiningParts(path, name string) (parts []*file, isInParts bool) {
	if r.readPartitionedFile(path) == nil {
		return nil, false
	}
	found, err := r.source.FindDefinitions(path, name)
	if err != nil {
		r.recordPanic(err)
		return nil, false
	}
	for _, d := range found.Definitions {
		if f := r.loadCoveringFile(path, d.NameStart); f != nil && !slices.Contains(parts, f) {
			parts = append(parts, f)
		}
	}
	return parts, true
}

// scanOccurrences yields the offsets at which word may occur in text, in any role.
func scanOccurrences(text []byte, word string) iter.Seq[int] {
	isInWord := func(offset int) bool {
		if offset < 0 || offset >= len(text) {
			return false
		}
		const lowercaseBit = 'a' - 'A'
		letter := text[offset] | lowercaseBit
		return 'a' <= letter && letter <= 'z' || isDigit(text[offset]) || text[offset] == '_'
	}
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			found := bytes.Index(text[from:], []byte(word))
			if found < 0 {
				return
			}
			offset := from + found
			from = offset + len(word)
			if !isInWord(offset-1) && !isInWord(from) && !yield(offset) {
				return
			}
		}
	}
}
