package ops

import (
	"context"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var blameQuery = declareQuery(Query{
	Name:    "blame",
	Usage:   "(SYMBOLS | -L PATH:FROM[-TO]) [REV] [-- PATH...]",
	Summary: "Find the commit that introduced each occurrence",
	Advice: "Use it instead of git blame, which reports the last commit to touch a line. Set `symbol`, or " +
		"`lines` such as src/a.c:40-45. Then call show on the commit.",
	Help: `Find the commit that introduced each occurrence. It is tracked across reformatting,
edits to its line, moves between files, renames of the referenced symbol, and
deletions that were soon reverted. A commit marked ^ is a boundary at which the
history is truncated, so the true origin may be older.
Without REV, -L numbers the lines as in the working tree, as git blame does.
` + symbolsHelp,
	Example: `  symhist blame setsid
  symhist blame -v strcpy v8.0 -- src/tool_main.c
  symhist blame -L src/server.c:120-125`,
	ListsLines: true,
	NeedsIndex: true,
	params: slices.Concat(selectionParams, snapshotParams, []*Param{
		blamedLines, withTrail, strictBlame, ignoreRev, ignoreRevsFile, stat,
	}),
	Run: runBlame,
})

var (
	blamedLines = &Param{
		Name: "lines", Short: "L", Type: Text, Repeats: true,
		Replaces: Symbols, Excludes: []*Param{Symbols, paths, ignoreCase},
		Help:       "blame every symbol on the lines `PATH:FROM[-TO]`, instead of SYMBOLS",
		RemoteHelp: "blame every symbol on these lines, such as src/a.c:40-45; replaces the symbol parameter",
	}
	withTrail = &Param{
		Name: "verbose", Short: "v", Type: Switch, IgnoredWith: stat,
		Help: "show the moves, edits and renames since the origin, and mark heuristic matches",
	}
	strictBlame = &Param{
		Name: "strict", Type: Switch, Help: "stop at a rename, and at any match based only on similarity",
	}
	ignoreRev = &Param{
		Name: "ignore-rev", Type: Revision, Repeats: true,
		Help:       "ignore `REV`, and attribute its changes to the previous commit",
		RemoteHelp: "commits to ignore; their changes are attributed to the previous commit",
	}
	ignoreRevsFile = &Param{
		Name: "ignore-revs-file", Only: CommandLine, Type: Text, Repeats: true,
		Help: "ignore the commits listed in `FILE`; an empty name disables blame.ignoreRevsFile",
	}
)

func runBlame(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.BlameQuery{
		Selection:       v.getSelection(),
		Revision:        v.getRevision(),
		Strict:          v.GetBool(strictBlame),
		IgnoreRevs:      v.GetList(ignoreRev),
		IgnoreRevsFiles: v.GetList(ignoreRevsFile),
		WithTrail:       v.GetBool(withTrail),
	}
	for _, text := range v.GetList(blamedLines) {
		lines, err := history.ParseLineRange(text)
		if err != nil {
			return 0, err
		}
		q.Lines = append(q.Lines, lines)
	}
	if len(q.Lines) > 0 && v.frontEnd == CommandLine && !v.Has(rev) && !v.Has(at) && c.Repo.HasWorkTree() {
		q.Revision.WorkTree = true
	}
	c.Output.MayBeUncommitted = q.Revision.WorkTree
	q.SkipLabels = c.skipsLabels() && !q.WithTrail // a trail shows scopes in any format
	resultCount, err := printBlame(ctx, c, q)
	if resultCount == 0 && err == nil {
		c.explainMissingSymbol(ctx, q.Selection, q.Revision)
	}
	return resultCount, err
}

func printBlame(ctx context.Context, c *Call, q history.BlameQuery) (int, error) {
	if c.Values.GetBool(stat) {
		return c.printAll(c.Repo.BlameTotals(ctx, q), render.NewBlameTotalPrinter)
	}
	newPrinter := render.NewBlamePrinter
	if len(q.Lines) > 0 {
		newPrinter = render.NewLineBlamePrinter
	}
	return c.printAll(c.Repo.Blame(ctx, q), bindOption(newPrinter, q.WithTrail))
}
