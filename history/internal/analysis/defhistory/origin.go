package defhistory

import (
	"context"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

// A definition that a comparison reports as added may still be older than its commit. Unlike a comparison, a trace may
// use heuristics, since it follows one definition and marks the step. It continues with:
//
//   - a duplicate that another commit deleted (duplicates.go);
//   - a function that the commit removed and rewrote as this one: they share much of their bodies,
//     or a smaller part and their name;
//   - the function that was renamed, if this one took its name and calls it.
//
// Otherwise, most of its body may have been extracted from another function. It still counts as added, and the trace
// continues in that function only if Query.FollowsBody is set.

// These are fractions of the new function's body, unless stated otherwise.
const (
	// minExtractedOverlap is the fraction that the other function must have contained.
	minExtractedOverlap = 0.6
	// minRemovedOverlap is the fraction that it must have lost. Otherwise the new function is only a copy.
	minRemovedOverlap = 0.25
	// minRewrittenOverlap is the fraction of a removed function's own body that the new one must contain.
	minRewrittenOverlap = 0.4
	// minSameNameOverlap is the fraction of either body that suffices if a removed function had the same name.
	minSameNameOverlap = 0.3
)

// recordAddition records the commit that added a definition, and returns where the trace continues, if anywhere.
func (t *tracer) recordAddition(ctx context.Context, at definitionAtCommit,
	hasUnreadableParent bool) ([]definitionAtCommit, error) {
	isBoundary, err := t.view.IsBoundary(at.commit)
	entry := Entry{Commit: at.commit, Change: definitions.Pair{New: at.definition}, RemovedBy: index.NoCommit}
	entry.IsBoundary = isBoundary || hasUnreadableParent
	var earlier definitionAtCommit
	if err == nil && !entry.IsBoundary && len(t.view.Graph.Parents(at.commit)) == 1 {
		earlier, err = t.applyHeuristics(ctx, at, &entry)
	}
	t.entries[at.commit] = entry
	if earlier.definition == nil {
		return nil, err
	}
	return []definitionAtCommit{earlier}, err
}

// applyHeuristics completes entry for an added definition, and returns its predecessor, which may be zero.
func (t *tracer) applyHeuristics(ctx context.Context, at definitionAtCommit, entry *Entry) (definitionAtCommit, error) {
	duplicate, removedBy, err := t.findDuplicate(ctx, at)
	if duplicate.definition != nil || err != nil {
		entry.Change.Old = duplicate.definition
		entry.IsHeuristic = true
		entry.RemovedBy = removedBy
		return duplicate, err
	}
	pairs, err := t.pairOldFunctions(ctx, at)
	if err != nil {
		return definitionAtCommit{}, err
	}
	earlier := definitionAtCommit{commit: t.view.GetFirstParent(at.commit)}
	if old := findPredecessor(at.definition, pairs); old != nil {
		earlier.definition, err = t.loadText(old)
		entry.Change.Old = earlier.definition
		entry.IsHeuristic = true
		return earlier, err
	}
	old := findBestScoring(pairs, func(p definitions.Pair) float64 { return scoreExtraction(at.definition, p) })
	if old == nil {
		return definitionAtCommit{}, nil
	}
	entry.ExtractedFrom, err = t.loadText(old)
	if t.query.FollowsBody {
		earlier.definition = entry.ExtractedFrom
	}
	return earlier, err
}

// pairOldFunctions returns the pairs of the old functions in the files changed by the commit that added a function.
func (t *tracer) pairOldFunctions(ctx context.Context, at definitionAtCommit) ([]definitions.Pair, error) {
	if !at.definition.IsFunction() {
		return nil, nil
	}
	s := search{from: at, target: t.view.GetFirstParent(at.commit), direction: backward}
	changes, err := t.listFamilyChanges(ctx, s)
	hasOldSide := func(change repo.Change) bool { return !change.Old.IsZero() }
	if err != nil || !slices.ContainsFunc(changes, hasOldSide) {
		return nil, err
	}
	pairs, err := t.pairDefinitions(ctx, s, changes)
	return slices.DeleteFunc(pairs, func(p definitions.Pair) bool { return p.Old == nil || !p.Old.IsFunction() }), err
}

// findPredecessor returns the old function that added is considered to continue, or nil.
func findPredecessor(added *definitions.Definition, pairs []definitions.Pair) *definitions.Definition {
	return findBestScoring(pairs, func(p definitions.Pair) float64 {
		newOverlap, oldOverlap := added.ComputeOverlap(p.Old), p.Old.ComputeOverlap(added)
		hasSameName := p.Old.Name == added.Name
		hasSameLocation := p.Old.File.Version.Path == added.File.Version.Path && p.Old.Container == added.Container
		switch {
		case p.New == nil && hasSameName && max(newOverlap, oldOverlap) >= minSameNameOverlap,
			p.New == nil && newOverlap >= minExtractedOverlap && oldOverlap >= minRewrittenOverlap:
			return newOverlap + oldOverlap
		case p.New != nil && hasSameName && hasSameLocation && p.New.Name != added.Name && added.Calls(p.New):
			return 1
		}
		return 0
	})
}

// scoreExtraction returns the fraction of the body of added that p.Old had, or 0 if it was not extracted from it.
func scoreExtraction(added *definitions.Definition, p definitions.Pair) float64 {
	overlap := added.ComputeOverlap(p.Old)
	if overlap < minExtractedOverlap || overlap-added.ComputeOverlap(p.New) < minRemovedOverlap {
		return 0
	}
	return overlap
}

// findBestScoring returns the old side of the first pair with the highest score, or nil if none scores above 0.
func findBestScoring(pairs []definitions.Pair, score func(definitions.Pair) float64) *definitions.Definition {
	var best *definitions.Definition
	bestScore := 0.0
	for _, pair := range pairs {
		if s := score(pair); s > bestScore {
			best, bestScore = pair.Old, s
		}
	}
	return best
}
