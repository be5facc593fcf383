package indexer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/store"
	"github.com/symhist/symhist/testdata/gittest"
)

// buildMixedHistory creates branches and merges, commits that change every file, and files with many words.
func buildMixedHistory(t *testing.T) *gittest.Repo {
	const commitCount, fileCount = 14, 12
	random := rand.New(rand.NewPCG(1, 1))
	var commits []gittest.CommitSpec
	for n := range commitCount {
		commit := gittest.CommitSpec{Files: gittest.Files{}}
		if n > 0 {
			commit.Parents = slices.Compact([]int{max(0, n-1-random.IntN(2)), n - 1})
			commit.Files = maps.Clone(commits[commit.Parents[0]].Files)
		}
		changed := 1
		if n%6 == 0 {
			changed = fileCount
		}
		for _, file := range random.Perm(fileCount)[:changed] {
			path := fmt.Sprintf("d%d/f%d.c", file%3, file)
			lines := mutateLines(random, strings.Split(commit.Files[path], "\n"))
			for range 5 {
				lines = append(lines, fmt.Sprintf("int w%d, w%d; // w%d", random.IntN(99), random.IntN(99), n))
			}
			commit.Files[path] = strings.Join(lines, "\n")
		}
		if len(commit.Parents) > 1 { // a merge repeats what its branch did
			maps.Copy(commit.Files, commits[n-1].Files)
		}
		commits = append(commits, commit)
	}
	repo := gittest.New(t)
	repo.ImportCommits(commits)
	return repo
}

// dumpIndex lists the contents of ix. It uses path names, since path IDs are not visible to users.
func dumpIndex(t *testing.T, ix *store.Index) (lines []string) {
	for id := range store.CommitID(ix.Size().Commits) {
		hash, date, err := ix.ReadCommit(id)
		checkError(t, err)
		lines = append(lines, fmt.Sprintf("commit %d %x %d", id, hash, date))
	}
	checkError(t, ix.ForEachParentList(func(id store.CommitID, parents []store.CommitID) {
		lines = append(lines, fmt.Sprint("link ", id, parents))
	}))
	paths, err := ix.ListPaths()
	checkError(t, err)
	for id, path := range paths {
		changes, err := ix.ListChanges(store.PathID(id))
		checkError(t, err)
		lines = append(lines, fmt.Sprint(path, changes))
	}
	for _, nonCode := range []bool{false, true} {
		checkError(t,
			ix.ForEachPostingList(store.WordFilter{}, nonCode, func(word string, postings []store.Posting) error {
				for _, p := range postings {
					lines = append(lines, fmt.Sprintln(word, nonCode, p.Commit, paths[p.Path], p.Added, p.Removed))
				}
				return nil
			}))
	}
	slices.Sort(lines)
	return lines
}

func TestBatchLimitsDoNotChangeIndex(t *testing.T) {
	objects, tips := openObjects(t, buildMixedHistory(t))
	buildIndex := func(w Walker) (content []string, batchCount int) {
		out := newIndex(t)
		w.Objects = objects
		w.AfterBatch = func(bool) error {
			batchCount++
			return nil
		}
		_, err := w.Walk(t.Context(), out, tips)
		checkError(t, err)
		return dumpIndex(t, out.Index()), batchCount
	}
	expected, batchCount := buildIndex(Walker{})
	if batchCount != 1 {
		t.Fatalf("got %d batches with the default limits, expected 1", batchCount)
	}
	for name, w := range map[string]Walker{
		"commits in parts": {BatchWeight: 10},
		"spilled counts":   {CountingMemory: 100 * bytesPerWord},
		"both":             {BatchWeight: 30, CountingMemory: 100 * bytesPerWord},
	} {
		got, batchCount := buildIndex(w)
		if !slices.Equal(got, expected) {
			t.Errorf("%s: %d entries differ from the %d of one batch", name, len(got), len(expected))
		}
		if w.BatchWeight > 0 && batchCount == 1 {
			t.Errorf("%s: there was only one batch", name)
		}
	}
}

func TestLargeFileIsSpilledInParts(t *testing.T) {
	const wordCount, maxBufferedWords = 1000, 50
	var text strings.Builder
	for n := range wordCount {
		fmt.Fprintf(&text, "everywhere w%d\n", n)
	}
	objects, changes := storeEdits(t, "a.csv", []edit{{after: text.String()}})
	got := map[string]uint32{}
	collectCounts := func(words []string, counted []*change) error {
		if len(words) > maxBufferedWords+1 {
			t.Errorf("%d words were buffered", len(words))
		}
		for _, ch := range counted {
			for _, count := range ch.counts {
				got[words[count.Word]] += count.Added
			}
		}
		return nil
	}
	c := newCounter(objects, nil)
	c.enableSpilling(maxBufferedWords*bytesPerWord, collectCounts)
	checkError(t, c.countPath(t.Context(), changes))
	checkError(t, collectCounts(c.table.listWords(), c.buffered))
	if len(got) != wordCount+1 || got["everywhere"] != wordCount || got["w999"] != 1 {
		t.Errorf("got %d distinct words and %d occurrences of the common word", len(got), got["everywhere"])
	}
}

func TestCanceledCommitIsNotIndexed(t *testing.T) {
	objects, tips := openObjects(t, buildMixedHistory(t))
	dir := t.TempDir()
	out, err := store.NewWriter(dir, "test")
	checkError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reportCount := 0 // there is one for each file, and the first commit has twelve
	cancelMidCommit := func(int, int) {
		reportCount++
		if reportCount == 7 {
			cancel()
		}
	}
	walker := Walker{Objects: objects, BatchWeight: 10, Progress: cancelMidCommit}
	added, err := walker.Walk(ctx, out, tips)
	if !errors.Is(err, context.Canceled) || added != 0 || out.Index().Size().Commits != 0 {
		t.Errorf("%d commits were added: %v", added, err)
	}
	checkError(t, out.Close())
	entries, err := os.ReadDir(dir)
	checkError(t, err)
	if slices.ContainsFunc(entries, os.DirEntry.IsDir) {
		t.Errorf("temporary parts remain: %v", entries)
	}
}

func TestWordsWithCommonPrefixAreDistinct(t *testing.T) {
	const text = "a_word_that_is_longer_than_two_heads_of_sixteen"
	counts := newWordTable()
	for length := 1; length <= len(text); length++ {
		counts.add([]byte(text)[:length], false, added)                // with spare capacity
		counts.add(slices.Clip([]byte(text[:length])), false, removed) // without
	}
	words := counts.listWords()
	taken := counts.takeCounts()
	if len(taken) != len(text) {
		t.Fatalf("got %q", words)
	}
	for n, count := range taken {
		if words[count.Word] != text[:n+1] || count.Added != 1 || count.Removed != 1 {
			t.Errorf("%s: %+v", words[count.Word], count)
		}
	}
}
