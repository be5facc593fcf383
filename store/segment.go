package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// maxCachedPages limits a segment's page cache to 8 MiB. It affects only how often a page is reread.
const maxCachedPages = 1024

// segment is an open segment.
type segment struct {
	info        segmentInfo
	dir         string
	firstCommit CommitID
	firstPath   PathID

	db          *database
	lock        *flock.Flock
	groups      [sectionCount]func() ([]group, error) // of each table
	mustReopen  *atomic.Bool                          // shared with its Index
	cacheMu     sync.Mutex
	cachedPages map[pageID][]byte
	cacheLimit  int // in pages
}

type pageID struct {
	sectionID section
	number    uint32
}

// newSegmentLock returns the lock that a segment's readers take shared, and its deleter takes exclusively.
func newSegmentLock(segmentDir string) *flock.Flock {
	return flock.New(filepath.Join(segmentDir, manifestFile), flock.SetFlag(os.O_RDONLY))
}

func openSegment(ix *Index, info segmentInfo) (*segment, error) {
	dir := filepath.Join(ix.dir, info.Name)
	lock := newSegmentLock(dir)
	s := &segment{info: info, dir: dir, lock: lock, mustReopen: &ix.mustReopen, cacheLimit: maxCachedPages}
	locked, err := s.lock.TryRLock()
	switch {
	case isNotExist(err):
		return nil, newCorruptionError("%s is missing", info.Name)
	case err != nil:
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	case !locked:
		return nil, fmt.Errorf("another process has locked %s", s.lock.Path())
	}
	if err := s.openFiles(); err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	for _, table := range allTables {
		s.groups[table] = sync.OnceValues(func() ([]group, error) { return s.readGroups(table) })
	}
	return s, nil
}

func (s *segment) openFiles() (err error) {
	if err := verifyFiles(s.dir, s.info.Files); err != nil {
		return err
	}
	if err := s.checkExternalFiles(); err != nil {
		return err
	}
	s.db, err = openDatabase(s.dir, s.info.listFileNames())
	if err != nil {
		return s.classifyError(err)
	}
	return nil
}

// checkExternalFiles fails if opening the segment could make badger delete an external file.
func (s *segment) checkExternalFiles() error {
	files, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	owned := s.info.listFileNames()
	for _, file := range files {
		if mayBeDeletedOnOpen(file.Name()) && !slices.Contains(owned, file.Name()) {
			return newExternalFileError(s.dir, file.Name())
		}
	}
	return nil
}

// classifyError returns ErrCorrupt if the segment's files fail verification, and otherwise wraps cause.
func (s *segment) classifyError(cause error) error {
	return cmp.Or(verifyFiles(s.dir, s.info.Files), fmt.Errorf("reading %s: %w", s.dir, cause))
}

// remap releases the mapped pages that have been read. Badger does not expose its mappings,
// so the files must be reopened. No other read may be in progress.
func (s *segment) remap() error {
	old := s.db
	if err := s.openFiles(); err != nil {
		s.db = old
		return err
	}
	return old.close()
}

func (s *segment) close() error { return errors.Join(s.db.close(), s.lock.Close()) }

// getPage returns a page through the cache. The caller must not modify it.
func (s *segment) getPage(sectionID section, number uint32) ([]byte, error) {
	id := pageID{sectionID: sectionID, number: number}
	s.cacheMu.Lock()
	page := s.cachedPages[id]
	s.cacheMu.Unlock()
	if page != nil {
		return page, nil
	}
	page, err := s.readPage(sectionID, number)
	if err != nil {
		return nil, err
	}
	s.cacheMu.Lock()
	defer s.cacheMu.Unlock()
	if s.cachedPages == nil || len(s.cachedPages) >= s.cacheLimit {
		s.cachedPages = map[pageID][]byte{}
	}
	s.cachedPages[id] = page
	return page, nil
}

func (s *segment) readPage(sectionID section, number uint32) ([]byte, error) {
	key := encodePageKey(sectionID, number)
	value, err := s.db.get(key)
	if errors.Is(err, errFault) {
		err = s.classifyError(err)
		if !errors.Is(err, ErrCorrupt) {
			s.mustReopen.Store(true) // the files may be intact, but their mappings are not
		}
		return nil, err
	}
	length := min(pageSize, s.info.Sections[sectionID]-int64(number)*pageSize)
	page, isValid := decodePage(s.info.Name, key, value, int(length))
	if err != nil || !isValid {
		return nil, newCorruptionError("%s: page %d of section %d cannot be read", s.info.Name, number, sectionID)
	}
	return page, nil
}

// read returns length bytes at offset in a section. The caller must not modify them.
func (s *segment) read(sectionID section, offset, length int64) ([]byte, error) {
	end := offset + length
	if offset < 0 || length < 0 || end > s.info.Sections[sectionID] {
		return nil, newCorruptionError("%s: a value lies outside section %d", s.info.Name, sectionID)
	}
	var data []byte
	for position := offset; position < end; {
		page, err := s.getPage(sectionID, uint32(position/pageSize))
		if err != nil {
			return nil, err
		}
		part := page[position%pageSize:]
		part = part[:min(int64(len(part)), end-position)]
		if int64(len(part)) == length { // the range lies within one page, so no copy is needed
			return part, nil
		}
		if data == nil {
			data = make([]byte, 0, length)
		}
		data = append(data, part...)
		position += int64(len(part))
	}
	return data, nil
}

func (s *segment) readAll(sectionID section) ([]byte, error) {
	return s.read(sectionID, 0, s.info.Sections[sectionID])
}

// forEachPage calls visit with each page of a section, bypassing the cache.
func (s *segment) forEachPage(sectionID section, visit func([]byte) error) error {
	for number := uint32(0); int64(number)*pageSize < s.info.Sections[sectionID]; number++ {
		page, err := s.readPage(sectionID, number)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
	}
	return nil
}
