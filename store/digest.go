package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// fileDigest records a file's size and the checksum of its last Tail bytes.
type fileDigest struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Tail int64  `json:"tail"`
	CRC  uint32 `json:"crc"`
}

func computeFileDigest(name string, data []byte, tailSize int) fileDigest {
	tail := data[max(0, len(data)-tailSize):]
	return fileDigest{Name: name, Size: int64(len(data)), Tail: int64(len(tail)), CRC: computeChecksum(tail)}
}

func (d fileDigest) isWellFormed() bool {
	isIndexName := d.Name == manifestFile || isTableFileName(d.Name)
	return isIndexName && 0 <= d.Tail && d.Tail <= d.Size
}

// verifyFiles returns ErrCorrupt if a file in segmentDir is missing, or does not match its size or checksum.
// Any other error, such as too many open files, does not imply corruption.
func verifyFiles(segmentDir string, digests []fileDigest) error {
	for _, digest := range digests {
		if err := digest.verify(segmentDir); err != nil {
			return err
		}
	}
	return nil
}

func (d fileDigest) verify(segmentDir string) error {
	displayName := filepath.Base(segmentDir) + ": " + d.Name
	file, err := os.Open(filepath.Join(segmentDir, d.Name))
	if isNotExist(err) {
		return newCorruptionError("%s is missing", displayName)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() != d.Size {
		return newCorruptionError("%s has %d bytes, not %d", displayName, info.Size(), d.Size)
	}
	tail := make([]byte, d.Tail)
	n, err := file.ReadAt(tail, d.Size-d.Tail)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if n < len(tail) || computeChecksum(tail) != d.CRC {
		return newCorruptionError("%s fails its checksum", displayName)
	}
	return nil
}
