package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// EvidenceCode is one entry of the legend for history.Evidence.Why.
type EvidenceCode struct {
	Name string
	// Description is a predicate whose subject is the suspect commit.
	Description string
}

// EvidenceCodes is the complete legend. The help, the text output, the web UI and the MCP tool all use it.
var EvidenceCodes = []EvidenceCode{
	{"introduced", "wrote part of this line, which the fix changes"},
	{"edited", "last edited this line, which the fix changes"},
	{"moved", "last moved this line, which the fix changes"},
	{"nearby", "wrote part of this line, which is near a change in the fix"},
	{"function", "wrote part of this line, in the code that encloses a change"},
	{"undone", "added something to this line that the fix removes"},
	{"cut", "deleted code next to this line that resembles what the fix adds"},
	{"named", "introduced the symbol, which the fix adds here"},
	{"used", "added references to the symbol in the fix's files, as the fix does"},
	{"unused", "removed references to this line's symbol from the fix's files"},
}

// ListEvidenceCodes returns the entries of EvidenceCodes that occur in evidence.
func ListEvidenceCodes(evidence []history.Evidence) []EvidenceCode {
	return slices.DeleteFunc(slices.Clone(EvidenceCodes), func(code EvidenceCode) bool {
		return !slices.ContainsFunc(evidence, func(e history.Evidence) bool { return e.Why == code.Name })
	})
}

// FormatEvidenceLegend returns a heading, and a line for each of codes.
func FormatEvidenceLegend(codes []EvidenceCode) string {
	var legend strings.Builder
	legend.WriteString("Evidence codes (why). The suspect commit:\n")
	for _, code := range codes {
		fmt.Fprintf(&legend, "  %-10s  %s\n", code.Name, code.Description)
	}
	return legend.String()
}
