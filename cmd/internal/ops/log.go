package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

var logQuery = declareQuery(Query{
	Name:    "log",
	Usage:   "SYMBOLS [REV | A..B] [-- PATH...]",
	Summary: "List the commits that added or removed occurrences",
	Advice: "Use it to find when calls to a symbol were added or removed; `from` and `rev` limit it to the " +
		"commits since a good revision. Set `max-count`, and then call show on a commit.",
	Help: `List the commits that added or removed occurrences, newest first. Unlike git's
pickaxe (git log -S), it matches whole symbols, and ignores moves and reformatting.
A merge is credited only with its own changes, such as conflict resolutions.
A..B selects the commits reachable from B but not from A; REV^! only that commit.
` + symbolsHelp,
	Example: `  symhist log strcpy
  symhist log -p strcpy v1.0..v2.0 -- src
  symhist log ioutil.ReadAll --since 2022-01-01 --stat`,
	NeedsIndex: true,
	params: slices.Concat(selectionParams, pairingParams, []*Param{
		logRev, logFrom, at, withChanges, firstParent, since, until, author, maxCommits, maxCommitsOrAll, reverse, stat,
	}),
	Run: runLog,
})

var (
	logRev = &Param{
		Name: "rev", Aliases: []string{"r", "to"}, Placement: Argument, Type: Revision, Noun: "revision",
		Help: "a git revision, or a range such as v1..v2, main...topic or v2^!; HEAD by default",
	}
	logFrom     = &Param{Name: "from", Only: Remote, Type: Revision, Help: "exclude this revision and its ancestors"}
	withChanges = &Param{
		Name: "patch", Short: "p", Type: Switch, IgnoredWith: stat,
		Help: "show each commit's changes, with their lines and scopes",
	}
	firstParent = &Param{
		Name: "first-parent", Type: Switch,
		Help: "follow only first parents, and credit a merge with all the merged changes",
	}
	since = &Param{
		Name: "since", Type: Date,
		Help:       "list only the commits made at or after `DATE`",
		RemoteHelp: "list only the commits made at or after this date",
	}
	until = &Param{
		Name: "until", Type: Date,
		Help:       "list only the commits made at or before `DATE`",
		RemoteHelp: "list only the commits made at or before this date",
	}
	author = &Param{
		Name: "author", Type: Text,
		Help:       "list only the commits whose author, as \"Name <email>\", matches `REGEXP`",
		RemoteHelp: "a regular expression that the author, as \"Name <email>\", must match",
	}
	maxCommits = &Param{
		Name: "max-count", Short: "n", Type: Number, Min: 1,
		Help:       "list at most `N` commits",
		RemoteHelp: "the maximum number of commits",
	}
	// This is not an alias of maxCommits, which rejects 0.
	maxCommitsOrAll = &Param{
		Name: "n", Only: Remote, Type: Number, Excludes: []*Param{maxCommits},
		Help: "the maximum number of commits, or 0 for no limit",
	}
	reverse = &Param{Name: "reverse", Type: Switch, IgnoredWith: stat, Help: "list the oldest commit first"}
	stat    = &Param{Name: "stat", Type: Switch, Help: "print totals by author and by directory"}
)

func runLog(ctx context.Context, c *Call) (int, error) {
	v := c.Values
	revision, err := v.buildLogRevision()
	if err != nil {
		return 0, err
	}
	q := history.LogQuery{
		Selection:   v.getSelection(),
		Revision:    history.Revision{Name: revision, At: v.GetEndTime(at)},
		FirstParent: v.GetBool(firstParent),
		Only:        v.getChangeKinds(),
		Strict:      v.GetBool(strict),
		Since:       v.GetStartTime(since),
		Until:       v.GetEndTime(until),
		Author:      v.GetText(author),
		Limit:       max(v.GetInt(maxCommits), v.GetInt(maxCommitsOrAll)),
		Reverse:     v.GetBool(reverse),
		WithChanges: v.GetBool(withChanges),
	}
	var resultCount int
	if v.GetBool(stat) {
		resultCount, err = c.printAll(c.Repo.LogTotals(ctx, q), render.NewLogTotalPrinter)
	} else {
		resultCount, err = c.printAll(c.Repo.Log(ctx, q), bindOption(render.NewLogPrinter, q.WithChanges))
	}
	if resultCount == 0 && err == nil {
		c.explainMissingSymbol(ctx, q.Selection, q.Revision)
	}
	return resultCount, err
}

// buildLogRevision joins from and rev into a range, if from is set.
func (v *Values) buildLogRevision() (string, error) {
	if err := cmp.Or(v.rejectDuplicateEnd(logFrom, logRev), v.rejectDuplicateEnd(logRev, logFrom)); err != nil {
		return "", err
	}
	start, end := v.GetText(logFrom), v.GetText(logRev)
	switch {
	case start == "":
		return end, nil
	case isRange(start):
		return start, nil
	}
	return start + ".." + end, nil
}
