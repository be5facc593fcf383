// Package blame follows each occurrence back to its origin: a commit that has it while none of its parents does. A step
// is a later move or edit.
//
// Between two postings of a file, its occurrences keep their numbers, so those commits are skipped. At a posting, the
// commit's occurrences are paired with its parent's, across all changed files:
//
//	commit 9  b.c, 2nd   the tip; its last posting is commit 7
//	commit 7  b.c, 2nd   paired with the parent's a.c, 5th: moved
//	commit 4  a.c, 5th   paired with the parent's a.c, 4th: unchanged, but another was added above it
//	commit 2  a.c, 4th   no match: this is the origin
//
// At a merge, the occurrence comes from the parent with the best match (parent_edge.go). One without a match may still
// continue under an earlier name or from deleted code (fallback.go).
//
// All occurrences of a file are followed together, newest commit first, until none is left. Each file has its own walk,
// so that results can stream. The walks share their pairings, which are nearly all of the work, so no commit is
// compared with a parent twice.
package blame

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// Options configures a blame.
type Options struct {
	// Strict disables heuristic matches, so an edit that can be matched only by similarity is the origin.
	Strict bool
	// WithSteps also reports each move and edit to the Listener.
	WithSteps bool
	// Ignored commits are never the origin of a word that replaced another word.
	Ignored map[repo.Hash]bool
}

// Origin is the commit that introduced an occurrence, and its location at that commit.
type Origin struct {
	Commit index.CommitID
	Path   string
	Line   int
	// Word is its name at Commit.
	Word string
	// IsBoundary is set if the history is truncated here, so the true origin may be older.
	IsBoundary bool
}

// Step is a change of an occurrence after its origin.
type Step struct {
	Commit index.CommitID
	Change occurrences.Pair
	// RemovedBy is the removing commit of a two-commit move, and otherwise index.NoCommit.
	RemovedBy index.CommitID
}

func newStep(commit index.CommitID, change occurrences.Pair) Step {
	return Step{Commit: commit, Change: change, RemovedBy: index.NoCommit}
}

// Listener receives the history of the occurrence with index n: its steps, newest first, and then its origin. A Step
// retains whole files, so a listener should copy only what it needs.
type Listener interface {
	OnStep(n int, step Step) error
	OnOrigin(n int, origin Origin) error
}

// Blame finds the origins of the occurrences at one commit. It is safe for concurrent use.
type Blame struct {
	timeline *refhistory.Timeline
	tip      index.CommitID
	options  Options
	pairings memo.Memo[pairingKey, *pairing]
	shared   *sharedState
}

// sharedState is independent of the selection, so the blames of earlier names share it.
type sharedState struct {
	// If activeWalks is less than the number of cores, each walk pairs in parallel.
	activeWalks atomic.Int32
	boundaries  memo.Memo[index.CommitID, bool]
	blames      memo.Memo[string, *Blame]

	renames memo.Memo[familyInChange, renames]
	renamed memo.Memo[wordInChange, map[occurrences.Location]occurrences.Pair]

	removals *refhistory.RemovalFinder
	removed  memo.Memo[wordInChange, map[uint64][]*occurrences.Occurrence]
}

// New starts a blame at tip. The finder of t must apply no qualifiers, since they may differ in earlier commits.
func New(t *refhistory.Timeline, tip index.CommitID, options Options) *Blame {
	return &Blame{timeline: t, tip: tip, options: options, shared: &sharedState{removals: t.NewRemovalFinder()}}
}

// FindOccurrences returns the occurrences that satisfy the selection in version, a file at the tip.
func (b *Blame) FindOccurrences(version snapshot.Version) ([]*occurrences.Occurrence, error) {
	finder := b.timeline.Finder
	file, err := finder.OpenInto(version, new(snapshot.Buffer))
	if err != nil {
		return nil, err
	}
	var selected []*occurrences.Occurrence
	for n := range file.Occurrences {
		if o := &file.Occurrences[n]; finder.IsQualified(o) {
			selected = append(selected, o)
		}
	}
	return selected, nil
}

// trackedOccurrence is an occurrence that is being followed back.
type trackedOccurrence struct {
	// tipIndex is its index among the tip's occurrences, and number its current number in its file.
	tipIndex, number int
}

// walk follows the occurrences of one file back through history.
type walk struct {
	blame    *Blame
	listener Listener
	// queue has the occurrences at each unvisited posting.
	queue    revwalk.Queue[[]trackedOccurrence]
	deferred map[walkStart][]deferredOccurrence
}

// Follow reports to listener the origins of targets, which are in one file at the tip.
func (b *Blame) Follow(ctx context.Context, targets []*occurrences.Occurrence, listener Listener) error {
	if len(targets) == 0 {
		return nil
	}
	b.shared.activeWalks.Add(1)
	defer b.shared.activeWalks.Add(-1)
	tracked := make([]trackedOccurrence, len(targets))
	for n, o := range targets {
		tracked[n] = trackedOccurrence{tipIndex: n, number: o.Number}
	}
	return b.runWalk(ctx, revwalk.Node{Commit: b.tip, Path: targets[0].Key().Path}, tracked, listener)
}

func (b *Blame) runWalk(ctx context.Context, start revwalk.Node, tracked []trackedOccurrence, listener Listener) error {
	w := &walk{blame: b, listener: listener, deferred: map[walkStart][]deferredOccurrence{}}
	if err := w.enqueue(ctx, start, tracked); err != nil {
		return err
	}
	err := w.queue.Drain(ctx, func(at revwalk.Node, tracked *[]trackedOccurrence) error {
		return w.visitPosting(ctx, at, *tracked)
	})
	if err != nil {
		return err
	}
	return w.followDeferred(ctx)
}

// enqueue adds tracked to the last posting of the file at or before from.Commit.
func (w *walk) enqueue(ctx context.Context, from revwalk.Node, tracked []trackedOccurrence) error {
	tr, err := w.blame.timeline.GetTrack(from.Path)
	if err != nil {
		return err
	}
	posting := revwalk.Node{Commit: tr.FindLastPosting(from.Commit), Path: from.Path}
	if w.blame.options.WithSteps {
		if err := w.reportUnpostedSteps(ctx, tr, from.Commit, posting.Commit, tracked); err != nil {
			return err
		}
	}
	if queued, isNew := w.queue.Add(posting); isNew {
		*queued = tracked
	} else {
		*queued = append(*queued, tracked...)
	}
	return nil
}

// visitPosting moves each of tracked to a parent of at.Commit, or reports its origin.
func (w *walk) visitPosting(ctx context.Context, at revwalk.Node, tracked []trackedOccurrence) error {
	c, err := w.blame.newParentMatcher(at)
	if err != nil {
		return err
	}
	// Nearly all continue in the same file of the same parent, so those reuse the slice.
	var common revwalk.Node
	commonGroup := tracked[:0]
	others := map[revwalk.Node][]trackedOccurrence{}
	for _, t := range tracked {
		m, err := c.findBestMatch(ctx, t.number)
		if err != nil {
			return err
		}
		if m.source.Kind == diff.Added {
			if err := w.resolveUnmatched(ctx, c, t, m); err != nil {
				return err
			}
			continue
		}
		if err := w.reportStep(at, t, m); err != nil {
			return err
		}
		next := revwalk.Node{Commit: m.parent, Path: m.source.From.Path}
		t.number = m.source.From.Number
		if len(commonGroup) == 0 || next == common {
			common = next
			commonGroup = append(commonGroup, t)
		} else {
			others[next] = append(others[next], t)
		}
	}
	if len(commonGroup) > 0 {
		others[common] = commonGroup
	}
	for next, group := range others {
		if err := w.enqueue(ctx, next, group); err != nil {
			return err
		}
	}
	return nil
}

// resolveUnmatched tries the fallback matches for t. If none applies, the commit is its origin.
func (w *walk) resolveUnmatched(ctx context.Context, c *parentMatcher, t trackedOccurrence, m parentMatch) error {
	found, err := c.findFallback(ctx, m.added)
	if err != nil {
		return err
	}
	if found != nil {
		return w.deferOccurrence(t, found)
	}
	isBoundary, err := w.blame.isBoundary(c.at.Commit)
	if err != nil {
		return err
	}
	return w.listener.OnOrigin(t.tipIndex, Origin{
		Commit: c.at.Commit, Path: c.at.Path, Line: m.added.Line, Word: m.added.Word,
		IsBoundary: isBoundary || m.hasUnreadableSource,
	})
}

func (w *walk) reportStep(at revwalk.Node, t trackedOccurrence, m parentMatch) error {
	if m.source.Kind == diff.Same || !w.blame.options.WithSteps {
		return nil
	}
	change := m.pairing.changes[occurrences.Key{Path: at.Path, Number: t.number}]
	return w.listener.OnStep(t.tipIndex, newStep(at.Commit, change))
}

func (b *Blame) isBoundary(commit index.CommitID) (bool, error) {
	return b.shared.boundaries.GetUnsized(commit, func() (bool, error) { return b.timeline.View.IsBoundary(commit) })
}

// reportUnpostedSteps reports the changes after posted that have no posting, such as renaming the enclosing function.
func (w *walk) reportUnpostedSteps(ctx context.Context, tr *refhistory.Track, at, posted index.CommitID,
	tracked []trackedOccurrence) error {
	t := w.blame.timeline
	for ctx.Err() == nil {
		commit, blob := tr.Versions.FindLastChange(at)
		if commit == posted {
			return nil
		}
		at = t.View.GetFirstParent(commit)
		older := tr.GetVersion(at)
		changes, err := t.Finder.ClassifyByNumber(ctx, repo.Change{Path: older.Path, Old: older.Blob, New: blob})
		if err != nil {
			return err
		}
		for _, o := range tracked {
			n, isChanged := slices.BinarySearchFunc(changes, o.number, func(p occurrences.Pair, number int) int {
				return cmp.Compare(p.New.Number, number)
			})
			if !isChanged {
				continue
			}
			if err := w.listener.OnStep(o.tipIndex, newStep(commit, changes[n])); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
