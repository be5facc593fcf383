package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A repository's config can point at any file, so git refuses to read a discovered repository that another
// user owns (safe.directory), and can be set to refuse a bare one (safe.bareRepository). Those two settings apply
// only in system, global and command-line configuration, and their syntax and defaults differ between git
// versions, so the check is delegated to git. Git is not started for a working tree that the user owns.

// ErrUnsafe is the error for a repository that git refuses under safe.directory or safe.bareRepository.
var ErrUnsafe = errors.New("unsafe repository")

// checkSafety returns ErrUnsafe if git refuses found, which was discovered in dir. It reads none of its config.
func checkSafety(dir string, found *location, env environment) error {
	isOwned := !slices.ContainsFunc(found.ownedPaths, func(path string) bool { return !isOwnedByUser(path) })
	if isOwned && found.workTree != "" {
		return nil
	}
	gitDir, err := discoverWithGit(dir, env)
	exitErr, isRefused := errors.AsType[*gitExitError](err)
	switch {
	case isRefused && strings.Contains(strings.ToLower(exitErr.message), "safe.barerepository"):
		const hint = "name it with GIT_DIR, or run: git config --global safe.bareRepository all"
		return fmt.Errorf("%w: %s; %s", ErrUnsafe, strings.TrimPrefix(exitErr.message, "fatal: "), hint)
	case isOwned && (err == nil || isRefused || errors.Is(err, errNoGit)):
		// A git that is too old for the repository's format fails too, which says nothing about safety.
		return nil
	case isRefused:
		return fmt.Errorf("%w: %s", ErrUnsafe, strings.TrimPrefix(exitErr.message, "fatal: "))
	case errors.Is(err, errNoGit):
		const hint = "install git, or name the repository with GIT_DIR"
		return fmt.Errorf("%w: another user owns %s, and safe.directory cannot be read since %w; %s",
			ErrUnsafe, dir, err, hint)
	case err != nil:
		return fmt.Errorf("checking safe.directory for %s: %w", dir, err)
	case !isSameFile(gitDir, found.gitDir):
		return fmt.Errorf("%w: another user owns %s, and git does not recognize it as a repository", ErrUnsafe, dir)
	}
	return nil
}

// discoverWithGit returns the git directory that git discovers from dir.
func discoverWithGit(dir string, env environment) (string, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return "", errNoGit
	}
	command := exec.Command(program, "rev-parse", "--absolute-git-dir")
	command.Dir = dir
	// The process's GIT_CONFIG_* variables configure the user and not one repository, so they apply whatever env is.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	command.Env = slices.Concat(
		inherited, env.listPassedVariables(), env.listVariables("GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"))
	output, err := runCommand(context.Background(), command, "rev-parse")
	return strings.TrimSuffix(output, "\n"), err
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
