package ops

import (
	"context"
	"iter"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const callsHelp = `
With A..B, A...B or A^!, list the added and removed call graph edges; moving or
renaming a function changes none. All definitions with the name are included,
unless a qualifier or --of selects one. PATH selects the call sites by file.
`

var callersQuery = declareQuery(Query{
	Name:    "callers",
	Usage:   "SYMBOL [REV | A..B] [-- PATH...]",
	Summary: "List a function's callers (incoming call graph)",
	Advice: "Use it to see what depends on a changed function. If `rev` is a range, it lists the added and " +
		"removed calls.",
	Help: "List the functions that call SYMBOL at REV and, with --depth, their callers.\n" + callsHelp,
	Example: `  symhist callers rdbSave --depth 3
  symhist callers Worktree.Add v5.4.0..v5.12.0
  symhist callers Close --of storage/object.go:40 --format dot | dot -Tsvg > callers.svg`,
	params:       callsParams,
	extraFormats: []render.Format{render.Dot},
	Run: func(ctx context.Context, c *Call) (int, error) {
		return listCalls(ctx, c, c.Repo.Callers, render.NewCallersPrinter)
	},
})

var calleesQuery = declareQuery(Query{
	Name:    "callees",
	Usage:   "SYMBOL [REV | A..B] [-- PATH...]",
	Summary: "List a function's callees (outgoing call graph)",
	Advice:  "If `rev` is a range, it lists the calls that were added to or removed from a function.",
	Help:    "List the functions that SYMBOL calls at REV and, with --depth, their callees.\n" + callsHelp,
	Example: `  symhist callees rdbSave --depth 2
  symhist callees main 'HEAD^!' -- src/tool_main.c`,
	params:       callsParams,
	extraFormats: []render.Format{render.Dot},
	Run: func(ctx context.Context, c *Call) (int, error) {
		return listCalls(ctx, c, c.Repo.Callees, render.NewCalleesPrinter)
	},
})

var (
	callsSymbol = &Param{
		Name: "symbol", Placement: Argument, Type: Text, Noun: "symbol", Required: true,
		Help: "the function's name, optionally qualified, such as Type.method",
	}
	callsRev      = newRevParam("a git revision, or a range such as v1..v2, main...topic or v2^!; HEAD by default")
	callsWorkTree = &Param{
		Name: workTree.Name, Only: CommandLine, Type: Switch, Excludes: []*Param{callsRev, at}, Help: workTree.Help,
	}
	depth = &Param{
		Name: "depth", Type: Number, Default: "1", Min: 1,
		Help:       "traverse the call graph to depth `N`",
		RemoteHelp: "the maximum depth in the call graph",
	}

	callsParams = []*Param{callsSymbol, callsRev, at, callsWorkTree, paths, ignoreCase, ofLocation, withUnsure, depth}
)

func listCalls(
	ctx context.Context, c *Call,
	find func(context.Context, history.CallsQuery) iter.Seq2[history.Call, error],
	newPrinter printerFactory[history.Call],
) (int, error) {
	v := c.Values
	q := history.CallsQuery{
		Symbol:     v.GetText(callsSymbol),
		IgnoreCase: v.GetBool(ignoreCase),
		Of:         v.GetText(ofLocation),
		Unsure:     v.GetBool(withUnsure),
		Revision:   history.Revision{Name: v.GetText(callsRev), At: v.GetEndTime(at), WorkTree: v.Has(callsWorkTree)},
		Paths:      v.GetList(paths),
		Depth:      v.GetInt(depth),
	}
	resultCount, err := c.printAll(find(ctx, q), newPrinter)
	if resultCount == 0 && err == nil {
		// AllRoles suppresses the hint about --all-roles, which these queries do not accept.
		c.explainMissingSymbol(ctx, history.Selection{Symbols: []string{q.Symbol}, AllRoles: true}, q.Revision)
	}
	return resultCount, err
}
