// Package diff pairs the lines, occurrences and definitions of two versions of a set of files. Its inputs are hashes
// and names: it is independent of git and of languages.
//
// A pair is an old and a new element that are considered the same; each is the other's match. No element is in two
// pairs. There are three pairings, and each one's file starts with a description of its algorithm:
//
//   - [PairLines], in lines.go, is a line diff.
//   - [PairOccurrences], in occurrences.go, tracks each occurrence of a word.
//   - [PairDefinitions], in definitions.go, tracks functions, types and variables through moves and renames.
//
// Each has limits that prevent quadratic time on a huge change. The last two report a [Truncation] at a limit.
package diff

import (
	"cmp"
	"fmt"
	"slices"
)

// None is the match index of an unmatched element.
const None = -1

// Truncation is a part of a change that was too large to compare exhaustively. Its elements may have a suboptimal
// match, or none. Exactly one field is set.
type Truncation struct {
	// Path is a file with too many changed lines that repeat.
	Path string
	// Symbol has too many changed occurrences. It is spelled as in [Occurrence].
	Symbol string
	// Kind is a kind of definition, such as "function", of which too many changed.
	Kind string
}

// String describes the truncation for use in a warning.
func (c Truncation) String() string {
	switch {
	case c.Path != "":
		return fmt.Sprintf("too many repeated lines of %q changed to find the shortest diff", c.Path)
	case c.Symbol != "":
		return fmt.Sprintf("too many occurrences of %q changed to compare each with every other", c.Symbol)
	}
	return fmt.Sprintf("too many definitions of kind %q changed to compare each with every other", c.Kind)
}

// sortTruncations sorts truncations and removes duplicates.
func sortTruncations(truncations []Truncation) []Truncation {
	slices.SortFunc(truncations, func(a, b Truncation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(truncations)
}
