package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// isDeprecationModifier reports whether an annotation, attribute or decorator deprecates its definition.
func isDeprecationModifier(modifier string) bool {
	modifier = strings.ToLower(modifier)
	// A modifier such as "#[allow(deprecated)]" only suppresses a warning about another definition.
	for _, suppression := range []string{"suppress", "allow(", "expect("} {
		if strings.Contains(modifier, suppression) {
			return false
		}
	}
	beforeAnyString, _, _ := strings.Cut(modifier, `"`)
	return strings.Contains(beforeAnyString, "deprecate") || strings.Contains(beforeAnyString, "obsolete")
}

// hasDeprecationNote reports whether a definition's leading comment or docstring marks it as deprecated.
func hasDeprecationNote(comment []byte, parts DefinitionParts) bool {
	for _, note := range []string{"// Deprecated:", "# Deprecated:", "@deprecated", `\deprecated`} {
		if bytes.Contains(comment, []byte(note)) {
			return true
		}
	}
	return !parts.Body.IsEmpty() && isDeprecatingDocstring(parts.Tokens, parts.Body.From)
}

// findLeadingComment returns the text between token and the end of the previous token's line.
func findLeadingComment(t *lex.Tokens, token int) []byte {
	end := t.Start(token)
	start := 0
	if token > 0 {
		start = min(end, lex.FindLineEnd(t.File.Text, t.End(token-1)-1))
	}
	above := t.File.Text[start:end]

	// An empty line detaches what is above it, unless that line is inside a /* comment */.
	emptyLine := bytes.LastIndex(above, []byte("\n\n"))
	if emptyLine < 0 {
		emptyLine = bytes.LastIndex(above, []byte("\n\r\n"))
	}
	attached := above[emptyLine+1:]
	if bytes.Contains(attached, []byte("*/")) {
		return above
	}
	return attached
}

func isDeprecatingDocstring(t *lex.Tokens, token int) bool {
	if t.Kind(token) != lex.Literal {
		return false
	}
	// The directive must apply to the whole docstring. One for a parameter is indented further.
	start := t.Start(token)
	indent := t.File.Text[lex.FindLineStart(t.File.Text, start):start]
	return bytes.Contains(t.Text(token), slices.Concat([]byte("\n"), indent, []byte(".. deprecated::")))
}
