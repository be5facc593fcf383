package blame

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// A move can span two commits: one deletes the code and a later one restores it, or one copies it and a later one
// deletes the original. Either way one commit adds an occurrence and another removes its duplicate.
//
//	commit 5   removes f(a, b) from a.c        commit 5   adds f(a, b) to b.c
//	commit 8   adds f(a, b) to b.c             commit 8   removes f(a, b) from a.c
//	           continues in a.c, before 5                 continues in a.c, before 5
//
// The candidate commits come from the postings (refhistory.RemovalFinder).

func (c *parentMatcher) matchTwoCommitMove(ctx context.Context,
	added occurrences.AddedOccurrence) (*fallbackMatch, error) {
	b := c.blame
	if added.SearchKeys.OnLine == "" || len(b.timeline.View.Graph.Parents(c.at.Commit)) > 1 {
		return nil, nil
	}
	removals, err := b.shared.removals.FindLineRemovals(c.at.Commit, added)
	if err != nil {
		return nil, err
	}
	for _, removedBy := range removals {
		removed, err := b.findRemovedCode(ctx, added.Word, removedBy)
		if err != nil {
			return nil, err
		}
		found, err := c.matchDuplicate(added, removedBy, removed[added.Statement])
		if found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// bytesPerRemoval is the estimated memory size of a result of findRemovedCode, without its files.
const bytesPerRemoval = 200

// findRemovedCode returns the code occurrences of word that commit removed, by statement hash.
func (b *Blame) findRemovedCode(
	ctx context.Context, word string, commit index.CommitID,
) (map[uint64][]*occurrences.Occurrence, error) {
	key := wordInChange{word: word, commit: commit, parent: b.timeline.View.GetFirstParent(commit)}
	return b.shared.removed.Get(key, func() (map[uint64][]*occurrences.Occurrence, int, error) {
		changes, err := b.shared.removals.ListPostedChanges(word, commit)
		if err != nil {
			return nil, 0, err
		}
		pairing, err := b.getWordFinder(word).Pair(ctx, changes, occurrences.PairOptions{})
		removed, size := pairing.GroupRemovedCode()
		return removed, bytesPerRemoval + size, err
	})
}

// matchDuplicate looks for a duplicate of added among removed. It returns nil if there is none to follow.
func (c *parentMatcher) matchDuplicate(
	added occurrences.AddedOccurrence, removedBy index.CommitID, removed []*occurrences.Occurrence,
) (*fallbackMatch, error) {
	if len(removed) == 0 {
		return nil, nil
	}
	view := c.blame.timeline.View
	finder := c.blame.getWordFinder(added.Word)
	file, err := finder.Open(c.track.GetVersion(c.at.Commit))
	if err != nil {
		return nil, err
	}
	current := file.FindOccurrence(added.Location)
	duplicate := current.FindDuplicate(removed)
	if duplicate == nil {
		return nil, nil
	}
	oldCommit := view.GetFirstParent(removedBy)
	if !view.Graph.IsAncestor(removedBy, c.at.Commit) {
		oldCommit = view.GetFirstParent(c.at.Commit)
		duplicate, err = findEarlierVersion(view, finder, duplicate, oldCommit)
	}
	if duplicate == nil || err != nil {
		return nil, err
	}
	step := Step{Commit: c.at.Commit, Change: occurrences.NewDuplicatePair(duplicate, current), RemovedBy: removedBy}
	return &fallbackMatch{step: step, oldCommit: oldCommit}, nil
}

// findEarlierVersion returns the duplicate of o in the same function at the commit at, or nil.
func findEarlierVersion(
	view *index.View, finder *occurrences.Finder, o *occurrences.Occurrence, at index.CommitID,
) (*occurrences.Occurrence, error) {
	path := o.File.Version.Path
	versions, err := view.FindPathHistory(path)
	if err != nil {
		return nil, err
	}
	file, err := finder.Open(snapshot.Version{Path: path, Blob: versions.FindBlob(at)})
	if err != nil {
		return nil, err
	}
	return o.FindDuplicateInFunction(file), nil
}
