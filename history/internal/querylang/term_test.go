package querylang

import (
	"slices"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func mustParseTerm(t *testing.T, text string) *Term {
	t.Helper()
	node, err := Parse(text, Full)
	if err != nil || node.Op != Leaf {
		t.Fatalf("%s: %v, %v", text, node, err)
	}
	return node.Term
}

func TestTermFind(t *testing.T) {
	file := lex.NewFile("a.c", []byte("Colour of the sky; total = 10; f(total); a && b; banana"))
	for text, expected := range map[string]string{
		"color~":              "Colour",
		"colr~1":              "",
		"colr~2":              "Colour",
		"refs:color~1":        "",
		"refs:Color~1":        "Colour",
		"banana^4":            "banana",
		`"colour sky"~1`:      "",
		`"colour sky"~2`:      "Colour sky",
		`"sky colour"~3`:      "",
		`"sky colour"~4`:      "sky Colour",
		`"sky sky"~9`:         "",
		`"total total"~2`:     "total total",
		"[b TO colour]":       "Colour b banana",
		"{b TO colour}":       "banana",
		"[the TO *]":          "the total total",
		"[1 TO 2]":            "10",
		`"total ="`:           "total",
		`"= 10"`:              "10",
		`"= total"`:           "",
		`"a && b"`:            "a b",
		`"a &&& b"`:           "",
		`"total, 10 (total)"`: "",
	} {
		if got := joinWords(slices.Concat(mustParseTerm(t, text).Find(file)...)); got != expected {
			t.Errorf("%s: got %q, expected %q", text, got, expected)
		}
	}
}

func TestTermMatchesPath(t *testing.T) {
	for text, expected := range map[string]bool{
		`". txt"`: true, `"notes . txt"`: true, `"doc notes"`: true, `". tx"`: false,
		"/demo/doc/notes.txt": true, "demo/doc": true, "/doc/notes.txt": true, "demo": false, "/other/doc": false,
		"nots~1": true, "nts~1": false, "[n TO o]": true, "[a TO b]": false,
	} {
		if got := mustParseTerm(t, "path:"+text).MatchesPath("demo", "doc/notes.txt"); got != expected {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestOpenGrokTypeMatchesByExtension(t *testing.T) {
	term := mustParseTerm(t, "type:pascal")
	for path, expected := range map[string]bool{"a.PAS": true, "a.c": false} {
		if got := term.MatchesLanguage(path, lex.NewFile(path, nil).Lang); got != expected {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
