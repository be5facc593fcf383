package xdiff

import "github.com/symhist/symhist/diff"

// Row is a line of a patch, as zero-based line indexes in both versions. A side that lacks it has diff.None.
type Row struct{ Old, New int }

// contextLines is how many unchanged lines a hunk has around a change.
const contextLines = 3

// ComputeHunks returns the changed lines with their context, as git diff does.
// The new line extraLine, unless it is diff.None, is included as if it were changed.
func ComputeHunks(before, after Lines, extraLine int) (hunks [][]Row) {
	rows := listRows(MatchLines(before, after), before.Count())
	start, end := 0, 0 // of the hunk so far
	for n, row := range rows {
		if row.Old != diff.None && row.New != diff.None && row.New != extraLine {
			continue
		}
		if n-contextLines > end {
			if end > 0 {
				hunks = append(hunks, rows[start:end])
			}
			start = n - contextLines
		}
		end = min(len(rows), n+1+contextLines)
	}
	if end > 0 {
		hunks = append(hunks, rows[start:end])
	}
	return hunks
}

// listRows lists the lines of both versions. In each change, the old lines come first.
func listRows(matches []int, oldCount int) (rows []Row) {
	oldLine := 0
	for newLine := 0; newLine <= len(matches); newLine++ {
		firstAdded := newLine
		for newLine < len(matches) && matches[newLine] == diff.None {
			newLine++
		}
		nextMatched := oldCount
		if newLine < len(matches) {
			nextMatched = matches[newLine]
		}
		for ; oldLine < nextMatched; oldLine++ {
			rows = append(rows, Row{Old: oldLine, New: diff.None})
		}
		for added := firstAdded; added < newLine; added++ {
			rows = append(rows, Row{Old: diff.None, New: added})
		}
		if newLine < len(matches) {
			rows = append(rows, Row{Old: oldLine, New: newLine})
			oldLine++
		}
	}
	return rows
}
