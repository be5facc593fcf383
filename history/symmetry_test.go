package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// generateRepetitiveTree uses few distinct statements, so that most match candidates are tied.
func generateRepetitiveTree(rng *rand.Rand, maxStatements int) files {
	statements := []string{"hit(a);", "hit(b, V);", "V = hit(a, hit(c));", "hit(a,\n V);", "other(V);", "// hit V", ""}
	tree := files{}
	for _, path := range []string{"a.c", "b.c", pickRandom(rng, []string{"d", "d/a.c", "d.c"})} {
		for _, function := range rng.Perm(4)[rng.IntN(3):] {
			tree[path] += fmt.Sprintf("void f%d(void) {\n", function)
			for range rng.IntN(maxStatements) {
				variable := fmt.Sprint("v", rng.IntN(maxStatements))
				tree[path] += strings.ReplaceAll(pickRandom(rng, statements), "V", variable) + "\n"
			}
			tree[path] += "}\n"
		}
	}
	return tree
}

// listDiffRecords returns the sorted changes of q. If isReversed is set, the sides of each are swapped.
func listDiffRecords(s *testRepository, q DiffQuery, isReversed bool) (records []string) {
	s.t.Helper()
	changes, err := collectRecords(s.Diff(s.t.Context(), q))
	if err != nil {
		s.t.Fatal(err)
	}
	formatSide := func(o *Occurrence) string {
		if o == nil {
			return "nowhere"
		}
		return fmt.Sprint(o.Path, ":", o.Line, ":", o.Column)
	}
	opposite := map[ChangeKind]ChangeKind{Added: Removed, Removed: Added, Moved: Moved, Edited: Edited}
	for _, c := range changes {
		if isReversed {
			c = Change{Kind: opposite[c.Kind], Old: c.New, New: c.Old, Guessed: c.Guessed}
		}
		records = append(records, fmt.Sprintf("%s %s %s %v", c.Kind, formatSide(c.Old), formatSide(c.New), c.Guessed))
	}
	slices.Sort(records)
	return records
}

func createRepetitiveHistory(t *testing.T, rng *rand.Rand, sizes ...int) (s *testRepository, hashes []string) {
	t.Helper()
	var commits []gittest.CommitSpec
	for _, maxStatements := range sizes {
		commits = append(commits, gittest.CommitSpec{Files: generateRepetitiveTree(rng, maxStatements)})
	}
	repository := gittest.New(t)
	hashes = repository.ImportCommits(commits)
	return openRepository(t, repository.Dir, t.TempDir()), hashes
}

func TestDiffIsSymmetric(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	s, hashes := createRepetitiveHistory(t, rng, 3, 5, 8, 8, 12, 12, 20, 20, 60, 60)
	for n, from := range hashes {
		for _, to := range hashes[:n] {
			q := DiffQuery{Selection: selectSymbol("hit,a"), Range: Range{From: from, To: to}, Strict: rng.IntN(4) == 0}
			q.AllRoles = rng.IntN(2) == 0
			forwards := listDiffRecords(s, q, false)
			q.Range = Range{From: to, To: from}
			if backwards := listDiffRecords(s, q, true); len(forwards) == 0 || !slices.Equal(forwards, backwards) {
				t.Fatalf("%+v:\nforwards  %q\nbackwards %q", q, forwards, backwards)
			}
		}
	}
}

func TestIdenticalCallsEditedInPlaceAreEdits(t *testing.T) {
	edits := map[string]string{
		"hit(b);\n":                   "hit(c);\n",
		"hit();\n":                    "hit(x, y, z);\n",
		"hit(a, b, c); ":              "hit(x, y, z); ",
		"r = hit(a,\n b,\n c);\n":     "s = hit(x,\n y,\n z);\n",
		"if (hit(a, b, c)) stop();\n": "if (hit(x, y, z)) stop();\n",
	}
	createSnapshot := func(call string, count int) gittest.CommitSpec {
		return gittest.CommitSpec{Files: files{"a.c": "void f(void) {\n" + strings.Repeat(call, count) + "}\n"}}
	}
	for before, after := range edits {
		counts := []int{2, 10, 300}
		var commits []gittest.CommitSpec
		for _, count := range counts {
			commits = append(commits, createSnapshot(before, count), createSnapshot(after, count))
		}
		repository := gittest.New(t)
		hashes := repository.ImportCommits(commits)
		s := openRepository(t, repository.Dir, t.TempDir())
		for n, count := range counts {
			q := DiffQuery{Selection: selectSymbol("hit"), Range: Range{From: hashes[2*n], To: hashes[2*n+1]}}
			got := formatRecords(s.Diff(t.Context(), q), func(c Change) string {
				return fmt.Sprint(c.Kind, "/", c.Old != nil && c.New != nil && c.Old.Line == c.New.Line)
			})
			expected := strings.TrimSpace(strings.Repeat("edited/true ", count))
			expectEqual(t, fmt.Sprintf("%d times %q", count, before), got, expected)
		}
	}
}
