package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestMergeIsAttributedOnlyItsOwnChanges(t *testing.T) {
	requireParser(t) // these similar calls differ only in their enclosing functions
	// Each commit is "parents: the calls in a.c". The value is the expected entry of the last commit.
	for scenario, expected := range map[string]string{
		": a | 0: a b | 0: c a | 1 2: c a b":                             "",
		": a | 0: a b | 0: c a | 1 2: c a b evil":                        "+1-0",
		": a | 0: a b | 0: c a | 1 2: a b":                               "+0-1", // the side branch's call is dropped
		": a | 0: a b | 0: c a | 1 2: c a":                               "+0-1", // the main branch's call is dropped
		": a | 0: a b | 0: c a | 1 2: c b":                               "+0-1", // both had it
		": a z | 0: a z b | 0: z | 1 2: z b":                             "",     // the side removed it
		": a z | 0: a z b | 0: z | 1 2: a z b":                           "",     // a parent had it
		": a | 0: a b | 0: b a | 1 2: a":                                 "+0-1", // both added it: once
		": a | 0: a b | 0: c a | 1 2: d a b":                             "+1-1",
		": a | 0: a b | 0: a c | 0: a d | 1 2 3: a b c d":                "",
		": a | 0: a b | 0: a c | 0: a d | 1 2 3: a b d evil":             "+1-1",
		": a | 0: a b | 0: a c | 1 2: a b c | 2 1: a c | 3 4: a c":       "", // criss-cross: 4 dropped it, not 5
		": a | 0: a b | 0: a c | 1 2: a b c | 2 1: a b c d | 3 4: a b c": "+0-1",
		": a x | 0: a x y | 0: x a | 1 2: a x a y":                       "+1-0", // moved, and kept twice
		": a x | 0: a x y | 0: x a | 2 1: a x a y":                       "+1-0",
		": a x | 0: a x y | 0: a x a | 1 2: a x a y":                     "", // the side doubled it
		": x | 0: a x | 0: x a | 1 2: a x a":                             "", // each side added one
		": a | : b | 0 1: a b":                                           "", // unrelated histories
	} {
		var commits []gittest.CommitSpec
		for text := range strings.SplitSeq(scenario, "|") {
			parents, names, _ := strings.Cut(text, ":")
			c := gittest.CommitSpec{Files: files{"a.c": generateCalls(strings.Fields(names)...)}}
			for parent := range strings.FieldsSeq(parents) {
				c.Parents = append(c.Parents, int(parent[0]-'0'))
			}
			commits = append(commits, c)
		}
		repository := gittest.New(t)
		hashes := repository.ImportCommits(commits)
		_, got, _ := strings.Cut(
			openRepository(t, repository.Dir, "").formatLog(LogQuery{Selection: selectSymbol("hit"), Limit: 1}),
			hashes[len(hashes)-1][:7],
		)
		expectEqual(t, scenario, got, expected)
	}
}

func TestAdditionToRenamedFileIsNotAttributedToMerge(t *testing.T) {
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{
		{Files: files{"a.c": generateCalls("a")}},
		{Files: files{"b.c": generateCalls("a")}, Parents: []int{0}},
		{Files: files{"a.c": generateCalls("a", "b")}, Parents: []int{0}},
		{Files: files{"b.c": generateCalls("a", "b")}, Parents: []int{1, 2}},
	})
	s := openRepository(t, repository.Dir, "")
	expectEqual(t, "log", s.formatLog(LogQuery{Selection: selectSymbol("hit")}),
		fmt.Sprintf("%.7s+1-0 %.7s+1-0", hashes[2], hashes[0]))
	expectEqual(t, "blame", s.formatOrigins("hit"), fmt.Sprintf("%.7s %.7s", hashes[0], hashes[2]))
}
