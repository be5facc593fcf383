package ops

import (
	"cmp"
	"context"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var showQuery = declareQuery(Query{
	Name:    "show",
	Usage:   "[REV | A..B] [-- PATH...]",
	Summary: "Show how a commit changed each definition and its references",
	Advice: "Use it on a suspect commit before reading its whole diff: it lists the references that were added " +
		"to or removed from each changed function.",
	Help: `List each definition that a commit changed, with the names whose reference counts
in it increased (gained) or decreased (lost). A..B treats the commits reachable
from B but not from A as one change. For a merge, only its own changes are shown;
REV^! shows all the merged changes.
`,
	Example: `  symhist show
  symhist show -p 4e2b52b5f7 -- lib
  symhist show main..topic --format markdown`,
	params: []*Param{shownCommits, paths, withPatches},
	Run:    runShow,
})

var shownCommits = newRevParam("a git revision, or a range such as v1..v2 or v2^!; HEAD by default")

func runShow(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.ShowQuery{Commits: v.GetText(shownCommits), Paths: v.GetList(paths)}
	q.WithPatches = v.GetBool(withPatches)
	resultCount, err := c.printAll(c.Repo.Show(ctx, q), bindOption(render.NewEditPrinter, q.WithPatches))
	if resultCount == 0 && err == nil {
		c.Notice(cmp.Or(q.Commits, "HEAD") + " changed no definition")
	}
	return resultCount, err
}
