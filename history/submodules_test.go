package history

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func addSubmodule(outer *gittest.Repo, args ...string) {
	outer.RunGit(append([]string{"-c", "protocol.file.allow=always", "submodule", "add", "-q"}, args...)...)
	outer.RunGit("-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init", "--recursive")
	outer.Commit(nil)
}

// createNestedSubmodules adds lib, whose name differs from its path, and lib/deep. lib.c sorts between lib and lib/.
func createNestedSubmodules(t *testing.T, options ...string) *gittest.Repo {
	t.Helper()
	top, lib, deep := gittest.New(t, options...), gittest.New(t, options...), gittest.New(t, options...)
	deep.Commit(files{"d.c": "int d = hit;\n"})
	lib.Commit(files{"l.c": "int l = hit;\n"})
	addSubmodule(lib, deep.Dir, "deep")
	top.Commit(files{"lib.c": "int t = hit;\n"})
	addSubmodule(top, "--name", "third/party", lib.Dir, "lib")
	return top
}

func (s *testRepository) formatRecursiveRefs(revision Revision, paths ...string) string {
	q := RefsQuery{Selection: selectSymbol("hit", paths...), Revision: revision, RecurseSubmodules: true}
	return formatRecords(s.Refs(s.t.Context(), q), func(o Occurrence) string { return o.Path })
}

func (s *testRepository) formatRecursiveDiff(r Range) string {
	changes := s.Diff(s.t.Context(), DiffQuery{Selection: selectSymbol("hit"), Range: r, RecurseSubmodules: true})
	return formatRecords(changes, func(c Change) string { return string(c.Kind) + ":" + cmp.Or(c.New, c.Old).Path })
}

func TestSubmoduleResultsMatchGitGrep(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repository := createNestedSubmodules(t, "--object-format="+format)
		lib := gittest.Open(t, filepath.Join(repository.Dir, "lib"))
		lib.Commit(files{"more.c": "int m = hit;\n"})
		repository.Commit(nil)
		s := openIndexed(t, repository)
		for _, revision := range []string{"HEAD", "HEAD~1", "HEAD~2"} {
			expected := strings.Fields(strings.ReplaceAll(
				repository.RunGit("grep", "-l", "--recurse-submodules", "hit", revision), revision+":", ""))
			slices.Sort(expected)
			expectEqual(t, revision, s.formatRecursiveRefs(Revision{Name: revision}), strings.Join(expected, " "))
		}
		expectEqual(t, "a path", s.formatRecursiveRefs(Revision{}, "lib/deep"), "lib/deep/d.c")
		expectEqual(t, "without recursion", s.formatRefs(selectSymbol("hit"), "HEAD"), "lib.c:1")
		expectEqual(t, "a bump", s.formatRecursiveDiff(ParseRange("HEAD^!")), "added:lib/more.c")

		lib.WriteFiles(files{"l.c": "\n", "deep/new.c": "int n = hit;\n"})
		expectEqual(t, "on disk", s.formatRecursiveRefs(Revision{WorkTree: true}),
			"lib.c lib/deep/d.c lib/deep/new.c lib/more.c")
		expectEqual(t, "against the disk", s.formatRecursiveDiff(Range{}), "removed:lib/l.c")
		expectEqual(t, "staged", s.formatRecursiveDiff(Range{From: "HEAD~", Staged: true}), "added:lib/more.c")

		repository.RunGit("rm", "-qf", "lib")
		repository.Commit(nil)
		expectEqual(t, "since removed", s.formatRecursiveRefs(Revision{Name: "HEAD~"}, "lib/deep"), "lib/deep/d.c")
	}
}

func TestMissingSubmoduleIsReportedAndNotFetched(t *testing.T) {
	clone := createNestedSubmodules(t).Clone()
	s := openRepository(t, clone.Dir, "")
	_, err := collectRecords(s.Refs(t.Context(), RefsQuery{Selection: selectSymbol("hit"), RecurseSubmodules: true}))
	expectEqual(t, "it is named", errors.Is(err, ErrIncomplete) &&
		strings.Contains(err.Error(), "submodule lib is missing"),
		true)
	expectEqual(t, "on disk", s.formatRecursiveRefs(Revision{WorkTree: true}), "lib.c incomplete")
	expectEqual(t, "outside the paths", s.formatRecursiveRefs(Revision{}, "lib.c"), "lib.c")
	expectEqual(t, "the commit that adds it", s.formatRecursiveDiff(ParseRange("HEAD^!")), "incomplete")
	expectEqual(t, "unchanged", s.formatRecursiveDiff(Range{}), "")
	_, err = os.Stat(filepath.Join(clone.Dir, ".git", "modules"))
	expectEqual(t, "nothing is fetched", errors.Is(err, os.ErrNotExist), true)
}

func TestMissingSubmoduleCommitIsNotReportedAsRemoval(t *testing.T) {
	repository := createNestedSubmodules(t)
	repository.RunGit("update-index", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",lib")
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "staged", s.formatRecursiveDiff(Range{Staged: true}), "incomplete")
	repository.RunGit("commit", "-qm", "a bump")
	expectEqual(t, "committed", s.formatRecursiveDiff(ParseRange("HEAD^!")), "incomplete")
}

func TestSubmoduleIsFoundByGitdirSetting(t *testing.T) {
	repository := createNestedSubmodules(t)
	repository.RunGit("rm", "-qf", "lib")
	repository.Commit(nil)
	repository.RunGit("worktree", "add", "-q", "--detach", "linked")
	if err := os.Rename(repository.Dir+"/.git/modules/third/party",
		repository.Dir+"/.git/modules/third%2fparty"); err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{".git/modules/third%2fparty", repository.Dir + "/.git/modules/third%2fparty"} {
		// Edit the file directly, since a git that does not support the extension rejects the repository.
		config := gittest.Open(t, t.TempDir())
		config.RunGit("config", "-f", repository.Dir+"/.git/config", "submodule.third/party.gitdir", value)
		config.RunGit("config", "-f", repository.Dir+"/.git/config", "core.repositoryFormatVersion", "1")
		config.RunGit("config", "-f", repository.Dir+"/.git/config", "extensions.submodulePathConfig", "true")
		for _, dir := range []string{repository.Dir, repository.Dir + "/linked"} {
			actual := openRepository(t, dir, "").formatRecursiveRefs(Revision{Name: "HEAD~"})
			expectEqual(t, value, actual, "lib.c lib/deep/d.c lib/l.c")
		}
	}
}
