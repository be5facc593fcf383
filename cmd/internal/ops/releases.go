package ops

import (
	"context"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var releasesQuery = declareQuery(Query{
	Name:    "releases",
	Usage:   "SYMBOLS [REV...] [-- PATH...]",
	Summary: "Count the occurrences in each tag, or in each revision",
	Advice:  "Use it to see in which release a symbol was added or removed, and how its usage changed.",
	Help: `Count the occurrences in every tag, in version order, or in the given revisions.
Counts come from each release's content, so they reflect cherry-picks and backports.
With --every, they come from the first-parent history of REV, or of HEAD.
` + symbolsHelp,
	Example: `  symhist releases zmalloc --tags '[0-9]*'
  symhist releases ioutil.ReadAll,io.ReadAll --format svg > migration.svg
  symhist releases rdbSave --branches '*' --defs`,
	NeedsIndex: true,
	params: slices.Concat(selectionParams, []*Param{
		countedRevisions, countedTags, countedBranches, every, withDefinitions,
	}),
	extraFormats: []render.Format{render.SVG},
	Run:          runReleases,
})

var (
	countedRevisions = &Param{
		Name: "ref", Aliases: []string{"rev", "r"}, Placement: Argument, Type: Revision, Noun: "revision",
		Repeats: true,
		Help:    "the git revisions in which to count",
	}
	countedTags = &Param{
		Name: "tags", Type: Text, Repeats: true,
		Help:       "count in the tags that match `GLOB`",
		RemoteHelp: "glob patterns that select the tags in which to count",
	}
	countedBranches = &Param{
		Name: "branches", Type: Text, Repeats: true,
		Help:       "count in the local and remote branches that match `GLOB`",
		RemoteHelp: "glob patterns that select the local and remote branches in which to count",
	}
	every = &Param{
		Name: "every", Type: Text, Noun: "period", Excludes: []*Param{countedTags, countedBranches},
		Choices:    makeChoices(history.Day, history.Week, history.Month, history.Year),
		Help:       "count at the end of each `PERIOD`, instead of in tags",
		RemoteHelp: "count at the end of each such calendar period, instead of in tags",
	}
	withDefinitions = &Param{Name: "defs", Type: Switch, Help: "show the definitions in each release"}
)

// runReleases prints all releases, but its result count includes only those that contain a symbol.
func runReleases(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.ReleasesQuery{
		Selection:       v.getSelection(),
		Revisions:       v.GetList(countedRevisions),
		Tags:            v.GetList(countedTags),
		Branches:        v.GetList(countedBranches),
		Every:           history.Period(v.GetText(every)),
		WithDefinitions: v.GetBool(withDefinitions),
	}
	if q.Every != "" && len(q.Revisions) > 1 {
		return 0, newUsageError("%s accepts only one revision, got %q", v.formatName(every), q.Revisions)
	}
	resultCount := 0
	records := func(yield func(history.Release, error) bool) {
		for release, err := range c.Repo.Releases(ctx, q) {
			if release.Count > 0 {
				resultCount++
			}
			if !yield(release, err) {
				return
			}
		}
	}
	_, err := c.printAll(records, bindOption(render.NewReleasePrinter, q.WithDefinitions))
	return resultCount, err
}
