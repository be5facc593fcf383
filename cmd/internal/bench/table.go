package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

const mebibyte = 1 << 20

// table measures and prints one row after another.
type table struct {
	options  options
	timer    timer
	indexDir string
	out      io.Writer
	// gitTimes caches the median time of each git command, since git log -S is slow and appears in several rows.
	gitTimes map[string]time.Duration
}

func newTable(o options, repoDir, indexDir string, out io.Writer) *table {
	return &table{
		options:  o,
		timer:    timer{dir: repoDir, runCount: o.runCount},
		indexDir: indexDir,
		out:      out,
		gitTimes: map[string]time.Duration{},
	}
}

func (t *table) printRows() error {
	queries := slices.DeleteFunc(t.options.listQueries(), func(q query) bool { return !t.isSelected(q.args...) })
	if len(queries) == 0 && !t.isSelected("index") {
		return fmt.Errorf("no row matches %q", t.options.rows)
	}
	const heading = "| work | symhist | its CPU | its memory | git | git ÷ symhist |\n|---|--:|--:|--:|--:|--:|\n"
	if _, err := fmt.Fprint(t.out, heading); err != nil {
		return err
	}
	if t.isSelected("index") {
		if err := t.printIndexing(); err != nil {
			return err
		}
	}
	if len(queries) == 0 {
		return nil
	}
	// This step is not timed. It indexes what the queries need, and the other branches, as in a user's index.
	for _, args := range [][]string{{"index"}, {"index", t.options.revision}} {
		if _, err := t.timer.measureOnce(t.newSymhistCommand(t.indexDir, args...)); err != nil {
			return err
		}
	}
	for _, q := range queries {
		if err := t.printQuery(q); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) isSelected(args ...string) bool {
	return t.options.rows == nil || t.options.rows.MatchString(strings.Join(args, " "))
}

// newSymhistCommand returns the symhist command for args. The flags come first, since args may end in paths.
func (t *table) newSymhistCommand(indexDir string, args ...string) command {
	return slices.Concat(command{t.options.program, args[0], "--index-dir", indexDir, "--json"}, args[1:])
}

// printIndexing times building an index in a new directory, which becomes t.indexDir unless that already exists.
func (t *table) printIndexing() error {
	tempDir, err := os.MkdirTemp(t.options.cacheDir, "fresh")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	if err := t.printInitialIndexing(tempDir); err != nil {
		return err
	}
	if err := t.printUpdates(tempDir); err != nil {
		return err
	}
	if _, err := os.Stat(t.indexDir); err == nil {
		return nil
	}
	return os.Rename(tempDir, t.indexDir)
}

// printInitialIndexing times indexing all but the last commit, which is left for printUpdates.
func (t *table) printInitialIndexing(indexDir string) error {
	var git baseline
	if symbols := t.options.listSymbols(); len(symbols) > 0 {
		git = t.options.newPickaxe(symbols[len(symbols)-1])
	}
	gitTime, err := t.measureGit(git) // first, since it also loads the pack files into the page cache
	if err != nil {
		return err
	}
	usage, err := t.timer.measureOnce(t.newSymhistCommand(indexDir, "index", "HEAD~1"))
	if err != nil {
		return err
	}
	size, err := computeDirectorySize(indexDir)
	if err != nil {
		return err
	}
	label := fmt.Sprintf("`index` (%.0f MiB on disk)", float64(size)/mebibyte)
	if gitTime != 0 {
		label += ", beside one `git log -S`"
	}
	return t.printRow(label, usage, gitTime)
}

func (t *table) printUpdates(indexDir string) error {
	update := t.newSymhistCommand(indexDir, "index", "HEAD")
	usage, err := t.timer.measureOnce(update)
	if err != nil {
		return err
	}
	if err := t.printRow("`index` after one more commit on the first-parent line", usage, 0); err != nil {
		return err
	}
	usage, err = t.timer.measureMedian(update)
	if err != nil {
		return err
	}
	return t.printRow("`index` with nothing new", usage, 0)
}

func (t *table) printQuery(q query) error {
	usage, err := t.timer.measureMedian(t.newSymhistCommand(t.indexDir, q.args...))
	if err != nil {
		return err
	}
	gitTime, err := t.measureGit(q.git)
	if err != nil {
		return err
	}
	label := "`" + strings.Join(q.args, " ") + "`"
	if gitTime != 0 {
		label += ", beside `" + q.git.name + "`"
	}
	return t.printRow(label, usage, gitTime)
}

// measureGit returns 0 if git is not to be timed.
func (t *table) measureGit(git baseline) (time.Duration, error) {
	if !t.options.withGit || git.command == nil {
		return 0, nil
	}
	key := strings.Join(git.command, " ")
	if _, isCached := t.gitTimes[key]; !isCached {
		usage, err := t.timer.measureMedian(git.command)
		if err != nil {
			return 0, err
		}
		t.gitTimes[key] = usage.wallTime
	}
	return t.gitTimes[key], nil
}

// printRow prints one row. It leaves git's columns empty if gitTime is 0.
func (t *table) printRow(label string, usage cost, gitTime time.Duration) error {
	gitColumns := "| |"
	if gitTime != 0 {
		gitColumns = fmt.Sprintf("%s | %.2f |", formatTime(gitTime), gitTime.Seconds()/usage.wallTime.Seconds())
	}
	memory := ""
	if usage.peakBytes > 0 {
		memory = fmt.Sprint(usage.peakBytes/mebibyte, " MiB")
	}
	const row = "| %s | %s | %s | %s | %s\n"
	_, err := fmt.Fprintf(t.out, row, label, formatTime(usage.wallTime), formatTime(usage.cpuTime), memory, gitColumns)
	return err
}

func formatTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprint(d.Milliseconds(), " ms")
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// computeDirectorySize returns the total size in bytes of the files under dir.
func computeDirectorySize(dir string) (int64, error) {
	var size int64
	err := fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		size += info.Size()
		return nil
	})
	return size, err
}
