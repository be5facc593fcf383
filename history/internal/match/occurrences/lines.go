package occurrences

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// LineRange is a range of lines in a file. From and To are 1-based and inclusive.
type LineRange struct {
	Path     string
	From, To int
}

// Contains reports whether o is within l and is not a keyword.
func (l LineRange) Contains(o *Occurrence) bool {
	isWithin := o.File.Version.Path == l.Path && l.From <= o.Line && o.Line <= l.To
	return isWithin && !isKeyword(o.File.Source, o.Word, o.Role)
}

// FilterByLines returns isolated copies (see Isolate) of those occurrences of one file that are within lines.
func (f *Finder) FilterByLines(lines []LineRange, occurrences []*Occurrence) []*Occurrence {
	var kept []*Occurrence
	for _, o := range occurrences {
		if slices.ContainsFunc(lines, func(l LineRange) bool { return l.Contains(o) }) {
			kept = append(kept, o)
		}
	}
	return f.Isolate(kept...)
}

// Isolate copies occurrences, which are of one file, into a File that has no others. Their numbers are preserved, and
// labeling them parses only what they need.
func (f *Finder) Isolate(occurrences ...*Occurrence) []*Occurrence {
	if len(occurrences) == 0 {
		return nil
	}
	copies := make([]Occurrence, len(occurrences))
	for n, o := range occurrences {
		copies[n] = *o
	}
	original := occurrences[0].File
	return listOccurrences([]*File{newFile(f.Cache, original.Version, original.Source, copies)})
}

func isKeyword(text *lex.File, word string, role lex.Role) bool {
	return role == lex.Code && text.Lang.IsKeyword(word)
}

// ListWords returns the sorted, distinct symbols in the code on lines of text, excluding keywords. If allRoles is set,
// it includes comments, strings and prose.
func ListWords(text *lex.File, lines LineRange, allRoles bool) []string {
	start := findLineOffset(text.Text, lines.From)
	end := findLineOffset(text.Text, lines.To+1)
	found := map[string]bool{}
	for wordStart, wordEnd := range text.Lang.Words(text.Text, start, end) {
		word := lex.ToUTF8(text.Text[wordStart:wordEnd])
		role := text.FindRole(wordStart)
		if lex.IsSymbol(word) && (allRoles || role == lex.Code) && !isKeyword(text, string(word), role) {
			found[string(word)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// CountLines returns the number of lines in text, including an unterminated last line.
func CountLines(text []byte) int {
	count := 0
	for range bytes.Lines(text) {
		count++
	}
	return count
}

// findLineOffset returns the offset of the 1-based line, or len(text) if there is no such line.
func findLineOffset(text []byte, line int) int {
	offset := 0
	for ; line > 1 && offset < len(text); line-- {
		offset = lex.FindLineEnd(text, offset)
	}
	return offset
}

// Location is the path and position of a word. Unlike a Key, it does not depend on the selection.
type Location struct {
	Path         string
	Line, Column int
}

// Location returns the location of o.
func (o *Occurrence) Location() Location {
	return Location{Path: o.File.Version.Path, Line: o.Line, Column: o.Column()}
}

// FindOccurrence returns the occurrence at location, or nil.
func (f *File) FindOccurrence(location Location) *Occurrence {
	n, found := slices.BinarySearchFunc(f.Occurrences, location, func(o Occurrence, location Location) int {
		return cmp.Or(o.Line-location.Line, o.Column()-location.Column)
	})
	if !found {
		return nil
	}
	return &f.Occurrences[n]
}
