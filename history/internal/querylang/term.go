package querylang

import (
	"errors"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Field specifies where a term is searched for.
type Field string

// The fields.
const (
	Full Field = "full" // words of any role, in any case
	Refs Field = "refs" // words of code
	Defs Field = "defs" // definitions and declarations
	Path Field = "path"
	Type Field = "type" // the language
	Hist Field = "hist" // the messages of the file's commits
)

var fieldNames = map[string]Field{
	"full":   Full,
	"refs":   Refs,
	"symbol": Refs,
	"defs":   Defs,
	"def":    Defs,
	"path":   Path,
	"type":   Type,
	"hist":   Hist,
}

// form is the syntactic form of a term.
type form uint8

const (
	bareForm   form = iota // dict*
	phraseForm             // "out of memory"
	regexpForm             // /z.*free/
	rangeForm              // [a TO f]
)

// Term is one word, pattern or phrase in one field.
type Term struct {
	Field Field
	// Words must be consecutive in a file or a commit message. It is empty for Path and Type.
	Words []*Symbols
	// Unindexed is set if a word starts with a digit, so that the index cannot locate it.
	Unindexed bool

	// slop is the maximum displacement of the words, in word positions.
	slop int
	// punctuation, if not nil, is the punctuation required before each word and after the last.
	punctuation []string

	path     pathTerm
	language string
}

func newTerm(field Field, w rawTerm) (*Term, error) {
	w.text = string(lex.ToUTF8([]byte(w.text)))
	switch {
	case field == Path:
		return newPathTerm(w)
	case field == Type:
		return newTypeTerm(w)
	case w.isFuzzyOrRange():
		word, err := compileFuzzyOrRange(w, foldsCase(field))
		symbols := &Symbols{matchesDigits: w.mayMatchDigits()}
		if err == nil {
			symbols.addEntry(entry{word: word})
		}
		return &Term{Field: field, Words: []*Symbols{symbols}, Unindexed: symbols.matchesDigits}, err
	default:
		return newWordsTerm(field, w)
	}
}

func foldsCase(field Field) bool { return field == Full || field == Hist }

func newWordsTerm(field Field, w rawTerm) (*Term, error) {
	words := splitWords(w.form, w.text)
	if len(words) == 0 {
		return nil, errors.New("the term contains no word; punctuation alone cannot be searched")
	}
	t := &Term{Field: field, slop: w.slop}
	if field == Full && w.form == phraseForm && w.slop == 0 {
		t.punctuation = extractPunctuation(words, w.text)
	}
	for _, word := range words {
		entries, err := compileWord(w.form, word, foldsCase(field))
		if err != nil {
			return nil, err
		}
		symbols := &Symbols{matchesDigits: hasLeadingDigit(w.form, word, entries[0].word)}
		for _, e := range entries {
			symbols.addEntry(e)
		}
		t.Words = append(t.Words, symbols)
		t.Unindexed = t.Unindexed || symbols.matchesDigits
	}
	return t, nil
}

// IsSingleWord reports whether the term matches every file that contains its word.
func (t *Term) IsSingleWord() bool { return len(t.Words) == 1 && t.punctuation == nil }

func compileWord(f form, word string, foldCase bool) ([]entry, error) {
	if f != regexpForm {
		return compileName(word, foldCase)
	}
	p, err := compileRegexp(word, foldCase)
	return []entry{{word: p}}, err
}

// splitWords splits text at punctuation. As in OpenGrok, a.b is the phrase "a b".
func splitWords(f form, text string) []string {
	if f == regexpForm {
		return []string{text}
	}
	isPunctuation := func(r rune) bool { return !isNameRune(r) && r != '*' && r != '?' }
	words := strings.FieldsFunc(text, isPunctuation)
	if f == bareForm {
		return words
	}
	// A phrase is often a code fragment, such as "char *name", so a * or ? beside a word is not a wildcard.
	var trimmed []string
	for _, word := range words {
		if strings.Trim(word, "*?$") != "" {
			trimmed = append(trimmed, strings.Trim(word, "*?"))
		}
	}
	return trimmed
}

// hasLeadingDigit reports whether word starts with a digit, as 0x1f and /\d+/ do. A word that starts with a wildcard
// matches only symbols.
func hasLeadingDigit(f form, word string, compiled *pattern) bool {
	if f != regexpForm {
		return startsWithDigit(compiled.prefix)
	}
	start := strings.TrimLeft(word, "(^[")
	return strings.HasPrefix(start, `\d`) || startsWithDigit(start)
}
