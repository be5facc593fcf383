package release

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/git/revision"
)

// SelectReleases is SelectCommits in release order, without the tags that summaries omit. It also counts those.
func (c Selector) SelectReleases(
	ctx context.Context, criteria Criteria,
) (releases []SelectedCommit, omittedCount int, err error) {
	selected, err := c.SelectCommits(ctx, criteria)
	releases = slices.DeleteFunc(selected, func(ref SelectedCommit) bool { return ref.Position == 0 })
	slices.SortStableFunc(releases, func(a, b SelectedCommit) int { return a.Position - b.Position })
	return releases, len(selected) - len(releases), err
}

// ListRefNames returns the short names of the refs under prefix in version order, without those of broken refs.
func (c Selector) ListRefNames(ctx context.Context, prefix string) (names []string, err error) {
	refs, err := c.Cache.Git.ListRefs(ctx, prefix)
	for _, ref := range refs {
		if ref.Err == nil {
			names = append(names, revision.ShortenRefName(ref))
		}
	}
	Sort(names, func(name string) string { return name })
	return names, err
}
