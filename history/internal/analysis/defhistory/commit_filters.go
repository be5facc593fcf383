package defhistory

import (
	"context"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
)

// commitFilters provides a reference filter for each commit of an index. It is safe for concurrent use.
type commitFilters struct {
	tracker *Tracker
	view    *index.View
	origin  index.CommitID

	isAncestor func(index.CommitID) bool
	filters    memo.Memo[index.CommitID, occurrences.ReferenceFilter]
	intervals  memo.Memo[*trackedDefinition, []locationInterval]
}

// locationInterval is a location of a definition, and the commits for which it is valid.
type locationInterval struct {
	location definitionLocation
	// isAfterMove reports whether a commit descends from the move away. It is nil for the location at the origin.
	isAfterMove func(index.CommitID) bool
}

// bytesPerFilter is the estimated memory use of a filter, including its resolver's caches.
const bytesPerFilter = 4 << 20

// NewCommitFilters returns the filter for each commit of view, which is initialized on its first call. origin is the
// commit of the query's origin.
func (r *Tracker) NewCommitFilters(
	ctx context.Context, view *index.View, origin index.CommitID,
) occurrences.ReferenceFilters[index.CommitID] {
	c := &commitFilters{tracker: r, view: view, origin: origin, isAncestor: view.NewAncestorTest(origin)}
	return func(commit index.CommitID) occurrences.ReferenceFilter {
		return func(file *occurrences.File) (*occurrences.File, error) {
			filter, err := c.filters.Get(commit, func() (occurrences.ReferenceFilter, int, error) {
				filter, err := c.newFilter(ctx, commit)
				return filter, bytesPerFilter, err
			})
			if err != nil {
				return nil, err
			}
			return filter(file)
		}
	}
}

func (c *commitFilters) newFilter(ctx context.Context, commit index.CommitID) (occurrences.ReferenceFilter, error) {
	q := c.tracker.query
	if commit == c.origin {
		return q.NewFilter(q.Origin, nil), nil
	}
	catalog, err := c.view.NewCatalog(commit)
	if err != nil {
		return nil, err
	}
	snap := reffilter.OpenSnapshot(ctx, q.Origin.Files.Cache, catalog)
	locate := func(ctx context.Context, t *trackedDefinition,
		snap *reffilter.Snapshot) (definitionLocation, bool, error) {
		return c.findLocation(ctx, t, commit, snap)
	}
	return q.NewFilter(snap, c.tracker.newLocator(ctx, locate)), nil
}

// findLocation returns the oldest location of t that is still valid at commit and has the definition in snap.
func (c *commitFilters) findLocation(ctx context.Context, t *trackedDefinition, commit index.CommitID,
	snap *reffilter.Snapshot) (definitionLocation, bool, error) {
	intervals, err := c.intervals.GetUnsized(t, func() ([]locationInterval, error) { return c.listIntervals(ctx, t) })
	if err != nil {
		return definitionLocation{}, false, err
	}
	for _, interval := range intervals {
		if (interval.isAfterMove == nil || !interval.isAfterMove(commit)) && t.hasAnchor(snap, interval.location) {
			return interval.location, true, nil
		}
	}
	if c.isAncestor(commit) {
		return definitionLocation{}, false, nil
	}
	return locateByComparison(ctx, t, snap) // the trace covers neither other branches nor later commits
}

// listIntervals returns the location intervals of t, oldest first.
func (c *commitFilters) listIntervals(ctx context.Context, t *trackedDefinition) ([]locationInterval, error) {
	intervals := []locationInterval{{location: t.location}}
	if t.anchor == nil {
		return intervals, nil
	}
	tracer := newTracer(c.view, t.origin.Files.Cache, Query{Tip: c.origin})
	entries, err := tracer.collectEntries(ctx, definitionAtCommit{definition: t.anchor, commit: c.origin})
	for _, entry := range entries {
		before, after := entry.Change.Old, entry.Change.New
		if before == nil || after == nil {
			continue
		}
		oldLocation := newLocation(before.File.Version.Path, before.Definition)
		if oldLocation != newLocation(after.File.Version.Path, after.Definition) {
			intervals = append(intervals,
				locationInterval{location: oldLocation, isAfterMove: c.newDescendantTest(entry.Commit)})
		}
	}
	slices.Reverse(intervals)
	return intervals, err
}

// newDescendantTest returns a predicate for the commit first and its descendants, which all have higher IDs.
func (c *commitFilters) newDescendantTest(first index.CommitID) func(index.CommitID) bool {
	getMarks := sync.OnceValue(func() []bool {
		isDescendant := make([]bool, c.view.Size().Commits)
		isDescendant[first] = true
		isMarked := func(id index.CommitID) bool { return isDescendant[id] }
		for id := first + 1; int(id) < len(isDescendant); id++ {
			isDescendant[id] = slices.ContainsFunc(c.view.Graph.Parents(id), isMarked)
		}
		return isDescendant
	})
	return func(id index.CommitID) bool { return getMarks()[id] }
}
