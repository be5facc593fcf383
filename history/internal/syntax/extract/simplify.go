package extract

// A text with a syntax error is parsed again in a simplified form. Flow's
//
//	hook useName(f: string => void) {}
//
// is parsed as
//
//	function useName(f: T) {}
//
// and the nodes are then mapped back to their original positions, so that the type of f covers "string => void". Text
// that parses without errors is never simplified, so a wrong heuristic cannot affect it.

import (
	"sort"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Substitution replaces a range of an excerpt with text of any length.
type Substitution struct {
	Replaced treesitter.Extent
	Text     string
}

// simplifiedText is a text with substitutions applied.
type simplifiedText struct {
	text          string
	substitutions []Substitution
	replacements  []treesitter.Extent // the extent of each substitution in text
}

// applySubstitutions applies substitutions, which must be sorted and disjoint, to text.
func applySubstitutions(text string, substitutions []Substitution) simplifiedText {
	s := simplifiedText{substitutions: substitutions}
	var out strings.Builder
	copiedEnd := int32(0)
	for _, each := range substitutions {
		out.WriteString(text[copiedEnd:each.Replaced.Start])
		start := int32(out.Len())
		out.WriteString(each.Text)
		s.replacements = append(s.replacements, treesitter.Extent{Start: start, End: int32(out.Len())})
		copiedEnd = each.Replaced.End
	}
	s.text = out.String() + text[copiedEnd:]
	return s
}

// mapStart maps a node's start to the original text. A position in a replacement maps to the replaced range's start.
func (s simplifiedText) mapStart(start int32) int32 {
	n := sort.Search(len(s.replacements), func(n int) bool { return s.replacements[n].Start > start }) - 1
	switch {
	case n < 0:
		return start
	case s.replacements[n].Contains(start):
		return s.substitutions[n].Replaced.Start
	}
	return s.substitutions[n].Replaced.End + start - s.replacements[n].End
}

// mapEnd maps a node's end to the original text. A position in a replacement maps to the replaced range's end.
func (s simplifiedText) mapEnd(end int32) int32 {
	n := sort.Search(len(s.replacements), func(n int) bool { return s.replacements[n].Start >= end }) - 1
	if n < 0 {
		return end
	}
	return s.substitutions[n].Replaced.End + max(0, end-s.replacements[n].End)
}

// Parse returns the tree of text, and charges the work to b. After a syntax error it simplifies text and parses it with
// RetryParser, whose tree it returns if that has no error.
func (g *Extractor) Parse(text string, b *treesitter.Budget) (*treesitter.Tree, error) {
	first, err := g.Parser.Parse(text, b)
	if err != nil || !first.HasError || g.RetryParser == nil {
		return first, err
	}
	var substitutions []Substitution
	if g.Simplify != nil {
		substitutions = g.Simplify(text)
	}
	if len(substitutions) == 0 && g.RetryParser == g.Parser {
		return first, nil
	}
	s := applySubstitutions(text, substitutions)
	second, err := g.RetryParser.Parse(s.text, b)
	if err != nil {
		return nil, err
	}
	if second.HasError {
		return first, nil
	}
	for i := range second.Nodes {
		n := &second.Nodes[i]
		n.Start = s.mapStart(n.Start)
		n.End = max(n.Start, s.mapEnd(n.End))
	}
	return second, nil
}

// NewInsertion returns a substitution that inserts text before position.
func NewInsertion(position int, text string) Substitution {
	return Substitution{Replaced: treesitter.Extent{Start: int32(position), End: int32(position)}, Text: text}
}
