package affected

// The signature of a hunk is the token n-grams that the file has on only one side of the change. For "size += n * 8;"
// changed to "size += mul(n, 8);", with n = 3:
//
//	before   + = n     = n *     n * 8     * 8 ;
//	after    + = mul   = mul (   mul ( n   ( n ,   n , 8   , 8 )   8 ) ;
//
// Even a pure insertion has old n-grams: those that it splits. Comments and formatting are ignored. A file version
// matches the side of which it has the larger fraction, if that is large enough, and otherwise neither.

import (
	"math"
	"math/bits"

	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/analysis/szz/tokenblame"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/memo"
)

const (
	// Short n-grams are ambiguous in repetitive code, so their length is doubled until they are not.
	minNgramLength, maxNgramLength = 3, 48
	// minMatchFraction is the fraction of one side's n-grams that a version needs to match that side.
	minMatchFraction = 0.5
	// minBackportFraction is the minimum fraction of a change, by hunk weight, that a backport contains.
	minBackportFraction = 1.0 / 3
)

type hunkSignature struct {
	ngramLength   int
	before, after []uint64
}

// signature is the signature of one changed file.
type signature struct {
	file *culprit.FileChange
	// site, if not nil, locates the file's code in each release.
	site   *site
	hunks  []hunkSignature
	scores memo.Memo[snapshot.Version, matchScore]
}

// hashNgrams hashes each n-gram of length tokens that overlaps span, or that an empty span splits.
func hashNgrams(tokens []tokenblame.Token, length int, span culprit.Span) []uint64 {
	tokens = tokens[max(span.Start-length+1, 0):min(span.End+length-1, len(tokens))]
	var hashes []uint64
	for start := 0; start+length <= len(tokens); start++ {
		var hash uint64
		for _, token := range tokens[start : start+length] {
			const multiplier = 0x9e3779b97f4a7c15
			hash = bits.RotateLeft64(hash^token.Hash, 23) * multiplier
		}
		hashes = append(hashes, hash)
	}
	return hashes
}

// ngramSets has all n-grams of one text, by length.
type ngramSets struct {
	text *culprit.Text
	sets map[int]map[uint64]bool
}

func newNgramSets(text *culprit.Text) ngramSets {
	return ngramSets{text: text, sets: map[int]map[uint64]bool{}}
}

// findMissing returns those of ngrams that the text lacks.
func (r ngramSets) findMissing(length int, ngrams []uint64) (missing []uint64) {
	if r.sets[length] == nil {
		r.sets[length] = map[uint64]bool{}
		for _, ngram := range hashNgrams(r.text.Tokens, length, culprit.Span{End: len(r.text.Tokens)}) {
			r.sets[length][ngram] = true
		}
	}
	for _, ngram := range ngrams {
		if !r.sets[length][ngram] {
			missing = append(missing, ngram)
		}
	}
	return missing
}

func newSignature(file *culprit.FileChange, s *site) *signature {
	sig := &signature{file: file, site: s}
	before, after := newNgramSets(file.Old), newNgramSets(file.New)
	isWholeFile := len(file.Old.Tokens) == 0 || len(file.New.Tokens) == 0
	for _, hunk := range file.Hunks {
		for length := minNgramLength; length <= maxNgramLength; length *= 2 {
			h := hunkSignature{
				ngramLength: length,
				before: after.findMissing(length,
					hashNgrams(file.Old.Tokens, length, file.Old.GetTokenSpan(hunk.Old))),
				after: before.findMissing(length,
					hashNgrams(file.New.Tokens, length, file.New.GetTokenSpan(hunk.New))),
			}
			isAtFileBoundary := hunk.Old.Start == 0 || file.Old.GetTokenSpan(hunk.Old).End == len(file.Old.Tokens)
			hasBoth := len(h.before) > 0 && len(h.after) > 0
			if hasBoth || (isWholeFile || isAtFileBoundary) && len(h.before)+len(h.after) > 0 {
				sig.hunks = append(sig.hunks, h)
				break
			}
		}
	}
	return sig
}

// matchScore sums hunk weights: of all hunks, and of those for which files match the old or the new side.
type matchScore struct {
	total, before, after float64
	// exactlyBefore and exactlyAfter count the hunks with one side matched in full and the other not matched.
	exactlyBefore, exactlyAfter float64
}

func (l *matchScore) add(other matchScore) {
	l.total += other.total
	l.before += other.before
	l.after += other.after
	l.exactlyBefore += other.exactlyBefore
	l.exactlyAfter += other.exactlyAfter
}

func (l matchScore) matchesNew() bool {
	return l.after > l.before && l.after >= minBackportFraction*l.total
}
func (l matchScore) matchesOld() bool {
	return l.before > l.after && l.before >= minBackportFraction*l.total
}

func (sig *signature) scoreText(text *culprit.Text) (l matchScore) {
	present := sig.findNgrams(text)
	computeFraction := func(ngrams []uint64) float64 {
		count := 0
		for _, ngram := range ngrams {
			if present[ngram] {
				count++
			}
		}
		return float64(count) / float64(max(len(ngrams), 1))
	}
	for _, hunk := range sig.hunks {
		weight := math.Sqrt(float64(len(hunk.before) + len(hunk.after)))
		before, after := computeFraction(hunk.before), computeFraction(hunk.after)
		l.total += weight
		if before >= minMatchFraction && before > after {
			l.before += weight
		}
		if after >= minMatchFraction && after > before {
			l.after += weight
		}
		if before == 1 && after < minMatchFraction {
			l.exactlyBefore += weight
		}
		if after == 1 && before < minMatchFraction {
			l.exactlyAfter += weight
		}
	}
	return l
}

// findNgrams reports for each n-gram of sig whether text contains it.
func (sig *signature) findNgrams(text *culprit.Text) map[uint64]bool {
	present := map[uint64]bool{}
	lengths := map[int]bool{}
	for _, hunk := range sig.hunks {
		lengths[hunk.ngramLength] = true
		for _, side := range [][]uint64{hunk.before, hunk.after} {
			for _, ngram := range side {
				present[ngram] = false
			}
		}
	}
	for length := range lengths {
		for _, ngram := range hashNgrams(text.Tokens, length, culprit.Span{End: len(text.Tokens)}) {
			if _, isInSignature := present[ngram]; isInSignature {
				present[ngram] = true
			}
		}
	}
	return present
}
