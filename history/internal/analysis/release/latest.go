package release

import (
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// IsVersion reports whether the tag's name contains a version number.
func (t Tag) IsVersion() bool { return parseVersion(t.Name).isNumbered() }

// IsFinal reports whether the tag is a version and not a pre-release.
func (t Tag) IsFinal() bool {
	v := parseVersion(t.Name)
	return v.isNumbered() && v.isFinal()
}

// FindLatest returns the last final release among the ancestors of tip, or else the last release of any kind. releases
// must be in order. Tags of tip itself are ignored.
func FindLatest(releases []Tag, tip repo.Hash, ancestors AncestorWalker) (latest Tag, found bool, err error) {
	var finals, others []Tag
	for _, tag := range releases {
		switch {
		case tag.Commit.Hash == tip:
		case tag.IsFinal():
			finals = append(finals, tag)
		default:
			others = append(others, tag)
		}
	}
	return findLastAncestor(slices.Concat(others, finals), tip, ancestors)
}

// findLastAncestor returns the last of tags that is an ancestor of tip.
func findLastAncestor(tags []Tag, tip repo.Hash, ancestors AncestorWalker) (last Tag, found bool, err error) {
	if len(tags) == 0 {
		return Tag{}, false, nil
	}
	positions := map[repo.Hash]int{}
	for n, tag := range tags {
		positions[tag.Commit.Hash] = n
	}
	best := -1
	for commit, err := range ancestors(tip) {
		if err != nil {
			return Tag{}, false, err
		}
		if n, isTagged := positions[commit.Hash]; isTagged {
			best = max(best, n)
		}
		// The walk is in reverse date order, so it cannot reach a tag that is newer than commit.
		mayBeReached := func(tag Tag) bool { return tag.Commit.Date <= commit.Date }
		if best >= 0 && !slices.ContainsFunc(tags[best+1:], mayBeReached) {
			break
		}
	}
	if best < 0 {
		return Tag{}, false, nil
	}
	return tags[best], true, nil
}
