package resolve

// Parsing a file costs many times more than lexing it, so a prefilter on the tokens next to a name selects the files to
// parse. A prefilter over-approximates: it allows false positives but no false negatives.

import (
	"bytes"
	"slices"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// prefilter reports whether the token at index word may be relevant to a lookup.
type prefilter func(t *lex.Tokens, word int) bool

// prefilterFiles returns the paths that are unreadable or have an occurrence of word in code that passes.
func (r *Resolver) prefilterFiles(paths []string, word string, passes prefilter) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		text, err := r.source.ReadFile(path)
		return err == nil && !matchesPrefilter(text.Program(), word, passes)
	})
}

func matchesPrefilter(text *lex.File, word string, passes prefilter) bool {
	if !SupportsLanguage(text.Lang) {
		return false
	}
	for from := 0; ; {
		found := bytes.Index(text.Text[from:], []byte(word))
		if found < 0 || word == "" {
			return !isASCII(word) // it may occur in another encoding
		}
		tokens := text.Tokens()
		if n := tokens.FindIndex(from + found); tokens.Is(n, word) && passes(tokens, n) {
			return true
		}
		from += found + len(word)
	}
}

func isASCII(word string) bool {
	return !slices.ContainsFunc([]byte(word), func(b byte) bool { return b >= 0x80 })
}

// mayBeDefined rejects only the b of "a.b(" and "a.b.c", in languages where those are never definitions.
func mayBeDefined(t *lex.Tokens, word int) bool {
	isSelected := t.Kind(word-1) == '.' && t.Kind(word-2) != '.' && (t.Kind(word+1) == '(' || t.Kind(word+1) == '.')
	return !isSelected || languagesByName[t.File.Lang.Name].traits().definesAfterDots
}

// mayBeDefinedType also rejects the a of "a.b" and "a::b", and the word after "import" or "from".
func mayBeDefinedType(t *lex.Tokens, word int) bool {
	isQualifier := t.Kind(word+1) == '.' || t.Kind(word+1) == ':' && t.Kind(word+2) == ':'
	return mayBeDefined(t, word) && !isQualifier && !t.Is(word-1, "import", "from")
}

// hasAliasClause accepts the a of "a as b".
func hasAliasClause(t *lex.Tokens, word int) bool { return t.Is(word+1, "as") }
