package pack

import (
	"io"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/symhist/symhist/history/internal/git/oid"
)

// Object is the read-only interface of a git object. go-git's objects implement it too.
type Object interface {
	Type() plumbing.ObjectType
	Size() int64
	Reader() (io.ReadCloser, error)
}

type object struct {
	store   *Store
	hash    oid.Hash
	content *content
}

func (o *object) Type() plumbing.ObjectType { return o.content.kind }

func (o *object) Size() int64 { return o.content.size }

func (o *object) Reader() (io.ReadCloser, error) {
	if o.store.packs.isClosed() {
		return nil, ErrClosed
	}
	reader := &objectReader{store: o.store}
	if o.content.stream == nil {
		reader.inMemory = memoryReader{content: o.content}
		reader.source = &reader.inMemory
		return reader, nil
	}
	source, err := o.store.openStream(o.hash)
	if err != nil {
		return nil, err
	}
	reader.source = source
	return reader, nil
}

// objectReader reads an object for as long as both it and its store are open.
type objectReader struct {
	store    *Store
	source   io.ReadCloser // nil once closed
	inMemory memoryReader  // the usual target of source; embedding it saves an allocation per object
}

func (r *objectReader) Read(p []byte) (int, error) {
	if r.source == nil {
		return 0, fs.ErrClosed
	}
	if r.store.packs.isClosed() {
		return 0, ErrClosed
	}
	return r.source.Read(p)
}

func (r *objectReader) Close() error {
	source := r.source
	if source == nil {
		return nil
	}
	r.source = nil
	return source.Close()
}
