package store

import (
	"slices"
	"sort"
)

// ReadPath returns the path with the given id.
func (ix *Index) ReadPath(id PathID) (string, error) {
	if err := ix.checkOpen(); err != nil {
		return "", err
	}
	if int(id) >= ix.pathCount {
		return "", newCorruptionError("path ID %d is out of range", id)
	}
	after := sort.Search(len(ix.segments), func(n int) bool { return ix.segments[n].firstPath > id })
	name, err := ix.segments[after-1].get(pathsTable, encodePathKey(id))
	return string(name), err
}

// ListPaths returns all paths, indexed by ID.
func (ix *Index) ListPaths() ([]string, error) {
	names := make([]string, 0, ix.pathCount)
	err := ix.forEachSegment(func(s *segment) error {
		values, err := s.readAll(pathsTable)
		if err != nil {
			return err
		}
		all := string(values) // one allocation, which the names share
		c := s.scan(pathsTable, nil)
		for c.next() && c.offset+c.length <= int64(len(all)) {
			names = append(names, all[c.offset:c.offset+c.length])
		}
		return c.err
	})
	if err != nil {
		return nil, err
	}
	if len(names) != ix.pathCount {
		return nil, newCorruptionError("found %d paths, expected %d", len(names), ix.pathCount)
	}
	return names, nil
}

// ListChanges returns the changes to path, in commit order.
func (ix *Index) ListChanges(path PathID) ([]Change, error) {
	var changes []Change
	err := ix.forEachSegment(func(s *segment) error {
		value, err := s.get(changesTable, encodePathKey(path))
		if err != nil {
			return err
		}
		minSize := s.info.HashSize + 2 // of a change other than a deletion: a commit, a length and a blob
		changes = slices.Grow(changes, len(value)/minSize)
		d := decoder{rest: value}
		for d.hasMore() {
			commit := CommitID(d.readUvarint())
			changes = append(changes, Change{Commit: commit, Blob: d.readBytes()})
		}
		return d.checkError("change")
	})
	if err != nil {
		return nil, err
	}
	return changes, nil
}
