package release

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// rootSeriesWeight multiplies the release count, when selecting the main series, of a series whose prefix is empty or a
// prefix of others. It lets a project with few releases outweigh a frequently released subpackage, while a few early
// unprefixed tags (tokio has 6, and 180 prefixed ones) do not outweigh the project.
const rootSeriesWeight = 10

// series contains the versions with one prefix, in version order.
type series struct {
	name       string
	isCalendar bool
	tags       []parsedTag
}

// normalizePrefix returns the series name for a tag prefix: "commons-io" for "rel/Commons_IO".
func normalizePrefix(prefix string) string {
	return strings.Join(slices.DeleteFunc(splitWords(prefix), isReleaseWord), "-")
}

func splitWords(prefix string) []string {
	return strings.FieldsFunc(strings.ToLower(prefix), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func isReleaseWord(word string) bool {
	return slices.Contains([]string{"r", "rel", "release", "releases", "tag", "tags", "v", "ver", "version"}, word)
}

func groupBySeries(versions []parsedTag) []*series {
	type key struct {
		name       string
		isCalendar bool
	}
	var all []*series
	byKey := map[key]*series{}
	for _, tag := range versions {
		k := key{name: normalizePrefix(tag.version.prefix), isCalendar: tag.version.isCalendar()}
		if byKey[k] == nil {
			byKey[k] = &series{name: k.name, isCalendar: k.isCalendar}
			all = append(all, byKey[k])
		}
		byKey[k].tags = append(byKey[k].tags, tag)
	}
	for _, s := range all {
		sortByVersion(s.tags)
	}
	return all
}

func (s *series) getStartDate() int64 { return slices.MinFunc(s.tags, compareDates).Commit.Date }
func (s *series) getEndDate() int64   { return slices.MaxFunc(s.tags, compareDates).Commit.Date }

// isParentSeries reports whether the name of other extends that of s, as "tokio-util" extends "tokio".
func (s *series) isParentSeries(other *series) bool { return strings.HasPrefix(other.name, s.name+"-") }

// computeWeight scores how likely s is to be the main series.
func (s *series) computeWeight(all []*series) int {
	finalCount := 0
	for _, tag := range s.tags {
		if tag.version.isFinal() {
			finalCount++
		}
	}
	if s.name == "" || slices.ContainsFunc(all, s.isParentSeries) {
		return finalCount * rootSeriesWeight
	}
	return finalCount
}

// sortByWeight returns all with the most likely main series first. On a tie, the older series is first.
func sortByWeight(all []*series) []*series {
	weights := map[*series]int{}
	for _, s := range all {
		weights[s] = s.computeWeight(all)
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b *series) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a.getStartDate(), b.getStartDate()))
	})
}

// findMainReleases returns the project's releases in order, and the series that do not belong to it.
func findMainReleases(all []*series, ancestors AncestorWalker) (releases []Tag, others []*series, err error) {
	if len(all) == 0 {
		return nil, nil, nil
	}
	all = sortByWeight(all)
	main, rest, err := joinSeries(all[0], all[1:], ancestors)
	if err != nil {
		return nil, nil, err
	}
	var earlier, later []*series
	for _, s := range rest {
		switch {
		case s.getEndDate() < main.getStartDate():
			earlier = append(earlier, s)
		case s.getStartDate() > main.getEndDate() && s.name == main.name:
			later = append(later, s)
		default:
			others = append(others, s)
		}
	}
	first, othersEarlier, err := findMainReleases(earlier, ancestors)
	if err != nil {
		return nil, nil, err
	}
	middle, err := reorderStaleTags(extractTags(main.tags), ancestors)
	if err != nil {
		return nil, nil, err
	}
	last, othersLater, err := findMainReleases(later, ancestors)
	return slices.Concat(first, middle, last), slices.Concat(othersEarlier, others, othersLater), err
}

// joinSeries merges into main the candidates that interleave with it, and returns the rest.
func joinSeries(main *series, candidates []*series,
	ancestors AncestorWalker) (joined *series, rest []*series, err error) {
	joined = &series{name: main.name, isCalendar: main.isCalendar, tags: slices.Clone(main.tags)}
	for _, candidate := range candidates {
		joins, err := joined.isInterleaved(candidate, ancestors)
		if err != nil {
			return nil, nil, err
		}
		if !joins {
			rest = append(rest, candidate)
			continue
		}
		joined.tags = append(joined.tags, candidate.tags...)
		sortByVersion(joined.tags)
	}
	return joined, rest, nil
}

// isInterleaved reports whether most versions of other fit into the sequence of s. Not all need to: some are
// maintenance releases, and the release at which the prefix changed often has both tags.
func (s *series) isInterleaved(other *series, ancestors AncestorWalker) (bool, error) {
	if s.isCalendar != other.isCalendar || other.isNestedGoModule() || s.hasVersionJump(other) {
		return false, nil
	}
	fitCount := 0
	for _, tag := range other.tags {
		fits, err := s.fitsSequence(tag, ancestors)
		if err != nil {
			return false, err
		}
		if fits {
			fitCount++
		}
	}
	return fitCount > len(other.tags)-fitCount, nil
}

// hasVersionJump reports whether the prefixed series other starts too far above s to continue it. A project may change
// its prefix at the next major version, but after "tokio-1.9", "tokio-macros-2.0" is a subpackage.
func (s *series) hasVersionJump(other *series) bool {
	if other.name == "" || other.isCalendar {
		return false
	}
	start := other.tags[0]
	for _, existing := range slices.Backward(s.tags) {
		if existing.Commit.Date > start.Commit.Date {
			continue
		}
		step := start.version.parseMajor() - existing.version.parseMajor()
		return step > 1 || step == 1 && s.isParentSeries(other)
	}
	return false
}

// isNestedGoModule reports whether the tags are like "tools/v1.2.0", Go's form for a module in a subdirectory.
func (s *series) isNestedGoModule() bool {
	tag := s.tags[0]
	return s.name != "" && strings.HasPrefix(tag.Name, tag.version.prefix+"/v")
}

// fitsSequence reports whether tag could have been the next version of s when it was created: its version is unused, no
// earlier version is higher, and the sequence does not continue below it afterward.
func (s *series) fitsSequence(tag parsedTag, ancestors AncestorWalker) (bool, error) {
	// next is the first version above all that predate tag, if it is newer and lower than tag.
	var next *parsedTag
	for n := range s.tags {
		existing := &s.tags[n]
		order := existing.version.compareNumbers(tag.version)
		isOlder := existing.Commit.Date < tag.Commit.Date
		switch {
		case existing.version.compare(tag.version) == 0, isOlder && order > 0:
			return false, nil
		case isOlder:
			next = nil
		case next == nil && order < 0 && existing.Commit.Date > tag.Commit.Date:
			next = existing
		}
	}
	if next == nil {
		return true, nil
	}
	// On a separate branch, the lower version is only a maintenance release under the old prefix.
	continuesBelow, err := ancestors.hasAncestor(next.Commit, tag.Commit)
	return !continuesBelow, err
}
