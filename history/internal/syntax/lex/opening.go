package lex

import "bytes"

// opening is an occurrence of a region's opener on a line.
type opening struct {
	start, end         int
	closer, nestOpener string
	depth              int // the number of closers to skip before the one that ends the region
	sigilCount         int // see frame
}

// matchOpener returns the opening of r at pos, and whether r opens there.
func (r *region) matchOpener(l *line, pos int) (opening, bool) {
	if !hasPrefix(l.text[pos:], r.open) {
		return opening{}, false
	}
	if r.guard != nil && !r.guard(l, pos) {
		return opening{}, false
	}
	start, ok := r.findPrefixStart(l.text, pos)
	if !ok {
		return opening{}, false
	}
	o := opening{start: start, end: pos + len(r.open), closer: r.close, nestOpener: r.nest}
	if r.read == nil {
		return o, true
	}
	measured := o // A reader's argument escapes to the heap, so copy it only for regions with a reader.
	ok = r.read(l, pos, &measured)
	return measured, ok
}

// findPrefixStart returns the start of the region whose opener is at pos, or false if a required prefix is missing.
func (r *region) findPrefixStart(text []byte, pos int) (int, bool) {
	if r.prefixes == nil {
		return pos, true
	}
	word := getPrecedingWord(text, pos)
	for _, prefix := range r.prefixes {
		if prefix == "" {
			return pos, true
		}
		if len(word) == len(prefix) && bytes.EqualFold(word, []byte(prefix)) {
			return pos - len(word), true
		}
	}
	return pos, false
}

// continuesOnNextLine reports whether r continues past a line that ends in backslashCount backslashes.
func (r *region) continuesOnNextLine(backslashCount int) bool {
	if !r.continues {
		return false
	}
	if r.escape == 0 {
		return backslashCount > 0
	}
	return backslashCount%2 == 1 // each pair is one escaped backslash
}
