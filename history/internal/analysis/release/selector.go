package release

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/querylang"
)

// Selector finds a repository's releases for one query.
type Selector struct {
	Cache    *filecache.Cache
	Resolver *revision.Resolver
}

// Criteria specifies the commits to select. The zero value selects all tags.
type Criteria struct {
	Revisions      []string
	Tags, Branches []string // globs
	Every          Period
}

// SelectedCommit is a named commit and its position in a summary.
type SelectedCommit struct {
	Name   string
	Commit repo.Hash
	// Position is 1-based. It is 0 for a tag that summaries omit, for one of the two reasons below.
	Position                    int
	IsNonVersion, IsOtherSeries bool
}

// SelectCommits returns the revisions in the given order, then the tags and then the branches, in version order.
func (c Selector) SelectCommits(ctx context.Context, criteria Criteria) ([]SelectedCommit, error) {
	if criteria.Every != "" {
		ends, err := c.selectPeriods(ctx, criteria)
		return appendRefs(nil, ends), err
	}
	var revisions []repo.Ref
	for _, name := range criteria.Revisions {
		commit, err := c.Resolver.ResolveCommit(ctx, name)
		if err != nil {
			return nil, err
		}
		revisions = append(revisions, repo.Ref{Name: name, Hash: commit})
	}
	tags, err := c.selectTags(ctx, criteria)
	if err != nil {
		return nil, err
	}
	branches, err := c.findRefs(ctx, criteria.Branches, revision.BranchPrefix, revision.RemotePrefix)
	if err != nil {
		return nil, err
	}
	selected := append(appendRefs(nil, revisions), tags...)
	selected = appendRefs(selected, branches)
	if len(selected) == 0 {
		_, err = c.Resolver.ResolveCommit(ctx, "HEAD") // an empty repository is an error
		c.Cache.Report.AddNotice("no tag or branch matches")
	}
	return selected, err
}

// appendRefs appends refs to selected, each with its list index as its position.
func appendRefs(selected []SelectedCommit, refs []repo.Ref) []SelectedCommit {
	for _, ref := range refs {
		selected = append(selected, SelectedCommit{Name: ref.Name, Commit: ref.Hash, Position: len(selected) + 1})
	}
	return selected
}

// selectTags returns the tags of criteria in version order. Their positions follow those of its revisions.
func (c Selector) selectTags(ctx context.Context, criteria Criteria) ([]SelectedCommit, error) {
	isDefault := len(criteria.Revisions)+len(criteria.Tags)+len(criteria.Branches) == 0
	if isDefault {
		criteria.Tags = []string{"*"}
	}
	tags, err := c.findTags(ctx, criteria.Tags)
	if err != nil {
		return nil, err
	}
	timeline, err := BuildTimeline(tags, c.walkAvailableAncestors(ctx))
	if err != nil {
		return nil, err
	}
	if !isDefault {
		timeline = Timeline{Releases: timeline.ListTags()}
	}
	byName := map[string]SelectedCommit{}
	for n, tag := range timeline.Releases {
		byName[tag.Name] = SelectedCommit{Position: len(criteria.Revisions) + n + 1}
	}
	for _, tag := range timeline.OtherSeries {
		byName[tag.Name] = SelectedCommit{IsOtherSeries: true}
	}
	for _, tag := range timeline.NonVersions {
		byName[tag.Name] = SelectedCommit{IsNonVersion: true}
	}
	selected := make([]SelectedCommit, len(tags))
	for n, tag := range tags {
		selected[n] = byName[tag.Name]
		selected[n].Name = tag.Name
		selected[n].Commit = tag.Commit.Hash
	}
	return selected, nil
}

// findTags returns the tags that match any of globs, in version order.
func (c Selector) findTags(ctx context.Context, globs []string) ([]Tag, error) {
	refs, err := c.findRefs(ctx, globs, revision.TagPrefix)
	if err != nil {
		return nil, err
	}
	tags := make([]Tag, len(refs))
	for n, ref := range refs {
		commit, err := c.readCommit(ref.Hash)
		if err != nil {
			return nil, fmt.Errorf("reading the tag %s: %w", ref.Name, err)
		}
		tags[n] = Tag{Name: ref.Name, Commit: commit}
	}
	return tags, nil
}

// findRefs returns the refs under prefixes that match any of globs, with short names, in version order.
func (c Selector) findRefs(ctx context.Context, globs []string, prefixes ...string) ([]repo.Ref, error) {
	if len(globs) == 0 {
		return nil, nil
	}
	expressions := make([]string, len(globs))
	for n, glob := range globs {
		expressions[n] = repo.GlobToRegexp(glob, false)
	}
	pattern, err := regexp.Compile("^(?:" + strings.Join(expressions, "|") + ")$")
	if err != nil {
		return nil, fmt.Errorf("%w %q: %w", querylang.ErrPattern, strings.Join(globs, " "), err)
	}
	refs, err := c.Resolver.ListRefs(ctx, prefixes...)
	if err != nil {
		return nil, err
	}
	var matching []repo.Ref
	for _, ref := range refs {
		if name := revision.ShortenRefName(ref); pattern.MatchString(name) && !strings.HasSuffix(name, "/HEAD") {
			matching = append(matching, repo.Ref{Name: name, Hash: ref.Hash})
		}
	}
	Sort(matching, func(ref repo.Ref) string { return ref.Name })
	return matching, nil
}

func (c Selector) readCommit(commit repo.Hash) (Commit, error) {
	links, err := c.Cache.Git.ReadCommitHeader(commit)
	return Commit{Hash: commit, Date: links.Date}, err
}

func (c Selector) walkAncestors(ctx context.Context) AncestorWalker {
	return func(tip repo.Hash) iter.Seq2[Commit, error] {
		return func(yield func(Commit, error) bool) {
			for hash, err := range c.Cache.Git.WalkAncestors(ctx, tip) {
				var commit Commit
				if err == nil {
					commit, err = c.readCommit(hash)
				}
				if !yield(commit, err) {
					return
				}
			}
		}
	}
}

// walkAvailableAncestors is like walkAncestors, but stops with a warning at a missing commit.
func (c Selector) walkAvailableAncestors(ctx context.Context) AncestorWalker {
	return func(tip repo.Hash) iter.Seq2[Commit, error] {
		return func(yield func(Commit, error) bool) {
			for commit, err := range c.walkAncestors(ctx)(tip) {
				if errors.Is(err, repo.ErrMissing) {
					c.Cache.Report.AddWarning("ordering the releases: %v", err)
					return
				}
				if !yield(commit, err) {
					return
				}
			}
		}
	}
}
