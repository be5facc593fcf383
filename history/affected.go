package history

import (
	"context"
	"iter"
	"time"

	"github.com/symhist/symhist/history/internal/executor"
)

// AffectedQuery is the query for Affected: which releases contain the bug or vulnerability that a fix repairs.
type AffectedQuery struct {
	// Fix and Paths are as in CulpritQuery.
	Fix   string
	Paths []string
	// Introduced is the bug-introducing revision. If it is empty, the top suspect of Culprit is used.
	Introduced string
	// Tags and Branches are globs, as in ReleasesQuery. If both are empty, the project's releases are used.
	Tags, Branches []string
}

// Exposure is the status of a release with respect to a bug.
type Exposure string

// The exposures.
const (
	Unaffected Exposure = "unaffected" // the bug was not yet introduced
	Affected   Exposure = "affected"
	Fixed      Exposure = "fixed" // by the fix, by a backport of it, or by removal of the code
)

// ReleaseStatus is an estimate of whether a tag or a branch contains a bug.
type ReleaseStatus struct {
	Ref    string    `json:"ref"`
	Commit string    `json:"commit"`
	Date   time.Time `json:"date"` // the committer date
	Status Exposure  `json:"status"`
	// ByContent means that the files overrode the status implied by ancestry, as after a backport or a revert.
	ByContent bool `json:"by_content,omitempty"`
	// Path, Line and Scope locate the main code that the fix changes, if the release contains it.
	Path       string `json:"path,omitempty"`
	PathBase64 string `json:"path_base64,omitempty"`
	Line       int    `json:"line,omitempty"`
	Scope      string `json:"scope,omitempty"`
	// Introduced is the commit that is assumed to have introduced the bug.
	Introduced Commit `json:"introduced"`
}

// Affected yields the status of each release, in release order, and then of each branch. It uses file content as well
// as ancestry, so that backports are detected. The result is an estimate.
func (r *Repository) Affected(ctx context.Context, q AffectedQuery) iter.Seq2[ReleaseStatus, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[ReleaseStatus]) error {
		return e.ClassifyReleases(ctx, executor.AffectedQuery(q), emit.WithConversion(newReleaseStatus))
	})
}

func newReleaseStatus(s executor.ReleaseStatus) ReleaseStatus {
	return ReleaseStatus{
		Ref:        s.Release.Name,
		Commit:     s.Release.Commit.String(),
		Date:       s.Release.Date,
		Status:     Exposure(s.Status),
		ByContent:  s.IsByContent,
		Path:       s.Path,
		PathBase64: encodeNonUTF8Path(s.Path),
		Line:       s.Line,
		Scope:      s.Scope,
		Introduced: Commit(s.Introduced),
	}
}
