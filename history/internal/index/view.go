package index

import (
	"cmp"
	"context"
	"sync"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/store"
)

// View is one generation of the index, for one query. It is safe for concurrent use. Any read may fail with
// store.ErrCorrupt; none returns wrong data instead.
type View struct {
	Graph *commitgraph.Graph

	generation *generation
	reader     *snapshot.Reader
	paths      memo.Memo[string, PathHistory]
}

// Size returns the size of the index.
func (v *View) Size() store.Size { return v.generation.stored.Size() }

// GetHash returns the hash of the commit id, or zero for NoCommit.
func (v *View) GetHash(id CommitID) (repo.Hash, error) {
	if id == NoCommit {
		return repo.Hash{}, nil
	}
	hash, _, err := v.generation.stored.ReadCommit(id)
	return repo.HashFromBytes(hash), err
}

// GetDate returns the committer date of the commit id, in Unix seconds.
func (v *View) GetDate(id CommitID) (int64, error) {
	_, date, err := v.generation.stored.ReadCommit(id)
	return date, err
}

// GetFirstParent returns the first parent of the commit id, or NoCommit.
func (v *View) GetFirstParent(id CommitID) CommitID {
	if parents := v.Graph.Parents(id); len(parents) > 0 {
		return parents[0]
	}
	return NoCommit
}

// NewAncestorTest returns a predicate for tips and their ancestors. The set is computed on first use.
func (v *View) NewAncestorTest(tips ...CommitID) func(CommitID) bool {
	marked := sync.OnceValue(func() []bool { return v.Graph.MarkAncestors(tips...) })
	return func(id CommitID) bool { return marked()[id] }
}

// SortNewestFirst returns ids in log order: by descending date, but children before their parents.
func (v *View) SortNewestFirst(ids []CommitID) ([]CommitID, error) {
	var readErr error
	ordered := v.Graph.SortNewestFirst(ids, func(id CommitID) commitgraph.SortKey {
		hash, date, err := v.generation.stored.ReadCommit(id)
		readErr = cmp.Or(err, readErr)
		return commitgraph.SortKey{Date: date, Hash: hash}
	})
	return ordered, readErr
}

// skipNewer returns the first commit on the first-parent chain of tip that is not after date, or else the root.
func (v *View) skipNewer(tip CommitID, date int64) (repo.Hash, error) {
	last := tip
	for _, run := range v.Graph.FindChain(tip) {
		for offset := range run.Last - run.First + 1 {
			last = run.Last - offset
			committed, err := v.GetDate(last)
			if err != nil {
				return repo.Hash{}, err
			}
			if committed <= date {
				return v.GetHash(last)
			}
		}
	}
	return v.GetHash(last)
}

// DiffCommits returns the files that includesPath accepts and that differ between the commits from and to.
func (v *View) DiffCommits(
	ctx context.Context, from, to CommitID, includesPath func(string) bool,
) ([]repo.Change, error) {
	before, err := v.GetHash(from)
	if err != nil {
		return nil, err
	}
	after, err := v.GetHash(to)
	if err != nil {
		return nil, err
	}
	between, err := v.reader.ReadRange(before, after)
	if err != nil {
		return nil, err
	}
	return v.reader.ListChanges(ctx, between, includesPath)
}
