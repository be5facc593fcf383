package render

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/symhist/symhist/history"
)

func TestEscapes(t *testing.T) {
	checkEscapes := func(escape func(string) string, cases map[string]string) {
		t.Helper()
		for text, expected := range cases {
			if got := escape(text); got != expected {
				t.Errorf("%q: got %q, expected %q", text, got, expected)
			}
		}
	}
	checkEscapes(Sanitize, map[string]string{
		"a\tb\x1b[2J\u009b\u202e\xff é": "a\t" + `b\x1b[2J\u009b\u202e\xff é`,
		"\u2028\u2029\u2066…":           `\u2028\u2029\u2066…`,
	})
	checkEscapes(escapeCSVCell, map[string]string{
		"=1": "'=1", "  +1": "'  +1", "\tx": "'\tx", "@a\n-b": "'@a\n'-b", "\r=1": `'\r=1`, "a=1": "a=1", "": "",
	})
	checkEscapes(escapeMarkdown,
		map[string]string{"[a](b) <i> `c` | @d\n": `\[a\](b) &lt;i&gt; \` + "`c\\`" + ` \| \@d\\n`})
	checkEscapes(formatCodeSpan, map[string]string{"a``b": "``` a``b ```"})
	checkEscapes((&Output{Prefix: "a/b/"}).relativizePath, map[string]string{"a/c/d": "../c/d"})
	checkEscapes((&Output{Prefix: "a/"}).relativizePath, map[string]string{"ab": "../ab"})
}

func TestWorkflowCommandEscapesDelimiters(t *testing.T) {
	var out strings.Builder
	NewChangePrinter(&Output{Writer: &out, Format: GitHub}).Print(history.Change{Symbol: "f", Kind: history.Added,
		New: &history.Occurrence{Path: "a,b\n::x", Line: 1, Column: 2, Text: "f(5%\r::stop)"}})
	expected := "::error file=a%2Cb%0A%3A%3Ax,line=1,col=2,title=f added::f added: f(5%25%0D::stop)\n"
	if out.String() != expected {
		t.Errorf("got %q", &out)
	}
}

func TestChartIsWellFormedForAnyTagName(t *testing.T) {
	series := []history.Release{
		{Symbol: "a", Ref: "<v1>&\x01", Count: 3},
		{Symbol: "a", Ref: "v2"},
		{Symbol: "a", Ref: "v3", Count: 1200},
		{Symbol: "a", Ref: "v4"},
	}
	for _, symbols := range [][][]history.Release{nil, {series}} {
		if err := xml.Unmarshal([]byte(DrawChart(symbols)), new(struct{})); err != nil {
			t.Error(err)
		}
	}
	if got, expected := FormatLifespan(series[1:]), "first in v3, last in v3; gone from v4 on"; got != expected {
		t.Errorf("got %q", got)
	}
}
