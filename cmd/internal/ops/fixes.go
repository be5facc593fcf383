package ops

import (
	"context"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

const fixHelp = `
FIX is a commit, or A..B for the commits reachable from B but not from A. For a
merge, all the merged changes are used. PATH limits the fix to those files.
`

var evidenceHelp = "\n" + render.FormatEvidenceLegend(render.EvidenceCodes)

var culpritQuery = declareQuery(Query{
	Name:    "culprit",
	Usage:   "FIX [-- PATH...]",
	Summary: "Rank the likely bug-introducing commits of a fix (SZZ)",
	Advice: "Use it once a fix is committed, to find the commit that introduced the bug. The ranking is " +
		"heuristic: the first suspect is correct about two times in three, so read the evidence.\n" + evidenceHelp,
	Help: `Rank the commits that most likely introduced the bug that FIX repairs, each with
its evidence lines. This variant of the SZZ algorithm blames the code that the fix
changes, the surrounding code and its names. It reads no commit message, and it
can be wrong.
` + fixHelp + evidenceHelp,
	Example: `  symhist culprit 4e2b52b5f7
  symhist culprit main..topic -n 3 -- lib
  symhist culprit --cached --format trailer`,
	NeedsIndex:   true,
	params:       []*Param{fix, stagedFix, paths, maxSuspects},
	extraFormats: []render.Format{render.Trailer},
	Run:          runCulprit,
})

var affectedQuery = declareQuery(Query{
	Name:    "affected",
	Usage:   "FIX [-- PATH...]",
	Summary: "Estimate which releases have the bug or vulnerability that a fix repairs",
	Advice: "Use it after culprit, to see which releases need a backport. Set `introduced` if the " +
		"bug-introducing commit is known.",
	Help: `List each release as unaffected, affected or fixed, with the file and function
to patch. Both ancestry and file content are compared, so backports are detected.
The result is an estimate: culprit's top suspect is used as the bug-introducing
commit, unless --introduced specifies one.
` + fixHelp,
	Example: `  symhist affected 4e2b52b5f7
  symhist affected 4e2b52b5f7 --introduced ba6f20a244 --tags 'curl-*'
  symhist affected HEAD --branches 'origin/*'`,
	NeedsIndex: true,
	params:     []*Param{fix, paths, introduced, affectedTags, affectedBranches},
	Run:        runAffected,
})

var (
	fix = &Param{
		Name: "fix", Aliases: []string{"rev", "r"}, Placement: Argument, Type: Revision, Noun: "fix",
		Help: "the fix: a git revision, or a range such as main..topic; HEAD by default",
	}
	stagedFix = &Param{
		Name: "cached", Only: CommandLine, Type: Switch, Excludes: []*Param{fix},
		Help: "use the staged changes as the fix",
	}
	maxSuspects = &Param{
		Name: "max-count", Short: "n", Aliases: []string{"n"}, Type: Number, Min: 1, Default: "5",
		Help:       "list at most `N` suspects",
		RemoteHelp: "the maximum number of suspects",
	}
	introduced = &Param{
		Name: "introduced", Type: Revision,
		Help:       "use `REV` as the bug-introducing commit",
		RemoteHelp: "the bug-introducing commit, if it is known",
	}
	affectedTags = &Param{
		Name: "tags", Type: Text, Repeats: true,
		Help:       "check the tags that match `GLOB`",
		RemoteHelp: "glob patterns that select the tags to check",
	}
	affectedBranches = &Param{
		Name: "branches", Type: Text, Repeats: true,
		Help:       "check the local and remote branches that match `GLOB`",
		RemoteHelp: "glob patterns that select the local and remote branches to check",
	}
)

func runCulprit(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.CulpritQuery{
		Fix:    v.GetText(fix),
		Staged: v.GetBool(stagedFix),
		Paths:  v.GetList(paths),
		Limit:  v.GetInt(maxSuspects),
	}
	return c.printAll(c.Repo.Culprit(ctx, q), render.NewSuspectPrinter)
}

func runAffected(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	q := history.AffectedQuery{
		Fix:        v.GetText(fix),
		Paths:      v.GetList(paths),
		Introduced: v.GetText(introduced),
		Tags:       v.GetList(affectedTags),
		Branches:   v.GetList(affectedBranches),
	}
	return c.printAll(c.Repo.Affected(ctx, q), render.NewReleaseStatusPrinter)
}
