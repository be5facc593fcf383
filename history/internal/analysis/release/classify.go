package release

import (
	"slices"
	"strings"
)

// partitionVersions separates the tags that are versions from the rest.
func partitionVersions(tags []parsedTag) (versions, rest []parsedTag) {
	versionSeries := map[string]bool{}
	for _, tag := range tags {
		if tag.version.isNumbered() && !tag.version.isLabel() {
			versionSeries[normalizePrefix(tag.version.prefix)] = true
		}
	}
	abbreviated := groupByAbbreviation(tags)
	for _, tag := range tags {
		inVersionSeries := len(versionSeries) == 0 || versionSeries[normalizePrefix(tag.version.prefix)]
		if tag.version.isNumbered() && inVersionSeries && !isAlias(tag, abbreviated) {
			versions = append(versions, tag)
		} else {
			rest = append(rest, tag)
		}
	}
	return versions, rest
}

// isNumbered reports whether v has numbers and no wildcard, as "2.3.x" has. In "1.0.2x" the x is a patch level.
func (v version) isNumbered() bool {
	hasWildcard := v.stage != patched && slices.Equal(v.suffix, []string{"x"})
	return len(v.numbers) > 0 && !hasWildcard
}

// isLabel reports whether the numbered name v is only a word with a date or serial number, such as "deploy-42".
func (v version) isLabel() bool {
	return normalizePrefix(v.prefix) != "" && (v.numberCount == 1 || v.isCalendar())
}

// maxAliasNumbers is the maximum count of numbers in an alias: "v1" and "v1.4" may be aliases, "v1.4.2" not.
const maxAliasNumbers = 2

// abbreviation is a prefix and the first numbers of a version, such as "1.4" of 1.4.2.
type abbreviation struct {
	prefix, numbers string
}

// abbreviate returns the prefix and the first count numbers of v.
func (v version) abbreviate(count int) abbreviation {
	numbers := slices.Repeat([]string{"0"}, count)
	copy(numbers, v.numbers)
	return abbreviation{prefix: v.prefix, numbers: strings.Join(numbers, ".")}
}

// groupByAbbreviation maps each possible alias to the commits of the tags that it abbreviates.
func groupByAbbreviation(tags []parsedTag) map[abbreviation][]Commit {
	commits := map[abbreviation][]Commit{}
	for _, tag := range tags {
		for count := 1; count <= maxAliasNumbers && count < len(tag.version.numbers); count++ {
			short := tag.version.abbreviate(count)
			commits[short] = append(commits[short], tag.Commit)
		}
	}
	return commits
}

// isAlias reports whether tag, such as "v1" or "v1.4", only points to the newest release with that prefix. A real
// release would precede v1.4.2.
func isAlias(tag parsedTag, abbreviated map[abbreviation][]Commit) bool {
	if len(tag.version.suffix) > 0 {
		return false
	}
	return slices.ContainsFunc(abbreviated[tag.version.abbreviate(tag.version.numberCount)], func(longer Commit) bool {
		// The date is not sufficient for "1.3": an import from another VCS can date it after 1.3.1.
		wasMovedPast := tag.version.numberCount == 1 && tag.Commit.Date > longer.Date
		return wasMovedPast || tag.Commit.Hash == longer.Hash
	})
}
