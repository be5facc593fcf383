package testrepo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/symhist/symhist/testdata/gittest"
)

// GenerateMergeHistory returns 60 commits of three files with calls of "hit". Its merges take each file from either
// parent, combine both, or add to it.
func GenerateMergeHistory(seed uint64) []gittest.CommitSpec {
	rng := rand.New(rand.NewPCG(seed, 4))
	paths := []string{"a.c", "b.c", "c.c"}
	commits := []gittest.CommitSpec{{Files: gittest.Files{"a.c": "", "b.c": "", "c.c": ""}}}
	for n := 1; n < 60; n++ {
		first, other := max(0, n-1-rng.IntN(4)), max(0, n-1-rng.IntN(6))
		commit := gittest.CommitSpec{Parents: []int{first}, Files: maps.Clone(commits[first].Files)}
		isMerge := other != first && rng.IntN(2) == 0
		if isMerge {
			commit.Parents = append(commit.Parents, other)
		}
		for _, path := range paths {
			lines := slices.Collect(strings.Lines(commit.Files[path]))
			switch choice := rng.IntN(6); {
			case isMerge && choice < 2:
				lines = slices.Collect(strings.Lines(commits[other].Files[path]))
			case isMerge && choice < 5:
				lines = slices.AppendSeq(lines, strings.Lines(commits[other].Files[path]))
			case choice == 0 && len(lines) > 0:
				lines = lines[1:]
			case choice == 5:
				lines = append(lines, fmt.Sprintf("int %c%d = hit(%[1]c%[2]d_left, %[1]c%[2]d_right);\n", path[0], n))
			}
			slices.Sort(lines)
			commit.Files[path] = strings.Join(slices.Compact(lines), "")
		}
		commits = append(commits, commit)
	}
	return commits
}
