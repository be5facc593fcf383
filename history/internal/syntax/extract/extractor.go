// Package extract is the API that the rules of a language are written against. It turns the syntax tree of one excerpt
// into facts, and a definition's tokens into its header and hashes. Package outline selects the excerpts.
//
// A rule visits a node, and records facts through a Reader: a mark is the role and kind of one word, a region is a
// range with its own Context, and a raw definition is the part of a definition that comes from the tree. A summary rule
// records what only a summary needs. Facts use positions in the excerpt, so they can be cached by its text. Scaffolding
// is generated text around the file's text in an excerpt. A header is the part of a definition before its body.
package extract

import (
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Input is everything that an excerpt's facts depend on. It is both the cache key and the only input of a parse,
// so the facts cannot depend on anything missing from the key.
type Input struct {
	Extractor *Extractor
	Text      string
	// ContentStart is the end of the leading scaffolding. "struct Foo{};" defines Foo if it all comes from the file,
	// and nothing if it is only the scaffolding around a member.
	ContentStart int32
	// ForSummary enables the SummaryRules.
	ForSummary bool
	// KeepsTree sets Facts.Root, for grafting.
	KeepsTree bool
}

// ParseFacts parses s and runs its rules on the tree.
func (s Input) ParseFacts(b *treesitter.Budget) (*Facts, error) {
	t, err := s.Extractor.Parse(s.Text, b)
	if err != nil {
		return nil, err
	}
	f := RunRules(s, &t.Nodes[0])
	f.HasError = t.HasError
	if s.KeepsTree {
		f.Root = &t.Nodes[0]
		f.NodeCount = len(t.Nodes)
	}
	return f, nil
}

// Extractor configures how the trees and headers of one language are read. IsPublic is required, and so are Parser and
// Rules unless the language is parsed from its tokens.
type Extractor struct {
	Parser *treesitter.Parser
	// RetryParser, if set, reparses an excerpt in which Parser found a syntax error.
	RetryParser *treesitter.Parser
	// Simplify, if set, returns the substitutions to apply before RetryParser runs (simplify.go).
	Simplify func(text string) []Substitution

	// Fact extraction.

	// Rules maps each relevant node type to its rule.
	Rules map[string]Rule
	// Finalize, if set, runs after all rules, for effects of later statements such as "export { f }".
	Finalize func(r *Reader)
	// SummaryRules extract what only a Summary needs. Each runs after the node's entry in Rules.
	SummaryRules map[string]Rule
	// NonBindingTypes and NonBindingFields are the parts of a pattern that bind no name, such as a default value.
	NonBindingTypes, NonBindingFields []string
	// Wrappers are node types that belong to the definition they contain, such as a decorated definition.
	Wrappers []string

	// Header parsing.

	// Modifiers are the keywords that count toward Definition.ModifierHashes instead of SignatureHashes.
	Modifiers []string
	// ModifiersWithArgument are the modifiers that accept a parenthesized argument, as in "pub(crate)".
	ModifiersWithArgument []string
	// ModifiersPrecedeName excludes modifiers that follow the name, as in "class K private constructor()".
	ModifiersPrecedeName bool
	// HasOptionalParentheses gives "def f(a)" and "def f a" the same signature hashes.
	HasOptionalParentheses bool
	// FindAttributeEnd, if set, returns the index after the attribute at token i of header, or i if there is none.
	// "@name(...)" is handled without it, as an annotation in every language.
	FindAttributeEnd func(header DefinitionParts, i int) int
	// FindAttributesStart, if set, moves a definition's first token back over attributes that its node excludes.
	FindAttributesStart func(t *lex.Tokens, first int) int
	// IsPublic reports whether d, which has modifiers, is part of the API.
	IsPublic func(d *summary.Definition, modifiers []string, enclosing Context) bool
}
