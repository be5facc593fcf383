package querylang

import (
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// A Ruby method name may end in a suffix, as valid? and save! do. The suffix is not part of a word, so the index has
// only valid and save. For an entry with a suffix, the word is looked up in the index and the suffix in the file.

const nameSuffixes = "?!"

// cutSuffix splits "save!" into "save" and "!". It returns a name without a suffix unchanged.
func cutSuffix(name string) (word, suffix string) {
	last := len(name) - 1
	if last < 1 || strings.IndexByte(nameSuffixes, name[last]) < 0 {
		return name, ""
	}
	return name[:last], name[last:]
}

// compileName compiles a name or glob. A trailing ? gives two entries, since it is both a wildcard and a suffix.
func compileName(name string, foldCase bool) ([]entry, error) {
	var entries []entry
	word, suffix := cutSuffix(name)
	if suffix != "!" {
		p, err := compileGlob(name, foldCase)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{word: p})
	}
	if suffix != "" {
		p, err := compileGlob(word, foldCase)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{word: p, suffix: suffix})
	}
	return entries, nil
}

// findEntries returns the entries whose last component matches word, ignoring their suffixes.
func (s *Symbols) findEntries(word string) []entry {
	return slices.DeleteFunc(slices.Concat(s.names[word], s.patterns), func(e entry) bool {
		return !e.word.matches([]byte(word))
	})
}

// applySuffix appends the word's suffix to found if an entry requires it. It returns false if every entry that matches
// the word requires a suffix that the word lacks.
func (s *Symbols) applySuffix(file *lex.File, found Match) (Match, bool) {
	if !s.hasSuffixes {
		return found, true
	}
	suffix := file.GetMethodSuffix(found.Start, found.End)
	isMatch := false
	for _, e := range s.findEntries(found.Word) {
		if e.suffix == suffix {
			found.Word += suffix
			return found, true
		}
		isMatch = isMatch || e.suffix == ""
	}
	return found, isMatch
}
