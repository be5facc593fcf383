// Package querylang parses symbol lists and search queries, and finds their words in a file.
//
// Most commands take a symbol list, such as "zmalloc,dict*,Worktree.Add" or "/z.*free/", which [ParseSymbols] parses.
// Each entry is a name or pattern with an optional qualifier ("Worktree."). Search takes OpenGrok's query language,
// such as `defs:main -path:test "out of memory"`, which [Parse] parses into a tree of [Node] with a [Term] at each
// leaf. Both compile to [Symbols], which provides the index lookup keys and finds the occurrences in a file. Roles,
// kinds and scopes are not handled here.
package querylang

import (
	"errors"
	"fmt"
)

// MaxLength is the maximum length of a query, in bytes.
const MaxLength = 4096

// ErrPattern indicates that a symbol or a query is malformed.
var ErrPattern = errors.New("bad pattern")

// checkLength returns an error if text is longer than MaxLength.
func checkLength(text string) error {
	const kibibyte = 1024
	if len(text) > MaxLength {
		return fmt.Errorf("%w: a query is at most %d KiB long", ErrPattern, MaxLength/kibibyte)
	}
	return nil
}
