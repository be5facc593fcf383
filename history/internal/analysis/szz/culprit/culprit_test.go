package culprit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/analysis/filehistory"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

type files = gittest.Files

// rankLastCommit treats the last tree as the fix, and formats each suspect as its tree index and first reason.
func rankLastCommit(t *testing.T, limit int, trees ...files) (formatted string, suspects []*Suspect) {
	t.Helper()
	history := []gittest.CommitSpec{{Files: trees[0]}}
	for n, tree := range trees[1:] {
		history = append(history, gittest.CommitSpec{Files: tree, Parents: []int{n}})
	}
	repo := gittest.New(t)
	hashes := repo.ImportCommits(history)
	reader := testrepo.NewReader(t, repo)
	view, ids := testrepo.BuildView(t, reader, hashes...)
	_, changes := testrepo.DiffHead(t, reader)
	patch, err := ReadPatch(t.Context(), filecache.New(reader), changes)
	testrepo.CheckError(t, err)
	fix := Fix{Patch: patch, Base: ids[len(ids)-2]}
	suspects, err = Rank(t.Context(), filehistory.Follower{View: view, Cache: filecache.New(reader)}, fix, limit)
	testrepo.CheckError(t, err)
	var parts []string
	for _, s := range suspects {
		parts = append(parts, fmt.Sprint(slices.Index(ids, s.Commit), " ", s.Evidence[0].Reason))
	}
	return strings.Join(parts, ", "), suspects
}

// buildFunction returns a file with one function that consists of statements.
func buildFunction(statements ...string) files {
	return files{"a.c": "void f(void) {\n  " + strings.Join(statements, "\n  ") + "\n}\n"}
}

func addFiles(tree, more files) files {
	tree = maps.Clone(tree)
	maps.Copy(tree, more)
	return tree
}

const (
	first, last = "open_all(first_list);", "close_all(last_list);"
	loop        = "for (i = 0; i < count; i++) visit(table[i]);"
)

func editLoop(before, after string) string { return strings.Replace(loop, before, after, 1) }

func TestEachReasonCanRankFirst(t *testing.T) {
	const check = "if (count > LIMIT) return;"
	fixed := editLoop("< count", "< count - 1")
	for name, c := range map[string]struct {
		trees    []files
		expected string
	}{
		"origin outranks context": {
			[]files{buildFunction(first, last), buildFunction(first, loop, last), buildFunction(first, fixed, last)},
			"1 introduced, 0 function",
		},
		"origin outranks a later edit": {
			[]files{buildFunction(loop), buildFunction(editLoop("0", "1")),
				buildFunction(strings.Replace(fixed, "0", "1", 1))},
			"0 introduced, 1 edited",
		},
		"origin outranks a move": {
			[]files{buildFunction(loop, first, last), buildFunction(first, last, loop),
				buildFunction(first, last, fixed)},
			"0 introduced, 1 moved",
		},
		"reverted edit outranks origin": {
			[]files{buildFunction(first, loop), buildFunction(first, editLoop("<", "<=")), buildFunction(first, loop)},
			"1 undone, 0 introduced",
		},
		"insertion: nearby lines": {
			[]files{
				buildFunction(first, last), buildFunction(first, "a();", loop, "b();", "c();", last),
				buildFunction(first, "a();", loop, "x++;", "b();", "c();", last),
			},
			"1 nearby, 0 nearby",
		},
		"insertion: deletion of the same code": {
			[]files{
				buildFunction(first, "if (n) return;", loop), buildFunction(first, loop),
				buildFunction(first, "if (n) return;", loop),
			},
			"1 cut, 0 nearby",
		},
		"insertion: introduction of its symbol": {
			[]files{
				buildFunction(first, last), addFiles(buildFunction(first, last), files{"a.h": "char *cache;\n"}),
				addFiles(buildFunction(first, "free(cache);", last), files{"a.h": "char *cache;\n"}),
			},
			"1 named, 0 nearby",
		},
		"insertion: use of its symbol in the file": {
			[]files{
				{"a.c": buildFunction(first)["a.c"], "a.h": "int lock, take;\n"},
				{"a.c": buildFunction(first)["a.c"] + "void g(void) { take(lock); }\n", "a.h": "int lock, take;\n"},
				{
					"a.c": buildFunction(first, "take(lock);")["a.c"] + "void g(void) { take(lock); }\n",
					"a.h": "int lock, take;\n",
				},
			},
			"1 used, 0 named",
		},
		"dead code: removal of its last use": {
			[]files{
				{"a.c": "Spare spare;\nint a, b, c;\nvoid g(void) { use((Spare)spare); }\n"},
				{"a.c": "Spare spare;\nint a, b, c;\nvoid g(void) {}\n"},
				{"a.c": "int a, b, c;\nvoid g(void) {}\n"},
			},
			"1 unused, 0 introduced",
		},
		"a rename introduces no symbol": {
			[]files{
				buildFunction(strings.ReplaceAll(check+loop, "count", "total")), buildFunction(check + loop),
				buildFunction(check + fixed + "log(count);"),
			},
			"0 introduced, 1 edited",
		},
		"a test that changes with the code does not vote": {
			[]files{
				buildFunction(loop), addFiles(buildFunction(loop), files{"tests/t.c": "int a = 1;\nint b = 2;\n"}),
				addFiles(buildFunction(fixed), files{"tests/t.c": "int a = 3;\nint b = 4;\n"}),
			},
			"0 introduced",
		},
		"a fix may rename its file": {
			[]files{buildFunction(first, last), buildFunction(first, loop, last),
				{"b.c": buildFunction(first, fixed, last)["a.c"]}},
			"1 introduced, 0 function",
		},
	} {
		got, _ := rankLastCommit(t, 2, c.trees...)
		testrepo.ExpectEqual(t, name, got, c.expected)
	}
}

func TestLargeCommitHasLowerScore(t *testing.T) {
	cases := map[int]string{largeCommitFiles / 2: "1 introduced", 2 * largeCommitFiles: "0 introduced"}
	for otherFileCount, expected := range cases {
		more := files{}
		for n := range otherFileCount {
			more[fmt.Sprint(n, ".txt")] = "text\n"
		}
		tree := func(text string) files { return addFiles(more, files{"a.cfg": text}) }
		got, _ := rankLastCommit(t, 1, files{"a.cfg": "a = 1\n"},
			tree("a = 1\nb = 2\nc = 3\n"), tree("a = 4\nb = 5\nc = 6\n"))
		testrepo.ExpectEqual(t, fmt.Sprint(otherFileCount, " other files"), got, expected)
	}
}

func TestSymbolOverlapRaisesScore(t *testing.T) {
	got, _ := rankLastCommit(t, 1, files{"a.cfg": "rare_name = 1\n"}, files{"a.cfg": "rare_name = 1\nb = 2\n"},
		files{"a.cfg": "rare_name = 3\nb = 4\n"})
	testrepo.ExpectEqual(t, "best suspect (a tie would select commit 1)", got, "0 introduced")
}

func TestDecayAndSublinearWeights(t *testing.T) {
	computeScore := func(reason Reason, votes int, age float64) float64 {
		s := Suspect{Evidence: slices.Repeat([]Evidence{{Reason: reason, weight: 1}}, votes)}
		s.computeScore(age)
		return s.score / weightings[reason].weight
	}
	got := []float64{computeScore(Introduced, 4, 1000), computeScore(Named, 4, 0), computeScore(Undone, 1, 90)}
	testrepo.ExpectEqual(t, "scores", got, []float64{4, 2, 0.5})
}

func TestSharesDoNotDependOnLimit(t *testing.T) {
	var trees []files
	lines := []string{loop}
	for n := range definitionContextLines {
		trees = append(trees, buildFunction(lines...))
		lines = append(lines, fmt.Sprintf("step(%d);", n))
	}
	trees = append(trees, buildFunction(lines...),
		buildFunction(slices.Concat([]string{editLoop("0", "1")}, lines[1:])...))
	_, one := rankLastCommit(t, 1, trees...)
	_, all := rankLastCommit(t, 100, trees...)
	total := 0.0
	for _, s := range all {
		total += s.Share
	}
	if len(all) != definitionContextLines+1 || one[0].Share != all[0].Share || total > 1 || total < 0.99 {
		t.Errorf("%d suspects, total share %v; best share %v, with limit 1 %v", len(all), total, all[0].Share,
			one[0].Share)
	}
}

func TestInfrastructureIsIgnoredIfFixChangesCode(t *testing.T) {
	for _, path := range []string{
		".github/workflows/test.yml", ".gitlab-ci.yml", "azure-pipelines.yml", "ci/run.sh", "web/package-lock.json",
	} {
		before, after := files{path: "run: old_linter rare_option\n"}, files{path: "run: new_linter\n"}
		code, fixed := buildFunction(first, loop, last), buildFunction(first, editLoop("count", "rare_option"), last)
		suspects, _ := rankLastCommit(t, 5, code, addFiles(code, before), addFiles(fixed, after))
		testrepo.ExpectEqual(t, path+" with code", suspects, "0 introduced")
		suspects, _ = rankLastCommit(t, 5, code, addFiles(code, before), addFiles(code, after))
		testrepo.ExpectEqual(t, path+" alone", suspects, "1 introduced")
	}
}
