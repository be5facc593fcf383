package querylang

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// These limits keep the work for one occurrence independent of the file size.
const (
	// maxQualifierNames is the maximum number of names read before a word. A symbol with a longer qualifier is
	// rejected, so this limit changes no result.
	maxQualifierNames = 32
	// maxQualifierBytes fits that many maximum-length words, each with the longest separator.
	maxQualifierBytes = maxQualifierNames * (lex.MaxWordLength + len("::"))
	// maxTypeArgumentTokens limits the backward search from a > to its <. With longer type arguments, List<...>::size
	// is not recognized as qualified by List.
	maxTypeArgumentTokens = 1024
)

// separatorBytes are the bytes that occur in qualifier separators.
const separatorBytes = `.:->\`

// ReadQualifier returns the names that qualify the word at offset in the source: a and b for the c of a.b::c.
func ReadQualifier(t *lex.Tokens, offset int) (names []string) {
	word := t.FindIndex(offset)
	isCode := t.Kind(word) == lex.Word && int(t.List[word].Start) == offset
	if !isCode {
		return readTextQualifier(t.File.Text[:offset])
	}
	for len(names) < maxQualifierNames {
		if t.Kind(word-1) == '$' { // as in PHP's self::$count
			word--
		}
		separator := countSeparatorTokens(t, word)
		if separator == 0 {
			break
		}
		word = skipTypeArguments(t, word-separator-1)
		if t.Kind(word) != lex.Word {
			break
		}
		names = append(names, string(lex.ToUTF8(t.Text(word))))
	}
	slices.Reverse(names)
	return names
}

// countSeparatorTokens returns the number of tokens in the separator before word, or 0 if there is none. Each
// punctuation character is a separate token.
func countSeparatorTokens(t *lex.Tokens, word int) int {
	first, last := t.Kind(word-2), t.Kind(word-1)
	switch string([]byte{first, last}) {
	case "::", "->", "?.", "!.", "&.":
		return 2
	}
	if last == '.' || last == '\\' {
		return 1
	}
	return 0
}

// skipTypeArguments returns the index of List if end is the > of List<T> or List::<T>, and otherwise end.
func skipTypeArguments(t *lex.Tokens, end int) int {
	if t.Kind(end) != '>' {
		return end
	}
	depth := 0
	for index := end; index >= 0 && index > end-maxTypeArgumentTokens; index-- {
		switch t.Kind(index) {
		case '>':
			depth++
		case '<':
			depth--
		}
		if depth > 0 {
			continue
		}
		name := index - 1
		for t.Kind(name) == ':' {
			name--
		}
		return name
	}
	return end
}

// readTextQualifier returns the qualifier at the end of before, which ends in a comment, a string or prose.
func readTextQualifier(before []byte) []string {
	text := string(lex.ToUTF8(sliceQualifier(before)))
	qualifier := text[len(strings.TrimRightFunc(text, isQualifierRune)):]
	names := separators.Split(qualifier, -1)
	if endsInSeparator := names[len(names)-1] == ""; !endsInSeparator {
		return nil
	}
	return names[:len(names)-1]
}

// sliceQualifier returns a suffix of text that contains the relevant qualifier, to avoid decoding the rest.
func sliceQualifier(text []byte) []byte {
	const maxSeparatorBytes = (maxQualifierNames + 1) * len("::") // including the separator before the first name
	start, separatorCount := len(text), 0
	for start > max(0, len(text)-maxQualifierBytes) && separatorCount < maxSeparatorBytes {
		b := text[start-1]
		if b < utf8.RuneSelf && !isQualifierRune(rune(b)) {
			break
		}
		if strings.IndexByte(separatorBytes, b) >= 0 {
			separatorCount++
		}
		start--
	}
	return text[start:]
}

func isQualifierRune(r rune) bool { return isNameRune(r) || strings.ContainsRune(separatorBytes, r) }
