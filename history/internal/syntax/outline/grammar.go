package outline

import (
	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Grammar is the configuration of one language. Only the Extractor and the Splitter are required.
type Grammar struct {
	extract.Extractor
	// Splitter selects the text to parse.
	Splitter Splitter
	// Rewrite, if set, overwrites unsupported syntax in text, a copy of the file's text. Only SplitRules apply it.
	Rewrite func(t *lex.Tokens, text []byte)
	// SummarizeTokens, if set, adds information that is in no tree, such as C's #include, to a summary.
	SummarizeTokens func(t *lex.Tokens, s *summary.Summary)

	// Language properties exposed to callers.

	// Family, if set, is the name of a language that shares definitions with this one.
	Family string
	// CanParseInChunks is set if brackets delimit all enclosing constructs. They do not where indentation or keywords
	// delimit blocks, or where a statement such as C#'s "namespace A;" contains the rest of the file.
	CanParseInChunks bool
	// HasSpuriousErrors is set if the parser often reports syntax errors in valid code.
	HasSpuriousErrors bool
	// AllowsUnmatchedBrackets is set if valid code may contain an unmatched bracket.
	AllowsUnmatchedBrackets bool
}

// Splitter divides a file into excerpts. This package has two: SplitRules and TokenParser.
type Splitter interface {
	// Run parses the excerpts that q needs, and fills in q.Labels and, if it is set, q.Outline.
	Run(q *Query) error
}

// StatementSplitter is a Splitter whose top-level statements do not affect each other's definitions. So it supports
// Query.ByteRange, and needs no tokens for the bodies that it skips.
type StatementSplitter interface {
	Splitter
	// ListChangedDefinitions outlines two versions of a file, with a Placeholder for each statement that is identical
	// in both. It returns false if it does not apply or on any error, which a full parse then reports for its version.
	ListChangedDefinitions(g *Grammar, files [2]*lex.File) (outlines [2]*Outline, ok bool)
}

// ParsesByStatement reports whether g has a StatementSplitter.
func (g *Grammar) ParsesByStatement() bool {
	_, ok := g.Splitter.(StatementSplitter)
	return ok
}
