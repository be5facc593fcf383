package lex

// In Python a colon opens a block, and only indentation ends it. The canonical form has a marker for each block end, as
// if the block were in braces, so it depends neither on the indentation width nor on whether "if a: b" is written on
// one line or two.

// countBlockEnds returns how many indented blocks end between token i and the one before.
func (t *Tokens) countBlockEnds(i int) int {
	if !t.File.Lang.hasFlag(Indented) || !t.StartsLine(i) {
		return 0
	}
	t.blocksOnce.Do(t.findBlockEnds)
	return t.blockEnds[i]
}

func (t *Tokens) findBlockEnds() {
	t.blockEnds = map[int]int{}
	var headerIndents []int // the indentation of each line whose block is open
	for first := 0; first < len(t.List); {
		indentation := t.measureIndentation(first)
		for len(headerIndents) > 0 && headerIndents[len(headerIndents)-1] >= indentation {
			headerIndents = headerIndents[:len(headerIndents)-1]
			t.blockEnds[first]++
		}
		end, hasColon := t.scanLogicalLine(first)
		if t.Kind(end-1) == ':' || hasColon && t.Is(first, compoundKeywords...) {
			headerIndents = append(headerIndents, indentation)
		}
		first = end
	}
}

// compoundKeywords start the statements whose block may follow on the same line.
var compoundKeywords = []string{
	"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async", "case",
}

// scanLogicalLine returns the end of the logical line that starts at token first, including lines joined by brackets,
// and whether it has a colon outside brackets.
func (t *Tokens) scanLogicalLine(first int) (end int, hasColon bool) {
	end = t.skipForward(first)
	for end < len(t.List) && !t.StartsLine(end) {
		hasColon = hasColon || t.Kind(end) == ':'
		end = t.skipForward(end)
	}
	return end, hasColon
}

// measureIndentation returns the number of bytes before token i on its line. This orders lines as Python does, since
// Python rejects indentation whose order depends on the tab width.
func (t *Tokens) measureIndentation(i int) int {
	start := int(t.List[i].Start)
	return start - FindLineStart(t.File.Text, start)
}
