package refhistory

import (
	"context"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
)

// LogOptions configures a log.
type LogOptions struct {
	// FirstParent compares a merge with its first parent, and so attributes all merged changes to it.
	FirstParent bool
	// Strict disables heuristic matches.
	Strict bool
	// Listed are the kinds of change for which a commit is listed.
	Listed []diff.Kind
}

// Log reports how each commit changed a selection's occurrences. It is safe for concurrent use.
type Log struct {
	timeline *Timeline
	options  LogOptions
	// visitsAllChanges is set if a commit without a posting may be listed. Renaming the enclosing function moves a
	// call, and an edit on another line may change its statement or its qualifier.
	visitsAllChanges bool
	lineSums         memo.Memo[trackState, uint64]
}

// NewLog starts a log.
func (t *Timeline) NewLog(options LogOptions) *Log {
	l := &Log{timeline: t, options: options}
	l.visitsAllChanges = l.isListed(diff.Moved) || l.isListed(diff.Edited) || t.Finder.Selection.IsQualified()
	return l
}

func (l *Log) isListed(kind diff.Kind) bool { return slices.Contains(l.options.Listed, kind) }

// ListCandidates returns the commits of span that may be listed, newest first. It reports an incomplete result for each
// unreadable object that could hide one.
func (l *Log) ListCandidates(span Span) ([]index.CommitID, error) {
	t := l.timeline
	isInRange, getError := span.newFilter(t.View, l.options.FirstParent)
	options := candidateOptions{withUnposted: l.visitsAllChanges, withMerges: !l.options.FirstParent}
	commits, err := t.tracks.listCommits(options)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(id index.CommitID) bool { return !isInRange(id) })
	if err := t.View.ReportUnreadable(isInRange, t.Finder.Selection.IncludesPath); err != nil {
		return nil, err
	}
	if err := getError(); err != nil {
		return nil, err
	}
	return t.View.SortNewestFirst(commits)
}

// FindChanges returns all changes of commit id within the selection's paths, sorted by path, line and column. It
// returns nil if none is of a listed kind.
func (l *Log) FindChanges(ctx context.Context, id index.CommitID) ([]occurrences.Pair, error) {
	pairs, err := l.pairCommit(ctx, id)
	if err != nil {
		return nil, err
	}
	changes := l.timeline.Finder.Selection.FilterChanges(pairs)
	if l.CountListed(changes) == 0 {
		return nil, nil
	}
	return changes, nil
}

// CountListed returns the number of changes whose kind is in LogOptions.Listed.
func (l *Log) CountListed(changes []occurrences.Pair) (count int) {
	for _, pair := range changes {
		if l.isListed(pair.Kind) {
			count++
		}
	}
	return count
}

func (l *Log) pairCommit(ctx context.Context, id index.CommitID) ([]occurrences.Pair, error) {
	t := l.timeline
	if parents := t.View.Graph.Parents(id); len(parents) > 1 && !l.options.FirstParent {
		return l.findMergeChanges(ctx, id, parents)
	}
	pairing, err := t.PairWithParent(ctx, id, t.View.GetFirstParent(id), "",
		occurrences.PairOptions{Strict: l.options.Strict})
	return pairing.Pairs, err
}
