package lex

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

type cell struct {
	Type     string   `json:"cell_type"`
	Metadata any      `json:"metadata"`
	Outputs  []any    `json:"outputs"`
	Source   []string `json:"source"`
}

// buildNotebook returns a notebook whose outputs and metadata resemble code. An empty indent produces a single line.
// Go's encoder writes < as \u003c, as Colab's does.
func buildNotebook(kernel, indent string, typesAndSources ...string) string {
	decoy := map[string]any{"cell_type": "code", "source": []string{"p8(\"p9\")\n"}}
	var cells []cell
	for pair := range slices.Chunk(typesAndSources, 2) {
		lines := slices.Collect(strings.Lines(pair[1]))
		cells = append(cells, cell{Type: pair[0], Metadata: decoy, Outputs: []any{decoy}, Source: lines})
	}
	metadata := map[string]any{"kernelspec": map[string]string{"language": kernel, "name": "p7"}}
	whole := map[string]any{"cells": cells, "metadata": metadata, "nbformat": 4}
	text, _ := json.Marshal(whole)
	if indent != "" {
		text, _ = json.MarshalIndent(whole, "", indent)
	}
	return string(text)
}

var pythonCells = []string{
	"markdown", "p1 \"\"\" `p2`\n\tp3",
	"code", "def c1():\n\tc2(\"t1\\\" t2\", f'{c3}')<c4 # n1\n\t\"\"\"t3\n\tt4\"\"\"\nc5 = '''t5",
	"raw", "p4",
	"code", "c6",
}

// embeddedCases are written like roleCases.
var embeddedCases = []struct{ path, source string }{
	{path: "a.html", source: "<!DOCTYPE p1><c1 c2='t1\nt2' c3=t3>p2's < p3</c4><SCRIPT>c5('t4') // n1</Script>p4"},
	{path: "a.html", source: "<script\n type=module\n>\n`t1\n${c1}` /* n1\n</script>p1<script src='t2'/>p2"},
	{
		path:   "a.html",
		source: `<script type="application/ld+json">t1</script><script type='text/x-template'><b>t2</script>`,
	},
	{path: "a.html", source: "<style>c1 { c2: 't1' } /* n1 */</style>p1<scripts>p2"},
	{path: "a.html", source: `<a onclick="c1('t1') // n1" title="t2" only="t3" href="javascript:c2()" onblur=c3()>p1`},
	{
		path:   "a.html",
		source: `<a (click)="c1()" [x]="c2 > c3" *ngIf = 'c4' [(y)]="c5">p1 @if (c6(")")) { p2 } p3@if (p4)`,
	},
	{path: "a.html", source: `<a href="t1/{{ c1("t2") }}" {% if c2 %}c3{% endif %}>{{ {c4: {c5}} // c6 }} p1 {# n1 #}`},
	{path: "a.html", source: "{{!-- n1's }} --}} {{/* n2 */}} {% comment %} n3 {% endcomment %} p1 <% c1 %> p2"},
	{path: "a.html", source: `<script>c1("t1 {{ c2("t2") }} t3"); c3("{{", c4, "}}", "<%"); c5</script>p1`},
	{path: "a.vue", source: `<template><a @click="c1('t1')" :x="c2" v-if="c3" #y="c4" z="t2">p1 {{ c5 /* n1 */ }} p2`},
	{
		path:   "a.vue",
		source: "<script setup lang=\"ts\">\nlet c1 = <c2>c3 // n1\n</script><style lang=scss>// n2\n</style>",
	},
	{path: "a.vue", source: "<template lang=\"pug\">\nc1(@click=\"c2\")\n</template>p1"},
	{path: "a.svelte", source: `{#if c1}<a on:click={() => c2("}t1")} b="t2 {c3}">p1 {c4 /* n1 */}</a>{/if} p2 / p3`},
	{
		path:   "a.blade.php",
		source: "p1 {{ c1('t1') }} {!! c2 !!} {{-- n1 --}} @c3 (c4(')')) p2 @c5 p3@p4 @php\nc6 @endphp p5",
	},
	{path: "a.html.erb", source: `p1 <%= c1 "t1 #{c2}" # n1 %> p2 <%# n2 %> <%% p3 <a b="t2<%= c3 "t3" %>">`},
	{path: "a.sh.j2", source: "c1 {{ c2 }}"},
	{path: "a.jsp", source: "p1 ${c1} <%-- n1 --%> <% c2(\"t1\"); %>"},

	{path: "a.ipynb", source: buildNotebook("python", " ", pythonCells...)},
	{path: "README.ipynb", source: buildNotebook("python", "", pythonCells...)},
	{path: "a.ipynb", source: buildNotebook("C++17", " ", "code", "c1 // n1\n/* n2\nn3 */ c2")},
	{path: "a.ipynb", source: buildNotebook("unheard of", " ", "code", "c1 # c2")},
	{
		path:   "a.ipynb",
		source: `{"cells": [{"cell_type": "code", "source": "c1\n# n1\nc2", "id": "p1"}, {"source": null}]}`,
	},
	{
		path: "a.ipynb",
		source: `{"cells": [{"cell_type": "code", "source": "c1 // n1"}], "metadata": ` +
			`{"language_info": {"codemirror_mode": {"name": "python"}, "name": "C#"}}}`,
	},
	{path: "a.ipynb", source: `{"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": ["c1"]}]}]}`},

	{path: "a.rs", source: `println!("t1 {c1} {{t2}} {c2:>c3$.c4$} {0:t3}", "{t4}"); f("{t5}")`},
	{path: "a.rs", source: "write!(\n  f(a, \"{t1}\"),\n  r#\"\"{c1:?}\"\n{c2}\"#,\n); g(\"{t2}\", \"\\u{t3}\")"},
	{path: "a.rs", source: `assert_eq!([a, b], "{t1}", "{c1} \u{t2}"); info!(a = "{t3}", "{c2}"); other!("{t4}")`},
	{path: "a.rs", source: `c"t1" cr#"t2 " t3"# c1 r#c2`},
	{path: "a.kt", source: `$$"$t1 ${t2} $$c1 $${c2} $$$c3" $$$"""$$t3 $$$c4""" "$c5"`},
	{path: "a.cs", source: `$$$"""{{t1}} {{{c1}}} {{{{c2:t2}}}}""" $"""{c3}""" $$""""{t3}""" {{c4}}"""" c5`},
	{path: "a.swift", source: "#\"\\(t1) \\#(c1) \\##(t2)\"# c2 #\"\"\"\nt3 \"# t4 \\#(c3)\n\"\"\"# c4"},
	{path: "a.py", source: "f\"t1 {c1[\"t2\"]} {f\"{c2 # n1\n}\"} t3\" t'{c3!r:{c4}} t4' c5"},
	{path: "a.php", source: "<?php c1(<<<A\n  t1 {$c2['t2']} $c3?->c4\n  A, <<<'B'\n$t3\nB); c5"},
	{path: "a.cppm", source: "import <t1>;\nexport import <t2>;\nc1 import < c2 > c3"},

	{path: "a.pyx", source: "cdef c1 = 't1' # n1"},
	{path: "redis.conf", source: "# n1\nc1 c2#c3 # n2\n; n3"},
	{path: "00-RELEASENOTES", source: "p1"},
	{path: "RELEASE_NOTES", source: "p1"},
	{path: "doc/RelNotes/2.1.0", source: "p1"},
	{path: "NEWS.old", source: "p1"},
	{path: "Changes-1.2", source: "p1"},
	{path: "HISTORY", source: "p1"},
	{path: "bin/history", source: "c1"},
	{path: "History.java", source: "c1"},
	{path: "History.elm", source: "c1"},
}

func TestRolesOfEmbeddedCode(t *testing.T) {
	for _, c := range embeddedCases {
		t.Run(c.path, func(t *testing.T) {
			file := NewFile(c.path, []byte(c.source))
			checkRoles(t, c.path, c.source)
			checkResuming(t, file)
			checkProgram(t, file)
			checkWords(t, file)
		})
	}
}

// checkWords checks that IsWholeWord agrees with Words, and that each word of code is part of a token.
func checkWords(t *testing.T, file *File) {
	t.Helper()
	tokens := file.Tokens()
	for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		if file.FindRole(start) == Code && tokens.FindIndex(start) == len(tokens.List) {
			t.Fatalf("the word at %d has no token", start)
		}
		if slices.ContainsFunc(file.Text[max(0, start-1):end], func(b byte) bool { return b > '~' }) {
			continue
		}
		if !file.Lang.IsWholeWord(file.Text, start, end) {
			t.Fatalf("the word at %d is not whole", start)
		}
		for _, other := range []int{start - 1, start + 1} {
			if other < end && isASCIIWord(getByte(file.Text, other)) && file.Lang.IsWholeWord(file.Text, other, end) {
				t.Fatalf("the word at %d also starts at %d", start, other)
			}
		}
	}
}

// checkProgram checks that the program's words have the same offsets as in file. Omitted code may be replaced by 0.
func checkProgram(t *testing.T, file *File) {
	t.Helper()
	program := file.Program()
	if len(program.Text) != len(file.Text) {
		t.Fatalf("the program has %d bytes, and its file %d", len(program.Text), len(file.Text))
	}
	for pos, b := range program.Text {
		if isNameByte(b) && b != '0' && b != file.Text[pos] {
			t.Fatalf("at %d the program has %q, and its file %q", pos, b, file.Text[pos])
		}
	}
}

func TestProgramExtractsEmbeddedCode(t *testing.T) {
	const python = "import a\ndef f(x):\n\t\"\"\"Doc.\"\"\"\n\tif x <= 1 and \\\n  y:\n\t\treturn f\"{x}\"\n\tg()\n"
	for _, c := range []struct{ path, source, expectedPath, expected string }{
		{path: "a.c", source: "int a;", expectedPath: "a.c", expected: "int a;"},
		{path: "a.html", source: "<p onclick='no()'>no</p>", expectedPath: "a.js"},
		{
			path: "a.html",
			source: "<script>a // b</script><script type=importmap>no</script>" +
				"<script>{% if x %}c = {{ no }};</script>",
			expectedPath: "a.js", expected: "a\nc = 0;",
		},
		{
			path: "a.vue", source: "<script>a</script>{{ no }}<script lang='ts'>\nb\n</script><style>no {}</style>",
			expectedPath: "a.ts", expected: "a\nb",
		},
		{
			path: "a.ipynb", source: buildNotebook("python", " ", "markdown", "no", "code", python),
			expectedPath: "a.py", expected: python,
		},
		{
			path: "a.ipynb", source: buildNotebook("python", "", "code", python, "code", "z"),
			expectedPath: "a.py", expected: python + "z",
		},
		{
			path: "a.ipynb",
			source: buildNotebook("python", " ", "code", "%%bash\nno", "code",
				"for a in b:\n  !no\nno?\n(c\n% d) # e?"),
			expectedPath: "a.py", expected: "for a in b:\n  0\n0\n(c % d)",
		},
		{path: "a.ipynb", source: buildNotebook("R", " ", "code", "a <- 1"), expectedPath: "a.r", expected: "a <- 1"},
	} {
		program := NewFile(c.path, []byte(c.source)).Program()
		expected := NewFile(c.expectedPath, []byte(c.expected))
		if program.Lang != expected.Lang || !slices.Equal(hashCanonical(program), hashCanonical(expected)) {
			t.Errorf("%s: got %s %q, expected %q", c.path, program.Lang.Name, program.Text, c.expected)
		}
	}
}

func TestEmbeddedStatementHashIgnoresLineWrapping(t *testing.T) {
	for path, wrap := range map[string]func(code string) string{
		"a.vue":   func(code string) string { return "<script>\n" + code + "\n</script>" },
		"a.ipynb": func(code string) string { return buildNotebook("python", " ", "code", code) },
	} {
		hash := hashWordStatement(path, wrap("hit(a, b)"), "hit")
		if hashWordStatement(path, wrap("c()\nhit(\n  a,\n  b,\n)"), "hit") != hash {
			t.Errorf("%s: line wrapping changed the statement hash", path)
		}
		if hashWordStatement(path, wrap("hit(\n  a,\n  c)"), "hit") == hash {
			t.Errorf("%s: an edit did not change the statement hash", path)
		}
	}
}

// With quadratic complexity, each of these inputs would exceed the test timeout.
func TestHugeEmbeddedLinesTakeLinearTime(t *testing.T) {
	repeat := func(text string) string { return strings.Repeat(text, 1<<17) }
	const cell = `{"cells": [{"cell_type": "code", "source": "`
	for _, c := range []struct{ path, source string }{
		{path: "a.html", source: "<script " + repeat("a=") + repeat(" ") + repeat(`""`)},
		{path: "a.html", source: "<script>" + repeat(`"{{ a }}<`) + repeat("{% ")},
		{path: "a.html", source: repeat("{#a") + repeat("@if ") + repeat("<a>") + "{{" + repeat("{")},
		{path: "a.blade.php", source: repeat("@a ") + repeat("@a(")},
		{path: "a.ipynb", source: cell + repeat(`\\`) + repeat(`\ta`) + repeat(`!a?\n`)},
		{path: "a.rs", source: repeat("print!(") + `"` + repeat("{a") + repeat("a$") + `}"`},
		{path: "a.kt", source: repeat("$$$$") + `"` + repeat("$$$$")},
		{path: "a.py", source: repeat("(") + repeat("a,)") + repeat(" in (a):")},
		{path: "a.js", source: repeat("`${") + repeat("}`") + repeat("(a||") + repeat(")")},
	} {
		file := NewFile(c.path, []byte(c.source))
		if len(hashCanonical(file))+len(hashCanonical(file.Program())) == 0 {
			t.Errorf("%s: %.20q... has no tokens", c.path, c.source)
		}
	}
}
