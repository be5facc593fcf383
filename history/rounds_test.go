package history

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func runDiffWithLimit(s *testRepository, q DiffQuery, maxPerRound int) ([]Change, error) {
	s.executor.MaxOccurrencesPerRound = maxPerRound
	return collectRecords(s.Diff(s.t.Context(), q))
}

func TestMultiRoundDiffEqualsSingleRoundDiff(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 5))
	s, hashes := createRepetitiveHistory(t, rng, 5, 8, 12, 20, 20, 60)
	for n, from := range hashes {
		for _, to := range hashes[:n] {
			q := DiffQuery{Selection: selectSymbol("*"), Range: Range{From: from, To: to}, Strict: rng.IntN(4) == 0}
			q.AllRoles = rng.IntN(2) == 0
			q.Paths = pickRandom(rng, [][]string{nil, {"a.c"}})
			expected, err := runDiffWithLimit(s, q, 0)
			if err != nil || len(expected) == 0 {
				t.Fatalf("%+v: %d changes, %v", q, len(expected), err)
			}
			got, err := runDiffWithLimit(s, q, 1+len(expected)/5)
			if err != nil || !reflect.DeepEqual(got, expected) {
				t.Fatalf("%+v: %d changes in rounds and %v; expected %d", q, len(got), err, len(expected))
			}
		}
	}
}

func TestOnlyMultiRoundDiffNeedsTemporaryFile(t *testing.T) {
	repository := gittest.New(t)
	hashes := repository.ImportCommits([]gittest.CommitSpec{{Files: files{"a.c": "\n"}},
		{Files: files{"b.c": "a(b, c, a);\n"}}})
	s := openRepository(t, repository.Dir, t.TempDir())
	t.Setenv("TMPDIR", t.TempDir()+"/absent")
	needsFile := func(symbols string, maxPerRound int) bool {
		q := DiffQuery{Selection: selectSymbol(symbols), Range: Range{From: hashes[0], To: hashes[1]}}
		_, err := runDiffWithLimit(s, q, maxPerRound)
		return err != nil && strings.Contains(err.Error(), "temporary file")
	}
	expectEqual(t, "4 occurrences, 4 per round", needsFile("*", 4), false)
	expectEqual(t, "4 occurrences, 3 per round", needsFile("*", 3), true)
	expectEqual(t, "2 of one word, 1 per round", needsFile("a", 1), false)
}
