package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isGitPagerInUse reports whether standard output is a pipe to a pager that git started, as under "git -p symhist".
// Such output is interactive.
func isGitPagerInUse() bool {
	switch strings.ToLower(os.Getenv("GIT_PAGER_IN_USE")) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

// gitConfig reads the git configuration of dir by running git.
type gitConfig struct{ dir string }

// runGit returns git's trimmed output. ok is false if the setting is unset or git is not installed.
func (c gitConfig) runGit(args ...string) (output string, ok bool) {
	out, err := exec.Command("git", append([]string{"-C", c.dir}, args...)...).Output()
	return strings.TrimSpace(string(out)), err == nil
}

// isPagerColorEnabled reports whether color.pager, or its old name pager.color, allows color in a pager.
func (c gitConfig) isPagerColorEnabled() bool {
	output, _ := c.runGit("config", "--bool", "--get-regexp", `^(color\.pager|pager\.color)$`)
	return !strings.HasSuffix(output, " false") // the last value takes precedence
}

// getPagerCommand returns the shell command that git would use to page "git symhist", or "" for none.
func (c gitConfig) getPagerCommand() string {
	// pager.symhist is either a boolean or a command.
	override, hasOverride := c.runGit("config", "pager.symhist")
	if hasOverride {
		value, isBool := c.runGit("config", "--bool", "pager.symhist")
		if isBool && value != "true" {
			return ""
		}
		hasOverride = !isBool
	}
	if command, ok := os.LookupEnv("GIT_PAGER"); ok {
		return command
	}
	if hasOverride {
		return override
	}
	if command, ok := c.runGit("var", "GIT_PAGER"); ok {
		return command
	}
	if command, ok := os.LookupEnv("PAGER"); ok {
		return command
	}
	return "less"
}

// pager writes to a pager process. It starts the process on the first write, so that progress and errors can use the
// terminal until then.
type pager struct {
	command  string
	terminal *os.File
	// onStart is called just before the process starts.
	onStart func()
	// onExit is called after it exits.
	onExit func()

	// mu allows terminate to be called while the pager is starting.
	mu           sync.Mutex
	isTerminated bool
	process      *exec.Cmd
	input        io.WriteCloser
	// exited is closed once the process has ended, and exitErr is then set.
	exited  chan struct{}
	exitErr error
	// terminalState is the state before the pager started, or nil if it is unknown.
	terminalState *term.State
}

// newPager returns nil if config disables the pager, or names a program that is not installed.
func newPager(config gitConfig, terminal *os.File, onStart func()) *pager {
	command := config.getPagerCommand()
	if command == "" || command == "cat" {
		return nil
	}
	programs := []string{"sh"}
	if isBareName := !strings.ContainsAny(command, " \t$~"); isBareName {
		programs = append(programs, command)
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return nil
		}
	}
	return &pager{command: command, terminal: terminal, onStart: onStart, onExit: func() {}}
}

func (p *pager) Write(data []byte) (int, error) {
	if err := p.startOnce(); err != nil {
		return 0, fmt.Errorf("starting the pager %q: %w", p.command, err)
	}
	return p.input.Write(data)
}

func (p *pager) startOnce() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isTerminated {
		return os.ErrClosed
	}
	if p.process != nil {
		return nil
	}
	process := exec.Command("sh", "-c", p.command)
	process.Stdout = p.terminal
	process.Stderr = os.Stderr
	// git sets the same defaults. The user's variables come later, and override them.
	defaults := []string{"LESS=FRX", "LV=-c"}
	if width, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && width > 0 {
		defaults = append(defaults, "COLUMNS="+strconv.Itoa(width))
	}
	process.Env = slices.Concat(defaults, os.Environ())
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	p.onStart()
	p.terminalState, _ = term.GetState(int(p.terminal.Fd())) // on error there is nothing to restore
	if err := process.Start(); err != nil {
		return err
	}
	p.process = process
	p.input = input
	p.exited = make(chan struct{})
	go func() {
		p.exitErr = process.Wait()
		close(p.exited)
		p.onExit()
	}()
	return nil
}

// pagerExitTimeout is how long a pager may restore the screen before it is killed. It is below interruptTimeout.
const pagerExitTimeout = interruptTimeout / 2

// terminate stops the pager after an interrupt, so that a partial result does not look complete. This also unblocks a
// query that is writing to it. Errors are ignored, since the pager may have exited already.
func (p *pager) terminate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasRunning := p.process != nil && !p.isTerminated
	p.isTerminated = true
	if !wasRunning {
		return
	}
	_ = p.input.Close()
	_ = p.process.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(pagerExitTimeout):
		_ = p.process.Process.Kill()
	}
	if p.terminalState != nil {
		_ = term.Restore(int(p.terminal.Fd()), p.terminalState)
	}
}

// wait waits for the pager to exit. It fails if the shell could not run the pager, since the result is then lost.
func (p *pager) wait() error {
	const notExecutable, notFound = 126, 127 // a shell's exit statuses
	if p.process == nil {
		return nil
	}
	_ = p.input.Close() // the pager may have exited already
	<-p.exited
	exit, failed := errors.AsType[*exec.ExitError](p.exitErr)
	if failed && (exit.ExitCode() == notExecutable || exit.ExitCode() == notFound) {
		return fmt.Errorf("the pager %q cannot be run: fix the pager setting, or use --no-pager", p.command)
	}
	return nil
}
