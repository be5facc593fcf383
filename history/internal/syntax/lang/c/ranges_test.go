//go:build cgo

package c_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

// formatRangeEntries formats the definitions and calls of s that are in ByteRange.
func formatRangeEntries(s *summary.Summary, byteRange summary.Range) (lines []string) {
	for _, d := range s.Definitions {
		if byteRange.Contains(d.NameStart) {
			details := s.Details[d.DetailsIndex]
			details.ScopeIndex = s.Scopes[details.ScopeIndex].Range.Start
			lines = append(lines, fmt.Sprint(d.NameStart, syntaxtest.FormatBinding(d), details))
		}
	}
	for _, offset := range s.CallOffsets {
		if byteRange.Contains(offset) {
			lines = append(lines, fmt.Sprint(offset, "call"))
		}
	}
	return lines
}

func checkRangeSummaries(t *testing.T, file *lex.File) {
	t.Helper()
	whole := syntaxtest.MustSummarize(t, file)
	const rangeSize = 23
	for start := 0; start < len(file.Text); start += rangeSize {
		byteRange := summary.Range{Start: start, End: min(start+rangeSize, len(file.Text))}
		partial, err := languages.SummarizeRange(file, byteRange)
		if got, expected := formatRangeEntries(partial, byteRange), formatRangeEntries(whole, byteRange); err != nil ||
			!slices.Equal(got, expected) {
			t.Fatalf("%v in the range\n%s\ngot %q\nexpected %q", err, file.Text[byteRange.Start:byteRange.End], got,
				expected)
		}
	}
}

func TestRangeSummaryMatchesFullSummary(t *testing.T) {
	const variants = 4
	checkRangeSummaries(t, syntaxtest.NewFile("a.cpp",
		"namespace n {\n"+syntaxtest.RepeatNumbered(syntaxtest.AlternativeHeaders, 3)+"}\nint last;\n"))
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		if languages.GetFamily(sample.Lang) != "c" {
			return
		}
		checkRangeSummaries(t, sample)
		rng := rand.New(rand.NewPCG(3, 4))
		for range variants {
			checkRangeSummaries(t, syntaxtest.MutateSample(rng, sample))
		}
	})
}
