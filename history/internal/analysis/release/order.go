package release

import (
	"cmp"
	"slices"
)

func compareDates(a, b parsedTag) int { return cmp.Compare(a.Commit.Date, b.Commit.Date) }

// sortByVersion sorts tags by their numbers and suffixes, ignoring their prefixes.
func sortByVersion(tags []parsedTag) {
	slices.SortStableFunc(tags, func(a, b parsedTag) int {
		return cmp.Or(a.version.compare(b.version), compareDates(a, b))
	})
}

// reorderStaleTags takes tags in version order. While the last tag is an ancestor of the newest, it is an old tag with
// a high number rather than a later release, and is reinserted by date.
func reorderStaleTags(tags []Tag, ancestors AncestorWalker) ([]Tag, error) {
	newest := slices.MaxFunc(tags, func(a, b Tag) int { return cmp.Compare(a.Commit.Date, b.Commit.Date) })
	end := len(tags)
	for tags[end-1].Commit.Date < newest.Commit.Date {
		isOld, err := ancestors.hasAncestor(newest.Commit, tags[end-1].Commit)
		if err != nil {
			return nil, err
		}
		if !isOld {
			break
		}
		end--
	}
	return insertByDate(tags[:end], tags[end:]), nil
}

// insertByDate inserts each tag of extra after the last tag of ordered that is not newer.
func insertByDate(ordered, extra []Tag) []Tag {
	all := slices.Clone(ordered)
	for _, tag := range extra {
		index := len(all)
		for index > 0 && all[index-1].Commit.Date > tag.Commit.Date {
			index--
		}
		all = slices.Insert(all, index, tag)
	}
	return all
}

// hasAncestor reports whether ancestor is reachable from descendant. The walk stops at the date of ancestor, so an
// intermediate commit with an earlier date causes a false negative.
func (ancestors AncestorWalker) hasAncestor(descendant, ancestor Commit) (bool, error) {
	for commit, err := range ancestors(descendant.Hash) {
		if err != nil {
			return false, err
		}
		if commit.Hash == ancestor.Hash {
			return true, nil
		}
		if commit.Date < ancestor.Date {
			break
		}
	}
	return false, nil
}
