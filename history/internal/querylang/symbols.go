package querylang

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// entry is one symbol of a list, such as "io.Read*".
type entry struct {
	word      *pattern   // Read*
	qualifier []*pattern // io
	// qualifierText is the qualifier as the user wrote it, with its last separator: "io.".
	qualifierText string
	// suffix, if not empty, must follow the word, like the ! of save!.
	suffix string
	// hasImportPath is set if the qualifier is an import path, which no source qualifier or container satisfies.
	hasImportPath bool
	// isAlias is set if the word was not requested, but may resolve to one that was.
	isAlias bool
}

// Symbols is a list of names, globs and regular expressions. It is safe for concurrent use.
type Symbols struct {
	entries []entry
	// Each entry is also in one of these two: case-sensitive literals are looked up in names, and the other entries
	// must be tested against each word.
	names    map[string][]entry
	patterns []entry
	// matchesDigits is set if patterns also match words that start with a digit, which are not symbols.
	matchesDigits bool
	hasSuffixes   bool
	shard         shard
}

// separators matches the separators in a qualified symbol.
var separators = regexp.MustCompile(`::|->|[.\\]`)

// ParseSymbols parses entries that are each a /regexp/, or a comma-separated list of names and globs.
func ParseSymbols(entries []string, foldCase bool) (*Symbols, error) {
	s := &Symbols{}
	for _, text := range entries {
		if err := checkLength(text); err != nil {
			return nil, fmt.Errorf("%w; put a long list of symbols in a file, one per line", err)
		}
		if err := s.parse(string(lex.ToUTF8([]byte(text))), foldCase); err != nil {
			return nil, fmt.Errorf("%w %q: %w", ErrPattern, text, err)
		}
	}
	if len(s.entries) == 0 {
		return nil, fmt.Errorf("%w: no symbol is given", ErrPattern)
	}
	return s, nil
}

func (s *Symbols) parse(text string, foldCase bool) error {
	if afterSlash, isRegexp := strings.CutPrefix(text, "/"); isRegexp {
		expression, isClosed := strings.CutSuffix(afterSlash, "/")
		if !isClosed || expression == "" {
			return errRegexpDelimiters
		}
		word, err := compileRegexp(expression, foldCase)
		if err != nil {
			return err
		}
		s.addEntry(entry{word: word})
		return nil
	}
	for symbol := range strings.SplitSeq(text, ",") {
		entries, err := parseEntries(symbol, foldCase)
		if err != nil {
			return err
		}
		for _, e := range entries {
			s.addEntry(e)
		}
	}
	return nil
}

// parseEntries parses a name or a glob, with an optional qualifier.
func parseEntries(symbol string, foldCase bool) ([]entry, error) {
	symbol = strings.TrimPrefix(strings.TrimSpace(symbol), "::") // C++'s global namespace has no name
	if strings.Contains(symbol, "/") {
		return parseImported(symbol, foldCase)
	}
	names := separators.Split(symbol, -1)
	last := names[len(names)-1]
	var qualifier []*pattern
	for _, name := range names[:len(names)-1] {
		p, err := compileGlob(name, foldCase)
		if err != nil {
			return nil, err
		}
		qualifier = append(qualifier, p)
	}
	entries, err := compileName(last, foldCase)
	switch {
	case err != nil:
		return nil, err
	case len(qualifier) > maxQualifierNames:
		return nil, fmt.Errorf("a qualifier has at most %d names", maxQualifierNames)
	case startsWithDigit(last):
		return nil, errors.New("a word that starts with a digit is not a symbol; use search to find it")
	}
	for n := range entries {
		entries[n].qualifier = qualifier
		entries[n].qualifierText = strings.TrimSuffix(symbol, last)
	}
	return entries, nil
}

func startsWithDigit(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(first)
}

func (s *Symbols) addEntry(e entry) {
	s.entries = append(s.entries, e)
	s.hasSuffixes = s.hasSuffixes || e.suffix != ""
	if !e.word.isLiteral() || e.word.foldCase {
		s.patterns = append(s.patterns, e)
		return
	}
	if s.names == nil {
		s.names = map[string][]entry{}
	}
	s.names[e.word.name] = append(s.names[e.word.name], e)
}

// NewLiteralSymbols returns a list of exactly names. A trailing ? is a suffix, not a wildcard.
func NewLiteralSymbols(names ...string) *Symbols {
	s := &Symbols{}
	for _, name := range names {
		word, suffix := cutSuffix(name)
		s.addEntry(entry{word: &pattern{name: word, prefix: word}, suffix: suffix})
	}
	return s
}

// NewFuzzySymbols returns a list that matches the words of which name could be a misspelling.
func NewFuzzySymbols(name string) *Symbols {
	// With two edits, a short name would match many unrelated words.
	const minLengthForTwoEdits = 8
	editCount := 1
	if len(name) >= minLengthForTwoEdits {
		editCount++
	}
	s := &Symbols{}
	s.addEntry(entry{word: &pattern{name: name, foldCase: true, maxDistance: editCount}})
	return s
}

// Match reports whether word, in UTF-8, matches the last component of any entry.
func (s *Symbols) Match(word []byte) bool {
	if s.names[string(word)] != nil {
		return true
	}
	return (s.matchesDigits || lex.IsSymbol(word)) && matchesAnyEntry(s.patterns, word)
}

func matchesAnyEntry(entries []entry, word []byte) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.word.matches(word) })
}

// IsSingleWord reports whether only one spelling of one word can match.
func (s *Symbols) IsSingleWord() bool { return len(s.patterns) == 0 && len(s.names) == 1 }

// ListLookupKeys returns the index lookups for s. No word matches two: it belongs to its literal name, if that is in
// the list, and otherwise to the first pattern that matches it.
func (s *Symbols) ListLookupKeys() []store.WordFilter {
	var keys []store.WordFilter
	for name := range s.names {
		isName := func(word []byte) bool { return string(word) == name }
		keys = append(keys, store.WordFilter{Prefix: name, Exact: true, Match: isName})
	}
	for n, e := range s.patterns {
		isFirstToMatch := func(word []byte) bool {
			isMatch := lex.IsSymbol(word) && e.word.matches(word)
			return isMatch && s.names[string(word)] == nil && !matchesAnyEntry(s.patterns[:n], word)
		}
		keys = append(keys, store.WordFilter{Prefix: e.word.prefix, Exact: e.word.isLiteral(), Match: isFirstToMatch})
	}
	return keys
}

// ListLiterals returns the entries that are names rather than patterns, with their qualifiers.
func (s *Symbols) ListLiterals() (names []string) {
	for _, e := range s.entries {
		if mayBeGlob := e.suffix == "?"; e.word.regexp == nil && !mayBeGlob && !e.isAlias {
			names = append(names, e.qualifierText+e.word.name+e.suffix)
		}
	}
	return names
}

// IsQualified reports whether any entry has a qualifier or a suffix, so that index counts overestimate matches.
func (s *Symbols) IsQualified() bool { return s.hasSuffixes || s.HasQualifier() }

// MatchQualifiers returns the qualifier text of each entry that an occurrence of name satisfies. preceding is its
// qualifier in the source, and container the names enclosing its definition. So "io.Read" is satisfied by std.io.Read()
// and by a Read defined in io, and gives "io.". An entry "Read" gives "".
func (s *Symbols) MatchQualifiers(name string, preceding, container []string) (matched []string) {
	word, suffix := cutSuffix(name)
	for _, e := range s.findEntries(word) {
		lacksSuffix := e.suffix != "" && e.suffix != suffix
		if lacksSuffix || e.isAlias || slices.Contains(matched, e.qualifierText) {
			continue
		}
		if e.matchesQualifier(preceding) || e.matchesQualifier(container) {
			matched = append(matched, e.qualifierText)
		}
	}
	return matched
}

// matchesQualifier reports whether the entry's qualifier matches the last elements of names.
func (e entry) matchesQualifier(names []string) bool {
	start := len(names) - len(e.qualifier)
	if start < 0 || e.hasImportPath {
		return false
	}
	matches := func(p *pattern, name string) bool { return p.matches([]byte(name)) }
	return slices.EqualFunc(e.qualifier, names[start:], matches)
}
