package history

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestPatchMatchesGitDiff(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 8))
	var commits []gittest.CommitSpec
	for range 20 {
		text := ""
		for n := range 60 {
			switch rng.IntN(20) {
			case 0:
			case 1:
				text += fmt.Sprintln("other", rng.Int())
			default:
				text += fmt.Sprintln(n)
			}
		}
		commits = append(commits, gittest.CommitSpec{Files: files{"a.c": text}})
	}
	repository := gittest.New(t)
	hashes := repository.ImportCommits(commits)
	s := openRepository(t, repository.Dir, t.TempDir())
	for n := 1; n < len(hashes); n++ {
		q := PatchQuery{Range: Range{From: hashes[n-1], To: hashes[n]}}
		q.File = FileChange{OldPath: "a.c", NewPath: "a.c"}
		patch, err := s.Patch(t.Context(), q)
		expectEqual(t, "error", err, nil)
		var got, expected []string
		for _, hunk := range patch.Hunks {
			got = append(got, "@@")
			for _, line := range hunk {
				sign := "+"
				if line.New == 0 {
					sign = "-"
				} else if line.Old != 0 {
					sign = " "
				}
				got = append(got, sign+line.Text)
			}
		}
		for _, line := range strings.Split(repository.RunGit("diff", hashes[n-1], hashes[n]), "\n")[4:] {
			if strings.HasPrefix(line, "@@") {
				line = "@@"
			}
			expected = append(expected, line)
		}
		expectEqual(t, "patch", strings.Join(got, "\n"), strings.Join(expected, "\n"))
	}
}

func TestChangedFilesPairsRenames(t *testing.T) {
	repository := gittest.New(t)
	same, edited := generateLines("same", 0, 9), generateLines("edited", 0, 9)
	repository.ImportCommits([]gittest.CommitSpec{
		{Files: files{"a/x.c": same, "a/y.c": same, "e.c": edited, "gone.c": "int gone;\n", "kept.c": "1\n"}},
		{
			Files:   files{"b/y.c": same, "c/x.c": same, "f.c": edited + "1\n", "new.c": "\x00", "kept.c": "2\n"},
			Parents: []int{0},
		},
	})
	s := openRepository(t, repository.Dir, t.TempDir())
	list := func(q FilesQuery) string {
		q.Range = ParseRange("HEAD^!")
		changes, err := s.ChangedFiles(t.Context(), q)
		return fmt.Sprint(changes, err)
	}
	expectEqual(t, "all", list(FilesQuery{}),
		"[{a/y.c b/y.c} {a/x.c c/x.c} {e.c f.c} {gone.c } {kept.c kept.c} { new.c}] <nil>")
	expectEqual(t, "by an old path", list(FilesQuery{Paths: []string{"e.c"}}), "[{e.c f.c}] <nil>")
	expectEqual(t, "no renames", list(FilesQuery{Paths: []string{"?.c"}, SkipRenames: true}), "[{e.c } { f.c}] <nil>")
	patch, err := s.Patch(t.Context(), PatchQuery{Range: ParseRange("HEAD^!"), File: FileChange{NewPath: "new.c"}})
	expectEqual(t, "binary", patch.Binary && err == nil, true)
}

func TestFollowFileAcrossBranches(t *testing.T) {
	text := generateLines("v", 0, 9)
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{
		{Files: files{"other.c": "1\n"}},
		{Files: files{"first.c": text}, Parents: []int{0}},
		{Files: files{"left.c": text + "1\n"}, Parents: []int{1}},
		{Files: files{"right.c": text + "2\n"}, Parents: []int{1}},
		{Files: files{"further.c": text + "2\n3\n"}, Parents: []int{3}},
	})
	s := openRepository(t, repository.Dir, t.TempDir())
	for to, expected := range []string{"", "first.c", "left.c", "right.c", "further.c"} {
		got, err := s.FollowFile(t.Context(), Revision{Name: hashes[2]}, "left.c", Revision{Name: hashes[to]})
		expectEqual(t, "path", got, expected)
		expectEqual(t, "is not found", errors.Is(err, ErrNotFound), expected == "")
	}
}
