package pack

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// A pack is a header, its objects, and a trailer: the checksum of all preceding bytes.
// Its index ends with a copy of that trailer, followed by its own.
const (
	packExtension  = ".pack"
	indexExtension = ".idx"
	packMagic      = "PACK"
	packHeaderSize = 12
)

var (
	errFault    = errors.New("file was truncated while in use, or its disk failed")
	errChanged  = errors.New("file was truncated or overwritten while in use")
	errMismatch = errors.New("file is truncated, or does not match its index")
)

// packFile is a mapped pack and its index.
type packFile struct {
	format            oid.Format
	basePath          string // its path without an extension
	packMap, indexMap mappedFile
	index             packIndex
	refs              refCount // one for each list that contains it

	// These copies detect that a file has changed while mapped.
	packTrailer, indexTrailer oid.Hash

	bytesRead atomic.Int64 // cumulative, from packMap

	verifyMu        sync.Mutex
	isIndexVerified bool
}

func openPack(basePath string, format oid.Format) (*packFile, error) {
	p := &packFile{basePath: basePath, format: format}
	if err := p.load(); err != nil {
		return nil, errors.Join(err, p.unmap())
	}
	p.refs.init()
	return p, nil
}

func (p *packFile) load() (err error) {
	p.indexMap, err = mapFile(p.basePath + indexExtension)
	if err != nil {
		return err
	}
	p.packMap, err = mapFile(p.basePath + packExtension)
	if err != nil {
		return err
	}
	return recoverFaults([]*packFile{p}, p.parse)
}

func (p *packFile) parse() (err error) {
	packData, indexData := p.packMap.data, p.indexMap.data
	p.index, err = parseIndex(indexData, p.format.Size())
	if err != nil {
		return p.newIndexCorruptionError(err)
	}
	if len(packData) < packHeaderSize+p.format.Size() || !bytes.HasPrefix(packData, []byte(packMagic)) {
		return p.newCorruptionError(errMismatch)
	}
	p.packTrailer = p.readTrailer(packData)
	p.indexTrailer = p.readTrailer(indexData)
	if p.packTrailer != p.readTrailer(p.trimTrailer(indexData)) {
		return p.newCorruptionError(errMismatch)
	}
	return nil
}

func (p *packFile) readTrailer(data []byte) oid.Hash {
	return oid.FromBytes(data[len(data)-p.format.Size():])
}
func (p *packFile) trimTrailer(data []byte) []byte { return data[:len(data)-p.format.Size()] }

func (p *packFile) unmap() error { return errors.Join(p.packMap.unmap(), p.indexMap.unmap()) }

// pageDropInterval is the number of bytes read from a pack between two releases of its mapped pages.
// Without that, all of a commit's large files would count toward the resident set at once.
const pageDropInterval = 8 << 20

// recordRead accounts for size bytes that have been read and will rarely be needed again.
func (p *packFile) recordRead(size int) {
	after := p.bytesRead.Add(int64(size))
	before := after - int64(size)
	if before/pageDropInterval != after/pageDropInterval {
		dropPages(p.packMap.data)
	}
}

func (p *packFile) newCorruptionError(cause error) error {
	return fmt.Errorf("corrupt pack %s: %w", p.packMap.path, cause)
}

func (p *packFile) newIndexCorruptionError(cause error) error {
	return fmt.Errorf("corrupt pack index %s: %w", p.indexMap.path, cause)
}

// checkTrailers detects, without a system call, a file that was truncated or overwritten while mapped.
// Truncation does not always cause a fault: the rest of the file's last page reads as zeros.
func (p *packFile) checkTrailers() error {
	if p.readTrailer(p.packMap.data) != p.packTrailer {
		return p.newCorruptionError(errChanged)
	}
	if p.readTrailer(p.indexMap.data) != p.indexTrailer {
		return p.newIndexCorruptionError(errChanged)
	}
	return nil
}

// isCurrent reports whether reopening the pack would yield the same content.
func (p *packFile) isCurrent() bool {
	areFilesCurrent := p.packMap.isCurrent() && p.indexMap.isCurrent()
	return areFilesCurrent && recoverFaults([]*packFile{p}, p.checkTrailers) == nil
}

// verifyIndex verifies the checksum of the whole index, unless that has already succeeded.
func (p *packFile) verifyIndex() error {
	p.verifyMu.Lock()
	defer p.verifyMu.Unlock()
	if !p.isIndexVerified && p.format.Sum(p.trimTrailer(p.indexMap.data)) != p.indexTrailer {
		return p.newIndexCorruptionError(errors.New("checksum mismatch"))
	}
	p.isIndexVerified = true
	return nil
}

func (p *packFile) locate(hash oid.Hash) (loc location, found bool, err error) {
	n, found := p.index.find(hash.Bytes())
	if !found {
		return location{}, false, nil
	}
	if err := p.checkTrailers(); err != nil {
		return location{}, false, err
	}
	loc = location{pack: p, offset: p.index.getOffset(n)}
	if loc.offset < packHeaderSize || loc.offset >= int64(len(p.trimTrailer(p.packMap.data))) {
		return location{}, false, loc.newCorruptionError(errors.New("offset is out of range"))
	}
	loc.crc, loc.hasCRC = p.index.getCRC(n)
	return loc, true, nil
}
