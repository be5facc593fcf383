package ops

import (
	"context"
	"iter"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const treeHelp = "REV may also be a tree, such as the hash that git write-tree prints.\n"

var refsQuery = declareQuery(Query{
	Name:    "refs",
	Usage:   "SYMBOLS [REV] [-- PATH...]",
	Summary: "Find references at a revision",
	Advice: "Use it to see where a name was used at a good or a bad revision. A qualified name such as " +
		"Type.method, or `of`, selects the references to one definition. For a common name, start with " +
		"`count`.",
	Help: "Find references: list every occurrence of the symbols in code at REV (default HEAD).\n" +
		treeHelp + symbolsHelp,
	Example: `  symhist refs zmalloc 6.2.0
  symhist refs 'Curl_*' --at 2019-06-01 -- lib ':!lib/vtls'
  symhist refs --all-roles -i todo --json`,
	ListsLines: true,
	params:     slices.Concat(selectionParams, snapshotParams, summaryParams, []*Param{submodules}),
	Run:        func(ctx context.Context, c *Call) (int, error) { return listOccurrences(ctx, c, c.Repo.Refs) },
})

var defsQuery = declareQuery(Query{
	Name:    "defs",
	Usage:   "SYMBOLS [REV] [-- PATH...]",
	Summary: "Find definitions and declarations at a revision (go to definition)",
	Advice: "Use it to find where a symbol was defined at a revision. With `of`, it resolves a reference to its " +
		"definition.",
	Help: "List the definitions and declarations of the symbols at REV (default HEAD).\n" +
		"With --of, go to the definition of the reference at that location.\n" + treeHelp + symbolsHelp,
	Example: `  symhist defs rdbSave 5.0.0
  symhist defs 'Gson.*'`,
	ListsLines: true,
	params:     slices.Concat(selectionParams, snapshotParams, summaryParams, []*Param{submodules}),
	Run:        func(ctx context.Context, c *Call) (int, error) { return listOccurrences(ctx, c, c.Repo.Defs) },
})

// These parameters print one line per file instead of its occurrences.
var (
	countsLines = &Param{
		Name: "count", Short: "c", Type: Switch, Excludes: []*Param{maxLines},
		Help: "print the number of matching lines in each file",
	}
	listsFiles = &Param{
		Name: "files-with-matches", Short: "l", Type: Switch, Excludes: []*Param{countsLines, maxLines},
		Help: "print only the paths of the matching files",
	}

	summaryParams = []*Param{countsLines, listsFiles}
)

type occurrenceFinder func(context.Context, history.RefsQuery) iter.Seq2[history.Occurrence, error]

func listOccurrences(ctx context.Context, c *Call, find occurrenceFinder) (int, error) {
	q := history.RefsQuery{Selection: c.Values.getSelection(), Revision: c.Values.getRevision()}
	q.RecurseSubmodules = c.Values.GetBool(submodules)
	q.SkipLabels = c.skipsLabels()
	printer := render.NewOccurrencePrinter
	switch {
	case c.Values.GetBool(countsLines):
		printer, q.SkipLabels = render.NewFileCountPrinter, true
	case c.Values.GetBool(listsFiles):
		printer, q.SkipLabels = render.NewMatchingFilePrinter, true
	}
	resultCount, err := c.printAll(find(ctx, q), printer)
	if resultCount == 0 && err == nil {
		c.explainMissingSymbol(ctx, q.Selection, q.Revision)
	}
	return resultCount, err
}
