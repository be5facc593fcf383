package querylang

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

const (
	wildcards = "*?["
	// globMetacharacters may appear in a name that has a wildcard, as in "[!a-f]*".
	globMetacharacters = "*?[]!^-"
)

var errRegexpDelimiters = errors.New("a regular expression must be enclosed in slashes")

// pattern matches whole words: a literal name, a fuzzy name, a range, or a regular expression.
type pattern struct {
	name   string
	regexp *regexp.Regexp
	// prefix starts every matching word, ignoring case if foldCase is set.
	prefix   string
	foldCase bool
	// maxDistance, if positive, is the maximum edit distance from name.
	maxDistance int
	// bounds, if set, is the range of matching words, in byte order.
	bounds *bounds
}

func (p *pattern) matches(word []byte) bool {
	switch {
	case p.maxDistance > 0:
		return p.matchesFuzzy(word)
	case p.bounds != nil:
		return p.bounds.contains(string(word), p.foldCase)
	case p.regexp != nil:
		hasPrefix := len(word) >= len(p.prefix) && string(word[:len(p.prefix)]) == p.prefix
		return (hasPrefix || p.foldCase) && p.regexp.Match(word)
	case p.foldCase:
		return bytes.EqualFold(word, []byte(p.name))
	default:
		return string(word) == p.name
	}
}

func (p *pattern) matchesFuzzy(word []byte) bool {
	// The length check rejects most words cheaply.
	lengthDifference := max(len(word)-len(p.name), len(p.name)-len(word))
	if lengthDifference > p.maxDistance {
		return false
	}
	if p.foldCase {
		return diff.CountEditsFold(string(word), p.name) <= p.maxDistance
	}
	return diff.CountEdits(string(word), p.name) <= p.maxDistance
}

// isLiteral reports whether p matches a single word, possibly ignoring case.
func (p *pattern) isLiteral() bool { return p.regexp == nil && p.maxDistance == 0 && p.bounds == nil }

// hasPortablePrefix reports whether the prefix can be searched for bytewise in any file. The bytes of "größe" depend on
// the file's encoding, and whether $ is part of a word depends on its language.
func (p *pattern) hasPortablePrefix() bool {
	return !strings.ContainsFunc(p.prefix, func(r rune) bool { return r >= utf8.RuneSelf || r == '$' })
}

// mayMatchText is a prefilter: it is false only if no word of text can match.
func (p *pattern) mayMatchText(text []byte) bool {
	return p.foldCase || !p.hasPortablePrefix() || bytes.Contains(text, []byte(p.prefix))
}

func isNameRune(r rune) bool { return lex.IsWordRune(r) || r == '$' }

func compileRegexp(expression string, foldCase bool) (*pattern, error) {
	// The unmodified expression gives an error that quotes the user's input, and a prefix even with foldCase.
	original, err := regexp.Compile(expression)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	prefix, _ := original.LiteralPrefix()
	flags := ""
	if foldCase {
		flags = "i"
	}
	wholeWord, err := regexp.Compile("^(?" + flags + ":" + expression + ")$")
	if err != nil {
		return nil, err
	}
	return &pattern{regexp: wholeWord, prefix: prefix, foldCase: foldCase}, nil
}

// compileGlob compiles a name that may contain wildcards.
func compileGlob(glob string, foldCase bool) (*pattern, error) {
	hasWildcard := strings.ContainsAny(glob, wildcards)
	for _, r := range glob {
		isMetacharacter := hasWildcard && strings.ContainsRune(globMetacharacters, r)
		if !isNameRune(r) && !isMetacharacter {
			return nil, fmt.Errorf("%q cannot be part of a word; enclose a regular expression in slashes", r)
		}
	}
	switch {
	case glob == "":
		return nil, errors.New("a name is empty")
	case !hasWildcard && len(glob) > lex.MaxWordLength:
		return nil, fmt.Errorf("a word is at most %d bytes long", lex.MaxWordLength)
	case !hasWildcard:
		return &pattern{name: glob, prefix: glob, foldCase: foldCase}, nil
	case strings.Count(glob, "[") != strings.Count(glob, "]"):
		return nil, errors.New("unclosed [")
	}
	return compileRegexp(repo.GlobToRegexp(glob, false), foldCase)
}
