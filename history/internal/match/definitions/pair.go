package definitions

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/syntax/languages"
)

// Pair is an old and a new definition that are considered the same. One of them may be nil.
type Pair struct {
	Old, New *Definition
}

// GetPrimary returns the side under which p is listed: New, or Old for a removal.
func (p Pair) GetPrimary() *Definition { return cmp.Or(p.New, p.Old) }

// MatchesEither reports whether predicate is true for a non-nil side of p.
func (p Pair) MatchesEither(predicate func(*Definition) bool) bool {
	return p.Old != nil && predicate(p.Old) || p.New != nil && predicate(p.New)
}

// ListAspects returns the aspects in which the sides differ.
func (p Pair) ListAspects() []diff.Aspect {
	var before, after *diff.Definition
	if p.Old != nil {
		before = new(extractFeatures(p.Old))
	}
	if p.New != nil {
		after = new(extractFeatures(p.New))
	}
	return diff.ListAspects(before, after)
}

// IsStable reports whether the pair would be made regardless of changes in other files.
//
// A name that stays in its container is paired first. Another file can override that in only one case: when a function
// becomes a wrapper of a new function, which may be in any file.
func (p Pair) IsStable() bool {
	if p.Old == nil || p.New == nil || p.Old.Name != p.New.Name || p.Old.Container != p.New.Container {
		return false
	}
	return !diff.BecameWrapper(new(extractFeatures(p.Old)), new(extractFeatures(p.New)))
}

// WasRewritten reports whether other definitions in the same file could split a stable pair.
func (p Pair) WasRewritten() bool {
	return diff.WasRewritten(new(extractFeatures(p.Old)), new(extractFeatures(p.New)))
}

// ComputeOverlap returns the fraction of the body of d that other contains, from 0 to 1. It is 0 if other is nil.
func (d *Definition) ComputeOverlap(other *Definition) float64 {
	if other == nil {
		return 0
	}
	return diff.ComputeBodyContainment(&diff.Definition{Body: d.BodyHashes}, &diff.Definition{Body: other.BodyHashes})
}

// Calls reports whether the body of d contains the name of other.
func (d *Definition) Calls(other *Definition) bool {
	return slices.Contains(d.BodyHashes, extractFeatures(other).NameToken)
}

// extractFeatures converts d to the input of package diff.
func extractFeatures(d *Definition) diff.Definition {
	return diff.Definition{
		Name:       d.Name,
		Kind:       string(d.Kind),
		Container:  d.Container,
		Path:       d.File.Version.Path,
		Language:   languages.GetFamily(d.File.Source.Lang),
		Prototype:  d.IsPrototype(),
		Public:     d.Public,
		Deprecated: d.Deprecated,
		Signature:  d.SignatureHashes,
		Modifiers:  d.ModifierHashes,
		Body:       d.BodyHashes,
		NameToken:  xxhash.Sum64String(d.Name),

		ParameterTypes: d.ParameterTypesHash,
	}
}

// SumTokenHashes returns an order-independent hash of the tokens of d.
func (d *Definition) SumTokenHashes() uint64 {
	sum := extractFeatures(d).NameToken
	for _, hash := range slices.Concat(d.SignatureHashes, d.ModifierHashes, d.BodyHashes) {
		sum += hash
	}
	return sum
}

// PairDefinitions pairs old and new definitions one to one. Those of a file must be contiguous and in order.
func PairDefinitions(report *diagnostics.Report, before, after []*Definition) []Pair {
	indexPairs, truncations := diff.PairDefinitions(extractAllFeatures(before), extractAllFeatures(after))
	report.AddTruncations(truncations...)
	pairs := make([]Pair, len(indexPairs))
	for n, indexes := range indexPairs {
		pairs[n] = Pair{Old: getDefinition(before, indexes.Old), New: getDefinition(after, indexes.New)}
	}
	return pairs
}

func extractAllFeatures(definitions []*Definition) []diff.Definition {
	features := make([]diff.Definition, len(definitions))
	for n, d := range definitions {
		features[n] = extractFeatures(d)
	}
	return features
}

func getDefinition(all []*Definition, n int) *Definition {
	if n == diff.None {
		return nil
	}
	return all[n]
}
