// Package mcp exposes each query of ops as a read-only tool of the Model Context Protocol (MCP), for coding agents. A
// tool call returns one page of the output, as text and as JSON records; the offset argument selects later pages.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const instructions = `These tools read this repository's committed history, at any revision, with no checkout or build.
To find references, go to a definition or list the call graph, use refs, defs, callers and callees.
To find the cause of a regression, start from what is known:
- a good and a bad revision: call compare, or diff with a symbol, and then show on each suspect commit;
- a suspect line or call: blame finds the commit that introduced it, across reformatting and moves;
- a function: trace lists the commits that changed it, and callers lists the functions that depend on it;
- a fix: culprit ranks the bug-introducing commits, and affected lists the releases that need a backport.
Paths are relative to the repository root. Uncommitted changes are ignored. The first history query builds an
index, which takes seconds. A line that starts with "warning:" reports that the result is incomplete.`

// NewServer returns a server for repo, which must have been opened at its root.
func NewServer(repo *history.Repository, version string) *mcp.Server {
	implementation := &mcp.Implementation{Name: "symhist", Version: version}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions})
	semaphore := make(chan struct{}, runtime.GOMAXPROCS(0)) // an agent may send many requests concurrently
	for _, query := range ops.All {
		if query.Only != ops.CommandLine {
			t := tool{query: query, repo: repo, semaphore: semaphore, countTimeout: defaultCountTimeout}
			server.AddTool(buildTool(query), t.handleCall)
		}
	}
	return server
}

type tool struct {
	query     *ops.Query
	repo      *history.Repository
	semaphore chan struct{}
	// countTimeout is how long a query continues after its page is full, to count the remaining records.
	countTimeout time.Duration
}

const defaultCountTimeout = 3 * time.Second

var errCountTimeout = errors.New("counting the rest of the result timed out")

// handleCall reports errors in the result, so that the agent can read them and retry.
func (t tool) handleCall(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	select {
	case t.semaphore <- struct{}{}:
		defer func() { <-t.semaphore }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var result result
	err := t.runQuery(ctx, request.Params.Arguments, &result)
	if ambiguous, ok := errors.AsType[*history.AmbiguousError](err); ok {
		result.diagnostics.AddNotice("Select one of these definitions with the parameters path and line.")
		render.PrintDefinitions(&render.Output{Writer: &result.text, Format: render.Grouped}, ambiguous.Candidates)
	}
	return result.buildToolResult(err), nil
}

func (t tool) runQuery(ctx context.Context, arguments json.RawMessage, result *result) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	named, offset, err := parseArguments(arguments)
	if err != nil {
		return err
	}
	values, err := t.query.ParseRemote(named)
	if err != nil {
		return err
	}
	output, err := values.NewOutput(render.Grouped) // much more compact than JSON
	if err != nil {
		return err
	}
	result.text.offset, result.records.offset = offset, offset
	result.hasRecords = offset == 0 || output.Format == render.JSON
	output.Writer, output.Records, output.Notice = &result.text, &result.records, result.diagnostics.AddNotice
	ctx, stop := context.WithCancelCause(result.diagnostics.WithCallbacks(ctx))
	defer stop(nil)
	result.text.onFull = func() { time.AfterFunc(t.countTimeout, func() { stop(errCountTimeout) }) }
	_, err = t.query.Run(ctx, &ops.Call{Repo: t.repo, Values: values, Output: output, Notice: output.Notice})
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errCountTimeout) {
		result.isCountPartial = true
		return nil
	}
	return err
}
