package main

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

func registerFlagCompletions(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completeArguments completes the first argument from the index if it is a symbol, and the others as revisions.
func (a *app) completeArguments(line *commandLine) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, input string) ([]string, cobra.ShellCompDirective) {
		if slices.Contains(a.args, "--") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		complete := completeRevision
		if len(args) == 0 && line.listExpectedArguments()[0].Type != ops.Revision {
			complete = completeSymbol
		}
		completions, err := a.listCompletions(cmd.Context(), complete, input)
		if err != nil {
			// A shell discards the standard error of a completion, but displays active help.
			completions = cobra.AppendActiveHelp(nil, "symhist: "+render.Sanitize(err.Error()))
		}
		return completions, cobra.ShellCompDirectiveNoFileComp
	}
}

// A completer returns every argument that starts with input. The list is never truncated, since a shell inserts the
// common prefix of all completions.
type completer func(ctx context.Context, repo *history.Repository, input string) ([]string, error)

func (a *app) listCompletions(ctx context.Context, complete completer, input string) ([]string, error) {
	repo, err := history.Open(a.dir, history.Options{IndexDir: a.resolveIndexDir()})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	return complete(ctx, repo, input)
}

// completeSymbol completes the symbol after the last comma.
func completeSymbol(ctx context.Context, repo *history.Repository, input string) ([]string, error) {
	before, last := cutAfterLast(input, ",")
	names, err := repo.Complete(ctx, history.Revision{}, last, math.MaxInt)
	return joinMatching(before, last, names), err
}

// completeRevision completes a revision, or the second half of a range.
func completeRevision(ctx context.Context, repo *history.Repository, input string) ([]string, error) {
	before, last := cutAfterLast(input, "..")
	branches, tags, err := repo.RefNames(ctx)
	return joinMatching(before, last, slices.Concat([]string{"HEAD"}, branches, tags)), err
}

func cutAfterLast(text, separator string) (before, after string) {
	if before, after, found := strings.CutLast(text, separator); found {
		return before + separator, after
	}
	return "", text
}

// joinMatching prepends before to each of names that starts with prefix.
func joinMatching(before, prefix string, names []string) []string {
	var joined []string
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			joined = append(joined, before+name)
		}
	}
	return joined
}
