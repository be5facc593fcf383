package repo

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
)

// PeelToCommit follows tags from hash to a commit.
func (o Objects) PeelToCommit(hash Hash) (Hash, error) {
	hash, kind, err := o.peelTags(hash)
	if err == nil && kind != plumbing.CommitObject {
		return hash, fmt.Errorf("it is a %s, %w", kind, ErrNotCommit)
	}
	return hash, err
}

// peelTags follows tags to the first object that is not a tag.
func (o Objects) peelTags(hash Hash) (Hash, plumbing.ObjectType, error) {
	seen := map[Hash]bool{} // objects are not rehashed when read, so a corrupt tag can point to itself
	for !seen[hash] {
		seen[hash] = true
		if isEmptyTree(hash) {
			return hash, plumbing.TreeObject, nil
		}
		object, err := o.lookupObject(plumbing.AnyObject, hash)
		if err != nil {
			return hash, plumbing.InvalidObject, err
		}
		if object.Type() != plumbing.TagObject {
			return hash, object.Type(), nil
		}
		tag, err := readContent(object, hash, nil)
		if err != nil {
			return hash, plumbing.InvalidObject, err
		}
		target, _, ok := cutHashLine(tag, "object ")
		if !ok {
			return hash, plumbing.InvalidObject, fmt.Errorf("corrupt repository: tag %s has no object header", hash)
		}
		hash = target
	}
	return hash, plumbing.InvalidObject, fmt.Errorf("corrupt repository: tag %s is part of a cycle", hash)
}
