package diff

import (
	"hash/maphash"
	"path"
)

// The score of two occurrences is the similarity of their Near words plus that of their Wide words, each from 0 to 1,
// plus the weights below.
const (
	// minHeuristicScore is the minimum score for a heuristic pair. A call that stays in its hunk and function needs
	// half of its Wide words; one that moved needs most of its words.
	minHeuristicScore = 0.9
	// nearSmoothing is added to the count of Near words, so that a short statement is weaker evidence: one shared word
	// of one gives 0.5, and four of four give 0.8.
	nearSmoothing = 2

	// Occurrences that share neither a function nor a hunk also need this Wide similarity, regardless of their score.
	// Otherwise common statements would pair anywhere. At the edge of a moved block, half of the words are new.
	minWideIfMoved          = 0.45
	minWideIfMovedAndEdited = 0.6
	// minDistinctNearWords is the number of shared Near words that exempts a statement from both thresholds.
	minDistinctNearWords = 6

	// sameFunctionWeight is for functions with the same name, or for the top level of one file.
	sameFunctionWeight = 0.2
	// sameHunkWeight is for occurrences in the same hunk.
	sameHunkWeight = 0.2
	// sameStatementWeight is for an unchanged statement that moved to another function.
	sameStatementWeight = 0.2

	// These tie-breakers each weigh less than one word.
	samePathWeight      = 0.002
	sameFileNameWeight  = 0.002
	sameContainerWeight = 0.002
	sameFirstWordWeight = 0.001 // of the Near words, which is often the variable that is assigned
)

// pairSimilar pairs candidates heuristically, by score.
func (p *occurrencePairing) pairSimilar(candidates group) {
	keyBySymbol := func(o *occurrence) (string, bool) { return o.Symbol, true }
	keyByFunction := func(o *occurrence) (evidenceKey, bool) { return (samePath | sameFunction).makeKey(o), true }
	for _, g := range splitByKey(candidates, p.before, p.after, keyBySymbol) {
		if g.isTooLarge() {
			// Most matches are in the same function. The remainder may be small enough to compare.
			p.recordTruncation(g)
			for _, part := range splitByKey(g, p.before, p.after, keyByFunction) {
				p.pairBest(part, minHeuristicScore)
			}
			g = p.matching.filterUnmatched(g)
		}
		p.pairBest(g, minHeuristicScore)
	}
}

// pairAll pairs the unmatched occurrences of g, most similar first, until one side is exhausted.
func (p *occurrencePairing) pairAll(g group) {
	p.pairBest(g, 0)
	if g.isTooLarge() {
		p.recordTruncation(g)
		p.matching.pairInOrder(p.matching.filterUnmatched(g))
	}
}

func (p *occurrencePairing) recordTruncation(g group) {
	p.truncations = append(p.truncations, Truncation{Symbol: p.before[g.before[0]].Symbol})
}

// pairBest greedily pairs the occurrences of g that score at least minScore, highest score first.
func (p *occurrencePairing) pairBest(g group, minScore float64) {
	oldProfiles := buildProfiles(p.before, g.before)
	newProfiles := buildProfiles(p.after, g.after)
	p.matching.pairBest(g, func(oldIndex, newIndex int, bestScore float64) float64 {
		before, after := &oldProfiles[oldIndex], &newProfiles[newIndex]
		if upperBound := before.boundScore(after); upperBound < minScore || upperBound <= bestScore {
			return noScore
		}
		if score := before.computeScore(after); score >= minScore {
			return score
		}
		return noScore
	})
}

// profile is an occurrence preprocessed for fast scoring, since it may be scored thousands of times.
type profile struct {
	near, wide []uint64 // sorted
	nearSketch [nearSketchSize]uint64
	wideSketch [wideSketchSize]uint64
	hunk       int
	// These are hashes. Outside a function, function is derived from the path.
	path, fileName, function, container, statement, firstWord uint64
}

func buildProfiles(all []occurrence, indexes []int) []profile {
	profiles := make([]profile, len(indexes))
	for index, n := range indexes {
		profiles[index] = newProfile(&all[n], all[n].Wide)
	}
	return profiles
}

var nameSeed = maphash.MakeSeed()

func newProfile(o *occurrence, wide []uint64) profile {
	p := profile{
		near:      cloneSorted(o.Near),
		wide:      cloneSorted(wide),
		hunk:      o.hunk,
		path:      maphash.String(nameSeed, o.path),
		fileName:  maphash.String(nameSeed, path.Base(o.path)),
		function:  maphash.String(nameSeed, o.Function),
		container: maphash.String(nameSeed, o.Container),
		statement: o.Statement,
	}
	if o.Function == "" {
		p.function = mixHash(p.function, p.path)
	}
	if len(o.Near) > 0 {
		p.firstWord = o.Near[0]
	}
	sketch(p.nearSketch[:]).addHashes(p.near)
	sketch(p.wideSketch[:]).addHashes(p.wide)
	return p
}

func (p *profile) computeScore(other *profile) float64 {
	return p.scoreOverlap(other, countShared(p.near, other.near), countShared(p.wide, other.wide))
}

// boundScore returns an upper bound on computeScore, and is much faster.
func (p *profile) boundScore(other *profile) float64 {
	near := boundShared(p.nearSketch[:], other.nearSketch[:], len(p.near)+len(other.near))
	wide := boundShared(p.wideSketch[:], other.wideSketch[:], len(p.wide)+len(other.wide))
	return p.scoreOverlap(other, near, wide)
}

// scoreOverlap returns the score, given the counts near and wide of shared Near and Wide words.
func (p *profile) scoreOverlap(other *profile, near, wide int) float64 {
	isSamePath := p.path == other.path
	isSameHunk := isSamePath && p.hunk == other.hunk && p.hunk != noHunk
	haveWords := len(p.near) > 0 && len(other.near) > 0

	wideSimilarity := computeDice(wide, len(p.wide)+len(other.wide))
	areUnrelated := p.function != other.function && !isSameHunk && near < minDistinctNearWords
	if areUnrelated && wideSimilarity < p.getMinWideSimilarity(other) {
		return 0
	}

	score := computeDice(near, len(p.near)+len(other.near)+nearSmoothing)
	score += wideSimilarity
	score += applyWeight(p.function == other.function, sameFunctionWeight)
	score += applyWeight(isSameHunk, sameHunkWeight)
	score += applyWeight(p.statement == other.statement, sameStatementWeight)
	score += applyWeight(isSamePath, samePathWeight)
	score += applyWeight(p.fileName == other.fileName, sameFileNameWeight)
	score += applyWeight(p.container == other.container, sameContainerWeight)
	score += applyWeight(haveWords && p.firstWord == other.firstWord, sameFirstWordWeight)
	return score
}

func (p *profile) getMinWideSimilarity(other *profile) float64 {
	if p.statement == other.statement {
		return minWideIfMoved
	}
	return minWideIfMovedAndEdited
}
