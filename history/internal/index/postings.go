package index

import (
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/store"
)

// Lookup selects postings.
type Lookup struct {
	Words []store.WordFilter
	// AllRoles includes comments, strings and prose as well as code.
	AllRoles bool
	// WithUnreadable includes UnreadableWord, since an unreadable file may contain any word.
	WithUnreadable bool
}

// NewLookup selects all postings that may be relevant to symbols.
func NewLookup(symbols *querylang.Symbols, allRoles bool) Lookup {
	return Lookup{Words: symbols.ListLookupKeys(), AllRoles: allRoles, WithUnreadable: true}
}

// ComputeDelta returns the net change of the word's count in the file of p.
func ComputeDelta(p store.Posting) int { return int(p.Added) - int(p.Removed) }

// ForEachWord calls visit with the postings of the selected words, on all branches, until it returns an error. The
// postings of one word may be split over several calls. visit must not retain the slice.
func (v *View) ForEachWord(lookup Lookup, visit func(word string, postings []store.Posting) error) error {
	words := lookup.Words
	if lookup.WithUnreadable {
		words = append(slices.Clip(words), store.WordFilter{Prefix: UnreadableWord, Exact: true})
	}
	for _, selected := range words {
		if err := v.generation.stored.ForEachPostingList(selected, lookup.AllRoles, visit); err != nil {
			return err
		}
	}
	return nil
}

// ForEachPosting is like ForEachWord, but calls visit for each posting.
func (v *View) ForEachPosting(lookup Lookup, visit func(word string, p store.Posting)) error {
	return v.ForEachWord(lookup, func(word string, postings []store.Posting) error {
		for _, p := range postings {
			visit(word, p)
		}
		return nil
	})
}

// ListMatchingWords returns the sorted dictionary words that symbols matches. It reads no postings.
func (v *View) ListMatchingWords(symbols *querylang.Symbols) ([]string, error) {
	found := map[string]bool{}
	for _, selected := range symbols.ListLookupKeys() {
		matches := selected.Match
		selected.Match = func(word []byte) bool {
			if matches == nil || matches(word) {
				found[string(word)] = true
			}
			return false
		}
		if err := v.generation.stored.ForEachPostingList(selected, false, nil); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// CountByPath returns the number of occurrences of lookup in each file that has any, at the tip of chain.
func (v *View) CountByPath(chain commitgraph.Chain, lookup Lookup) (map[PathID]int, error) {
	return sumPostings(v, chain, lookup, func(_ string, p store.Posting) PathID { return p.Path })
}

// CountByWord returns the number of occurrences of each word of lookup in all files, at the tip of chain.
func (v *View) CountByWord(chain commitgraph.Chain, lookup Lookup) (map[string]int, error) {
	return sumPostings(v, chain, lookup, func(word string, _ store.Posting) string { return word })
}

// sumPostings sums postings by key. They are deltas against the first parent, so only those on chain count.
func sumPostings[K comparable](
	v *View, chain commitgraph.Chain, lookup Lookup, getKey func(string, store.Posting) K,
) (map[K]int, error) {
	counts := map[K]int{}
	err := v.ForEachPosting(lookup, func(word string, p store.Posting) {
		if ComputeDelta(p) != 0 && chain.Contains(p.Commit) {
			counts[getKey(word, p)] += ComputeDelta(p)
		}
	})
	maps.DeleteFunc(counts, func(_ K, count int) bool { return count == 0 })
	return counts, err
}

// FindPaths returns the ID of each file that matches lookup at the tip of chain, by name. It returns nil if a directory
// was unreadable there: it may have been fetched since, so the tree must be read.
func (v *View) FindPaths(chain commitgraph.Chain, lookup Lookup) (map[string]PathID, error) {
	counts, err := v.CountByPath(chain, lookup)
	if err != nil {
		return nil, err
	}
	paths := make(map[string]PathID, len(counts))
	for id := range counts {
		name, err := v.GetPathName(id, len(counts))
		if err != nil || snapshot.IsDirectory(name) {
			return nil, err
		}
		paths[name] = id
	}
	return paths, nil
}
