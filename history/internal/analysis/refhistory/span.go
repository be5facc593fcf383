package refhistory

import (
	"time"

	"github.com/symhist/symhist/history/internal/index"
)

// Span is the commits that a log covers.
type Span struct {
	Form SpanForm
	// Tip is B. Base is A, in the forms that have one.
	Tip, Base index.CommitID
	// Since and Until, if not zero, bound the committer date.
	Since, Until time.Time
}

// SpanForm is a form of git revision range.
type SpanForm int

// The forms of a span.
const (
	Ancestors           SpanForm = iota // B: it and its ancestors
	TipOnly                             // B^!
	SinceBase                           // A..B: the ancestors of B, excluding those of A
	SymmetricDifference                 // A...B: the ancestors of exactly one of them
)

// newFilter returns a predicate for membership in s, and a function that returns any error the predicate met.
func (s Span) newFilter(view *index.View,
	firstParent bool) (isInRange func(index.CommitID) bool, getError func() error) {
	isInRevisions := s.NewRevisionFilter(view)
	var dateErr error
	isInRange = func(id index.CommitID) bool {
		if !isInRevisions(id) || firstParent && !s.isOnChain(view, id) {
			return false
		}
		if s.Since.IsZero() && s.Until.IsZero() {
			return true
		}
		date, err := view.GetDate(id)
		if err != nil {
			dateErr = err
		}
		return date >= s.Since.Unix() && (s.Until.IsZero() || date <= s.Until.Unix())
	}
	return isInRange, func() error { return dateErr }
}

// NewRevisionFilter returns a predicate for membership in the revision range of s, ignoring dates.
func (s Span) NewRevisionFilter(view *index.View) func(index.CommitID) bool {
	isTipAncestor, isBaseAncestor := view.NewAncestorTest(s.Tip), view.NewAncestorTest(s.Base)
	switch s.Form {
	case TipOnly:
		return func(id index.CommitID) bool { return id == s.Tip }
	case SinceBase:
		return func(id index.CommitID) bool { return isTipAncestor(id) && !isBaseAncestor(id) }
	case SymmetricDifference:
		return func(id index.CommitID) bool { return isTipAncestor(id) != isBaseAncestor(id) }
	}
	return isTipAncestor
}

func (s Span) isOnChain(view *index.View, id index.CommitID) bool {
	return view.Graph.IsOnChain(id, s.Tip) || s.Form == SymmetricDifference && view.Graph.IsOnChain(id, s.Base)
}
