//go:build cgo

package languages_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

// unknownSyntax simulates syntax that a future version of a language may add.
var unknownSyntax = []string{
	" brandnew ", " brandnew a b ", " => ~ => ", " (^ a ^) ", " [: 1 2 :] ", " else ", " .. : ",
}

// mutation is a file with a syntax error injected into one definition.
type mutation struct {
	file, mutated *lex.File
	target        summary.Definition
	// removesBracket is set if a bracket or a block keyword was removed.
	removesBracket bool
}

// mutateDefinition inserts unknown syntax after a token that follows the name of target, or removes such a token. It
// returns false if there is none, or if the edit would turn code into a string.
func mutateDefinition(rng *rand.Rand, file *lex.File, target summary.Definition) (mutation, bool) {
	t := file.Tokens()
	first, last := t.FindIndex(target.NameStart)+1, t.FindIndex(target.End-1)
	if first >= last {
		return mutation{}, false
	}
	i := first + rng.IntN(last-first)
	token, text := t.List[i], slices.Clone(file.Text)
	m := mutation{file: file, target: target}
	if rng.IntN(2) == 0 {
		text = slices.Replace(text, int(token.Start), int(token.End), ' ')
		m.removesBracket = token.IsOpener() || token.IsCloser() || t.Is(i, "end", "do", "if", "def", "fi", "done")
	} else {
		text = slices.Insert(text, int(token.End), []byte(unknownSyntax[rng.IntN(len(unknownSyntax))])...)
	}
	m.mutated = &lex.File{Lang: file.Lang, Text: text}
	return m, token.Kind != lex.Literal && len(m.mutated.Spans()) == len(file.Spans())
}

// findLostDefinition returns a definition that shares no line with the target, and is missing or changed in after.
func (m mutation) findLostDefinition(before, after *outline.Outline) (lost summary.Definition, found bool) {
	text := m.file.Text
	start, end := lex.FindLineStart(text, m.target.Start), lex.FindLineEnd(text, m.target.End-1)
	for _, d := range before.Definitions {
		// The target may affect another name, as "exports = { a: b }" affects b.
		if start < d.End && d.Start < end || mentionsName(text[start:end], d.Name) {
			continue
		}
		if d.Start >= end {
			d.NameStart += len(m.mutated.Text) - len(text)
		}
		if !slices.ContainsFunc(after.Definitions, func(other summary.Definition) bool {
			return m.isPreserved(d, other)
		}) {
			return d, true
		}
	}
	return summary.Definition{}, false
}

func (m mutation) isPreserved(d, other summary.Definition) bool {
	if m.removesBracket { // The hashes depend on the lexer's bracket matching, which is then wrong.
		other.SignatureHashes, other.BodyHashes = d.SignatureHashes, d.BodyHashes
	}
	before := &outline.Outline{Definitions: []summary.Definition{d}}
	return d.NameStart == other.NameStart && before.Equal(&outline.Outline{Definitions: []summary.Definition{other}})
}

// mentionsName reports whether text contains one of the ASCII words of name.
func mentionsName(text []byte, name string) bool {
	words := asciiWord.FindAllString(string(text), -1)
	isInText := func(word string) bool { return slices.Contains(words, word) }
	return slices.ContainsFunc(asciiWord.FindAllString(name, -1), isInText)
}

var asciiWord = regexp.MustCompile(`\w+`)

func TestSyntaxErrorAffectsOnlyItsDeclaration(t *testing.T) {
	const mutationsPerSample = 60
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, file *lex.File) {
		rng := rand.New(rand.NewPCG(*seed, 3))
		before := syntaxtest.MustOutline(t, file, nil)
		for range min(mutationsPerSample, mutationsPerSample*len(before.Definitions)) {
			m, ok := mutateDefinition(rng, file, before.Definitions[rng.IntN(len(before.Definitions))])
			if !ok {
				continue
			}
			after := syntaxtest.MustOutline(t, m.mutated, nil)
			// In C, C++ and TableGen, an unmatched bracket does affect the following code. That must be reported.
			isReported := languages.IsUnbalanced(m.mutated) &&
				(languages.HasSpuriousErrors(file.Lang) || after.HasSyntaxError)
			if m.removesBracket && isReported && !hasSplitRules(file.Program().Lang) {
				continue
			}
			if lost, found := m.findLostDefinition(before, after); found {
				t.Errorf("%s is missing after mutating %s", lost.Name, formatChangedLine(file, m.mutated))
			}
		}
	})
}

func hasSplitRules(lang *lex.Language) bool {
	g := languages.GetGrammar(lang)
	if g == nil {
		return false
	}
	_, ok := g.Splitter.(*outline.SplitRules)
	return ok
}

func formatChangedLine(file, mutated *lex.File) string {
	offset := 0
	for offset < len(mutated.Text)-1 && file.Text[offset] == mutated.Text[offset] {
		offset++
	}
	line := mutated.Text[lex.FindLineStart(mutated.Text, offset):lex.FindLineEnd(mutated.Text, offset)]
	return fmt.Sprintf("line %d, %q", syntaxtest.GetLineNumber(file, offset), line)
}

func TestSplitParseMatchesWholeFile(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		if !hasSplitRules(sample.Lang) {
			t.Skip("this language has no split rules")
		}
		for _, file := range []*lex.File{sample, syntaxtest.PadBlocks(sample)} {
			code := slices.DeleteFunc(syntaxtest.ListWordOffsets(file), func(offset int) bool {
				return file.FindRole(offset) != lex.Code
			})
			whole := syntaxtest.NewQuery(file, code)
			tree, err := languages.GetGrammar(file.Lang).Parser.Parse(string(file.Text), whole.Budget)
			if err != nil || tree.HasError {
				t.Skipf("the whole file does not parse: %v", err)
			}
			if err := runWholeFile(whole); err != nil {
				t.Fatal(err)
			}
			for n, got := range syntaxtest.MustLabel(t, languages.NewWords(file, code)) {
				if expected := whole.Labels[n]; got != expected {
					t.Errorf("at %.30q: got %+v, expected %+v", file.Text[code[n]:], got, expected)
				}
			}
		}
	})
}

// isOnDefinitionLine reports whether offset is on one of the lines of d.
func isOnDefinitionLine(file *lex.File, offset int, d summary.Definition) bool {
	return lex.FindLineStart(file.Text, d.Start) <= offset && offset < lex.FindLineEnd(file.Text, d.End-1)
}

// findMismatchedName returns a name for which FindDefinitions differs from the full outline.
func findMismatchedName(file *lex.File) (name string, differs bool) {
	for _, withLocals := range []bool{false, true} {
		var offsets []int
		if withLocals {
			offsets = syntaxtest.ListWordOffsets(file)
		}
		whole, _ := languages.ListDefinitions(file, offsets)
		byName := map[string][]summary.Definition{}
		for _, d := range whole.Definitions {
			byName[d.Name] = append(byName[d.Name], d)
		}
		for name, expected := range byName {
			hasSyntaxError := func(d summary.Definition) bool {
				return slices.ContainsFunc(whole.Unparsed, func(x [2]int) bool {
					return isOnDefinitionLine(file, x[0], d)
				})
			}
			if slices.ContainsFunc(expected, hasSyntaxError) { // its end is uncertain
				continue
			}
			if got, err := languages.FindDefinitions(file, name, withLocals); err != nil ||
				!reflect.DeepEqual(got.Definitions, expected) {
				return name, true
			}
		}
	}
	return "", false
}

func TestFindDefinitionsMatchesFullOutline(t *testing.T) {
	for path, text := range map[string]string{
		"a.cpp": "struct K {\nint f() { a();\n}\nint g() { if (a) { b(); } }\n};\nint h() { return 1; }\n",
		"a.py":  "def f(): pass\ndef g(): pass\nif a:\n    __all__ = ['g']\n",
		"a.rb":  "class K\n  private\n  def a; end\n  public\n  alias b a\nend\n",
	} {
		if name, differs := findMismatchedName(syntaxtest.NewFile(path, text)); differs {
			t.Errorf("%s: results differ for %s", path, name)
		}
	}
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		rng := rand.New(rand.NewPCG(*seed, 4))
		variants := []*lex.File{sample, syntaxtest.PadBlocks(sample), syntaxtest.MutateSample(rng, sample),
			syntaxtest.MutateSample(rng, sample)}
		for _, file := range variants {
			if name, differs := findMismatchedName(file); differs {
				t.Fatalf("results differ for %s in:\n%s", name, file.Text)
			}
		}
	})
}

func TestInvalidDeclarationIsRecoveredFromKeyword(t *testing.T) {
	for path, c := range map[string]struct{ source, expected string }{
		"a.go":   {"package a\nfunc (k *K) F(a b c) throws E {}\nfunc G() {}", "method:K.F function:G"},
		"a.rs":   {"pub brandnew fn f() ~> a b {}\npub fn g() {}", "function:f function:g"},
		"a.java": {"public class K uses A, B {\n  public void m() {}\n}", "class:K method:K.m"},
		"a.cs":   {"public class K uses A, B {\n  public void M() {}\n}", "class:K method:K.M"},
		"a.kt":   {"brandnew fun f(a b c) {\n}\nfun g() {}", "function:f function:g"},
		"a.ts":   {"export brandnew class K ~ A {\n  m() {}\n}", "class:K method:K.m"},
		"a.py":   {"class K uses A:\n    def m(self): pass", "class:K method:K.m"},
		"a.php":  {"<?php\nfunction f($a $b) uses A {}\nfunction g() {}", "function:f function:g"},
		"a.rb":   {"def f(a b, ^c)\n  1\nend\ndef g\nend", "function:f function:g"},
	} {
		if got := syntaxtest.FormatOutline(t, path, c.source); got != c.expected {
			t.Errorf("%s: got %s, expected %s", path, got, c.expected)
		}
	}
}

func TestOnlyDeclarationWithoutKeywordIsUnparsed(t *testing.T) {
	file := syntaxtest.NewFile("a.go",
		"package a\n\nfunc before() { used() }\n\nbrandnew word { used }\n\nfunc after() {}\n")
	found := syntaxtest.MustOutline(t, file, nil)
	if len(found.Definitions) != 2 || len(found.Unparsed) == 0 ||
		syntaxtest.GetLineNumber(file, found.Unparsed[0][0]) != 5 {
		t.Errorf("got %+v", found)
	}
	if !syntaxtest.LabelWord(t, file, "word").Unparsed || syntaxtest.LabelWord(t, file, "after").Unparsed {
		t.Error("expected Unparsed only for the word in the unparsed declaration")
	}
	if got := syntaxtest.MustSummarize(t, file).UnparsedLines; !slices.Equal(got, []int{5}) {
		t.Errorf("unparsed lines are %v, expected [5]", got)
	}
}

func TestCommaInTypeArgumentsDoesNotSplit(t *testing.T) {
	const pad = "padding_to_make_the_braces_worth_cutting_out"
	for path, text := range map[string]string{
		"a.rs": "struct S { " + pad + ": u8, " + pad + "2: Map<K, word, H>, c: u8 }",
		"a.ts": "type T = { " + pad + ": A, " + pad + "2: Map<K, word, H>, c: A }",
	} {
		if got := syntaxtest.LabelWord(t, syntaxtest.NewFile(path, text), "word"); got.Role != summary.Reference ||
			got.Unparsed {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}

func TestUnusualValidLayoutIsParsed(t *testing.T) {
	for _, c := range []struct{ path, source, expected string }{
		{"a.rb", "def f\n  /\n    (a\n    )\\)\n  /x\nend\ndef g\nend", "function:f function:g"},
		{"a.rb", "def f\n  g <<_A\n  if (\n_A\nend", "function:f"},
		{"a.rb", "class K\n  def %(other)\n    send(:%, other)\n  end\nend", "class:K method:K.%"},
		{"a.js", "const { a, b } = await import.brandnew(c) d;", "-constant:a -constant:b"},
		{"a.py", "def f():\n    return a,\n@b\n@c\ndef g(): pass", "function:f function:g"},
		{"a.sh", "f() {\n  while case $a in\n  b) break ;;\n  esac\n  do c\n  done\n}", "function:f"},
	} {
		if got := syntaxtest.FormatOutline(t, c.path, c.source); got != c.expected {
			t.Errorf("%s\ngot %s\nexpected %s", c.source, got, c.expected)
		}
	}
}

func TestPerStatementParseMatchesWholeFile(t *testing.T) {
	file := syntaxtest.NewFile("plain.cpp", `
		namespace n {
		template <class T> struct Box { T item; enum E { A, B }; int get(int at) const { int v = at; return v; } };
		int Box::put(int x) {
			for (auto &e : all) { if (int y = f(e)) { auto g = [](int z) { return h(z); }; } }
			done: return x;
		}
		}
		int table[] = { k(1), 2 };`)
	whole := syntaxtest.NewQuery(file, syntaxtest.ListWordOffsets(file))
	if err := runWholeFile(whole); err != nil {
		t.Fatal(err)
	}
	if got := syntaxtest.MustLabel(t, languages.NewWords(file, whole.Targets)); !reflect.DeepEqual(got, whole.Labels) {
		t.Errorf("by statement:\n%+v\nwhole:\n%+v", got, whole.Labels)
	}
}

// runWholeFile runs q with a single parse of its entire file, including comments.
func runWholeFile(q *outline.Query) error {
	g := languages.GetGrammar(q.File.Lang)
	parserText := slices.Clone(q.File.Text)
	if g.Rewrite != nil {
		g.Rewrite(q.Tokens(), parserText)
	}
	tree, err := g.Parse(string(parserText), q.Budget)
	if err != nil {
		return err
	}
	facts := extract.RunRules(extract.Input{Extractor: &g.Extractor, Text: string(q.File.Text)}, &tree.Nodes[0])
	facts.HasError = tree.HasError
	parsed := outline.ParsedExcerpt{Excerpt: &outline.Excerpt{}, Facts: facts}
	parsed.Excerpt.AddText(0, q.File.Text)
	for n, offset := range q.Targets {
		q.Labels[n] = parsed.GetLabel(offset)
	}
	if q.Outline != nil {
		q.CollectDefinitions(parsed, nil)
		slices.SortStableFunc(q.Outline.Definitions, func(a, b summary.Definition) int {
			return a.NameStart - b.NameStart
		})
	}
	return nil
}
