//go:build cgo

package outline_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func checkWarmMatchesCold(t *testing.T, file *lex.File, warm *outline.FactCache, workLimit int) {
	t.Helper()
	expected := runFullQuery(file, &outline.FactCache{}, workLimit)
	if got := runFullQuery(file, warm, workLimit); !reflect.DeepEqual(got, expected) {
		t.Fatalf("with a budget of %d, warm:\n%+v\ncold:\n%+v\nin:\n%s", workLimit, got, expected, file.Text)
	}
}

func TestWarmCacheMatchesColdCache(t *testing.T) {
	warm := &outline.FactCache{}
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		rng := rand.New(rand.NewPCG(3, 4))
		work := runFullQuery(sample, warm, outline.MaxWork).work
		for range 10 {
			file := syntaxtest.MutateSample(rng, sample)
			checkWarmMatchesCold(t, file, warm, rng.IntN(2*work))
			checkWarmMatchesCold(t, file, warm, outline.MaxWork)
		}
	})
}

// An excerpt with scaffolding could also be the literal text of a file, in either language.
func TestCacheKeyDistinguishesScaffolding(t *testing.T) {
	const text = `
		struct Foo { FIELDS };
		class K { int a; };
		enum E { A };
		int t[] = { B };
		void f() { MORE }
		TEST(a, b) {}`
	warm := &outline.FactCache{}
	for _, path := range []string{"a.c", "a.cpp"} {
		runFullQuery(syntaxtest.NewFile(path, text), warm, outline.MaxWork)
	}
	var scaffolded []string
	for _, key := range warm.ListInputs() {
		if key.ContentStart > 0 {
			scaffolded = append(scaffolded, key.Text)
		}
	}
	if len(scaffolded) == 0 {
		t.Fatal("no excerpt has scaffolding")
	}
	for _, path := range []string{"a.c", "a.cpp"} {
		for _, excerpt := range scaffolded {
			checkWarmMatchesCold(t, syntaxtest.NewFile(path, excerpt), warm, outline.MaxWork)
		}
	}
}

// The header file is C that is invalid C++, so it needs a second parse, which may exceed the budget.
func TestOverBudgetParseIsNotCached(t *testing.T) {
	file := syntaxtest.NewFile("a.h", "int f(a) int a; { return a; }")
	whole := runFullQuery(file, &outline.FactCache{}, outline.MaxWork)
	for workLimit := 0; workLimit < whole.work; workLimit += 1 + whole.work/50 {
		cache := &outline.FactCache{}
		if err := runFullQuery(file, cache, workLimit).err; !errors.Is(err, treesitter.ErrBudgetExceeded) {
			t.Fatalf("with %d of %d: got %v", workLimit, whole.work, err)
		}
		if got := runFullQuery(file, cache, outline.MaxWork); !reflect.DeepEqual(got, whole) {
			t.Fatalf("after budget %d: got %+v, expected %+v", workLimit, got, whole)
		}
	}
}

// queryResult is the complete outcome of a query.
type queryResult struct {
	labels  []outline.Label
	outline *outline.Outline
	err     error
	work    int
}

// runFullQuery labels and outlines all of file, using cache and a budget of workLimit.
func runFullQuery(file *lex.File, cache *outline.FactCache, workLimit int) queryResult {
	q := syntaxtest.NewQuery(file, syntaxtest.ListWordOffsets(file))
	q.SetCache(cache)
	q.Budget = &treesitter.Budget{Remaining: workLimit}
	found, err := q.BuildOutline()
	if err != nil {
		return queryResult{err: err}
	}
	return queryResult{labels: q.Labels, outline: found, work: workLimit - q.Budget.Remaining}
}

func TestMinifiedScriptIsParsedOnlyAtTargets(t *testing.T) {
	const count = 50_000
	const needed = "if(a)b();else word();"
	text := "function f(){" + strings.Repeat("a=[1];", count) + needed + strings.Repeat("b='2';", count) + "}"
	q := syntaxtest.NewQuery(syntaxtest.NewFile("a.js", text), []int{strings.Index(text, "word")})
	cache := &outline.FactCache{}
	q.SetCache(cache)
	if err := q.Run(); err != nil || q.Labels[0].Kind != summary.KindCall {
		t.Fatalf("got %+v, %v", q.Labels, err)
	}
	for _, parsed := range cache.ListInputs() {
		if strings.Contains(parsed.Text, "=") {
			t.Errorf("unexpectedly parsed %.80s", parsed.Text)
		}
	}
}

func TestFindDefinitionsParsesOnlyMentions(t *testing.T) {
	for path, text := range map[string]string{
		"a.c": syntaxtest.RepeatNumbered("int other%d(void) { return 1; }\n", 9) + "int word(void) { return 2; }\n",
		"a.java": "class K {\n" + syntaxtest.RepeatNumbered("  int other%d() { return 1; }\n", 9) +
			"  int word() { return 2; }\n}\n",
		"a.py": syntaxtest.RepeatNumbered("def other%d():\n    return 1\n", 9) + "def word():\n    return 2\n",
	} {
		file := syntaxtest.NewFile(path, text)
		q := outline.NewNameQuery(languages.GetGrammar(file.Lang), file, "word", false)
		cache := &outline.FactCache{}
		q.SetCache(cache)
		if found, err := q.BuildOutline(); err != nil || len(found.Definitions) == 0 {
			t.Fatalf("%s: got %+v, %v", path, found, err)
		}
		for _, parsed := range cache.ListInputs() {
			if strings.Contains(parsed.Text, "other") {
				t.Errorf("%s: unexpectedly parsed %q", path, parsed.Text)
			}
		}
	}
}

func TestParserInputOmitsCommentsAndStringContent(t *testing.T) {
	const marker = "never_for_the_parser"
	for path, text := range map[string]string{
		"a.py":  "# S\ndef f():\n    '''S'''\n    return 'S'\n",
		"a.rb":  "# S\ndef f\n  g(<<~A, 'S')\n    S\n  A\nend\n",
		"a.sh":  "# S\nf() {\n  cat <<A\nS\nA\n  echo 'S'\n}\n",
		"a.php": "S <?php // S\nfunction f() { return <<<A\nS\nA; }\n",
		"a.kt":  "/* S */ fun f() = \"S\"\n",
		"a.vue": "<p>S</p><script>/* S */ const a = 'S';</script>",
	} {
		cache := &outline.FactCache{}
		got := runFullQuery(syntaxtest.NewFile(path, strings.ReplaceAll(text, "S", marker)), cache, outline.MaxWork)
		if got.err != nil || len(got.outline.Definitions) != 1 {
			t.Errorf("%s: got %+v", path, got)
		}
		for _, parsed := range cache.ListInputs() {
			if strings.Contains(parsed.Text, marker) || !strings.HasSuffix(parsed.Text, "\n") {
				t.Errorf("%s: unexpectedly parsed %q", path, parsed.Text)
			}
		}
	}
}
