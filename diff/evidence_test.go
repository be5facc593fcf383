package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// addCandidate adds a call to all. Two such calls share only the properties that both list in common.
func addCandidate(all []File, common string) []File {
	getValue := func(property string) string {
		if strings.Contains(common, property) {
			return property
		}
		return "other than " + property + " " + common
	}
	path := getValue("directory") + "/" + getValue("name")
	n := slices.IndexFunc(all, func(f File) bool { return f.Path == path })
	if n == None {
		n = len(all)
		all = append(all, File{Path: path, Lines: func() []uint64 { return nil }})
	}
	lines := append(all[n].Lines(), hashWords(getValue("line"))...)
	all[n].Lines = func() []uint64 { return lines }
	all[n].Occurrences = append(all[n].Occurrences, Occurrence{
		Symbol: "hit", Line: len(lines), Function: getValue("function"),
		Statement: hashWords(getValue("statement"))[0], Wide: hashWords(getValue("words")),
	})
	return all
}

func TestStrongestEvidenceWins(t *testing.T) {
	before := addCandidate(nil, "directory name line function words statement")
	strongestFirst := []string{
		"directory name line function words",
		"directory name function words statement",
		"name function words statement",
		"function words statement",
		"directory name line function statement",
		"directory name words statement",
		"directory name function statement",
		"directory name line function",
		"words statement",
		"name function statement",
		"directory name line",
		"function statement",
		"directory name function words", // not sufficient in strict mode
	}
	for n, stronger := range strongestFirst[:len(strongestFirst)-1] {
		// The stronger candidate is second, so that it cannot win by order.
		after := addCandidate(addCandidate(nil, strongestFirst[n+1]), stronger)
		pairs := pairOccurrences(before, after, true)
		checkEqual(t, fmt.Sprintf("match of %q", stronger), pairs[1].Old, 0)
	}
}
