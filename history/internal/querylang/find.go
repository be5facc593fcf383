package querylang

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// maxSearchedNames is the maximum number of names that are searched for individually. One substring search is many
// times faster than scanning every word of a file, but a long list would need many.
const maxSearchedNames = 12

// Match is an unlabeled occurrence: a word and its byte range in a file.
type Match struct {
	Start, End int
	Word       string // in UTF-8, including a ? or ! suffix if the query has one
}

// Find returns the occurrences of s in file, in order, regardless of their roles.
func (s *Symbols) Find(file *lex.File) []Match {
	words := s.findWords(file)
	if !s.hasSuffixes {
		return s.shard.filterMatches(words)
	}
	var found []Match
	for _, word := range words {
		if match, ok := s.applySuffix(file, word); ok {
			found = append(found, match)
		}
	}
	return s.shard.filterMatches(found)
}

func (s *Symbols) findWords(file *lex.File) []Match {
	switch {
	case s.canSearchByName():
		return s.searchEachName(file)
	case s.mayMatchText(file.Text):
		return s.scanWords(file)
	}
	return nil
}

func (s *Symbols) canSearchByName() bool {
	if len(s.patterns) > 0 || len(s.names) > maxSearchedNames {
		return false
	}
	return !slices.ContainsFunc(s.entries, func(e entry) bool { return !e.word.hasPortablePrefix() })
}

// mayMatchText is a prefilter: it is false only if no word of text can match.
func (s *Symbols) mayMatchText(text []byte) bool {
	return len(s.names) > 0 || slices.ContainsFunc(s.patterns, func(e entry) bool { return e.word.mayMatchText(text) })
}

func (s *Symbols) searchEachName(file *lex.File) (found []Match) {
	for name := range s.names {
		found = appendOccurrences(found, file, name)
	}
	slices.SortFunc(found, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	return found
}

func appendOccurrences(found []Match, file *lex.File, name string) []Match {
	needle := []byte(name)
	for end := 0; ; {
		skipped := bytes.Index(file.Text[end:], needle)
		if skipped < 0 {
			return found
		}
		start := end + skipped
		end = start + len(name)
		if file.Lang.IsWholeWord(file.Text, start, end) {
			found = append(found, Match{Start: start, End: end, Word: name})
		}
	}
}

func (s *Symbols) scanWords(file *lex.File) (found []Match) {
	start, end := file.Lang.FindNextWord(file.Text, 0)
	for start < end {
		if word := lex.ToUTF8(file.Text[start:end]); s.Match(word) {
			found = append(found, Match{Start: start, End: end, Word: string(word)})
		}
		start, end = file.Lang.FindNextWord(file.Text, end)
	}
	return found
}
