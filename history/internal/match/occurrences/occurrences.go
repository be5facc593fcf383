// Package occurrences finds the occurrences of symbols in a file version, and pairs them across a change.
//
// An occurrence is one appearance of a word in a file. A pair is an old and a new occurrence that are considered the
// same. A chunk is a range of top-level lines; chunks that both versions share are skipped (chunks.go).
//
// The caller chooses the file versions; the package does not use the index. Finding needs only the lexer. A file is
// parsed when its labels are first requested, or when it is paired.
package occurrences

import (
	"bytes"
	"cmp"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Occurrence is one appearance of a word in a file.
type Occurrence struct {
	File *File
	// Number is its 0-based index among all occurrences of the file version.
	Number int
	// sliceIndex is its index in File.Occurrences, which may be a subset of those.
	sliceIndex int
	// inChunk is set in an excerpt. It is the same occurrence in a File that has the text.
	inChunk *Occurrence
	Word    string
	Role    lex.Role
	// Line is 1-based. The four offsets are into File.Source, unless File is an excerpt.
	Line               int
	Start, End         int
	LineStart, LineEnd int
	// Qualifiers lists the selection's qualifiers that it satisfies, if the finder applies them.
	Qualifiers []string
	// IsUnresolved and AliasOf are set by a ReferenceFilter. AliasOf is the queried name, if Word is an alias.
	IsUnresolved bool
	AliasOf      string
}

// Name returns the queried name: AliasOf if it is set, and otherwise Word.
func (o *Occurrence) Name() string { return cmp.Or(o.AliasOf, o.Word) }

// Column returns the 1-based byte column of o.
func (o *Occurrence) Column() int { return o.Start - o.LineStart + 1 }

// LineText returns the line that contains o, including its line ending.
func (o *Occurrence) LineText() []byte { return o.getTextFile().Source.Text[o.LineStart:o.LineEnd] }

// getTextFile returns the file whose text the offsets of o refer to.
func (o *Occurrence) getTextFile() *File { return cmp.Or(o.inChunk, o).File }

// Label returns the role, kind, scope and container of o. The first call for a file parses it.
func (o *Occurrence) Label() outline.Label { return o.File.labels()[o.sliceIndex] }

// Key identifies an occurrence at one commit without retaining its file.
type Key struct {
	Path   string
	Number int
}

// Key returns the occurrence's key.
func (o *Occurrence) Key() Key { return Key{Path: o.File.Version.Path, Number: o.Number} }

// File is a file version with its occurrences, or those that a change affected. It is safe for concurrent use.
type File struct {
	Version     snapshot.Version
	Source      *lex.File // nil if unreadable; without text in an excerpt
	Occurrences []Occurrence

	words    languages.Words // the occurrences, as input for package languages
	labels   func() []outline.Label
	scopes   func() []outline.Label
	features func() diff.File
	// chunkBytes is the total length of the texts that contain an excerpt's occurrences.
	chunkBytes int
}

// IsUnreadable reports whether the file could not be read.
func (f *File) IsUnreadable() bool { return f.Source == nil }

// NewFile returns a file with the matches that are code, or all of them if allRoles is set. matches must be sorted.
func NewFile(
	cache *filecache.Cache, version snapshot.Version, text *lex.File, matches []querylang.Match, allRoles bool,
) *File {
	return newFile(cache, version, text, locateWords(text, matches, allRoles))
}

// newFile returns a file that owns occurrences. It preserves their numbers.
func newFile(cache *filecache.Cache, version snapshot.Version, text *lex.File, occurrences []Occurrence) *File {
	f := &File{Version: version, Source: text, Occurrences: occurrences}
	offsets := make([]int, len(occurrences))
	for n := range occurrences {
		occurrences[n].File = f
		occurrences[n].sliceIndex = n
		offsets[n] = occurrences[n].Start
	}
	f.words = languages.NewWords(text, offsets)
	f.labels = sync.OnceValue(func() []outline.Label {
		labels := cache.ComputeLabels(version.Path, f.words)
		f.reportUnparsed(cache.Report, labels)
		return labels
	})
	f.scopes = func() []outline.Label { return cache.ComputeScopes(version.Path, f.words) }
	f.features = sync.OnceValue(func() diff.File { return extractFeatures(f, newContextFunc(f)) })
	return f
}

// reportUnparsed reports an incomplete result for the first occurrence in unparsed code, where a definition may have
// been missed.
func (f *File) reportUnparsed(report *diagnostics.Report, labels []outline.Label) {
	for n, label := range labels {
		if o := &f.Occurrences[n]; label.Unparsed && o.Role == lex.Code {
			line := 1 + bytes.Count(f.Source.Text[:o.Start], []byte("\n"))
			report.AddWarning("%s:%d: parse error; a definition may be reported as a reference", f.Version.Path, line)
			return
		}
	}
}

// locateWords converts matches to occurrences, with their roles and lines.
func locateWords(text *lex.File, matches []querylang.Match, allRoles bool) []Occurrence {
	occurrences := make([]Occurrence, 0, len(matches))
	line, lineStart, lineEnd := 0, 0, 0
	for _, match := range matches {
		role := text.FindRole(match.Start)
		if role != lex.Code && !allRoles {
			continue
		}
		if match.Start >= lineEnd {
			line += 1 + bytes.Count(text.Text[lineEnd:match.Start], []byte("\n"))
			lineStart = lex.FindLineStart(text.Text, match.Start)
			lineEnd = lex.FindLineEnd(text.Text, match.End)
		}
		occurrences = append(occurrences, Occurrence{
			Number: len(occurrences), Word: match.Word, Role: role, Line: line,
			Start: match.Start, End: match.End, LineStart: lineStart, LineEnd: lineEnd,
		})
	}
	return occurrences
}

// ListDefinitionOffsets returns the offsets of the occurrences for which IsDefinition is true.
func (f *File) ListDefinitionOffsets() []int {
	var offsets []int
	for n := range f.Occurrences {
		if o := &f.Occurrences[n]; o.IsDefinition() {
			offsets = append(offsets, o.Start)
		}
	}
	return offsets
}

func isDefinition(label outline.Label) bool {
	return label.Role != summary.Reference && !label.Kind.IsLocal()
}
