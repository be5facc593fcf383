// Package pack reads packed and loose git objects, in either object format.
//
// go-git's storage loads every pack index into memory on the first read, and rehashes each object. This package maps
// the files, and relies on zlib's checksum and the index's CRC instead. Its tests compare it with go-git.
//
// An object is looked up in the packs, and then as a loose object. If that fails, the packs are rescanned and the
// lookup is retried once, since git may have repacked or a pack may have been repaired. An object is reported as not
// found only if every pack could be searched.
package pack

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

var (
	// ErrClosed is returned by reads from a Store after Close.
	ErrClosed = errors.New("the object store is closed")
	// ErrTooLarge is returned for an object that is too large to reconstruct from deltas.
	ErrTooLarge = errors.New("the object is too large to read")
)

// Store reads the packs and loose objects of some object directories. It is safe for concurrent use.
type Store struct {
	dirs  []string
	packs *packManager
	cache cache
}

// Open reads the given object directories and their alternates.
func Open(format oid.Format, dirs ...string) (*Store, error) {
	dirs, err := expandAlternates(dirs)
	if err != nil {
		return nil, err
	}
	packs, err := newPackManager(dirs, format)
	if err != nil {
		return nil, err
	}
	s := &Store{dirs: dirs, packs: packs}
	// The cleanup of a store that was never closed has no caller to report an error to.
	runtime.AddCleanup(s, func(packs *packManager) { _ = packs.close() }, packs)
	return s, nil
}

// Close unmaps every pack and index; a read in progress unmaps them when it returns.
// Later reads fail with ErrClosed, including those of open readers. Close is idempotent.
func (s *Store) Close() error {
	s.cache.clear()
	return s.packs.close()
}

// searchPacks calls lookup with the current packs and, if that fails, again after a rescan.
func (s *Store) searchPacks(lookup func(*packList) error) error {
	defer runtime.KeepAlive(s) // otherwise its cleanup could close the packs during the lookup
	err := s.packs.withPacks(lookup)
	if err == nil {
		return nil
	}
	rescan := s.packs.rescan
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		rescan = s.packs.rescanIfChanged // a partial clone lacks many objects, so this must be cheap
	}
	if err := rescan(); err != nil {
		return err
	}
	return s.packs.withPacks(lookup)
}

// openStream opens a streamed object. It looks up hash again, because git may have
// moved the object since the first lookup.
func (s *Store) openStream(hash oid.Hash) (reader io.ReadCloser, err error) {
	err = s.searchPacks(func(list *packList) error {
		found, err := s.newResolver(list).resolveHash(hash, 0)
		if err != nil {
			return err
		}
		reader, err = found.open()
		return err
	})
	return reader, err
}

// ReadObject returns the object with the given hash, or plumbing.ErrObjectNotFound.
func (s *Store) ReadObject(hash oid.Hash) (Object, error) {
	var found *content
	err := s.searchPacks(func(list *packList) (err error) {
		found, err = s.newResolver(list).resolveHash(hash, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &object{store: s, hash: hash, content: found}, nil
}

// Has returns nil if the object exists, and plumbing.ErrObjectNotFound if it does not.
// Unlike ReadObject, it does not verify each index's checksum before it reports an object as not found.
func (s *Store) Has(hash oid.Hash) error {
	return s.searchPacks(func(list *packList) error {
		if _, found, err := list.locate(hash); found || err != nil {
			return err
		}
		if found, err := hasLoose(s.dirs, hash); found || err != nil {
			return err
		}
		return cmp.Or(list.checkComplete(), plumbing.ErrObjectNotFound)
	})
}

// FindByPrefix returns the hashes that start with prefix, which is at least two lowercase hex digits.
func (s *Store) FindByPrefix(prefix string) ([]oid.Hash, error) {
	if len(prefix) < looseDirDigits {
		return nil, fmt.Errorf("hash prefix %q is too short", prefix)
	}
	if len(prefix) > 2*s.packs.format.Size() {
		return nil, nil
	}
	// List loose objects first, since git writes a pack before it deletes the loose objects in it.
	loose, err := findLooseByPrefix(s.dirs, prefix)
	if err != nil {
		return nil, err
	}
	if err := s.packs.rescanIfChanged(); err != nil {
		return nil, err
	}
	var packed []oid.Hash
	err = s.searchPacks(func(list *packList) error {
		packed = nil
		for _, p := range list.packs {
			packed = append(packed, p.index.findByPrefix(prefix)...)
		}
		return list.checkComplete()
	})
	if err != nil {
		return nil, err
	}
	return oid.SortUnique(slices.Concat(loose, packed)), nil
}

// ReleaseMemory clears the cache and drops the mapped pages. The store remains usable.
func (s *Store) ReleaseMemory() {
	s.cache.clear()
	_ = s.packs.withPacks(func(list *packList) error { // a closed store has nothing to release
		for _, p := range list.packs {
			dropPages(p.packMap.data)
			dropPages(p.indexMap.data)
		}
		return nil
	})
}
