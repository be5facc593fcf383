// Package gittest builds real git repositories for tests, with an isolated environment and fixed dates.
package gittest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Files maps paths to their content.
type Files map[string]string

// Deleted is the content that marks a file for deletion.
const Deleted = "\x00gone"

// Repo is a test repository. New and Clone create it in a directory that is deleted when the test ends.
type Repo struct {
	Dir         string
	t           testing.TB
	elapsedDays int
}

// Env returns environment variables that isolate git from the user's configuration.
func Env() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=gc.auto",
		"GIT_CONFIG_VALUE_0=0",
		"GIT_CONFIG_KEY_1=maintenance.auto",
		"GIT_CONFIG_VALUE_1=false",
		"GIT_AUTHOR_NAME=Tester",
		"GIT_AUTHOR_EMAIL=tester@example.com",
		"GIT_COMMITTER_NAME=Tester",
		"GIT_COMMITTER_EMAIL=tester@example.com",
	}
}

// New returns an empty repository on the branch main.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	r := Open(t, t.TempDir())
	r.RunGit(append([]string{"init", "-q", "-b", "main"}, options...)...)
	return r
}

// Open returns a Repo for the existing directory dir.
func Open(t testing.TB, dir string) *Repo { return &Repo{Dir: dir, t: t} }

// TryGit runs git with args and input as its standard input, and returns its output and error.
func (r *Repo) TryGit(input string, args ...string) (string, error) {
	date := fmt.Sprintf("%d +0000", 1577880000+r.elapsedDays*86400) // one day per commit, from noon on 2020-01-01
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, strings.NewReader(input), &stderr
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = slices.Concat(inherited, Env(), []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date})
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// RunGitWithInput is like TryGit, but fails the test on error.
func (r *Repo) RunGitWithInput(input string, args ...string) string {
	r.t.Helper()
	out, err := r.TryGit(input, args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// RunGit is RunGitWithInput with empty input.
func (r *Repo) RunGit(args ...string) string {
	r.t.Helper()
	return r.RunGitWithInput("", args...)
}

// WriteFiles writes or deletes files in the work tree.
func (r *Repo) WriteFiles(files Files) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		err := os.RemoveAll(path)
		if content != Deleted {
			_ = os.MkdirAll(filepath.Dir(path), 0o777)
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits all changes, and returns the commit hash.
func (r *Repo) Commit(files Files) string {
	r.t.Helper()
	r.WriteFiles(files)
	r.RunGit("add", "-A")
	r.RunGit("commit", "-q", "--allow-empty", "-m", fmt.Sprint("day ", r.elapsedDays))
	r.elapsedDays++
	return r.RunGit("rev-parse", "HEAD")
}

// AdvanceClock advances the date of the next commit by days.
func (r *Repo) AdvanceClock(days int) { r.elapsedDays += days }

// Merge runs git merge with args, and commits the result together with files, which must resolve any conflict.
func (r *Repo) Merge(files Files, args ...string) string {
	r.t.Helper()
	_, _ = r.TryGit("", append([]string{"merge", "-q", "--no-ff", "--no-commit"}, args...)...)
	return r.Commit(files)
}

// Clone clones r through a file:// URL, so that options such as --depth apply.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	clone := &Repo{Dir: r.t.TempDir(), t: r.t, elapsedDays: r.elapsedDays}
	r.RunGit("config", "uploadpack.allowFilter", "true")
	r.RunGit(slices.Concat([]string{"clone", "-q"}, options, []string{"file://" + r.Dir, clone.Dir})...)
	return clone
}

// CommitSpec describes a commit for ImportCommits: its complete tree, and the indexes of its parents.
type CommitSpec struct {
	Files   Files
	Parents []int
}

// ImportCommits creates commits with git fast-import and returns their hashes. Each has a branch; main is the last.
func (r *Repo) ImportCommits(commits []CommitSpec) []string {
	r.t.Helper()
	var stream strings.Builder
	for n, c := range commits {
		fmt.Fprintf(
			&stream,
			"commit refs/heads/c%d\nmark :%d\ncommitter Tester <tester@example.com> %d +0000\ndata 0\n",
			n,
			n+1,
			1577880000+n,
		)
		for i, parent := range c.Parents {
			fmt.Fprintf(&stream, "%s :%d\n", [...]string{"from", "merge"}[min(i, 1)], parent+1)
		}
		stream.WriteString("deleteall\n")
		for name, content := range c.Files {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
		fmt.Fprintf(&stream, "\nget-mark :%d\n", n+1)
	}
	fmt.Fprintf(&stream, "reset refs/heads/main\nfrom :%d\n", len(commits))
	return strings.Fields(r.RunGitWithInput(stream.String(), "fast-import", "--quiet"))
}
