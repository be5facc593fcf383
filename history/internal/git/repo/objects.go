package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/pack"
)

// Errors for an object whose content is unavailable.
var (
	ErrMissing  = errors.New("missing")
	ErrTooLarge = errors.New("too large")
)

// MaxObjectSize is the size of the largest object that is read in full.
const MaxObjectSize = 32 << 20

// prefixSize is how many bytes are read of a larger object: enough to detect binary content.
const prefixSize = 8192

// Source provides objects: it is either a pack.Store or a go-git storage.
// Its methods return plumbing.ErrObjectNotFound for a nonexistent object.
type Source interface {
	ReadObject(Hash) (pack.Object, error)
	Has(Hash) error
	FindByPrefix(hexDigits string) ([]Hash, error)
	ReleaseMemory()
	Close() error
}

// Objects reads and parses the objects of a source.
type Objects struct {
	Source Source
	// grafts overrides the parents of some commits.
	grafts map[Hash][]Hash
}

// Exists reports whether an object is in the repository. It fails if that cannot be determined.
func (o Objects) Exists(hash Hash) (bool, error) {
	err := o.Source.Has(hash)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Has reports whether an object is known to exist. Use Exists if an error must not be mistaken for absence.
func (o Objects) Has(hash Hash) bool { return o.Source.Has(hash) == nil }

// ReadBlob returns a blob's content, in buffer if that is large enough. The zero hash is empty.
// With ErrTooLarge it returns a prefix of the content, if that is available.
func (o Objects) ReadBlob(hash Hash, buffer []byte) ([]byte, error) {
	return o.read(plumbing.BlobObject, hash, buffer)
}

// OpenBlob streams a blob of any size, and returns that size.
func (o Objects) OpenBlob(hash Hash) (io.ReadCloser, int64, error) {
	if isEmptyBlob(hash) {
		return io.NopCloser(bytes.NewReader(nil)), 0, nil
	}
	object, err := o.lookupObject(plumbing.BlobObject, hash)
	if err != nil {
		return nil, 0, err
	}
	reader, err := object.Reader()
	return reader, object.Size(), err
}

// read is ReadBlob for any object type.
func (o Objects) read(kind plumbing.ObjectType, hash Hash, buffer []byte) ([]byte, error) {
	if hash.IsZero() || isEmptyTree(hash) || isEmptyBlob(hash) {
		return buffer[:0], nil
	}
	object, err := o.lookupObject(kind, hash)
	if err != nil {
		return nil, err
	}
	return readContent(object, hash, buffer)
}

// lookupObject returns an object and checks that its type is kind, unless that is plumbing.AnyObject.
func (o Objects) lookupObject(kind plumbing.ObjectType, hash Hash) (pack.Object, error) {
	object, err := o.Source.ReadObject(hash)
	isMissing := errors.Is(err, plumbing.ErrObjectNotFound)
	switch {
	case isMissing && kind == plumbing.AnyObject:
		return nil, fmt.Errorf("object %s is %w", hash, ErrMissing)
	case isMissing:
		return nil, fmt.Errorf("%s %s is %w", kind, hash, ErrMissing)
	case err != nil:
		return nil, err
	case kind != plumbing.AnyObject && object.Type() != kind:
		return nil, fmt.Errorf("corrupt repository: %s is a %s, not a %s", hash, object.Type(), kind)
	}
	return object, nil
}

func readContent(object pack.Object, hash Hash, buffer []byte) ([]byte, error) {
	if object.Size() <= MaxObjectSize {
		return readPrefix(object, hash, int(object.Size()), buffer)
	}
	prefix, err := readPrefix(object, hash, prefixSize, buffer)
	if err != nil {
		return nil, err
	}
	const format = "%s %s is %w: %d bytes, over the limit of 32 MiB"
	return prefix, fmt.Errorf(format, object.Type(), hash, ErrTooLarge, object.Size())
}

func readPrefix(object pack.Object, hash Hash, size int, buffer []byte) ([]byte, error) {
	reader, err := object.Reader()
	if errors.Is(err, pack.ErrTooLarge) {
		return nil, fmt.Errorf("%s %s is %w", object.Type(), hash, ErrTooLarge)
	}
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	buffer = slices.Grow(buffer[:0], size)[:size]
	if _, err := io.ReadFull(reader, buffer); err != nil {
		return nil, fmt.Errorf("corrupt %s %s: %w", object.Type(), hash, err)
	}
	return buffer, nil
}
