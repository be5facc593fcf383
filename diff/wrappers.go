package diff

// A function is often renamed, with a wrapper under its old name for existing callers:
//
//	old:  sum(items) {A}
//	new:  sum(items) { return total(items); }     the wrapper, which is added
//	      total(items) {A}                        the delegate, which is sum, renamed
//
// But if total has different parameters, or is private while sum is public, it is only a helper extracted from sum.
// Then sum stays paired with sum, unless it is newly deprecated.

import "slices"

const (
	// forwardingTokens is the maximum size of a wrapper's body, in addition to the size of its signature.
	forwardingTokens = 8
	// warningTokens is the additional size allowed for a deprecated wrapper's warning.
	warningTokens = 16
	// maxWrapperSimilarity is the similarity to its old body above which a function is not a wrapper.
	maxWrapperSimilarity = 0.75
	// minSuccessorSimilarity is the similarity from which a new function is considered to have the old body.
	minSuccessorSimilarity = 0.85
)

// pairWrapped pairs each old function that is matched with a wrapper with the wrapper's delegate instead.
func (p *definitionPairing) pairWrapped() {
	added := map[uint64][]int{} // functions, by the token of their name
	for _, n := range listUnmatched(p.matching.oldByNew) {
		if d := &p.after[n]; d.isFunction() {
			added[d.NameToken] = append(added[d.NameToken], n)
		}
	}
	if len(added) == 0 {
		return
	}
	for wrapper, old := range slices.Clone(p.matching.oldByNew) {
		if old == None || !becameWrapper(&p.before[old], &p.after[wrapper]) {
			continue
		}
		if delegate := p.findDelegate(&p.before[old], &p.after[wrapper], added); delegate != None {
			p.matching.unpair(old, wrapper)
			p.matching.pair(old, delegate)
			p.wrappedByWrapper[wrapper] = old
		}
	}
}

func (d *definition) isFunction() bool { return d.family.kind == functionKind && !d.Prototype }

// becameWrapper reports whether a function lost a distinctive body, and is now only large enough to forward a call.
func becameWrapper(before, after *definition) bool {
	if !before.isFunction() || len(before.Body) < minDistinctSize {
		return false
	}
	maxSize := forwardingTokens + len(after.Signature)
	if after.Deprecated {
		maxSize += warningTokens
	}
	return len(after.Body) <= maxSize && computeBodySimilarity(before, after) <= maxWrapperSimilarity
}

// findDelegate returns the first unmatched function that wrapper references and that has the old body, or None.
func (p *definitionPairing) findDelegate(old, wrapper *definition, added map[uint64][]int) int {
	isNewlyDeprecated := wrapper.Deprecated && !old.Deprecated
	for _, token := range wrapper.Body {
		for _, n := range added[token] {
			delegate := &p.after[n]
			if p.matching.oldByNew[n] != None || delegate.Name == old.Name {
				continue
			}
			isHidden := old.Public && !delegate.Public
			isHelper := isHidden || !slices.Equal(old.Signature, delegate.Signature)
			if isHelper && !isNewlyDeprecated {
				continue
			}
			if computeBodySimilarity(old, delegate) >= minSuccessorSimilarity {
				return n
			}
		}
	}
	return None
}
