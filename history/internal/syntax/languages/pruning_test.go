//go:build cgo

package languages_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestPruningPreservesLabels(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		for _, file := range []*lex.File{sample, syntaxtest.PadBlocks(sample)} {
			syntaxtest.CheckPruning(t, file, syntaxtest.ListWordOffsets(file))
		}
	})
}

func checkOutlinePruning(t *testing.T, file *lex.File) {
	t.Helper()
	expected := syntaxtest.MustOutline(t, file, syntaxtest.ListWordOffsets(file))
	expected.Definitions = slices.DeleteFunc(expected.Definitions, func(d summary.Definition) bool { return d.Local })
	if got := syntaxtest.MustOutline(t, file, nil); !expected.HasSyntaxError &&
		!reflect.DeepEqual(got.Definitions, expected.Definitions) {
		t.Errorf("pruning changes the outline: %v", diffOutlines([2]*outline.Outline{expected, got}))
	}
}

func TestPruningPreservesOutline(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		checkOutlinePruning(t, sample)
		checkOutlinePruning(t, syntaxtest.PadBlocks(sample))
	})
	checkOutlinePruning(t,
		syntaxtest.PadBlocks(syntaxtest.NewFile("a.go", "package a\nvar f = func() { type T int }\n")))
}

// diffOutlines returns each definition's count in outlines[1] minus its count in outlines[0], ignoring offsets.
func diffOutlines(outlines [2]*outline.Outline) map[string]int {
	counts := map[string]int{}
	for side, sign := range []int{-1, 1} {
		for _, d := range outlines[side].Definitions {
			d.Start = 0
			d.NameStart = 0
			d.End = 0
			counts[fmt.Sprint(d)] += sign
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

func checkChangedDefinitions(t *testing.T, before, after *lex.File) {
	t.Helper()
	full := [2]*outline.Outline{syntaxtest.MustOutline(t, before, nil), syntaxtest.MustOutline(t, after, nil)}
	pruned := syntaxtest.MustOutlineVersions(t, before, after)
	if got, expected := diffOutlines(pruned), diffOutlines(full); !maps.Equal(got, expected) {
		t.Fatalf("got %v, expected %v, from:\n%s\nto:\n%s", got, expected, before.Text, after.Text)
	}
	for side, o := range pruned {
		for _, d := range o.Definitions {
			isSame := func(other summary.Definition) bool { return reflect.DeepEqual(d, other) }
			if d.Kind != outline.Placeholder && !slices.ContainsFunc(full[side].Definitions, isSame) {
				t.Fatalf("the full outline lacks %+v, from:\n%s\nto:\n%s", d, before.Text, after.Text)
			}
		}
	}
}

func TestChangedDefinitionsMatchFullOutlines(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		rng := rand.New(rand.NewPCG(7, 8))
		for range 20 {
			checkChangedDefinitions(t, sample, syntaxtest.MutateSample(rng, sample))
		}
	})
}

// These lines change the context of adjacent lines whose text is unchanged.
func TestChangedDefinitionsDetectContextChange(t *testing.T) {
	lines := []string{
		"int x;", "int x;", "static int y;", "void f(int a) { g(); }", "struct S { int m; };", "MACRO(a)",
		"namespace n {", "namespace {", "namespace a::b {", "inline namespace n {", `extern "C" {`,
		`EXPORT extern "C" {`, "class K {", "private:", "}", "}", "};", "// Deprecated: no.", "",
		"#if 0", "#if A", "#else", "#endif",
	}
	rng := rand.New(rand.NewPCG(9, 10))
	for range 3000 {
		before := make([]string, 2+rng.IntN(8))
		for n := range before {
			before[n] = lines[rng.IntN(len(lines))]
		}
		start := rng.IntN(len(before))
		after := slices.Replace(slices.Clone(before), start, start+rng.IntN(2), lines[rng.IntN(len(lines))])
		checkChangedDefinitions(t, syntaxtest.NewFile("a.cpp", strings.Join(before, "\n")),
			syntaxtest.NewFile("a.cpp", strings.Join(after, "\n")))
	}
}

func TestChangedDefinitionsSkipUnchangedStatements(t *testing.T) {
	text := "namespace n {" + syntaxtest.RepeatNumbered("int v%d;\n", 10) + "}"
	after := syntaxtest.MustOutlineVersions(t, syntaxtest.NewFile("a.cpp", text),
		syntaxtest.NewFile("a.cpp", strings.Replace(text, "v5", "w5", 1)))[1]
	var kinds []summary.Kind
	for _, d := range after.Definitions {
		kinds = append(kinds, d.Kind)
	}
	if expected := []summary.Kind{summary.KindNamespace, outline.Placeholder, outline.Placeholder, summary.KindVariable,
		outline.Placeholder}; !slices.Equal(kinds,
		expected) {
		t.Errorf("got %v, expected %v", kinds, expected)
	}
}
