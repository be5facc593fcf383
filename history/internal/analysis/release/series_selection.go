package release

// A monorepo has a tag series for each package. The baseline of a comparison is in the series of the package that
// contains the compared paths, or else in that of the new revision's tag, or else in the main series.

import (
	"context"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// getSeriesName returns the name of the tag's series, which is empty for a tag without a prefix.
func (t Tag) getSeriesName() string { return normalizePrefix(parseVersion(t.Name).prefix) }

// narrowToSeries returns the timeline whose Releases are those of the series that q selects at tip,
// and the value of Baseline.PackagePaths.
func (c Selector) narrowToSeries(
	ctx context.Context, q BaselineQuery, tip repo.Hash, all Timeline,
) (narrowed Timeline, packagePaths []string, err error) {
	versions := slices.Concat(all.Releases, all.OtherSeries)
	tagsBySeries := map[string][]Tag{}
	for _, tag := range versions {
		if tag.IsVersion() {
			tagsBySeries[tag.getSeriesName()] = append(tagsBySeries[tag.getSeriesName()], tag)
		}
	}
	tipTag, isTagged := findTipTag(versions, q.Revision, tip)
	if len(tagsBySeries) < 2 || !isTagged && q.Paths.IsEmpty() {
		return all, nil, nil
	}
	packages, err := c.findPackages(ctx, tip, tagsBySeries)
	if err != nil {
		return Timeline{}, nil, err
	}
	selected, isSelectedByPath, err := packages.findSeriesOfPaths(q.Paths)
	if err != nil || !isSelectedByPath && !isTagged {
		return all, nil, err
	}
	if !isSelectedByPath {
		selected = tipTag.getSeriesName()
	}
	isMain := slices.ContainsFunc(all.Releases, func(tag Tag) bool { return tag.getSeriesName() == selected })
	if q.Paths.IsEmpty() {
		if packagePaths, err = packages.listPackagePaths(selected, isMain); err != nil {
			return Timeline{}, nil, err
		}
	}
	if !isMain {
		narrowed, err = BuildTimeline(tagsBySeries[selected], c.walkAncestors(ctx))
		return narrowed, packagePaths, err
	}
	// By their numbers alone, the series of two packages can look like one project that changed its prefix.
	narrowed.Releases = slices.DeleteFunc(slices.Clone(all.Releases), func(tag Tag) bool {
		return packages.areSeparate(selected, tag.getSeriesName())
	})
	if !isSelectedByPath { // otherwise the user has excluded them, and needs no notice
		narrowed.OtherSeries = all.OtherSeries
	}
	return narrowed, packagePaths, nil
}

// findTipTag returns the version tag that revision names, or else the first of tags that is at tip.
func findTipTag(tags []Tag, revision string, tip repo.Hash) (Tag, bool) {
	atTip := slices.DeleteFunc(slices.Clone(tags), func(tag Tag) bool {
		return tag.Commit.Hash != tip || !tag.IsVersion()
	})
	if len(atTip) == 0 {
		return Tag{}, false
	}
	named := slices.IndexFunc(atTip, func(tag Tag) bool { return tag.Name == TrimTagPrefix(revision) })
	return atTip[max(named, 0)], true
}

// TrimTagPrefix returns the short name of a revision that is written as refs/tags/NAME or tags/NAME.
func TrimTagPrefix(revision string) string {
	return strings.TrimPrefix(strings.TrimPrefix(revision, "refs/"), "tags/")
}
