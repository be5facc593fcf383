package repo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"time"

	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// The index file is a header, the entries, extensions, and a checksum; see gitformat-index.
// It is parsed here because go-git drops the assume-unchanged flag and rejects a split, sparse
// or unhashed index, and because git writes to the repository when it reads a split or
// sparse one. Tests compare the results with git.

// stagingFile is a parsed index file.
type stagingFile struct {
	path    string
	format  oid.Format
	entries []stagedEntry
	// link is the split index extension, if any: it describes how entries modify the shared index.
	link []byte
}

// The bits of an entry's flags, and of its optional extended flags.
const (
	assumeUnchangedFlag = 1 << 15
	extendedFlag        = 1 << 14
	stageMask           = 3 << 12

	skipWorktreeFlag = 1 << 14
	intentToAddFlag  = 1 << 13
)

// The index format versions. Version 4 prefix-compresses each path against the previous one.
const (
	minStagingVersion      = 2
	compressedPathsVersion = 4
)

var errTruncated = errors.New("file is truncated")

func readStagingFile(path string, format oid.Format) (stagingFile, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return stagingFile{}, err
	}
	file := stagingFile{path: path, format: format}
	if err := file.decode(content); err != nil {
		return stagingFile{}, fmt.Errorf("reading the staged files in %s: %w", path, err)
	}
	return file, nil
}

func (f *stagingFile) decode(content []byte) error {
	hashSize := f.format.Size()
	if len(content) < hashSize {
		return errTruncated
	}
	body := content[:len(content)-hashSize]
	checksum := HashFromBytes(content[len(body):])
	if !checksum.IsZero() && checksum != f.format.Sum(body) { // under index.skipHash it is zero
		return errors.New("checksum mismatch")
	}
	const signature = "DIRC"
	in := &fieldReader{rest: body}
	if string(in.readBytes(len(signature))) != signature {
		return errors.New("missing DIRC signature")
	}
	version := in.readUint32()
	if version < minStagingVersion || version > compressedPathsVersion {
		return fmt.Errorf("unsupported version %d", version)
	}
	previousPath := ""
	for range in.readUint32() {
		entry := f.decodeEntry(in, version, previousPath)
		if in.isTruncated {
			return errTruncated
		}
		f.entries = append(f.entries, entry)
		previousPath = entry.path
	}
	return f.decodeExtensions(in)
}

func (f *stagingFile) decodeEntry(in *fieldReader, version uint32, previousPath string) stagedEntry {
	startLength := len(in.rest)
	var entry stagedEntry
	entry.changedAt = in.readTime()
	entry.modifiedAt = in.readTime()
	in.readUint64() // the device and the inode
	entry.kind = modeToKind(in.readUint32())
	in.readUint64() // the owner and the group
	entry.size = in.readUint32()
	entry.hash = HashFromBytes(in.readBytes(f.format.Size()))

	flags := in.readUint16()
	entry.assumeUnchanged = flags&assumeUnchangedFlag != 0
	entry.isUnmerged = flags&stageMask != 0
	if flags&extendedFlag != 0 {
		extended := in.readUint16()
		entry.skipWorktree = extended&skipWorktreeFlag != 0
		entry.intentToAdd = extended&intentToAddFlag != 0
	}

	if version == compressedPathsVersion {
		shared := len(previousPath) - in.readVarint(len(previousPath))
		entry.path = previousPath[:shared] + in.readString()
		return entry
	}
	entry.path = in.readString()
	const alignment = 8
	if remainder := (startLength - len(in.rest)) % alignment; remainder > 0 {
		in.readBytes(alignment - remainder)
	}
	return entry
}

func (f *stagingFile) decodeExtensions(in *fieldReader) error {
	const nameLength = 4
	for len(in.rest) > 0 {
		name := string(in.readBytes(nameLength))
		content := in.readBytes(int(in.readUint32()))
		switch {
		case in.isTruncated: // reported below; it has consumed the rest
		case name == "link":
			f.link = content
		case name == "sdir": // it only signals that entries may be directories
		case name[0] < 'A' || name[0] > 'Z': // an uppercase first letter marks an optional extension
			return fmt.Errorf("unsupported required extension %q", name)
		}
	}
	if in.isTruncated {
		return errTruncated
	}
	return nil
}

// fieldReader reads big-endian fields in sequence. Past the end it returns zeros, and sets isTruncated.
type fieldReader struct {
	rest        []byte
	isTruncated bool
}

func (f *fieldReader) readBytes(count int) []byte {
	if count < 0 || count > len(f.rest) {
		f.isTruncated = true
		f.rest = nil
		return nil
	}
	data := f.rest[:count]
	f.rest = f.rest[count:]
	return data
}

// readPadded is readBytes, but always returns count bytes.
func (f *fieldReader) readPadded(count int) []byte {
	if data := f.readBytes(count); !f.isTruncated {
		return data
	}
	return make([]byte, count)
}

func (f *fieldReader) readUint16() uint16 { return binary.BigEndian.Uint16(f.readPadded(2)) }
func (f *fieldReader) readUint32() uint32 { return binary.BigEndian.Uint32(f.readPadded(4)) }
func (f *fieldReader) readUint64() uint64 { return binary.BigEndian.Uint64(f.readPadded(8)) }

func (f *fieldReader) readTime() time.Time {
	seconds := f.readUint32()
	nanoseconds := f.readUint32()
	return time.Unix(int64(seconds), int64(nanoseconds))
}

// readString reads a NUL-terminated string.
func (f *fieldReader) readString() string {
	text := f.readBytes(bytes.IndexByte(f.rest, 0))
	f.readBytes(1)
	return string(text)
}

// readVarint reads a variable-length integer. A value above limit is treated as truncation.
func (f *fieldReader) readVarint(limit int) int {
	reader := bytes.NewReader(f.rest)
	number, err := gitbinary.ReadVariableWidthInt(reader)
	if err != nil || number < 0 || number > int64(limit) {
		f.readBytes(-1)
		return 0
	}
	f.readBytes(len(f.rest) - reader.Len())
	return int(number)
}
