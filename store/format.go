// Package store persists an index in a directory, as immutable badger segments.
// It handles commit IDs, path IDs and words, and is independent of git. A posting records how one commit
// changed the count of one word in one file. A segment contains the data of a range of commits.
//
// # Format 1
//
// The file CURRENT is the catalog of the index. Its first line, which is the same in every format,
// is "symhist index FORMAT CRC", where CRC is the CRC-32C, in hex, of
// FORMAT's digits and the rest of the file. The rest is JSON: the fingerprint
// of all that the postings depend on, and the segments, oldest first. A writer locks
// the file LOCK, writes new segments, and atomically replaces CURRENT.
// The directory may also contain external files; ownership.go explains how they are distinguished.
//
// A segment is an immutable badger directory, seg-<16 hex digits>. It
// covers the next range of commits, and names the paths first seen in them.
// CURRENT stores the size of each of its files and a checksum of the part that
// badger reads on open, since badger crashes on corruption there.
//
// A segment's data is a few sections, each a byte sequence split into pages:
//
//	key:   section (1 byte), page number (4 bytes, big-endian)
//	value: up to 8 KiB, then the CRC-32C of the segment's name, the key and those bytes
//
// CURRENT stores each section's length, so a missing page is detected as corruption
// and never mistaken for an absent word. Below, numbers are
// uvarints unless they have a width, and bytes(x) is x's length and then x.
//
//	section 1, commits:    for each, its hash and its date (8 bytes, big-endian)
//	section 2, parents:    commit, number of parents, commit minus each parent;
//	                       omitted for a commit whose only parent is the preceding commit
//	section 3, unreadable: kind (1 byte), bytes(hash)
//
// Four sorted tables follow, of three sections each: the concatenated values;
// the keys, in groups of 128, each as the length of the prefix shared with the previous
// key, bytes(the rest), and its value's length; and for each group bytes(its
// first key) and its offsets in the other two sections.
//
//	sections 4-6, hashes:    a commit's first 4 hash bytes and its number (4 bytes) -> nothing
//	sections 7-9, paths:     a path's number (4 bytes) -> its name
//	sections 10-12, changes: a path's number (4 bytes) -> for each change: commit, bytes(blob)
//	sections 13-15, words:   a word's key -> runs of postings
//
// A word's key is the case-folded word, a zero byte, and a bit for each
// uppercase letter; for a non-ASCII word, the byte 1 and the word.
// A run starts with twice its length in bytes, plus one if it is a non-code run.
// Each posting in it is its commit minus the previous one; its path, minus the previous
// one if the commit is the same; and one byte of 16*added+removed, or the
// byte 255 and both numbers.
//
// Every section and every value is a plain sequence, so segments are merged
// by concatenation.
package store

import (
	"errors"
	"fmt"
)

// Format is the version of the format that this package reads and writes.
const Format = 1

// groupSize is how many of a table's keys are read together.
const groupSize = 128

// section is the first byte of a page's key.
type section uint8

const (
	commitsSection    section = 1
	parentsSection    section = 2
	unreadableSection section = 3
	hashesTable       section = 4
	pathsTable        section = 7
	changesTable      section = 10
	wordsTable        section = 13
	sectionCount              = 16

	// A table is identified by the section of its values. These are the offsets of its other two sections.
	tableKeys, tableGroups section = 1, 2
)

var allTables = []section{hashesTable, pathsTable, changesTable, wordsTable}

const (
	dateSize       = 8
	hashPrefixSize = 4
)

// Errors for an unusable index. The first three require a rebuild. ErrCorrupt means only a checksum
// mismatch or a truncated or missing file: any other read failure leaves the index untouched.
var (
	ErrNoIndex     = errors.New("there is no index")
	ErrCorrupt     = errors.New("the index is damaged")
	ErrOutdated    = errors.New("the index was made by another version")
	ErrNewerFormat = errors.New("the index is in a newer format than this version reads")
	// ErrExternalFile reports that using the directory would harm a file that symhist did not write.
	ErrExternalFile = errors.New("the index directory contains a file that symhist did not write")
)

// FingerprintError is ErrOutdated for an index that was built with another fingerprint.
type FingerprintError struct {
	Stored string
}

func (*FingerprintError) Error() string { return ErrOutdated.Error() }

// Unwrap returns ErrOutdated.
func (*FingerprintError) Unwrap() error { return ErrOutdated }

func newCorruptionError(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
}

// CommitID numbers the commits from 0, parents before children.
type CommitID uint32

// PathID numbers the paths from 0.
type PathID uint32

// Posting records how a commit changed a word's occurrences in a file, relative to its first parent.
type Posting struct {
	Commit         CommitID
	Path           PathID
	Added, Removed uint32
}

// Change records the blob that a commit stored at a path, where it differs from the first parent.
type Change struct {
	Commit CommitID
	Blob   []byte // empty if the file was deleted
}

// UnreadableObject is an object that could not be read during indexing. The caller defines Kind.
type UnreadableObject struct {
	Kind byte
	Hash []byte
}
