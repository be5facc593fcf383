package repo

import "github.com/symhist/symhist/history/internal/git/oid"

// Hash is an object ID. It is comparable, and its zero value identifies no object.
type Hash = oid.Hash

// HashFromBytes is the inverse of Hash.Bytes. An empty raw gives the zero hash.
func HashFromBytes(raw []byte) Hash { return oid.FromBytes(raw) }

// ParseHash parses a full hexadecimal hash of either format, and reports whether text is valid.
func ParseHash(text string) (Hash, bool) { return oid.Parse(text) }

// The empty tree and the empty blob exist without being stored. Each has one hash per object format.
var (
	emptyTrees = computeHashes("tree 0\x00")
	emptyBlobs = computeHashes("blob 0\x00")
)

func computeHashes(object string) [2]Hash {
	return [...]Hash{oid.SHA1: oid.SHA1.Sum([]byte(object)), oid.SHA256: oid.SHA256.Sum([]byte(object))}
}

func isEmptyTree(hash Hash) bool { return hash == emptyTrees[hash.Format()] }
func isEmptyBlob(hash Hash) bool { return hash == emptyBlobs[hash.Format()] }
