//go:build cgo

package definitions

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func parseText(path, text string) *File {
	cache := filecache.New(&snapshot.Reader{Report: &diagnostics.Report{}})
	return Parse(cache, snapshot.Version{Path: path}, lex.NewFile(path, []byte(text)), nil)
}

func TestCoversLineIncludesLeadingComment(t *testing.T) {
	d := parseText("a.c", "int x;\n\n// why\nstatic int\nf(void) {\n}\nint y;\n").FindByName("f")[0]
	var covered []int
	for line := 1; line <= 7; line++ {
		if d.CoversLine(line) {
			covered = append(covered, line)
		}
	}
	testrepo.ExpectEqual(t, "lines", []int{d.Line(), d.EndLine()}, []int{5, 6})
	testrepo.ExpectEqual(t, "covered lines", covered, []int{3, 4, 5, 6})
	testrepo.ExpectEqual(t, "detached", []int{d.Detach().Line(), d.Detach().EndLine()}, []int{5, 6})
}

func TestUncertainChangesAreOmitted(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int kept;\nint gone;\n", "lost.c": "int unknown;\n"})
	repo.Commit(gittest.Files{"a.c": "long kept;\n", "lost.c": "int maybe_new;\n"})
	testrepo.DeleteObject(t, repo, "HEAD~:lost.c")
	reader := testrepo.NewReader(t, repo)
	_, files := testrepo.DiffHead(t, reader)
	comparison, err := Compare(t.Context(), reader.Report, files, NewDiffOpener(filecache.New(reader)))
	testrepo.CheckError(t, err)
	var got []string
	for _, pair := range comparison.FilterChanges(func(Pair) bool { return true }, snapshot.MatchAnyPath) {
		got = append(got, fmt.Sprint(pair.GetPrimary().Name, pair.ListAspects()))
	}
	testrepo.ExpectEqual(t, "changes", got, []string{"kept[signature]", "gone[removed]"})
	testrepo.ExpectEqual(t, "warnings", len(reader.Report.ListWarnings()), 1)
}

func TestPairIsStableUnlessNewFunctionCouldReplaceIt(t *testing.T) {
	const body = "{ int total = 0; for (int i = 0; i < n; i++) total += weigh(i); return total; }"
	before := parseText("a.c", "int sum(int n) "+body).ListDefinitions()
	successor := parseText("b.c", "int impl(int n) "+body).ListDefinitions()
	for newText, isStable := range map[string]bool{
		"int sum(int n) " + body: true,
		"int sum(int n) " + strings.Replace(body, "weigh", "impl", 1): true,
		"int sum(int n) { return impl(n); }":                          false,
		"int total(int n) " + body:                                    false,
	} {
		after := parseText("a.c", newText).ListDefinitions()
		withinFile := PairDefinitions(&diagnostics.Report{}, before, after)[0]
		testrepo.ExpectEqual(t, newText, withinFile.IsStable(), isStable)
		if acrossFiles := PairDefinitions(&diagnostics.Report{}, before, append(after, successor...))[0]; isStable &&
			acrossFiles != withinFile {
			t.Errorf("%s: a stable pair was split", newText)
		}
	}
}

func TestPatchElidesContextOnlyInLongDefinition(t *testing.T) {
	formatPatch := func(statementCount int) string {
		buildFunction := func(last string) *Definition {
			text := "void f(void) {\n"
			for n := range statementCount {
				text += fmt.Sprintf("s%d();\n", n)
			}
			return parseText("a.c", text+last+"();\n}\n").ListDefinitions()[0]
		}
		return Pair{Old: buildFunction("before"), New: buildFunction("after")}.FormatPatch()
	}
	testrepo.ExpectEqual(t, "20 lines are elided", strings.Contains(formatPatch(16), "…"), false)
	testrepo.ExpectEqual(t, "21 lines", formatPatch(17),
		" void f(void) {\n …\n s13();\n s14();\n s15();\n s16();\n-before();\n+after();\n }\n")
}
