package history

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// createImportedHistory returns a repository whose root commit, imported, repeats the unrelated commit original.
func createImportedHistory(t *testing.T) (repository *gittest.Repo, original, imported string) {
	t.Helper()
	repository = gittest.New(t)
	original = repository.Commit(files{"a.c": generateCalls("a")})
	repository.RunGit("checkout", "-q", "--orphan", "imported")
	return repository, original, repository.Commit(files{"b.c": "int b;\n"})
}

func TestIndexIsRebuiltWhenReplacementsChange(t *testing.T) {
	repository, original, imported := createImportedHistory(t)
	s := openIndexed(t, repository)
	expectEqual(t, "without replacements", s.formatOrigins("hit"), imported[:7])

	repository.RunGit("replace", "--graft", imported, original)
	status, err := s.Status(t.Context())
	expectEqual(t, "status", fmt.Sprint(status.Problem, err),
		"the index is out of date: the replace refs or grafts have changed<nil>")
	expectEqual(t, "refs reads the trees", s.formatRefs(selectSymbol("hit"), "HEAD~"), "a.c:3")
	expectEqual(t, "refs does not rebuild", s.hasNotice("rebuilding"), false)
	expectEqual(t, "replace ref", s.formatOrigins("hit"), original[:7])
	expectEqual(t, "notice", s.hasNotice("the replace refs or grafts have changed; rebuilding"), true)
	expectEqual(t, "unchanged replacements", s.mustUpdate().Added, 0)

	repository.RunGit("replace", "-d", imported)
	expectEqual(t, "deleted replace ref", s.formatOrigins("hit"), imported[:7])

	repository.WriteFiles(files{".git/info/grafts": imported + " " + original + "\n"})
	expectEqual(t, "graft", s.formatLog(LogQuery{Selection: selectSymbol("hit")}), original[:7]+"+1-0")
	_, err = s.Verify(t.Context(), 10)
	expectEqual(t, "verify", err, nil)
}

func TestReplacedBlobIsReadByEveryQuery(t *testing.T) {
	repository := gittest.New(t)
	commit := repository.Commit(files{"a.c": "int stored;\n"})
	s := openIndexed(t, repository)
	repository.RunGit("replace", "HEAD:a.c",
		repository.RunGitWithInput("int replaced;\n", "hash-object", "-w", "--stdin"))
	expectEqual(t, "refs with a stale index", s.formatRefs(selectSymbol("replaced"), "HEAD"), "a.c:1")
	expectEqual(t, "blame", s.formatOrigins("replaced"), commit[:7])
	expectEqual(t, "the stored word", s.formatRefs(selectSymbol("stored"), "HEAD"), "")
	file, _, err := s.OpenFile(t.Context(), Revision{}, "a.c")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	expectEqual(t, "OpenFile", fmt.Sprint(string(content), err), "int replaced;\n<nil>")
}

func TestReplacementCycleIsAnError(t *testing.T) {
	repository, first, second := createTwoCommits(t)
	repository.RunGit("replace", "--graft", first, second)
	if actual := openRepository(t, repository.Dir, "").formatOrigins("hit"); !strings.Contains(actual,
		"its own ancestor") {
		t.Errorf("got %q, expected an error that names the cycle", actual)
	}
}
