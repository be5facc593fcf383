package occurrences

import (
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Selection specifies a set of occurrences.
type Selection struct {
	Symbols *querylang.Symbols
	// AllRoles includes comments, strings and prose as well as code.
	AllRoles bool
	// Paths restricts the result. Occurrences are still paired across all files.
	Paths  repo.Pathspec
	Filter Filter
	// usesReferenceFilter delegates the qualifier check to a ReferenceFilter.
	usesReferenceFilter bool
}

// IsQualified reports whether a qualifier, Filter or ReferenceFilter excludes occurrences that the index counts.
func (s Selection) IsQualified() bool {
	return s.Symbols.IsQualified() || !s.Filter.isEmpty() || s.usesReferenceFilter
}

// MayContain reports whether the file at path could contain an occurrence.
func (s Selection) MayContain(path string) bool { return s.AllRoles || !snapshot.IsProse(path) }

// IncludesPath reports whether the result could include an occurrence in the file at path.
func (s Selection) IncludesPath(path string) bool {
	return s.MayContain(path) && s.Paths.Match(path) && s.Filter.mayMatchPath(path)
}

// Finder finds one selection's occurrences in files. It is safe for concurrent use.
type Finder struct {
	Selection Selection
	Cache     *filecache.Cache

	// appliesQualifiers drops, while reading, the occurrences that fail the filter or satisfy no qualifier.
	appliesQualifiers bool
	// disableChunking is set only by tests, which compare chunked pairing with whole-file pairing.
	disableChunking bool

	files         memo.Memo[snapshot.Version, *File]
	chunks        memo.Memo[snapshot.Version, []chunk]
	stats         statsCache
	scannedChunks memo.Memo[scanKey, *scannedChunk]
	boundaries    memo.Memo[chunkKey, boundaryWords]
}

// NewFinder returns a finder of the occurrences that satisfy the selection, qualifiers included.
func NewFinder(cache *filecache.Cache, selection Selection) *Finder {
	return newFinder(cache, selection, selection.IsQualified())
}

func newFinder(cache *filecache.Cache, selection Selection, appliesQualifiers bool) *Finder {
	f := &Finder{Selection: selection, Cache: cache, appliesQualifiers: appliesQualifiers}
	f.files.Budget, f.chunks.Budget = cache.Budget, cache.Budget
	f.scannedChunks.Budget, f.boundaries.Budget = cache.Budget, cache.Budget
	return f
}

// WithoutQualifiers returns a finder that matches only the last component of each symbol, as the index does.
func (f *Finder) WithoutQualifiers() *Finder {
	return newFinder(f.Cache, f.Selection, false)
}

// WithSymbols returns a finder for symbols, with the roles of f and no path restriction.
func (f *Finder) WithSymbols(symbols *querylang.Symbols) *Finder {
	return newFinder(f.Cache, Selection{Symbols: symbols, AllRoles: f.Selection.AllRoles}, false)
}

// OpenInto reads version into buffer. The result is valid until buffer is reused.
func (f *Finder) OpenInto(version snapshot.Version, buffer *snapshot.Buffer) (*File, error) {
	var file *File
	err := parallel.CatchFilePanic(version.Path, func() error {
		text, err := f.Cache.ReadFileBuffered(version, buffer)
		if err == nil {
			file = f.findOccurrences(version, text)
		}
		return err
	})
	return file, err
}

func (f *Finder) findOccurrences(version snapshot.Version, text *lex.File) *File {
	if text == nil {
		return newFile(f.Cache, version, nil, nil)
	}
	all := NewFile(f.Cache, version, text, f.Selection.Symbols.Find(text), f.Selection.AllRoles)
	if !f.appliesQualifiers {
		return all
	}
	var qualified []Occurrence
	for _, o := range all.Occurrences {
		o.Qualifiers = f.matchQualifiers(&o)
		if len(o.Qualifiers) > 0 || f.defersToReferenceFilter(&o) {
			o.Number = len(qualified)
			qualified = append(qualified, o)
		}
	}
	return newFile(f.Cache, version, text, qualified)
}

// Estimated memory use of an open file, including its tokens and features.
const (
	bytesPerByteOfText = 3
	bytesPerOccurrence = 512
)

// EstimateSize returns the approximate memory use of f in bytes. f must be readable.
func (f *File) EstimateSize() int {
	return bytesPerByteOfText*(len(f.Source.Text)+f.chunkBytes) + bytesPerOccurrence*len(f.Occurrences)
}

// Open reads version and caches the result.
func (f *Finder) Open(version snapshot.Version) (*File, error) {
	return f.files.Get(version, func() (*File, int, error) {
		file, err := f.OpenInto(version, new(snapshot.Buffer))
		if err != nil || file.IsUnreadable() {
			return file, 0, err
		}
		if len(file.Occurrences) == 0 { // the text is no longer needed
			return newFile(f.Cache, version, &lex.File{Lang: file.Source.Lang}, nil), 0, nil
		}
		return file, file.EstimateSize(), nil
	})
}

// IsQualified reports whether o satisfies the selection's filter and its qualifiers, if any.
func (f *Finder) IsQualified(o *Occurrence) bool {
	return !f.Selection.IsQualified() || f.defersToReferenceFilter(o) || len(f.matchQualifiers(o)) > 0
}

func (f *Finder) defersToReferenceFilter(o *Occurrence) bool {
	return f.Selection.usesReferenceFilter && f.Selection.Filter.matches(o)
}

// unqualified is the result of matchQualifiers if no symbol has a qualifier.
var unqualified = []string{""}

// matchQualifiers returns the qualifiers that match the names preceding o or, for a definition, its container.
func (f *Finder) matchQualifiers(o *Occurrence) []string {
	if !f.Selection.Filter.matches(o) {
		return nil
	}
	if !f.Selection.Symbols.IsQualified() {
		return unqualified
	}
	var container []string
	if label := o.Label(); isDefinition(label) && label.Container != "" {
		container = strings.Split(label.Container, ".")
	}
	explicit := querylang.ReadQualifier(o.File.words.Tokens(), o.Start)
	return f.Selection.Symbols.MatchQualifiers(o.Word, explicit, container)
}
