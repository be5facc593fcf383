package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/symhist/symhist/history"
)

// app is the state shared by all commands.
type app struct {
	args   []string
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	logger *logger

	// Global flags.
	dir, indexDir string
	color         string
	noPager       bool

	repo *history.Repository // nil until openRepository
	// status is the exit status, unless there is an error.
	status int
	// isPagerReading indicates that the pager has received the whole result. No work is left to interrupt, so Ctrl-C
	// belongs to the pager, and the process must not exit before the pager does.
	isPagerReading atomic.Bool
}

func newApp(args []string, stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{args: args, stdin: stdin, stdout: stdout, stderr: stderr, logger: newLogger(stderr)}
}

// printMessage writes one line to standard error.
func (a *app) printMessage(line string) { a.logger.printMessage(line) }

// resolvePath resolves a command-line file name against the -C directory, as git does.
func (a *app) resolvePath(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}

func (a *app) resolveIndexDir() string {
	return a.resolvePath(cmp.Or(a.indexDir, os.Getenv("SYMHIST_INDEX_DIR")))
}

// openRepository opens the repository of the current directory. run closes it.
func (a *app) openRepository() (err error) {
	onProgress := a.logger.meter.showIndexProgress
	options := history.Options{IndexDir: a.resolveIndexDir(), Progress: onProgress, Notice: a.printMessage}
	a.repo, err = history.Open(a.dir, options)
	return err
}
