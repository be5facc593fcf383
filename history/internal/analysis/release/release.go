// Package release determines which of a repository's tags are releases, their order, and the latest release before a
// commit (the baseline). It uses tag names, commit dates and ancestry, and does not need the index.
//
// # Names
//
// A tag name is parsed as a prefix, numbers and a suffix. "curl-8_1_0-rc2" is version 8.1 with the prefix "curl", and
// its suffix makes it a pre-release. Any other release is final. [Sort] defines version order: by prefix, then by
// numbers, with a pre-release before its final release.
//
// # Non-version tags
//
// These tags are omitted:
//
//	nightly, vm-playpen           no number
//	2.3.x                         the name of a branch
//	v1 beside v1.4.2              an alias that is moved from release to release
//	twitter-20100804, deploy-42   a word with a date or a serial number
//
// Tags of the last kind do count if other releases have the same prefix (go1 beside go1.1), or if the repository has no
// other versions. If no tag is a version, every tag counts.
//
// # Series
//
// The versions with one prefix are a series. Case and words that only mean "release" are ignored, so
// "rel/commons-io-2.7" is in the series of "commons-io-2.6", and "v1.3.7" in that of "1.3.6". Calendar versions are a
// separate series, since their numbers are not comparable with the others.
//
// A repository has several series for one of two reasons. Either the project changed its prefix, and the series
// interleave in one increasing sequence:
//
//	IO_1_3   commons-io-1.4   2.2   commons-io-2.5
//
// or it contains several packages, each with its own sequence:
//
//	tokio-1.38.0   tokio-util-0.7.11   tokio-macros-2.4.0   tokio-1.39.0
//
// The main series is the one with the most final releases, with a strong preference for one whose prefix is empty or is
// a prefix of others. Series that interleave with it are merged into it. So is one that ended before it began, and one
// with the same prefix that began after it ended, as when a project adopts calendar versions. All other series are
// omitted.
//
// # Order
//
// Releases are ordered by number, regardless of prefix and date. So 6.2.14 precedes 7.0.0 although it was tagged later,
// and a symbol added in 7.0.0 does not appear to be removed again. The exception is an old tag with the highest number:
// if the newest release descends from it, as after a mistyped v11.0 or a restart at 1.0, it is ordered by date.
//
// # The latest release
//
// The latest release before a commit is the last, in that order, of the final releases among its ancestors. A recently
// merged maintenance release is nearer, but is not the latest. A pre-release is used only if there is no final release.
// series_selection.go describes when a series other than the main one is searched.
package release

import (
	"iter"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// Commit is a commit hash and its committer date, in Unix seconds.
type Commit struct {
	Hash repo.Hash
	Date int64
}

// Tag is a tag's short name and the commit that it points to.
type Tag struct {
	Name   string
	Commit Commit
}

// AncestorWalker yields tip and all its ancestors, newest first.
type AncestorWalker func(tip repo.Hash) iter.Seq2[Commit, error]

// Timeline is a repository's tags, partitioned into its releases and the rest.
type Timeline struct {
	// Releases are the releases of the main series, in order.
	Releases []Tag
	// OtherSeries are the versions of other series, such as another package in the repository.
	OtherSeries []Tag
	// NonVersions are tags such as "nightly".
	NonVersions []Tag
}

// BuildTimeline finds the releases among tags, and orders them.
func BuildTimeline(tags []Tag, ancestors AncestorWalker) (Timeline, error) {
	versions, nonVersions := partitionVersions(parseTags(tags))
	if len(versions) == 0 {
		return Timeline{Releases: insertByDate(nil, extractTags(nonVersions))}, nil
	}
	releases, others, err := findMainReleases(groupBySeries(versions), ancestors)
	if err != nil {
		return Timeline{}, err
	}
	timeline := Timeline{Releases: releases, NonVersions: extractTags(nonVersions)}
	for _, other := range others {
		timeline.OtherSeries = append(timeline.OtherSeries, extractTags(other.tags)...)
	}
	return timeline, nil
}

// ListTags returns every tag: the releases in order, with the other tags inserted by date.
func (t Timeline) ListTags() []Tag {
	return insertByDate(t.Releases, slices.Concat(t.OtherSeries, t.NonVersions))
}

// parsedTag is a tag with its parsed name.
type parsedTag struct {
	Tag
	version version
}

// parseTags returns tags in version order, so that no result depends on the input order.
func parseTags(tags []Tag) []parsedTag {
	parsed := make([]parsedTag, len(tags))
	for n, tag := range tags {
		parsed[n] = parsedTag{Tag: tag, version: parseVersion(tag.Name)}
	}
	slices.SortFunc(parsed, func(a, b parsedTag) int { return a.version.compareNames(b.version) })
	return parsed
}

func extractTags(parsed []parsedTag) []Tag {
	var tags []Tag
	for _, tag := range parsed {
		tags = append(tags, tag.Tag)
	}
	return tags
}
