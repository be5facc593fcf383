package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openTerminal returns a new terminal, and a reader of what is written to it.
func openTerminal(t *testing.T) (terminal *os.File, screen *bufio.Reader) {
	t.Helper()
	controller, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminal is available:", err)
	}
	t.Cleanup(func() { _ = controller.Close() })
	requireNoError(t, unix.IoctlSetPointerInt(int(controller.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(controller.Fd()), unix.TIOCGPTN)
	requireNoError(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	requireNoError(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	return terminal, bufio.NewReader(controller)
}

// startOnTerminal starts symhist. Reads from the returned reader fail once it and its pager have exited.
func startOnTerminal(t *testing.T, repo *gittest.Repo, pager string, args ...string) (*exec.Cmd, *bufio.Reader) {
	t.Helper()
	terminal, screen := openTerminal(t)
	command := exec.CommandContext(t.Context(), "symhist", args...)
	command.Dir = repo.Dir
	command.Env = append(os.Environ(), "GIT_PAGER="+pager, "NO_COLOR=1")
	command.Stdout = terminal
	command.Stderr = terminal
	requireNoError(t, command.Start())
	requireNoError(t, terminal.Close())
	return command, screen
}

func expectStatus(t *testing.T, command *exec.Cmd, expected int) {
	t.Helper()
	if err := command.Wait(); command.ProcessState.ExitCode() != expected {
		t.Errorf("the command exited with %v, expected status %d", err, expected)
	}
}

func newFIFO(t *testing.T) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "fifo")
	requireNoError(t, unix.Mkfifo(name, 0o600))
	return name
}

func createRepo(t *testing.T, lineCount int) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.unknown": strings.Repeat("hit\n", lineCount)})
	return repo
}

func TestInterruptStopsWorkThatIgnoresContext(t *testing.T) {
	fifo := newFIFO(t)
	command, _ := startOnTerminal(t, createRepo(t, 1), "cat", "refs", "-f", fifo)
	writer, err := os.OpenFile(fifo, os.O_WRONLY, 0) // blocks until the command opens the FIFO
	requireNoError(t, err)
	defer writer.Close()
	requireNoError(t, command.Process.Signal(os.Interrupt))
	expectStatus(t, command, exitInterrupted)
}

func TestInterruptStopsQueryAndBlockedPager(t *testing.T) {
	// lineCount exceeds the pipe buffer.
	const lineCount = 20_000
	const blockedPager = "trap '' INT TERM; echo started; exec sleep 1000"
	command, screen := startOnTerminal(t, createRepo(t, lineCount), blockedPager, "refs", "hit")
	_, err := screen.ReadString('\n')
	requireNoError(t, err)
	requireNoError(t, command.Process.Signal(os.Interrupt))
	expectStatus(t, command, exitInterrupted)
	// EIO means that no process has the terminal open
	if rest, err := io.ReadAll(screen); !errors.Is(err, syscall.EIO) {
		t.Errorf("remaining pager output: %q, %v", rest, err)
	}
}

func TestInterruptKeepsPagerWithCompleteResult(t *testing.T) {
	fifo := newFIFO(t)
	command, screen := startOnTerminal(t, createRepo(t, 1), "cat; cat "+fifo, "refs", "hit")
	writer, err := os.OpenFile(fifo, os.O_WRONLY, 0) // blocks until the pager has read all its input
	requireNoError(t, err)
	requireNoError(t, command.Process.Signal(os.Interrupt))
	_, err = writer.WriteString("still reading")
	requireNoError(t, errors.Join(err, writer.Close()))
	expectStatus(t, command, 0)
	if shown, _ := io.ReadAll(screen); !strings.HasSuffix(string(shown), "still reading") {
		t.Errorf("the screen has %q", shown)
	}
}

// lockIndex keeps the repository's index locked, and empty, until release is called.
func lockIndex(t *testing.T, repo *gittest.Repo) (release func()) {
	t.Helper()
	locked, released := make(chan struct{}), make(chan struct{})
	pause := sync.OnceFunc(func() {
		close(locked)
		<-released
	})
	options := history.Options{IgnoreGitEnv: true, Progress: func(history.Progress) { pause() }}
	opened, err := history.Open(repo.Dir, options)
	requireNoError(t, err)
	// the command's output reveals any failure
	go func() { _, _ = opened.Update(t.Context(), history.UpdateOptions{}) }()
	<-locked
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(func() {
		release()
		_ = opened.Close()
	})
	return release
}

func TestSlowQueryErasesProgressBeforeResult(t *testing.T) {
	for pager, prefix := range map[string]string{"cat": "", "sed s/^/paged:/": "paged:"} {
		repo := createRepo(t, 1)
		release := lockIndex(t, repo)
		command, screen := startOnTerminal(t, repo, pager, "releases", "hit", "HEAD", "--format", "grep")
		output := ""
		for !strings.Contains(output, "Working") {
			chunk, err := screen.ReadString(':')
			requireNoError(t, err)
			output += chunk
		}
		release()
		rest, _ := io.ReadAll(screen) // a closed terminal returns an error instead of EOF
		expectStatus(t, command, 0)
		_, afterNotice, _ := strings.Cut(renderScreen(output+string(rest)), "waiting for it\n")
		if afterNotice != prefix+"HEAD:hit:1\n" {
			t.Errorf("with %s the screen has %q", pager, output+string(rest))
		}
	}
}

func TestProgressIsHiddenInPipeline(t *testing.T) {
	terminal, _ := openTerminal(t)
	pipeReader, pipe, err := os.Pipe()
	requireNoError(t, err)
	defer pipeReader.Close()
	defer pipe.Close()
	for _, c := range []struct {
		stdout, stderr *os.File
		isShown        bool
	}{
		{stdout: terminal, stderr: terminal, isShown: true},
		{stdout: pipe, stderr: terminal},
		{stdout: terminal, stderr: pipe},
	} {
		progressCtx, stop := newApp(nil, nil, c.stdout, c.stderr).startProgress(t.Context())
		stop()
		if isShown := progressCtx != t.Context(); isShown != c.isShown {
			t.Errorf("%s and %s: progress is shown: %v", c.stdout.Name(), c.stderr.Name(), isShown)
		}
	}
}
