package extract

import (
	"cmp"
	"slices"
	"sort"

	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Facts is the information extracted from an excerpt's tree, by excerpt position. Queries share it through the cache,
// so it is immutable once built.
type Facts struct {
	Marks       map[int32]Mark // by the start of the word
	regions     []Region
	Definitions []*RawDefinition
	HasError    bool
	Unparsed    []treesitter.Extent // ranges with syntax errors
	// Root is set if Input.KeepsTree is, and NodeCount is then the size of its tree.
	Root      *treesitter.Node
	NodeCount int
	// Summary is filled in only if Input.ForSummary is set.
	Summary SummaryFacts
}

// Mark is the role and kind of one word.
type Mark struct {
	Role summary.Role
	Kind summary.Kind
	End  int32 // of the name
	// IsAlsoReference becomes Label.IsAlsoReference.
	IsAlsoReference bool
}

// RawDefinition is the part of a Definition that comes from the tree. The file's tokens supply the rest.
type RawDefinition struct {
	Name    string
	Kind    summary.Kind
	Role    summary.Role
	Context Context

	Whole     treesitter.Extent
	WordStart int32 // of the name itself
	// QualifiedName is the part of the header that names it, which the signature hashes exclude: "K::f" in "int
	// K::f()".
	QualifiedName treesitter.Extent
	Body          treesitter.Extent
	// Excluded is a part of the header that belongs to another definition: "a, " for b in "int a, b;".
	Excluded treesitter.Extent
	// IsStatic marks a class-level member whose header has no static modifier.
	IsStatic bool
}

// Region is a range of an excerpt with its own context. Regions nest.
type Region struct {
	Extent  treesitter.Extent
	Context Context
	parent  int32 // the index of the enclosing region, or -1
}

// sortRegions sorts the regions by start, outer first, and links each to its parent.
func (f *Facts) sortRegions() {
	slices.SortStableFunc(f.regions, func(a, b Region) int {
		return cmp.Or(cmp.Compare(a.Extent.Start, b.Extent.Start), cmp.Compare(b.Extent.End, a.Extent.End))
	})
	for n := range f.regions {
		f.regions[n].parent = f.findOpenAncestor(int32(n-1), f.regions[n].Extent.Start)
	}
}

// findOpenAncestor returns region n or its nearest ancestor that has not ended at position, or -1.
func (f *Facts) findOpenAncestor(n, position int32) int32 {
	for n >= 0 && f.regions[n].Extent.End <= position {
		n = f.regions[n].parent
	}
	return n
}

// FindRegion returns the innermost region that contains position, or else an empty region that starts at -1.
func (f *Facts) FindRegion(position int32) Region {
	after := sort.Search(len(f.regions), func(n int) bool { return f.regions[n].Extent.Start > position })
	n := f.findOpenAncestor(int32(after-1), position)
	if n < 0 {
		return Region{Extent: treesitter.Extent{Start: -1}}
	}
	return f.regions[n]
}
