package lex

import "testing"

func TestKeywordsAreLanguageSpecific(t *testing.T) {
	for _, c := range []struct {
		path, word string
		expected   bool
	}{
		{path: "a.c", word: "sizeof", expected: true},
		{path: "a.c", word: "size"},
		{path: "a.c", word: "class"},
		{path: "a.c", word: ""},
		{path: "a.cpp", word: "class", expected: true},
		{path: "a.py", word: "None", expected: true},
		{path: "a.py", word: "none"},
		{path: "a.js", word: "keyof"},
		{path: "a.tsx", word: "keyof", expected: true},
		{path: "a.md", word: "if"},
	} {
		if got := DetectByPath(c.path).IsKeyword(c.word); got != c.expected {
			t.Errorf("%q in %s: got %t, expected %t", c.word, c.path, got, c.expected)
		}
	}
}
