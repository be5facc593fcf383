package lex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestStatementHashIgnoresFormattingAndAdjacentStatements(t *testing.T) {
	for _, c := range []struct{ path, source, same, edited string }{
		{
			path:   "a.c",
			source: "a(); if (x) hit(1, 2); b();",
			same:   "out: if (y)\n  hit(1, /* n */\n 2);",
			edited: "hit(1, 3);",
		},
		{
			path:   "a.c",
			source: "A(1)\nB(hit)\nC(2)\n",
			same:   "B(hit)\nint x;",
			edited: "B(hit, 1)\nC(2)",
		},
		{
			path:   "a.c",
			source: "enum { A, hit = 1, C };",
			same:   "enum { hit = 1,\n D, };",
			edited: "enum { hit = 2 };",
		},
		{
			path:   "a.py",
			source: "x = hit('a', b)\ny()",
			same:   "z()\nx = (\n  hit(\n \"a\",\n b,\n))\n",
			edited: "x = hit('b', b)",
		},
		{
			path:   "a.go",
			source: "a()\nx := T{hit: 1}\nb()",
			same:   "x := T{\n\thit: 1,\n}\n",
			edited: "x := T{hit: -1}",
		},
		{
			path:   "A.java",
			source: "hit(\"one two\");",
			same:   "hit(\"one\"\n + \" two\");",
			edited: "hit(\"one\" + two);",
		},
		{
			path:   "a.js",
			source: "a.b().hit(1);",
			same:   "c()\na\n  .b()\n  .hit(1)\nd()",
			edited: "a.c().hit(1)",
		},
	} {
		hash := hashWordStatement(c.path, c.source, "hit")
		if hashWordStatement(c.path, c.same, "hit") != hash {
			t.Errorf("%q differs from %q", c.source, c.same)
		}
		if hashWordStatement(c.path, c.edited, "hit") == hash {
			t.Errorf("%q equals %q", c.source, c.edited)
		}
	}
}

func TestStatementBoundaries(t *testing.T) {
	// Each source has a bar before each statement but the first.
	for path, marked := range map[string]string{
		"a.c":  "if (ready) |{ |send(a, b); |} |else |retry(); |int x, y;\n|#define A 1\n|enum |{ |B, |C |}",
		"a.go": "var |(\n|a = T{1,\n2}\n|b = c +\nd\n|)\n|if (e) == f |{ |g++\n|h() |}",
		"a.js": "if (a) |b = {c: 1}\n|d\n.e()",
		"a.py": "a = {b: 1,\nc: 2}\n|if (d): e",
		"a.mk": "a: b; c (\n|d)",
	} {
		tokens := NewFile(path, []byte(strings.ReplaceAll(marked, "|", ""))).Tokens()
		var got []string
		start := 0
		for i := 0; i < len(tokens.List); {
			_, i = tokens.FindStatement(i)
			end := len(tokens.File.Text)
			if i < len(tokens.List) {
				end = int(tokens.List[i].Start)
			}
			got = append(got, string(tokens.File.Text[start:end]))
			start = end
		}
		if joined := strings.Join(got, "|"); joined != marked {
			t.Errorf("%s: got %q, expected %q", path, joined, marked)
		}
	}
}

func hashWordStatement(path, source, word string) uint64 {
	tokens := NewFile(path, []byte(source)).Tokens()
	return tokens.HashStatement(tokens.FindIndex(strings.Index(source, word)))
}

func TestStatementHashDetectsEditAtAnyDistance(t *testing.T) {
	for _, n := range sizes {
		sum := strings.Repeat("a + ", n)
		items := strings.Repeat("a, ", n)
		for _, format := range []string{
			"x = hit + " + sum + "%s;", "x = %s + " + sum + "hit;",
			"hit(" + items + "%s);", "int hit[] = {" + items + "%s};",
		} {
			source := fmt.Sprintf(format, "one")
			hash := hashWordStatement("a.c", source, "hit")
			if hashWordStatement("a.c", fmt.Sprintf(format, "two"), "hit") == hash {
				t.Errorf("size %d: an edit of %.20q... did not change its hash", n, source)
			}
			same := "before();\n" + strings.NewReplacer(" ", "\n", "hit", "renamed").Replace(source) + "after();"
			if hashWordStatement("a.c", same, "renamed") != hash {
				t.Errorf("size %d: renaming and rewrapping %.20q... changes its hash", n, source)
			}
		}
	}
}

func TestStatementHashDoesNotDependOnEarlierCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var value func(depth int) string
	value = func(depth int) string {
		if depth == 0 {
			return []string{"a", "b + c", `"s" + "t"`, "d", "e.f", "g", "h", "() => { i(); }"}[random.IntN(8)]
		}
		items := make([]string, 1+random.IntN(12))
		for n := range items {
			items[n] = value(random.IntN(depth))
		}
		return fmt.Sprintf([]string{"f(%s)", "[%s]"}[random.IntN(2)], strings.Join(items, ", "))
	}
	for range 20 {
		file := NewFile("a.js", []byte("x = "+value(4)))
		tokens := file.Tokens()
		for i, token := range tokens.List {
			fresh := &Tokens{File: file, List: tokens.List}
			if token.Kind == Word && tokens.HashStatement(i) != fresh.HashStatement(i) {
				t.Fatalf("token %d of %s", i, file.Text)
			}
		}
	}
}

func TestWordsInLongStatementHaveDistinctHashes(t *testing.T) {
	const words = 1 << 16
	sum := strings.Repeat("a+", words)
	calls := strings.Repeat("a(", words) + strings.Repeat(")", words)
	for _, source := range []string{sum, calls} {
		tokens := NewFile("a.c", []byte(source)).Tokens()
		var hashes []uint64
		for i := 0; i < 2*words; i += 2 {
			hashes = append(hashes, tokens.HashStatement(i))
		}
		slices.Sort(hashes)
		if distinct := len(slices.Compact(hashes)); distinct != words {
			t.Errorf("%.8q...: %d hashes for %d words", source, distinct, words)
		}
	}
}

func TestStatementSizeLimits(t *testing.T) {
	for _, c := range []struct {
		source         string
		expectedTokens int
	}{
		{source: "hit" + strings.Repeat(" a", 148), expectedTokens: 149},
		{source: "hit" + strings.Repeat(" a", 150), expectedTokens: 150},
		{source: strings.Repeat("a ", 149) + "hit", expectedTokens: 150},
		{source: strings.Repeat("a ", 151) + "hit", expectedTokens: 151},
		// With one more token the list is a long list, whose items are separate statements.
		{source: "x = {hit," + strings.Repeat(" a", 37) + "}", expectedTokens: 43},
		{source: "x = {hit," + strings.Repeat(" a", 38) + "}", expectedTokens: 2},
		{source: "f(hit," + strings.Repeat(" a", 117) + ")", expectedTokens: 122},
		{source: "f(hit," + strings.Repeat(" a", 118) + ")", expectedTokens: 2},
	} {
		tokens := NewFile("a.c", []byte(c.source)).Tokens()
		from, to := tokens.FindStatement(tokens.FindIndex(strings.Index(c.source, "hit")))
		if to-from != c.expectedTokens {
			t.Errorf("%.12q... of %d tokens: got %d, expected %d", c.source, len(tokens.List), to-from,
				c.expectedTokens)
		}
	}
}
