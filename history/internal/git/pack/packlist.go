package pack

import (
	"errors"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// packList is the immutable set of packs that were on disk at one time.
type packList struct {
	packs   []*packFile // largest first, as the most likely to contain an object
	openErr error       // why a pack is omitted, if any is
	refs    refCount    // one for each read in progress, and one for the manager while this list is current
}

func newPackList(packs []*packFile, openErr error) *packList {
	slices.SortStableFunc(packs, func(a, b *packFile) int { return b.index.count - a.index.count })
	list := &packList{packs: packs, openErr: openErr}
	list.refs.init()
	return list
}

// reload returns a new list of the packs at basePaths. It shares with l those whose files have not changed.
func (l *packList) reload(basePaths []string, format oid.Format) *packList {
	opened := make(map[string]*packFile, len(l.packs))
	for _, p := range l.packs {
		opened[p.basePath] = p
	}
	var packs []*packFile
	var openErr error
	for _, basePath := range basePaths {
		if p, ok := opened[basePath]; ok && p.isCurrent() && p.refs.tryAcquire() {
			packs = append(packs, p)
			continue
		}
		p, err := openPack(basePath, format)
		switch {
		case err == nil:
			packs = append(packs, p)
		case errors.Is(err, fs.ErrNotExist): // git is deleting it
		case openErr == nil:
			openErr = err
		}
	}
	return newPackList(packs, openErr)
}

// release drops one reference to l. The last one unmaps the packs that no other list contains.
func (l *packList) release() (err error) {
	if wasLast := l.refs.release(); !wasLast {
		return nil
	}
	for _, p := range l.packs {
		if wasLast := p.refs.release(); wasLast {
			err = errors.Join(err, p.unmap())
		}
	}
	return err
}

func (l *packList) locate(hash oid.Hash) (loc location, found bool, err error) {
	for _, p := range l.packs {
		loc, found, err = p.locate(hash)
		if found || err != nil {
			break
		}
	}
	return loc, found, err
}

// checkComplete fails if a pack could not be opened, or has since been truncated or overwritten.
// Such a pack may contain an object, which must not be mistaken for one that was never fetched.
func (l *packList) checkComplete() error {
	for _, p := range l.packs {
		if err := p.checkTrailers(); err != nil {
			return err
		}
	}
	return l.openErr
}

// diagnoseNotFound returns plumbing.ErrObjectNotFound only if no corruption can be hiding an object.
func (l *packList) diagnoseNotFound() error {
	if err := l.checkComplete(); err != nil {
		return err
	}
	for _, p := range l.packs {
		if err := p.verifyIndex(); err != nil {
			return err
		}
	}
	return plumbing.ErrObjectNotFound
}

// refCount is an atomic reference count.
type refCount struct{ count atomic.Int64 }

// init counts the creator's reference.
func (c *refCount) init() { c.count.Store(1) }

// tryAcquire adds a reference, unless the count has already dropped to zero.
func (c *refCount) tryAcquire() bool {
	for {
		count := c.count.Load()
		if count == 0 {
			return false
		}
		if c.count.CompareAndSwap(count, count+1) {
			return true
		}
	}
}

func (c *refCount) release() (wasLast bool) { return c.count.Add(-1) == 0 }
