//go:build cgo

package tablegen_test

import (
	"slices"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

func TestTableGenRecoversAfterMalformedRecord(t *testing.T) {
	for _, broken := range []string{"def Lost : Op<1", "class Lost<int", "defvar Lost 1;"} {
		summary := syntaxtest.MustSummarize(t,
			syntaxtest.NewFile("a.td", "class Before;\n\n"+broken+"\ndef After : Before;\n"))
		if !slices.Equal(summary.UnparsedLines, []int{3}) {
			t.Errorf("%s: the unparsed lines are %v", broken, summary.UnparsedLines)
		}
		first, last := summary.Definitions[0], summary.Definitions[len(summary.Definitions)-1]
		if first.Name != "Before" || last.Name != "After" || last.Container != "" {
			t.Errorf("%s: it is between %s and %s", broken, first.Name, extract.JoinNames(last.Container, last.Name))
		}
	}
}

func TestTableGenHeaderEdits(t *testing.T) {
	syntaxtest.CheckHeaderEdits(t, "a.td", []syntaxtest.HeaderEdit{
		{Before: "def A : Op<1>;", After: "def A\n  : Op<1> ;", Differences: ""},
		{Before: "def A : Op<1>;", After: "def A : Op<2>;", Differences: "body"},
		{Before: "class A<int n> : Op;", After: "class A<bit n> : Op;", Differences: "shape"},
	})
}
