package diff

import "slices"

// noHunk is the hunk of an occurrence outside all hunks. A hunk is the changed lines between two unchanged ones.
const noHunk = 0

// occurrencePair contains the indexes of an old and a new occurrence.
type occurrencePair struct{ before, after int }

// version is one side of a file, with its subslice of that side's occurrences.
type version struct {
	file        *File
	occurrences []occurrence
	first       int // the index of occurrences[0] within its side
}

// listVersions returns the files that have occurrences.
func listVersions(files []File, all []occurrence) []version {
	found := make([]version, 0, len(files))
	first := 0
	for n := range files {
		count := len(files[n].Occurrences)
		if count > 0 {
			found = append(found, version{file: &files[n], occurrences: all[first : first+count], first: first})
		}
		first += count
	}
	return found
}

// compareFiles compares the two versions of each path. It pairs the occurrences of an unaffected file. In the other
// files it assigns hunks, and returns the occurrences that share an unchanged line.
func (p *occurrencePairing) compareFiles(oldFiles, newFiles []File) (onUnchangedLines []occurrencePair) {
	oldVersions := make(map[string]version, len(oldFiles))
	for _, before := range listVersions(oldFiles, p.before) {
		oldVersions[before.file.Path] = before
	}
	for _, after := range listVersions(newFiles, p.after) {
		before, ok := oldVersions[after.file.Path]
		if !ok {
			continue
		}
		if slices.EqualFunc(before.occurrences, after.occurrences, isUnchanged) {
			for n := range before.occurrences {
				p.matching.pair(before.first+n, after.first+n)
			}
			continue
		}
		lines := diffLinesSymmetric(before.file.Lines(), after.file.Lines())
		onUnchangedLines = append(onUnchangedLines, assignHunks(before, after, lines)...)
		isRelevant := func(truncation rangePair) bool {
			return before.hasOccurrence(truncation.before) && after.hasOccurrence(truncation.after)
		}
		if slices.ContainsFunc(lines.truncations, isRelevant) {
			p.truncations = append(p.truncations, Truncation{Path: after.file.Path})
		}
	}
	return onUnchangedLines
}

// isUnchanged reports whether the context of an occurrence is unchanged. If that is true for a whole file, as it
// usually is, the file needs no line diff.
func isUnchanged(before, after occurrence) bool {
	hasSameWords := before.wideDigest == after.wideDigest && before.Statement == after.Statement
	return hasSameWords && before.Symbol == after.Symbol && before.Function == after.Function
}

func (v version) hasOccurrence(lines span) bool {
	return slices.ContainsFunc(v.occurrences, func(o occurrence) bool {
		return lines.start <= o.Line-1 && o.Line-1 < lines.end
	})
}

// assignHunks sets the hunk of each occurrence on a changed line of before and after. It returns the occurrences that
// share an unchanged line.
func assignHunks(before, after version, lines linePairing) (onUnchangedLines []occurrencePair) {
	hunk := noHunk + 1
	for newLine, oldLine := range lines.oldByNew {
		if oldLine == None {
			continue
		}
		before.consumeHunk(hunk, oldLine)
		after.consumeHunk(hunk, newLine)
		hunk++
		for before.startsOnLine(oldLine) && after.startsOnLine(newLine) {
			if before.occurrences[0].Symbol != after.occurrences[0].Symbol {
				break // the line is lexed differently, as when a comment was opened above it
			}
			onUnchangedLines = append(onUnchangedLines, occurrencePair{before: before.first, after: after.first})
			before.dropFirst()
			after.dropFirst()
		}
	}
	before.consumeHunk(hunk, len(lines.before))
	after.consumeHunk(hunk, len(lines.after))
	return onUnchangedLines
}

// consumeHunk assigns hunk to the occurrences above the 0-based line, and drops them from v.
func (v *version) consumeHunk(hunk, line int) {
	for len(v.occurrences) > 0 && v.occurrences[0].Line-1 < line {
		v.occurrences[0].hunk = hunk
		v.dropFirst()
	}
}

// startsOnLine reports whether the first occurrence is on the 0-based line.
func (v *version) startsOnLine(line int) bool {
	return len(v.occurrences) > 0 && v.occurrences[0].Line-1 == line
}

func (v *version) dropFirst() {
	v.occurrences = v.occurrences[1:]
	v.first++
}
