package ops

import (
	"context"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var traceQuery = declareQuery(Query{
	Name:    "trace",
	Usage:   "SYMBOL [REV | A..B] [-- PATH...]",
	Summary: "Show one definition's history, across renames and moves",
	Advice: "Use it when one function has a bug: it lists the commits that changed the function. A range in " +
		"`rev` limits it to those since a good revision, and `patch` adds the diffs.",
	Help: `List the commits that changed one definition, across renames, moves and merges,
back to the commit that added it. If it does not exist at REV, the list starts at
its removal. If several definitions have the name, select one with a qualifier,
PATH, --line or --of.
`,
	Example: `  symhist trace rdbSave
  symhist trace -p Gson.toJson --line 812 -- gson/src/main`,
	NeedsIndex: true,
	params: []*Param{
		tracedSymbol, tracedRev, at, paths, ignoreCase, withPatches, tracedLine, ofLocation, withUnsure,
		followBody, maxCommits,
	},
	Run: runTrace,
})

var (
	tracedSymbol = &Param{
		Name: "symbol", Placement: Argument, Type: Text, Noun: "symbol", Required: true,
		Help: "the definition's name, optionally qualified, such as Type.method",
	}
	tracedRev  = newRevParam("a git revision, or a range such as v1..v2; HEAD by default")
	followBody = &Param{
		Name: "follow-body", Type: Switch, Help: "continue with the function from which the body was extracted",
	}
	withPatches = &Param{Name: "patch", Short: "p", Type: Switch, Help: "show each change's diff"}
	tracedLine  = &Param{
		Name: "line", Type: Number,
		Help:       "select the definition that contains line `N`",
		RemoteHelp: "select the definition that contains this line number",
	}
)

func runTrace(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.TraceQuery{
		Symbol:      v.GetText(tracedSymbol),
		IgnoreCase:  v.GetBool(ignoreCase),
		Revision:    history.Revision{Name: v.GetText(tracedRev), At: v.GetEndTime(at)},
		FollowBody:  v.GetBool(followBody),
		Limit:       v.GetInt(maxCommits),
		Paths:       v.GetList(paths),
		Line:        v.GetInt(tracedLine),
		Of:          v.GetText(ofLocation),
		Unsure:      v.GetBool(withUnsure),
		WithPatches: v.GetBool(withPatches),
	}
	resultCount, err := c.printAll(c.Repo.Trace(ctx, q), bindOption(render.NewTracePrinter, q.WithPatches))
	if resultCount == 0 && err == nil && isRange(q.Revision.Name) {
		c.Notice("no commit in this range changed a definition of " + q.Symbol)
	} else if resultCount == 0 && err == nil {
		c.Notice("no definition of " + q.Symbol + " was found in this history")
		// AllRoles suppresses the hint about --all-roles, which trace does not accept.
		c.explainMissingSymbol(ctx, history.Selection{Symbols: []string{q.Symbol}, AllRoles: true}, q.Revision)
	}
	return resultCount, err
}
