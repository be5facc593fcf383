//go:build cgo

package outline_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func TestBudgetIsExact(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, file *lex.File) {
		warm := &outline.FactCache{}
		work := runFullQuery(file, warm, outline.MaxWork).work
		for _, cache := range []*outline.FactCache{{}, warm} {
			if err := runFullQuery(file, cache, work-1).err; !errors.Is(err, treesitter.ErrBudgetExceeded) {
				t.Errorf("budget one unit below the required work: got %v", err)
			}
			if err := runFullQuery(file, cache, work).err; err != nil {
				t.Errorf("budget equal to the required work: %v", err)
			}
		}
	})
}

func TestTypicalFilesFitPerByteBudget(t *testing.T) {
	for path, text := range map[string]string{
		"a.py":  syntaxtest.RepeatNumbered("def f%d(a, b):\n    return g(a + %d, [b, b])\n", 1000),
		"a.c":   syntaxtest.RepeatNumbered("int f%d(int a) { return g(a, %d); }\n", 1000),
		"a.def": syntaxtest.RepeatNumbered("ENTRY(name%d)\n", 5000),
		"b.def": syntaxtest.RepeatNumbered("name%d\n", 5000),
		"b.c":   syntaxtest.RepeatNumbered(syntaxtest.AlternativeHeaders, 1000),
	} {
		if got := runFullQuery(syntaxtest.NewFile(path, text), &outline.FactCache{},
			outline.WorkPerByte*len(text)); got.err != nil {
			t.Errorf("%s: %v", path, got.err)
		}
	}
}

func TestBudgetGrowsWithFileSizeUpToMax(t *testing.T) {
	for size, expected := range map[int]int{0: 60_000_000, 1_000_000: 160_000_000, lex.MaxFileSize: 400_000_000} {
		if got := outline.NewBudget(size).Remaining; got != expected {
			t.Errorf("for %d bytes: got %d, expected %d", size, got, expected)
		}
	}
}

func TestQuadraticWorkIsCharged(t *testing.T) {
	for _, c := range []struct{ work, path, text string }{
		{work: "parser error recovery", path: "a.c", text: "a " + strings.Repeat(") ] a +", 5000)},
		{work: "token scan", path: "a.c", text: strings.Repeat("a<b,", 5000)},
	} {
		workLimit := 2 * outline.WorkPerByte * len(c.text)
		if err := runFullQuery(syntaxtest.NewFile(c.path, c.text), &outline.FactCache{}, workLimit).err; !errors.Is(err,
			treesitter.ErrBudgetExceeded) {
			t.Errorf("%s: got %v", c.work, err)
		}
	}
}

// Python's scanner looks ahead over all following comments at each one. Queries strip comments, so call it directly.
func TestScannerLookaheadIsCharged(t *testing.T) {
	text := "a\n" + strings.Repeat("# c\n", 5000) + "b"
	workLimit := 2 * outline.WorkPerByte * len(text)
	if _, err := languages.GetGrammar(syntaxtest.NewFile("a.py", "").Lang).Parser.Parse(text,
		&treesitter.Budget{Remaining: workLimit}); !errors.Is(err,
		treesitter.ErrBudgetExceeded) {
		t.Errorf("direct parse: got %v", err)
	}
	if err := runFullQuery(syntaxtest.NewFile("a.py", text), &outline.FactCache{}, workLimit).err; err != nil {
		t.Errorf("query: got %v", err)
	}
}

func TestNestingLimits(t *testing.T) {
	newNestedFile := func(opener string, depth int) *lex.File {
		return syntaxtest.NewFile("a.cpp", strings.Repeat(opener, depth)+"int word;"+strings.Repeat("}", depth))
	}
	const longName = "namespace name_of_fifteen {"
	for _, c := range []struct {
		file     *lex.File
		expected error
	}{
		{file: newNestedFile("namespace {", 2000)},
		{file: newNestedFile("namespace {", 2001), expected: outline.ErrTooDeep},
		{file: newNestedFile(longName, 64)},
		{file: newNestedFile(longName, 65), expected: outline.ErrContainerTooLong},
	} {
		_, labelsErr := languages.NewWords(c.file, []int{strings.Index(string(c.file.Text), "word")}).ComputeLabels()
		_, outlineErr := languages.ListDefinitions(c.file, nil)
		_, versionErrs := languages.ListChangedDefinitions([2]*lex.File{syntaxtest.NewFile("a.cpp", ""), c.file})
		for _, err := range []error{labelsErr, outlineErr, versionErrs[1]} {
			if !errors.Is(err, c.expected) {
				t.Errorf("%d bytes: got %v, expected %v", len(c.file.Text), err, c.expected)
			}
		}
	}
}

func TestPanicAffectsOnlyOneFile(t *testing.T) {
	rules := languages.GetGrammar(syntaxtest.NewFile("a.c", "").Lang).Rules
	original := rules["enum_specifier"]
	rules["enum_specifier"] = func(*extract.Reader, *treesitter.Node) { panic("a faulty rule") }
	defer func() { rules["enum_specifier"] = original }()

	good := syntaxtest.NewFile("a.c", "int before_the_panic;")
	bad := syntaxtest.NewFile("a.c", "int before_the_panic; enum panics { A };")
	words := languages.NewWords(bad, syntaxtest.ListWordOffsets(bad))
	labels, labelsErr := words.ComputeLabels()
	_, scopesErr := words.ComputeScopes()
	found, outlineErr := languages.ListDefinitions(bad, nil)
	versions, versionErrs := languages.ListChangedDefinitions([2]*lex.File{good, bad})
	for _, err := range []error{labelsErr, scopesErr, outlineErr, versionErrs[1]} {
		if err == nil || !strings.Contains(err.Error(), "a faulty rule") {
			t.Errorf("got %v", err)
		}
	}
	if labels[1] != (outline.Label{}) || len(found.Definitions) > 0 {
		t.Errorf("partial result returned with the error: %v, %v", labels, found)
	}
	if versionErrs[0] != nil || len(versions[0].Definitions) != 1 ||
		versions[0].Definitions[0].Kind != summary.KindVariable {
		t.Errorf("the other version: %+v, %v", versions[0], versionErrs[0])
	}

	rules["enum_specifier"] = original
	if got := syntaxtest.LabelWord(t, bad, "panics"); got.Kind != summary.KindEnum {
		t.Errorf("after restoring the rule: got %+v", got)
	}
}

// These inputs can take quadratic time in the splitter, which the budget does not cover.
func TestLongLinesAreMatchedInOnePass(t *testing.T) {
	const count = 50_000
	for path, text := range map[string]string{
		"a.rb":   strings.Repeat("def+", count),
		"b.rb":   "f" + strings.Repeat(" <<A,", count) + "\n",
		"a.java": "{\n" + strings.Repeat("a }", count) + "\n" + strings.Repeat(" ", count) + "b",
	} {
		file := syntaxtest.NewFile(path, text)
		if outline.CountUnmatched(file.Tokens(), languages.GetGrammar(file.Lang).Splitter.(*outline.SplitRules)) == 0 {
			t.Errorf("%s: no unmatched delimiter found", path)
		}
	}
}

func TestBranchWorkIsLinear(t *testing.T) {
	for _, c := range []struct{ before, middle, after string }{
		{middle: syntaxtest.AlternativeHeaders},
		{middle: "#ifdef FEATURE\n" + syntaxtest.AlternativeHeaders + "#endif\n"},
		{before: "namespace n { struct S {\n", middle: syntaxtest.AlternativeHeaders, after: "}; }"},
		{before: "#if 0\n{\n#else\n", middle: syntaxtest.AlternativeHeaders, after: "#endif\n"},
		{before: "#if A\n#else\nnamespace n {\n", middle: syntaxtest.AlternativeHeaders, after: "#endif\n"},
		{before: "void f() {\n", middle: "#if A\nif (a%d) {\n#else\nif (b%d) {\n#endif\n}\n", after: "}"},
	} {
		measureWork := func(count int) int {
			return runFullQuery(syntaxtest.NewFile("a.cpp",
				c.before+syntaxtest.RepeatNumbered(c.middle, count)+c.after), &outline.FactCache{},
				outline.MaxWork).work
		}
		if smallWork, largeWork := measureWork(100), measureWork(400); largeWork == 0 || largeWork > smallWork*9/2 {
			t.Errorf("%q: work is %d for 100 repetitions and %d for 400", c.before+c.middle, smallWork, largeWork)
		}
	}
}
