package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Level is the index of a number in a semantic version.
type Level int

// The levels.
const (
	Major Level = iota
	Minor
	Patch
)

// IncrementVersion returns the tag that follows tag after a change of the given level, with the same prefix and
// separator. It returns "" if tag is not a semantic version.
//
// Before 1.0.0 a Major change increments the minor number. With hasCaretRanges, as in Cargo and npm, that number
// then signals a break, so a Minor change increments the patch number.
func IncrementVersion(tag string, level Level, hasCaretRanges bool) string {
	v := parseVersion(tag)
	if !v.isNumbered() || v.isLabel() || v.isCalendar() || slices.ContainsFunc(splitWords(v.prefix), isPreReleaseWord) {
		return ""
	}
	if v.parseMajor() == 0 && (level == Major || level == Minor && hasCaretRanges) {
		level++
	}
	_, numberText, suffix := splitName(tag)
	numbersEnd := len(tag) - len(suffix)
	numbers := patterns().numberOrWord.FindAllString(numberText, -1)
	separator := "."
	if len(numbers) > 1 {
		separator = numberText[len(numbers[0]):][:1]
	}
	for len(numbers) <= int(level) {
		numbers = append(numbers, "0")
	}
	// A pre-release of 2.0.0 already implies a Major change, and one of 1.2.0 a Minor change.
	if isImplied := v.stage < stable && len(v.numbers) <= int(level)+1; !isImplied {
		current, err := strconv.ParseUint(numbers[level], 10, 63)
		if err != nil {
			return ""
		}
		numbers[level] = fmt.Sprintf("%0*d", len(numbers[level]), current+1)
		for index := int(level) + 1; index < len(numbers); index++ {
			numbers[index] = "0"
		}
	}
	next := tag[:numbersEnd-len(numberText)] + strings.Join(numbers, separator)
	if v.stage == stable {
		next += tag[numbersEnd:] // such as ".Final"
	}
	return next
}
