package blame

import (
	"context"

	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// An occurrence without a match in any parent may still be older than its commit. Three fallbacks are tried:
//
//  1. The commit renamed the symbol that it refers to (renames.go).
//  2. The same code was deleted shortly before, or its original shortly after (two_commit_moves.go).
//  3. The commit is ignored, and the word replaced another word.
//
// Each yields an occurrence at an earlier commit, possibly of another word. A new walk starts from there.

// fallbackMatch is a step that the pairings with the parents did not find.
type fallbackMatch struct {
	step Step
	// oldCommit is the commit that has the old side of step.
	oldCommit index.CommitID
}

// findFallback returns nil if the commit is the origin of added.
func (c *parentMatcher) findFallback(ctx context.Context, added occurrences.AddedOccurrence) (*fallbackMatch, error) {
	b := c.blame
	if b.timeline.View.GetFirstParent(c.at.Commit) == index.NoCommit {
		return nil, nil
	}
	if !b.options.Strict {
		if found, err := c.matchRename(ctx, added); found != nil || err != nil {
			return found, err
		}
		if found, err := c.matchTwoCommitMove(ctx, added); found != nil || err != nil {
			return found, err
		}
	}
	return c.matchIgnoredCommit(added)
}

func (c *parentMatcher) matchIgnoredCommit(added occurrences.AddedOccurrence) (*fallbackMatch, error) {
	t := c.blame.timeline
	if len(c.blame.options.Ignored) == 0 {
		return nil, nil
	}
	hash, err := t.View.GetHash(c.at.Commit)
	if !c.blame.options.Ignored[hash] {
		return nil, err
	}
	for _, parent := range t.View.Graph.Parents(c.at.Commit) {
		predecessors, err := c.predecessors.GetUnsized(parent, func() (*occurrences.PredecessorFinder, error) {
			return t.Finder.NewPredecessorFinder(c.track.GetVersion(parent), c.track.GetVersion(c.at.Commit))
		})
		if err != nil {
			return nil, err
		}
		if predecessors == nil {
			continue
		}
		if pair, ok := predecessors.FindPair(added.Location); ok {
			return &fallbackMatch{step: newStep(c.at.Commit, pair), oldCommit: parent}, nil
		}
	}
	return nil, nil
}

// walkStart is where a walk resumes after a fallback match.
type walkStart struct {
	commit  index.CommitID
	version snapshot.Version
	// word is empty if the blame's own selection includes it.
	word string
}

// deferredOccurrence is a tracked occurrence with a fallback match.
type deferredOccurrence struct {
	tipIndex int
	location occurrences.Location
}

// deferOccurrence postpones t until the current walk has ended.
func (w *walk) deferOccurrence(t trackedOccurrence, fallback *fallbackMatch) error {
	old := fallback.step.Change.Old
	from := walkStart{commit: fallback.oldCommit, version: old.File.Version}
	file, err := w.blame.timeline.Finder.Open(from.version)
	if err != nil {
		return err
	}
	if file.FindOccurrence(old.Location()) == nil {
		from.word = old.Word
	}
	w.deferred[from] = append(w.deferred[from], deferredOccurrence{tipIndex: t.tipIndex, location: old.Location()})
	if !w.blame.options.WithSteps {
		return nil
	}
	return w.listener.OnStep(t.tipIndex, fallback.step)
}

// followDeferred terminates, since each fallback match leads to an ancestor of its commit.
func (w *walk) followDeferred(ctx context.Context) error {
	for from, group := range w.deferred {
		blame, err := w.blame.getWordBlame(from.word)
		if err != nil {
			return err
		}
		file, err := blame.timeline.Finder.Open(from.version)
		if err != nil {
			return err
		}
		tracked := make([]trackedOccurrence, len(group))
		for n, d := range group {
			tracked[n] = trackedOccurrence{tipIndex: d.tipIndex, number: file.FindOccurrence(d.location).Number}
		}
		start := revwalk.Node{Commit: from.commit, Path: from.version.Path}
		if err := blame.runWalk(ctx, start, tracked, w.listener); err != nil {
			return err
		}
	}
	return nil
}

// bytesPerBlame is the estimated memory size of the blame of one more word.
const bytesPerBlame = 2 << 20

// getWordBlame returns a blame of word with the options of b, or b itself if word is empty.
func (b *Blame) getWordBlame(word string) (*Blame, error) {
	if word == "" {
		return b, nil
	}
	return b.shared.blames.Get(word, func() (*Blame, int, error) {
		timeline, err := refhistory.Load(b.timeline.View,
			b.timeline.Finder.WithSymbols(querylang.NewLiteralSymbols(word)), b.tip)
		if err != nil {
			return nil, 0, err
		}
		return &Blame{timeline: timeline, tip: b.tip, options: b.options, shared: b.shared}, bytesPerBlame, nil
	})
}

// getWordFinder returns a finder for word, which must be selected. It reuses the blame's caches if possible.
func (b *Blame) getWordFinder(word string) *occurrences.Finder {
	finder := b.timeline.Finder
	if finder.Selection.Symbols.IsSingleWord() {
		return finder
	}
	return finder.WithSymbols(querylang.NewLiteralSymbols(word))
}
