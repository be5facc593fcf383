// Package definitions extracts the definitions of a file version, and pairs them across a change.
//
// The caller chooses the file versions; the package does not use the index. A syntax error can hide a definition, which
// would then appear added or removed. Such a change is never a result, but an incomplete-result warning.
package definitions

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sort"
	"sync"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// File is one version of a file, with its definitions. It is safe for concurrent use.
type File struct {
	Version snapshot.Version
	// Source is nil if the file is unreadable. A comparison retains only its language.
	Source  *lex.File
	outline *outline.Outline
	// isUnparsed is set if its definitions are unknown. The cause has been reported.
	isUnparsed bool
	// isUnbalanced is set if its brackets do not match, so that any definition may have been missed.
	isUnbalanced bool
	lineStarts   func() []int
}

// Parse returns a file with the definitions in text, which is nil for an unreadable file. It includes a local
// definition only if its name is at one of offsets.
func Parse(cache *filecache.Cache, version snapshot.Version, text *lex.File, offsets []int) *File {
	if text == nil || len(text.Text) == 0 {
		return NewEmptyFile(version, text)
	}
	found, err := filecache.ParseOutline(text, offsets)
	return newFile(cache, version, text, found, err)
}

// ParseByName is a faster Parse that finds only the definitions of name, including local ones if withLocals is set. It
// caches the text and the definitions. It does not detect all syntax errors, so MayHide requires Parse.
func ParseByName(cache *filecache.Cache, version snapshot.Version, name string, withLocals bool) (*File, error) {
	text, err := cache.GetText(version)
	f := NewEmptyFile(version, text)
	if text == nil || len(text.Text) == 0 {
		return f, err
	}
	found, err := cache.FindDefinitions(version, text, name, withLocals)
	if errors.Is(err, filecache.ErrUnavailable) {
		cache.Report.AddParseError(version.Path, err)
		f.isUnparsed = true
		return f, nil
	}
	f.outline = found
	return f, err
}

// FindByOffsets returns the definitions whose names are at offsets, which must be sorted.
func FindByOffsets(cache *filecache.Cache, version snapshot.Version, text *lex.File, offsets []int) []*Definition {
	if len(offsets) == 0 {
		return nil
	}
	return slices.DeleteFunc(Parse(cache, version, text, offsets).ListDefinitions(), func(d *Definition) bool {
		n := sort.SearchInts(offsets, d.NameStart)
		const sigilLength = 1 // as in PHP's $name, the word may start after the name does
		return n == len(offsets) || offsets[n] > d.NameStart+sigilLength
	})
}

// NewFileFromSummary returns a file with the definitions in summary.
func NewFileFromSummary(version snapshot.Version, text *lex.File, summary *summary.Summary) *File {
	f := NewEmptyFile(version, text)
	f.outline = &outline.Outline{Definitions: summary.Definitions}
	return f
}

// NewEmptyFile returns a file without definitions. Definitions found elsewhere, such as in a summary, can refer to it.
func NewEmptyFile(version snapshot.Version, text *lex.File) *File {
	f := &File{Version: version, Source: text, outline: &outline.Outline{}, isUnparsed: text == nil}
	f.lineStarts = sync.OnceValue(func() []int { return computeLineStarts(f.Source.Text) })
	return f
}

func newFile(cache *filecache.Cache, v snapshot.Version, text *lex.File, found *outline.Outline, err error) *File {
	cache.Report.AddParseError(v.Path, err)
	f := NewEmptyFile(v, text)
	f.outline = found
	f.isUnparsed = err != nil
	f.isUnbalanced = languages.IsUnbalanced(text)
	return f
}

func computeLineStarts(text []byte) []int {
	starts := make([]int, 0, 1+bytes.Count(text, []byte("\n")))
	for at := 0; at < len(text); at = lex.FindLineEnd(text, at) {
		starts = append(starts, at)
	}
	return starts
}

// FindLine returns the 1-based line that contains offset.
func (f *File) FindLine(offset int) int { return sort.SearchInts(f.lineStarts(), offset+1) }

// IsUnreadable reports whether the file could not be read.
func (f *File) IsUnreadable() bool { return f.Source == nil }

// ListDefinitions returns the file's definitions, in order.
func (f *File) ListDefinitions() []*Definition {
	all := make([]Definition, len(f.outline.Definitions))
	pointers := make([]*Definition, len(all))
	for n := range all {
		all[n] = Definition{Definition: &f.outline.Definitions[n], File: f}
		pointers[n] = &all[n]
	}
	return pointers
}

// FindByName returns the file's definitions of name.
func (f *File) FindByName(name string) []*Definition {
	return slices.DeleteFunc(f.ListDefinitions(), func(d *Definition) bool { return d.Name != name })
}

// Definition is an outline definition with the file that contains it.
type Definition struct {
	*summary.Definition
	File *File
}

// IsSame reports whether d and other are the same definition in the same file version.
func (d *Definition) IsSame(other *Definition) bool {
	return other != nil && d.File.Version == other.File.Version && d.NameStart == other.NameStart
}

// IsPrototype reports whether d is only a declaration.
func (d *Definition) IsPrototype() bool { return d.Role == summary.Declares }

// IsFunction reports whether d is a function or method with a body.
func (d *Definition) IsFunction() bool { return d.Kind.IsFunction() && !d.IsPrototype() }

// Line returns the line of its name.
func (d *Definition) Line() int { return d.File.FindLine(d.NameStart) }

// EndLine returns its last line.
func (d *Definition) EndLine() int { return d.File.FindLine(d.End - 1) }

// CoversLine reports whether line is within d or the comment directly above it.
func (d *Definition) CoversLine(line int) bool {
	return d.File.FindLine(d.findCommentStart()) <= line && line <= d.EndLine()
}

// findCommentStart returns the offset of the comment directly above d, or else of its first line.
func (d *Definition) findCommentStart() int {
	text := d.File.Source
	start := lex.FindLineStart(text.Text, d.Start)
	for start > 0 {
		above := lex.FindLineStart(text.Text, start-1)
		firstWord := start - len(bytes.TrimLeft(text.Text[above:start], " \t"))
		if text.FindRole(firstWord) != lex.Comment {
			break
		}
		start = above
	}
	return start
}

// CompareByLocation orders definitions by path and line.
func CompareByLocation(a, b *Definition) int {
	return cmp.Or(cmp.Compare(a.File.Version.Path, b.File.Version.Path), cmp.Compare(a.Line(), b.Line()))
}

// Detach returns a copy of d that retains neither the file's text nor its other definitions. The copy has its path and
// lines, but cannot be compared.
func (d *Definition) Detach() *Definition {
	detached := *d.Definition
	detached.SignatureHashes, detached.ModifierHashes, detached.BodyHashes = nil, nil, nil
	starts := d.File.lineStarts()
	file := &File{Version: d.File.Version, lineStarts: func() []int { return starts }}
	return &Definition{Definition: &detached, File: file}
}
