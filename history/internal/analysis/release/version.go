package release

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// stage orders the tags that have the same numbers.
type stage int

const (
	development stage = iota // 1.0.dev1
	preRelease               // 1.0-rc1, and any suffix that is not known
	stable                   // 1.0, 1.0.Final
	patched                  // 1.0a, 1.0-p1, 1.0+build5
)

// version is a parsed tag name. The field comments show the values for "curl-8_1_0-rc2".
type version struct {
	name   string
	prefix string // "curl"; the whole name if it has no number
	// numbers are strings, since they may have any length. Trailing zeros are dropped: 1.0 equals 1.0.0.
	numbers     []string // 8, 1
	numberCount int      // 3: the count of numbers in the name, including those zeros
	stage       stage    // preRelease
	suffix      []string // "rc", "2"
}

type namePatterns struct {
	// Each of these two captures a prefix, numbers and a suffix.
	shortestPrefix, prefixOfWords *regexp.Regexp
	numberOrWord, patchSuffix     *regexp.Regexp
}

// patterns are compiled on first use, since most queries read no tag.
var patterns = sync.OnceValue(func() namePatterns {
	const numbers = `\d+(?:[._]\d+)+|\d+(?:-\d+)+$|\d+$|\d+\b`
	const words = `@?[a-zA-Z]\w*(?:[-/][a-zA-Z]\w*)*`
	return namePatterns{
		shortestPrefix: regexp.MustCompile(`^(.*?)[-_./]?[vV]?[-_.]?(` + numbers + `)(.*)$`),
		prefixOfWords:  regexp.MustCompile(`^(` + words + `)[-/@][vV]?(\d+(?:\.\d+)+)(.*)$`),
		numberOrWord:   regexp.MustCompile(`\d+|[a-z]+`),
		patchSuffix:    regexp.MustCompile(`^([a-z]{1,2}$|[-_.]?(p|pl|post|patch|sp|u|r|fix|hotfix)\d*$|-\d+$|\+)`),
	}
})

func parseVersion(name string) version {
	prefix, numbers, suffix := splitName(name)
	v := version{
		name:    name,
		prefix:  prefix,
		numbers: patterns().numberOrWord.FindAllString(numbers, -1),
		suffix:  patterns().numberOrWord.FindAllString(suffix, -1),
	}
	v.numberCount = len(v.numbers)
	v.stage = parseStage(suffix, v.suffix)
	for len(v.numbers) > 1 && strings.Trim(v.numbers[len(v.numbers)-1], "0") == "" {
		v.numbers = v.numbers[:len(v.numbers)-1]
	}
	return v
}

// splitName splits name before and after its numbers. The suffix is lowercased.
func splitName(name string) (prefix, numbers, suffix string) {
	parts := patterns().shortestPrefix.FindStringSubmatch(name)
	if parts == nil {
		return name, "", ""
	}
	// In "base64-1.0" the first number is part of a word, and the version is what follows.
	if strings.Contains(parts[3], ".") && !strings.ContainsAny(parts[2], "._") && normalizePrefix(parts[1]) != "" {
		if later := patterns().prefixOfWords.FindStringSubmatch(name); later != nil {
			parts = later
		}
	}
	return parts[1], parts[2], strings.ToLower(parts[3])
}

func parseStage(suffix string, parts []string) stage {
	switch {
	case len(parts) == 0, slices.Contains([]string{"final", "ga", "release", "stable"}, parts[0]):
		return stable
	case suffix != "rc" && patterns().patchSuffix.MatchString(suffix):
		return patched
	case parts[0] == "dev":
		return development
	default:
		return preRelease
	}
}

// isFinal reports whether neither the suffix nor the prefix marks a pre-release, as in "8.22-rc1" or "rc-8_22".
func (v version) isFinal() bool {
	return v.stage >= stable && !slices.ContainsFunc(splitWords(v.prefix), isPreReleaseWord)
}

func isPreReleaseWord(word string) bool {
	words := []string{"alpha", "before", "beta", "canary", "nightly", "pre", "preview", "rc", "snapshot"}
	return slices.Contains(words, word)
}

// isCalendar reports whether the first number is a year (2024.1) or begins with one (20100804).
func (v version) isCalendar() bool {
	const yearDigits = 4
	first := v.numbers[0]
	return len(first) >= yearDigits && (strings.HasPrefix(first, "19") || strings.HasPrefix(first, "20"))
}

// parseMajor returns the first number, clamped to the maximum int.
func (v version) parseMajor() int {
	major, _ := strconv.Atoi(v.numbers[0]) // all digits, so it can only be out of range
	return major
}

// compare orders two versions, ignoring their prefixes.
func (v version) compare(other version) int {
	return cmp.Or(v.compareNumbers(other), cmp.Compare(v.stage, other.stage),
		slices.CompareFunc(v.suffix, other.suffix, comparePart))
}

func (v version) compareNumbers(other version) int {
	return slices.CompareFunc(v.numbers, other.numbers, comparePart)
}

// comparePart compares numbers of any length by value, and words as text.
func comparePart(a, b string) int {
	if a[0] > '9' || b[0] > '9' {
		return strings.Compare(a, b)
	}
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// compareNames implements version order.
func (v version) compareNames(other version) int {
	return cmp.Or(strings.Compare(v.prefix, other.prefix), v.compare(other), strings.Compare(v.name, other.name))
}

// Sort sorts refs in version order: by prefix, then by numbers, with a pre-release before its final release.
func Sort[T any](refs []T, getName func(T) string) {
	versions := make(map[string]version, len(refs))
	for _, ref := range refs {
		versions[getName(ref)] = parseVersion(getName(ref))
	}
	slices.SortStableFunc(refs, func(a, b T) int { return versions[getName(a)].compareNames(versions[getName(b)]) })
}
