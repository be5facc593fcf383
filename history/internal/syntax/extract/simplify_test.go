package extract

import (
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

func TestSubstitutionsMapBackToOriginalOffsets(t *testing.T) {
	const text = "hook f(a: B<>) c"
	s := applySubstitutions(text, []Substitution{
		{Replaced: treesitter.Extent{Start: 0, End: 4}, Text: "function"},
		{Replaced: treesitter.Extent{Start: 10, End: 13}, Text: " T "},
	})
	for placeholder, expected := range map[string]string{"function": "hook", "a": "a", "T": "B<>", ") c": ") c"} {
		start := int32(strings.Index(s.text, placeholder))
		end := start + int32(len(placeholder))
		if got := text[s.mapStart(start):s.mapEnd(end)]; got != expected {
			t.Errorf("%q of %q maps back to %q", placeholder, s.text, got)
		}
	}
}
