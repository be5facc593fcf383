package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The user may choose any directory for the index, and other programs also have files named CURRENT and LOCK.
// So no file is overwritten or deleted without proof that it is owned (written by symhist):
//
//	CURRENT       its header; or, if that is corrupt, the marker or an owned table file in the directory
//	LOCK          it is empty, or CURRENT is owned; it is only locked, never written
//	a temp file   its header
//	a table file  CURRENT lists it; or its first page has a checksum that covers the segment's name
//	a manifest    CURRENT lists it; or it is byte-identical to one that encodeManifest produces
//
// A crash can leave an empty file or directory, which contains no proof, but no data either.
// Those are deleted if they have index file names and no external file is with them. A symlink is never owned.
//
// New files get random names. So a directory is rejected only for an external CURRENT or LOCK, or for a file
// in an owned segment that badger would delete. All other external files are left untouched.

// newExternalFileError returns the error for the external file name in dir, which conflicts with the index.
func newExternalFileError(dir, name string) error {
	const hint = "choose another index directory, or move that file"
	return fmt.Errorf("%w: %s in %s; %s", ErrExternalFile, name, dir, hint)
}

// hasCurrentHeader reports whether data starts with the header of CURRENT, up to the first digit of the format.
func hasCurrentHeader(data []byte) bool {
	rest, ok := bytes.CutPrefix(data, []byte(headerPrefix))
	return ok && len(rest) > 0 && '0' <= rest[0] && rest[0] <= '9'
}

// checkCurrentOwned distinguishes a corrupt CURRENT of an index from another program's file.
func checkCurrentOwned(dir string, current []byte) error {
	if hasCurrentHeader(current) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	// LevelDB's CURRENT contains the name of a sibling file. That overrides any leftovers of an earlier index.
	if hasEntry(entries, strings.TrimSpace(string(current))) {
		return newExternalFileError(dir, currentFile)
	}
	if isBlank(current) && hasOnlyIndexNames(entries) {
		return nil
	}
	if found, err := hasOwnTableFile(dir, entries); found || err != nil {
		return err
	}
	// Check the marker last, because a writer creates it before it deletes the table files.
	if _, err := os.Lstat(filepath.Join(dir, markerFile)); !isNotExist(err) {
		return err
	}
	return newExternalFileError(dir, currentFile)
}

// isBlank reports whether current may be an owned CURRENT that a crash zeroed or truncated within its header.
func isBlank(current []byte) bool {
	return strings.HasPrefix(headerPrefix, string(bytes.TrimRight(current, "\x00")))
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// hasOnlyIndexNames reports whether entries include LOCK, as every index does, and only index file names.
func hasOnlyIndexNames(entries []fs.DirEntry) bool {
	isExternal := func(entry fs.DirEntry) bool {
		name := entry.Name()
		return name != currentFile && name != lockFile && !isSegmentName(name) && !isTempName(name)
	}
	return hasEntry(entries, lockFile) && !slices.ContainsFunc(entries, isExternal)
}

func isSegmentDirectory(entry fs.DirEntry) bool { return entry.IsDir() && isSegmentName(entry.Name()) }

func hasOwnTableFile(dir string, entries []fs.DirEntry) (bool, error) {
	for _, entry := range entries {
		if !isSegmentDirectory(entry) {
			continue
		}
		segmentDir := filepath.Join(dir, entry.Name())
		files, err := os.ReadDir(segmentDir)
		if err != nil && !isNotExist(err) {
			return false, err
		}
		for _, file := range files {
			if isOwned, err := isOwnTableFile(segmentDir, file); isOwned || err != nil {
				return isOwned, err
			}
		}
	}
	return false, nil
}

// isOwnTableFile reports whether the content of file proves that symhist wrote it for segmentDir.
func isOwnTableFile(segmentDir string, file fs.DirEntry) (bool, error) {
	if !file.Type().IsRegular() || !isTableFileName(file.Name()) {
		return false, nil
	}
	prefix, err := readPrefix(filepath.Join(segmentDir, file.Name()), 2*pageSize)
	if isNotExist(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	key, rest, ok := parseFirstPage(prefix)
	return ok && startsWithPage(filepath.Base(segmentDir), key, rest), nil
}

// checkWritable fails if a writer must not modify dir, not even to create LOCK. It modifies nothing.
func checkWritable(dir, fingerprint string) error {
	if _, err := statRegularFile(dir, currentFile); err != nil {
		return err
	}
	lock, err := statRegularFile(dir, lockFile)
	if err != nil {
		return err
	}
	if lock == nil {
		return checkOpenable(dir, fingerprint)
	}
	_, _, err = readCatalog(dir)
	isLockInUse := lock.Size() > 0 // badger, for example, stores a process ID there
	switch {
	case errors.Is(err, ErrNoIndex) && isLockInUse:
		return newExternalFileError(dir, lockFile)
	case requiresRebuild(err):
		return nil
	}
	return err
}

// checkOpenable fails if the index in dir can be neither opened nor rebuilt.
func checkOpenable(dir, fingerprint string) error {
	ix, err := Open(dir, fingerprint)
	if requiresRebuild(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return ix.Close()
}

// statRegularFile returns nil if the file does not exist, and fails if it is not a regular file.
func statRegularFile(dir, name string) (fs.FileInfo, error) {
	info, err := os.Lstat(filepath.Join(dir, name))
	switch {
	case isNotExist(err):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, newExternalFileError(dir, name)
	}
	return info, nil
}

// writeMarker records that the CURRENT in dir is owned.
func writeMarker(dir string) error {
	file, err := os.OpenFile(filepath.Join(dir, markerFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, filePermissions)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
