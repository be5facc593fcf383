package repo

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// Kind is the type of a tree entry.
type Kind uint8

// The kinds of entry.
const (
	File Kind = iota
	Directory
	Symlink
	Submodule
)

// Entry is an entry of a tree object.
type Entry struct {
	Name string
	Kind Kind
	Hash Hash
}

// ReadTree returns the entries of tree.
func (o Objects) ReadTree(tree Hash) ([]Entry, error) {
	rest, err := o.read(plumbing.TreeObject, tree, nil)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for len(rest) > 0 {
		entry, ok := parseFirstEntry(rest, tree.Format())
		if !ok {
			return nil, newMalformedTreeError(tree)
		}
		entries = append(entries, Entry{Name: string(entry.name), Kind: entry.kind, Hash: entry.hash})
		rest = rest[entry.length:]
	}
	return entries, nil
}

// LookupPath returns the entry at path under tree, or fs.ErrNotExist. The empty path is the tree itself.
func (o Objects) LookupPath(tree Hash, path string) (Entry, error) {
	entry := Entry{Kind: Directory, Hash: tree}
	if path == "" {
		return entry, nil
	}
	var content []byte // reused for every level
	for name := range strings.SplitSeq(path, "/") {
		if entry.Kind != Directory {
			return entry, fs.ErrNotExist
		}
		var err error
		content, err = o.read(plumbing.TreeObject, entry.Hash, content)
		if err != nil {
			return entry, err
		}
		entry, err = findEntry(entry.Hash, content, name)
		if err != nil {
			return entry, err
		}
	}
	return entry, nil
}

func findEntry(tree Hash, content []byte, name string) (Entry, error) {
	for len(content) > 0 {
		entry, ok := parseFirstEntry(content, tree.Format())
		if !ok {
			return Entry{}, newMalformedTreeError(tree)
		}
		if string(entry.name) == name {
			return Entry{Name: name, Kind: entry.kind, Hash: entry.hash}, nil
		}
		content = content[entry.length:]
	}
	return Entry{}, fs.ErrNotExist
}

func newMalformedTreeError(hash Hash) error {
	return fmt.Errorf("corrupt repository: tree %s is malformed", hash)
}

// A tree's content is its entries, sorted by name. Each is a mode in
// octal digits, a space, the name, a zero byte, and the hash as bytes.

// rawEntry is an entry whose name aliases its tree's content.
type rawEntry struct {
	name   []byte
	kind   Kind
	hash   Hash
	length int // of the whole entry
}

// measureFirstEntry returns the length of the first entry in content, or 0 if there is no complete entry.
func measureFirstEntry(content []byte, format oid.Format) int {
	nameEnd := bytes.IndexByte(content, 0)
	length := nameEnd + 1 + format.Size()
	if nameEnd < 0 || length > len(content) {
		return 0
	}
	return length
}

func parseFirstEntry(content []byte, format oid.Format) (entry rawEntry, ok bool) {
	length := measureFirstEntry(content, format)
	if length == 0 {
		return rawEntry{}, false
	}
	hashStart := length - format.Size()
	var mode uint32
	digits := 0
	for '0' <= content[digits] && content[digits] <= '7' { // the NUL byte bounds this loop
		mode = mode*8 + uint32(content[digits]-'0')
		digits++
	}
	nameStart := digits + 1
	nameEnd := hashStart - 1
	if digits == 0 || content[digits] != ' ' || nameStart >= nameEnd {
		return rawEntry{}, false
	}
	return rawEntry{
		name:   content[nameStart:nameEnd],
		kind:   modeToKind(mode),
		hash:   HashFromBytes(content[hashStart:length]),
		length: length,
	}, true
}

// modeToKind converts mode, whose high bits are a Unix file type. Like git, it treats unknown types as submodules.
func modeToKind(mode uint32) Kind {
	const (
		kindBits      = 0o170000
		directoryBits = 0o040000
		fileBits      = 0o100000
		symlinkBits   = 0o120000
	)
	switch mode & kindBits {
	case directoryBits:
		return Directory
	case fileBits:
		return File
	case symlinkBits:
		return Symlink
	}
	return Submodule
}
