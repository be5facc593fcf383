package languages

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// A key that no lexer row has would never be looked up, and a language without a golden file would not be tested.
func TestEveryGrammarHasGoldenFile(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.golden")
	if err != nil {
		t.Fatal(err)
	}
	hasGolden := map[string]bool{}
	for _, path := range paths {
		lang := lex.NewFile(strings.TrimSuffix(path, ".golden"), nil).Lang
		hasGolden[lang.Name+lang.Dialect] = true
	}
	for name := range grammars {
		if !hasGolden[name] {
			t.Errorf("no golden file is in the language %s", name)
		}
	}
}
