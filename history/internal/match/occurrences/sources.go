package occurrences

import (
	"cmp"
	"slices"
	"sort"

	"github.com/symhist/symhist/diff"
)

// Source identifies the old occurrence that a new one came from.
type Source struct {
	Kind        diff.Kind
	IsHeuristic bool
	// From is the old match, unless Kind is diff.Added.
	From Key
}

// SourceRange is a run of consecutive new occurrences with consecutive old matches. Source is that of the first.
type SourceRange struct {
	First, Count int
	Source       Source
}

// appendRange appends next to ranges, or merges it into the last range.
func appendRange(ranges []SourceRange, next SourceRange) []SourceRange {
	if len(ranges) == 0 || next.Source.Kind == diff.Added {
		return append(ranges, next)
	}
	last := &ranges[len(ranges)-1]
	continued := last.Source
	continued.From.Number += last.Count
	if next.First != last.First+last.Count || next.Source != continued {
		return append(ranges, next)
	}
	last.Count += next.Count
	return ranges
}

// FileSources has the source of each occurrence of one new version, in order.
type FileSources []SourceRange

// FindSource returns the source of the occurrence number, or false if a side of its file is unreadable.
func (s FileSources) FindSource(number int) (Source, bool) {
	n := sort.Search(len(s), func(n int) bool { return number < s[n].First+s[n].Count })
	if n == len(s) || number < s[n].First {
		return Source{}, false
	}
	found := s[n].Source
	if found.Kind != diff.Added {
		found.From.Number += number - s[n].First
	}
	return found, true
}

// CollectSources returns the sources in each readable changed file. They are small and retain no file.
func (p Pairing) CollectSources() map[string]FileSources {
	byPath := map[string]FileSources{}
	for path, ranges := range p.unchanged {
		byPath[path] = slices.Clone(ranges)
	}
	for _, pair := range p.Pairs {
		if pair.New == nil {
			continue
		}
		found := Source{Kind: pair.Kind, IsHeuristic: pair.IsHeuristic}
		if pair.Old != nil {
			found.From = pair.Old.Key()
		}
		key := pair.New.Key()
		byPath[key.Path] = appendRange(byPath[key.Path], SourceRange{First: key.Number, Count: 1, Source: found})
	}
	for _, ranges := range byPath {
		slices.SortFunc(ranges, func(a, b SourceRange) int { return cmp.Compare(a.First, b.First) })
	}
	return byPath
}

// CollectChanges returns the moves, edits and additions, keyed by their new sides. They retain their files.
func (p Pairing) CollectChanges() map[Key]Pair {
	changes := map[Key]Pair{}
	for _, pair := range p.Pairs {
		if pair.New != nil && pair.Kind != diff.Same {
			changes[pair.New.Key()] = pair
		}
	}
	return changes
}
