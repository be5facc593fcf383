package release

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// String returns the semver name of l: "major", "minor" or "patch".
func (l Level) String() string { return [...]string{Major: "major", Minor: "minor", Patch: "patch"}[l] }

// caretLanguages are those whose package managers accept any 0.Y.Z for a dependency on 0.Y.0.
var caretLanguages = []string{"rust", "javascript", "typescript"}

// HasCaretRanges reports whether the file at path is in one of caretLanguages.
func HasCaretRanges(path string) bool {
	language := lex.DetectByPath(path)
	return language != nil && slices.Contains(caretLanguages, language.Name)
}

// FindBaselineTag returns the tag that revRange.From names, or "" if the range does not start at a tag's commit.
func (c Selector) FindBaselineTag(ctx context.Context, revRange revision.Range) (string, error) {
	name := TrimTagPrefix(revRange.From)
	tags, err := c.Cache.Git.ListRefs(ctx, revision.TagPrefix+name)
	hasName := func(tag repo.Ref) bool { return revision.ShortenRefName(tag) == name }
	if err != nil || !slices.ContainsFunc(tags, hasName) {
		return "", err
	}
	if !revRange.MergeBase {
		return name, nil
	}
	ends, err := c.Resolver.ResolveRange(ctx, revRange)
	if err != nil {
		return "", err
	}
	tagged, err := c.Resolver.ResolveCommit(ctx, revRange.From)
	if tagged != ends.From.Commit {
		return "", err
	}
	return name, err
}
