package extract

// Overloads differ in their parameter types. An outline keeps no tree for those, so they are read from the header's
// tokens. Both of these give "String[]" and "int":
//
//	f(final String[] names, @Min(0) int count)
//	f(names: String[], count: int = 0)

import (
	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// hashParameterTypes computes Definition.ParameterTypesHash.
func hashParameterTypes(g *Extractor, parts DefinitionParts, kind summary.Kind) uint64 {
	if !kind.IsFunction() {
		return 0
	}
	t, end := parts.Tokens, parts.findHeaderEnd()
	open := parts.QualifiedName.To
	for open < end && t.Kind(open) != '(' {
		open = t.SkipBrackets(open)
	}
	if open >= end {
		return 0
	}
	hash := xxhash.New()
	for _, parameter := range splitParameters(t, lex.TokenRange{From: open + 1, To: t.GetMatch(open)}) {
		for _, i := range findParameterType(g, t, parameter) {
			_, _ = hash.Write(t.Text(i)) // it never fails
		}
		_, _ = hash.WriteString(",")
	}
	return hash.Sum64()
}

// splitParameters splits list at its top-level commas, ignoring those in type arguments such as "Map<K, V>".
func splitParameters(t *lex.Tokens, list lex.TokenRange) (parameters []lex.TokenRange) {
	start, openAngles := list.From, 0
	for i := list.From; i < list.To; i = t.SkipBrackets(i) {
		switch shape := t.Kind(i); {
		case shape == '<':
			openAngles++
		case shape == '>' && openAngles > 0:
			openAngles--
		case shape == ',' && openAngles == 0:
			parameters = append(parameters, lex.TokenRange{From: start, To: i})
			start = i + 1
		}
	}
	if start < list.To {
		parameters = append(parameters, lex.TokenRange{From: start, To: list.To})
	}
	return parameters
}

// findParameterType returns the tokens of parameter without its annotations, modifiers, name and default value.
func findParameterType(g *Extractor, t *lex.Tokens, parameter lex.TokenRange) (indexes []int) {
	followsName := false
	for i := parameter.From; i < parameter.To && t.Kind(i) != '='; i++ {
		switch {
		case t.Kind(i) == '@':
			i++
			if t.Kind(i+1) == '(' {
				i = t.SkipBrackets(i+1) - 1
			}
		case t.Kind(i) == ':' && t.Kind(i-1) != ':' && t.Kind(i+1) != ':' && !followsName:
			followsName = true
			indexes = nil
		case !t.Is(i, g.Modifiers...):
			indexes = append(indexes, i)
		}
	}
	last := len(indexes) - 1
	endsInName := !followsName && last > 0 && t.Kind(indexes[last]) == lex.Word && t.Kind(indexes[last-1]) != ':'
	if endsInName {
		return indexes[:last]
	}
	return indexes
}
