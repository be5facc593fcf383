package lex

import (
	"slices"
	"strings"
	"testing"
)

func TestLanguageDetectionByPathOrShebang(t *testing.T) {
	for _, c := range []struct{ path, text, expected string }{
		{path: "dir/A.CPP", expected: "cpp"},
		{path: "config.h.in", expected: "cpp"},
		{path: "README.c", expected: "c"},
		{path: "README.win32", expected: "text"},
		{path: "ChangeLog-2001", expected: "text"},
		{path: "lib.so.1.2", expected: "plain"},
		{path: "build", text: "#!/bin/sh -e\r\n", expected: "bash"},
		{path: "tool", text: "\xef\xbb\xbf#!/usr/bin/env -S X=1 python3.11 -u\n", expected: "python"},
		{path: "tool", text: "#!/opt/other sh\n", expected: "plain"},
		{path: "tool", text: "#!", expected: "plain"},
	} {
		if got := NewFile(c.path, []byte(c.text)).Lang.Name; got != c.expected {
			t.Errorf("%q, %q: got %s, expected %s", c.path, c.text, got, c.expected)
		}
	}
}

func TestWords(t *testing.T) {
	for _, c := range []struct{ path, blob, expected string }{
		{path: "a.c", blob: "größe·x e\u0301a $y 9z", expected: "größe x e\u0301a y 9z"},
		{path: "a.js", blob: "$el.a$b", expected: "$el a$b"},
		{path: "a.c", blob: "gr\xf6\xdfe\xa0x", expected: "größe x"},
		{path: "a.c", blob: "\xff\xfea\x00 \x00\xe9\x00", expected: "a é"},
		{path: "a.c", blob: "\xfe\xff\x00a", expected: "a"},
		{path: "a.c", blob: "a\x00", expected: ""},
	} {
		var words []string
		file := NewFile(c.path, []byte(c.blob))
		for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
			words = append(words, string(ToUTF8(file.Text[start:end])))
		}
		if got := strings.Join(words, " "); got != c.expected {
			t.Errorf("%q: got %q, expected %q", c.blob, got, c.expected)
		}
	}
}

func TestIsWholeWord(t *testing.T) {
	for text, expected := range map[string]bool{
		"ab": true, "(ab)": true, "·ab·": true, "\xa0ab": true, "$ab": true,
		"xab": false, "ab_": false, "éab": false, "abé": false, "\xe9ab": false,
	} {
		start := strings.Index(text, "ab")
		if got := DetectByPath("a.c").IsWholeWord([]byte(text), start, start+len("ab")); got != expected {
			t.Errorf("ab in %q: got %t", text, got)
		}
	}
}

func TestWordScansSkipComments(t *testing.T) {
	const source = `a "b" /* no */ c/**/(middle /* no */d, "e") // no`
	file := NewFile("a.c", []byte(source))
	middle := strings.Index(source, "middle")
	var words []string
	for start, end := range file.ScanWordsBackward(middle) {
		words = slices.Insert(words, 0, source[start:end])
	}
	for start, end := range file.ScanWordsForward(middle) {
		words = append(words, source[start:end])
	}
	if got := strings.Join(words, " "); got != "a b c middle d e" {
		t.Errorf("got %q", got)
	}
}

func TestTokenizeSparseSkipsOnlyUnneededBodies(t *testing.T) {
	const source = "f() { a(\"}\"); }\ng() { if (b) { c; } if (d) { wanted; } }\nh() {\n#if E\n#endif\n}"
	tokens := NewFile("a.c", []byte(source)).TokenizeSparse([]int{strings.Index(source, "wanted")})
	var got []byte
	for i := range tokens.List {
		got = append(got, tokens.Text(i)...)
	}
	if expected := "f(){}g(){if(b){}if(d){wanted;}}h(){#ifE#endif}"; string(got) != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}
