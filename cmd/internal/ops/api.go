package ops

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var apiQuery = declareQuery(Query{
	Name:    "api",
	Usage:   "[REV] [-- PATH...]",
	Summary: "List the public API, and the release that added each name",
	Advice:  "Use it to see a library's public API at a revision. The list is long, so set `path`.",
	Help: `List the public API at REV: the definitions that external code can reference, by
each language's rules for packages, re-exports, inheritance and embedding. Tests,
examples, vendored code and programs are excluded. compare --api lists API changes.
` + treeHelp,
	Example: `  symhist api v2.0
  symhist api --deprecated --releases
  symhist api --releases --format csv -- include`,
	params: slices.Concat(revisionParams, []*Param{paths, onlyDeprecated, withReleases, releaseTags}),
	Run:    runAPI,
})

var (
	onlyDeprecated = &Param{Name: "deprecated", Type: Switch, Help: "list only deprecated definitions"}
	withReleases   = &Param{
		Name: "releases", Type: Switch, Help: "show the release that added each name, and the one that deprecated it",
	}
	releaseTags = &Param{
		Name:       "tags",
		Type:       Text,
		Repeats:    true,
		Needs:      withReleases,
		Help:       "use the tags that match `GLOB` as releases",
		RemoteHelp: "glob patterns that select the release tags",
	}
)

func runAPI(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.APIQuery{
		Revision:     v.getRevision(),
		Paths:        v.GetList(paths),
		Deprecated:   v.GetBool(onlyDeprecated),
		WithReleases: v.GetBool(withReleases),
		Tags:         v.GetList(releaseTags),
	}
	return c.printAll(c.Repo.API(ctx, q), bindOption(render.NewAPIPrinter, q.WithReleases))
}

// These parameters of compare select the API diff.
var (
	onlyAPI = &Param{
		Name: "api", Type: Switch, Excludes: []*Param{public, unreferenced},
		Help: "list the public API changes, and mark the breaking ones",
	}
	onlyBreaking = &Param{
		Name: "breaking", Type: Switch, Excludes: []*Param{public, unreferenced},
		Help: "list only the API changes that can break a caller or an implementer",
	}
	bump = &Param{
		Name: "bump", Type: Switch, Excludes: []*Param{public, unreferenced, onlyBreaking, onlyAspects},
		Help: "print the semver bump that the API changes require: major, minor or patch",
	}
	nextVersion = &Param{
		Name: "next-version", Type: Switch, Excludes: []*Param{public, unreferenced, onlyBreaking, onlyAspects},
		Help: "print the next semver version after the baseline tag",
	}

	apiParams = []*Param{onlyAPI, onlyBreaking, bump, nextVersion}
)

func compareAPI(ctx context.Context, c *Call, q history.CompareQuery) (int, error) {
	if c.Values.GetBool(bump) || c.Values.GetBool(nextVersion) {
		return printVerdict(ctx, c, q)
	}
	return c.printAll(c.listAPIChanges(ctx, q), func(o *render.Output) render.Printer[history.APIChange] {
		return render.NewAPIChangePrinter(o, formatRange(q.Range), c.Values.GetBool(onlyBreaking))
	})
}

// listAPIChanges applies onlyBreaking, and emits a final notice that counts the changes that could not be classified.
func (c *Call) listAPIChanges(ctx context.Context, q history.CompareQuery) iter.Seq2[history.APIChange, error] {
	return func(yield func(history.APIChange, error) bool) {
		unclassifiedCount := 0
		for change, err := range c.Repo.CompareAPI(ctx, q) {
			if change.Unsure {
				unclassifiedCount++
			}
			isIncluded := err != nil || change.Breaking || !c.Values.GetBool(onlyBreaking)
			if isIncluded && !yield(change, err) {
				break
			}
		}
		if unclassifiedCount > 0 {
			c.Notice(fmt.Sprintf("not counted as breaking: %s that only a compiler can classify; %s lists all changes",
				render.FormatCount(unclassifiedCount, "type change"), c.Values.formatName(onlyAPI)))
		}
	}
}

// printVerdict returns the number of breaking changes as the result count, so that --exit-code fails on major.
func printVerdict(ctx context.Context, c *Call, q history.CompareQuery) (int, error) {
	if format := c.Output.Format; format.IsAnnotationFormat() {
		return 0, newUsageError("a version bump has no source location, so the format %q is not supported", format)
	}
	var changes []history.APIChange
	var queryErr error
	for change, err := range c.listAPIChanges(ctx, q) {
		if queryErr = err; err == nil {
			changes = append(changes, change)
		}
	}
	if isFailure(queryErr) {
		return 0, queryErr
	}
	verdict, err := c.Repo.ComputeVerdict(ctx, q.Range, changes)
	if err != nil {
		return 0, err
	}
	showsNextVersion := c.Values.GetBool(nextVersion)
	if showsNextVersion && verdict.NextVersion == "" {
		return 0, newUsageError("%s requires a baseline that is a semantic version tag, such as v1.2.3; got %q",
			c.Values.formatName(nextVersion), cmp.Or(q.Range.From, "HEAD"))
	}
	if queryErr != nil && len(changes) == 0 {
		verdict = history.Verdict{} // "patch" would imply that the unreadable files did not change
	}
	_, err = c.printAll(yieldOnce(verdict, queryErr), bindOption(render.NewVerdictPrinter, showsNextVersion))
	return verdict.Breaking, err
}
