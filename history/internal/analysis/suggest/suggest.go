// Package suggest provides autocompletion by prefix, and spelling suggestions for a name that was not found. The
// results are only hints, so each search is limited to keep it fast.
package suggest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// CompletePrefix returns up to limit code symbols at commit that start with prefix, ignoring case, most frequent first.
func CompletePrefix(view *index.View, commit index.CommitID, prefix string, limit int) ([]string, error) {
	lookup := index.Lookup{Words: []store.WordFilter{{Prefix: prefix, Match: lex.IsSymbol}}}
	counts, err := view.CountByWord(view.Graph.FindChain(commit), lookup)
	rankExactMatchFirst := func(word string) int { return min(1, diff.CountEditsFold(word, prefix)) }
	return selectTopWords(counts, limit, rankExactMatchFirst), err
}

// selectTopWords returns up to limit words of counts, ordered by ascending rank and then by descending count.
func selectTopWords(counts map[string]int, limit int, rank func(string) int) []string {
	ranks := make(map[string]int, len(counts))
	for word := range counts {
		ranks[word] = rank(word)
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(ranks[a], ranks[b]), cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return words[:max(0, min(limit, len(words)))]
}

// SimilarNames is the set of symbols at one commit whose spelling is close to a name.
type SimilarNames struct {
	name string
	// codeCounts has the occurrence count in code of each similar symbol, including name itself.
	codeCounts map[string]int
	// IsOutsideCode means that the name occurs in comments, strings or prose. It is unspecified if the name is in code.
	IsOutsideCode bool
}

// CountInCode returns the number of occurrences of the name itself in code.
func (n SimilarNames) CountInCode() int { return n.codeCounts[n.name] }

// maxSuggestions is the maximum number of suggestions for one name.
const maxSuggestions = 3

// ListNearest returns up to maxSuggestions symbols with the smallest edit distance to the name.
func (n SimilarNames) ListNearest() []string {
	return selectTopWords(n.codeCounts, maxSuggestions, func(word string) int {
		return diff.CountEditsFold(word, n.name)
	})
}

// maxFullSearchBytes is the largest index size for which the whole dictionary is searched.
const maxFullSearchBytes = 4 << 20

// LookUpSimilar finds the symbols similar to name in the index. In a large index, it tests only the words that start
// with one of the first two letters of name.
func LookUpSimilar(view *index.View, commit index.CommitID, name string) (SimilarNames, error) {
	chain := view.Graph.FindChain(commit)
	allRoleCounts, err := view.CountByWord(chain,
		index.Lookup{Words: querylang.NewLiteralSymbols(name).ListLookupKeys(), AllRoles: true})
	if err != nil {
		return SimilarNames{}, err
	}
	patterns := querylang.NewFuzzySymbols(name).ListLookupKeys()
	if letters := []rune(strings.ToLower(name)); view.Size().Bytes > maxFullSearchBytes && len(letters) > 1 {
		isSimilar := patterns[0].Match
		patterns = nil
		for _, letter := range slices.Compact(letters[:2]) {
			patterns = append(patterns, store.WordFilter{Prefix: string(letter), Match: isSimilar})
		}
	}
	codeCounts, err := view.CountByWord(chain, index.Lookup{Words: patterns})
	return SimilarNames{name: name, codeCounts: codeCounts, IsOutsideCode: len(allRoleCounts) > 0}, err
}

// maxScanFiles is the largest file count of a tree that is scanned. Beyond it, the hint would cost more than the query.
const maxScanFiles = 1000

// ScanSimilar finds the symbols similar to name without an index. It finds none in a tree of over maxScanFiles files.
func ScanSimilar(ctx context.Context, cache *filecache.Cache, commit repo.Hash, name string) (SimilarNames, error) {
	found := SimilarNames{name: name, codeCounts: map[string]int{}}
	commitTree, err := cache.ReadTreeish(commit)
	if err != nil {
		return found, err
	}
	files, err := cache.ListTreeFiles(ctx, commitTree, snapshot.MatchAnyPath)
	if err != nil || len(files) > maxScanFiles {
		return found, err
	}
	var mu sync.Mutex
	finder := occurrences.NewFinder(cache,
		occurrences.Selection{Symbols: querylang.NewFuzzySymbols(name), AllRoles: true})
	err = parallel.ForEach(ctx, len(files), func(n int) error {
		file, err := finder.OpenInto(files[n], new(snapshot.Buffer))
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, o := range file.Occurrences {
			if o.Role == lex.Code {
				found.codeCounts[o.Word]++
			} else if o.Word == name {
				found.IsOutsideCode = true
			}
		}
		return nil
	})
	return found, err
}
