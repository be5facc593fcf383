package diff

import "slices"

// One commit may reassign a name from one function to another:
//
//	old:  parse(s) {A}            new:  parseOld(s) {A}
//	      parseNew(s) {B}               parse(s) {B}
//
// The two functions called parse are unrelated. Such a pair is undone if its bodies are dissimilar, and one of them has
// another name on the other side, in the same file and container. If the new function calls the one that has the old
// body, that is an extracted helper, and the pair is kept.

// maxRewrittenSimilarity is the body similarity above which a function was edited rather than rewritten.
const maxRewrittenSimilarity = 0.5

func wasRewritten(before, after *definition) bool {
	areDistinct := min(len(before.Body), len(after.Body)) >= minDistinctSize
	return before.isFunction() && areDistinct && computeBodySimilarity(before, after) <= maxRewrittenSimilarity
}

// pairReassigned undoes the pairs whose names were reassigned, and pairs their sides by body instead.
func (p *definitionPairing) pairReassigned() {
	rewrittenPairs := map[int]int{} // old index to new index
	successors := map[*definition]*definition{}
	isRewritten := map[*definition]bool{}
	for after, before := range p.matching.oldByNew {
		if before != None && wasRewritten(&p.before[before], &p.after[after]) {
			rewrittenPairs[before] = after
			successors[&p.before[before]] = &p.after[after]
			isRewritten[&p.before[before]] = true
			isRewritten[&p.after[after]] = true
			p.matching.unpair(before, after)
		}
	}
	if len(rewrittenPairs) == 0 {
		return
	}
	keyByLocation := func(d *definition) identity {
		return identity{family: d.family, path: d.Path, container: d.Container}
	}
	for _, g := range p.splitGroup(p.matching.getUnmatched(), keyByLocation) {
		p.pairBest(g, func(before, after *definition, r similarity) float64 {
			isHelper := isRewritten[before] && slices.Contains(successors[before].Body, after.NameToken)
			isAffected := isRewritten[before] || isRewritten[after]
			if !isAffected || isHelper || before.Name == after.Name || r.body < minSuccessorSimilarity {
				return noScore
			}
			return r.body
		})
	}
	for before, after := range rewrittenPairs {
		if p.matching.areUnmatched(before, after) {
			p.matching.pair(before, after)
		}
	}
}
