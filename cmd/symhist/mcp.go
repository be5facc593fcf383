package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/symhist/symhist/cmd/internal/mcp"
	"github.com/symhist/symhist/history"
)

func newMCPCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve every query to a coding agent as an MCP tool",
		Long: `Serve the Model Context Protocol on standard input and output, until the input ends.
Each query is a read-only tool of the same name. It reads only committed content.`,
		Example: `  {"mcpServers": {"symhist": {"command": "symhist", "args": ["-C", "/src/project", "mcp"]}}}`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context()) },
	}
}

func (a *app) serveMCP(ctx context.Context) error {
	options := history.Options{IndexDir: a.resolveIndexDir(), Notice: a.printMessage}
	root, err := findRoot(a.dir, options)
	if err != nil {
		return err
	}
	a.repo, err = history.Open(root, options)
	if err != nil {
		return err
	}
	return mcp.Serve(ctx, mcp.NewServer(a.repo, getVersion()), a.stdin, a.stdout)
}
