package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func describeChange(c DefinitionChange) string {
	return fmt.Sprint(cmp.Or(c.New, c.Old).Name, c.Aspects)
}

func TestCompare(t *testing.T) {
	requireParser(t)
	const sum = "{ int total = 0; for (int i = 0; i < count; i++) total += weigh(items[i], scale); return total; }"
	for _, c := range [][4]string{ // the path, the old text, the new text, and the expected changes
		{"a.c", "int f(int a) { return a; }", "/* note */ int\nf( int a )\n{\n\treturn a; // same\n}", ""},
		{
			"a.c",
			"int keep;\nint f(int a);\n#define M(x) x\n",
			"int keep;\nstatic int f(long a);\n#define M(x, y) x\n",
			"f[signature modifiers] M[signature]",
		},
		{
			"a.c",
			"int sum(void);\nint sum(void) " + sum,
			"int total(void);\nint total(void) " + sum,
			"total[renamed] total[renamed]",
		},
		{"a.c", "int a(void) { return 0; }", "int b(void) { return 0; }", "b[added] a[removed]"},
		{"a.c", "int f(void) { return 1; }\nint g(void);", "int f(void) { if (x { \n", "incomplete"},
		{
			"a.cpp",
			"namespace n { class A { int x; public: void f(); }; void g(); }",
			"namespace n { class A { public: int x; [[deprecated]] void f(); }; void g(); }",
			"x[modifiers] f[modifiers deprecated]",
		},
		{"a.go", "package a\nconst A = 1\nfunc F() {}\n", "package a\nconst (\n\tA = 1\n)\nfunc F( {\n",
			"F[added] incomplete"},
		{
			"a.go",
			"package a\nconst A = 1\ntype T struct{ X int }\n",
			"package a\nconst (\n\tA = 1\n)\ntype T struct{ X, Y int }\n",
			"Y[added]",
		},
		{
			"A.java",
			"class A { int n; A() {} int sum() " + sum + " }",
			"class B { int n; B() {} int sum() " + sum + " }",
			"B[renamed] n[moved] B[renamed moved] sum[moved]",
		},
		{
			"A.java",
			"class A { void p(int a) {} void p(String s) { g(s); } }",
			"class A { void p(String s) throws E { g(s); } @Deprecated void p(int a) {} }",
			"p[signature] p[modifiers deprecated]",
		},
		{
			"a.py",
			"def f(a, b='x'):\n    pass\n",
			"@cache\ndef f(\n    a,\n    b=\"x\",\n):\n    pass\n",
			"f[modifiers]",
		},
		{"a.rs", "fn f(a: u8) {}", "#[deprecated]\npub fn f(a: u8) -> u8 {}", "f[signature modifiers deprecated]"},
		{"a.ts", "function f(a: number) {}", "export function f(a?: number) {}", "f[signature modifiers]"},
		{"a.js", "const f = (a) => a;", "/** @deprecated */\nconst f = (a, b) => a;", "f[signature deprecated]"},
		{
			"A.cs",
			"class A { public void F(int a) {} }",
			"class A { [Obsolete] public void F(long a) {} }",
			"F[signature modifiers deprecated]",
		},
		{
			"a.rb",
			"class A\n  def f(a)\n  end\nend\n",
			"class A\n  private\n  def f(a, b)\n  end\nend\n",
			"f[signature modifiers]",
		},
		{
			"a.php",
			"<?php class A { public function f($a) {} }",
			"<?php class A { private function f(int $a) {} }",
			"f[signature modifiers]",
		},
		{"a.kt", "fun f(a: Int) {}\n", "@Deprecated(\"no\")\nfun f(a: Long) {}\n", "f[signature modifiers deprecated]"},
		{"a.sh", "f() {\n  one\n}\n", "function f {\n  one\n}\ng() { two; }\n", "g[added]"},
	} {
		repository := gittest.New(t)
		hashes := repository.ImportCommits(
			[]gittest.CommitSpec{{Files: files{c[0]: c[1]}}, {Files: files{c[0]: c[2]}, Parents: []int{0}}},
		)
		got := formatRecords(
			openRepository(t, repository.Dir, "").Compare(t.Context(),
				CompareQuery{Range: Range{From: hashes[0], To: hashes[1]}}),
			describeChange,
		)
		expectEqual(t, c[2], got, c[3])
	}
}

func TestTrace(t *testing.T) {
	requireParser(t)
	const body = "        total = 0\n        for item in items:\n            total += weigh(item, scale) * rate\n" +
		"        report(total, limit)\n        return total\n"
	formatClass := func(class, name, body string) string {
		return "class " + class + ":\n    def " + name + "(self, items):\n" + body
	}
	const other = "\n    def other(self):\n        return 1\n"
	repository := gittest.New(t)
	steps := []gittest.CommitSpec{
		{Files: files{"a.py": formatClass("A", "sum", body)}},
		{Files: files{"a.py": formatClass("A", "sum", body) + other}, Parents: []int{0}},
		{Files: files{"a.py": formatClass("B", "sum", body) + other}, Parents: []int{1}},
		{Files: files{"a.py": formatClass("B", "sum", strings.Replace(body, "= 0", "= 1", 1)) + other},
			Parents: []int{2}},
		{Files: files{"b.py": formatClass("B", "total", body) + other}, Parents: []int{2}},
		{
			Files:   files{"b.py": formatClass("B", "total", strings.Replace(body, "= 0", "= 1", 1)) + other},
			Parents: []int{3, 4},
		},
		{
			Files: files{
				"b.py": formatClass("B", "total",
					"        return self._add(items, 1)\n") + "\n    def _add(self, items, scale):\n" + body + other,
			},
			Parents: []int{5},
		},
		{Files: files{"b.py": "class B:" + other}, Parents: []int{6}},
	}
	hashes := repository.ImportCommits(steps)
	got := formatRecords(openRepository(t, repository.Dir, "").Trace(t.Context(), TraceQuery{Symbol: "B.total"}),
		func(e TraceEntry) string {
			return fmt.Sprint(strings.Index(strings.Join(hashes, ""), e.Hash)/len(e.Hash), ":",
				describeChange(e.DefinitionChange))
		})
	expectEqual(t, "trace", got,
		"7:total[removed] 6:total[body] 4:total[renamed moved] 3:sum[body] 2:sum[moved] 0:sum[added]")
}

func TestDefinitionModifiersRoundTripThroughJSON(t *testing.T) {
	const text = `{"name":"f","kind":"method","path":"A.java","line":1,"end_line":1,` +
		`"modifiers":["@Since(a = 1)","static"]}`
	var first, second Definition
	if err := errors.Join(json.Unmarshal([]byte(text), &first), json.Unmarshal([]byte(text), &second)); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(first)
	if err != nil || string(encoded) != text || first != second {
		t.Errorf("got %s, %v", encoded, err)
	}
}
