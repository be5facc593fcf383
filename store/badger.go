package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/edsrzf/mmap-go"
	"google.golang.org/protobuf/proto"
)

// This file contains all of the package's use of badger.
//
// A segment is read as a read-only badger.DB. It is not written as one, because a DB writes
// through a memory mapping, where a full disk crashes the process. The keys arrive sorted,
// so badger's table builder creates the table files, and a manifest lists them.

const (
	manifestFile   = badger.ManifestFilename
	tableExtension = ".sst"
	// manifestMagic ends with the version of badger's format.
	manifestMagic = "Bdgr\x00\x00\x00\x08"
	// bottomLevel is the LSM level of tables that do not overlap and need no compaction.
	bottomLevel = 6
	// keyVersion is the version of every key, since none is written twice.
	keyVersion = 1
)

// errFault reports that a table file's mapping is unreadable or has changed.
var errFault = errors.New("a file was truncated or replaced while in use, or its disk failed")

// database is a segment's keys and values.
type database struct {
	db     *badger.DB
	guards []tableGuard
}

// openDatabase opens a segment directory. The caller has verified the file checksums, since badger crashes on
// corruption in what it reads on open, and that dir contains nothing that badger would delete.
func openDatabase(dir string, files []string) (*database, error) {
	db, err := badger.Open(badger.DefaultOptions(dir).
		WithReadOnly(true).
		WithBypassLockGuard(true).
		WithLogger(nil).
		WithMetricsEnabled(false).
		WithDetectConflicts(false).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithChecksumVerificationMode(options.OnBlockRead))
	if err != nil {
		return nil, err
	}
	d := &database{db: db}
	for _, name := range files {
		if !isTableFileName(name) {
			continue
		}
		if err := d.addGuard(filepath.Join(dir, name)); err != nil {
			return nil, errors.Join(err, d.close())
		}
	}
	return d, nil
}

// mayBeDeletedOnOpen reports whether badger may delete the file name from a directory that it
// opens. It removes unreferenced tables and logs even in read-only mode.
func mayBeDeletedOnOpen(name string) bool {
	extension := filepath.Ext(name)
	return extension == tableExtension || extension == ".mem" || extension == ".vlog"
}

func (d *database) close() error {
	err := d.db.Close()
	for _, guard := range d.guards {
		err = errors.Join(err, guard.file.Unmap())
	}
	return err
}

// get returns a copy of the value of key. It makes no system call, so
// any error other than errFault means that a file is corrupt.
func (d *database) get(key []byte) (value []byte, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer recoverPanic(&err)
	for _, guard := range d.guards {
		if !bytes.Equal(guard.header, guard.originalHeader) {
			return nil, errFault
		}
	}
	transaction := d.db.NewTransaction(false)
	defer transaction.Discard()
	item, err := transaction.Get(key)
	if err != nil {
		return nil, err
	}
	return item.ValueCopy(nil)
}

// recoverPanic is deferred around reads of a mapped table file. They fault
// if the file has been truncated, and badger panics on a corrupt block.
func recoverPanic(err *error) {
	switch cause := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }:
		*err = errFault
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

// tableGuard detects that the header of a table file's block index has been overwritten.
// Badger reads that header for each key, and if it finds zeros it calls log.Fatal, which cannot be recovered.
type tableGuard struct {
	file           mmap.MMap
	header         []byte // within file
	originalHeader []byte
}

func (d *database) addGuard(path string) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	d.guards = append(d.guards, tableGuard{file: mapped})
	guard := &d.guards[len(d.guards)-1]

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer recoverPanic(&err)
	// A table file ends with its block index, followed by the checksum of that index.
	beforeChecksum, _ := cutSizedSuffix(mapped)
	_, blocks := cutSizedSuffix(beforeChecksum)
	const headerSize = 128 // enough for all fields of the block index's flatbuffer table
	guard.header = blocks[:min(headerSize, len(blocks))]
	guard.originalHeader = bytes.Clone(guard.header)
	return nil
}

// cutSizedSuffix removes the last part of data, which is followed by its four-byte length.
func cutSizedSuffix(data []byte) (rest, part []byte) {
	end := len(data) - 4
	start := end - int(binary.BigEndian.Uint32(data[end:]))
	return data[:start], data[start:end]
}

// tableFileBuilder builds a table file in memory. Its zero value is an empty builder.
type tableFileBuilder struct {
	builder *table.Builder
	size    int // of the values so far
}

// add appends key, which must be greater than all previous keys.
func (b *tableFileBuilder) add(key, value []byte) {
	if b.builder == nil {
		const initialSize = 4 * pageSize // it grows as needed
		b.builder = table.NewTableBuilder(table.Options{BlockSize: pageSize, TableSize: initialSize})
	}
	b.builder.Add(y.KeyWithTs(key, keyVersion), y.ValueStruct{Value: value}, 0)
	b.size += len(value)
}

// finish returns the file and resets the builder. At least one key must have been added.
func (b *tableFileBuilder) finish() []byte {
	data := b.builder.Finish()
	b.builder.Close()
	*b = tableFileBuilder{}
	return data
}

// estimateTailSize bounds the suffix of a table file that badger reads on open: the block index and the last block.
func estimateTailSize(fileSize int) int {
	const indexBytesPerBlock, maxBlockSize = 64, 2 * pageSize
	return fileSize/pageSize*indexBytesPerBlock + maxBlockSize
}

// formatTableFileName returns the name of a segment's table file. Numbers start at 1.
func formatTableFileName(number int) string { return table.IDToFilename(uint64(number)) }

// isTableFileName avoids table.ParseFileID, which exits the process on a name such as "-1.sst".
func isTableFileName(name string) bool {
	number, err := strconv.Atoi(strings.TrimSuffix(name, tableExtension))
	return err == nil && name == formatTableFileName(number)
}

// encodeManifest returns the manifest of a segment with tableCount table files.
func encodeManifest(tableCount int) ([]byte, error) {
	var set pb.ManifestChangeSet
	for n := range uint64(tableCount) {
		change := &pb.ManifestChange{Id: n + 1, Op: pb.ManifestChange_CREATE, Level: bottomLevel}
		set.Changes = append(set.Changes, change)
	}
	changes, err := proto.Marshal(&set)
	if err != nil {
		return nil, err
	}
	manifest := binary.BigEndian.AppendUint32([]byte(manifestMagic), uint32(len(changes)))
	manifest = binary.BigEndian.AppendUint32(manifest, computeChecksum(changes))
	return append(manifest, changes...), nil
}

// isOwnManifest reports whether encodeManifest produced data. Manifests that badger writes start differently.
func isOwnManifest(data []byte) bool {
	const headerSize = len(manifestMagic) + 4 + checksumSize
	var set pb.ManifestChangeSet
	if len(data) <= headerSize || proto.Unmarshal(data[headerSize:], &set) != nil {
		return false
	}
	expected, err := encodeManifest(len(set.Changes))
	return err == nil && bytes.Equal(data, expected)
}

// parseFirstPage returns the first key of a table file written by this package, and the bytes from its value on.
// It needs only a prefix of the file, which badger could not open.
func parseFirstPage(prefix []byte) (key, rest []byte, ok bool) {
	// An entry is two lengths, the key, its version, three zero bytes, and the value.
	const lengthsSize, versionSize, flagsSize = 4, 8, 3
	const valueStart = lengthsSize + pageKeySize + versionSize + flagsSize
	if len(prefix) < valueStart {
		return nil, nil, false
	}
	return prefix[lengthsSize:][:pageKeySize], prefix[valueStart:], true
}
