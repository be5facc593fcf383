package filehistory

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
)

// As in git, the similarity of two files is based on the bytes of their common lines, in any order.
const (
	// minRenameSimilarity is the fraction of the longer file that a rename must preserve.
	minRenameSimilarity = 0.5
	// maxChunkBytes is the length at which a line is split, so that an edit affects only part of it.
	maxChunkBytes = 64
)

// normalizer returns the part of line that is compared.
type normalizer func(line []byte) []byte

func keepLine(line []byte) []byte { return line }
func trimLine(line []byte) []byte { return bytes.TrimSpace(line) }

// fingerprint maps the hash of each distinct line chunk of a file to its total size in bytes.
type fingerprint struct {
	bytesByChunk map[uint64]int
	size         int
}

// computeFingerprint treats an unreadable file as empty.
func computeFingerprint(cache *filecache.Cache, version snapshot.Version, normalize normalizer) (fingerprint, error) {
	buffer := snapshot.AcquireBuffer()
	defer buffer.Release()
	file, err := cache.ReadFileBuffered(version, buffer)
	if file == nil {
		return fingerprint{}, err
	}
	c := fingerprint{bytesByChunk: map[uint64]int{}}
	for line := range bytes.Lines(bytes.ReplaceAll(file.Text, []byte("\r\n"), []byte("\n"))) {
		for chunk := range slices.Chunk(normalize(line), maxChunkBytes) {
			c.bytesByChunk[xxhash.Sum64(chunk)] += len(chunk)
			c.size += len(chunk)
		}
	}
	return c, nil
}

func (c fingerprint) computeSimilarity(other fingerprint) float64 {
	shared := 0
	for chunk, size := range other.bytesByChunk {
		shared += min(size, c.bytesByChunk[chunk])
	}
	return float64(shared) / float64(max(c.size, other.size, 1))
}

// findRenameSource returns the deleted file most similar to file. Its blob is zero if none is similar enough.
func (f Follower) findRenameSource(
	ctx context.Context, file Revision, parent index.CommitID, normalizers []normalizer,
) (Revision, error) {
	deleted, err := f.listDeletedFiles(ctx, file, parent)
	if err != nil || len(deleted) == 0 {
		return Revision{}, err
	}
	if deleted[0].Blob == file.Version.Blob {
		return f.FindRevision(deleted[0].Path, parent)
	}
	for _, normalize := range normalizers {
		similarities, err := f.computeSimilarities(ctx, file.Version, deleted, normalize)
		if err != nil {
			return Revision{}, err
		}
		if best := slices.Max(similarities); best >= minRenameSimilarity {
			return f.FindRevision(deleted[slices.Index(similarities, best)].Path, parent)
		}
	}
	return Revision{}, nil
}

func (f Follower) computeSimilarities(
	ctx context.Context, file snapshot.Version, others []snapshot.Version, normalize normalizer,
) ([]float64, error) {
	own, err := computeFingerprint(f.Cache, file, normalize)
	if err != nil {
		return nil, err
	}
	similarities := make([]float64, len(others))
	return similarities, parallel.ForEach(ctx, len(others), func(n int) error {
		other, err := computeFingerprint(f.Cache, others[n], normalize)
		similarities[n] = own.computeSimilarity(other)
		return err
	})
}

// listDeletedFiles returns the files that file.Commit deleted: first those with the same content as file, and then
// those with the same base name.
func (f Follower) listDeletedFiles(ctx context.Context, file Revision,
	parent index.CommitID) ([]snapshot.Version, error) {
	isFile := func(path string) bool { return !snapshot.IsDirectory(path) }
	changes, err := f.View.DiffCommits(ctx, parent, file.Commit, isFile)
	if err != nil {
		return nil, err
	}
	var deleted []snapshot.Version
	for _, change := range changes {
		if before, after := snapshot.GetVersions(change); after.Blob.IsZero() {
			deleted = append(deleted, before)
		}
	}
	hasContent := func(v snapshot.Version) bool { return v.Blob == file.Version.Blob }
	hasName := func(v snapshot.Version) bool { return path.Base(v.Path) == path.Base(file.Version.Path) }
	slices.SortStableFunc(deleted, func(a, b snapshot.Version) int {
		return cmp.Or(compareTrueFirst(hasContent(a), hasContent(b)), compareTrueFirst(hasName(a), hasName(b)))
	})
	return deleted, nil
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
