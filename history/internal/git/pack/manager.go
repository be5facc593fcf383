package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// maxMtimeGranularity is the coarsest timestamp resolution of any file system (FAT).
// Two changes within that interval can leave a directory with the same modification time.
const maxMtimeGranularity = 2 * time.Second

// packManager keeps the pack list in sync with the disk. Readers never block on it.
type packManager struct {
	format   oid.Format
	packDirs []string
	current  atomic.Pointer[packList] // nil once closed

	mu       sync.Mutex  // held to replace current
	dirTimes []time.Time // modification times of packDirs when current was built; nil if too recent to rely on
}

func newPackManager(objectDirs []string, format oid.Format) (*packManager, error) {
	m := &packManager{format: format}
	for _, dir := range objectDirs {
		m.packDirs = append(m.packDirs, filepath.Join(dir, "pack"))
	}
	m.current.Store(newPackList(nil, nil))
	return m, m.rescan()
}

// withPacks calls read with the current packs, which stay mapped until it returns.
// Every read of a mapped pack goes through it, so that a memory fault cannot crash the process.
func (m *packManager) withPacks(read func(*packList) error) error {
	list := m.current.Load()
	for list != nil && !list.refs.tryAcquire() { // it has just been replaced
		list = m.current.Load()
	}
	if list == nil {
		return ErrClosed
	}
	defer func() { _ = list.release() }() // a failure to unmap does not invalidate the read
	return recoverFaults(list.packs, func() error { return read(list) })
}

func (m *packManager) isClosed() bool { return m.current.Load() == nil }

func (m *packManager) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := m.current.Swap(nil); last != nil {
		return last.release()
	}
	return nil
}

// rescanIfChanged calls rescan if a pack directory may have been modified.
func (m *packManager) rescanIfChanged() error {
	times, err := readModTimes(m.packDirs)
	if err != nil {
		return err
	}
	m.mu.Lock()
	unchanged := slices.EqualFunc(times, m.dirTimes, time.Time.Equal)
	m.mu.Unlock()
	if unchanged {
		return nil
	}
	return m.rescan()
}

// rescan opens new and changed packs, and releases those that git has deleted.
func (m *packManager) rescan() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.current.Load()
	if old == nil {
		return ErrClosed
	}
	times, err := readModTimes(m.packDirs)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(times, isTooRecent) {
		times = nil
	}
	basePaths, err := listPacks(m.packDirs)
	if err != nil {
		return err
	}
	m.dirTimes = times
	m.current.Store(old.reload(basePaths, m.format))
	return old.release()
}

func isTooRecent(modTime time.Time) bool { return time.Since(modTime).Abs() < maxMtimeGranularity }

// readModTimes returns the modification time of each of dirs, or the zero time for one that does not exist.
func readModTimes(dirs []string) ([]time.Time, error) {
	times := make([]time.Time, len(dirs))
	for n, dir := range dirs {
		info, err := os.Stat(dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("listing packs: %w", err)
		}
		times[n] = info.ModTime()
	}
	return times, nil
}

// listPacks returns the path, without an extension, of each pack that has an index.
func listPacks(dirs []string) ([]string, error) {
	var basePaths []string
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("listing packs: %w", err)
		}
		for _, entry := range entries {
			name, isIndex := strings.CutSuffix(entry.Name(), indexExtension)
			isTemporary := strings.HasPrefix(name, ".") // as in .tmp-123-pack-abc.idx
			if isIndex && !isTemporary {
				basePaths = append(basePaths, filepath.Join(dir, name))
			}
		}
	}
	return basePaths, nil
}
