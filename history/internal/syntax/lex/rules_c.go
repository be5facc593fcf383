package lex

import "bytes"

// C and the languages that use its preprocessor.

func newCRules() []*region {
	widths := []string{"l", "u", "u8", ""}
	return listRules(
		slashComment.withContinuation(),
		starComment,
		newRawString(`"`, ")").withPrefixes("r", "lr", "ur", "u8r").withReader(readCppRaw),
		doubleQuoted.withPrefixes(widths...),
		character.withPrefixes(widths...).withReader(readCCharacter),
		newHeaderName(),
	)
}

// newAssemblyRules returns rules that cover many assemblers. Only a # or @ between spaces starts a comment, so "#4" and
// "#include" are code.
func newAssemblyRules() []*region {
	return listRules(
		slashComment, starComment,
		newLineComment(";").withGuard(followsSpace),
		hashComment.withGuard(isBetweenSpaces),
		newLineComment("##"),
		newLineComment("@").withGuard(isBetweenSpaces),
		doubleQuoted, character, newHeaderName(),
	)
}

// newHeaderName returns the region for the <stdio.h> of "#include <stdio.h>".
func newHeaderName() *region { return newRawString("<", ">").withLineEnd().withGuard(followsInclude) }

func followsInclude(l *line, pos int) bool {
	end := skipSpaceBackward(l.text, pos)
	word := getPrecedingWord(l.text, end)
	switch string(word) {
	case "include", "include_next", "embed":
		return l.peekPrecedingNonSpace(end-len(word)) == '#'
	case "import": // C++20's has no #, and may follow "export"
		start := skipSpaceBackward(l.text, end-len(word))
		return IsOneOf(l.peek(start-1), "#\n") || string(getPrecedingWord(l.text, start)) == "export"
	}
	return false
}

// maxMulticharacter is the length of the longest constant like 'RIFF', with room for four escapes.
// Two quotes that are further apart are apostrophes, as in the text of an #error.
const maxMulticharacter = 18

// readCCharacter accepts 'x', '\x41' and 'RIFF', and rejects the digit separator in 1'000.
func readCCharacter(l *line, pos int, o *opening) bool {
	if hasWidth := o.start < pos; !hasWidth && isASCIIWord(l.peek(pos-1)) {
		word := string(getPrecedingWord(l.text, pos))
		if word != "case" && word != "return" {
			return false
		}
	}
	start := pos + 1
	for end := start; end < len(l.text) && end-start <= maxMulticharacter; end++ {
		switch l.text[end] {
		case '\\':
			end++
		case '\'':
			o.end = end + 1
			return true
		}
	}
	return l.peek(start) == '\\' && readEscapedCharacter(l, pos, o)
}

// maxRawDelimiter is the C++ standard's limit.
const maxRawDelimiter = 16

// readCppRaw reads the delimiter x( of R"x( ... )x".
func readCppRaw(l *line, pos int, o *opening) bool {
	if l.peek(pos-1) != 'R' { // a prefix matches in any case, but r" is no raw string
		return false
	}
	rest := l.text[o.end:min(len(l.text), o.end+maxRawDelimiter+1)]
	length := bytes.IndexAny(rest, "() \\\t\n")
	if length < 0 || rest[length] != '(' {
		return false
	}
	o.end += length + 1
	o.closer = ")" + string(rest[:length]) + `"`
	return true
}
