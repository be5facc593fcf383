package repo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/history/internal/git/pack"
)

// union combines the objects of a superproject and its submodules with the synthetic trees that link them.
// It is populated before a query reads it.
type union struct {
	// Source is the superproject's, which is also the first of sources.
	Source
	sources   []Source
	synthetic map[Hash]*plumbing.MemoryObject
	// missingCommits are the commits of unavailable submodules.
	missingCommits map[Hash]bool
}

func newUnion(top Source) *union {
	return &union{
		Source: top, sources: []Source{top},
		synthetic: map[Hash]*plumbing.MemoryObject{}, missingCommits: map[Hash]bool{},
	}
}

func (u *union) ReadObject(hash Hash) (object pack.Object, err error) {
	if tree := u.synthetic[hash]; tree != nil {
		return tree, nil
	}
	if u.missingCommits[hash] { // another repository may have it, but here it represents a missing tree
		return nil, plumbing.ErrObjectNotFound
	}
	// Call Has first, since a failed read checks a whole repository for corruption.
	for _, source := range u.sources {
		if err := source.Has(hash); !errors.Is(err, plumbing.ErrObjectNotFound) {
			return source.ReadObject(hash)
		}
	}
	return u.Source.ReadObject(hash)
}

// addTree stores a tree with entries in memory, and returns its hash.
func (u *union) addTree(entries []Entry, format oid.Format) Hash {
	modes := map[Kind]string{File: "100644", Directory: "40000", Symlink: "120000"}
	slices.SortFunc(entries, func(a, b Entry) int {
		one, other := rawEntry{name: []byte(a.Name), kind: a.Kind}, rawEntry{name: []byte(b.Name), kind: b.Kind}
		return compareEntries(&one, &other)
	})
	var content []byte
	for _, entry := range entries {
		content = fmt.Appendf(content, "%s %s\x00%s", modes[entry.Kind], entry.Name, entry.Hash.Bytes())
	}
	tree := &plumbing.MemoryObject{}
	tree.SetType(plumbing.TreeObject)
	_, _ = tree.Write(content) // it cannot fail
	hash := format.Sum(fmt.Appendf(nil, "tree %d\x00%s", len(content), content))
	u.synthetic[hash] = tree
	return hash
}
