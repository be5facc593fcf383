package rust

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// rewriteRust masks syntax that the parser rejects. The masked tokens bind no names.
func rewriteRust(t *lex.Tokens, text []byte) {
	for i := 0; i < len(t.List); i++ {
		switch t.Kind(i) {
		case '#':
			// The grammar accepts attributes before items, but not everywhere, for example on a pattern's field.
			next := skipAttributes(t, i)
			if !startsItem(t, next) {
				extract.BlankTokens(t, text, i, next)
			}
			i = max(i, next-1)
		case lex.Word:
			rewriteWord(t, text, i)
		default:
			extract.BlankTokens(t, text, i, i+countUnsupportedTokens(t, i))
		}
	}
}

// countUnsupportedTokens returns the number of tokens to mask, starting at the punctuation token i.
func countUnsupportedTokens(t *lex.Tokens, i int) int {
	previous, next := t.Kind(i-1), t.Kind(i+1)
	switch t.Kind(i) {
	case '~': // which a macro may take
		return 1
	case '$': // likewise, if it starts no metavariable
		if next != lex.Word && next != '(' {
			return 1
		}
	case '-': // K<-1>
		if lex.IsOneOf(previous, "<,") && next == lex.Word && t.HasKind(i+2, ">,") {
			return 1
		}
	case '.': // K { a, .. } = k;
		if lex.IsOneOf(previous, "{,") && next == '.' && t.Kind(i+2) == '}' {
			return 2
		}
	case '[': // T: [const] Clone
		if previous != '!' && t.Is(i+1, "const") && t.Kind(i+2) == ']' {
			return 3
		}
	}
	return 0
}

func rewriteWord(t *lex.Tokens, text []byte, i int) {
	next := t.Kind(i + 1)
	switch {
	case isUnsupportedQualifier(t, i) || isUnsupportedOperator(t, i):
		extract.BlankTokens(t, text, i, i+1)
	case isUnexpectedName(t, i):
		extract.MaskKeyword(t, text, i)
	case next == '\'' && t.Is(i, "dyn") && t.Kind(i+3) == '+': // dyn 'a + Send
		extract.BlankTokens(t, text, i+1, i+4)
	case next == '!' && t.Is(i, "macro_rules") && !t.IsAdjacent(i+1): // the grammar has "macro_rules!" as one token
		extract.BlankTokens(t, text, i+1, i+2)
		text[t.End(i)] = '!'
	}
}

// isUnexpectedName reports whether token i is used as a name in a position where the grammar rejects it.
func isUnexpectedName(t *lex.Tokens, i int) bool {
	switch t.Kind(i + 1) {
	case '!': // the macro try!, of Rust 2015
		return t.Is(i, "try")
	case '@': // char @ 'a'..='z'
		return t.Is(i, rustPrimitives...)
	case ':': // K { 0: first }
		return t.HasKind(i-1, "{,") && !lex.IsSymbol(t.Text(i))
	}
	return false
}

var rustPrimitives = strings.Fields("bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")

// skipAttributes returns the index after the attributes "#[...]" that start at token i.
func skipAttributes(t *lex.Tokens, i int) int {
	for t.Kind(i) == '#' && t.Kind(i+1) == '[' && t.GetMatch(i+1) > i {
		i = t.SkipBrackets(i + 1)
	}
	return i
}

func startsItem(t *lex.Tokens, i int) bool {
	return t.Is(i, "pub", "use", "extern", "impl", "struct", "enum", "union") || t.Is(i, "unsafe") && t.Is(i+1, "impl")
}

// isUnsupportedQualifier reports whether token i is an item qualifier that the grammar does not support.
func isUnsupportedQualifier(t *lex.Tokens, i int) bool {
	switch string(t.Text(i)) {
	case "safe":
		return t.Is(i+1, "fn", "static")
	case "unsafe":
		return t.Is(i+1, "static")
	case "default":
		isConstant := t.Is(i+1, "const") && t.Kind(i+3) == ':'
		return isConstant || t.Is(i+1, "type", "impl") || t.Is(i+1, "unsafe") && t.Is(i+2, "impl")
	case "auto":
		return t.Is(i+1, "trait")
	case "const":
		return t.Is(i+1, "trait", "impl") || t.Is(i+1, "unsafe") && t.Is(i+2, "trait", "impl")
	}
	return false
}

// isUnsupportedOperator reports whether token i is a pattern, expression or bound prefix that the grammar does not
// support, as in "box a", "become f()", "impl async Fn()" and "impl const Clone".
func isUnsupportedOperator(t *lex.Tokens, i int) bool {
	switch string(t.Text(i)) {
	case "box", "become":
		isRawName := t.Kind(i-1) == '#'
		return !isRawName && t.Kind(i+1) != '!'
	case "async":
		return t.Is(i+1, "Fn", "FnMut", "FnOnce")
	case "const":
		followsGenerics := t.Kind(i-1) == '>' && !t.HasKind(i-2, "=-")
		return t.Kind(i+1) == lex.Word && (followsGenerics || t.Is(i-1, "impl") || t.Kind(i-1) == '~')
	}
	return false
}
