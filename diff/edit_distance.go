package diff

import "strings"

// CountEditsFold is like CountEdits, but ignores case.
func CountEditsFold(a, b string) int { return CountEdits(strings.ToLower(a), strings.ToLower(b)) }

// CountEdits returns the edit distance between a and b in bytes, counting insertions, deletions, substitutions and
// transpositions. Both "zmaloc" and "zmalolc" are at distance 1 from "zmalloc".
func CountEdits(a, b string) int {
	// In the row for a prefix of a, cell j is the distance from that prefix to b[:j]. A row depends only on the
	// previous two.
	width := len(b) + 1
	cells := make([]int, 3*width)
	secondLastRow, lastRow, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range lastRow {
		lastRow[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			if a[i] == b[j] {
				row[j+1] = lastRow[j]
				continue
			}
			inserted, deleted, replaced := row[j], lastRow[j+1], lastRow[j]
			minCost := min(inserted, deleted, replaced)
			if isTransposition(a[:i+1], b[:j+1]) {
				minCost = min(minCost, secondLastRow[j-1])
			}
			row[j+1] = minCost + 1
		}
		secondLastRow, lastRow, row = lastRow, row, secondLastRow
	}
	return lastRow[len(b)]
}

// isTransposition reports whether a and b end in the same two bytes in opposite order.
func isTransposition(a, b string) bool {
	i, j := len(a)-1, len(b)-1
	return i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j]
}
