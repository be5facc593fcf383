package lex

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func hashCanonical(file *File) []uint64 {
	return file.Tokens().AppendCanonical(nil, 0, len(file.Tokens().List))
}

// layoutCases each have a source, an equivalent source (same) and a different one (changed). The last two are optional.
var layoutCases = []struct{ path, source, same, changed string }{
	{path: "a.py", source: "if a:\n  b\nc", same: "if a:\n\tb\n\n  # d\nc", changed: "if a:\n  b\n  c"},
	{path: "a.py", source: "if a: b; c\nd", same: "if a:\n    b\n    c\nd", changed: "if a: b\nc\nd"},
	{path: "a.py", source: "for a in b:\n if c:\n  d\n e", changed: "for a in b:\n if c:\n  d\ne"},
	{path: "a.py", source: "if a:\n  b(c,\nd) + \\\ne\n  f", same: "if a:\n  b(c, d) + e\n  f"},
	{path: "a.py", source: `', '.join('it\'s')`, same: `", ".join("it's")`, changed: `','.join('it\'s')`},
	{path: "a.py", source: `F'a {b} "c"'`, same: `f"a {b} \"c\""`, changed: `f'a {b}"c"'`},
	{path: "a.py", source: `r'\n'`, same: `u"\\n"`, changed: `'\n'`},
	{path: "a.py", source: `x = 'a b'`, same: "x = (\n'a '\n'b')", changed: `x = b'a b'`},
	{path: "a.py", source: `f('"a"')`, same: `f("""\"a\"""")`, changed: `f('a')`},
	{
		path: "a.py", source: "def f():\n  '''A.\n\n  B\n    c\n  '''",
		same: "def f():\n    \"\"\" A. \n \n    B\n      c\"\"\"", changed: "def f():\n  '''A.\n\n  B\n  c\n  '''",
	},
	{path: "a.py", source: "x = '''\n  a\n'''", same: "x = '''\r\n  a\r\n'''", changed: "x = '''\n    a\n'''"},
	{path: "a.py", source: "x = (a,)", same: "x = (\n a,\n)", changed: "x = (a)"},
	{path: "a.py", source: "f(a)[b]", same: "f(a,)[b]", changed: "f(a)[b,]"},
	{path: "a.py", source: "if x == (a or b): c", same: "if (x == (a or b)): c", changed: "if x == a or b: c"},
	{
		path: "a.py", source: "for (a) in (b): f(c=(d, e))",
		same: "for a in b: f(c=(d, e))", changed: "for a in b: f(c=d, e)",
	},
	{path: "a.py", source: "class A(): 0XFF + .50", same: "class A: 0xFF + 0.5", changed: "class A: 0xFF + 0.05"},
	{path: "a.py", source: "a: B | C = d\ne, f = g", same: "a: (\n B | C\n) = d\n(e,\n f) = g"},
	{path: "a.py", source: "assert a, 'b'", same: "assert a, (\n'b'\n)", changed: "assert (a, 'b')"},
	{path: "a.py", source: "f = lambda: (a, b)", changed: "f = lambda: a, b"},
	{path: "a.ts", source: "f = (a: B): C => d", same: "f = (\n  a: B,\n): C => d"},
	{path: "a.c", source: `g('a')`, same: `g( 'a' )`, changed: `g("a")`},
	{path: "a.c", source: `g("a b")`, same: "g(\"a \"\n\"\\\nb\")", changed: `g(L"a b")`},
	{path: "a.cpp", source: `R"x(a\"b)x"`, same: `"a\\\"b"`, changed: `"a\"b"`},
	{path: "a.go", source: `if (a) { f("a") }`, same: "if a { f(`a`) }", changed: `if a { f('a') }`},
	{path: "a.go", source: `f("%s %s")`, changed: `f("%s%s")`},
	{path: "A.java", source: `f('a' + 'b')`, changed: `f("a" + "b")`},
	{
		path: "A.java", source: "\"\"\"\n  a\n   b\n  \"\"\"",
		same: "\"\"\"\n    a \n     b\n    \"\"\"", changed: "\"\"\"\n    a\n     b\n  \"\"\"",
	},
	{
		path: "a.cs", source: "$\"\"\"\n  a {b}\n  c\n  \"\"\"",
		same: "$\"\"\"\n a {b}\n c\n \"\"\"", changed: "$\"\"\"\n  a {b}\n   c\n  \"\"\"",
	},
	{path: "a.cs", source: `f(@"a\b")`, same: `f("a\\b")`, changed: `f("a\b")`},
	{path: "a.kt", source: "\"\"\"\n a $b\n\"\"\".trimIndent()", same: "\"\"\"\n   a $b\n   \"\"\".trimIndent()"},
	{
		path: "a.kt", source: "f<A>(\"\"\"\n a\"\"\")",
		same: "f<A,>(\"\"\"\n a\"\"\",)", changed: "f<A>(\"\"\"\n  a\"\"\")",
	},
	{path: "a.php", source: `<?php 'a\n';`, same: `<?php "a\\n";`, changed: `<?php "a\n";`},
	{path: "a.php", source: `<?php 'a $b';`, changed: `<?php "a $b";`},
	{path: "a.php", source: "<?php <<<A\n a\n A;", same: "<?php <<<A\n   a\n   A;", changed: "<?php <<<A\n  a\n A;"},
	{path: "a.rb", source: `f 'a'`, same: `f "a"`, changed: "f `a`"},
	{path: "a.rb", source: "<<~A\n a\n  b\nA", same: "<<~A\n   a\n    b\n  A", changed: "<<~A\n a\n b\nA"},
	{path: "a.rb", source: "<<-A\n a\nA", same: "<<-A\n a\n  A", changed: "<<-A\n  a\nA"},
	{path: "a.sh", source: `f 'a\n' 'b'`, same: `f "a\n" "b"`, changed: `f 'a\nb'`},
	{path: "a.sh", source: `f '$a'`, changed: `f "$a"`},
	{path: "a.js", source: "f(x => y = 1)", same: "f((x) => (y = 1));"},
	{path: "a.js", source: "x = {a: b => c ? d ? e : f : g}", same: "x = {a: (b,) => (c ? (d ? e : f) : g)}"},
	{path: "a.js", source: "x = (a + b)\n  * c", changed: "x = a + b\n  * c"},
	{path: "a.js", source: "x = (a, b)", changed: "x = a, b"},
	{path: "a.js", source: "x => ({})", changed: "x => {}"},
	{
		path: "a.js", source: "x = {'a': new B, b: 'c'}",
		same: "x = {a: new B(), b: `c`,}", changed: "x = {a: new B, b: c}",
	},
	{path: "a.js", source: "x = /a b/g", changed: "x = /a b/i"},
	{path: "a.js", source: "x = a && b || c", same: "x = (a && b) || c", changed: "x = a && (b || c)"},
	{path: "a.js", source: "for (;a;) [b,,]", changed: "for (a;;) [b,,]"},
	{
		path: "a.jsx", source: "a && <b>c d <i>e</i></b>",
		same: "a && (\n<b>\n  c\n  d{' '}\n  <i>e</i>\n</b>\n)", changed: "a && <b>cd <i>e</i></b>",
	},
	{
		path: "a.ts", source: "type A = 'a' | 'b'",
		same: "type A =\n  | \"a\"\n  | \"b\";", changed: "type A = 'a' & 'b'",
	},
	{path: "a.rs", source: `f("a b")`, same: "f(\"a \\\n     b\",)", changed: `f(b"a b")`},
	{path: "a.rs", source: "let a = (b,);", changed: "let a = (b);"},
	{
		path: "a.rs", source: "match a { B => c(|d| e), F => return, G => h }",
		same:    "match a { B => { c(|d| { e }) } F => { return; }, G => h, }",
		changed: "match a { B => { c(|d| { e; }) } F => return, G => h }",
	},
	{path: "a.rs", source: "fn f<T>() where T: A { b }", same: "fn f<T,>() where T: A, { b }"},
}

func TestCanonicalFormIgnoresOnlyFormatting(t *testing.T) {
	for _, c := range layoutCases {
		hashes := func(source string) []uint64 { return hashCanonical(NewFile(c.path, []byte(source))) }
		if c.same != "" && !slices.Equal(hashes(c.source), hashes(c.same)) {
			t.Errorf("%s: %q differs from %q", c.path, c.source, c.same)
		}
		if c.changed != "" && slices.Equal(hashes(c.source), hashes(c.changed)) {
			t.Errorf("%s: %q equals %q", c.path, c.source, c.changed)
		}
	}
}

func TestPythonFunctionHashIgnoresIndentation(t *testing.T) {
	topLevel := NewFile("a.py", []byte("def f():\n  if a:\n    b\n  c\n"))
	tokens := NewFile("a.py", []byte("class K:\n    def f():\n        if a:\n            b\n        c\nd\n")).Tokens()
	if got := tokens.AppendCanonical(nil, len("cK:"), len(tokens.List)-1); !slices.Equal(got, hashCanonical(topLevel)) {
		t.Error("the method's hashes differ from those of the top-level function")
	}
}

func TestSimpleStringFastPathMatchesLiteralMap(t *testing.T) {
	sources := readFiles(t, "*.go")
	sources["a.c"] = []byte(`"" "a\n" "\\" "a\"" "a""b" "'" "a\'" L"a" R"(a)" "open`)
	for path, text := range sources {
		tokens := NewFile(path, text).Tokens()
		for i, token := range tokens.List {
			if token.Kind != Literal {
				continue
			}
			var fast, slow contentBuilder
			fast.addToken(tokens, i)
			slow.addFromLiteralMap(tokens, i)
			if !bytes.Equal(fast.text, slow.text) {
				t.Errorf("%s: %s is %q by the fast path, but %q by the literal map", path, tokens.Text(i), fast.text,
					slow.text)
			}
		}
	}
}

func TestLiteralHashesDoNotDependOnRestartOffsets(t *testing.T) {
	for path, text := range map[string]string{
		"a.py": "a = f'b {c} d' 'e'\ndef f():\n    '''g\n\n    h'''\n",
		"a.sh": "cat <<A\nb\nA\n'c'\n",
		"a.js": "a = `b\n${c(\n'd')}\n`;\nb = <i>\n  e {\nf}\n</i>;\n",
	} {
		long := []byte(strings.Repeat(text, 1000))
		inParts, whole := NewFile(path, long).Tokens(), NewFile(path, long).Tokens()
		whole.File.restarts = []int{0}
		got, expected := inParts.AppendCanonical(nil, 0, len(inParts.List)),
			whole.AppendCanonical(nil, 0, len(whole.List))
		if len(inParts.File.restarts) < 2 || !slices.Equal(got, expected) {
			t.Errorf("%s: the hashes differ, with %d restarts", path, len(inParts.File.restarts))
		}
	}
}

func TestFlowBoundedTypeParameterIsNotJSX(t *testing.T) {
	const text = "const f = <T: B>(a: T): T => a;\nword();\n"
	if got := NewFile("a.js", []byte(text)).FindRole(strings.Index(text, "word")); got != Code {
		t.Errorf("got the role %v", got)
	}
}

func TestMakefileIncIsDetectedAsMake(t *testing.T) {
	if got := DetectByPath("lib/Makefile.inc").Name; got != "make" {
		t.Errorf("got %s", got)
	}
}
