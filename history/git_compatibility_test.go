package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// These tests check git compatibility through whole queries. The per-case comparisons with git are in package repo.

func TestWorkTreeDiffAgreesWithGitDiff(t *testing.T) {
	for _, command := range []string{
		"status",
		"update-index --assume-unchanged out/b.c",
		"update-index --skip-worktree out/b.c",
		"update-index --split-index",
		"sparse-checkout set --no-sparse-index src",
		"sparse-checkout set --sparse-index src",
	} {
		repository := gittest.New(t)
		repository.Commit(gittest.Files{"src/a.c": "int a;\n", "out/b.c": "int b;\n"})
		repository.RunGit(strings.Fields(command)...)
		repository.WriteFiles(gittest.Files{"out/b.c": "int b;\nint banned;\n"})
		got := openRepository(t, repository.Dir, "").formatDiff("banned", Range{})
		expected := ""
		if _, err := repository.TryGit("", "diff", "--quiet", "HEAD"); err != nil {
			expected = "added"
		}
		expectEqual(t, command, got, expected)
	}
}

func TestUnreadableRefDoesNotFallBackToPackedRef(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(gittest.Files{"a.c": "int old_name;\n"})
	repository.RunGit("pack-refs", "--all")
	repository.Commit(gittest.Files{"a.c": "int new_name;\n"})
	repository.WriteFiles(gittest.Files{".git/refs/heads/main": gittest.Deleted})
	// A symbolic link to itself is unreadable even for root.
	if err := os.Symlink("main", filepath.Join(repository.Dir, ".git/refs/heads/main")); err != nil {
		t.Fatal(err)
	}
	if got := openRepository(t, repository.Dir, "").formatRefs(selectSymbol("*_name"), "main"); !strings.Contains(got,
		"refs/heads/main") {
		t.Errorf("got %q; expected an error that names the ref", got)
	}
}

func TestIgnoreGitEnvControlsGitVariables(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit(gittest.Files{"src/a.c": "int keep;\n", "map": "Proper <tester@example.com>\n"})
	t.Setenv("GIT_CONFIG_PARAMETERS", "'mailmap.file'='map'")
	t.Setenv("GIT_ICASE_PATHSPECS", "1")
	for ignores, expected := range map[bool]string{false: "Proper src/a.c", true: "Tester "} {
		r, err := Open(repository.Dir, Options{IgnoreGitEnv: ignores})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		head, err := r.Resolve(t.Context(), Revision{})
		if err != nil {
			t.Fatal(err)
		}
		found := r.Refs(t.Context(), RefsQuery{Selection: selectSymbol("keep", "SRC")})
		paths := formatRecords(found, func(o Occurrence) string { return o.Path })
		expectEqual(t, "author and paths", head.Author+" "+paths, expected)
	}
}

func TestCommonQueriesDoNotRequireGitExecutable(t *testing.T) {
	repository := gittest.New(t)
	first := repository.Commit(gittest.Files{"a.c": "int keep;\n", ".mailmap": "Proper <tester@example.com>\n"})
	repository.Commit(gittest.Files{"b.c": "int other;\n"})
	repository.WriteFiles(gittest.Files{"b.c": "int other;\nint banned;\n"})
	t.Setenv("PATH", t.TempDir())
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "refs", s.formatRefs(selectSymbol("keep", "*.c"), "main~^{tree}"), "a.c:1")
	expectEqual(t, "diff", s.formatDiff("banned", Range{}), "added")
	entries := s.Log(t.Context(), LogQuery{Selection: selectSymbol("keep")})
	expectEqual(t, "log", formatRecords(entries, func(e LogEntry) string {
		return e.Hash + " " + e.Author
	}), first+" Proper")
}
