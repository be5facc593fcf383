package lex

import (
	"fmt"
	"strings"
	"testing"
)

// sizes covers both sides of the lengths and depths at which a lexer might have a limit.
var sizes = []int{1, 10, 60, 70, 95, 105, 250, 260, 5000}

func TestRolesDoNotDependOnLengthOrDepth(t *testing.T) {
	for _, n := range sizes {
		repeat := func(text string) string { return strings.Repeat(text, n) }
		for _, c := range []struct{ name, path, source string }{
			{
				name: "templates", path: "a.js",
				source: repeat("`t1 ${\n") + "c1 /* n1 */ 't2'" + repeat("} t3`\n") + " c2",
			},
			{
				name: "elements", path: "a.jsx",
				source: "x = " + repeat("<c1>") + "t1 {c2 /* n1 */}" + repeat("</c3>") + "; c4",
			},
			{
				name: "here-documents", path: "a.sh",
				source: "c1 " + repeat("<<A ") + "<<B\n" + repeat("A\n") + "t1\nB\nc2",
			},
			{
				name: "condition", path: "a.js",
				source: "if (" + repeat("a") + ") /t1/.c1(); f(" + repeat("a") + ") / c2 / c3",
			},
			{
				name: "shift", path: "a.sh",
				source: "$((" + repeat("1") + " << c1 + " + repeat("1") + ")) <<A\nt1\nA\nc2",
			},
			{
				name: "quoted label", path: "a.sh",
				source: "c1 <<'" + repeat("A") + "'\nt1\n" + repeat("A") + "\nc2",
			},
			{
				name: "quote on one line", path: "Makefile",
				source: `c1 "t1 ` + repeat("x") + ` # t2" c2`,
			},
			{
				name: "element or type", path: "a.tsx",
				source: "x = <B>(t1 " + repeat("x") + ")</B>; c1",
			},
			{
				name: "method name", path: "a.rb",
				source: "a" + repeat("1") + " /t1/; c1",
			},
			{
				name: "Rust's hashes", path: "a.rs",
				source: "r#" + repeat("#") + `" t1 "` + repeat("#") + ` t2 "#` + repeat("#") + " c1",
			},
			{
				name: "Swift's hashes", path: "a.swift",
				source: "#" + repeat("#") + `" t1 "` + repeat("#") + ` t2 "#` + repeat("#") + " c1",
			},
			{
				name: "C#'s quotes", path: "a.cs",
				source: `"""` + repeat(`"`) + ` t1 ""` + repeat(`"`) + ` t2 """` + repeat(`"`) + " c1",
			},
			{
				name: "Lua's level", path: "a.lua",
				source: "[=" + repeat("=") + "[ t1 ]" + repeat("=") + "] t2 ]=" + repeat("=") + "] c1",
			},
			{
				name: "named character", path: "a.cpp",
				source: `'\N{t1 ` + repeat("A") + `}' c1`,
			},
			{
				name: "numbered character", path: "a.rs",
				source: `'\u{t1-` + repeat("_") + `}' c1`,
			},
			{
				name: "first line", path: "tool",
				source: "#!/usr/bin/env " + repeat("-i ") + "python\nc1 # n1",
			},
		} {
			t.Run(fmt.Sprint(c.name, " ", n), func(t *testing.T) {
				checkRoles(t, c.path, c.source)
				checkResuming(t, NewFile(c.path, []byte(c.source)))
			})
		}
	}
}

func TestLiteralLengthThresholds(t *testing.T) {
	repeatX := func(n int) string { return strings.Repeat("x", n) }
	checkRoles(t, "a.c", "'t1 "+repeatX(15)+"' c1")
	checkRoles(t, "a.c", "'c1 "+repeatX(16)+"' c2")
	checkRoles(t, "a.s", `'\n t1 `+repeatX(7)+"' c1")
	checkRoles(t, "a.s", `'\n c1 `+repeatX(8)+"' c2")
	// C++ allows a raw string's delimiter 16 bytes.
	checkRoles(t, "a.cpp", `R"`+repeatX(16)+`( " t1 )`+repeatX(16)+`" c1`)
	checkRoles(t, "a.cpp", `R"`+repeatX(17)+`( " c1`)
}

func TestSymbolLengthAndBinaryProbeLimits(t *testing.T) {
	repeatX := func(n int) []byte { return []byte(strings.Repeat("x", n)) }
	if !IsSymbol(repeatX(255)) || IsSymbol(repeatX(256)) {
		t.Error("a symbol has at most 255 bytes")
	}
	if !IsBinary(append(repeatX(7999), 0)) || IsBinary(append(repeatX(8000), 0)) {
		t.Error("a NUL makes a file binary only in its first 8,000 bytes")
	}
}

// With quadratic complexity, each of these inputs would exceed the test timeout.
func TestLongLinesLexInLinearTime(t *testing.T) {
	repeat := func(text string) string { return strings.Repeat(text, 1<<18) }
	for _, c := range []struct{ path, source string }{
		{path: "a.js", source: repeat("(") + repeat("a)/") + "1"},
		{path: "a.tsx", source: repeat("=<T>(")},
		{path: "a.sh", source: "((" + repeat(" <<a") + "))"},
		{path: "a.swift", source: repeat("####")},
		{path: "a.cs", source: repeat(`""""`) + `" ` + repeat(`""""`) + " " + repeat(`""""`) + `"`},
		{path: "a.c", source: repeat(`'\`) + " "},
		{path: "a.tcl", source: repeat(`"[`) + repeat(`\\`)},
	} {
		source := c.source + "\nc1"
		if NewFile(c.path, []byte(source)).FindRole(len(source)-1) != Code {
			t.Errorf("%s: the line after %.12q... is not code", c.path, source)
		}
	}
}

func TestExclusiveBranchesAreShadowedAtAnyDistanceAndDepth(t *testing.T) {
	for _, n := range sizes {
		defines := strings.Repeat("#define A 1\n", n)
		branches := "#if A\nf(a) {\n#else\nrival(b) {\n#endif\n}\n"
		for _, source := range []string{
			"#if A\nf(a)\n" + defines + "#else\nrival(b)\n" + defines + "#endif\n{}",
			"#if A\nf(a)\n#else\nrival(b)\n#endif\n" + defines + "{}",
			strings.Repeat("#if B\n", n) + branches + strings.Repeat("#endif\n", n),
		} {
			tokens := NewFile("a.c", []byte(source)).Tokens()
			shadowed := tokens.List[tokens.FindIndex(strings.Index(source, "rival"))]
			if shadowed.Flags&Shadowed == 0 || !tokens.IsBalanced() {
				t.Errorf("size %d: both branches are active in %.40q...", n, source)
			}
		}
	}
}

func TestFindEnclosingSkipsConsecutiveGroups(t *testing.T) {
	for _, n := range sizes {
		tokens := NewFile("a.c", []byte("f(a"+strings.Repeat("[0]", n)+")")).Tokens()
		if got := tokens.FindEnclosing(len(tokens.List) - 1); got != 1 {
			t.Errorf("after %d brackets: got token %d, expected 1", n, got)
		}
	}
}
