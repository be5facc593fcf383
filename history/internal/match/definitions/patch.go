package definitions

import (
	"bytes"
	"slices"
	"strings"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Limits on the unchanged lines in a patch.
const (
	contextLines      = 4  // on each side of a change
	maxFullPatchLines = 20 // a patch of at most this many lines is shown in full
)

// FormatPatch returns the changed lines of the definition, with context and its first line. Each line starts with "-",
// "+" or a space, and " …" marks omitted lines. Both sides must have their text.
func (p Pair) FormatPatch() string {
	oldText, newText := getSourceLines(p.Old), getSourceLines(p.New)
	before, after := slices.Collect(bytes.Lines(oldText)), slices.Collect(bytes.Lines(newText))
	var patchLines []string
	appendLines := func(sign string, lines ...[]byte) {
		for _, line := range lines {
			patchLines = append(patchLines, sign+string(bytes.TrimRight(line, "\r\n"))+"\n")
		}
	}
	nextOld, nextNew := 0, 0
	for line, match := range diff.PairLines(snapshot.HashTrimmedLines(oldText), snapshot.HashTrimmedLines(newText)) {
		if match == diff.None {
			continue
		}
		appendLines("-", before[nextOld:match]...)
		appendLines("+", after[nextNew:line]...)
		appendLines(" ", after[line])
		nextOld, nextNew = match+1, line+1
	}
	appendLines("-", before[nextOld:]...)
	appendLines("+", after[nextNew:]...)
	return elideContext(patchLines)
}

// getSourceLines returns the whole lines of d in UTF-8, or nil if d is nil.
func getSourceLines(d *Definition) []byte {
	if d == nil {
		return nil
	}
	text := d.File.Source.Text
	return lex.ToUTF8(text[lex.FindLineStart(text, d.Start):lex.FindLineEnd(text, d.End-1)])
}

func elideContext(lines []string) string {
	isChanged := func(line string) bool { return line[0] != ' ' }
	var out strings.Builder
	isEliding := false
	for n, line := range lines {
		window := lines[max(0, n-contextLines):min(len(lines), n+contextLines+1)]
		isShown := n == 0 || len(lines) <= maxFullPatchLines || slices.ContainsFunc(window, isChanged)
		if isShown {
			out.WriteString(line)
		} else if !isEliding {
			out.WriteString(" …\n")
		}
		isEliding = !isShown
	}
	return out.String()
}
