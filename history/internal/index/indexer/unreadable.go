package indexer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/store"
)

// The kinds of store.UnreadableObject. Their values are stored on disk.
const (
	missingObject = 1
	shallowCommit = 2
	orphanCommit  = 3 // a commit whose parent is missing
)

// ErrStale means that the index no longer matches the repository, and must be rebuilt.
var ErrStale = errors.New("the index is out of date")

// UnreadableObjects lists the points at which the indexed history is incomplete.
type UnreadableObjects struct {
	Missing []repo.Hash // objects of any kind
	Shallow []repo.Hash // commits at a shallow clone's boundary
	Orphans []repo.Hash // commits with a missing parent
}

// ReadUnreadableObjects returns the unreadable objects recorded in ix.
func ReadUnreadableObjects(ix *store.Index) (UnreadableObjects, error) {
	stored, err := ix.ListUnreadableObjects()
	if err != nil {
		return UnreadableObjects{}, err
	}
	var unreadable UnreadableObjects
	for _, record := range stored {
		hash := repo.HashFromBytes(record.Hash)
		switch record.Kind {
		case missingObject:
			unreadable.Missing = append(unreadable.Missing, hash)
		case shallowCommit:
			unreadable.Shallow = append(unreadable.Shallow, hash)
		case orphanCommit:
			unreadable.Orphans = append(unreadable.Orphans, hash)
		}
	}
	return unreadable, nil
}

// CheckStaleness returns ErrStale if a missing object now exists, or the shallow boundary has moved.
func CheckStaleness(ix *store.Index, objects repo.Objects, shallow map[repo.Hash]bool) error {
	unreadable, err := ReadUnreadableObjects(ix)
	if err != nil {
		return err
	}
	if err := checkNoneExists(objects, unreadable.Missing, "missing objects have been fetched"); err != nil {
		return err
	}
	// A commit that left the boundary because it was pruned changes nothing.
	offBoundary := slices.DeleteFunc(slices.Clone(unreadable.Shallow), func(h repo.Hash) bool { return shallow[h] })
	if err := checkNoneExists(objects, offBoundary, "the shallow clone has been deepened"); err != nil {
		return err
	}
	return checkShallowBoundary(ix, unreadable.Shallow, shallow)
}

func checkNoneExists(objects repo.Objects, hashes []repo.Hash, reason string) error {
	for _, hash := range hashes {
		exists, err := objects.Exists(hash)
		if err != nil {
			return err
		}
		if exists {
			return fmt.Errorf("%w: %s", ErrStale, reason)
		}
	}
	return nil
}

// checkShallowBoundary returns ErrStale if a commit that was indexed with its parents is now in boundary.
func checkShallowBoundary(ix *store.Index, indexedBoundary []repo.Hash, boundary map[repo.Hash]bool) error {
	wasBoundary := newHashSet(indexedBoundary)
	for hash := range boundary {
		if wasBoundary[hash] {
			continue
		}
		_, isIndexed, err := ix.FindCommit(hash.Bytes())
		if err != nil {
			return err
		}
		if isIndexed {
			return fmt.Errorf("%w: the clone has been made shallower", ErrStale)
		}
	}
	return nil
}

func newHashSet(hashes []repo.Hash) map[repo.Hash]bool {
	set := make(map[repo.Hash]bool, len(hashes))
	for _, hash := range hashes {
		set[hash] = true
	}
	return set
}
