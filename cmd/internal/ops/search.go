package ops

import (
	"context"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var searchQuery = declareQuery(Query{
	Name:    "search",
	Usage:   "QUERY [REV] [-- PATH...]",
	Summary: "Run an OpenGrok query at a revision",
	Advice: "Use it for a message or a phrase, as in \"out of memory\" path:src. Unlike refs, it also searches " +
		"comments and strings.",
	Help: `Run a query in OpenGrok's syntax at REV.

The fields are full (the default: any role, any case), refs (code), defs
(definitions and declarations), path, type (the language) and hist (the messages
of a file's commits). Terms are words, "phrases", globs with * and ?, and
/regexps/; word~ is a fuzzy search, "a b"~3 a proximity search, and
[a TO f] a range. They combine with AND (the default), OR, NOT, +, - and
parentheses. Operators select files, not lines. Start a query with NOT, not with
a minus.
`,
	Example: `  symhist search 'refs:size -defs:size' v2.0
  symhist search '"out of memory" type:c path:src'
  symhist search --lines defs:rdbSave`,
	ListsLines: true,
	params:     []*Param{searchText, rev, at, workTree, paths, allLines, submodules},
	Run:        runSearch,
})

var (
	searchText = &Param{
		Name: "q", Aliases: []string{"query"}, Placement: Argument, Type: Text, Noun: "query", Required: true,
		Help: "a query in OpenGrok's syntax, such as refs:size -defs:size path:src",
	}
	allLines = &Param{
		Name: "lines", Type: Switch,
		Help: "in each matching file, list every occurrence of the query's words, in any role",
	}
)

func runSearch(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.SearchQuery{
		Query:      v.GetText(searchText),
		Revision:   v.getRevision(),
		Paths:      v.GetList(paths),
		Lines:      v.GetBool(allLines),
		SkipLabels: c.skipsLabels(),
	}
	q.RecurseSubmodules = v.GetBool(submodules)
	return c.printAll(c.Repo.Search(ctx, q), render.NewOccurrencePrinter)
}
