package indexer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// fragments are lines that change the lexer's state, are oddly encoded, or can end a hunk.
var fragments = []string{
	"/*", "*/", "// note \\", `"`, "`", "${", "}", "'''", "<<END", "END", "#!/bin/sh", "", "r\r",
	"gr\xf6\xdfe größe 9lives",
	"a line that is long enough to end a hunk by itself;",
	"another line, which is also long enough to be an anchor",
}

func mutateLines(random *rand.Rand, lines []string) []string {
	lines = slices.Clone(lines)
	for range 1 + random.IntN(4) {
		at := random.IntN(len(lines) + 1)
		end := min(len(lines), at+random.IntN(4))
		switch random.IntN(6) {
		case 0:
			lines = slices.Delete(lines, at, end)
		case 1:
			lines = slices.Insert(lines, random.IntN(len(lines)+1), slices.Clone(lines[at:end])...)
		case 2, 3:
			lines = slices.Insert(lines, at, fragments[random.IntN(len(fragments))])
		default:
			call := fmt.Sprintf("call%d(word%d, and_some_more_to_make_it_long);", random.IntN(9), random.IntN(30))
			lines = slices.Insert(lines, at, call)
		}
	}
	return lines
}

type edit struct{ before, after string }

// generateEdits starts from an empty file. One edit in three starts from an earlier version, as on a branch.
func generateEdits(random *rand.Rand, count int) []edit {
	versions := [][]string{nil}
	var edits []edit
	for range count {
		from := len(versions) - 1
		if random.IntN(3) == 0 {
			from = max(0, from-3)
		}
		after := mutateLines(random, versions[from])
		versions = append(versions, after)
		edits = append(edits, edit{before: strings.Join(versions[from], "\n"), after: strings.Join(after, "\n")})
	}
	return edits
}

// storeEdits stores the texts of edits as blobs, and returns a change for each edit.
func storeEdits(t testing.TB, path string, edits []edit) (repo.Objects, []*change) {
	storage := memory.NewStorage()
	put := func(text string) repo.Hash {
		if text == "" {
			return repo.Hash{}
		}
		blob := &plumbing.MemoryObject{}
		blob.SetType(plumbing.BlobObject)
		_, err := blob.Write([]byte(text))
		checkError(t, err)
		hash, err := storage.SetEncodedObject(blob)
		checkError(t, err)
		return repo.HashFromBytes(hash[:])
	}
	var changes []*change
	for _, e := range edits {
		changes = append(changes, &change{file: repo.Change{Path: path, Old: put(e.before), New: put(e.after)}})
	}
	return repo.WrapObjectStorer(storage), changes
}

type countKey struct {
	word    string
	nonCode bool
}

// countWholeFile is the reference implementation: it lexes all of text.
func countWholeFile(path, text string) map[countKey]int {
	counts := map[countKey]int{}
	file := lex.NewFile(path, []byte(text))
	for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		if word := lex.ToUTF8(file.Text[start:end]); lex.IsSymbol(word) {
			counts[countKey{word: string(word), nonCode: file.FindRole(start) != lex.Code}]++
		}
	}
	return counts
}

func TestIncrementalCountsEqualWholeFileCounts(t *testing.T) {
	for seed, path := range slices.Repeat([]string{"a.c", "a.js", "a.py", "a.rb", "a.php", "script"}, 8) {
		edits := generateEdits(rand.New(rand.NewPCG(uint64(seed), 0)), 120)
		objects, changes := storeEdits(t, path, edits)
		c := newCounter(objects, nil)
		for part := range slices.Chunk(changes, 50) { // as batches would split them
			checkError(t, c.countPath(t.Context(), part))
		}
		words := c.table.listWords()
		for n, e := range edits {
			got := countWholeFile(path, e.before)
			for _, count := range changes[n].counts {
				got[countKey{word: words[count.Word], nonCode: count.NonCode}] += int(count.Added) - int(count.Removed)
			}
			maps.DeleteFunc(got, func(_ countKey, count int) bool { return count == 0 })
			if !maps.Equal(got, countWholeFile(path, e.after)) {
				t.Fatalf("seed %d, %s: from\n%s\nto\n%s", seed, path, e.before, e.after)
			}
		}
	}
}

func BenchmarkChangedLines(b *testing.B) {
	var lines []string
	for n := range 3000 {
		lines = append(lines, fmt.Sprintf("\tresult%d = call(first%d, second); /* why */", n, n%70))
	}
	random := rand.New(rand.NewPCG(1, 2))
	var edits []edit
	text := ""
	size := 0
	for n := range 200 {
		lines[random.IntN(len(lines))] = fmt.Sprintf("\tchanged%d();", n)
		after := strings.Join(lines, "\n")
		edits = append(edits, edit{before: text, after: after})
		text = after
		size += len(after)
	}
	objects, changes := storeEdits(b, "a.c", edits)
	b.SetBytes(int64(size))
	for b.Loop() {
		checkError(b, newCounter(objects, nil).countPath(b.Context(), changes))
	}
}
