//go:build cgo

package c_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func countLabels(labels []outline.Label, kind summary.Kind) int {
	return len(slices.DeleteFunc(slices.Clone(labels), func(l outline.Label) bool { return l.Kind != kind }))
}

func TestEveryBranchIsLabeled(t *testing.T) {
	chain := "#if A\nint f(void) {\n" + syntaxtest.RepeatNumbered("#elif B%d\nint f(t%d a) {\n", 99) + "#endif\n}\n"
	for _, text := range []string{syntaxtest.RepeatNumbered(syntaxtest.AlternativeHeaders, 50), chain} {
		file := syntaxtest.NewFile("a.c", text)
		if got := countLabels(syntaxtest.MustLabel(t, languages.NewWords(file, syntaxtest.ListWordOffsets(file))),
			summary.KindFunction); got != 100 {
			t.Errorf("%d of 100 headers are labeled in %.60q", got, text)
		}
	}
}

// generateBlocks returns random C++ that is valid for every choice of #if branches.
func generateBlocks(rng *rand.Rand, depth int, inFunction bool) string {
	var text strings.Builder
	for range rng.IntN(4) {
		headers := []string{"namespace n {", "namespace m {", `extern "C" {`}
		opensFunction := inFunction
		switch {
		case inFunction:
			headers = []string{"if (int c = g()) {", "while (h(1)) {", "int d; for (;;) {"}
		case rng.IntN(2) == 0:
			headers = []string{"void f(int a) {", "int v; int g(long b) {", "int K::h() {"}
			opensFunction = true
		}
		pickHeader := func() string { return headers[rng.IntN(len(headers))] + "\n" }
		text.WriteString([]string{
			pickHeader(),
			"#if A\n" + pickHeader() + "#else\n" + pickHeader() + "#endif\n",
			"#if 0\n" + pickHeader() + "#elif B\n" + pickHeader() + "#else\n" + pickHeader() + "#endif\n",
			"#if A\n" + pickHeader() + "#else\n#if B\n" + pickHeader() + "#else\n" + pickHeader() + "#endif\n#endif\n",
		}[rng.IntN(4)])
		if depth > 0 {
			text.WriteString(generateBlocks(rng, depth-1, opensFunction))
		}
		text.WriteString([]string{"int w;\n}\n", "#if C\nint x; }\n#else\nint y; }\n#endif\n"}[rng.IntN(2)])
	}
	return text.String()
}

func TestWindowLabelsMatchWholeFile(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		file := syntaxtest.NewFile("a.cpp", generateBlocks(rng, 2, false))
		offsets := syntaxtest.ListWordOffsets(file)
		for n, got := range syntaxtest.MustLabel(t, languages.NewWords(file, offsets)) {
			liveTokens := func() *lex.Tokens { return file.Tokens().WithActiveBranch(offsets[n]) }
			expected := syntaxtest.MustLabel(t,
				languages.Words{File: file, Offsets: offsets[n : n+1], Tokens: liveTokens})[0]
			if got != expected {
				t.Fatalf("got %+v, expected %+v, after:\n%s\nand before:\n%s",
					got, expected, file.Text[:offsets[n]], file.Text[offsets[n]:])
			}
		}
		syntaxtest.CheckPruning(t, file, offsets)
	}
}

func TestOutlineIncludesShadowedDefinitions(t *testing.T) {
	file := syntaxtest.NewFile("a.c",
		"int a;\n#if A\nint f(long b) {\n#else\nint helper(void) {}\nint f(int b) {\n#endif\n}\n")
	var got []string
	for _, d := range syntaxtest.MustOutline(t, file, nil).Definitions {
		got = append(got, string(file.Text[d.NameStart:][:len(d.Name)])+": "+d.Signature)
	}
	if expected := []string{"a: int a", "f: int f(long b)", "helper: int helper(void)"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
