package repo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Git's globs are translated into regular expressions, which match in linear time.
// Go's path.Match has no "[!a]", "[[:digit:]]" or "**", and its "*" never crosses a slash.

// GlobToRegexp translates glob with git's wildmatch semantics. If bySegment is set, only ** matches a slash.
// The result always compiles. A malformed pattern, such as "a[b", matches nothing.
func GlobToRegexp(glob string, bySegment bool) string {
	return globDialect{bySegment: bySegment}.translate(glob)
}

type globDialect struct {
	bySegment bool
	// foldsCase produces an expression for input that is already lowercase.
	foldsCase bool
}

// matchesNothing is the empty character class.
const matchesNothing = `[^\x00-\x{10FFFF}]`

func (d globDialect) translate(glob string) string {
	var expression strings.Builder
	rest := []rune(glob)
	startsSegment := true
	for len(rest) > 0 {
		element, length := d.translateFirst(rest, startsSegment)
		if length == 0 {
			return matchesNothing
		}
		expression.WriteString(element)
		startsSegment = rest[length-1] == '/'
		rest = rest[length:]
	}
	return expression.String()
}

// translateFirst translates the first element of a glob, and returns its length, which is 0 if it is malformed.
func (d globDialect) translateFirst(glob []rune, startsSegment bool) (expression string, length int) {
	switch glob[0] {
	case '*':
		return d.translateStars(glob, startsSegment)
	case '?':
		return d.getWildcardClass(), 1
	case '[':
		set, length := parseBracket(glob, d.foldsCase)
		if d.bySegment {
			set.exclude('/')
		}
		return set.toRegexp(), length
	case '\\':
		if len(glob) == 1 {
			return "", 0
		}
		return regexp.QuoteMeta(string(glob[1])), 2
	}
	literal := string(glob[0])
	if d.foldsCase {
		literal = lowerASCII(literal)
	}
	return regexp.QuoteMeta(literal), 1
}

func (d globDialect) getWildcardClass() string {
	if d.bySegment {
		return "[^/]"
	}
	return "(?s:.)"
}

// translateStars translates a run of stars. Two or more match slashes only if they are a whole path segment.
func (d globDialect) translateStars(glob []rune, startsSegment bool) (expression string, length int) {
	after := strings.TrimLeft(string(glob), "*")
	stars := len(string(glob)) - len(after)
	mayCross := d.bySegment && startsSegment && stars > 1
	switch {
	case mayCross && strings.HasPrefix(after, "/"):
		return "(?s:.*/)?", stars + 1 // "a/**/b" also matches "a/b"
	case mayCross && (after == "" || strings.HasPrefix(after, `\/`)):
		return "(?s:.*)", stars
	}
	return d.getWildcardClass() + "*", stars
}

// characterSet is what a bracket expression matches.
type characterSet struct {
	ranges    []characterRange
	isNegated bool
}

type characterRange struct{ first, last rune }

// namedClasses maps each POSIX class, such as "[:alpha:]", to its ranges, each as its first and last character.
var namedClasses = map[string][]string{
	"alnum":  {"09", "AZ", "az"},
	"alpha":  {"AZ", "az"},
	"blank":  {"  ", "\t\t"},
	"cntrl":  {"\x00\x1f", "\x7f\x7f"},
	"digit":  {"09"},
	"graph":  {"!~"},
	"lower":  {"az"},
	"print":  {" ~"},
	"punct":  {"!/", ":@", "[`", "{~"},
	"space":  {"  ", "\t\n", "\r\r"},
	"upper":  {"AZ"},
	"xdigit": {"09", "AF", "af"},
}

// parseBracket parses the bracket expression at the start of glob. The length is 0 if it is malformed.
func parseBracket(glob []rune, foldsCase bool) (set characterSet, length int) {
	rest := glob[1:]
	if len(rest) > 0 && (rest[0] == '!' || rest[0] == '^') {
		set.isNegated = true
		rest = rest[1:]
	}
	// The first member may be "]" itself.
	for ok := true; ok && len(rest) > 0; {
		rest, ok = set.addMember(rest, foldsCase)
		if ok && len(rest) > 0 && rest[0] == ']' {
			return set, len(glob) - len(rest) + 1
		}
	}
	return characterSet{}, 0
}

// addMember adds the character, range or named class that the text starts with.
func (s *characterSet) addMember(text []rune, foldsCase bool) (rest []rune, ok bool) {
	if name, rest, isClass := cutNamedClass(text); isClass {
		for _, ends := range namedClasses[name] {
			s.addRange(rune(ends[0]), rune(ends[1]), foldsCase)
		}
		return rest, namedClasses[name] != nil
	}
	first, rest, ok := cutCharacter(text)
	if !ok {
		return nil, false
	}
	// Git folds the case of ranges only, and treats "[z-a]" as "[z]".
	s.addRange(first, first, false)
	if isRange := len(rest) > 1 && rest[0] == '-' && rest[1] != ']'; !isRange {
		return rest, true
	}
	last, rest, ok := cutCharacter(rest[1:])
	s.addRange(first, last, foldsCase)
	return rest, ok
}

func cutNamedClass(text []rune) (name string, rest []rune, found bool) {
	end := slices.Index(text, ']')
	if end < 0 {
		return "", nil, false
	}
	name, opens := strings.CutPrefix(string(text[:end]), "[:")
	name, closes := strings.CutSuffix(name, ":")
	return name, text[end+1:], opens && closes
}

// cutCharacter consumes one character, which a backslash may escape.
func cutCharacter(text []rune) (c rune, rest []rune, ok bool) {
	if text[0] == '\\' {
		text = text[1:]
	}
	if len(text) == 0 {
		return 0, nil, false
	}
	return text[0], text[1:], true
}

func (s *characterSet) addRange(first, last rune, foldsCase bool) {
	if first <= last {
		s.ranges = append(s.ranges, characterRange{first: first, last: last})
	}
	if foldsCase {
		const toLower = 'a' - 'A'
		s.addRange(max(first, 'A')+toLower, min(last, 'Z')+toLower, false)
	}
}

// exclude makes the set not match c.
func (s *characterSet) exclude(c rune) {
	if s.isNegated {
		s.addRange(c, c, false)
		return
	}
	original := s.ranges
	s.ranges = nil
	for _, r := range original {
		s.addRange(r.first, min(r.last, c-1), false)
		s.addRange(max(r.first, c+1), r.last, false)
	}
}

func (s *characterSet) toRegexp() string {
	if len(s.ranges) == 0 {
		return matchesNothing
	}
	var members strings.Builder
	if s.isNegated {
		members.WriteString("^")
	}
	for _, r := range s.ranges {
		fmt.Fprintf(&members, `\x{%x}-\x{%x}`, r.first, r.last)
	}
	return "[" + members.String() + "]"
}

// lowerASCII folds case as git does: it changes only A to Z.
func lowerASCII(text string) string {
	lowered := []byte(text)
	for n, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[n] = c - 'A' + 'a'
		}
	}
	return string(lowered)
}
