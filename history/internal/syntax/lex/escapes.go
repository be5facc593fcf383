package lex

import "strconv"

// In a notebook, a JSON escape is never part of a word: the word in "\thit" is hit.

const unicodeEscapeLength = len(`\u0041`)

// readEscape decodes the escape at pos, and returns the byte and the escape's end. A letter written as a Unicode escape
// decodes to a space, since it separates words.
func readEscape(text []byte, pos int) (decoded byte, end int) {
	end = pos + len(`\n`)
	switch b := getByte(text, pos+1); b {
	case 'n':
		return '\n', end
	case 't':
		return '\t', end
	case 'r':
		return '\r', end
	case 'b', 'f':
		return ' ', end
	case '"', '\\', '/':
		return b, end
	case 'u':
		return readUnicodeEscape(text, pos)
	}
	return '\\', pos + 1 // JSON has no such escape
}

func readUnicodeEscape(text []byte, pos int) (decoded byte, end int) {
	end = pos + unicodeEscapeLength
	if end > len(text) {
		return '\\', pos + 1
	}
	number, err := strconv.ParseUint(string(text[pos+len(`\u`):end]), 16, 16)
	if err != nil {
		return '\\', pos + 1
	}
	if number > '~' || dollarWords[number] != otherByte {
		return ' ', end
	}
	return byte(number), end
}

// skipEscapeTail returns the end of the escape whose backslash directly precedes pos, or pos if there is none.
func skipEscapeTail(text []byte, pos int) int {
	backslashes := 0
	for getByte(text, pos-1-backslashes) == '\\' {
		backslashes++
	}
	if backslashes%2 == 0 {
		return pos
	}
	_, end := readEscape(text, pos-1)
	return end
}

// findNextJSONWord is FindNextWord for a text with escapes.
func (l *Language) findNextJSONWord(text []byte, pos int) (start, end int) {
	for {
		start, end = l.kernel.FindNextWord(text, pos)
		if start == end {
			return start, end
		}
		pos = skipEscapeTail(text, start)
		if pos == start {
			return start, end
		}
	}
}

// startsJSONWord reports whether a word starts at the offset start, in text with JSON escapes.
func (l *Language) startsJSONWord(text []byte, start int) bool {
	// Scan back to the word start that ignores escapes, by at most the length of an escape.
	first := start
	for start-first < unicodeEscapeLength && isASCIIWord(getByte(text, first-1)) {
		first--
	}
	if afterEscape := skipEscapeTail(text, first); afterEscape > first {
		return afterEscape == start
	}
	return l.getByteClasses().startsWord(text, start)
}

// unescapedText is the decoded content of a JSON string.
type unescapedText struct {
	text    []byte
	offsets []int32 // the source offset of each byte of text, followed by the end offset of the content
}

// decodeString decodes the string content at pos, and returns its end: the closing quote, or else the end of line.
func (u *unescapedText) decodeString(line []byte, pos int) int {
	u.text = u.text[:0]
	u.offsets = u.offsets[:0]
	for pos < len(line) && line[pos] != '"' {
		b, end := line[pos], pos+1
		if b == '\\' {
			b, end = readEscape(line, pos)
		}
		u.text = append(u.text, b)
		u.offsets = append(u.offsets, int32(pos))
		pos = end
	}
	u.offsets = append(u.offsets, int32(pos))
	return pos
}
