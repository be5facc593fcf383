package outline

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Outline is a file's definitions, sorted by name offset.
type Outline struct {
	Definitions []summary.Definition
	// HasSyntaxError is set if part of the file is unparsed. In a language that HasSpuriousErrors, any syntax error
	// sets it, so it is weak evidence.
	HasSyntaxError bool
	// Unparsed lists, in order, the byte ranges in which a definition may have been missed.
	Unparsed [][2]int
	// UnparsedHash is a hash of the unparsed text, ignoring white space, for comparing versions. It is 0 if there is
	// none, and in a language that HasSpuriousErrors.
	UnparsedHash uint64
}

// BuildOutline runs q and returns the file's outline, which is empty on error.
func (q *Query) BuildOutline() (*Outline, error) {
	q.Outline = &Outline{}
	if err := q.Run(); err != nil {
		return &Outline{}, err
	}
	slices.SortStableFunc(q.Outline.Definitions, func(a, b summary.Definition) int { return a.NameStart - b.NameStart })
	slices.SortStableFunc(q.Outline.Unparsed, func(a, b [2]int) int { return a[0] - b[0] })
	if !q.grammar.HasSpuriousErrors {
		q.Outline.UnparsedHash += hashRanges(q.File.Text, q.Outline.Unparsed)
	}
	return q.Outline, nil
}

func hashRanges(text []byte, ranges [][2]int) (sum uint64) {
	for _, r := range ranges {
		sum += xxhash.Sum64(bytes.Join(bytes.Fields(text[r[0]:r[1]]), nil))
	}
	return sum
}

// Equal reports whether o and other have the same definitions and syntax error state, ignoring offsets.
func (o *Outline) Equal(other *Outline) bool {
	sameErrors := o.HasSyntaxError == other.HasSyntaxError && o.UnparsedHash == other.UnparsedHash
	return sameErrors && slices.EqualFunc(o.Definitions, other.Definitions, isSameDefinition)
}

func isSameDefinition(a, b summary.Definition) bool {
	sameIdentity := a.Name == b.Name && a.Kind == b.Kind && a.Container == b.Container && a.Role == b.Role
	sameFlags := a.Public == b.Public && a.Deprecated == b.Deprecated
	sameHeader := slices.Equal(a.SignatureHashes, b.SignatureHashes) && slices.Equal(a.ModifierHashes, b.ModifierHashes)
	return sameIdentity && sameFlags && sameHeader && slices.Equal(a.BodyHashes, b.BodyHashes)
}

// Placeholder is the kind of the outline entry that represents a skipped, unchanged statement.
const Placeholder summary.Kind = "unchanged"
