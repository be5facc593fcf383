package querylang

import (
	"errors"
	"strings"
)

// Two kinds of term match words without a common prefix: the fuzzy term "color~" matches words within an edit distance,
// and the range "[a TO f]" matches the words that sort between two bounds.

func (w rawTerm) isFuzzyOrRange() bool {
	return w.form == rangeForm || w.form == bareForm && w.slop > 0
}

// mayMatchDigits reports whether a fuzzy or range term targets words that start with a digit, which are unindexed.
func (w rawTerm) mayMatchDigits() bool {
	return startsWithDigit(w.text) || startsWithDigit(w.bounds.low) || w.bounds.low == unbounded
}

func compileFuzzyOrRange(w rawTerm, foldCase bool) (*pattern, error) {
	if w.form == rangeForm {
		return &pattern{bounds: &w.bounds, foldCase: foldCase}, nil
	}
	if strings.ContainsFunc(w.text, func(r rune) bool { return !isNameRune(r) }) {
		return nil, errors.New("~ must follow a plain word or a quoted phrase")
	}
	return &pattern{name: w.text, foldCase: foldCase, maxDistance: w.slop}, nil
}

// bounds are the endpoints of a range of words. A square bracket is inclusive, and a curly one exclusive.
type bounds struct {
	low, high                 string
	includesLow, includesHigh bool
}

const unbounded = "*"

func (b *bounds) contains(word string, foldCase bool) bool {
	low, high := b.low, b.high
	if foldCase {
		word, low, high = strings.ToLower(word), strings.ToLower(low), strings.ToLower(high)
	}
	isAboveLow := low == unbounded || word > low || b.includesLow && word == low
	isBelowHigh := high == unbounded || word < high || b.includesHigh && word == high
	return isAboveLow && isBelowHigh
}
