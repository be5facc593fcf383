package index

import (
	"errors"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/store"
)

// Inspection describes the contents of an index, and whether it is up to date.
type Inspection struct {
	Exists bool
	// Problem, if not nil, is the reason why the index is unusable.
	Problem error
	Format  int
	Size    store.Size
	// IsIndexed reports for each requested tip whether the index contains it.
	IsIndexed      map[repo.Hash]bool
	MissingObjects int
}

// Inspect describes the index without modifying it.
func (a *Access) Inspect(tips []repo.Hash) (Inspection, error) {
	found, err := a.inspectGeneration(tips)
	switch {
	case errors.Is(err, store.ErrNoIndex):
		return Inspection{}, nil
	case requiresRebuild(err), errors.Is(err, store.ErrNewerFormat):
		found.Problem = err
	case err != nil:
		return Inspection{}, err
	}
	found.Exists = true
	return found, nil
}

// inspectGeneration returns a partial result along with an error.
func (a *Access) inspectGeneration(tips []repo.Hash) (Inspection, error) {
	e, err := a.index.acquireGeneration(a.fingerprint)
	if err != nil {
		return Inspection{}, err
	}
	defer a.index.releaseGeneration(e)
	found := Inspection{Format: store.Format, Size: e.stored.Size(), IsIndexed: map[repo.Hash]bool{}}
	for _, tip := range tips {
		_, isIndexed, err := e.stored.FindCommit(tip.Bytes())
		if err != nil {
			return found, err
		}
		found.IsIndexed[tip] = isIndexed
	}
	unreadable, err := indexer.ReadUnreadableObjects(e.stored)
	if err != nil {
		return found, err
	}
	found.MissingObjects = len(unreadable.Missing)
	return found, a.checkStaleness(e.stored)
}
