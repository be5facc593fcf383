package store

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	sampleSegment = "seg-0123456789abcdef"
	symlinkPrefix = "-> "
)

// fileTree maps the paths in a directory to their content. A symlink's content is symlinkPrefix and its target.
type fileTree map[string]string

func (files fileTree) writeFiles(t *testing.T, dir string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(content, symlinkPrefix); isLink {
			requireNoError(t, os.Symlink(target, path))
		} else {
			requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
		}
	}
}

func readFileTree(t *testing.T, dir string) fileTree {
	t.Helper()
	files := fileTree{}
	requireNoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(must(filepath.Rel(dir, path)))
		switch {
		case err != nil || entry.IsDir():
		case entry.Type().IsRegular():
			files[name] = string(must(os.ReadFile(path)))
		default:
			files[name] = symlinkPrefix + must(os.Readlink(path))
		}
		return err
	}))
	return files
}

func (files fileTree) expectUnchanged(t *testing.T, dir string) {
	t.Helper()
	actual := readFileTree(t, dir)
	for name, content := range files {
		if got, ok := actual[name]; !ok || got != content {
			t.Errorf("%s is lost or changed", name)
		}
	}
}

func listSegments(dir string) []string { return must(filepath.Glob(dir + "/seg-*")) }

// rebuildIndex replaces any index in dir, checks the new one, and returns why the old one was unusable.
func rebuildIndex(t *testing.T, dir string) error {
	t.Helper()
	w, err := NewWriter(dir, "test")
	requireNoError(t, err)
	requireNoError(t, w.Clear(), w.Append(newTinyBatches()[0]), w.Publish(), w.Close())
	if lines := must(dumpIndex(dir)); !slices.Contains(lines, "commit aaaa2 -5") {
		t.Errorf("the new index contains %v", lines)
	}
	return w.LoadErr()
}

// createUnmarkedIndex writes an index without a marker, as the first release does. It has one segment.
func createUnmarkedIndex(t *testing.T) (dir, segmentDir string) {
	t.Helper()
	dir = t.TempDir()
	writeIndex(t, dir, false, newLargeBatch(3000))
	requireNoError(t, os.Remove(filepath.Join(dir, markerFile)))
	return dir, listSegments(dir)[0]
}

func TestConflictingDirectoryIsRejectedAndUnmodified(t *testing.T) {
	otherIndex, _ := createUnmarkedIndex(t)
	tableSized := strings.Repeat("x", pageSize)
	for name, files := range map[string]fileTree{
		"LevelDB":                             {"CURRENT": "MANIFEST-000004\n", "MANIFEST-000004": "x", "LOCK": ""},
		"a lone CURRENT":                      {"CURRENT": "v1.2\n"},
		"a CURRENT that mentions symhist":     {"CURRENT": "symhist index is next\n", "LOCK": ""},
		"an empty CURRENT":                    {"CURRENT": ""},
		"an empty one among others":           {"CURRENT": "", "LOCK": "", "000003.log": "x"},
		"index file names":                    {"CURRENT": "x", "LOCK": "", sampleSegment + "/000001.sst": tableSized},
		"LevelDB in a former index directory": {"CURRENT": "MANIFEST-000004\n", "MANIFEST-000004": "x", markerFile: ""},
		"CURRENT is a directory":              {"CURRENT/notes": "x"},
		"CURRENT is a link":                   {"CURRENT": symlinkPrefix + otherIndex + "/CURRENT"},
		"CURRENT is a broken link":            {"CURRENT": symlinkPrefix + "nowhere"},
		"LOCK is a broken link":               {"LOCK": symlinkPrefix + "nowhere"},
		"LOCK is a directory":                 {"LOCK/notes": "x"},
		"LOCK is not empty":                   {"LOCK": "1234\n"},
	} {
		dir := t.TempDir()
		files.writeFiles(t, dir)
		if _, err := NewWriter(dir, "test"); !errors.Is(err, ErrExternalFile) || !strings.Contains(err.Error(), dir) {
			t.Errorf("%s: a writer gets %v", name, err)
		}
		_, err := Open(dir, "test")
		content, hasCurrent := files["CURRENT"]
		if hasCurrent && !strings.HasPrefix(content, symlinkPrefix) && !errors.Is(err, ErrExternalFile) {
			t.Errorf("%s: a reader gets %v", name, err)
		}
		if after := readFileTree(t, dir); !maps.Equal(after, files) {
			t.Errorf("%s: the directory now contains %v", name, after)
		}
	}
}

func TestExternalFilesInIndexDirectoryArePreserved(t *testing.T) {
	_, otherSegment := createUnmarkedIndex(t)
	other := readFileTree(t, otherSegment)
	external := fileTree{
		"notes.txt":                       "x",
		"CURRENT.next":                    "x",
		tempPrefix + "0123456789abcdef":   "x",
		"seg-2024-05-17-final/data.csv":   "1,2\n",
		"seg-0000000000000001":            "a file",
		"seg-0000000000000002/data.csv":   "1,2\n",
		"seg-0000000000000003/000001.sst": "x",
		"seg-0000000000000002/-1.sst":     "x",
		"seg-0000000000000003/MANIFEST":   "",
		"seg-0000000000000004/MANIFEST":   "x",
		"seg-0000000000000005":            symlinkPrefix + otherSegment,
		"seg-0000000000000006/000001.sst": symlinkPrefix + otherSegment + "/000001.sst",
		"seg-0000000000000007/000001.sst": other["000001.sst"], // a copy, under another segment name
		"seg-0000000000000007/MANIFEST":   other["MANIFEST"],
	}
	for name, content := range createExternalDatabase(t) {
		external[sampleSegment+"/"+name] = content
	}
	released, _ := createUnmarkedIndex(t)
	for _, dir := range []string{t.TempDir(), released} {
		external.writeFiles(t, dir)
		_ = rebuildIndex(t, dir)
		requireNoError(t, os.WriteFile(dir+"/CURRENT", []byte("garbled"), 0o666))
		if err := rebuildIndex(t, dir); !errors.Is(err, ErrCorrupt) {
			t.Errorf("with CURRENT corrupt: %v", err)
		}
		external.expectUnchanged(t, dir)
		const ownFileCount = 5 // CURRENT, LOCK, the marker, and the two of one segment
		if all := readFileTree(t, dir); len(all) != len(external)+ownFileCount {
			t.Errorf("the directory contains %v", slices.Sorted(maps.Keys(all)))
		}
	}
	other.expectUnchanged(t, otherSegment)
}

func TestExternalFilesInSegmentsArePreserved(t *testing.T) {
	dir, segmentDir := createUnmarkedIndex(t)
	external := fileTree{"notes.txt": "x", "subdir/000001.sst": "x"}
	external.writeFiles(t, segmentDir)
	requireNoError(t, rebuildIndex(t, dir))
	if remaining := readFileTree(t, segmentDir); !maps.Equal(remaining, external) {
		t.Errorf("the old segment contains %v", slices.Collect(maps.Keys(remaining)))
	}

	for _, name := range []string{"000002.sst", "7.sst", "00001.mem", "000001.vlog"} {
		dir, segmentDir := createUnmarkedIndex(t)
		fileTree{name: "x"}.writeFiles(t, segmentDir)
		requireNoError(t, os.Remove(filepath.Join(dir, lockFile)))
		before := readFileTree(t, dir)
		_, readerErr := Open(dir, "test")
		_, writerErr := NewWriter(dir, "test")
		if !errors.Is(readerErr, ErrExternalFile) || !errors.Is(writerErr, ErrExternalFile) {
			t.Errorf("with %s: %v, and %v", name, readerErr, writerErr)
		}
		if !maps.Equal(readFileTree(t, dir), before) {
			t.Errorf("with %s, the directory has changed", name)
		}
	}
}

// corruptions are the ways in which an index file can become corrupt.
var corruptions = map[string]func(path string, original []byte) error{
	"deleted":          func(path string, _ []byte) error { return os.Remove(path) },
	"emptied":          func(path string, _ []byte) error { return os.Truncate(path, 0) },
	"truncated early":  func(path string, _ []byte) error { return os.Truncate(path, 5) },
	"truncated midway": func(path string, original []byte) error { return os.Truncate(path, int64(len(original)/2)) },
	"zeroed": func(path string, original []byte) error {
		return os.WriteFile(path, make([]byte, len(original)), 0o666)
	},
	"garbled": func(path string, original []byte) error {
		return os.WriteFile(path, bytes.Repeat([]byte("?"), len(original)), 0o666)
	},
}

func TestUnmarkedIndexRecoversFromAnyCorruptFile(t *testing.T) {
	for name, corrupt := range corruptions {
		for _, pattern := range []string{"CURRENT", "seg-*/000001.sst", "seg-*/MANIFEST"} {
			dir, _ := createUnmarkedIndex(t)
			fileTree{"notes.txt": "x"}.writeFiles(t, dir)
			path := must(filepath.Glob(filepath.Join(dir, pattern)))[0]
			requireNoError(t, corrupt(path, must(os.ReadFile(path))))
			requireNoError(t, must(NewWriter(dir, "test")).Close()) // as if it were killed before it could publish
			if err := rebuildIndex(t, dir); !requiresRebuild(err) || len(listSegments(dir)) != 1 {
				t.Errorf("%s %s: %v, and the directory contains %v", pattern, name, err, listSegments(dir))
			}
		}
	}
}

func TestIndexRecoversWhenAllFilesAreCorrupt(t *testing.T) {
	for name, corrupt := range corruptions {
		dir := t.TempDir()
		writeIndex(t, dir, false, newTinyBatches()...)
		if name != "garbled" { // which leaves no other proof
			requireNoError(t, os.Remove(filepath.Join(dir, markerFile)))
		}
		for file, content := range readFileTree(t, dir) {
			requireNoError(t, corrupt(filepath.Join(dir, file), []byte(content)))
		}
		if err := rebuildIndex(t, dir); !requiresRebuild(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCrashLeftoversAreDeleted(t *testing.T) {
	_, segmentDir := createUnmarkedIndex(t)
	original, segment := readFileTree(t, segmentDir), filepath.Base(segmentDir)
	table, manifest := segment+"/000001.sst", segment+"/MANIFEST"
	for n, leftovers := range []fileTree{
		{table: ""},
		{table: original["000001.sst"][:4096]},
		{table: original["000001.sst"], segment + "/000002.sst": ""},
		{table: original["000001.sst"], manifest: ""},
		{table: original["000001.sst"], manifest: original["MANIFEST"]},
		{manifest: original["MANIFEST"]},
		{generateName(tempPrefix): "symhist index 1 0"},
		{generateName(tempPrefix): ""},
	} {
		dir := t.TempDir()
		leftovers["LOCK"] = ""
		leftovers.writeFiles(t, dir)
		requireNoError(t, must(NewWriter(dir, "test")).Close())
		if entries := must(os.ReadDir(dir)); len(entries) != 1 {
			t.Errorf("case %d: the directory contains %v", n, entries)
		}
	}
}

func TestCorruptSegmentIsDeletedAfterReaderCloses(t *testing.T) {
	dir, segmentDir := createUnmarkedIndex(t)
	reader := must(Open(dir, "test"))
	requireNoError(t, os.Truncate(segmentDir+"/000001.sst", 5))
	_ = rebuildIndex(t, dir)
	if len(listSegments(dir)) != 2 {
		t.Errorf("with the reader: %v", listSegments(dir))
	}
	requireNoError(t, reader.Close(), must(NewWriter(dir, "test")).Close())
	if len(listSegments(dir)) != 1 {
		t.Errorf("after the reader: %v", listSegments(dir))
	}
}

func TestCatalogRejectsPathTraversal(t *testing.T) {
	for _, info := range []segmentInfo{
		{Name: "../other"},
		{Name: sampleSegment, Files: []fileDigest{{Name: "../../other"}}},
		{Name: sampleSegment, Files: []fileDigest{{Name: manifestFile, Tail: -1}}},
	} {
		current := must(catalog{Segments: []segmentInfo{info}}.encode(Format))
		if _, err := parseCatalog(current); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%+v: %v", info, err)
		}
	}
}

func TestClosedWriterModifiesNothing(t *testing.T) {
	dir := t.TempDir()
	closed := must(NewWriter(dir, "test"))
	requireNoError(t, closed.Close())
	writeIndex(t, dir, false, newTinyBatches()...)
	expected := readFileTree(t, dir)
	if closed.Append(newTinyBatches()[0]) == nil || closed.Publish() == nil {
		t.Error("the closed writer accepted a write")
	}
	requireNoError(t, closed.Close())
	expected.expectUnchanged(t, dir)
}
