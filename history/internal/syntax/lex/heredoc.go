package lex

import "bytes"

// heredoc describes the here-document syntax of a language:
//
//	cat <<-END | sort    the opener, a flag and a label; the line continues as code
//	Hello, $name         the body, a string
//	END                  the label again
type heredoc struct {
	open          string
	flags         string // one of these may follow the opener
	literalQuotes string // a label that starts with one of these turns interpolation off
	spaced        bool   // white space may precede the label
	upperIfBare   bool   // an unflagged, unquoted label must start like A or _A, since a <<b appends or shifts
	codeMayFollow bool   // on the line of the closing label
}

// buildRegions returns two regions: the here-document that is literal, and the one in which interpolations open.
func (h heredoc) buildRegions(interpolations ...*region) []*region {
	body := &region{
		role:          String,
		open:          h.open,
		guard:         rejectPreviousByte("<"),
		ends:          atLabel,
		codeMayFollow: h.codeMayFollow,
	}
	return listRules(
		body.withReader(h.readLiteral),
		body.withReader(h.readInterpolating).withEscape('\\').withInner(interpolations...),
	)
}

func (h heredoc) readLiteral(l *line, pos int, o *opening) bool {
	isLiteral, ok := h.readOpener(l, pos, o)
	return ok && isLiteral
}

func (h heredoc) readInterpolating(l *line, pos int, o *opening) bool {
	isLiteral, ok := h.readOpener(l, pos, o)
	return ok && !isLiteral
}

func (h heredoc) readOpener(l *line, pos int, o *opening) (isLiteral, ok bool) {
	start := o.end
	if IsOneOf(l.peek(start), h.flags) {
		start++
	}
	if h.spaced {
		start = skipSpace(l.text, start)
	}
	first := l.peek(start)
	isBare := start == o.end && isNameStart(first)
	if h.upperIfBare && isBare && !IsUpper(first) && (first != '_' || !IsUpper(l.peek(start+1))) {
		return false, false
	}
	label, end := readLabel(l, start)
	if label == "" || l.isInArithmetic(pos) {
		return false, false
	}
	o.end = end
	o.closer = label
	return IsOneOf(first, h.literalQuotes), true
}

// readLabel reads END, END-OF-TEXT, \END or 'any text'. It returns "" if there is no label.
func readLabel(l *line, start int) (label string, end int) {
	switch first := l.peek(start); {
	case IsOneOf(first, "'\"`"):
		inQuotes, _, isClosed := bytes.Cut(l.text[start+1:], []byte{first})
		if !isClosed {
			return "", 0
		}
		return string(inQuotes), start + len(inQuotes) + len(`""`)
	case first == '\\':
		start++
	case !isNameStart(first):
		return "", 0
	}
	end = skipName(l.text, start)
	for l.peek(end) == '-' && IsUpper(l.peek(end+1)) {
		end = skipName(l.text, end+1)
	}
	return string(l.text[start:end]), end
}

// findLabelEnd returns the offset after the label if the line closes a here-document, and otherwise 0.
func findLabelEnd(text []byte, label string, codeMayFollow bool) int {
	start := skipSpace(text, 0)
	if !hasPrefix(text[start:], label) {
		return 0
	}
	end := start + len(label)
	isAlone := skipSpace(text, end) == len(text)
	if isAlone || codeMayFollow && !isASCIIWord(text[end]) {
		return end
	}
	return 0
}
