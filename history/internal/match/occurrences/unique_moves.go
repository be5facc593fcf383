package occurrences

import (
	"bytes"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// A statement that moves alone loses its context words. It still counts as moved if it is unique: the change removed it
// once and added it once, and its line appears only once in each file. That excludes statements such as "return NULL;".

// minCrossFileWords is the number of near words that such a statement needs if it moved to another file.
const minCrossFileWords = 6

// pairUniqueStatements joins removals with additions, first within each file, then across files. It is symmetric.
func (f *Finder) pairUniqueStatements(pairs []Pair) ([]Pair, error) {
	pairs, err := f.pairUniqueByRegion(pairs, func(o *Occurrence) string { return o.File.Version.Path })
	if err != nil {
		return nil, err
	}
	return f.pairUniqueByRegion(pairs, func(*Occurrence) string { return "" })
}

// pairUniqueByRegion joins only occurrences for which getRegion returns the same value.
func (f *Finder) pairUniqueByRegion(pairs []Pair, getRegion func(*Occurrence) string) ([]Pair, error) {
	type statement struct {
		region, symbol string
		hash           uint64
	}
	// removed and added are indexes into pairs.
	type sides struct{ removed, added []int }
	byStatement := map[statement]sides{}
	for n, pair := range pairs {
		o := pair.GetPrimary()
		if pair.Old != nil && pair.New != nil || o.Role != lex.Code {
			continue
		}
		key := statement{region: getRegion(o), symbol: o.getFeatures().Symbol, hash: o.getFeatures().Statement}
		s := byStatement[key]
		if pair.New == nil {
			s.removed = append(s.removed, n)
		} else {
			s.added = append(s.added, n)
		}
		byStatement[key] = s
	}
	for _, s := range byStatement {
		if len(s.removed) != 1 || len(s.added) != 1 {
			continue
		}
		before, after := pairs[s.removed[0]].Old, pairs[s.added[0]].New
		isMove, err := f.isUniqueMove(before, after)
		if err != nil {
			return nil, err
		}
		if isMove {
			pairs[s.added[0]] = NewDuplicatePair(before, after)
			pairs[s.removed[0]] = Pair{}
		}
	}
	return slices.DeleteFunc(pairs, func(p Pair) bool { return p.GetPrimary() == nil }), nil
}

func (f *Finder) isUniqueMove(before, after *Occurrence) (bool, error) {
	isCrossFile := before.File.Version.Path != after.File.Version.Path
	if isCrossFile && min(len(before.getFeatures().Near), len(after.getFeatures().Near)) < minCrossFileWords {
		return false, nil
	}
	for _, o := range []*Occurrence{before, after} {
		fullText, err := f.Cache.ReadFile(o.File.Version) // o.File may be an excerpt
		if fullText == nil || hasLineTwice(fullText.Text, bytes.TrimSpace(o.LineText())) {
			return false, err
		}
	}
	return true, nil
}

// hasLineTwice reports whether line appears twice in text, ignoring leading and trailing white space.
func hasLineTwice(text, line []byte) bool {
	copies := 0
	for at := 0; copies < 2; {
		skipped := bytes.Index(text[at:], line)
		if skipped < 0 {
			return false
		}
		start := lex.FindLineStart(text, at+skipped)
		at = lex.FindLineEnd(text, at+skipped)
		if bytes.Equal(bytes.TrimSpace(text[start:at]), line) {
			copies++
		}
	}
	return true
}
