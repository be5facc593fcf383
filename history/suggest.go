package history

import (
	"context"
	"errors"

	"github.com/symhist/symhist/history/internal/analysis/suggest"
	"github.com/symhist/symhist/history/internal/executor"
)

// Complete returns up to limit code symbols that start with prefix, ignoring case, most frequent at revision first. It
// does not update the index, and returns nothing if revision is not indexed.
func (r *Repository) Complete(ctx context.Context, revision Revision, prefix string, limit int) ([]string, error) {
	return r.executor.Run(ctx, func(e *executor.Execution) ([]string, error) {
		commit, err := e.ResolveCommit(ctx, executor.Revision(revision))
		if err != nil {
			return nil, err
		}
		view, id := e.Access.PeekView(commit)
		if view == nil || prefix == "" {
			return nil, nil
		}
		return suggest.CompletePrefix(view, id, prefix, limit)
	})
}

// Absence describes why a name may not have been found. It is the zero value if the name has a definition.
type Absence struct {
	// Removal is the commit that removed the definition. It and LastReference are set only if there is an index.
	Removal *Commit
	// LastReference is the commit that removed its last occurrence in code, unless that is Removal.
	LastReference *Commit
	// InCode means that the name is still referenced after Removal.
	InCode bool
	// OutsideCode means that the name occurs in comments, strings or prose.
	OutsideCode bool
	// Near lists symbols with a similar spelling.
	Near []string
}

// Explain reports when name was removed, if it has no definition at revision, or suggests similar names.
func (r *Repository) Explain(ctx context.Context, revision Revision, name string) (Absence, error) {
	absence, err := r.executor.Run(ctx, func(e *executor.Execution) (Absence, error) {
		found, err := e.ExplainAbsence(ctx, executor.Revision(revision), name)
		return Absence{
			Removal: (*Commit)(found.Removal), LastReference: (*Commit)(found.LastReference),
			InCode: found.InCode, OutsideCode: found.OutsideCode, Near: found.Near,
		}, err
	})
	if errors.Is(err, ErrIncomplete) {
		return absence, nil // these are only hints
	}
	return absence, err
}
