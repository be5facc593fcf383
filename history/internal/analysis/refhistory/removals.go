package refhistory

import (
	"cmp"
	"slices"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/store"
)

// Deleting a line removes all its words from one file. So the postings of two words suffice to find where a line may
// have been deleted: the word itself, and the longest word of its line. If many commits removed both, the line is
// common, and the longest context word must have been removed too.

const (
	// maxMoveInterval is the maximum time between the two commits of a move.
	maxMoveInterval = 60 * 24 * time.Hour
	// maxRareRemovals is the maximum number of removals in that interval for a line to count as rare.
	maxRareRemovals = 2
)

// removal is a non-merge commit and a file in which it decreased a word's count.
type removal struct {
	commit index.CommitID
	path   index.PathID
}

// datedRemoval is a removal with its commit date, in Unix seconds.
type datedRemoval struct {
	removal
	date int64
}

// wordPostings summarizes the code postings of one word.
type wordPostings struct {
	removals      map[removal]bool
	pathsByCommit map[index.CommitID][]index.PathID // the paths with postings, for each commit that has a removal
}

// Estimated memory sizes.
const (
	bytesPerWord    = 200
	bytesPerPosting = 40
)

// RemovalFinder finds removals among the ancestors of some tips. It is safe for concurrent use.
type RemovalFinder struct {
	view       *index.View
	isAncestor func(index.CommitID) bool
	postings   memo.Memo[string, wordPostings]
	common     memo.Memo[[2]string, []datedRemoval]
}

// NewRemovalFinder returns a finder for the commits of t.
func (t *Timeline) NewRemovalFinder() *RemovalFinder {
	return &RemovalFinder{view: t.View, isAncestor: t.isAncestor}
}

// Removal is a commit that decreased the count of a word in the file at Path.
type Removal struct {
	Commit index.CommitID
	Path   string
}

// FindRemovals returns the removals of word among the ancestors of tip, within 60 days of commit, nearest first.
func FindRemovals(view *index.View, word string, commit, tip index.CommitID) ([]Removal, error) {
	finder := &RemovalFinder{view: view, isAncestor: view.NewAncestorTest(tip)}
	nearby, err := finder.findNearby(commit, word, word)
	removals := make([]Removal, len(nearby))
	for n, l := range nearby {
		removals[n].Commit = l.commit
		removals[n].Path, err = view.GetPathName(l.path, len(nearby))
		if err != nil {
			break
		}
	}
	return removals, err
}

// FindLineRemovals returns the commits that may have removed a duplicate of added, nearest to commit first.
func (f *RemovalFinder) FindLineRemovals(commit index.CommitID,
	added occurrences.AddedOccurrence) ([]index.CommitID, error) {
	nearby, err := f.findNearby(commit, added.Word, added.SearchKeys.OnLine)
	if err == nil && len(nearby) > maxRareRemovals {
		var inContext wordPostings
		inContext, err = f.loadPostings(added.SearchKeys.InContext)
		nearby = slices.DeleteFunc(nearby, func(l datedRemoval) bool { return !inContext.removals[l.removal] })
	}
	var commits []index.CommitID
	for _, l := range nearby {
		commits = append(commits, l.commit)
	}
	return slices.Compact(commits), err
}

// ListPostedChanges returns the files in which commit, which must have a removal, has postings of word.
func (f *RemovalFinder) ListPostedChanges(word string, commit index.CommitID) ([]repo.Change, error) {
	postings, err := f.loadPostings(word)
	if err != nil {
		return nil, err
	}
	parent := f.view.GetFirstParent(commit)
	var changes []repo.Change
	paths := postings.pathsByCommit[commit]
	for _, id := range paths {
		path, err := f.view.GetPathName(id, len(paths))
		if err != nil {
			return nil, err
		}
		versions, err := f.view.ReadPathHistory(id)
		if err != nil {
			return nil, err
		}
		change := repo.Change{Path: path, Old: versions.FindBlob(parent), New: versions.FindBlob(commit)}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b repo.Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, nil
}

// findNearby returns the removals of both word and searchKey within maxMoveInterval of commit, nearest first.
func (f *RemovalFinder) findNearby(commit index.CommitID, word, searchKey string) ([]datedRemoval, error) {
	date, err := f.view.GetDate(commit)
	if err != nil {
		return nil, err
	}
	common, err := f.findCommonRemovals(word, searchKey)
	distance := func(l datedRemoval) time.Duration { return (time.Duration(l.date-date) * time.Second).Abs() }
	var nearby []datedRemoval
	for _, l := range common {
		if l.commit != commit && distance(l) <= maxMoveInterval {
			nearby = append(nearby, l)
		}
	}
	slices.SortFunc(nearby, func(a, b datedRemoval) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.commit, b.commit),
			cmp.Compare(a.path, b.path))
	})
	return nearby, err
}

func (f *RemovalFinder) findCommonRemovals(word, searchKey string) ([]datedRemoval, error) {
	return f.common.Get([2]string{word, searchKey}, func() ([]datedRemoval, int, error) {
		forKey, err := f.loadPostings(searchKey)
		if err != nil || len(forKey.removals) == 0 {
			return nil, bytesPerWord, err
		}
		forWord, err := f.loadPostings(word)
		if err != nil {
			return nil, 0, err
		}
		var common []datedRemoval
		for l := range forKey.removals {
			if !forWord.removals[l] {
				continue
			}
			date, err := f.view.GetDate(l.commit)
			if err != nil {
				return nil, 0, err
			}
			common = append(common, datedRemoval{removal: l, date: date})
		}
		return common, bytesPerWord + bytesPerPosting*len(common), nil
	})
}

func (f *RemovalFinder) loadPostings(word string) (wordPostings, error) {
	return f.postings.Get(word, func() (wordPostings, int, error) {
		var all []store.Posting
		found := wordPostings{removals: map[removal]bool{}, pathsByCommit: map[index.CommitID][]index.PathID{}}
		err := f.view.ForEachPosting(index.Lookup{Words: querylang.NewLiteralSymbols(word).ListLookupKeys()},
			func(_ string, p store.Posting) {
				all = append(all, p)
				if index.ComputeDelta(p) < 0 && f.isAncestor(p.Commit) && len(f.view.Graph.Parents(p.Commit)) == 1 {
					found.removals[removal{commit: p.Commit, path: p.Path}] = true
					found.pathsByCommit[p.Commit] = nil
				}
			})
		for _, p := range all {
			if paths, hasRemoval := found.pathsByCommit[p.Commit]; hasRemoval {
				found.pathsByCommit[p.Commit] = append(paths, p.Path)
			}
		}
		return found, bytesPerWord + 2*bytesPerPosting*len(found.removals), err
	})
}
