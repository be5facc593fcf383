package history

import (
	"context"

	"github.com/symhist/symhist/history/internal/executor"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// UpdateOptions configures Update.
type UpdateOptions struct {
	// Revisions are indexed with their ancestors. The default is HEAD and all branches, tags and remote branches.
	Revisions []string
	// Rebuild builds a new index, which drops the commits that are no longer reachable. The old index remains in use
	// until the new one is complete.
	Rebuild bool
}

// Updated is the result of Update.
type Updated struct {
	Added   int   `json:"added"`
	Commits int   `json:"commits"` // in the index after the update
	Bytes   int64 `json:"bytes"`
}

// Update adds commits to the index. If another process is updating it, Update waits. If it skipped unreadable files, it
// returns its result together with ErrIncomplete.
func (r *Repository) Update(ctx context.Context, options UpdateOptions) (Updated, error) {
	added := 0 // over all attempts
	return r.executor.Run(ctx, func(e *executor.Execution) (Updated, error) {
		result, err := e.UpdateIndex(ctx, options.Revisions, options.Rebuild)
		if err != nil {
			return Updated{}, err
		}
		options.Rebuild = false // in case of a retry
		added = max(added, result.Added)
		size := result.View.Size()
		err = result.View.ReportUnreadable(result.View.NewAncestorTest(result.Tips...), snapshot.MatchAnyPath)
		return Updated{Added: added, Commits: size.Commits, Bytes: size.Bytes}, err
	})
}

// Verified is the amount of data that Verify checked.
type Verified struct {
	Bytes       int64 `json:"bytes"`       // covered by valid checksums
	Revisions   int   `json:"revisions"`   // compared with their trees
	Occurrences int64 `json:"occurrences"` // in those revisions
}

// Verify checks every checksum of the index. Then, for samples commits spread over the index, it compares the count of
// every word in every file with a scan of the tree. It builds an index if there is no compatible one, but does not
// repair damage: on any mismatch it fails with ErrDamagedIndex.
func (r *Repository) Verify(ctx context.Context, samples int) (Verified, error) {
	result, err := r.executor.Verify(ctx, samples)
	return Verified(result), err
}
