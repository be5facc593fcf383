package xdiff

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/testdata/gittest"
)

// generateLines returns code-like lines: many are blank or braces, and the rest come from a pool of poolSize.
func generateLines(random *rand.Rand, count, poolSize int) []string {
	commonLines := []string{"\n", "\n", "}\n", "\t}\n", "  } else {\n", "\t\treturn;\n", " \r\n"}
	lines := make([]string, count)
	for n := range lines {
		if random.IntN(5) < 2 {
			lines[n] = commonLines[random.IntN(len(commonLines))]
			continue
		}
		number := random.IntN(poolSize)
		lines[n] = fmt.Sprintf("%scall(%d);\n", strings.Repeat("    ", number%4), number)
	}
	return lines
}

// applyRandomEdits deletes, copies and replaces blocks of lines. A copy creates a group that can slide.
func applyRandomEdits(random *rand.Rand, lines []string, edits int) []string {
	lines = slices.Clone(lines)
	for range edits {
		from := random.IntN(len(lines) + 1)
		to := min(len(lines), from+random.IntN(12))
		switch random.IntN(4) {
		case 0:
			lines = slices.Delete(lines, from, to)
		case 1:
			lines = slices.Insert(lines, from, slices.Clone(lines[from:to])...)
		case 2:
			lines = slices.Insert(lines, random.IntN(len(lines)+1), slices.Clone(lines[from:to])...)
		default:
			lines = slices.Replace(lines, from, to, generateLines(random, random.IntN(30), 1e6)...)
		}
	}
	return lines
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// parseMatches parses a patch without context lines.
func parseMatches(patch string, newCount int) (matches []int) {
	parseRange := func(first, length string) (start, count int) {
		start, _ = strconv.Atoi(first)
		count, err := strconv.Atoi(length)
		if err != nil {
			count = 1
		}
		return start - min(count, 1), count
	}
	oldLine := 0
	matchUntil := func(end int) {
		for ; len(matches) < end; oldLine++ {
			matches = append(matches, oldLine)
		}
	}
	for _, header := range hunkHeader.FindAllStringSubmatch(patch, -1) {
		_, removed := parseRange(header[1], header[2])
		start, added := parseRange(header[3], header[4])
		matchUntil(start)
		matches = append(matches, slices.Repeat([]int{diff.None}, added)...)
		oldLine += removed
	}
	matchUntil(newCount)
	return matches
}

func TestLineMatchesEqualGitDiff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	before, after := gittest.Files{}, gittest.Files{}
	for n := range 400 {
		size, edits := random.IntN(300), 1+random.IntN(8)
		if n%50 == 0 { // enough for the search to exceed maxCost
			size, edits = 3000, 600
		}
		oldLines := generateLines(random, size, 1+random.IntN(200))
		name := strconv.Itoa(n)
		before[name] = strings.Join(oldLines, "")
		after[name] = strings.Join(applyRandomEdits(random, oldLines, edits), "")
		if n%7 == 0 {
			after[name] = strings.TrimSuffix(after[name], "\n")
		}
	}
	repo := gittest.New(t)
	repo.ImportCommits([]gittest.CommitSpec{{Files: before}, {Files: after, Parents: []int{0}}})
	patches := strings.Split(repo.RunGit("diff", "-U0", "HEAD^", "HEAD"), "diff --git a/")[1:]
	if len(patches) < 350 {
		t.Fatalf("only %d files differ", len(patches))
	}
	for _, patch := range patches {
		name, _, _ := strings.Cut(patch, " ")
		newLines := SplitLines([]byte(after[name]))
		if !slices.Equal(MatchLines(SplitLines([]byte(before[name])), newLines),
			parseMatches(patch, newLines.Count())) {
			t.Errorf("file %s, of %d lines, is matched differently from git diff", name, newLines.Count())
		}
	}
}
