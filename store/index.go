package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
)

// Index is an immutable view of an index as of when it was opened. It is safe for concurrent use.
// Any read may fail with ErrCorrupt; none returns a wrong result instead.
type Index struct {
	dir                    string
	current                []byte // the content of CURRENT
	segments               []*segment
	commitCount, pathCount int
	isClosed               bool
	// mustReopen is set when a file's mapping has failed although the file is not corrupt.
	mustReopen atomic.Bool
}

// Open opens the index in dir, if it was built with the same fingerprint.
// It never waits for a writer, and never modifies dir.
func Open(dir, fingerprint string) (*Index, error) {
	for {
		c, current, err := readCatalog(dir)
		if err != nil {
			return nil, err
		}
		ix := &Index{dir: dir}
		err = ix.load(c, current, fingerprint)
		if err == nil {
			return ix, nil
		}
		if errors.Is(err, ErrOutdated) || ix.IsCurrent() {
			return nil, err
		}
		// A writer has just replaced the segment that failed.
	}
}

// load opens the segments of c, which was parsed from current. It opens all or none.
func (ix *Index) load(c catalog, current []byte, fingerprint string) error {
	if c.Fingerprint != fingerprint {
		return &FingerprintError{Stored: c.Fingerprint}
	}
	ix.current = current
	for _, info := range c.Segments {
		s, err := openSegment(ix, info)
		if err != nil {
			return errors.Join(err, ix.truncateSegments(0))
		}
		ix.addSegment(s)
	}
	return nil
}

func (ix *Index) addSegment(s *segment) {
	s.firstCommit = CommitID(ix.commitCount)
	s.firstPath = PathID(ix.pathCount)
	ix.segments = append(ix.segments, s)
	ix.commitCount += s.info.Commits
	ix.pathCount += s.info.Paths
}

// truncateSegments closes and removes the segments from index n on.
func (ix *Index) truncateSegments(n int) (err error) {
	for _, s := range ix.segments[n:] {
		ix.commitCount -= s.info.Commits
		ix.pathCount -= s.info.Paths
		err = errors.Join(err, s.close())
	}
	ix.segments = ix.segments[:n]
	return err
}

// Close allows a writer to delete the segments that it has replaced. No read may be in progress; later ones fail.
func (ix *Index) Close() error {
	ix.isClosed = true
	return ix.truncateSegments(0)
}

// checkOpen prevents a closed index from being mistaken for an empty one.
func (ix *Index) checkOpen() error {
	if ix.isClosed {
		return fmt.Errorf("the index in %s: %w", ix.dir, fs.ErrClosed)
	}
	return nil
}

// IsCurrent reports whether reopening the index is certain to yield the same content:
// no writer has changed it since it was opened, and its files are still readable.
func (ix *Index) IsCurrent() bool {
	current, err := readCurrent(ix.dir)
	return err == nil && bytes.Equal(current, ix.current) && !ix.mustReopen.Load()
}

// Size is the size of an index.
type Size struct {
	Commits, Paths, Segments int
	Bytes                    int64
}

// Size returns the counts and the disk usage of the index.
func (ix *Index) Size() Size {
	size := Size{Commits: ix.commitCount, Paths: ix.pathCount, Segments: len(ix.segments)}
	for _, s := range ix.segments {
		size.Bytes += s.info.sumSizes()
	}
	return size
}

// Verify reads every page and checks its checksum.
func (ix *Index) Verify() error {
	return ix.forEachSegment(func(s *segment) error {
		for sectionID := range section(sectionCount) {
			if err := s.forEachPage(sectionID, func([]byte) error { return nil }); err != nil {
				return err
			}
		}
		return nil
	})
}

// forEachSegment calls visit for each segment, oldest first, until it fails.
func (ix *Index) forEachSegment(visit func(*segment) error) error {
	if err := ix.checkOpen(); err != nil {
		return err
	}
	for _, s := range ix.segments {
		if err := visit(s); err != nil {
			return err
		}
	}
	return nil
}
