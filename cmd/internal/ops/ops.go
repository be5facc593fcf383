// Package ops declares each query once: its name, its help, its parameters with their types, defaults and constraints,
// and its Run function. A front end (the command line, or a remote one: the HTTP and MCP servers) derives its flags,
// routes or tools from these declarations, so that they cannot diverge.
//
// A front end runs a query in three steps:
//
//	values, err := query.ParseRemote(url.Values{"symbol": {"strcpy"}}) // or NewValues, Add and Validate
//	output, err := values.NewOutput(render.JSON)                       // then set its Writer
//	count, err := query.Run(ctx, &ops.Call{Repo: repo, Values: values, Output: output, Notice: addNotice})
//
// To add a query, write a file like blame.go, list it in Groups, and add a printer for its records to render.
package ops

import (
	"context"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// Group is a set of related queries. The help lists them under Title.
type Group struct {
	Title   string
	Queries []*Query
}

// Groups contains every query, in the order of the help.
var Groups = []Group{
	{Title: "Audit a symbol", Queries: []*Query{
		refsQuery, defsQuery, callersQuery, calleesQuery, logQuery, traceQuery, searchQuery,
	}},
	{Title: "Blame a line or a fix", Queries: []*Query{blameQuery, showQuery, culpritQuery, affectedQuery}},
	{Title: "Compare releases", Queries: []*Query{compareQuery, diffQuery, releasesQuery, apiQuery, checkQuery}},
	{Title: "Maintain the index", Queries: []*Query{indexQuery, statusQuery, verifyQuery}},
}

// All contains the queries of all Groups.
var All = func() (all []*Query) {
	for _, group := range Groups {
		all = append(all, group.Queries...)
	}
	return all
}()

// FindQuery returns the query called name, or nil if frontEnd has none.
func FindQuery(name string, frontEnd FrontEnd) *Query {
	for _, q := range All {
		if q.Name == name && q.Only.allows(frontEnd) {
			return q
		}
	}
	return nil
}

// FrontEnd identifies the interface through which a query is requested.
type FrontEnd int

const (
	// CommandLine is the front end for a user who may read local files.
	CommandLine FrontEnd = iota + 1
	// Remote is the front end for a server's clients, which have read-only access to committed content.
	Remote
)

// allows reports whether a query or parameter restricted to only is available to frontEnd. Zero allows all.
func (only FrontEnd) allows(frontEnd FrontEnd) bool { return only == 0 || only == frontEnd }

// Purpose determines how an empty result is interpreted, and thus the command line's exit status.
type Purpose int

const (
	// PurposeSearch marks a query for which an empty result means "not found".
	PurposeSearch Purpose = iota
	// PurposeCompare marks a query for which an empty result means "no change", and is a success.
	PurposeCompare
	// PurposeReport marks a query that always returns one record.
	PurposeReport
	// PurposeCheck marks a query whose every record is a rule violation.
	PurposeCheck
)

// Query is the declaration of a repository query.
type Query struct {
	Name string
	// Usage is the synopsis of the command-line arguments.
	Usage                  string
	Summary, Help, Example string
	// Advice tells a coding agent when to use the query, and which one to run next.
	Advice  string
	Purpose Purpose
	// Only, if nonzero, restricts the query to one front end.
	Only FrontEnd
	// ListsLines indicates that the records are source lines. They are piped in grep format, and -m limits them.
	ListsLines bool
	// NeedsIndex indicates that the query builds a missing index. Other queries can read the trees instead.
	NeedsIndex bool
	// Run prints the result, and returns the number of matches.
	Run func(context.Context, *Call) (resultCount int, err error)

	// params lists the parameters, with positional arguments in command-line order.
	params []*Param
	// requiredRemotely is a parameter that has a default only on the command line.
	requiredRemotely *Param
	// extraFormats are the formats supported in addition to the common ones.
	extraFormats []render.Format
	format       *Param
}

// declareQuery adds the output parameters to q.
func declareQuery(q Query) *Query {
	q.format = newFormatParam(q.extraFormats)
	q.params = slices.Concat(q.params, []*Param{q.format, asJSON})
	if q.ListsLines {
		q.params = append(q.params, maxLines)
	}
	return &q
}

// ListParams returns the parameters available to frontEnd.
func (q *Query) ListParams(frontEnd FrontEnd) []*Param {
	return slices.DeleteFunc(slices.Clone(q.params), func(p *Param) bool { return !p.Only.allows(frontEnd) })
}

// Requires reports whether p, or a parameter that replaces it, is mandatory for frontEnd.
func (q *Query) Requires(p *Param, frontEnd FrontEnd) bool {
	return p.Required || frontEnd == Remote && p == q.requiredRemotely
}

// Call is one execution of a query.
type Call struct {
	Repo   *history.Repository
	Values *Values
	Output *render.Output
	// Notice receives informational messages, one line per call.
	Notice func(string)
}

// skipsLabels reports whether the output format omits kinds and scopes, so that files need not be parsed.
func (c *Call) skipsLabels() bool { return c.Output.Format == render.Grep }
