package languages_test

import (
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func TestLanguageProperties(t *testing.T) {
	for _, expected := range []struct {
		path, family               string
		spuriousErrors, unbalanced bool
	}{
		{path: "a.c", family: "c", spuriousErrors: true, unbalanced: true},
		{path: "a.cpp", family: "c", spuriousErrors: true, unbalanced: true},
		{path: "a.js", family: "javascript", unbalanced: true},
		{path: "a.ts", family: "javascript", unbalanced: true},
		{path: "a.tsx", family: "javascript", unbalanced: true},
		{path: "a.go", family: "go", unbalanced: true},
		{path: "a.sh", family: "bash"},
		{path: "a.lua", family: "lua"},
	} {
		file := lex.NewFile(expected.path, []byte("a) b\n"))
		got := expected
		got.family = languages.GetFamily(file.Lang)
		got.spuriousErrors = languages.HasSpuriousErrors(file.Lang)
		got.unbalanced = languages.IsUnbalanced(file)
		if got != expected {
			t.Errorf("got %+v, expected %+v", got, expected)
		}
		if languages.IsUnbalanced(lex.NewFile(expected.path, []byte("(a) b\n"))) {
			t.Errorf("%s: matched brackets are reported as unbalanced", expected.path)
		}
	}
}
