package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func generateLines(prefix string, from, to int) (text string) {
	for n := from; n < to; n++ {
		text += fmt.Sprintf("int %s_%d;\n", prefix, n)
	}
	return text
}

func formatFileLog(t *testing.T, before, after files, path string) string {
	t.Helper()
	repository := gittest.New(t)
	repository.ImportCommits([]gittest.CommitSpec{{Files: before}, {Files: after, Parents: []int{0}}})
	log := openRepository(t, repository.Dir, "").FileLog(t.Context(), Revision{}, path)
	return formatRecords(log, func(c FileCommit) string { return c.Path })
}

func TestFileLogFollowsBulkRename(t *testing.T) {
	before, after := files{}, files{}
	for n := 100; n < 400; n++ {
		text := generateLines(fmt.Sprint("v", n), 0, 10)
		before[fmt.Sprint("old", n, ".c")] = text
		after[fmt.Sprint("new", n, ".c")] = text + "int more;\n"
	}
	expectEqual(t, "history", formatFileLog(t, before, after, "new399.c"), "new399.c old399.c")
}

func TestRenameRequiresHalfOfLines(t *testing.T) {
	before := files{"a.c": generateLines("old", 10, 30)}
	for commonCount, expected := range map[int]string{9: "b.c", 10: "b.c a.c"} {
		after := files{"b.c": generateLines("old", 10, 10+commonCount) + generateLines("new", 10+commonCount, 30)}
		expectEqual(t, fmt.Sprint(commonCount, " of 20"), formatFileLog(t, before, after, "b.c"), expected)
	}
	indented := files{"b.c": strings.ReplaceAll(before["a.c"], "int", "\tint")}
	expectEqual(t, "indented", formatFileLog(t, before, indented, "b.c"), "b.c a.c")
}

func TestLastModifiedIsZeroForPathThatNeverExisted(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(files{"a.c": "int a;\n"})
	dates, err := openRepository(t, repository.Dir, "").LastModified(t.Context(), Revision{}, []string{"a.c", "b.c"})
	if err != nil || dates[0].IsZero() || !dates[1].IsZero() {
		t.Errorf("got %v and error %v, expected a date for a.c and zero for b.c", dates, err)
	}
}

func TestTruncatedLineDiffMakesResultIncomplete(t *testing.T) {
	first, second := strings.Repeat("hit(a);\n", 1500), strings.Repeat("hit(b);\n", 1500)
	repository := gittest.New(t)
	repository.Commit(files{"a.c": first + second})
	repository.Commit(files{"a.c": second + first})
	s := openRepository(t, repository.Dir, "")
	_, err := s.Annotate(t.Context(), Revision{}, "a.c")
	expectEqual(t, "annotate, which uses git's heuristic", err, nil)
	expectEqual(t, "diff", strings.HasSuffix(s.formatDiff("hit", ParseRange("HEAD^!")), "incomplete"), true)
}
