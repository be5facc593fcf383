package querylang

import (
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func TestNameWithSuffix(t *testing.T) {
	const source = "valid valid? valids valid! save save! save!=1 @save!x"
	for _, c := range []struct{ path, symbols, expected string }{
		{path: "a.rb", symbols: "valid", expected: "valid valid valid"},
		{path: "a.rb", symbols: "valid?", expected: "valid? valids"},
		{path: "a.rb", symbols: "save!", expected: "save!"},
		{path: "a.rb", symbols: "*!", expected: "valid! save!"},
		{path: "a.rb", symbols: "valid,valid!", expected: "valid valid valid!"},
		{path: "a.c", symbols: "valid?,save!", expected: "valids"},
	} {
		symbols, err := ParseSymbols([]string{c.symbols}, false)
		if err != nil {
			t.Fatal(err)
		}
		var words []string
		for _, found := range symbols.Find(lex.NewFile(c.path, []byte(source))) {
			words = append(words, found.Word)
		}
		if got := strings.Join(words, " "); got != c.expected {
			t.Errorf("%s in %s: got %q, expected %q", c.symbols, c.path, got, c.expected)
		}
	}
	if found := NewLiteralSymbols("valid?").Find(lex.NewFile("a.rb", []byte(source))); len(found) != 1 {
		t.Errorf("the exact name valid? finds %v", found)
	}
}
