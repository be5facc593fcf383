package tokenblame

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

type files = gittest.Files

// formatSteps follows the last occurrence of word in the last commit's a.c, and formats its steps with commit indexes.
func formatSteps(t *testing.T, word string, history []gittest.CommitSpec) string {
	t.Helper()
	repo := gittest.New(t)
	hashes := repo.ImportCommits(history)
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	follower := filehistory.Follower{View: view, Cache: filecache.New(reader)}
	revision, err := follower.FindRevision("a.c", ids[len(ids)-1])
	testrepo.CheckError(t, err)
	tokenHistory := &History{Start: Location{Revision: revision,
		Offset: strings.LastIndex(history[len(ids)-1].Files["a.c"], word)}}
	testrepo.CheckError(t, Follow(t.Context(), follower, []*History{tokenHistory}))
	var steps []string
	for _, step := range tokenHistory.Steps {
		kind := []string{"introduced", "edited", "renamed", "moved", "cut"}[step.Kind]
		steps = append(steps, fmt.Sprint(kind, " ", slices.Index(ids, step.Commit)))
	}
	return strings.Join(steps, ", ")
}

func buildLinearHistory(trees ...files) []gittest.CommitSpec {
	history := []gittest.CommitSpec{{Files: trees[0]}}
	for n, tree := range trees[1:] {
		history = append(history, gittest.CommitSpec{Files: tree, Parents: []int{n}})
	}
	return history
}

func TestFollowTokenThroughOneChange(t *testing.T) {
	const call, other = "count = read(fd, buffer, size);\n", "one();\ntwo();\nthree();\n"
	for _, c := range []struct{ name, word, before, after, expected string }{
		{"indented", "size", call, "\t" + strings.TrimSpace(call) + "\r\n", "introduced 0"},
		{"wrapped", "size", call, "count = read(fd,\n  buffer, size);\n", "introduced 0"},
		{"edited", "size", call, "count = read(fd, buffer, size - 1);\n", "edited 1, introduced 0"},
		{"shortened", "size", call, "read(fd, buffer, size);\n", "edited 1, introduced 0"},
		{"an operator", "-", call, "count = read(fd, buffer, size - 1);\n", "introduced 1"},
		{"enough kept", "size", call, "total = read(fd, buffer, size);\n", "edited 1, introduced 0"},
		{"too little kept", "size", call, "total = fetch(fd, storage, size);\n", "introduced 1"},
		{"moved", "size", call + other, other + call, "moved 1, introduced 0"},
		{"too short for a move", "size", "f(size);\n" + other, other + "f(size);\n", "introduced 1"},
		{"moved with a block", "n)", call + "f(n);\n" + other, other + call + "f(n);\n", "moved 1, introduced 0"},
		{
			"renamed", "length", "int size;\n" + call, "int length;\ncount = read(fd, buffer, length);\n",
			"renamed 1, introduced 0",
		},
		{"replaced", "length", call, "count = read(fd, buffer, length);\n", "introduced 1"},
		{"deleted above", "size", "check();\n" + call, call, "cut 1, introduced 0"},
		{"deleted below", "size", "a;\n" + call + "check();\nb;\nc;\n", "A;\n" + call + "b;\nC;\n",
			"cut 1, introduced 0"},
	} {
		testrepo.ExpectEqual(t, c.name,
			formatSteps(t, c.word, buildLinearHistory(files{"a.c": c.before}, files{"a.c": c.after})), c.expected)
	}
}

func TestFollowTokenAcrossFilesDeletionsAndMerges(t *testing.T) {
	const call, rest = "count = read(fd, buffer, size);\n", "int stays_behind_in_its_file, and_makes_up_most_of_it;\n"
	for name, c := range map[string]struct {
		history  []gittest.CommitSpec
		expected string
	}{
		"moved from another file": {
			buildLinearHistory(files{"b.c": rest + call}, files{"b.c": rest, "a.c": call}), "moved 1, introduced 0",
		},
		"copied":       {buildLinearHistory(files{"b.c": call}, files{"b.c": call, "a.c": call}), "introduced 1"},
		"renamed file": {buildLinearHistory(files{"b.c": call}, files{"a.c": "  " + call}), "introduced 0"},
		"restored": {
			buildLinearHistory(files{"a.c": call}, files{"b.c": rest}, files{"a.c": call, "b.c": rest}), "introduced 0",
		},
		"from a side branch": {[]gittest.CommitSpec{
			{Files: files{"a.c": rest}},
			{Files: files{"a.c": "int first;\n" + rest}, Parents: []int{0}},
			{Files: files{"a.c": rest + call}, Parents: []int{0}},
			{Files: files{"a.c": "int first;\n" + rest + call}, Parents: []int{1, 2}},
		}, "introduced 2"},
	} {
		testrepo.ExpectEqual(t, name, formatSteps(t, "size", c.history), c.expected)
	}
}

func TestMapUnchangedPreservesToken(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fragments := []string{"a", "bb", ";", " ", "\n", "\n", "\r\n", "\t", strings.Repeat("long ", 60)}
	text := func(count int) (text []byte) {
		for range random.IntN(count) {
			text = append(text, fragments[random.IntN(len(fragments))]...)
		}
		return text
	}
	for range 1000 {
		prefix, suffix := text(12), text(12)
		before, after := slices.Concat(prefix, text(12), suffix), slices.Concat(prefix, text(12), suffix)
		alignment := Align(before, after)
		for _, token := range AppendTokens(nil, after, 0, len(after)) {
			offset, isUnchanged := alignment.MapUnchanged(token.Start)
			if isUnchanged && AppendTokens(nil, before, offset, len(before))[0].Hash != token.Hash {
				t.Fatalf("%q to %q: the token at %d was not at %d", before, after, token.Start, offset)
			}
			if offset, isFound := alignment.MapOffset(token.Start, false); isFound && offset >= len(before) {
				t.Fatalf("%q to %q: the token at %d maps past the end", before, after, token.Start)
			}
		}
	}
}
