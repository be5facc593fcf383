package pack

import (
	"compress/zlib"
	"errors"
	"io"
	"os"
)

// stream inflates an object from its file incrementally, and enforces its declared size.
type stream struct {
	inflated  io.ReadCloser
	file      *os.File
	remaining int64             // in bytes
	wrapError func(error) error // adds the file name to an error
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.inflated.Read(p)
	s.remaining -= int64(n)
	isAtEnd := errors.Is(err, io.EOF)
	switch {
	case s.remaining < 0, isAtEnd && s.remaining > 0:
		return 0, s.wrapError(errors.New("data does not match the declared size"))
	case err != nil && !isAtEnd:
		return n, s.wrapError(err)
	}
	return n, err
}

func (s *stream) Close() error {
	_ = s.inflated.Close() // it can only repeat the last error of Read
	return s.file.Close()
}

// newStreamedContent returns a packed object that is read from the pack file, not through its mapping.
// Its reader therefore cannot fault, and outlives the mapping if git repacks concurrently.
func newStreamedContent(e entry) *content {
	open := func() (io.ReadCloser, error) {
		file, err := os.Open(e.loc.pack.packMap.path)
		if err != nil {
			return nil, err
		}
		inflated, err := openZlibReader(file, &e)
		if err != nil {
			return nil, errors.Join(e.loc.newCorruptionError(err), file.Close())
		}
		return &stream{inflated: inflated, file: file, remaining: e.size, wrapError: e.loc.newCorruptionError}, nil
	}
	return &content{kind: e.kind, size: e.size, stream: open}
}

func openZlibReader(file *os.File, e *entry) (io.ReadCloser, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !e.loc.pack.packMap.isSameFile(info) {
		return nil, errChanged
	}
	start := e.loc.offset + int64(e.headerSize)
	return zlib.NewReader(io.NewSectionReader(file, start, info.Size()-start))
}
