package pack

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

const (
	// maxInMemorySize is the size above which an object is streamed instead of read into memory.
	// It is just above the largest file that is ever lexed.
	maxInMemorySize = 33 << 20
	// maxDeltaSize limits the size of a delta, of its base and of its result.
	// All three must be in memory, so a larger one gives ErrTooLarge.
	maxDeltaSize = 256 << 20
	// maxDeltaDepth stops a delta cycle. Git's longest chains, from fast-import, have 8,191 deltas.
	maxDeltaDepth = 10000
)

// isStreamed reports whether an object of size bytes is streamed. See resolver for depth.
func isStreamed(size int64, depth int) bool {
	if depth > 0 {
		return size > maxDeltaSize
	}
	return size > maxInMemorySize
}

// resolver reconstructs objects from one pack list and from loose objects.
// In its methods, depth is the number of pending deltas for which the object is the (transitive) base.
type resolver struct {
	list  *packList
	dirs  []string
	cache *cache
}

func (s *Store) newResolver(list *packList) resolver {
	return resolver{list: list, dirs: s.dirs, cache: &s.cache}
}

func (r resolver) resolveHash(hash oid.Hash, depth int) (*content, error) {
	loc, isPacked, err := r.list.locate(hash)
	if err != nil {
		return nil, err
	}
	if isPacked {
		return r.resolveLocation(loc, depth)
	}
	if loose, err := findLoose(r.dirs, hash, depth); loose != nil || err != nil {
		return loose, err
	}
	return nil, r.list.diagnoseNotFound()
}

func (r resolver) resolveLocation(loc location, depth int) (found *content, err error) {
	if found = r.cache.get(loc); found == nil {
		if found, err = r.read(loc, depth); err != nil {
			return nil, err
		}
	}
	canCompare := loc.hasCRC && found.stream == nil
	if canCompare && found.crc != loc.crc {
		return nil, loc.newCorruptionError(errors.New("CRC does not match the pack index"))
	}
	return found, nil
}

func (r resolver) read(loc location, depth int) (*content, error) {
	if depth > maxDeltaDepth {
		return nil, loc.newCorruptionError(errors.New("delta chain is cyclic or too deep"))
	}
	e, err := readEntry(loc)
	switch {
	case err != nil:
		return nil, loc.newCorruptionError(err)
	case e.kind.IsDelta() && e.size > maxDeltaSize:
		return r.describeOversizedDelta(&e, depth)
	case !e.kind.IsDelta() && isStreamed(e.size, depth):
		return newStreamedContent(e), nil
	}
	data := make([]byte, e.size)
	deflatedSize, err := inflate(data, e.compressedData())
	if err != nil {
		return nil, loc.newCorruptionError(err)
	}
	found, err := r.buildContent(&e, data, depth)
	if err != nil {
		return nil, err
	}
	found.crc = crc32.ChecksumIEEE(loc.bytes()[:e.headerSize+deflatedSize])
	loc.pack.recordRead(e.headerSize + deflatedSize)
	r.cache.put(loc, found)
	return found, nil
}

// buildContent returns the object for entry e with the inflated data, applying it if it is a delta.
func (r resolver) buildContent(e *entry, data []byte, depth int) (*content, error) {
	if !e.kind.IsDelta() {
		return &content{kind: e.kind, size: e.size, data: data}, nil
	}
	base, err := r.resolveBase(e, depth)
	if err != nil {
		return nil, err
	}
	result, err := applyDelta(base, data)
	if err != nil {
		return nil, e.loc.newCorruptionError(err)
	}
	return result, nil
}

func (r resolver) resolveBase(e *entry, depth int) (*content, error) {
	if e.kind == plumbing.OFSDeltaObject {
		return r.resolveLocation(location{pack: e.loc.pack, offset: e.baseOffset}, depth+1)
	}
	// Search the delta's own pack first: another may store the same two objects with the delta reversed.
	loc, found, err := e.loc.pack.locate(e.baseHash)
	if err != nil {
		return nil, err
	}
	if found {
		return r.resolveLocation(loc, depth+1)
	}
	base, err := r.resolveHash(e.baseHash, depth+1)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return nil, e.loc.newCorruptionError(fmt.Errorf("delta base %s is missing", e.baseHash))
	}
	return base, err
}

// describeOversizedDelta returns the type and size of a delta's result, without applying the delta.
func (r resolver) describeOversizedDelta(e *entry, depth int) (*content, error) {
	base, err := r.resolveBase(e, depth)
	if err != nil {
		return nil, err
	}
	inflated, err := zlib.NewReader(bytes.NewReader(e.compressedData()))
	if err != nil {
		return nil, e.loc.newCorruptionError(err)
	}
	sizes, err := bufio.NewReader(inflated).Peek(2 * binary.MaxVarintLen64)
	if err != nil {
		return nil, e.loc.newCorruptionError(err)
	}
	size, _, err := readDeltaSizes(sizes, base.size)
	if err != nil {
		return nil, e.loc.newCorruptionError(err)
	}
	return newOversizedContent(base.kind, size), nil
}

// newOversizedContent returns an object whose type and size are known, but which cannot be read.
func newOversizedContent(kind plumbing.ObjectType, size int64) *content {
	return &content{kind: kind, size: size, stream: func() (io.ReadCloser, error) { return nil, ErrTooLarge }}
}
