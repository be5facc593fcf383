//go:build unix

package pack

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

func expectErrorNamesPath(t *testing.T, operation string, err error, path string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("%s: the error does not name %s: %v", operation, path, err)
	}
}

// overwriteFile modifies a file in place, so that its mappings see the change.
func overwriteFile(t *testing.T, path string, content []byte) {
	t.Helper()
	requireNoError(t, os.Chmod(path, 0o644), os.WriteFile(path, content, 0o644))
}

func replaceFile(t *testing.T, path string, content []byte) {
	t.Helper()
	requireNoError(t, os.Remove(path), os.WriteFile(path, content, 0o644))
}

// countMappedFiles counts this process's mappings of files in repo.
func countMappedFiles(t *testing.T, repo *gittest.Repo) int {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists a process's mappings")
	}
	list, err := os.ReadFile("/proc/self/maps")
	requireNoError(t, err)
	return strings.Count(string(list), repo.Dir)
}

func TestModifiedMappedFileFailsUntilRepaired(t *testing.T) {
	repo := newDeltaRepo(t, 60)
	paths, contents := repackAndRead(t, repo)
	expected := readGoGitObjects(t, repo)
	sampleHash := slices.Collect(maps.Keys(expected))[0]
	operations := map[string]func(*Store) error{
		"read":   func(s *Store) error { _, err := readObject(s, sampleHash); return err },
		"size":   func(s *Store) error { _, err := s.ReadObject(sampleHash); return err },
		"has":    func(s *Store) error { return s.Has(sampleHash) },
		"prefix": func(s *Store) error { _, err := s.FindByPrefix(sampleHash.String()[:5]); return err },
		"absent": func(s *Store) error { _, err := readObject(s, missingHash); return err },
	}
	for fileIndex, path := range paths {
		original := contents[fileIndex]
		changes := [][]byte{nil, original[:2000], original[:len(original)-5], make([]byte, len(original)),
			contents[1-fileIndex]}
		for n, changed := range changes {
			for name, operation := range operations {
				s := openStore(t, repo)
				_, _ = readObject(s, missingHash) // so that the index's checksum is already verified
				overwriteFile(t, path, changed)
				expectErrorNamesPath(t, name, operation(s), strings.TrimSuffix(path, filepath.Ext(path)))
				s.ReleaseMemory()
				if n%2 == 0 {
					overwriteFile(t, path, original)
				} else {
					replaceFile(t, path, original)
				}
				if got, err := readObject(s, sampleHash); got != expected[sampleHash] {
					t.Errorf("%s, change %d, once repaired: %v", name, n, err)
				}
			}
		}
	}
}

func TestPackTruncatedAndRepairedDuringReads(t *testing.T) {
	repo := newDeltaRepo(t, 20)
	paths, contents := repackAndRead(t, repo)
	expected, s := readGoGitObjects(t, repo), openStore(t, repo)
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for range 5 {
				s.ReleaseMemory()
				for hash, content := range expected {
					if got, err := readObject(s, hash); err != nil {
						expectErrorNamesPath(t, "a read", err, filepath.Dir(paths[0]))
					} else if got != content {
						t.Errorf("%s has the wrong content", hash)
					}
				}
			}
		})
	}
	for n := range 100 {
		overwriteFile(t, paths[n%2], contents[n%2])
	}
	readers.Wait()
	expectObjects(t, s, expected)
}

func TestBitFlipErrorClearsAfterPackIsReplaced(t *testing.T) {
	repo := newDeltaRepo(t, 2)
	paths, contents := repackAndRead(t, repo)
	expected, flipped := readGoGitObjects(t, repo), slices.Clone(contents[0])
	flipped[len(flipped)/2] ^= 1
	replaceFile(t, paths[0], flipped)
	s := openStore(t, repo)
	var corruptionErr error
	for hash := range expected {
		if _, err := readObject(s, hash); err != nil {
			corruptionErr = err
		}
	}
	expectErrorNamesPath(t, "corrupt pack", corruptionErr, paths[0])
	replaceFile(t, paths[0], contents[0])
	expectObjects(t, s, expected)
}

func TestStreamOutlivesPackButNotStore(t *testing.T) {
	repo, text := gittest.New(t), strings.Repeat("a line of a large file\n", maxInMemorySize/20)
	repo.ImportCommits([]gittest.CommitSpec{{Files: gittest.Files{"large": text}}})
	repo.RunGit("repack", "-adq")
	s := openStore(t, repo)
	hash, _ := oid.Parse(repo.RunGit("rev-parse", "HEAD:large"))
	large, err := s.ReadObject(hash)
	requireNoError(t, err)
	openReader := func() io.Reader {
		reader, err := large.Reader()
		requireNoError(t, err)
		t.Cleanup(func() { requireNoError(t, reader.Close()) })
		return reader
	}

	early := openReader()
	repo.RunGit("tag", "-am", "another object, for a pack of another name", "v1")
	paths, contents := repackAndRead(t, repo)
	for _, reader := range []io.Reader{openReader(), early} {
		if got, err := io.ReadAll(reader); string(got) != text {
			t.Errorf("after a repack: %d bytes, %v", len(got), err)
		}
	}

	truncated := openReader()
	overwriteFile(t, paths[0], contents[0][:5000])
	_, err = io.Copy(io.Discard, truncated)
	expectErrorNamesPath(t, "truncated during the stream", err, paths[0])
	_, err = large.Reader()
	expectErrorNamesPath(t, "truncated before the stream", err, paths[0])

	overwriteFile(t, paths[0], contents[0])
	late := openReader()
	requireNoError(t, s.Close())
	if _, err := late.Read(make([]byte, 1)); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestRepackAndCloseReleaseMappings(t *testing.T) {
	repo := newDeltaRepo(t, 10)
	repo.RunGit("repack", "-adq")
	s := openStore(t, repo)
	repo.RunGit("tag", "-am", "another object, for a pack of another name", "v2")
	repo.RunGit("repack", "-adq")
	expected := readGoGitObjects(t, repo)
	expectObjects(t, s, expected)
	if count := countMappedFiles(t, repo); count != 2 {
		t.Errorf("%d files are mapped for one pack", count)
	}

	var started, readers sync.WaitGroup
	for hash := range expected {
		started.Add(1)
		readers.Go(func() {
			_, err := readObject(s, hash)
			started.Done()
			for err == nil {
				s.ReleaseMemory()
				_, err = readObject(s, hash)
				runtime.Gosched()
			}
			if !errors.Is(err, ErrClosed) {
				t.Errorf("read concurrent with Close: %v", err)
			}
		})
	}
	started.Wait()
	requireNoError(t, s.Close(), s.Close())
	readers.Wait()
	if count := countMappedFiles(t, repo); count != 0 {
		t.Errorf("%d files are still mapped", count)
	}
}

// A self-referential symlink is unreadable even for root.
func TestUnreadableObjectIsNotReportedAsMissing(t *testing.T) {
	for _, name := range []string{"pack", "pack/pack-1.idx", "info/alternates", "01", "01/" + strings.Repeat("0", 38)} {
		objects := t.TempDir()
		path := filepath.Join(objects, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(path, path))
		s, err := Open(oid.SHA1, objects)
		if err != nil {
			expectErrorNamesPath(t, "opening", err, path)
			continue
		}
		_, err = readObject(s, missingHash)
		expectErrorNamesPath(t, "read", err, path)
		expectErrorNamesPath(t, "has", s.Has(missingHash), path)
		if hashes, err := s.FindByPrefix("0100"); len(hashes) == 0 {
			expectErrorNamesPath(t, "prefix", err, path)
		}
		requireNoError(t, s.Close())
	}
}

func TestCorruptLooseObjectErrorNamesFile(t *testing.T) {
	objects := t.TempDir()
	path := getLoosePath(objects, missingHash)
	requireNoError(t, os.Mkdir(filepath.Dir(path), 0o777))
	s, err := Open(oid.SHA1, objects)
	requireNoError(t, err)
	valid := deflate(t, []byte("blob 5\x00hello"), 1)
	corrupt := [][]byte{nil, valid[:len(valid)-1]}
	for _, text := range []string{"blob 4\x00hello", "blob 6\x00hello", "blob -1\x00", "blob 5"} {
		corrupt = append(corrupt, deflate(t, []byte(text), 1))
	}
	for _, content := range corrupt {
		requireNoError(t, os.WriteFile(path, content, 0o666))
		_, err := readObject(s, missingHash)
		expectErrorNamesPath(t, "read", err, path)
	}
	requireNoError(t, os.WriteFile(path, valid, 0o666))
	if got, err := readObject(s, missingHash); got != "blobhello" {
		t.Errorf("got %q, %v", got, err)
	}
}
