package history

import (
	"context"
	"iter"

	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/executor"
)

// ReleasesQuery is the query for Releases: occurrence counts in many revisions. By default, every tag is counted.
type ReleasesQuery struct {
	// The Of of Selection is a location at the last of Revisions, or at HEAD.
	Selection
	// Revisions are listed first, in the given order.
	Revisions []string
	// Tags and Branches are globs. Their matches follow in version order. Branches also matches remote branches, as
	// origin/NAME.
	Tags, Branches []string
	// WithDefinitions populates the Definitions of each release.
	WithDefinitions bool
	// Every, if set, samples the last first-parent commit of each period that has one, oldest first, and Ref names the
	// period. It follows the single given revision, or HEAD, and cannot be combined with Tags or Branches.
	Every Period
}

// Period is a calendar period, in UTC.
type Period string

// The periods, each with an example of its Ref.
const (
	Day   Period = "day"   // 2024-03-09
	Week  Period = "week"  // 2024-W10, from Monday to Sunday as in ISO 8601
	Month Period = "month" // 2024-03
	Year  Period = "year"  // 2024
)

// Releases yields a count, even if it is zero, for every symbol and every release, grouped by symbol. A pattern expands
// to the symbols that it matches in any of the releases. To summarize the records, order them by Position. No ref that
// q names explicitly is excluded.
func (r *Repository) Releases(ctx context.Context, q ReleasesQuery) iter.Seq2[Release, error] {
	criteria := release.Criteria{Revisions: q.Revisions, Tags: q.Tags, Branches: q.Branches,
		Every: release.Period(q.Every)}
	selection := executor.Selection(q.Selection)
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Release]) error {
		return e.CountInReleases(ctx, selection, criteria, q.WithDefinitions, emit.WithConversion(newRelease))
	})
}

func newRelease(count executor.ReleaseCount) Release {
	record := Release{
		Symbol:      count.Symbol,
		Ref:         count.Release.Name,
		Commit:      count.Release.Commit.String(),
		Date:        count.Release.Date,
		Count:       count.Occurrences,
		Files:       count.Files,
		Definitions: convertSlice(count.Definitions, newDefinition),
		Position:    count.Release.Position,
		Unsure:      count.Unresolved > 0,
	}
	switch {
	case count.Release.IsNonVersion:
		record.LeftOut = NoVersion
	case count.Release.IsOtherSeries:
		record.LeftOut = OtherSeries
	}
	return record
}
