// Package oid defines git object IDs (hashes) for both the SHA-1 and the SHA-256 object format.
// go-git fixes the width of its hash type at build time, so one program cannot use that type for both.
package oid

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
)

// Format is a repository's object format (its hash algorithm). The zero value is SHA-1.
type Format uint8

// The object formats.
const (
	SHA1 Format = iota
	SHA256
)

// Size returns the length of a hash in bytes.
func (f Format) Size() int {
	if f == SHA256 {
		return sha256.Size
	}
	return sha1.Size
}

// Sum returns the hash of data.
func (f Format) Sum(data []byte) Hash {
	if f == SHA256 {
		return Hash{bytes: sha256.Sum256(data)}
	}
	sum := sha1.Sum(data)
	return FromBytes(sum[:])
}

// Hash is an object ID. It is comparable, and its zero value identifies no object.
//
// A SHA-1 is zero-padded, which identifies its format: only one SHA-256 in 2^96 ends in as many zeros.
type Hash struct {
	bytes [sha256.Size]byte
}

// FromBytes is the inverse of Bytes. An empty raw gives the zero hash.
func FromBytes(raw []byte) Hash {
	var hash Hash
	copy(hash.bytes[:], raw)
	return hash
}

// Parse parses a full hexadecimal hash of either format, and reports whether text is valid.
func Parse[Text string | []byte](text Text) (hash Hash, ok bool) {
	if len(text) != 2*sha1.Size && len(text) != 2*sha256.Size {
		return Hash{}, false
	}
	if _, err := hex.Decode(hash.bytes[:], []byte(text)); err != nil {
		return Hash{}, false
	}
	return hash, true
}

// Format returns the object format of h.
func (h Hash) Format() Format {
	if [sha256.Size - sha1.Size]byte(h.bytes[sha1.Size:]) == [sha256.Size - sha1.Size]byte{} {
		return SHA1
	}
	return SHA256
}

// Bytes returns the hash as git stores it.
func (h Hash) Bytes() []byte { return h.bytes[:h.Format().Size()] }

// String returns the hash in hex.
func (h Hash) String() string { return hex.EncodeToString(h.Bytes()) }

// IsZero reports whether h is the zero hash.
func (h Hash) IsZero() bool { return h == Hash{} }

// Bucket returns 32 uniformly distributed bits of h, for use as a hash table key.
func (h Hash) Bucket() uint32 { return binary.LittleEndian.Uint32(h.bytes[:]) }

// SortUnique sorts hashes in place and removes duplicates.
func SortUnique(hashes []Hash) []Hash {
	slices.SortFunc(hashes, func(a, b Hash) int { return bytes.Compare(a.bytes[:], b.bytes[:]) })
	return slices.Compact(hashes)
}
