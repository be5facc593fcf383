// Command bench benchmarks symhist against git, and prints a Markdown table.
//
//	go run ./cmd/internal/bench [flags] REPOSITORY
//	go run ./cmd/internal/bench [flags] -generate COMMITS [-branches BRANCHES] [-data MEGABYTES]
//
// It only reads the repository. The index and the executable are built in a temporary directory.
// To repeat one row quickly, select it with -rows, reuse the index with -keep, and skip git with -git=false.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	defaultRuns = 7
	exitFailure = 2
)

// options has the values of the flags. See newFlags for their descriptions.
type options struct {
	rareSymbol, frequentSymbol, blamePath, file string
	fix                                         string
	commonSymbols, extraQueries                 []string
	revision, tags, compareRange, skipPath      string
	apiPath                                     string
	ofSymbol, ofLocation, callee                string
	commits, branches                           []int
	megabytes                                   int

	rows              *regexp.Regexp
	runCount          int
	withGit           bool
	cacheDir, program string
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(exitFailure)
	}
}

func newFlags(o *options) *flag.FlagSet {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&o.rareSymbol, "rare", "", "a `symbol` that occurs in a few files")
	flags.Func("common", "comma-separated `symbols` that occur in many files", func(list string) error {
		o.commonSymbols = append(o.commonSymbols, strings.Split(list, ",")...)
		return nil
	})
	flags.StringVar(&o.frequentSymbol, "everywhere", "",
		"a very common `symbol`, for comparing blame with git blame of its files")
	flags.StringVar(&o.blamePath, "under", ".", "the `path` under which git blames the files of -everywhere")
	flags.StringVar(&o.file, "file", "", "time the blame of every word of this `file`")
	flags.Func("of", "time refs and defs of the target of `SYMBOL@PATH:LINE`, and plain refs", func(text string) error {
		var hasSeparator bool
		o.ofSymbol, o.ofLocation, hasSeparator = strings.Cut(text, "@")
		if !hasSeparator {
			return errors.New("expected SYMBOL@PATH:LINE")
		}
		return nil
	})
	flags.StringVar(&o.callee, "callers", "", "time the callers of this `symbol`, to a depth of 2")
	flags.Func("query", "also time symhist alone with these `arguments`; may be repeated", func(args string) error {
		o.extraQueries = append(o.extraQueries, args)
		return nil
	})
	flags.StringVar(&o.revision, "rev", "HEAD", "the `revision` for refs")
	flags.StringVar(&o.tags, "tags", "", "time releases over the tags that match this `glob`")
	flags.StringVar(&o.compareRange, "compare", "", "time compare over this `range`, A..B")
	flags.StringVar(&o.apiPath, "api", "", "time api --releases under this `path`")
	flags.StringVar(&o.fix, "fix", "", "time show, culprit and affected on this `commit`")
	flags.StringVar(&o.skipPath, "skip", "", "a `path` for git log -S to exclude, since it fails on a missing blob")
	flags.Func("generate", "instead of using a repository, generate a history for each of these `numbers` of commits",
		appendNumbers(&o.commits))
	flags.Func("branches", "give a generated history each of these `numbers` of unmerged branches",
		appendNumbers(&o.branches))
	flags.IntVar(&o.megabytes, "data", 0, "begin a generated history with one commit of this many `megabytes` of CSV")

	flags.Func("rows", "run only the rows whose arguments match this `regexp`", func(text string) (err error) {
		o.rows, err = regexp.Compile(text)
		return err
	})
	flags.IntVar(&o.runCount, "runs", defaultRuns,
		"use the median of this many runs for commands that take under five seconds")
	flags.BoolVar(&o.withGit, "git", true, "time git too")
	flags.StringVar(&o.cacheDir, "keep", "",
		"keep the queries' index, and generated histories, in this `directory` for reuse")
	flags.StringVar(&o.program, "program", "", "time this executable `file` instead of building symhist")
	return flags
}

// appendNumbers returns a parser for a flag value such as "800,8000", which appends to numbers.
func appendNumbers(numbers *[]int) func(string) error {
	return func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(text)
			if err != nil {
				return err
			}
			*numbers = append(*numbers, n)
		}
		return nil
	}
}

func run(args []string, out io.Writer) error {
	var o options
	flags := newFlags(&o)
	if err := flags.Parse(args); err != nil {
		return err
	}
	isGenerated := len(o.commits) > 0 && flags.NArg() == 0
	hasRepository := len(o.commits) == 0 && len(o.branches) == 0 && o.megabytes == 0 && flags.NArg() == 1
	if !isGenerated && !hasRepository {
		return errors.New("specify either a repository or -generate; -h lists the flags")
	}
	tempDir, err := os.MkdirTemp("", "symhist-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	if err := o.applyDefaults(tempDir); err != nil {
		return err
	}
	if hasRepository {
		return benchmarkRepository(o, flags.Arg(0), out)
	}
	return benchmarkGenerated(o, out)
}

// benchmarkRepository prints the table for repoDir. The index is named after that path, so -keep can store several.
func benchmarkRepository(o options, repoDir string, out io.Writer) error {
	repoDir, err := filepath.Abs(repoDir)
	if err != nil {
		return err
	}
	indexName := fmt.Sprintf("index-%08x", crc32.ChecksumIEEE([]byte(repoDir)))
	return newTable(o, repoDir, filepath.Join(o.cacheDir, indexName), out).printRows()
}

// applyDefaults defaults o.program and o.cacheDir into tempDir. It makes both absolute: commands run in the repository.
func (o *options) applyDefaults(tempDir string) (err error) {
	if o.program == "" {
		o.program = filepath.Join(tempDir, "symhist")
		build := exec.Command("go", "build", "-o", tempDir, "github.com/symhist/symhist/cmd/symhist")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building symhist: %w: %s", err, output)
		}
	}
	if o.cacheDir, err = filepath.Abs(cmp.Or(o.cacheDir, tempDir)); err != nil {
		return err
	}
	if o.program, err = filepath.Abs(o.program); err != nil {
		return err
	}
	return os.MkdirAll(o.cacheDir, 0o750)
}

// benchmarkGenerated prints a table for each history size, so that their costs can be compared in one run.
func benchmarkGenerated(o options, out io.Writer) error {
	o.rareSymbol = generatedRareSymbol
	if len(o.branches) == 0 {
		o.branches = []int{0}
	}
	for _, commits := range o.commits {
		for _, branches := range o.branches {
			s := historySize{commits: commits, branches: branches, megabytes: o.megabytes}
			repoDir := filepath.Join(o.cacheDir, fmt.Sprintf("generated-%d-%d-%d", s.commits, s.branches, s.megabytes))
			if err := ensureHistory(repoDir, s); err != nil {
				return fmt.Errorf("generating a history: %w", err)
			}
			if _, err := fmt.Fprintf(out, "\n`%s`\n\n", s.formatFlags()); err != nil {
				return err
			}
			if err := newTable(o, repoDir, repoDir+"-index", out).printRows(); err != nil {
				return err
			}
		}
	}
	return nil
}
