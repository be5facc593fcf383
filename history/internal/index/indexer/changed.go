package indexer

import (
	"bytes"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Only changed lines are lexed. The two versions are compared from the start. A hunk begins where they differ, and ends
// at the nearest line where they resynchronize (anchors.go), so unchanged lines keep their order.
//
// Lexing a hunk requires the lexer state at its start, such as being inside a comment. Each version passes its states
// to the next as checkpoints. A line with the same bytes but another state counts as changed:
//
//	old        new
//	a();       a();      unchanged, so skipped
//	           /*        a hunk
//	b();       b();      the same bytes, but now in a comment, so counted on both sides
//	// */      // */     likewise; after it the states agree again
//	c();       c();      skipped

// checkpoint is the lexer state at the start of each line from offset on. Before the first one the state is 0.
type checkpoint struct {
	offset int32 // a version is far smaller than 2 GiB
	state  lex.State
}

// computeCheckpoints lexes all of text.
func computeCheckpoints(lexer *lex.Lexer, text []byte) []checkpoint {
	var checkpoints []checkpoint
	var state lex.State
	lexer.Resume(state)
	for at := 0; at < len(text); {
		lexer.Spans = lexer.Spans[:0]
		at = lexer.SkipAndLexLine(text, at)
		if lexer.State() != state {
			state = lexer.State()
			checkpoints = append(checkpoints, checkpoint{offset: int32(at), state: state})
		}
	}
	return checkpoints
}

// countChangedLines consumes the old scanner's checkpoints, and computes those of the new scanner.
func countChangedLines(before, after *scanner, anchors *anchorFinder) {
	for before.offset < len(before.text) || after.offset < len(after.text) {
		sameBytesEnd := before.offset + measureCommonLines(before.getRemaining(), after.getRemaining())
		for before.offset < sameBytesEnd && before.state != after.state {
			before.countLine()
			after.countLine()
		}
		if before.offset < sameBytesEnd {
			skipUnchanged(before, after, sameBytesEnd)
		}
		oldLength, newLength := anchors.measureHunk(before.getRemaining(), after.getRemaining())
		before.countUntil(before.offset + oldLength)
		after.countUntil(after.offset + newLength)
	}
}

// skipUnchanged skips lines with equal bytes and state, and copies their checkpoints to the new side.
func skipUnchanged(before, after *scanner, oldEnd int) {
	shift := after.offset - before.offset
	for len(before.checkpoints) > 0 && int(before.checkpoints[0].offset) <= oldEnd {
		passed := before.checkpoints[0]
		before.checkpoints = before.checkpoints[1:]
		before.state = passed.state
		passed.offset += int32(shift)
		after.checkpoints = append(after.checkpoints, passed)
	}
	before.offset = oldEnd
	after.offset = oldEnd + shift
	after.state = before.state
}

// strides are the block sizes for locating a difference. Comparing many bytes at once is much faster.
var strides = [...]int{1024, 64, 8}

// measureCommonLines returns the length in bytes of the whole lines that a and b start with.
func measureCommonLines(a, b []byte) int {
	limit := min(len(a), len(b))
	same := 0
	for _, stride := range strides {
		for same+stride <= limit && bytes.Equal(a[same:same+stride], b[same:same+stride]) {
			same += stride
		}
	}
	for same < limit && a[same] == b[same] {
		same++
	}
	if same == len(a) && same == len(b) {
		return same // the last line need not end in a line feed
	}
	return lex.FindLineStart(a, same)
}
