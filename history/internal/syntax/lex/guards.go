package lex

import "bytes"

// guard reports whether the opener at pos opens its region. In "a / b" the slash is a division, and in "f(/b/)" it
// opens a regular expression.
//
// A line may be megabytes long, so all calls of a guard on one line must together take linear time. Scanning to the
// next or previous opener meets that bound. A longer scan must use the cached results of analyzeLine.
type guard func(l *line, pos int) bool

func isInFirstColumn(_ *line, pos int) bool { return pos == 0 }

func isFirstOnLine(l *line, pos int) bool { return skipSpaceBackward(l.text, pos) == 0 }

func followsSpace(l *line, pos int) bool { return isSpace(l.peek(pos - 1)) }

func isBetweenSpaces(l *line, pos int) bool { return followsSpace(l, pos) && isSpace(l.peek(pos+1)) }

func isAtWordStart(l *line, pos int) bool { return !isASCIIWord(l.peek(pos - 1)) }

// isClosedOnLine reports whether the quote at pos occurs again later on the line.
func isClosedOnLine(l *line, pos int) bool { return bytes.IndexByte(l.text[pos+1:], l.text[pos]) >= 0 }

// endsSigilRun reports whether pos ends a run of sigils long enough to start an interpolation (frame.sigilCount).
func endsSigilRun(l *line, pos int) bool {
	sigil := l.text[pos]
	if l.peek(pos+1) == sigil {
		return false
	}
	runLength := pos + 1 - len(bytes.TrimRight(l.text[:pos], string(sigil)))
	return runLength >= l.sigilCount
}

// requirePrecedingNonSpace returns a guard that accepts if the last non-space byte before the opener is in set. A line
// feed in set matches the start of the line.
func requirePrecedingNonSpace(set string) guard {
	return func(l *line, pos int) bool { return IsOneOf(l.peekPrecedingNonSpace(pos), set) }
}

func requirePreviousByte(set string) guard {
	return func(l *line, pos int) bool { return IsOneOf(l.peek(pos-1), set) }
}

func requireNextByte(set string) guard {
	return func(l *line, pos int) bool { return IsOneOf(l.peek(pos+1), set) }
}

func rejectPreviousByte(set string) guard {
	return func(l *line, pos int) bool { return !IsOneOf(l.peek(pos-1), set) }
}

func rejectNextByte(set string) guard {
	return func(l *line, pos int) bool { return !IsOneOf(l.peek(pos+1), set) }
}

// expectsValue reports whether an operand, and not an operator, is expected at pos.
func expectsValue(l *line, pos int) bool {
	end := skipSpaceBackward(l.text, pos)
	spaceFollows := isSpace(l.peek(pos + 1))
	if end == 0 {
		return !spaceFollows // an operator that continues the line above has a space after it
	}
	last, secondLast := l.peek(end-1), l.peek(end-2)
	switch last {
	case '(', ',', '=', ':', '[', '&', '|', '?', '{', ';', '*', '%', '>', '~', '^':
		return true
	case '+', '-':
		return secondLast != last // "i++ / 2" divides
	case '!':
		// TypeScript's "size! / 2" divides, and a minifier's "return!/a/.test(s)" does not.
		followsOperand := isASCIIWord(secondLast) || IsOneOf(secondLast, ")]")
		mayFollowReturn := secondLast == 'n' && !isBetweenSpaces(l, pos)
		return !followsOperand || mayFollowReturn
	case ')':
		return l.endsCondition(end - 1)
	case '<':
		return end < pos // "</" is a closing tag, and "<<" a shift
	case '/':
		followsComment := secondLast == '*'
		return followsComment && !spaceFollows
	}
	word := getPrecedingWord(l.text, end)
	isMemberOrVariable := IsOneOf(l.peek(end-len(word)-1), ".$@")
	return !isMemberOrVariable && takesOperand(word)
}

// takesOperand reports whether a word is an operator or a keyword in one of the languages with /regular expressions/.
func takesOperand(word []byte) bool {
	switch string(word) {
	case "return", "typeof", "case", "in", "of", "do", "else", "void", "delete", "throw", "yield", "await", "default",
		"if", "elsif", "unless", "while", "until", "when", "and", "or", "not", "then", "split", "grep":
		return true
	}
	return false
}
