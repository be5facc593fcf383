package diff

// Two definitions with different names are paired if their bodies are similar enough. The evidence required depends on
// the size of the shorter body:
//
//	size                 in one file                                   in different files
//	short                equal in body, signature and position,        never
//	                     and not trivial or else similar in name
//	from minDistinctSize an equal body, or enough evidence             equal in body and signature
//	from minLongSize     enough evidence                               enough evidence
//
// Evidence is the body similarity, from 0 to 1, plus weighted terms for the name, the signature and the position. Two
// definitions have the same position if they are adjacent to the same paired definition.

// For a short body.
const (
	// minNameIndependentSize is the size from which an equal body in the same position needs no similar name.
	minNameIndependentSize = 8
	// minShortNameSimilarity is the name similarity that a smaller, non-trivial body needs.
	minShortNameSimilarity = 0.5
	// trivialNameThreshold is the name similarity that a trivial body must exceed.
	trivialNameThreshold = 0.7
)

// For a distinctive but not long body, in one file. It needs more evidence, so the other terms weigh more.
const (
	minDistinctEvidence     = 1.15
	distinctNameWeight      = 1.0 / 3
	distinctSignatureWeight = 0.25
	distinctPositionWeight  = 0.1
)

// For a long body in one file.
const (
	minLongEvidence     = 0.9
	longNameWeight      = 0.25
	longSignatureWeight = 0.2
	longPositionWeight  = 0.1
	// minRenameSimilarity is the body similarity below which no other evidence suffices.
	minRenameSimilarity = 0.4
)

// For a long body in another file. There are many more unrelated candidates, so name and signature weigh less.
const (
	minCrossFileEvidence     = 0.9
	crossFileNameWeight      = 0.2
	crossFileSignatureWeight = 0.1
)

// Among the acceptable renames, the highest score wins. The body dominates, and the other terms decide between about
// equally similar bodies.
const (
	renameBodyWeight      = 2.0
	renameSignatureWeight = 0.5
	renameNameWeight      = 0.5
	renameFileWeight      = 0.2
	renamePositionWeight  = 0.2
)

// maxNeighborDistance is the maximum distance, in definitions, at which a paired definition marks a position. Beyond it
// a definition has no neighbor on that side, as at the edge of a file.
const maxNeighborDistance = 8

// pairRenamed pairs the remaining definitions by their bodies.
func (p *definitionPairing) pairRenamed() {
	groups := splitByKey(p.matching.getUnmatched(), p.before, p.after, getRenameKey)
	// Record neighbors before pairing any rename, so that the result does not depend on the order.
	for _, g := range groups {
		p.recordNeighbors(g)
	}
	keyByFile := func(d *definition) identity { return identity{path: d.Path} }
	keyByBody := func(d *definition) identity { return identity{body: hashSequence(d.Body)} }
	for _, g := range groups {
		if g.isTooLarge() {
			// Most renames keep their body or their file. The remainder may be small enough to compare.
			p.recordTruncation(g)
			for _, identify := range []func(*definition) identity{keyByBody, keyByFile} {
				for _, part := range p.splitGroup(g, identify) {
					p.pairBest(part, scoreRename)
				}
				g = p.matching.filterUnmatched(g)
			}
		}
		p.pairBest(g, scoreRename)
	}
}

// getRenameKey separates the definitions that isRename would reject anyway, to avoid comparing them.
func getRenameKey(d *definition) (identity, bool) {
	id := identity{family: d.family}
	if len(d.Body) < minDistinctSize {
		id.path = d.Path
		id.container = d.Container
		id.signature = hashSequence(cloneSorted(d.Signature))
	}
	// A namespace is reopened in many files, and its content in one file does not identify it.
	return id, d.Kind != namespaceKind
}

func scoreRename(before, after *definition, r similarity) float64 {
	isSameFile := before.Path == after.Path
	isSamePosition := isSameFile && before.Container == after.Container && before.neighbors.overlaps(after.neighbors)
	if !isRename(before, after, r, isSameFile, isSamePosition) {
		return noScore
	}
	score := renameBodyWeight*r.body + renameSignatureWeight*r.signature + renameNameWeight*r.name
	score += applyWeight(isSameFile, renameFileWeight)
	score += applyWeight(isSamePosition, renamePositionWeight)
	return score
}

func isRename(before, after *definition, r similarity, isSameFile, isSamePosition bool) bool {
	size := min(len(before.Body), len(after.Body))
	isCopy := r.body == 1 && r.signature == 1
	switch {
	case r.body < minRenameSimilarity:
		return false
	case size < minDistinctSize:
		return isCopy && isSamePosition && isShortRename(before.Kind, size, r.name)
	case size < minLongSize && isSameFile:
		evidence := r.body + distinctNameWeight*r.name + distinctSignatureWeight*r.signature
		evidence += applyWeight(isSamePosition, distinctPositionWeight)
		return r.body == 1 || evidence >= minDistinctEvidence
	case size < minLongSize:
		return isCopy
	case isSameFile:
		evidence := r.body + longNameWeight*r.name + longSignatureWeight*r.signature
		evidence += applyWeight(isSamePosition, longPositionWeight)
		return evidence >= minLongEvidence
	}
	return r.body+crossFileNameWeight*r.name+crossFileSignatureWeight*r.signature >= minCrossFileEvidence
}

// isShortRename reports whether a short body of size tokens and nameSimilarity are sufficient evidence.
func isShortRename(kind string, size int, nameSimilarity float64) bool {
	switch {
	case size >= minNameIndependentSize:
		return true
	case size > maxTrivialSize:
		return nameSimilarity >= minShortNameSimilarity
	}
	// Adjacent macros often have similar names and trivial bodies: HAVE_SYS_TIME_H is not HAVE_SYS_STAT_H.
	return nameSimilarity > trivialNameThreshold && kind != macroKind
}

// neighbors are the nearest pairs before and after a definition in its file. On either side, a pair is identified by
// its old index, or is None if there is none within maxNeighborDistance.
type neighbors struct{ previous, next int }

func (n neighbors) overlaps(other neighbors) bool {
	return n.previous == other.previous || n.next == other.next
}

func (p *definitionPairing) recordNeighbors(g group) {
	const backward, forward = -1, 1
	for _, n := range g.before {
		p.before[n].neighbors = neighbors{
			previous: findNearestPaired(p.before, p.matching.newByOld, n, backward),
			next:     findNearestPaired(p.before, p.matching.newByOld, n, forward),
		}
	}
	getOldIndex := func(after int) int {
		if after == None {
			return None
		}
		return p.matching.oldByNew[after]
	}
	for _, n := range g.after {
		p.after[n].neighbors = neighbors{
			previous: getOldIndex(findNearestPaired(p.after, p.matching.oldByNew, n, backward)),
			next:     getOldIndex(findNearestPaired(p.after, p.matching.oldByNew, n, forward)),
		}
	}
}

// findNearestPaired returns the first matched definition in direction from all[from] in its file, or None.
func findNearestPaired(all []definition, matches []int, from, direction int) int {
	for distance := 1; distance <= maxNeighborDistance; distance++ {
		n := from + distance*direction
		if n < 0 || n >= len(all) || all[n].Path != all[from].Path {
			break
		}
		if matches[n] != None {
			return n
		}
	}
	return None
}
