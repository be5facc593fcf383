package filecache

import (
	"hash/maphash"
	"slices"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// The index lists the files that contain a word. Unindexed files must be read, and the resolver looks up many words in
// succession. So each unindexed file is read once to build a Bloom filter of its words, and a lookup reads only the
// files whose filter matches. Both methods return the same list.

// FindFilesWithWord lists the sorted paths that may have definitions, and contain word in any role or are unreadable.
func (f *Files) FindFilesWithWord(word string) ([]string, error) {
	paths, err := f.findFilesWithWord(word)
	return paths, f.RecordError(err)
}

func (f *Files) findFilesWithWord(word string) ([]string, error) {
	indexed, isIndexed, err := f.Catalog.FindCommittedPaths(index.NewLookup(querylang.NewLiteralSymbols(word), true))
	if err != nil {
		return nil, err
	}
	listFilesToScan := f.getAll
	if isIndexed {
		listFilesToScan = f.getUnindexed
	}
	versions, err := listFilesToScan()
	if err != nil {
		return nil, err
	}
	found, err := f.scanFiles(versions, word)
	uncommitted := f.Catalog.Snapshot.Uncommitted
	for _, path := range indexed {
		isDeleted := uncommitted != nil && uncommitted[path].IsZero()
		_, isScanned := searchPath(versions, path)
		if MayHaveDefinitions(path) && !isDeleted && !isScanned {
			found = append(found, path)
		}
	}
	slices.Sort(found)
	return found, err
}

// listUnindexed lists the files that differ from the snapshot's commit, sorted by path.
func (f *Files) listUnindexed() ([]snapshot.Version, error) {
	snap := f.Catalog.Snapshot
	if snap.Uncommitted == nil {
		return nil, nil
	}
	sinceCommit := snapshot.Range{From: snap.Treeish, Uncommitted: snap.Uncommitted}
	changes, err := f.Cache.ListChanges(f.ctx, sinceCommit, MayHaveDefinitions)
	var versions []snapshot.Version
	for _, change := range changes {
		if _, after := snapshot.GetVersions(change); !after.Blob.IsZero() {
			versions = append(versions, after)
		}
	}
	return versions, err
}

// filesPerChunk is the number of files that a worker claims at a time.
const filesPerChunk = 16

// scanFiles returns the paths of the versions that contain word.
func (f *Files) scanFiles(versions []snapshot.Version, word string) ([]string, error) {
	hasWord := make([]bool, len(versions))
	err := parallel.ForEachChunked(f.ctx, len(versions), filesPerChunk, func(n int) (err error) {
		hasWord[n], err = f.Cache.containsWord(versions[n], word)
		return err
	})
	var paths []string
	for n, version := range versions {
		if hasWord[n] {
			paths = append(paths, version.Path)
		}
	}
	return paths, err
}

func (c *Cache) containsWord(version snapshot.Version, word string) (bool, error) {
	filter, err := c.getBloomFilter(version)
	if err != nil || !filter.mayContain([]byte(word)) {
		return false, err
	}
	buffer := snapshot.AcquireBuffer()
	defer buffer.Release()
	text, err := c.ReadFileBuffered(version, buffer)
	return text == nil || len(querylang.NewLiteralSymbols(word).Find(text)) > 0, err
}

// bloomFilter has two bits set for each word of a file. An empty filter matches no word.
type bloomFilter []uint8

// textBytesPerFilterByte yields about 20 bits per distinct word of source code, so false positives are rare.
const textBytesPerFilterByte = 16

// matchAllFilter is the Bloom filter of an unreadable file.
var matchAllFilter = bloomFilter{0xff}

var bloomSeed = maphash.MakeSeed()

// getBloomFilter returns the filter of version. Filters are never evicted, since every lookup tests all of them.
func (c *Cache) getBloomFilter(version snapshot.Version) (bloomFilter, error) {
	return c.bloomFilters.GetUnsized(version, func() (bloomFilter, error) {
		if !MayHaveDefinitions(version.Path) {
			return nil, nil
		}
		buffer := snapshot.AcquireBuffer()
		defer buffer.Release()
		text, err := c.ReadFileBuffered(version, buffer)
		if text == nil {
			return matchAllFilter, err
		}
		filter := make(bloomFilter, 1+len(text.Text)/textBytesPerFilterByte)
		for start, end := range text.Lang.Words(text.Text, 0, len(text.Text)) {
			for _, bit := range filter.computeBitIndexes(lex.ToUTF8(text.Text[start:end])) {
				filter[bit/8] |= 1 << (bit % 8)
			}
		}
		return filter, nil
	})
}

func (s bloomFilter) computeBitIndexes(word []byte) [2]uint32 {
	hash, bitCount := maphash.Bytes(bloomSeed, word), uint32(8*len(s))
	return [2]uint32{uint32(hash) % bitCount, uint32(hash>>32) % bitCount}
}

func (s bloomFilter) mayContain(word []byte) bool {
	if len(s) == 0 {
		return false
	}
	for _, bit := range s.computeBitIndexes(word) {
		if s[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
