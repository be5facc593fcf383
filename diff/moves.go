package diff

import "path"

// The minimum body similarity for two same-name definitions to be paired as a move. The more other properties they
// share, the lower the threshold.
const (
	// minPublicMoveSimilarity is for a public name that was removed from one file and added to one other.
	minPublicMoveSimilarity = 0.3
	// minUniqueMoveSimilarity is for any other name that was removed once and added once, with the same signature.
	minUniqueMoveSimilarity = 0.35
	// minMoveSimilarity is for a distinctive body, regardless of other changes.
	minMoveSimilarity = 0.5
	// minShortMoveSimilarity is for a body that is too short to be distinctive.
	minShortMoveSimilarity = 0.7
)

// Among the acceptable moves, the highest score wins. The signature's weight is 1.
const (
	// moveBodyWeight ranks the body above the signature, which same-name definitions tend to share.
	moveBodyWeight = 2.0
	// moveFileWeight and moveDirectoryWeight prefer the nearer of two about equally similar candidates.
	moveFileWeight      = 0.1
	moveDirectoryWeight = 0.05
)

// pairMoved pairs same-name definitions in different files or containers, the nearest first.
func (p *definitionPairing) pairMoved() {
	keyByFileName := func(d *definition) identity {
		return identity{family: d.family, name: d.Name, container: d.Container, path: path.Base(d.Path)}
	}
	keyByContainer := func(d *definition) identity {
		return identity{family: d.family, name: d.Name, container: d.Container}
	}
	keyByNameOnly := func(d *definition) identity { return identity{family: d.family, name: d.Name} }
	for _, identify := range []func(*definition) identity{keyByFileName, keyByContainer, keyByNameOnly} {
		for _, g := range p.splitGroup(p.matching.getUnmatched(), identify) {
			p.pairBest(g, func(before, after *definition, r similarity) float64 {
				if !isMove(before, after, r, g.isSinglePair()) {
					return noScore
				}
				return scoreMove(before, after, r)
			})
		}
	}
}

// isMove reports whether two same-name definitions may be paired. isOnlyPair means no other candidate exists.
func isMove(before, after *definition, r similarity, isOnlyPair bool) bool {
	isSameContainer := before.Container == after.Container
	isSameSignature := r.signature == 1
	if isSameContainer && (before.Container != "" || path.Base(before.Path) == path.Base(after.Path)) {
		return true // it moved with its class or its file
	}
	areBothPublic := before.Public && after.Public
	if isSameContainer && isOnlyPair && areBothPublic {
		hasSameSignature := isSameSignature && len(before.Signature) > 0
		hasSimilarBody := r.body >= minPublicMoveSimilarity && len(before.Body) > 0
		return hasSameSignature || hasSimilarBody
	}
	if len(before.Body) >= minDistinctSize {
		isOtherwiseSame := isOnlyPair && isSameSignature
		return r.body >= minMoveSimilarity || isOtherwiseSame && r.body >= minUniqueMoveSimilarity
	}
	// Same-name fields and short methods are common. pairDependents handles those that move with their class.
	if !isSameSignature || r.body < minShortMoveSimilarity {
		return false
	}
	if isSameContainer {
		return len(before.Signature)+len(before.Body) > 0
	}
	return isOnlyPair && len(before.Body) > maxTrivialSize && r.body == 1
}

func scoreMove(before, after *definition, r similarity) float64 {
	oldDirectory, _ := path.Split(before.Path)
	newDirectory, _ := path.Split(after.Path)
	score := moveBodyWeight*r.body + r.signature
	score += applyWeight(before.Path == after.Path, moveFileWeight)
	score += applyWeight(oldDirectory == newDirectory, moveDirectoryWeight)
	return score
}
