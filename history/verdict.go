package history

import (
	"cmp"
	"context"

	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/revision"
)

// Verdict summarizes the changes of an API in terms of semantic versioning.
type Verdict struct {
	// Bump is "major" if there is a breaking change, "minor" if there is any other, and otherwise "patch".
	Bump string `json:"bump,omitempty"`
	// NextVersion is the tag that follows the baseline. It is empty unless the baseline is a version tag.
	NextVersion string `json:"next_version,omitempty"`
	// Breaking and Compatible count the changes.
	Breaking   int `json:"breaking"`
	Compatible int `json:"compatible"`
}

// ComputeVerdict summarizes changes, which CompareAPI yielded for revRange, and computes the next semver version.
func (r *Repository) ComputeVerdict(ctx context.Context, revRange Range, changes []APIChange) (Verdict, error) {
	var verdict Verdict
	level, hasCaretRanges := release.Patch, true
	for _, change := range changes {
		if change.Breaking {
			verdict.Breaking++
			level = release.Major
		} else {
			verdict.Compatible++
			level = min(level, release.Minor)
		}
		hasCaretRanges = hasCaretRanges && release.HasCaretRanges(cmp.Or(change.New, change.Old).Path)
	}
	verdict.Bump = level.String()
	return r.executor.Run(ctx, func(e *executor.Execution) (Verdict, error) {
		tag, err := e.NewReleaseSelector().FindBaselineTag(ctx, revision.Range(revRange))
		verdict.NextVersion = release.IncrementVersion(tag, level, hasCaretRanges)
		return verdict, err
	})
}

// BaselineQuery is the query for FindBaseline.
type BaselineQuery struct {
	// Revision is the new end of the comparison. It defaults to HEAD.
	Revision string
	// Paths are the comparison's pathspecs.
	Paths []string
	// Tags are globs. If there are any, only the matching tags are considered, regardless of their series.
	Tags []string
}

// Baseline is the release that a comparison starts from by default.
type Baseline struct {
	Tag string
	// PackagePaths are the pathspecs of the package that Tag releases. They are set only if the tag of the new end
	// selected the series among those of several packages.
	PackagePaths []string
}

// FindBaseline returns the latest final release that q.Revision descends from, or the latest pre-release if there is no
// final one. Tags on q.Revision itself are excluded.
//
// The tag belongs to the series of the package that contains q.Paths, or else of the revision's own tag, or else of the
// project. Tags that are not versions, such as "nightly", are considered only if q.Tags matches no version.
func (r *Repository) FindBaseline(ctx context.Context, q BaselineQuery) (Baseline, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) (Baseline, error) {
		paths, err := e.ParsePathspec(ctx, q.Paths)
		if err != nil {
			return Baseline{}, err
		}
		parsed := release.BaselineQuery{Revision: q.Revision, Paths: paths, Tags: q.Tags}
		baseline, err := e.NewReleaseSelector().FindBaseline(ctx, parsed)
		return Baseline(baseline), err
	})
}
