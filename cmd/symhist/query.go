package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/symhist/symhist/cmd/internal/ops"
)

var exitHelp = map[ops.Purpose]string{
	ops.PurposeSearch: `
Exit status: 0 if there is a match, 1 if there is none, 2 on an error, and 3 if
the result was printed but is incomplete.`,
	ops.PurposeCompare: `
Exit status: 0 on success, 1 if --exit-code is set and a change is listed, 2 on
an error, and 3 if the result was printed but is incomplete.`,
	ops.PurposeCheck: `
Exit status: 0 if there is no finding, 1 if there is one, 2 on an error, such as
an invalid rule, and 3 if the check is incomplete.`,
}

// newQueryCommand creates the command for query.
func newQueryCommand(a *app, query *ops.Query) *cobra.Command {
	cmd := &cobra.Command{
		Use:     strings.TrimSpace(query.Name + " " + query.Usage),
		Short:   query.Summary,
		Long:    query.Help + exitHelp[query.Purpose],
		Example: query.Example,
	}
	line := newCommandLine(cmd, query)
	if len(line.arguments) == 0 {
		cmd.Args = cobra.NoArgs
	} else {
		cmd.ValidArgsFunction = a.completeArguments(line)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		values, err := a.parseCommandLine(line, args, cmd.ArgsLenAtDash())
		if err != nil {
			return err
		}
		return a.runQuery(cmd.Context(), line, values)
	}
	return cmd
}

// runQuery runs the query of line, prints its result and sets the exit status.
func (a *app) runQuery(ctx context.Context, line *commandLine, values *ops.Values) error {
	query := line.query
	output, err := values.NewOutput(a.getDefaultFormat(query))
	if err != nil {
		return err
	}
	if !slices.Contains(colorChoices, a.color) {
		return fmt.Errorf("unknown value %q for --color: choose from %s", a.color, strings.Join(colorChoices, ", "))
	}
	if err := a.openRepository(); err != nil {
		return err
	}
	output.Prefix = a.repo.Prefix()
	call := &ops.Call{Repo: a.repo, Values: values, Output: output, Notice: a.printMessage}
	var resultCount int
	err = a.runToStdout(ctx, output, query.Purpose != ops.PurposeReport, func(ctx context.Context) (err error) {
		resultCount, err = query.Run(ctx, call)
		return err
	})
	isNotFound := query.Purpose == ops.PurposeSearch && resultCount == 0
	failsOnMatch := query.Purpose == ops.PurposeCheck ||
		query.Purpose == ops.PurposeCompare && values.GetBool(ops.ExitCode)
	if isNotFound || failsOnMatch && resultCount > 0 {
		a.status = exitNoMatch
	}
	return a.addPathHint(ctx, err, values.ListRevisions(), line.afterDashes != nil)
}
