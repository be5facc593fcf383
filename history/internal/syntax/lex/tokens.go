package lex

import (
	"sort"
	"sync"
)

// Token kinds. The kind of any other token is its punctuation byte.
const (
	Word    = 'w'
	Literal = '"'
)

// Flag marks a token.
type Flag uint8

// The flags of a token.
const (
	StartsLine  Flag = 1 << iota // first on its line, unless a backslash continues the one before
	InDirective                  // part of a preprocessor line
	Shadowed                     // in an inactive #if branch, which is mutually exclusive with a sibling
)

// Token is a word, a string, or one byte of punctuation. Comments are not tokens.
type Token struct {
	Start, End int32
	// Link is the index of the matching bracket for a bracket, and of the enclosing bracket for any other token. It is
	// -1 if there is none.
	Link  int32
	Kind  byte
	Flags Flag
}

// IsOpener reports whether the token is an opening bracket.
func (t Token) IsOpener() bool { return t.Kind == '(' || t.Kind == '{' || t.Kind == '[' }

// IsCloser reports whether the token is a closing bracket.
func (t Token) IsCloser() bool { return t.Kind == ')' || t.Kind == '}' || t.Kind == ']' }

// StartsLine reports whether the token has the flag StartsLine.
func (t Token) StartsLine() bool { return t.Flags&StartsLine != 0 }

// IsInDirective reports whether the token has the flag InDirective.
func (t Token) IsInDirective() bool { return t.Flags&InDirective != 0 }

// IsShadowed reports whether the token has the flag Shadowed.
func (t Token) IsShadowed() bool { return t.Flags&Shadowed != 0 }

// TokenRange is the half-open range of token indexes [From, To).
type TokenRange struct {
	From, To int
}

// Contains reports whether token i is in r.
func (r TokenRange) Contains(i int) bool { return r.From <= i && i < r.To }

// IsEmpty reports whether r contains no token.
func (r TokenRange) IsEmpty() bool { return r.To <= r.From }

// Tokens is a file's tokens, with brackets matched. It is safe for concurrent use.
type Tokens struct {
	File *File
	List []Token

	directives []directive
	lastHashed statementCache

	enclosingOnce sync.Once
	enclosing     []int32 // the result of FindEnclosing for each token, built only when needed

	literalsOnce sync.Once
	literals     []literalMap // one for each of the file's restarts
	blocksOnce   sync.Once
	blockEnds    map[int]int // the number of Python blocks that end before each token
}

// Kind returns the kind of token i, or 0 if i is out of range.
func (t *Tokens) Kind(i int) byte {
	if i < 0 || i >= len(t.List) {
		return 0
	}
	return t.List[i].Kind
}

// HasKind reports whether the kind of token i occurs in kinds.
func (t *Tokens) HasKind(i int, kinds string) bool { return IsOneOf(t.Kind(i), kinds) }

// Start returns the start offset of token i, or the file size if i is past the last token.
func (t *Tokens) Start(i int) int {
	if i >= len(t.List) {
		return len(t.File.Text)
	}
	return int(t.List[i].Start)
}

// End returns the end offset of token i.
func (t *Tokens) End(i int) int { return int(t.List[i].End) }

// Text returns the bytes of token i, or nil if i is out of range.
func (t *Tokens) Text(i int) []byte {
	if i < 0 || i >= len(t.List) {
		return nil
	}
	return t.File.Text[t.List[i].Start:t.List[i].End]
}

// Is reports whether token i is one of the words.
func (t *Tokens) Is(i int, words ...string) bool {
	text := t.Text(i)
	for _, word := range words {
		if string(text) == word {
			return true
		}
	}
	return false
}

// StartsLine reports whether token i, which exists, is the first on its line.
func (t *Tokens) StartsLine(i int) bool { return t.List[i].StartsLine() }

// GetMatch returns the index of the bracket that matches token i, or -1 if it is unmatched.
func (t *Tokens) GetMatch(i int) int { return int(t.List[i].Link) }

// SkipBrackets returns the index after token i or, if it opens a bracket, after the matching closer.
func (t *Tokens) SkipBrackets(i int) int { return max(i, t.GetMatch(i)) + 1 }

// IsKeyword reports whether token i is a keyword of its language.
func (t *Tokens) IsKeyword(i int) bool { return t.File.Lang.IsKeyword(string(t.Text(i))) }

// IsOnSameLine reports whether token i exists and is on the line of the previous token.
func (t *Tokens) IsOnSameLine(i int) bool { return i < len(t.List) && !t.StartsLine(i) }

// EndsLine reports whether token i is the last on its line.
func (t *Tokens) EndsLine(i int) bool { return !t.IsOnSameLine(i + 1) }

// IsAdjacent reports whether token i directly follows the previous token, with no bytes between them.
func (t *Tokens) IsAdjacent(i int) bool {
	return i > 0 && i < len(t.List) && t.List[i-1].End == t.List[i].Start
}

// FindIndex returns the index of the first token that ends after an offset.
func (t *Tokens) FindIndex(offset int) int {
	return sort.Search(len(t.List), func(i int) bool { return int(t.List[i].End) > offset })
}
