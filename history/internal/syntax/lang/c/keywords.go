package c

import (
	"bytes"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// wordClass is the syntactic role of a C or C++ word in a declaration.
type wordClass uint8

const (
	nameWord      wordClass = iota // no keyword
	primitiveWord                  // "int"
	qualifierWord                  // "const", which may follow a type
	specifierWord                  // "static", which starts a declaration
	taggedWord                     // "struct"
	otherToken                     // any other keyword, a number, or no word at all
)

var cKeywords = sync.OnceValue(func() map[string]wordClass {
	lists := map[wordClass]string{
		primitiveWord: `void char short int long float double signed unsigned bool _Bool _Complex auto wchar_t
			__int64 __int128 _Imaginary`,
		qualifierWord: `const volatile restrict __restrict __restrict__ typename _Atomic`,
		specifierWord: `static extern inline __inline __inline__ virtual explicit friend constexpr consteval
			constinit mutable register typedef thread_local _Thread_local _Noreturn`,
		taggedWord: `struct class union enum`,
		otherToken: `if else for while do switch case default return goto break continue sizeof alignof typeof
			__typeof__ decltype new delete throw try catch operator template namespace using noexcept override
			final static_assert _Static_assert requires co_return co_await co_yield and or not xor
			typeof_unqual __typeof _BitInt _Generic _Alignof`,
	}
	classes := map[string]wordClass{}
	for class, words := range lists {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	return classes
})

func isCKeyword(word []byte) bool { return cKeywords()[string(word)] != nameWord }

// isMacroLike reports whether word follows macro naming conventions: "EXPORT", "PyAPI_FUNC", "__user", "_In_".
func isMacroLike(word []byte) bool {
	const minUpperCount = 2 // "T" is more often a type
	if len(word) < minUpperCount || lex.IsDigit(word[0]) {
		return false
	}
	if isReserved(word) {
		return true
	}
	upperCount := 0
	for _, b := range trimProjectPrefix(word) {
		switch {
		case lex.IsUpper(b):
			upperCount++
		case b != '_' && !lex.IsDigit(b):
			return false
		}
	}
	return upperCount >= minUpperCount
}

// isReserved reports whether word is reserved for the implementation, such as "__user" or "_In_".
func isReserved(word []byte) bool {
	if bytes.HasPrefix(word, []byte("__")) {
		return true
	}
	return len(word) > len("_X") && word[0] == '_' && lex.IsUpper(word[1])
}

// trimProjectPrefix removes the "Py" of "PyAPI_FUNC", if the remainder is long enough to be a macro name.
func trimProjectPrefix(word []byte) []byte {
	const prefixLength, minRestLength = 2, 6
	if len(word) < prefixLength+minRestLength || !lex.IsUpper(word[0]) {
		return word
	}
	if rest := word[prefixLength:]; bytes.IndexByte(rest, '_') > 0 {
		return rest
	}
	return word
}

// isAttributeLike reports whether the macro name word suggests that it expands to an attribute.
func isAttributeLike(word []byte) bool {
	if bytes.HasPrefix(word, []byte("__")) {
		return true
	}
	lower := bytes.ToLower(word)
	return bytes.Contains(lower, []byte("deprecate")) || bytes.Contains(lower, []byte("attr"))
}

// isBracketingMacro reports whether word is a macro such as "QT_BEGIN_NAMESPACE" or "__END_DECLS", which encloses
// declarations and belongs to none.
func isBracketingMacro(word []byte) bool {
	if !isMacroLike(word) {
		return false
	}
	for part := range bytes.SplitSeq(word, []byte("_")) {
		if string(part) == "BEGIN" || string(part) == "END" {
			return true
		}
	}
	return false
}
