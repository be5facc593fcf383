package repo

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// testEnv is a working directory and environment in which this package is compared with git.
type testEnv struct {
	dir       string
	variables []string // each NAME=VALUE
}

// listVariables disables the machine's git config, unless p.variables enable it.
func (p testEnv) listVariables() []string {
	return append([]string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}, p.variables...)
}

func (p testEnv) getenv(name string) string {
	for _, variable := range slices.Backward(p.listVariables()) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

func (p testEnv) tryOpen(t testing.TB) (*Repo, error) {
	r, err := Open(p.dir, p.getenv)
	if err == nil {
		t.Cleanup(func() { requireNoError(t, r.Close()) })
	}
	return r, err
}

func (p testEnv) open(t testing.TB) *Repo {
	t.Helper()
	r, err := p.tryOpen(t)
	requireNoError(t, err)
	return r
}

func (p testEnv) runGit(args ...string) (string, error) {
	command := exec.Command("git", args...)
	command.Dir = p.dir
	command.Env = append(listNonGitVariables(), p.listVariables()...)
	out, err := command.Output()
	return strings.TrimSuffix(string(out), "\n"), err
}

func openRepo(t testing.TB, dir string) *Repo {
	t.Helper()
	return testEnv{dir: dir}.open(t)
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runScript runs script in repo, and returns its $OUT, an empty directory outside the repository.
func runScript(t *testing.T, repo *gittest.Repo, script string) (out string) {
	t.Helper()
	out, err := filepath.EvalSymlinks(t.TempDir())
	requireNoError(t, err)
	command := exec.Command("sh", "-ec", script)
	command.Dir = repo.Dir
	command.Env = slices.Concat(listNonGitVariables(), gittest.Env(), []string{"OUT=" + out})
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
	return out
}

// setup is a test case. $OUT and $TOP in dir and variables expand to the script's output and repository directories.
type setup struct {
	name      string
	script    string
	dir       string
	variables []string
}

// build creates a repository with one commit of files, and runs the script in it.
func (s setup) build(t *testing.T, files gittest.Files) testEnv {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit(files)
	expand := strings.NewReplacer("$OUT", runScript(t, repo, s.script), "$TOP", repo.Dir).Replace
	p := testEnv{dir: resolvePath(repo.Dir, expand(s.dir))}
	if s.dir == "" {
		p.dir = repo.Dir
	}
	for _, variable := range s.variables {
		p.variables = append(p.variables, expand(variable))
	}
	return p
}

// makeUnreadableScript returns a script that turns path into a self-referential symlink, which even root cannot read.
func makeUnreadableScript(path string) string {
	return "rm -rf " + path + "; ln -s " + filepath.Base(path) + " " + path + "\n"
}

func expectError(t *testing.T, err error, substring string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), substring) {
		t.Errorf("got the error %v; expected one that contains %q", err, substring)
	}
}

func hideGit(t *testing.T) { t.Setenv("PATH", t.TempDir()) }
