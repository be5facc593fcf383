package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// collectGarbage deletes owned files that are no longer needed: temporary files, and the segments that
// CURRENT does not list and no reader uses. ownership.go defines which files are owned.
//
// It reports no error. A failed deletion only wastes space, and the next writer retries it.
func (w *Writer) collectGarbage() {
	dir := w.index.dir
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case isSegmentDirectory(entry) && !slices.Contains(w.published, name):
			deleteSegment(filepath.Join(dir, name), w.recorded[name])
		case isOwnTempFile(dir, entry):
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	for name := range w.recorded {
		if _, err := os.Lstat(filepath.Join(dir, name)); isNotExist(err) {
			delete(w.recorded, name)
		}
	}
}

func isOwnTempFile(dir string, entry fs.DirEntry) bool {
	if !entry.Type().IsRegular() || !isTempName(entry.Name()) {
		return false
	}
	prefix, err := readPrefix(filepath.Join(dir, entry.Name()), int64(len(headerFormat)))
	return err == nil && (hasCurrentHeader(prefix) || len(prefix) == 0)
}

// deleteSegment deletes the owned files in dir, and dir itself if that empties it.
// The files in recorded are known to be owned.
func deleteSegment(dir string, recorded []string) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	owned := listOwnFiles(dir, files, recorded)
	if slices.ContainsFunc(files, isManifest) {
		if len(owned) == 0 {
			return
		}
		lock := newSegmentLock(dir)
		defer lock.Close()
		if isUnused, _ := lock.TryLock(); !isUnused {
			return
		}
	}
	for _, name := range owned { // in name order, which puts the manifest last
		_ = os.Remove(filepath.Join(dir, name))
	}
	if len(owned) == len(files) {
		_ = os.Remove(dir)
	}
}

func isManifest(file fs.DirEntry) bool { return file.Name() == manifestFile && file.Type().IsRegular() }

// listOwnFiles returns the names of the files in a segment directory that may be deleted.
func listOwnFiles(dir string, files []fs.DirEntry, recorded []string) []string {
	var owned, all []string
	hasExternalFile := false
	for _, file := range files {
		all = append(all, file.Name())
		isRecorded := file.Type().IsRegular() && slices.Contains(recorded, file.Name())
		if isTableFile, _ := isOwnTableFile(dir, file); isRecorded || isTableFile {
			owned = append(owned, file.Name())
		} else if !isLeftover(dir, file) {
			hasExternalFile = true
		}
	}
	if hasExternalFile {
		return owned
	}
	return all
}

// isLeftover reports whether file may be left over from a writer, and is useless without
// table files: an empty file with an index file name, or a manifest that isOwnManifest accepts.
func isLeftover(dir string, file fs.DirEntry) bool {
	isTableFile := file.Type().IsRegular() && isTableFileName(file.Name())
	if !isTableFile && !isManifest(file) {
		return false
	}
	const maxManifestSize = 64 << 10 // enough to list 200 GB of table files
	prefix, err := readPrefix(filepath.Join(dir, file.Name()), maxManifestSize)
	return err == nil && (len(prefix) == 0 || isOwnManifest(prefix))
}
