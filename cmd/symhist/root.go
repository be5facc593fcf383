package main

import (
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// The exit statuses.
const (
	exitNoMatch     = 1 // also a change with --exit-code, or a finding of check
	exitError       = 2
	exitIncomplete  = 3
	exitInterrupted = 130
)

// run runs the command line, and returns the exit status.
func (a *app) run(ctx context.Context) int {
	root := newRootCommand(a)
	if strings.HasPrefix(filepath.Base(a.args[0]), "git-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "git symhist"}
	}
	root.SetArgs(a.args[1:])
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	err := root.ExecuteContext(ctx)
	if a.repo != nil {
		defer a.repo.Close() // the error is irrelevant: the index was only read, or is already published
	}
	switch {
	case err == nil:
		return a.status
	case errors.Is(err, history.ErrIncomplete):
		a.printMessage("warning: " + err.Error())
		return exitIncomplete
	case ctx.Err() != nil:
		return exitInterrupted
	}
	a.printMessage(strings.Join(strings.Fields(err.Error()), " ")) // cobra's errors have several lines
	if ambiguous, ok := errors.AsType[*history.AmbiguousError](err); ok {
		output := &render.Output{Writer: a.stderr, Format: render.Grouped, Prefix: a.repo.Prefix()}
		render.PrintDefinitions(output, ambiguous.Candidates)
		a.printMessage("select one with --line N, with -- PATH, or by its container, as in Class.name")
	}
	return exitError
}

func newRootCommand(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "symhist",
		Short: "Find a symbol's references at any revision, and their history",
		Long: `symhist indexes every symbol's entire git history. It finds a symbol's references
at any revision, and the commits that added, moved or removed them.

Commands build the index on demand, so running "symhist index" first is optional.`,
		Example: `  symhist refs strcpy v2.0          find references at a tag
  symhist blame -L src/a.c:40       find the commit that introduced each symbol
  symhist compare --breaking        list breaking changes since the latest release
  symhist serve                     start the web UI`,
		Version:       getVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	flags.StringVar(&a.indexDir, "index-dir", "", "store the index in `DIR` (or set SYMHIST_INDEX_DIR)")
	flags.StringVar(&a.color, "color", "auto", "`WHEN` to use color: auto, always or never")
	flags.Lookup("color").NoOptDefVal = "always"
	flags.BoolVar(&a.noPager, "no-pager", false, "do not pipe output into a pager")
	for _, group := range ops.Groups {
		var commands []*cobra.Command
		for _, query := range group.Queries {
			commands = append(commands, newQueryCommand(a, query))
		}
		addGroup(root, group.Title, commands...)
	}
	addGroup(root, "Run a server", newServeCommand(a), newMCPCommand(a))
	root.AddCommand(newManCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// version is set by the linker in a release build.
var version string

func getVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
