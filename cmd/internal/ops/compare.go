package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var compareQuery = declareQuery(Query{
	Name:    "compare",
	Usage:   "[RANGE] [-- PATH...]",
	Summary: "List changed definitions, breaking changes, or the semver bump",
	Advice: "Use it first when only a good and a bad revision are known: `from` is the good one. Limit the " +
		"result with `path`. Set `only` to \"body\" for the functions whose code changed, or `breaking` for " +
		"breaking changes.",
	Help: `List the functions, types and other definitions that were added, removed,
renamed, moved or changed. Body-only changes are omitted unless --only includes
body. Without a range, HEAD is compared with the previous release in the tag
series that PATH selects, or else in that of HEAD's own tag, or else in the
project's. --tags overrides that choice.

--api lists only public API changes, with the reason for each breaking change.
Add --format markdown for a changelog. --bump and --next-version apply semver.
` + rangeHelp,
	Example: `  symhist compare
  symhist compare v1.0..v2.0 --api --format markdown
  symhist compare main...HEAD --breaking --exit-code
  symhist compare --bump
  symhist compare --next-version -- crates/util
  symhist compare v1.0..v2.0 --unreferenced`,
	Purpose:      PurposeCompare,
	params:       slices.Concat(rangeParams, []*Param{paths, startTags, onlyAspects, public, unreferenced}, apiParams),
	extraFormats: []render.Format{render.GitHub, render.SARIF},
	Run:          runCompare,
})

var (
	startTags = &Param{
		Name: "tags", Type: Text, Repeats: true, Excludes: []*Param{from, cached, staged},
		Help:       "without a range, use the latest tag that matches `GLOB` as the baseline",
		RemoteHelp: "without a range, use the latest tag that matches one of these glob patterns as the baseline",
	}
	onlyAspects = &Param{
		Name: "only", Type: Text, Noun: "kind of change", Repeats: true, Excludes: []*Param{unreferenced},
		Choices: makeChoices(history.AspectAdded, history.AspectRemoved, history.AspectRenamed, history.AspectMoved,
			history.AspectSignature, history.AspectModifiers, history.AspectDeprecated, history.AspectBody),
		Help:       "list only the changes with these `ASPECTS`",
		RemoteHelp: "list only the changes with these aspects",
	}
	public = &Param{
		Name: "public", Type: Switch,
		Help: "list only the definitions that are public in either revision",
	}
	unreferenced = &Param{
		Name: "unreferenced", Type: Switch,
		Help: "instead, list the definitions whose last reference was removed",
	}
)

func runCompare(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	revRange, err := c.resolveRange(ctx)
	if err != nil {
		return 0, err
	}
	var baseline history.Baseline
	if !v.hasRange() {
		baseline, err = c.Repo.FindBaseline(ctx, history.BaselineQuery{
			Revision: revRange.To, Paths: v.GetList(paths), Tags: v.GetList(startTags),
		})
		if err != nil {
			return 0, err
		}
		revRange.From = baseline.Tag
	}
	q := history.CompareQuery{
		Range:  revRange,
		Paths:  v.GetList(paths),
		Only:   convertStrings[history.Aspect](v.GetList(onlyAspects)),
		Public: v.GetBool(public),
	}
	q.CountBodies = c.Output.Format == render.Grouped || c.Output.Format == render.Markdown
	if slices.ContainsFunc(apiParams, v.Has) {
		LimitToPackage(&q, baseline, c.Notice)
		return compareAPI(ctx, c, q)
	}
	if v.GetBool(unreferenced) {
		return c.printAll(c.Repo.Unreferenced(ctx, q), bindOption(render.NewDefinitionPrinter, " has no references"))
	}
	return c.printAll(c.Repo.Compare(ctx, q), bindOption(render.NewComparisonPrinter, formatRange(revRange)))
}

// LimitToPackage restricts q.Paths to the package that baseline's tag belongs to, if any, and calls notice.
func LimitToPackage(q *history.CompareQuery, baseline history.Baseline, notice func(string)) {
	if len(baseline.PackagePaths) > 0 {
		q.Paths = baseline.PackagePaths
		notice("only the package of " + baseline.Tag + " is compared: " + strings.Join(q.Paths, " "))
	}
}

func formatRange(r history.Range) string {
	start := cmp.Or(r.From, "HEAD")
	switch {
	case strings.HasSuffix(start, "^!"):
		return start
	case r.Staged:
		return "the staged files since " + start
	case r.To == "":
		return "the working tree since " + start
	case r.MergeBase:
		return start + "..." + r.To
	}
	return start + ".." + r.To
}
