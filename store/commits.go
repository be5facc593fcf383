package store

import (
	"bytes"
	"encoding/binary"
	"sort"
)

// FindCommit returns the ID of the commit with the given hash.
func (ix *Index) FindCommit(hash []byte) (id CommitID, found bool, err error) {
	if err := ix.checkOpen(); err != nil {
		return 0, false, err
	}
	prefix := hash[:min(hashPrefixSize, len(hash))]
	for _, s := range ix.segments {
		c := s.scan(hashesTable, prefix)
		for c.next() {
			candidate := CommitID(binary.BigEndian.Uint32(c.key[hashPrefixSize:]))
			fullHash, _, err := ix.ReadCommit(candidate)
			if err != nil {
				return 0, false, err
			}
			if bytes.Equal(fullHash, hash) {
				return candidate, true, nil
			}
		}
		if c.err != nil {
			return 0, false, c.err
		}
	}
	return 0, false, nil
}

// ReadCommit returns the hash and date of commit id. The caller must not modify the hash.
func (ix *Index) ReadCommit(id CommitID) (hash []byte, date int64, err error) {
	if err := ix.checkOpen(); err != nil {
		return nil, 0, err
	}
	if int(id) >= ix.commitCount {
		return nil, 0, newCorruptionError("commit ID %d is out of range", id)
	}
	after := sort.Search(len(ix.segments), func(n int) bool { return ix.segments[n].firstCommit > id })
	s := ix.segments[after-1]
	hashSize := s.info.HashSize
	recordSize := int64(hashSize + dateSize)
	record, err := s.read(commitsSection, int64(id-s.firstCommit)*recordSize, recordSize)
	if err != nil {
		return nil, 0, err
	}
	return record[:hashSize:hashSize], int64(binary.BigEndian.Uint64(record[hashSize:])), nil
}

// ForEachParentList calls visit, in order, for every commit except those whose only parent is the
// preceding commit. visit must not retain parents.
func (ix *Index) ForEachParentList(visit func(id CommitID, parents []CommitID)) error {
	var parents []CommitID
	return ix.forEachRecord(parentsSection, "parent list", func(d *decoder) {
		id := d.readUvarint()
		parents = parents[:0]
		for count := d.readUvarint(); count > 0 && !d.failed; count-- {
			distance := d.readUvarint()
			if distance == 0 || distance > id {
				d.fail()
			}
			parents = append(parents, CommitID(id-distance))
		}
		if id >= uint64(ix.commitCount) {
			d.fail()
		}
		if !d.failed {
			visit(CommitID(id), parents)
		}
	})
}

// ListUnreadableObjects returns the unreadable objects of every batch.
func (ix *Index) ListUnreadableObjects() (objects []UnreadableObject, err error) {
	err = ix.forEachRecord(unreadableSection, "unreadable object record", func(d *decoder) {
		kind := d.readByte()
		objects = append(objects, UnreadableObject{Kind: kind, Hash: d.readBytes()})
	})
	return objects, err
}

// forEachRecord calls decode until it has consumed sectionID in every segment. recordName is for error messages.
func (ix *Index) forEachRecord(sectionID section, recordName string, decode func(*decoder)) error {
	return ix.forEachSegment(func(s *segment) error {
		data, err := s.readAll(sectionID)
		if err != nil {
			return err
		}
		d := decoder{rest: data}
		for d.hasMore() {
			decode(&d)
		}
		return d.checkError(recordName)
	})
}
