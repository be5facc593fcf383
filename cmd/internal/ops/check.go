package ops

import (
	"context"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var checkQuery = declareQuery(Query{
	Name:    "check",
	Usage:   "[RANGE]",
	Summary: "Check for banned symbols and breaking API changes (.symhist.toml)",
	Advice: "Use it to see whether a range of commits adds a banned call or breaks the API, by the project's " +
		"own rules.",
	Help: `Apply the rules in .symhist.toml, which is read from the range's new revision.
Without a range, the staged files are checked against HEAD.

  exclude = ["vendor"]              # pathspecs
  [[ban]]
  symbols = ["strcpy", "pickle.loads"]
  paths = ["src", ":!src/compat"]   # default: all files
  message = "use strlcpy"
  [api]                             # if present, a breaking change is a finding
  paths = ["lib"]
  accept = ["example.com/m/lib.Old"]

A ban reports each reference that is added, or moved in from outside its paths. A
symhist:allow comment on the same line, or alone on the line above, suppresses it.
` + rangeHelp,
	Example: `  symhist check
  symhist check origin/main...HEAD --format github`,
	Purpose:      PurposeCheck,
	params:       []*Param{from, to, toAt, mergeBase, cached, staged, withUnsure},
	extraFormats: []render.Format{render.GitHub, render.SARIF},
	Run:          runCheck,

	requiredRemotely: from,
})

func runCheck(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	revRange, err := c.resolveRange(ctx)
	if err != nil {
		return 0, err
	}
	if !v.hasRange() {
		revRange = history.Range{Staged: true}
	}
	q := history.CheckQuery{Range: revRange, Unsure: v.GetBool(withUnsure)}
	return c.printAll(c.Repo.Check(ctx, q), render.NewFindingPrinter)
}
