package ops

import (
	"context"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var diffQuery = declareQuery(Query{
	Name:    "diff",
	Usage:   "SYMBOLS RANGE [-- PATH...]",
	Summary: "List the occurrences added, removed, moved and edited",
	Advice: "Use it when a symbol is suspect and a good and a bad revision are known: `from` is the good one. " +
		"Reformatting is ignored.",
	Help: `Match the old and new occurrences one to one, and list those that were added,
removed, moved to another file or function, or edited. Reformatting is ignored.
` + rangeHelp + symbolsHelp,
	Example: `  symhist diff strcpy v1.0..v2.0
  symhist diff strcpy HEAD
  symhist diff -f banned.txt origin/main...HEAD --only added --exit-code`,
	Purpose:      PurposeCompare,
	ListsLines:   true,
	params:       slices.Concat(selectionParams, rangeParams, pairingParams, []*Param{submodules}),
	extraFormats: []render.Format{render.GitHub, render.SARIF},
	Run:          runDiff,

	requiredRemotely: from,
})

func runDiff(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	if !v.hasRange() {
		return 0, newUsageError("missing range: use A..B, A...B, or A alone for the working tree")
	}
	revRange, err := c.resolveRange(ctx)
	if err != nil {
		return 0, err
	}
	q := history.DiffQuery{Selection: v.getSelection(), Range: revRange, Only: v.getChangeKinds()}
	q.Strict = v.GetBool(strict)
	q.RecurseSubmodules = v.GetBool(submodules)
	q.SkipLabels = c.skipsLabels() || c.Output.Format.IsAnnotationFormat()
	return c.printAll(c.Repo.Diff(ctx, q), render.NewChangePrinter)
}
