package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const lineSeparator, paragraphSeparator = '\u2028', '\u2029'

// isControl reports whether r affects the layout of the surrounding text instead of being displayed.
func isControl(r rune) bool {
	switch r {
	case '\t':
		return false
	case lineSeparator, paragraphSeparator:
		return true
	}
	if r > paragraphSeparator {
		return unicode.Is(unicode.Bidi_Control, r) // the embeddings, overrides and isolates
	}
	return unicode.IsControl(r)
}

// Sanitize escapes control characters, bidirectional controls and invalid UTF-8 in text.
func Sanitize(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isInvalid := r == utf8.RuneError && size == 1
		if isControl(r) || isInvalid {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// FormatCount returns n with the singular or plural of noun, such as "1,204 commits".
func FormatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return FormatNumber(n) + " " + noun
}

// FormatNumber returns n with thousands separators.
func FormatNumber(n int) string {
	const groupSize = 3
	digits := strconv.Itoa(n)
	for index := len(digits) - groupSize; index > 0; index -= groupSize {
		digits = digits[:index] + "," + digits[index:]
	}
	return digits
}

// shortHashLength is enough digits to distinguish the commits of all but the largest repositories.
const shortHashLength = 10

// ShortenHash abbreviates a commit hash.
func ShortenHash(hash string) string { return hash[:min(len(hash), shortHashLength)] }

// fitWidth pads text to width characters, or truncates it with an ellipsis.
func fitWidth(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return fmt.Sprintf("%-*s", width, text)
}
