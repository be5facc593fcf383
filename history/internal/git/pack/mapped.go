package pack

import (
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// mappedFile is a memory-mapped file. It keeps no file descriptor open.
type mappedFile struct {
	path string
	info fs.FileInfo // as it was when it was mapped
	data mmap.MMap
}

func mapFile(path string) (mappedFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return mappedFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return mappedFile{}, err
	}
	if info.Size() == 0 { // an empty file cannot be mapped
		return mappedFile{path: path, info: info}, nil
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return mappedFile{}, fmt.Errorf("mapping %s: %w", path, err)
	}
	return mappedFile{path: path, info: info, data: data}, nil
}

func (m *mappedFile) unmap() error {
	if m.data == nil {
		return nil
	}
	if err := m.data.Unmap(); err != nil {
		return fmt.Errorf("unmapping %s: %w", m.path, err)
	}
	return nil
}

// isCurrent reports whether m.path is known to still refer to the mapped file, unmodified.
func (m *mappedFile) isCurrent() bool {
	info, err := os.Stat(m.path)
	return err == nil && m.isSameFile(info)
}

func (m *mappedFile) isSameFile(other fs.FileInfo) bool {
	isUnchanged := other.Size() == m.info.Size() && other.ModTime().Equal(m.info.ModTime())
	return isUnchanged && os.SameFile(other, m.info)
}

func (m *mappedFile) containsAddress(address uintptr) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(m.data)))
	return start <= address && address < start+uintptr(len(m.data))
}

// recoverFaults calls read, and converts a memory fault in a mapping of packs to an error that names the file.
//
// When a file is truncated or its disk fails, accessing its mapping raises SIGBUS, which by
// default terminates the process. Any other panic is a bug, and is propagated.
func recoverFaults(packs []*packFile, read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = convertFault(packs, cause)
		}
	}()
	return read()
}

func convertFault(packs []*packFile, cause any) error {
	fault, isFault := cause.(interface{ Addr() uintptr })
	if !isFault {
		panic(cause)
	}
	for _, p := range packs {
		if p.packMap.containsAddress(fault.Addr()) {
			return p.newCorruptionError(errFault)
		}
		if p.indexMap.containsAddress(fault.Addr()) {
			return p.newIndexCorruptionError(errFault)
		}
	}
	panic(cause)
}
