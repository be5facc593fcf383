package repo

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/history/internal/git/pack"
)

// A repository need not be a directory. Any go-git storage has objects and refs, which is all that history needs.
// It has no working tree, staging area or settings, and git cannot be run on it.

// Storage is the part of go-git's storage that is read.
type Storage interface {
	storer.EncodedObjectStorer
	storer.ReferenceStorer
}

// OpenStorage reads a repository through go-git. Closing it leaves the storage open.
func OpenStorage(storage Storage) *Repo {
	objects := &goGitSource{objects: storage}
	r := &Repo{Source: objects, env: func(string) string { return "" }}
	r.storageRefs = &goGitRefs{storage: storage, mu: &objects.mu}
	if len(plumbing.ZeroHash) == oid.SHA256.Size() { // go-git was built with its tag sha256
		r.format = oid.SHA256
	}
	return r
}

// WrapObjectStorer returns an Objects that reads from a go-git storer.
func WrapObjectStorer(objects storer.EncodedObjectStorer) Objects {
	return Objects{Source: &goGitSource{objects: objects}}
}

// goGitSource serializes all calls, since go-git's file system storage is not safe for concurrent use.
type goGitSource struct {
	mu      sync.Mutex
	objects storer.EncodedObjectStorer
}

func withLock[T any](mu *sync.Mutex, call func() (T, error)) (T, error) {
	mu.Lock()
	defer mu.Unlock()
	return call()
}

func toGoGitHash(hash Hash) (converted plumbing.Hash) {
	copy(converted[:], hash.Bytes())
	return converted
}

func (s *goGitSource) ReadObject(hash Hash) (pack.Object, error) {
	return withLock(&s.mu, func() (pack.Object, error) {
		object, err := s.objects.EncodedObject(plumbing.AnyObject, toGoGitHash(hash))
		return goGitObject{Object: object, mu: &s.mu}, err
	})
}

func (s *goGitSource) Has(hash Hash) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.objects.HasEncodedObject(toGoGitHash(hash))
}

// prefixFinder is a storage that can search by prefix without a full scan, such as the file system storage.
type prefixFinder interface {
	HashesWithPrefix(prefix []byte) ([]plumbing.Hash, error)
}

func (s *goGitSource) FindByPrefix(prefix string) (found []Hash, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	addIfMatches := func(hash plumbing.Hash) {
		if strings.HasPrefix(hash.String(), prefix) {
			found = append(found, HashFromBytes(hash[:]))
		}
	}
	if finder, ok := s.objects.(prefixFinder); ok {
		prefixBytes, _ := hex.DecodeString(prefix) // an odd last digit is dropped
		hashes, err := finder.HashesWithPrefix(prefixBytes)
		for _, hash := range hashes {
			addIfMatches(hash)
		}
		return oid.SortUnique(found), err
	}
	all, err := s.objects.IterEncodedObjects(plumbing.AnyObject)
	if err != nil {
		return nil, err
	}
	err = all.ForEach(func(object plumbing.EncodedObject) error {
		addIfMatches(object.Hash())
		return nil
	})
	return oid.SortUnique(found), err
}

func (*goGitSource) ReleaseMemory() {}
func (*goGitSource) Close() error   { return nil }

type goGitObject struct {
	pack.Object
	mu *sync.Mutex
}

func (o goGitObject) Reader() (io.ReadCloser, error) {
	reader, err := withLock(o.mu, o.Object.Reader)
	return goGitReader{reader: reader, mu: o.mu}, err
}

type goGitReader struct {
	reader io.ReadCloser
	mu     *sync.Mutex
}

func (r goGitReader) Read(into []byte) (int, error) {
	return withLock(r.mu, func() (int, error) { return r.reader.Read(into) })
}

func (r goGitReader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.reader.Close()
}

// goGitRefs reads the refs and the shallow boundary of a go-git storage.
type goGitRefs struct {
	storage Storage
	mu      *sync.Mutex
}

func (g *goGitRefs) lookup(name string) (hash Hash, found bool, err error) {
	if !strings.HasPrefix(name, "refs/") && !isPerWorktree(name) { // go-git's file system storage rejects other names
		return Hash{}, false, nil
	}
	ref, err := withLock(g.mu, func() (*plumbing.Reference, error) {
		return storer.ResolveReference(g.storage, plumbing.ReferenceName(name))
	})
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return Hash{}, false, nil
	}
	if err != nil {
		return Hash{}, false, fmt.Errorf("reading the ref %s: %w", name, err)
	}
	target := ref.Hash()
	return HashFromBytes(target[:]), !target.IsZero(), nil
}

func (g *goGitRefs) list(prefixes []string) (refs []Ref, err error) {
	names, err := withLock(g.mu, func() (names []string, err error) {
		all, err := g.storage.IterReferences()
		if err != nil {
			return nil, err
		}
		err = all.ForEach(func(ref *plumbing.Reference) error {
			if name := ref.Name().String(); hasAnyPrefix(name, prefixes) {
				names = append(names, name)
			}
			return nil
		})
		return names, err
	})
	slices.Sort(names)
	for _, name := range names {
		if hash, found, refErr := g.lookup(name); found || refErr != nil {
			refs = append(refs, Ref{Name: name, Hash: hash, Err: refErr})
		}
	}
	return refs, err
}

func (g *goGitRefs) readShallowBoundary() (map[Hash]bool, error) {
	boundary := map[Hash]bool{}
	storage, isSupported := g.storage.(storer.ShallowStorer)
	if !isSupported {
		return boundary, nil
	}
	commits, err := withLock(g.mu, storage.Shallow)
	for _, commit := range commits {
		boundary[HashFromBytes(commit[:])] = true
	}
	return boundary, err
}

// noDirectoryError matches errNoGit, since the fallbacks for a missing git also apply to a storage.
type noDirectoryError struct{}

func (noDirectoryError) Error() string        { return "git cannot read a go-git storage" }
func (noDirectoryError) Is(target error) bool { return target == errNoGit }
