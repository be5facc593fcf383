package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/testdata/gittest"
)

// describeOrigins blames q. It labels both an uncommitted change and the commit newest as "new".
func (s *testRepository) describeOrigins(q BlameQuery, newest string) (descriptions []string) {
	s.t.Helper()
	records, err := collectRecords(s.Blame(s.t.Context(), q))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, b := range records {
		description := fmt.Sprintf("%s:%d %s", b.Path, b.Line, b.Symbol)
		for _, step := range b.Trail {
			isNew := step.Uncommitted || step.Hash == newest
			description += fmt.Sprintf(" %s(new: %v)", step.Kind, isNew)
		}
		if b.Origin.Uncommitted || b.Origin.Hash == newest {
			description += " new"
		} else {
			description += fmt.Sprintf(" %.7s", b.Origin.Hash)
		}
		descriptions = append(descriptions, description)
	}
	return descriptions
}

func TestBlameOfWorkTreeEqualsBlameAfterCommit(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		repository := gittest.New(t)
		functions := map[string][]string{}
		paths := []string{"a.c", "b.c", "untracked.c"}
		render := func() files {
			tree := files{}
			for path, list := range functions {
				tree[path] = "int first;\n" + strings.Join(list, "")
			}
			return tree
		}
		for n := range 6 {
			functions[paths[n%2]] = append(functions[paths[n%2]], generateCalls(fmt.Sprint("f", n)))
			repository.Commit(render())
		}
		for n := range 3 {
			from, to := paths[random.IntN(2)], paths[random.IntN(3)]
			index := random.IntN(len(functions[from]))
			function := functions[from][index]
			switch random.IntN(3) {
			case 0:
				functions[from] = slices.Delete(functions[from], index, index+1)
			case 1:
				functions[from][index] = strings.Replace(function, "_c);", "_c, 1);", 1)
				continue
			default:
				function = generateCalls(fmt.Sprint("added", n))
			}
			functions[to] = slices.Insert(functions[to], 0, function)
		}
		repository.WriteFiles(render())
		s := openRepository(t, repository.Dir, "")
		queries := []BlameQuery{{Selection: selectSymbol("hit"), WithTrail: true}}
		for path, text := range render() {
			queries = append(queries, BlameQuery{Lines: []LineRange{{path, 1, strings.Count(text, "\n")}}})
		}
		var actual, expected [][]string
		for _, q := range queries {
			q.Revision.WorkTree = true
			actual = append(actual, s.describeOrigins(q, "none"))
		}
		commit := repository.Commit(nil)
		for _, q := range queries {
			expected = append(expected, s.describeOrigins(q, commit))
		}
		if difference := cmp.Diff(expected, actual); difference != "" {
			t.Errorf("seed %d (-committed +working tree):\n%s", seed, difference)
		}
	}
}

func TestBlameOfWorkTreeFollowsMergeHead(t *testing.T) {
	repository := gittest.New(t)
	base := repository.Commit(files{"a.c": "int base;\n"})
	repository.RunGit("checkout", "-qb", "side")
	side := repository.Commit(files{"a.c": "int base;\nvoid theirs(void);\n"})
	repository.RunGit("checkout", "-q", "main")
	repository.Commit(nil)
	repository.RunGit("merge", "-q", "--no-commit", "--no-ff", "side")
	repository.WriteFiles(files{"a.c": "long mine[2];\r\nint base;\r\nvoid theirs(void);\r\n"})
	q := BlameQuery{Lines: []LineRange{{"a.c", 1, 3}}, Revision: Revision{WorkTree: true}}
	expected := []string{"a.c:1 mine new", "a.c:2 base " + base[:7], "a.c:3 theirs " + side[:7]}
	if difference := cmp.Diff(expected, openRepository(t, repository.Dir, "").describeOrigins(q, "none")); difference !=
		"" {
		t.Errorf("(-expected +actual):\n%s", difference)
	}
}
