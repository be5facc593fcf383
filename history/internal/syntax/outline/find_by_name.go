package outline

// Definition history looks up one name in every version of a file. A definition contains its name, so only the
// declarations that mention the name are parsed, plus the few that affect others, such as "private" or "export { f }".
// Facts are cached by text, so a version that changed none of them needs no parse.

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// FindDefinitions returns the outline of file restricted to name, including local definitions if withLocals is set.
func (g *Grammar) FindDefinitions(file *lex.File, name string, withLocals bool) (*Outline, error) {
	runQuery := func(q *Query) (*Outline, error) {
		found, err := q.BuildOutline()
		found.Definitions = slices.DeleteFunc(found.Definitions, func(d summary.Definition) bool {
			return d.Name != name
		})
		return found, err
	}
	q := g.newNameQuery(file, name, withLocals)
	if q.nameFilter == nil || !g.ParsesByStatement() {
		return runQuery(q)
	}
	// In C, most bodies need not be tokenized. The selection is a heuristic, so it is verified afterward.
	sparse := sync.OnceValue(func() *lex.Tokens {
		return q.File.TokenizeSparse(addFollowingBraces(q.nameFilter.mentions, q.File.Text))
	})
	q.Tokens = sparse
	found, err := runQuery(q)
	isTruncated := func(d summary.Definition) bool { return isMissingTokens(sparse(), d) }
	if err == nil && !slices.ContainsFunc(found.Definitions, isTruncated) {
		return found, nil
	}
	return runQuery(g.newNameQuery(file, name, withLocals))
}

// addFollowingBraces returns the sorted offsets plus the offset after each opening brace between one of them and the
// next line that starts with a closing brace. The result is sorted.
func addFollowingBraces(offsets []int, text []byte) (all []int) {
	end := 0
	for _, offset := range offsets {
		all = append(all, offset)
		if offset < end {
			continue
		}
		rest, _, _ := bytes.Cut(text[offset:], []byte("\n}"))
		end = offset + len(rest)
		for n, b := range rest {
			if b == '{' {
				all = append(all, offset+n+1)
			}
		}
	}
	slices.Sort(all)
	return all
}

// isMissingTokens reports whether d contains braces whose content was not tokenized.
func isMissingTokens(t *lex.Tokens, d summary.Definition) bool {
	for i := t.FindIndex(d.Start); i+1 < len(t.List) && t.Start(i) < d.End; i++ {
		hasNoToken := t.Kind(i) == '{' && t.Kind(i+1) == '}'
		if hasNoToken && len(bytes.TrimSpace(t.File.Text[t.End(i):t.Start(i+1)])) > 0 {
			return true
		}
	}
	return false
}

// nameFilter restricts a query to the definitions of one name.
type nameFilter struct {
	// mentions are the sorted offsets of the name's longest word and of the language's FileDirectives.
	mentions []int
}

// MayAffectName reports whether the text in [start, end) may affect a name that the query selects.
func (q *Query) MayAffectName(start, end int) bool {
	return q.nameFilter == nil || hasOffset(q.nameFilter.mentions, start, end)
}

func (g *Grammar) newNameQuery(file *lex.File, name string, withLocals bool) *Query {
	text := file.Program().Text
	word := findLongestWord(name)
	mentions := findMentions(word, text)
	var targets []int
	if withLocals {
		targets = slices.Clone(mentions)
	}
	q := g.NewQuery(file, targets)
	if word == "" { // as in Ruby's "def <=>"
		return q
	}
	if rules, ok := g.Splitter.(*SplitRules); ok {
		isInText := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		if slices.ContainsFunc(rules.NonLocalWords, isInText) {
			return q
		}
		for _, directive := range rules.FileDirectives {
			mentions = append(mentions, findMentions(directive, text)...)
		}
		slices.Sort(mentions)
	}
	q.nameFilter = &nameFilter{mentions: mentions}
	return q
}

// isASCIIWordByte excludes non-ASCII bytes, because a Latin-1 file encodes them differently from a UTF-8 name.
func isASCIIWordByte(b byte) bool { return b <= '~' && isWordByte(b) }

// findLongestWord returns the longest word of name, for multi-token names such as "valid?" and "operator ==".
func findLongestWord(name string) (longest string) {
	isSeparator := func(r rune) bool { return r > '~' || !isWordByte(byte(r)) }
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// findMentions returns the offsets of word in text, including in comments and strings.
func findMentions(word string, text []byte) (offsets []int) {
	isPartOfWord := func(offset int) bool { return 0 <= offset && offset < len(text) && isASCIIWordByte(text[offset]) }
	for offset := 0; word != ""; offset += len(word) {
		found := bytes.Index(text[offset:], []byte(word))
		if found < 0 {
			break
		}
		offset += found
		if !isPartOfWord(offset-1) && !isPartOfWord(offset+len(word)) {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
