package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireNoError(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func writeIndex(t testing.TB, dir string, compact bool, batches ...*Batch) {
	t.Helper()
	w := must(NewWriter(dir, "test"))
	for _, b := range batches {
		requireNoError(t, w.Append(b))
	}
	if compact {
		requireNoError(t, w.Compact(t.Context(), 2))
	}
	requireNoError(t, w.Publish(), w.Close())
}

// dumpIndex returns the entire content of the index in dir.
func dumpIndex(dir string) ([]string, error) { return dumpWithFingerprint(dir, "test") }

func dumpWithFingerprint(dir, fingerprint string) (lines []string, err error) {
	ix, err := Open(dir, fingerprint)
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	add := func(readErr error, values ...any) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
		err = errors.Join(err, readErr)
	}
	for id := range CommitID(ix.Size().Commits) {
		hash, date, readErr := ix.ReadCommit(id)
		add(readErr, "commit", string(hash), date)
		if readErr == nil {
			found, _, findErr := ix.FindCommit(hash)
			add(findErr, "number", string(hash), found)
		}
	}
	names, namesErr := ix.ListPaths()
	for id, name := range names {
		changes, readErr := ix.ListChanges(PathID(id))
		add(readErr, "path", name, changes)
	}
	unreadable, unreadableErr := ix.ListUnreadableObjects()
	add(errors.Join(namesErr, unreadableErr), "unreadable", unreadable)
	parentsErr := ix.ForEachParentList(func(id CommitID, parents []CommitID) { add(nil, "link", id, parents) })
	wordsErr := ix.ForEachPostingList(WordFilter{}, true, func(word string, postings []Posting) error {
		for _, p := range postings {
			add(nil, "word", word, p)
		}
		return nil
	})
	slices.Sort(lines)
	return lines, errors.Join(err, parentsErr, wordsErr)
}

func newFileChange(commit CommitID, path PathID, blob []byte, counts ...Count) FileChange {
	return FileChange{Commit: commit, Blob: blob, Path: path, Counts: counts}
}

func newTinyBatches() []*Batch {
	return []*Batch{{
		Commits: []Commit{
			{Hash: []byte("aaaa1"), Date: 10},
			{Hash: []byte("aaaa2"), Parents: []CommitID{0}, Date: -5},
		},
		Paths: []string{"a.c"},
		Words: []string{"size", "Size", "größe", "size"},
		Files: []FileChange{
			newFileChange(0, 0, []byte{1}, Count{Word: 0, Added: 2}, Count{Word: 1, Added: 1, NonCode: true}),
			newFileChange(1, 0, []byte{2}, Count{Word: 3, Added: 300, Removed: 1}, Count{Word: 2, Added: 1}),
		},
	}, {
		Commits:    []Commit{{Hash: []byte("bbbb3"), Parents: []CommitID{0, 1}, Date: 30}},
		Paths:      []string{"b.c"},
		Words:      []string{"size", "sizeof"},
		Unreadable: []UnreadableObject{{Kind: 7, Hash: []byte{9}}},
		Files: []FileChange{
			newFileChange(2, 0, nil, Count{Word: 0, Removed: 2}),
			newFileChange(2, 1, []byte{3}, Count{Word: 1, Added: 1}),
		},
	}}
}

func listMatchingWords(t *testing.T, ix *Index, filter WordFilter) string {
	t.Helper()
	found := map[string]bool{}
	requireNoError(t, ix.ForEachPostingList(filter, true, func(word string, _ []Posting) error {
		found[word] = true
		return nil
	}))
	return strings.Join(slices.Sorted(maps.Keys(found)), " ")
}

func TestTinyIndexRoundTrip(t *testing.T) {
	expected := []string{
		"commit aaaa1 10", "commit aaaa2 -5", "commit bbbb3 30",
		"link 0 []", "link 2 [0 1]",
		"number aaaa1 0", "number aaaa2 1", "number bbbb3 2",
		"path a.c [{0 [1]} {1 [2]} {2 []}]", "path b.c [{2 [3]}]",
		"unreadable [{7 [9]}]",
		"word Size {0 0 1 0}", "word größe {1 0 1 0}",
		"word size {0 0 2 0}", "word size {1 0 300 1}", "word size {2 0 0 2}",
		"word sizeof {2 1 1 0}",
	}
	for _, compact := range []bool{false, true} {
		dir := t.TempDir()
		writeIndex(t, dir, compact, newTinyBatches()...)
		if got := must(dumpIndex(dir)); !slices.Equal(got, expected) {
			t.Errorf("got:\n%s", strings.Join(got, "\n"))
		}
		ix := must(Open(dir, "test"))
		for expected, filter := range map[string]WordFilter{
			"Size size":        {Prefix: "SIZE", Exact: true},
			"Size size sizeof": {Prefix: "si"},
			"größe":            {Prefix: "GRÖ"},
		} {
			if got := listMatchingWords(t, ix, filter); got != expected {
				t.Errorf("%+v: got %v", filter, got)
			}
		}
		requireNoError(t, ix.Verify(), ix.Close())
	}
}

// After a lexer change, history rebuilds this index without reading it. This test reads it with its own fingerprint.
func TestReleasedFormatIsReadable(t *testing.T) {
	const dir = "../testdata/indexes/format1"
	released, _, err := readCatalog(dir)
	requireNoError(t, err)
	lines := must(dumpWithFingerprint(dir, released.Fingerprint))
	for _, expected := range []string{"link 0 []", "word hit {0 0 1 0}", "word hit {1 1 1 0}", "word a_a {0 0 3 0}"} {
		if !slices.Contains(lines, expected) {
			t.Errorf("%q is not among %q", expected, lines)
		}
	}
}

func TestOnlySimilarSizedSegmentsAreMerged(t *testing.T) {
	const kiB, miB = 1 << 10, 1 << 20
	for _, test := range []struct {
		sizes []int64
		from  int
	}{
		{sizes: []int64{100 * miB}, from: 0},
		{sizes: []int64{8 * miB, miB, miB}, from: 0},
		{sizes: []int64{8*miB + 1, miB, miB}, from: 1},
		{sizes: []int64{256 * kiB, kiB}, from: 0},
		{sizes: []int64{256*kiB + 1, kiB}, from: 1},
	} {
		var segments []segmentInfo
		for _, size := range test.sizes {
			segments = append(segments, segmentInfo{Files: []fileDigest{{Size: size}}})
		}
		if got := findMergeStart(segments); got != test.from {
			t.Errorf("%v: from %d, expected %d", test.sizes, got, test.from)
		}
	}
}

func newLargeBatch(wordCount int) *Batch {
	b := &Batch{Commits: []Commit{{Hash: []byte("large")}}, Paths: []string{"a"}, Files: []FileChange{{}}}
	for n := range wordCount {
		const multiplier = 2654435761
		b.Words = append(b.Words, fmt.Sprintf("W%x", uint32(n)*multiplier))
		b.Files[0].Counts = append(b.Files[0].Counts, Count{Word: uint32(n), Added: 1})
	}
	return b
}

func TestCorruptionIsAlwaysDetected(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	writeIndex(t, dir, false, newLargeBatch(5000))
	expected, files := must(dumpIndex(dir)), append(must(filepath.Glob(dir+"/seg-*/*")), dir+"/"+currentFile)
	for trial := range 300 {
		path := files[max(0, trial%5-2)]
		original := must(os.ReadFile(path))
		corrupt, offset := slices.Clone(original), rng.IntN(len(original))
		corrupt[offset] ^= 1 << rng.IntN(8)
		if trial%7 == 0 {
			corrupt = original[:offset]
		}
		requireNoError(t, os.WriteFile(path, corrupt, 0o666))
		if got, err := dumpIndex(dir); !errors.Is(err, ErrCorrupt) && (err != nil || !slices.Equal(got, expected)) {
			t.Fatalf("%s, byte %d: wrong result, or unexpected error %v", path, offset, err)
		}
		requireNoError(t, os.WriteFile(path, original, 0o666))
	}
	requireNoError(t, os.Remove(files[0]))
	if _, err := dumpIndex(dir); !errors.Is(err, ErrCorrupt) {
		t.Errorf("with a file deleted: %v", err)
	}
}

func TestReadersRetainSegmentsAndWritersAreExclusive(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()[0])
	reader, w := must(Open(dir, "test")), must(NewWriter(dir, "test"))
	if _, err := NewWriter(dir, "test"); !errors.Is(err, ErrBusy) {
		t.Errorf("a second writer: %v", err)
	}
	requireNoError(t, w.Append(newTinyBatches()[1]), w.Compact(t.Context(), 2))
	if !reader.IsCurrent() {
		t.Error("changes are visible before Publish")
	}
	requireNoError(t, w.Publish(), w.Close(), reader.Verify())
	if segments := listSegments(dir); len(segments) != 2 || reader.IsCurrent() || reader.Size().Commits != 2 {
		t.Errorf("with a reader: %v", segments)
	}
	requireNoError(t, reader.Close(), os.Mkdir(dir+"/seg-0123456789abcdef", 0o777), os.Mkdir(dir+"/seg-mine", 0o777))
	requireNoError(t, must(NewWriter(dir, "test")).Close())
	if segments := listSegments(dir); len(segments) != 2 || !slices.Contains(segments, dir+"/seg-mine") {
		t.Errorf("after the reader: %v", segments)
	}
}

func TestClosedIndexReturnsErrClosed(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()...)
	ix := must(Open(dir, "test"))
	requireNoError(t, ix.Close(), ix.Close())
	_, _, findErr := ix.FindCommit([]byte("aaaa1"))
	_, _, commitErr := ix.ReadCommit(0)
	_, pathErr := ix.ReadPath(0)
	_, changesErr := ix.ListChanges(0)
	postingsErr := ix.ForEachPostingList(WordFilter{}, true, nil)
	for n, err := range []error{findErr, commitErr, pathErr, changesErr, postingsErr, ix.ForEachParentList(nil)} {
		if !errors.Is(err, os.ErrClosed) {
			t.Errorf("read %d: %v", n, err)
		}
	}
}

func TestOtherFingerprintOrFormatIsRejected(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()...)
	if _, err := Open(dir, "another lexer"); !errors.Is(err, ErrOutdated) {
		t.Errorf("another fingerprint: %v", err)
	}
	requireNoError(t, os.WriteFile(dir+"/"+currentFile, must(catalog{}.encode(Format+1)), 0o666))
	before := readFileTree(t, dir)
	if _, err := NewWriter(dir, "test"); !errors.Is(err, ErrNewerFormat) || !maps.Equal(before, readFileTree(t, dir)) {
		t.Errorf("a newer format was accepted or modified: %v", err)
	}
}

func FuzzPostings(f *testing.F) {
	f.Add([]byte{12, 1, 2, 0x10, 0, 1, 0x01, 11, 3, 0, largeCounts, 200, 1}, "Größe_Of")
	f.Fuzz(func(t *testing.T, value []byte, word string) {
		postings, _ := decodePostings(nil, value, true, 1000, 1000)
		for _, p := range postings {
			run := new(postingEncoder).append(nil, p)
			decoded, err := decodePostings(nil, appendRun(nil, codeRun, run), false, 1000, 1000)
			if err != nil || decoded[0] != p {
				t.Fatalf("%v round-trips as %v, %v", p, decoded, err)
			}
		}
		appendDecodedWord(nil, value) // which must not panic
		if !strings.ContainsAny(word, "\x00\x01") && string(appendDecodedWord(nil, appendWordKey(nil, word))) != word {
			t.Fatalf("%q does not round-trip through its key", word)
		}
	})
}
