package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	headerPrefix = "symhist index "
	headerFormat = headerPrefix + "%d %08x\n"
	// maxCurrentSize bounds the read of another program's file. An index needs about 300 bytes per segment.
	maxCurrentSize = 16 << 20
)

// catalog is the content of CURRENT.
type catalog struct {
	Fingerprint string        `json:"fingerprint"`
	Segments    []segmentInfo `json:"segments"`
	// Retired lists the files of former segments that may still be on disk, by segment.
	// A corrupt one would otherwise be indistinguishable from an external file, and never be deleted.
	Retired map[string][]string `json:"retired,omitempty"`
}

type segmentInfo struct {
	Name     string              `json:"name"`
	Commits  int                 `json:"commits"`
	Paths    int                 `json:"paths"`
	HashSize int                 `json:"hash_size"`
	Sections [sectionCount]int64 `json:"sections"`
	Files    []fileDigest        `json:"files"`
}

func (s segmentInfo) sumSizes() (total int64) {
	for _, file := range s.Files {
		total += file.Size
	}
	return total
}

func (s segmentInfo) listFileNames() []string {
	names := make([]string, len(s.Files))
	for n, file := range s.Files {
		names[n] = file.Name
	}
	return names
}

// readCurrent returns the content of CURRENT, or ErrNoIndex if it does not exist.
func readCurrent(dir string) ([]byte, error) {
	path := filepath.Join(dir, currentFile)
	info, err := os.Stat(path)
	switch {
	case isNotExist(err):
		return nil, ErrNoIndex
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // opening a named pipe would block forever
		return nil, newExternalFileError(dir, currentFile)
	}
	return readPrefix(path, maxCurrentSize)
}

// readCatalog reads CURRENT, and returns its bytes too.
func readCatalog(dir string) (catalog, []byte, error) {
	current, err := readCurrent(dir)
	if err != nil {
		return catalog{}, nil, err
	}
	c, err := parseCatalog(current)
	if errors.Is(err, ErrCorrupt) {
		if err := checkCurrentOwned(dir, current); err != nil {
			return catalog{}, nil, err
		}
	}
	return c, current, err
}

func parseCatalog(current []byte) (catalog, error) {
	_, body, _ := bytes.Cut(current, []byte("\n"))
	header := string(current[:len(current)-len(body)])
	var format int
	var sum uint32
	_, err := fmt.Sscanf(header, headerFormat, &format, &sum)
	switch {
	case err != nil || sum != computeCurrentChecksum(format, body):
		return catalog{}, newCorruptionError("%s fails its checksum", currentFile)
	case format > Format:
		return catalog{}, fmt.Errorf("%w (%d, not %d)", ErrNewerFormat, format, Format)
	case format < Format:
		return catalog{}, ErrOutdated
	}
	var c catalog
	if json.Unmarshal(body, &c) != nil || !c.isWellFormed() {
		return catalog{}, newCorruptionError("%s is malformed", currentFile)
	}
	return c, nil
}

// isWellFormed checks that the catalog refers to no file outside its segments.
func (c catalog) isWellFormed() bool {
	isMalformed := func(digest fileDigest) bool { return !digest.isWellFormed() }
	return !slices.ContainsFunc(c.Segments, func(info segmentInfo) bool {
		return !isSegmentName(info.Name) || slices.ContainsFunc(info.Files, isMalformed)
	})
}

func computeCurrentChecksum(format int, body []byte) uint32 {
	return computeChecksum([]byte(strconv.Itoa(format)), body)
}

func (c catalog) encode(format int) ([]byte, error) {
	body, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	body = append(body, '\n')
	header := fmt.Appendf(nil, headerFormat, format, computeCurrentChecksum(format, body))
	return append(header, body...), nil
}

// publish atomically replaces CURRENT in dir with the catalog.
func (c catalog) publish(dir string) error {
	data, err := c.encode(Format)
	if err != nil {
		return err
	}
	tempPath := filepath.Join(dir, generateName(tempPrefix))
	if err := writeNewFile(tempPath, data); err != nil {
		return err
	}
	if err := os.Rename(tempPath, filepath.Join(dir, currentFile)); err != nil {
		return errors.Join(err, os.Remove(tempPath))
	}
	return syncDir(dir)
}
