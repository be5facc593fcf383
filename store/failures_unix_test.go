//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// A limit on file size fails a write just as a full disk does.
func TestFailedWritePreservesOldIndex(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()...)
	expected, w := must(dumpIndex(dir)), must(NewWriter(dir, "test"))
	var limit syscall.Rlimit
	requireNoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit), w.Clear())
	requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := w.Append(newLargeBatch(200_000))
	requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit), w.Close())
	if !errors.Is(err, syscall.EFBIG) || !slices.Equal(must(dumpIndex(dir)), expected) || len(listSegments(dir)) != 2 {
		t.Errorf("the error is %v, and the directory contains %v", err, must(filepath.Glob(dir+"/*")))
	}
}

func TestTooManyOpenFilesIsNotCorruption(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()...)
	expected := readFileTree(t, dir)
	var original syscall.Rlimit
	requireNoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &original))
	failures := 0
	for low := (syscall.Rlimit{Max: original.Max}); low.Cur < 40; low.Cur++ {
		requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &low))
		w, err := NewWriter(dir, "test")
		requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &original))
		if err == nil {
			requireNoError(t, w.LoadErr(), w.Close())
			continue
		}
		failures++
		if requiresRebuild(err) || errors.Is(err, ErrExternalFile) {
			t.Errorf("with %d files: %v", low.Cur, err)
		}
	}
	expected.expectUnchanged(t, dir)
	if failures == 0 {
		t.Error("the limit was never reached")
	}
}

func TestOpenOrLockFailureIsNotCorruption(t *testing.T) {
	expectPlainError := func(name, dir string) {
		_, readerErr := Open(dir, "test")
		_, writerErr := NewWriter(dir, "test")
		for _, err := range []error{readerErr, writerErr} {
			if err == nil || requiresRebuild(err) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for _, pattern := range []string{"CURRENT", "seg-*/000001.sst", "seg-*/MANIFEST"} {
		dir, _ := createUnmarkedIndex(t)
		path := must(filepath.Glob(filepath.Join(dir, pattern)))[0]
		requireNoError(t, os.Remove(path), os.Symlink(path, path)) // even root cannot open a self-referential symlink
		expectPlainError(pattern, dir)
	}
	dir, segmentDir := createUnmarkedIndex(t)
	lock := newSegmentLock(segmentDir)
	requireNoError(t, lock.Lock())
	expectPlainError("locked", dir)
	requireNoError(t, lock.Close(), rebuildIndex(t, dir))
}

func TestTableFileModifiedWhileMapped(t *testing.T) {
	dir, segmentDir := createUnmarkedIndex(t)
	path := segmentDir + "/000001.sst"
	expected, original := must(dumpIndex(dir)), must(os.ReadFile(path))
	for _, changed := range [][]byte{nil, original[:len(original)/2], make([]byte, len(original))} {
		ix := must(Open(dir, "test"))
		requireNoError(t, os.WriteFile(path, changed, 0o666))
		if err := ix.Verify(); !errors.Is(err, ErrCorrupt) || !ix.IsCurrent() {
			t.Errorf("with %d bytes: %v", len(changed), err)
		}
		requireNoError(t, ix.Close(), os.WriteFile(path, original, 0o666))
	}

	// Truncation or zeroing anywhere in the block index neither crashes the process nor gives a wrong result.
	for offset := len(original) - 600; offset < len(original); offset += 7 {
		zeroed := slices.Clone(original)
		clear(zeroed[offset:min(offset+16, len(zeroed))])
		for _, changed := range [][]byte{original[:offset], zeroed} {
			ix := must(Open(dir, "test"))
			requireNoError(t, os.WriteFile(path, changed, 0o666))
			if err := ix.Verify(); err != nil && !errors.Is(err, ErrCorrupt) {
				t.Errorf("at byte %d: %v", offset, err)
			}
			requireNoError(t, ix.Close(), os.WriteFile(path, original, 0o666))
		}
	}

	// Here the mapping fails although the file on disk is intact.
	ix := must(Open(dir, "test"))
	requireNoError(t, os.Truncate(path, 0), os.Remove(path), os.WriteFile(path, original, 0o666))
	if err := ix.Verify(); err == nil || errors.Is(err, ErrCorrupt) || ix.IsCurrent() {
		t.Errorf("truncated and then restored: %v", err)
	}
	requireNoError(t, ix.Close())
	if !slices.Equal(must(dumpIndex(dir)), expected) {
		t.Error("the reopened index differs")
	}
}
