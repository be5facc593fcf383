package querylang

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Find returns each sequence of occurrences in file that matches the term's words, within its slop.
func (t *Term) Find(file *lex.File) (sequences [][]Match) {
	if t.slop > 0 {
		return t.findSloppy(file)
	}
	for _, first := range t.Words[0].Find(file) {
		if sequence := t.matchSequence(first, file); sequence != nil && t.hasPunctuation(sequence, file) {
			sequences = append(sequences, sequence)
		}
	}
	return sequences
}

// matchSequence returns first and the occurrences of the term's other words, or nil if they do not follow it.
func (t *Term) matchSequence(first Match, file *lex.File) []Match {
	sequence := []Match{first}
	for _, next := range t.Words[1:] {
		start, end := file.Lang.FindNextWord(file.Text, sequence[len(sequence)-1].End)
		word := lex.ToUTF8(file.Text[start:end])
		if !next.Match(word) {
			return nil
		}
		found, ok := next.applySuffix(file, Match{Start: start, End: end, Word: string(word)})
		if !ok {
			return nil
		}
		sequence = append(sequence, found)
	}
	return sequence
}

// significantPunctuation is matched in a phrase, so that "total =" finds assignments, as in OpenGrok.
const significantPunctuation = "=@%^&"

// extractPunctuation returns the significant punctuation before each of words and after the last, or nil.
func extractPunctuation(words []string, text string) []string {
	if !strings.ContainsAny(text, significantPunctuation) {
		return nil
	}
	filterRune := func(r rune) rune {
		if strings.ContainsRune(significantPunctuation, r) {
			return r
		}
		return -1
	}
	var punctuation []string
	for _, word := range words {
		var separator string
		separator, text, _ = strings.Cut(text, word)
		punctuation = append(punctuation, strings.Map(filterRune, separator))
	}
	return append(punctuation, strings.Map(filterRune, text))
}

func (t *Term) hasPunctuation(sequence []Match, file *lex.File) bool {
	for n, punctuation := range t.punctuation {
		var separator []byte
		if n < len(sequence) {
			before := file.Text[:sequence[n].Start]
			separator = before[bytes.LastIndexFunc(before, lex.IsWordRune)+1:]
		} else {
			separator = file.Text[sequence[n-1].End:]
			if next := bytes.IndexFunc(separator, lex.IsWordRune); next >= 0 {
				separator = separator[:next]
			}
		}
		if !containsSubsequence(separator, punctuation) {
			return false
		}
	}
	return true
}

func containsSubsequence(text []byte, punctuation string) bool {
	for _, char := range []byte(punctuation) {
		var found bool
		_, text, found = bytes.Cut(text, []byte{char})
		if !found {
			return false
		}
	}
	return true
}

// A sloppy phrase is matched as in Lucene. An occurrence's shift is its word index in the file minus its word's index
// in the phrase. In an exact match all shifts are equal; otherwise they differ by at most the slop.
//
//	"colour sky"~2     colour of the sky     shifts 0 and 2
//	"sky colour"~4     colour of the sky     shifts 3 and -1

type shiftedMatch struct {
	Match
	shift int
}

func (t *Term) findSloppy(file *lex.File) (sequences [][]Match) {
	var starts []int
	for start := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		starts = append(starts, start)
	}
	byWord := make([][]shiftedMatch, len(t.Words))
	for n, word := range t.Words {
		for _, found := range word.Find(file) {
			byWord[n] = append(byWord[n], shiftedMatch{Match: found, shift: sort.SearchInts(starts, found.Start) - n})
		}
	}
	// Every match has an occurrence with the minimum shift, so trying each as that minimum finds all matches.
	for _, lowest := range slices.Concat(byWord...) {
		if sequence := findSequence(byWord, lowest.shift, lowest.shift+t.slop); sequence != nil {
			sequences = append(sequences, sequence)
		}
	}
	return sequences
}

// findSequence returns a distinct occurrence of each word with a shift from minShift to maxShift, or nil.
func findSequence(byWord [][]shiftedMatch, minShift, maxShift int) (sequence []Match) {
	for _, found := range byWord {
		n := sort.Search(len(found), func(n int) bool { return found[n].shift >= minShift })
		for n < len(found) && slices.Contains(sequence, found[n].Match) {
			n++
		}
		if n == len(found) || found[n].shift > maxShift {
			return nil
		}
		sequence = append(sequence, found[n].Match)
	}
	return sequence
}
