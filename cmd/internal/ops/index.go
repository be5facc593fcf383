package ops

import (
	"context"
	"errors"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// These queries operate on the index itself. Those that may rebuild it are not available to Remote.

var indexQuery = declareQuery(Query{
	Name:    "index",
	Usage:   "[REV...]",
	Summary: "Index branches, tags, remotes and HEAD, or only some revisions",
	Help: `Add the unindexed commits to the index: those reachable from HEAD and from all
branches, tags and remote branches, or only from the given revisions.
An interrupted run resumes from its last batch.

Exit status: 0 on success, 2 on an error, and 3 if some files could not be read.`,
	Example: `  symhist index
  symhist index HEAD
  symhist index --rebuild`,
	Purpose: PurposeReport,
	Only:    CommandLine,
	params:  []*Param{indexedRevisions, rebuild},
	Run:     runIndex,
})

var (
	indexedRevisions = &Param{
		Name: "rev", Placement: Argument, Type: Revision, Noun: "revision", Repeats: true,
		Help: "index this git revision and its ancestors",
	}
	rebuild = &Param{Name: "rebuild", Type: Switch, Help: "rebuild the index, dropping unreachable commits"}
)

func runIndex(ctx context.Context, c *Call) (int, error) {
	options := history.UpdateOptions{Revisions: c.Values.GetList(indexedRevisions), Rebuild: c.Values.GetBool(rebuild)}
	return c.printAll(yieldOnce(c.Repo.Update(ctx, options)), render.NewUpdatePrinter)
}

var statusQuery = declareQuery(Query{
	Name:    "status",
	Summary: "Show the index's state, location and size",
	Advice:  "Other tools build the index on demand, so use this only to diagnose a slow or incomplete result.",
	Help:    "Show the index's state, location and size. The index is not modified.",
	Example: "  symhist status\n  symhist status --json",
	Purpose: PurposeReport,
	Run:     runStatus,
})

func runStatus(ctx context.Context, c *Call) (int, error) {
	return c.printAll(yieldOnce(c.Repo.Status(ctx)), render.NewStatusPrinter)
}

var verifyQuery = declareQuery(Query{
	Name:    "verify",
	Summary: "Check the index against the repository",
	Help: `Check every checksum of the index. Then, for a sample of commits across the
history, compare the count of every word in every file with a scan of the tree.

Exit status: 0 if the index is valid, and 2 if it was damaged. It is then rebuilt.`,
	Example: "  symhist verify\n  symhist verify --samples 50",
	Purpose: PurposeReport,
	Only:    CommandLine,
	params:  []*Param{samples},
	Run:     runVerify,
})

var samples = &Param{Name: "samples", Type: Number, Default: "5", Help: "compare `N` commits with their trees"}

func runVerify(ctx context.Context, c *Call) (int, error) {
	verified, err := c.Repo.Verify(ctx, c.Values.GetInt(samples))
	if !errors.Is(err, history.ErrDamagedIndex) {
		return c.printAll(yieldOnce(verified, err), render.NewVerifyPrinter)
	}
	c.Notice(err.Error() + "; rebuilding it")
	if _, err := c.Repo.Update(ctx, history.UpdateOptions{Rebuild: true}); isFailure(err) {
		return 0, err
	}
	return 0, errors.New("the index was damaged, and has been rebuilt")
}
