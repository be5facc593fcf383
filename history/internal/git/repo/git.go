package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Git is run for the user's settings (config), rare revision syntax and safe.directory (rev-parse),
// refs in a reftable (for-each-ref) and attributes (check-attr). None of these commands runs
// a hook or a filter, and the environment below prevents them from fetching or writing.

var errNoGit = errors.New("git is not on PATH")

// gitExitError reports that git exited with a nonzero status.
type gitExitError struct {
	command string
	status  int
	message string // its stderr, on one line
}

func (e *gitExitError) Error() string {
	return fmt.Sprintf("git %s: %s", e.command, cmp.Or(e.message, "exit status "+strconv.Itoa(e.status)))
}

// runGit runs git with args and returns its output.
func (r *Repo) runGit(ctx context.Context, args ...string) (string, error) {
	command, err := r.newGitCommand(ctx, args...)
	if err != nil {
		return "", err
	}
	return runCommand(ctx, command, args[0])
}

func runCommand(ctx context.Context, command *exec.Cmd, name string) (string, error) {
	out, err := command.Output()
	if err == nil {
		return string(out), nil
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		message := strings.Join(strings.Fields(string(exit.Stderr)), " ")
		return "", &gitExitError{command: name, status: exit.ExitCode(), message: message}
	}
	return "", fmt.Errorf("git %s: %w", name, err)
}

// newGitCommand returns a git command that operates on the same repository as r.
func (r *Repo) newGitCommand(ctx context.Context, args ...string) (*exec.Cmd, error) {
	if r.storageRefs != nil {
		return nil, noDirectoryError{}
	}
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, errNoGit
	}
	options := []string{"--git-dir", r.GitDir, "-c", "core.fsmonitor=false"}
	command := exec.CommandContext(ctx, program, slices.Concat(options, args)...)
	command.Dir = r.baseDir
	command.Env = slices.Concat(listNonGitVariables(), r.env.listPassedVariables(), r.listLocationVariables(), []string{
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none", // for git versions that predate GIT_NO_LAZY_FETCH
		"GIT_OPTIONAL_LOCKS=0",
		// Even reading the staging area makes git write: trees if it is sparse, and a file's mtime if it is split.
		"GIT_INDEX_FILE=" + filepath.Join(r.GitDir, "no-such-index"),
	})
	return command, nil
}

func listNonGitVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
}

// listLocationVariables returns the variables that tell git where the parts of the repository are.
func (r *Repo) listLocationVariables() []string {
	// Quoting allows an alternate to contain the list separator.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var alternates []string
	for _, dir := range r.objectDirs[1:] {
		alternates = append(alternates, `"`+escape.Replace(dir)+`"`)
	}
	variables := []string{
		"GIT_OBJECT_DIRECTORY=" + r.objectDirs[0],
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(alternates, string(filepath.ListSeparator)),
	}
	if r.CommonDir != r.GitDir {
		variables = append(variables, "GIT_COMMON_DIR="+r.CommonDir)
	}
	if r.WorkTree == "" {
		return append(variables, "GIT_IMPLICIT_WORK_TREE=0")
	}
	return append(variables, "GIT_WORK_TREE="+r.WorkTree)
}
