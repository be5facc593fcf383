package store

import (
	"context"
	"encoding/binary"
	"slices"
)

// Batch is the next commits of a history, with all their changes.
type Batch struct {
	Commits    []Commit     // assigned the next IDs
	Paths      []string     // new paths only; assigned the next IDs
	Words      []string     // in any order; duplicates are allowed, the bytes 0 and 1 are not
	Files      []FileChange // sorted by commit ID, then by path ID
	Unreadable []UnreadableObject
}

// Commit is a node of the commit graph.
type Commit struct {
	Hash    []byte
	Parents []CommitID
	Date    int64
}

// FileChange is one commit's change to one file.
type FileChange struct {
	Change
	Path   PathID
	Counts []Count
}

// Count is the number of occurrences of a word on the lines that a change added and removed.
type Count struct {
	Word           uint32 // index in Batch.Words
	Added, Removed uint32
	NonCode        bool
}

// writeSections writes all sections in order. Commit and path IDs start at firstCommit and firstPath.
func (b *Batch) writeSections(ctx context.Context, w *segmentWriter, firstCommit CommitID, firstPath PathID) error {
	b.writeCommits(w)
	b.writeParents(w, firstCommit)
	b.writeUnreadable(w)
	if err := b.writeHashes(ctx, w, firstCommit); err != nil {
		return err
	}
	if err := b.writePaths(ctx, w, firstPath); err != nil {
		return err
	}
	if err := b.writeChanges(ctx, w); err != nil {
		return err
	}
	return b.writeWords(ctx, w)
}

func (b *Batch) writeCommits(w *segmentWriter) {
	w.beginSection(commitsSection)
	for _, c := range b.Commits {
		w.write(c.Hash)
		w.write(binary.BigEndian.AppendUint64(nil, uint64(c.Date)))
	}
}

func (b *Batch) writeParents(w *segmentWriter, first CommitID) {
	var records []byte
	for n, c := range b.Commits {
		id := first + CommitID(n)
		if len(c.Parents) == 1 && c.Parents[0] == id-1 {
			continue
		}
		records = binary.AppendUvarint(records, uint64(id))
		records = binary.AppendUvarint(records, uint64(len(c.Parents)))
		for _, parent := range c.Parents {
			records = binary.AppendUvarint(records, uint64(id-parent))
		}
	}
	w.beginSection(parentsSection)
	w.write(records)
}

func (b *Batch) writeUnreadable(w *segmentWriter) {
	w.beginSection(unreadableSection)
	for _, object := range b.Unreadable {
		w.write(appendBytes([]byte{object.Kind}, object.Hash))
	}
}

// sortKey packs two integers, and sorts by the major and then by the minor one.
// Sorting plain integers is much faster than sorting with a comparison function.
type sortKey uint64

func newSortKey(major, minor uint32) sortKey { return sortKey(major)<<32 | sortKey(minor) }
func (k sortKey) major() uint32              { return uint32(k >> 32) }
func (k sortKey) minor() uint32              { return uint32(k) }

func (b *Batch) writeHashes(ctx context.Context, w *segmentWriter, first CommitID) error {
	keys := make([]sortKey, len(b.Commits))
	for n, c := range b.Commits {
		hashPrefix := binary.BigEndian.Uint32(c.Hash)
		keys[n] = newSortKey(hashPrefix, uint32(first)+uint32(n))
	}
	slices.Sort(keys)
	hashes := w.beginTable(hashesTable)
	for _, key := range keys {
		hashes.add(binary.BigEndian.AppendUint64(nil, uint64(key)))
	}
	return hashes.finish(ctx)
}

func (b *Batch) writePaths(ctx context.Context, w *segmentWriter, first PathID) error {
	paths := w.beginTable(pathsTable)
	for n, name := range b.Paths {
		paths.add(encodePathKey(first+PathID(n)), []byte(name))
	}
	return paths.finish(ctx)
}

func (b *Batch) writeChanges(ctx context.Context, w *segmentWriter) error {
	byPath := make([]sortKey, len(b.Files))
	for n, file := range b.Files {
		byPath[n] = newSortKey(uint32(file.Path), uint32(n))
	}
	slices.Sort(byPath)
	changes := w.beginTable(changesTable)
	var value []byte
	for n, key := range byPath {
		file := &b.Files[key.minor()]
		value = binary.AppendUvarint(value, uint64(file.Commit))
		value = appendBytes(value, file.Blob)
		isLastOfPath := n+1 == len(byPath) || byPath[n+1].major() != key.major()
		if isLastOfPath {
			changes.add(encodePathKey(file.Path), value)
			value = value[:0]
		}
	}
	return changes.finish(ctx)
}
