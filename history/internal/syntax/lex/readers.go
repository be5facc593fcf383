package lex

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// openerReader reads the rest of an opener whose fixed prefix is at pos. o initially covers that prefix; the reader
// extends it or sets its closer. Like a guard, it returns false to reject the opener, and must take linear time.
type openerReader func(l *line, pos int, o *opening) bool

// readNextByte consumes one more byte, such as the one after a backslash.
func readNextByte(l *line, _ int, o *opening) bool {
	o.end = min(o.end+1, len(l.text))
	return true
}

// readName consumes the name after a sigil, as in "$name".
func readName(l *line, _ int, o *opening) bool {
	if !isNameStart(l.peek(o.end)) {
		return false
	}
	o.end = skipName(l.text, o.end)
	return true
}

// readCharacter accepts 'x' and '\x41', and rejects lifetimes, primes and apostrophes.
func readCharacter(l *line, pos int, o *opening) bool {
	if l.peek(pos+1) == '\\' {
		return readEscapedCharacter(l, pos, o)
	}
	_, size := utf8.DecodeRune(l.text[pos+1:])
	closer := pos + 1 + size
	o.end = closer + 1
	return l.peek(closer) == '\''
}

// maxShortEscapeLength is the maximum number of arbitrary bytes between '\x and the closing quote. A more distant quote
// is probably an apostrophe: assemblers allow a character literal without a closing quote.
const maxShortEscapeLength = 11

// readEscapedCharacter accepts a character literal that starts with a backslash. A long one must be numeric or braced.
func readEscapedCharacter(l *line, pos int, o *opening) bool {
	start := min(pos+len(`'\x`), len(l.text))
	length := bytes.IndexByte(l.text[start:], '\'')
	if length < 0 {
		return false
	}
	end := start + length
	o.end = end + 1
	isInBraces := l.peek(start) == '{' && l.peek(end-1) == '}'
	return length <= maxShortEscapeLength || isInBraces || skipName(l.text, start) == end
}

// readHashedRaw reads the ##" of Rust's r##" ... "## and Swift's ##" ... "##.
func readHashedRaw(l *line, pos int, o *opening) bool {
	hashes := countRun(l.text, pos, '#')
	if l.peek(pos+hashes) != '"' {
		return false
	}
	o.end = pos + hashes + 1
	o.closer = `"` + strings.Repeat("#", hashes)
	return true
}

// readSwiftRaw is like readHashedRaw, but also reads the #""" of a multiline string.
func readSwiftRaw(l *line, pos int, o *opening) bool {
	if !readHashedRaw(l, pos, o) {
		return false
	}
	o.sigilCount = countRun(l.text, pos, '#')
	if rest := l.text[o.end:]; hasPrefix(rest, `""`) && skipSpace(rest, len(`""`)) == len(rest) {
		o.end += len(`""`)
		o.closer = `""` + o.closer
	}
	return true
}

// readHashedParenthesis reads the \#( that starts code in Swift's #"a \#(b)"#.
func readHashedParenthesis(l *line, pos int, o *opening) bool {
	hashes := countRun(l.text, o.end, '#')
	o.end += hashes
	return hashes == l.sigilCount && l.peek(o.end) == '(' && readNextByte(l, pos, o)
}

// newDollarPrefixReader returns a reader for the $$" of Kotlin and C#. The number of dollar signs is the sigilCount.
func newDollarPrefixReader(quote string) openerReader {
	return func(l *line, pos int, o *opening) bool {
		if l.peek(pos-1) == '$' { // the run was already measured from its start
			return false
		}
		o.sigilCount = countRun(l.text, pos, '$')
		o.end = pos + o.sigilCount + len(quote)
		return hasPrefix(l.text[pos+o.sigilCount:], quote)
	}
}

// readLongBracket reads the rest of the opener of [==[ ... ]==], as in Lua and CMake.
func readLongBracket(l *line, _ int, o *opening) bool {
	level := countRun(l.text, o.end, '=')
	if l.peek(o.end+level) != '[' {
		return false
	}
	o.end += level + 1
	o.closer = "]" + strings.Repeat("=", level) + "]"
	return true
}

// readDelimiter reads an arbitrary punctuation delimiter at pos, as in Ruby's %w|a b| and Perl's q(a (b) c). Brackets
// nest.
func readDelimiter(l *line, pos int, o *opening) bool {
	delimiter := l.peek(pos)
	// After these, the % or the q is far more likely an operator or a name.
	if !IsOneOf(delimiter, punctuation) || IsOneOf(delimiter, `=)]}>;\`) {
		return false
	}
	closer := getCloser(delimiter)
	o.end = pos + 1
	o.closer = string(closer)
	if closer != delimiter {
		o.nestOpener = string(delimiter)
	}
	return true
}
