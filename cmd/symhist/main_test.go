package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/symhist/symhist/testdata/gittest"
)

var (
	update    = flag.Bool("update", false, "rewrite the expected output in the test scripts")
	killCount = flag.Int("kills", 4, "how many writers to kill")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"symhist": main, "git-symhist": main})
}

// runInProcess runs a command line in this process, and returns the exit status.
func runInProcess(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return newApp(args, stdin, stdout, stderr).run(ctx)
}

func TestStories(t *testing.T) {
	actionScript, err := filepath.Abs("../../.github/actions/check/check.sh")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/stories", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, gittest.Env()...)
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("ACTION_SCRIPT", actionScript)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": runCommit, "status": runStatus},
	})
}

// runCommit implements "commit DIR": commit DIR to ./repo, a day after the last commit, tag it DIR, and cd there.
func runCommit(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	day, _ := strconv.Atoi(ts.Getenv("DAY"))
	date := fmt.Sprintf("%d +0000", 1577880000+day*86400)
	ts.Setenv("DAY", strconv.Itoa(day+1))
	ts.Setenv("GIT_AUTHOR_DATE", date)
	ts.Setenv("GIT_COMMITTER_DATE", date)
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main", work+"/repo"))
	ts.Check(ts.Chdir(work + "/repo"))
	for _, command := range []string{
		"--work-tree=../" + args[0] + " add -A",
		"commit -qm " + args[0],
		"tag " + args[0],
		"reset -q --hard",
		"clean -qfd",
	} {
		ts.Check(ts.Exec("git", strings.Fields(command)...))
	}
}

// runStatus implements "status N ARGS...": run symhist with ARGS, and expect exit status N.
func runStatus(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec("symhist", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, expected %s", got, args[0])
	}
}

func createLongHistory(t *testing.T, commitCount int) *gittest.Repo {
	t.Helper()
	var stream strings.Builder
	for n := range commitCount {
		stream.WriteString("commit refs/heads/main\n")
		fmt.Fprintf(&stream, "committer Tester <tester@example.com> %d +0000\ndata 0\n", 1_000_000_000+n)
		// Adding and deleting files produces enough postings for several batches.
		for k := range 4 {
			content := strings.Repeat(fmt.Sprintf("int v%d = hit;\n", n%50), 1+n%5)
			fmt.Fprintf(&stream, "M 644 inline d%d/f%d.c\ndata %d\n%s\n", k, n%20, len(content), content)
			fmt.Fprintf(&stream, "D d%d/f%d.c\n", k, (n+10)%20)
		}
	}
	repo := gittest.New(t)
	repo.RunGitWithInput(stream.String(), "fast-import", "--quiet")
	return repo
}

func TestKilledWritersDoNotCorruptResults(t *testing.T) {
	repo, rng := createLongHistory(t, 5000), rand.New(rand.NewPCG(1, 2))
	newCommand := func(args ...string) *exec.Cmd {
		return exec.Command("symhist", append([]string{"-C", repo.Dir}, args...)...)
	}
	start := time.Now()
	if out, err := newCommand("index").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	indexDuration := time.Since(start)
	for n := range *killCount {
		if n%2 == 0 {
			_ = os.RemoveAll(repo.Dir + "/.git/symhist")
		}
		writer := newCommand("index", "--rebuild="+strconv.FormatBool(n%4 == 1))
		revision := fmt.Sprint("HEAD~", rng.IntN(4000))
		readers := []*exec.Cmd{
			newCommand("refs", "hit", revision),
			newCommand("releases", "hit", revision, "--format", "grep"),
		}
		var outputs [2]bytes.Buffer
		readers[0].Stdout, readers[1].Stdout = &outputs[0], &outputs[1]
		err := writer.Start()
		delay := time.Duration(rng.Int64N(int64(indexDuration)))
		time.Sleep(delay / 2)
		err = errors.Join(err, readers[0].Start(), readers[1].Start())
		time.Sleep(delay / 2)
		_ = writer.Process.Signal([]os.Signal{os.Kill, os.Kill, os.Interrupt}[n%3])
		_ = writer.Wait()
		err = errors.Join(err, readers[0].Wait(), readers[1].Wait())
		expected := len(strings.Split(repo.RunGit("grep", "-ow", "hit", revision), "\n"))
		listed := bytes.Count(outputs[0].Bytes(), []byte("\n"))
		if err != nil || listed != expected || outputs[1].String() != fmt.Sprintf("%s:hit:%d\n", revision, expected) {
			t.Fatalf("kill %d: %v; expected %d, but releases printed %s", n, err, expected, &outputs[1])
		}
	}
	for _, name := range []string{"index", "verify"} {
		if out, err := newCommand(name).CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", name, err, out)
		}
	}
}

func TestClosedPipeExitsSilently(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.unknown": strings.Repeat("hit\n", 100_000)})
	out, err := exec.Command("sh", "-c", `symhist -C "$0" refs hit | head -n 1`, repo.Dir).CombinedOutput()
	if err != nil || string(out) != "a.unknown:1:1:hit\n" {
		t.Errorf("%v: %q", err, out)
	}
}

func TestCompletionListsEverySymbol(t *testing.T) {
	const symbolCount = 1000
	var source strings.Builder
	for n := range symbolCount {
		fmt.Fprintf(&source, "int name%d;\n", n)
	}
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": source.String()})
	if out, err := exec.Command("symhist", "-C", repo.Dir, "index").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	out, err := exec.Command("symhist", "__complete", "-C", repo.Dir, "refs", "name").Output()
	if got := bytes.Count(out, []byte("name")); err != nil || got != symbolCount {
		t.Errorf("%d completions, %v", got, err)
	}
}
