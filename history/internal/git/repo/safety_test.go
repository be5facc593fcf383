//go:build unix

package repo

import (
	"errors"
	"os"
	"testing"
)

const (
	chownAll       = "chown -hR 12345 .\n"
	cloneBareToOut = "git clone -q --bare . $OUT/bare.git\n"
)

func makeConfigVariables(key, value string) []string {
	return []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=" + key, "GIT_CONFIG_VALUE_0=" + value}
}

func requireRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("changing a file's owner requires root")
	}
}

// checkSafetyMatchesGit compares Open with git, and both with isRefused.
func checkSafetyMatchesGit(t *testing.T, isRefused bool, hint string, setups []setup) {
	t.Helper()
	for _, s := range setups {
		p := s.build(t, twoFiles)
		_, gitErr := p.runGit("rev-parse", "HEAD")
		_, err := p.tryOpen(t)
		if errors.Is(err, ErrUnsafe) != isRefused || (err != nil) != isRefused || (gitErr != nil) != isRefused {
			t.Errorf("%s: got %v, and %v from git; expected refusal: %v", s.name, err, gitErr, isRefused)
		}
		if isRefused {
			expectError(t, err, hint)
		}
	}
}

func TestSafeDirectoryMatchesGit(t *testing.T) {
	requireRoot(t)
	global := []string{"GIT_CONFIG_GLOBAL=$OUT/config"}
	checkSafetyMatchesGit(t, true, "git config --global --add safe.directory", []setup{
		{name: "everything", script: chownAll},
		{name: "from a subdirectory", script: chownAll, dir: "src"},
		{name: "working tree", script: "chown 12345 ."},
		{name: "git directory", script: "chown 12345 .git"},
		{name: "inside the git directory", script: "chown 12345 .git", dir: ".git"},
		{name: "bare", script: cloneBareToOut + "chown 12345 $OUT/bare.git", dir: "$OUT/bare.git"},
		{name: "gitfile", script: "git worktree add -q $OUT/w; chown 12345 $OUT/w/.git", dir: "$OUT/w"},
		{name: "gitfile's target", script: "git worktree add -q $OUT/w; chown 12345 .git/worktrees/w", dir: "$OUT/w"},
		{name: "allowed by its own config", script: "git config safe.directory '*'\n" + chownAll},
		{name: "malformed config", script: "echo '[' >.git/config\n" + chownAll},
		{name: "another directory is allowed", script: chownAll,
			variables: makeConfigVariables("safe.directory", "$OUT")},
		{name: "list is reset", variables: global,
			script: `printf '[safe]\ndirectory = *\ndirectory =\n' >$OUT/config` + "\n" + chownAll},
	})
	checkSafetyMatchesGit(t, false, "", []setup{
		{name: "wildcard", script: chownAll, variables: makeConfigVariables("safe.directory", "*")},
		{name: "listed", script: "git config -f $OUT/config safe.directory $(pwd -P)\n" + chownAll, variables: global},
		{name: "explicit", script: chownAll, variables: []string{"GIT_DIR=$TOP/.git"}},
		{name: "only a file", script: "chown 12345 a.c .git/config"},
	})
}

func TestSafeBareRepositoryMatchesGit(t *testing.T) {
	explicit := makeConfigVariables("safe.bareRepository", "explicit")
	checkSafetyMatchesGit(t, true, "GIT_DIR", []setup{
		{name: "discovered", script: cloneBareToOut, dir: "$OUT/bare.git", variables: explicit},
		{name: "embedded", script: "git clone -q --bare . src/e", dir: "src/e/refs", variables: explicit},
	})
	checkSafetyMatchesGit(t, false, "", []setup{
		{name: "all", script: cloneBareToOut, dir: "$OUT/bare.git",
			variables: makeConfigVariables("safe.bareRepository", "all")},
		{name: "named", script: cloneBareToOut, variables: append(explicit, "GIT_DIR=$OUT/bare.git")},
		{name: "not bare", variables: explicit},
	})
}

func TestOtherOwnerIsRefusedIfGitCannotConfirm(t *testing.T) {
	requireRoot(t)
	// Git skips a directory whose HEAD is invalid, and accepts the enclosing repository instead.
	nested := setup{script: "git init -q src; echo x >src/.git/HEAD; chown -R 12345 src", dir: "src"}.build(t, twoFiles)
	_, err := nested.tryOpen(t)
	expectError(t, err, "does not recognize")

	otherOwner := setup{script: chownAll}.build(t, twoFiles)
	bare := setup{script: cloneBareToOut, dir: "$OUT/bare.git"}.build(t, twoFiles)
	hideGit(t)
	_, err = otherOwner.tryOpen(t)
	expectError(t, err, "safe.directory")
	bare.open(t)
}
