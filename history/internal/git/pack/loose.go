package pack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// looseDirDigits is the number of hex digits in a loose object's directory name: abcdef is stored as ab/cdef.
const looseDirDigits = 2

func getLoosePath(dir string, hash oid.Hash) string {
	digits := hash.String()
	return filepath.Join(dir, digits[:looseDirDigits], digits[looseDirDigits:])
}

func hasLoose(dirs []string, hash oid.Hash) (bool, error) {
	for _, dir := range dirs {
		_, err := os.Stat(getLoosePath(dir, hash))
		if !errors.Is(err, fs.ErrNotExist) {
			return err == nil, err
		}
	}
	return false, nil
}

func findLooseByPrefix(dirs []string, prefix string) ([]oid.Hash, error) {
	var hashes []oid.Hash
	subdirectory := prefix[:looseDirDigits]
	for _, dir := range dirs {
		entries, err := os.ReadDir(filepath.Join(dir, subdirectory))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("listing loose objects: %w", err)
		}
		for _, entry := range entries {
			digits := subdirectory + entry.Name()
			if hash, isHash := oid.Parse(digits); isHash && strings.HasPrefix(digits, prefix) {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes, nil
}

// findLoose returns nil if none of dirs has the loose object. See resolver for depth.
func findLoose(dirs []string, hash oid.Hash, depth int) (*content, error) {
	for _, dir := range dirs {
		found, err := readLoose(getLoosePath(dir, hash), depth)
		if !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	return nil, nil
}

func readLoose(path string, depth int) (*content, error) {
	reader, kind, err := openLoose(path)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	found := &content{kind: kind, size: reader.remaining}
	if isStreamed(found.size, depth) {
		found.stream = func() (io.ReadCloser, error) {
			reader, _, err := openLoose(path)
			if err != nil {
				return nil, err
			}
			return reader, nil
		}
		return found, nil
	}
	// Requesting one extra byte makes zlib reach the end of the stream, where it verifies the checksum.
	data := make([]byte, found.size+1)
	for filled := 0; err == nil; {
		var n int
		n, err = reader.Read(data[filled:])
		filled += n
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	found.data = data[:found.size]
	return found, nil
}

// openLoose opens a loose object, and reads its header.
func openLoose(path string) (*stream, plumbing.ObjectType, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, plumbing.InvalidObject, err
	}
	wrapError := func(cause error) error { return fmt.Errorf("corrupt loose object %s: %w", path, cause) }
	inflated, err := objfile.NewReader(file)
	if err != nil {
		return nil, plumbing.InvalidObject, errors.Join(wrapError(err), file.Close())
	}
	kind, size, err := inflated.Header()
	if size < 0 || errors.Is(err, io.EOF) {
		err = errHeader
	}
	reader := &stream{inflated: inflated, file: file, remaining: size, wrapError: wrapError}
	if err != nil {
		return nil, plumbing.InvalidObject, errors.Join(wrapError(err), reader.Close())
	}
	return reader, kind, nil
}
