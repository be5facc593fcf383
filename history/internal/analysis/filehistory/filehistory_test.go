package filehistory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// buildBranchRename creates a file that one branch renames and edits while the other also edits it.
func buildBranchRename(t *testing.T) (*gittest.Repo, Follower, []index.CommitID) {
	t.Helper()
	repo := gittest.New(t)
	hashes := repo.ImportCommits([]gittest.CommitSpec{
		{Files: gittest.Files{"d/a": "one\ntwo\nthree\nfour\nfive\n"}},
		{Files: gittest.Files{"d/a": "ONE\ntwo\nthree\nfour\nfive\n"}, Parents: []int{0}},
		{Files: gittest.Files{"b": "one\ntwo\nthree\nfour\nFIVE\n"}, Parents: []int{0}},
		{Files: gittest.Files{"b": "ONE\ntwo\nthree\nfour\nFIVE\nmerged\n"}, Parents: []int{1, 2}},
		{Files: gittest.Files{"b": "ONE\ntwo\nthree\nfour\nFIVE\nmerged\n", "c": "other\n"}, Parents: []int{3}},
	})
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	return repo, Follower{View: view, Cache: filecache.New(reader)}, ids
}

func TestListCommitsFollowsRenamesAndBranches(t *testing.T) {
	_, follower, ids := buildBranchRename(t)
	for path, expected := range map[string][]any{
		"b":     {3, "b", 2, "b", 1, "d/a", 0, "d/a"},
		"d":     {2, "d", 1, "d", 0, "d"},
		"never": nil,
	} {
		commits, err := follower.ListCommits(t.Context(), ids[4], path)
		testrepo.CheckError(t, err)
		var got []any
		for _, commit := range commits {
			got = append(got, slices.Index(ids, commit.ID), commit.Path)
		}
		testrepo.ExpectEqual(t, path, got, expected)
	}
}

func TestFileThatOnlySideBranchHadHasNoRevision(t *testing.T) {
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{
		{Files: gittest.Files{"a": "one\n"}},
		{Files: gittest.Files{"a": "one\n", "side": "two\n"}, Parents: []int{0}},
		{Files: gittest.Files{"a": "three\n"}, Parents: []int{0, 1}},
	})
	reader := testrepo.NewReader(t, repository)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	follower := Follower{View: view, Cache: filecache.New(reader)}
	revision, err := follower.FindRevision("side", ids[2])
	testrepo.CheckError(t, err)
	if revision.Commit != index.NoCommit {
		t.Errorf("FindRevision returned commit %d, expected NoCommit", revision.Commit)
	}
	if path, err := follower.MapPath(t.Context(), ids[1], "side", ids[2]); path != "" || err != nil {
		t.Errorf("MapPath returned %q and %v, expected no path and no error", path, err)
	}
}

func TestAnnotateAgreesWithGitBlame(t *testing.T) {
	repo, follower, ids := buildBranchRename(t)
	expectGitBlame(t, repo, follower, ids[4], "b")
}

func expectGitBlame(t *testing.T, repo *gittest.Repo, follower Follower, tip index.CommitID, path string) {
	t.Helper()
	attributions, exists, err := follower.Annotate(t.Context(), tip, path)
	testrepo.CheckError(t, err)
	commit, err := follower.View.GetHash(tip)
	testrepo.CheckError(t, err)
	blamed := strings.Split(repo.RunGit("blame", "--root", "-slf", commit.String(), "--", path), "\n")
	if !exists || len(attributions) != len(blamed) {
		t.Fatalf("%d lines", len(attributions))
	}
	for n, attribution := range attributions {
		hash, err := follower.View.GetHash(attribution.ID)
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, blamed[n], []string{hash.String(), attribution.Path}, strings.Fields(blamed[n])[:2])
	}
}

// generateHistory returns edits, copies, renames and merges of one file with many repeated lines.
func generateHistory(random *rand.Rand, commitCount int) []gittest.CommitSpec {
	type state struct {
		path  string
		lines []string
	}
	generateLines := func(count int) (lines []string) {
		for range count {
			choices := []string{"\n", "}\n", "  }\n", fmt.Sprintf("  use(value_%d);\n", random.IntN(90))}
			lines = append(lines, choices[min(random.IntN(6), 3)])
		}
		return lines
	}
	states := []state{{path: "a", lines: generateLines(80)}}
	history := []gittest.CommitSpec{{Files: gittest.Files{"a": strings.Join(states[0].lines, "")}}}
	for n := 1; n < commitCount; n++ {
		parents := []int{max(0, n-1-random.IntN(3))}
		next := states[parents[0]]
		at := random.IntN(len(next.lines))
		if parents[0] != n-1 && random.IntN(2) == 0 {
			parents = append(parents, n-1)
			other := states[n-1].lines
			next.lines = slices.Concat(next.lines[:at], other[min(at, len(other)):])
		} else {
			copied := next.lines[at:min(at+random.IntN(5), len(next.lines))]
			deletedEnd := min(at+random.IntN(3), len(next.lines))
			next.lines = slices.Concat(next.lines[:at], copied, generateLines(random.IntN(4)), next.lines[deletedEnd:])
		}
		if random.IntN(10) == 0 {
			next.path = fmt.Sprint("file", n)
		}
		states = append(states, next)
		files := gittest.Files{next.path: strings.Join(next.lines, "")}
		history = append(history, gittest.CommitSpec{Files: files, Parents: parents})
	}
	return history
}

func TestAnnotateAgreesWithGitBlameInRandomHistory(t *testing.T) {
	history := generateHistory(rand.New(rand.NewPCG(1, 2)), 150)
	repo := gittest.New(t)
	hashes := repo.ImportCommits(history)
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	for n := 9; n < len(history); n += 10 {
		for path := range history[n].Files {
			expectGitBlame(t, repo, Follower{View: view, Cache: filecache.New(reader)}, ids[n], path)
		}
	}
}

func TestListCommitsFollowsShortLivedDeletion(t *testing.T) {
	const text = "one\ntwo\nthree\nfour\n"
	for _, c := range []struct {
		days     int
		restored string
		expected []index.CommitID
	}{
		{days: 90, restored: text + "five\n", expected: []index.CommitID{3, 2, 1, 0}},
		{days: 91, restored: text, expected: []index.CommitID{3}},
		{days: 1, restored: "another\nfile\n", expected: []index.CommitID{3}},
	} {
		var stream strings.Builder
		for n, content := range []string{"one\n", text, "", c.restored} {
			date := 1_000_000_000 + n/3*c.days*24*60*60
			stream.WriteString("commit refs/heads/main\n")
			fmt.Fprintf(&stream, "committer T <t@example.com> %d +0000\ndata 0\ndeleteall\n", date)
			if content != "" {
				fmt.Fprintf(&stream, "M 644 inline a\ndata %d\n%s\n", len(content), content)
			}
		}
		repo := gittest.New(t)
		repo.RunGitWithInput(stream.String(), "fast-import", "--quiet")
		reader := testrepo.NewReader(t, repo)
		view, ids := testrepo.BuildView(t, reader, "main")
		follower := Follower{View: view, Cache: filecache.New(reader)}
		commits, err := follower.ListCommits(t.Context(), ids[0], "a")
		testrepo.CheckError(t, err)
		var got []index.CommitID
		for _, commit := range commits {
			got = append(got, commit.ID)
		}
		testrepo.ExpectEqual(t, fmt.Sprint(c.days, " days"), got, c.expected)
		expectGitBlame(t, repo, follower, ids[0], "a")
	}
}
