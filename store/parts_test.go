package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// generateBatch returns three commits, each of which changes all ten paths.
func generateBatch(random *rand.Rand) *Batch {
	b := &Batch{Words: strings.Fields("a A b größe size sizeof")}
	for path := range 10 {
		b.Paths = append(b.Paths, fmt.Sprint("path", path))
	}
	for commit := range CommitID(3) {
		b.Commits = append(b.Commits, Commit{Hash: fmt.Append(nil, "hash", commit)})
		for path := range PathID(len(b.Paths)) {
			file := newFileChange(commit, path, []byte{byte(commit)})
			for _, word := range random.Perm(len(b.Words))[:3] {
				count := Count{Word: uint32(word), Added: 2 + random.Uint32N(30), NonCode: random.IntN(2) == 0}
				count.Removed = random.Uint32N(20)
				file.Counts = append(file.Counts, count)
			}
			b.Files = append(b.Files, file)
		}
	}
	return b
}

// splitOffCounts removes half of one count from each of files, and returns the removed counts.
func splitOffCounts(random *rand.Rand, files []FileChange) (removed []FileChange) {
	for _, file := range files {
		count := &file.Counts[random.IntN(len(file.Counts))]
		if count.Added < 2 {
			continue
		}
		half := Count{Word: count.Word, NonCode: count.NonCode, Added: count.Added / 2, Removed: count.Removed / 2}
		count.Added -= half.Added
		count.Removed -= half.Removed
		removed = append(removed, newFileChange(file.Commit, file.Path, nil, half))
	}
	return removed
}

func TestSpilledBatchEqualsUnspilledBatch(t *testing.T) {
	for seed, spills := range []int{0, 1, maxParts + 3} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		b := generateBatch(random)
		wholeDir, partsDir := t.TempDir(), t.TempDir()
		writeIndex(t, wholeDir, false, b)

		w := must(NewWriter(partsDir, "test"))
		for range spills {
			requireNoError(t, w.AppendCounts(t.Context(), b.Words, splitOffCounts(random, b.Files)))
		}
		requireNoError(t, w.AppendPart(t.Context(), &Batch{Paths: b.Paths[:4], Words: b.Words, Files: b.Files[:4]}))
		if len(w.parts) > maxParts {
			t.Errorf("%d parts are open", len(w.parts))
		}
		rest := &Batch{Commits: b.Commits, Paths: b.Paths[4:], Words: b.Words, Files: b.Files[4:]}
		requireNoError(t, w.Append(rest), w.Publish(), w.Close())

		if got, expected := must(dumpIndex(partsDir)), must(dumpIndex(wholeDir)); !slices.Equal(got, expected) {
			t.Errorf("with %d spills: got %q, expected %q", spills, got, expected)
		}
		if segments := listSegments(partsDir); len(segments) != 1 {
			t.Errorf("with %d spills: %v are left", spills, segments)
		}
	}
}

func TestUnfinishedBatchPartsAreDeleted(t *testing.T) {
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, abort := range map[string]func(*Writer){
		"published": func(w *Writer) { requireNoError(t, w.Publish()) },
		"canceled": func(w *Writer) {
			if err := w.AppendContext(canceled, newTinyBatches()[1]); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			requireNoError(t, w.Publish())
		},
	} {
		dir := t.TempDir()
		writeIndex(t, dir, false, newTinyBatches()[0])
		expected := must(dumpIndex(dir))
		w := must(NewWriter(dir, "test"))
		part := newTinyBatches()[1]
		part.Commits = nil
		requireNoError(t, w.AppendPart(t.Context(), part))
		abort(w)
		requireNoError(t, w.Close())
		if got := must(dumpIndex(dir)); !slices.Equal(got, expected) || len(listSegments(dir)) != 1 {
			t.Errorf("%s: %q in %v", name, got, listSegments(dir))
		}
	}
}

func TestMergeContinuesAfterRemap(t *testing.T) {
	const nameSize = 1 << 20
	batches := newTinyBatches()
	for n := range remapInterval/nameSize + 1 {
		batches[1].Paths = append(batches[1].Paths, strings.Repeat(string(rune('a'+n)), nameSize))
	}
	unmerged, merged := t.TempDir(), t.TempDir()
	writeIndex(t, unmerged, false, batches...)
	writeIndex(t, merged, true, batches...)
	if !slices.Equal(must(dumpIndex(merged)), must(dumpIndex(unmerged))) || len(listSegments(merged)) != 1 {
		t.Error("the merged segment differs")
	}
}

func TestSpoolRoundTripLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	for _, size := range []int{0, 10, 3*spoolMemory + 10} {
		expected := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(expected)
		spool := &Spool{dir: dir}
		for chunk := range slices.Chunk(expected, 1000) {
			must(spool.Write(chunk))
		}
		if len(spool.buffer) > spoolMemory+1000 {
			t.Errorf("%d bytes are buffered", len(spool.buffer))
		}
		if got := must(io.ReadAll(spool.Reader())); !bytes.Equal(got, expected) {
			t.Errorf("wrote %d bytes, read back %d that differ", size, len(got))
		}
		requireNoError(t, spool.Close())
		if remaining := must(os.ReadDir(dir)); len(remaining) > 0 {
			t.Errorf("%v is left", remaining)
		}
	}
}

func TestLeftoverSpoolFileIsDeleted(t *testing.T) {
	dir := t.TempDir()
	leftover := filepath.Join(dir, generateName(tempPrefix))
	requireNoError(t, os.WriteFile(leftover, []byte(spoolHeader+"any bytes"), 0o666))
	writeIndex(t, dir, false, newTinyBatches()...)
	if _, err := os.Stat(leftover); !isNotExist(err) {
		t.Errorf("the spool file was not deleted: %v", err)
	}
}
