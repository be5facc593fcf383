package checkconfig

import (
	"bytes"
	"regexp"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

var allowDirective = regexp.MustCompile(`\bsymhist:allow\b`)

// FindSuppressedLines returns the 1-based lines on which bans are suppressed: each line with symhist:allow in a comment
// and, if that line has only comments, the next one. The directive has no effect in a string.
func FindSuppressedLines(file *lex.File) map[int]bool {
	suppressed := map[int]bool{}
	line, countedOffset := 1, 0
	for _, match := range allowDirective.FindAllIndex(file.Text, -1) {
		offset := match[0]
		if file.FindRole(offset) != lex.Comment {
			continue
		}
		line += bytes.Count(file.Text[countedOffset:offset], []byte("\n"))
		countedOffset = offset
		suppressed[line] = true
		if hasOnlyComments(file, lex.FindLineStart(file.Text, offset), lex.FindLineEnd(file.Text, offset)) {
			suppressed[line+1] = true
		}
	}
	return suppressed
}

func hasOnlyComments(file *lex.File, start, end int) bool {
	for offset := start; offset < end; offset++ {
		if len(bytes.TrimSpace(file.Text[offset:offset+1])) > 0 && file.FindRole(offset) != lex.Comment {
			return false
		}
	}
	return true
}
