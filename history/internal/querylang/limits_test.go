package querylang

import (
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

func TestLimitsMatchErrorMessages(t *testing.T) {
	parseSymbols := func(text string) error {
		_, err := ParseSymbols([]string{text}, false)
		return err
	}
	parseQuery := func(text string) error {
		_, err := Parse(text, Full)
		return err
	}
	for _, c := range []struct {
		parse                   func(string) error
		atLimit, excess, reason string
	}{
		{parse: parseSymbols, atLimit: strings.Repeat("a,", 2047) + "aa", excess: "a", reason: "4 KiB"},
		{parse: parseQuery, atLimit: strings.Repeat("a ", 2048), excess: "a", reason: "4 KiB"},
		{parse: parseSymbols, atLimit: strings.Repeat("a", 255), excess: "a", reason: "255 bytes"},
		{parse: parseQuery, atLimit: strings.Repeat("a", 255), excess: "a", reason: "255 bytes"},
		{parse: parseSymbols, atLimit: strings.Repeat("a.", 32) + "b", excess: "a.", reason: "32 names"},
		{parse: parseQuery, atLimit: strings.Repeat("-", 64) + "a", excess: "-", reason: "64 deep"},
	} {
		if err := c.parse(c.atLimit); err != nil {
			t.Errorf("at %s: %v", c.reason, err)
		}
		if err := c.parse(c.excess + c.atLimit); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("past %s: %.80v", c.reason, err)
		}
	}
}

func readTargetQualifier(source string) []string {
	return ReadQualifier(lex.NewFile("a.cpp", []byte(source)).Tokens(), strings.Index(source, "target"))
}

func TestMaxLengthQualifierIsReadCompletely(t *testing.T) {
	name := strings.Repeat("n", lex.MaxWordLength)
	expected := strings.Repeat(name+"::", 32)
	for _, start := range []string{"x::", "// x::"} {
		names := readTargetQualifier(start + expected + "target")
		if got := strings.Join(names, "::") + "::"; got != expected {
			t.Errorf("after %q: got %d names, of %d bytes", start, len(names), len(got))
		}
	}
}

func TestTypeArgumentTokenLimit(t *testing.T) {
	for tokens, expected := range map[int]string{1024: "List", 1025: ""} {
		source := "List<" + strings.Repeat("a ", tokens-len("<>")) + ">::target"
		if got := strings.Join(readTargetQualifier(source), " "); got != expected {
			t.Errorf("%d tokens: got %q, expected %q", tokens, got, expected)
		}
	}
}
