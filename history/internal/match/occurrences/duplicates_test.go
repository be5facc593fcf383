package occurrences

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// buildCall returns a call with wordCount context words, half on each side. The first sharedCount are constant.
func buildCall(path string, wordCount, sharedCount int, prefix string) *Occurrence {
	lines := make([]string, wordCount)
	for n := range lines {
		lines[n] = fmt.Sprint(map[bool]string{true: "usual", false: prefix}[n < sharedCount], n, ";\n")
	}
	text := lex.NewFile(path,
		[]byte(strings.Join(lines[:wordCount/2], "")+"hit();\n"+strings.Join(lines[wordCount/2:], "")))
	matches := querylang.NewLiteralSymbols("hit").Find(text)
	cache := filecache.New(&snapshot.Reader{Report: &diagnostics.Report{}})
	return &NewFile(cache, snapshot.Version{Path: path}, text, matches, false).Occurrences[0]
}

func TestDuplicateSimilarityThresholds(t *testing.T) {
	for _, c := range []struct {
		path                   string
		wordCount, sharedCount int
		expected               bool
	}{
		{"a.c", 32, 16, true}, {"a.c", 32, 15, false},
		{"b.c", 32, 26, true}, {"b.c", 32, 25, false},
		{"a.c", 8, 8, true}, {"a.c", 7, 7, false},
	} {
		before, after := buildCall("a.c", c.wordCount, c.sharedCount, "old"),
			buildCall(c.path, c.wordCount, c.sharedCount, "new")
		if got := after.FindDuplicate([]*Occurrence{before}) != nil; got != c.expected {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
