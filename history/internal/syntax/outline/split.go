package outline

// Grammars lag behind their languages, and unknown syntax can make a parser misparse the rest of a file. So no file is
// parsed whole. It is split into declarations using only tokens (members and statements count as declarations), and
// each one that the query needs is parsed separately:
//
//	class K {                    "class K { }" is parsed first, and shows that its braces are a class_body.
//	  int a;                     So this is parsed in a scaffold, as "class X{ int a; }".
//	  int f() { return g(); }    And this as "class X{ int f() { } }", whose braces are a block in turn.
//	}
//
// The small trees are cached by their text, and grafted into one tree for the file. The language's rules run on that
// tree, so effects that span declarations, such as Ruby's "private", need no special handling.
//
// A declaration with a syntax error is retried in simpler forms, and finally defined from its keyword. Only a
// declaration without a keyword is unparsed.
//
//	split_nesting.go                      delimiter matching, including in unbalanced files
//	split_declarations.go                 declaration boundaries and blocks
//	split_filter.go                       selection of the declarations that a query needs
//	split_excerpt.go                      generation of the parser input
//	split_read.go, split_graft.go         parsing and grafting
//	split_recovery.go, split_header.go    syntax error recovery

import (
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// SplitRules configures how the files of one language are split.
type SplitRules struct {
	// Declaration boundaries.

	// NeedsSemicolons is set if a newline does not end a statement.
	NeedsSemicolons bool
	// HasBareSemicolons is set if a semicolon outside brackets need not end a statement, as in Go's "for a; b; c".
	HasBareSemicolons bool
	// ContinuationWords, such as "else", continue the preceding declaration.
	ContinuationWords WordSet
	// NonFinalWords cannot end a declaration.
	NonFinalWords WordSet
	// PrefixWords, like the grammar's modifiers, may appear on a line before their declaration.
	PrefixWords WordSet

	// Nesting other than brackets.

	// MatchKeyword, if set, updates m for a word or colon at token i that opens or closes a block.
	MatchKeyword func(m *Matcher, i int)
	// FindBlock, if set, overrides the default that a pair of braces is a block.
	FindBlock func(n *Nesting, opener int) (inside lex.TokenRange, ok bool)
	// IsShell is set if brackets need not match and "<<" is a redirection.
	IsShell          bool
	HasHereDocuments bool
	// HasInlineHTML is set if the text outside <?php ?> is lexed as literals.
	HasInlineHTML bool

	// Parser input.

	// Placeholder, if set, is the statement that replaces an elided block's content, where blocks cannot be empty.
	Placeholder string
	// NeedsNewlineBeforeBrace is set if the parser requires a newline after the last statement of a block.
	NeedsNewlineBeforeBrace bool
	// RootType is the type of a file's root node.
	RootType string
	// File and Body are the scaffolds for the top level and for a block of unknown type.
	File, Body *Scaffold
	// Scaffolds maps each node type whose block can be parsed separately to its scaffold.
	Scaffolds map[string]*Scaffold
	// ScaffoldsByKind is the fallback by the kind of the declaration's keyword, used when the tree is inconclusive.
	ScaffoldsByKind map[summary.Kind]*Scaffold
	// CodeOnlyTypes lists other node types whose braces contain nothing that an outline needs.
	CodeOnlyTypes WordSet
	// FindInlineItems, if set, returns a declaration's bracket whose content belongs to the enclosing block.
	FindInlineItems func(r HeaderParser) (opener int, ok bool)

	// Declarations that a query needs in addition to those it selects.

	// LabelDirectives are the first words of declarations that affect labels, such as "namespace". OutlineDirectives
	// are those that affect only definitions, such as "private".
	LabelDirectives, OutlineDirectives WordSet
	// FileDirectives are words that affect definitions from anywhere in the file, such as "__all__".
	FileDirectives []string
	// NonLocalWords, such as "alias", can make any definition of a file depend on any other.
	NonLocalWords []string
	// FindRequiredOffsets, if set, returns the offsets inside functions that have effects outside their statement.
	FindRequiredOffsets func(t *lex.Tokens, forOutline bool) []int

	// Token-based recovery from syntax errors.

	// Keywords maps each keyword to the kind that it defines.
	Keywords map[string]summary.Kind
	// TypePrecedesName is set if declarations have the form "int a" rather than "a: int".
	TypePrecedesName bool
	// StatementWords are the first words of statements that define nothing, such as "import".
	StatementWords WordSet
	// IsCall, if set, recognizes calls without parentheses.
	IsCall func(t *lex.Tokens, word int) bool
}

// Scaffold is the scaffolding in which the declarations of one type of block can be parsed.
type Scaffold struct {
	Prefix, Suffix string
	// SelectOverride, if set, returns a more specific scaffold for declaration, or nil.
	SelectOverride func(t *lex.Tokens, declaration, block lex.TokenRange) *Scaffold
	// IsCommaSeparated is set if commas separate the declarations.
	IsCommaSeparated bool
	// HasMembers is set if each declaration is parsed separately, because file versions share most of them. Otherwise
	// the declarations are first parsed together.
	HasMembers bool
	// GuessHeader, if set, finds the header of a declaration that has no keyword.
	GuessHeader func(r HeaderParser) TokenHeader
}

// listTypes are the node types that only group the statements of a block.
var listTypes = []string{"body_statement", "statement_list", "statements", "enum_body_declarations"}

// WordSet is a set of keywords or node types.
type WordSet map[string]bool

// NewWordSet returns the set of the space-separated words in list.
func NewWordSet(list string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// ContainsToken reports whether token i is a word in s.
func (s WordSet) ContainsToken(t *lex.Tokens, i int) bool {
	return t.Kind(i) == lex.Word && s[string(t.Text(i))]
}

// ParseKeywordKinds parses a list such as "fn:function struct", in which a bare keyword is its own kind.
func ParseKeywordKinds(list string) map[string]summary.Kind {
	kinds := map[string]summary.Kind{}
	for entry := range strings.FieldsSeq(list) {
		keyword, kind, hasKind := strings.Cut(entry, ":")
		if !hasKind {
			kind = keyword
		}
		kinds[keyword] = summary.Kind(kind)
	}
	return kinds
}

// NewClassScaffold returns the scaffold of a class whose members may have no keyword.
func NewClassScaffold(prefix string) *Scaffold {
	return &Scaffold{Prefix: prefix, Suffix: "}", HasMembers: true, GuessHeader: HeaderParser.ParseMember}
}

// NewScaffold returns the scaffold that puts declarations between prefix and suffix.
func NewScaffold(prefix, suffix string) *Scaffold { return &Scaffold{Prefix: prefix, Suffix: suffix} }

// NewEnumScaffold returns the scaffold of a comma-separated list of enumerators.
func NewEnumScaffold(prefix string) *Scaffold {
	return &Scaffold{Prefix: prefix, Suffix: "}", IsCommaSeparated: true,
		GuessHeader: NewFirstWordParser(summary.KindEnumerator)}
}

// NewEnumClassScaffold returns the scaffold of an enum with members, whose first declaration lists its constants.
func NewEnumClassScaffold(constants string, members *Scaffold) *Scaffold {
	first := NewScaffold(constants, "}")
	f := *members
	f.SelectOverride = func(_ *lex.Tokens, declaration, block lex.TokenRange) *Scaffold {
		if declaration.From == block.From {
			return first
		}
		return nil
	}
	return &f
}
