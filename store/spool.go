package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

const (
	// spoolMemory is the number of bytes that a spool buffers before it spills to its file.
	spoolMemory = 1 << 20
	// spoolHeader starts that file, and proves its ownership. There is no format 0.
	spoolHeader = headerPrefix + "0\n"
)

// Spool stores bytes that are written once and then read once, in bounded memory.
//
// Its file is in the index directory, and is unlinked immediately where the system allows that. It has the name
// and header of a temporary CURRENT, so that the next writer deletes it if a crash leaves it behind.
type Spool struct {
	dir       string
	file      *os.File // nil until the bytes outgrow memory
	fileBytes int64
	buffer    []byte // the bytes that follow those in file
}

// NewSpool returns an empty spool, which the caller must close.
func (w *Writer) NewSpool() *Spool { return &Spool{dir: w.index.dir} }

// Write appends bytes.
func (s *Spool) Write(data []byte) (int, error) {
	if len(s.buffer) >= spoolMemory {
		if err := s.flush(); err != nil {
			return 0, err
		}
	}
	s.buffer = append(s.buffer, data...)
	return len(data), nil
}

func (s *Spool) flush() error {
	if s.file == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.buffer); err != nil {
		return err
	}
	s.fileBytes += int64(len(s.buffer))
	s.buffer = s.buffer[:0]
	return nil
}

func (s *Spool) create() error {
	path := filepath.Join(s.dir, generateName(tempPrefix))
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, filePermissions)
	if err != nil {
		return err
	}
	s.file = file
	_ = os.Remove(path) // Windows refuses, so Close tries again
	_, err = file.WriteString(spoolHeader)
	return err
}

func (s *Spool) size() int64 { return s.fileBytes + int64(len(s.buffer)) }

// Reader returns a reader of all written bytes. Write must not be called afterward.
func (s *Spool) Reader() io.Reader {
	buffered := bytes.NewReader(s.buffer)
	if s.file == nil {
		return buffered
	}
	return io.MultiReader(io.NewSectionReader(s.file, int64(len(spoolHeader)), s.fileBytes), buffered)
}

// Close discards the bytes, and leaves the spool empty.
func (s *Spool) Close() error {
	file := s.file
	*s = Spool{dir: s.dir}
	if file == nil {
		return nil
	}
	closeErr := file.Close()
	if err := os.Remove(file.Name()); !isNotExist(err) {
		return errors.Join(closeErr, err)
	}
	return closeErr
}
