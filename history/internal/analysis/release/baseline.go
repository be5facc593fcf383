package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// ErrNoRelease indicates that no release precedes a commit.
var ErrNoRelease = errors.New("there is no release")

// BaselineQuery is history.BaselineQuery with its paths parsed.
type BaselineQuery struct {
	Revision string
	Paths    repo.Pathspec
	Tags     []string
}

// Baseline is history.Baseline.
type Baseline struct {
	Tag          string
	PackagePaths []string
}

// FindBaseline returns the latest release among the ancestors of q.Revision. If q.Tags is set, it considers only the
// matching tags, and falls back to any of them if none is a release.
func (c Selector) FindBaseline(ctx context.Context, q BaselineQuery) (Baseline, error) {
	name := cmp.Or(q.Revision, "HEAD")
	tip, err := c.Resolver.ResolveCommit(ctx, name)
	if err != nil {
		return Baseline{}, err
	}
	if len(q.Tags) > 0 {
		tag, err := c.findLatestMatching(ctx, name, tip, q.Tags)
		return Baseline{Tag: tag}, err
	}
	all, err := c.loadTimeline(ctx, []string{"*"})
	if err != nil {
		return Baseline{}, err
	}
	timeline, packagePaths, err := c.narrowToSeries(ctx, q, tip, all)
	if err != nil {
		return Baseline{}, err
	}
	latest, found, err := FindLatest(timeline.Releases, tip, c.walkAncestors(ctx))
	switch {
	case err != nil:
		return Baseline{}, err
	case found:
		return Baseline{Tag: latest.Name, PackagePaths: packagePaths}, c.reportAmbiguity(latest, timeline, tip)
	case len(all.OtherSeries)+len(all.NonVersions) > 0 || len(timeline.Releases) < len(all.Releases):
		return Baseline{}, newNoReleaseError(
			"there is no release before %s to compare with: specify a revision range or a tag pattern", name)
	default:
		return Baseline{},
			newNoReleaseError("there is no tag before %s to compare with: specify a revision range", name)
	}
}

func (c Selector) findLatestMatching(ctx context.Context, name string, tip repo.Hash, globs []string) (string, error) {
	timeline, err := c.loadTimeline(ctx, globs)
	if err != nil {
		return "", err
	}
	// "tokio-*" also matches tokio-util's tags, so the releases among the matching tags are tried first.
	for _, tags := range [][]Tag{timeline.Releases, timeline.ListTags()} {
		latest, found, err := FindLatest(tags, tip, c.walkAncestors(ctx))
		if found || err != nil {
			return latest.Name, err
		}
	}
	return "", newNoReleaseError("no tag before %s matches %q: specify a revision range or another tag pattern",
		name, strings.Join(globs, " "))
}

func (c Selector) loadTimeline(ctx context.Context, globs []string) (Timeline, error) {
	tags, err := c.findTags(ctx, globs)
	if err != nil {
		return Timeline{}, err
	}
	return BuildTimeline(tags, c.walkAncestors(ctx))
}

// reportAmbiguity emits a notice for each reason why latest may not be the tag that the user expects.
func (c Selector) reportAmbiguity(latest Tag, timeline Timeline, tip repo.Hash) error {
	end, err := c.readCommit(tip)
	if err != nil {
		return err
	}
	isInInterval := func(tag Tag) bool {
		return latest.Commit.Date < tag.Commit.Date && tag.Commit.Date < end.Date
	}
	if !latest.IsVersion() {
		c.Cache.Report.AddNotice("no tag is a version, so %s is used as the latest release", latest.Name)
	}
	// Some projects tag only on release branches, so that their main branch descends from no recent release.
	higher := timeline.Releases[slices.Index(timeline.Releases, latest)+1:]
	for _, tag := range slices.Backward(higher) {
		if isInInterval(tag) && tag.IsFinal() {
			c.Cache.Report.AddNotice("%s is the latest release among the ancestors; %s is on another branch",
				latest.Name, tag.Name)
			break
		}
	}
	if n := slices.IndexFunc(timeline.OtherSeries, isInInterval); n >= 0 {
		c.Cache.Report.AddNotice(
			"%s is the latest release; later tags such as %s are assumed to belong to another package",
			latest.Name, timeline.OtherSeries[n].Name)
	}
	return nil
}

// noReleaseError is ErrNoRelease with a specific message.
type noReleaseError string

func (e noReleaseError) Error() string { return string(e) }
func (noReleaseError) Unwrap() error   { return ErrNoRelease }

func newNoReleaseError(format string, args ...any) error {
	return noReleaseError(fmt.Sprintf(format, args...))
}
