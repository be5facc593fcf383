package tokenblame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// A commit may change a thousand files, so the source file of a line is found through the index: the same words were
// removed from it. The longest words are looked up, since they are rare and have few postings.
const (
	maxLookupWords = 4
	// maxSourceFiles is the maximum number of files read for one line.
	maxSourceFiles = 2
)

// crossFileMatcher searches the other files of a revision's commit for its new lines.
type crossFileMatcher struct {
	walker  *walker
	current *pendingRevision
	region  *changedRegion
	opened  map[index.PathID]alignedRevision
}

func (e *crossFileMatcher) matchLine(line int) (best lineMatch, from *pendingRevision, err error) {
	paths, err := e.findCandidatePaths(line)
	if err != nil {
		return lineMatch{}, nil, err
	}
	for _, path := range paths {
		other, err := e.alignFile(path)
		if err != nil {
			return lineMatch{}, nil, err
		}
		if other.pendingRevision == nil {
			continue
		}
		if m, _ := other.alignment.matchMoved(e.region, line); m.matchedBytes > best.matchedBytes {
			best, from = m, other.pendingRevision
		}
	}
	return best, from, nil
}

// findCandidatePaths returns the files that lost at least half of the longest words near line, most words first.
func (e *crossFileMatcher) findCandidatePaths(line int) ([]index.PathID, error) {
	commit := e.current.revision.Commit
	if len(e.walker.files.View.Graph.Parents(commit)) != 1 { // postings are relative to the first parent only
		return nil, nil
	}
	words := FindLongestWords(e.current.text, e.region.listChangedTokens(getMoveWindow(line)), maxLookupWords)
	removedWords := map[index.PathID]int{}
	for _, word := range words {
		removals, err := e.walker.findRemovals(word)
		if err != nil {
			return nil, err
		}
		for _, path := range removals[commit] {
			removedWords[path]++
		}
	}
	maps.DeleteFunc(removedWords, func(_ index.PathID, count int) bool { return 2*count < len(words) })
	paths := slices.SortedFunc(maps.Keys(removedWords), func(a, b index.PathID) int {
		return cmp.Or(removedWords[b]-removedWords[a], cmp.Compare(a, b))
	})
	return paths[:min(len(paths), maxSourceFiles)], nil
}

// FindLongestWords returns up to limit of the longest distinct symbols among tokens, which are in text.
func FindLongestWords(text []byte, tokens []Token, limit int) []string {
	var words []string
	for _, token := range tokens {
		if word := text[token.Start:token.End]; token.IsWord && lex.IsSymbol(word) {
			words = append(words, string(word))
		}
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	words = slices.Compact(words)
	return words[:min(len(words), limit)]
}

// findRemovals returns, by commit, the files in which the count of word decreased.
func (w *walker) findRemovals(word string) (map[index.CommitID][]index.PathID, error) {
	if removals, isCached := w.removals[word]; isCached {
		return removals, nil
	}
	removals := map[index.CommitID][]index.PathID{}
	w.removals[word] = removals
	lookup := index.Lookup{Words: querylang.NewLiteralSymbols(word).ListLookupKeys(), AllRoles: true}
	return removals, w.files.View.ForEachPosting(lookup, func(_ string, p store.Posting) {
		if index.ComputeDelta(p) < 0 {
			removals[p.Commit] = append(removals[p.Commit], p.Path)
		}
	})
}

// alignFile aligns both versions of the file id in the commit. It returns zero for the revision's own file.
func (e *crossFileMatcher) alignFile(id index.PathID) (alignedRevision, error) {
	if other, isOpen := e.opened[id]; isOpen {
		return other, nil
	}
	files, commit := e.walker.files, e.current.revision.Commit
	path, err := files.View.GetPathName(id, 1)
	if err != nil || path == e.current.revision.Version.Path {
		return alignedRevision{}, err
	}
	oldRevision, err := files.FindRevision(path, files.View.GetFirstParent(commit))
	if err != nil {
		return alignedRevision{}, err
	}
	newRevision, err := files.FindRevision(path, commit)
	if err != nil {
		return alignedRevision{}, err
	}
	after, err := files.Cache.ReadFile(newRevision.Version)
	if after == nil {
		return alignedRevision{}, err
	}
	before, err := e.walker.loadRevision(oldRevision)
	if err != nil {
		return alignedRevision{}, err
	}
	if e.opened == nil {
		e.opened = map[index.PathID]alignedRevision{}
	}
	e.opened[id] = alignedRevision{pendingRevision: before, alignment: Align(before.text, after.Text)}
	return e.opened[id], nil
}
