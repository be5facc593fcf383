package defhistory

import (
	"context"
	"errors"

	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

// A duplicate has a new definition's name and most of its body, and was deleted shortly before or after it was added.

// minDuplicateOverlap is the fraction of each body that the other must contain.
const minDuplicateOverlap = 0.7

// findDuplicate returns a duplicate that predates at.commit, if any, and the commit that removed it.
func (t *tracer) findDuplicate(ctx context.Context, at definitionAtCommit) (definitionAtCommit, index.CommitID, error) {
	removals, err := refhistory.FindRemovals(t.view, at.definition.Name, at.commit, t.query.Tip)
	if err != nil {
		return definitionAtCommit{}, index.NoCommit, err
	}
	for _, removal := range removals {
		if !at.canMoveToPath(removal.Path) {
			continue
		}
		duplicate, err := t.findRemovedDuplicate(ctx, at, removal)
		if duplicate.definition != nil || err != nil {
			return duplicate, removal.Commit, err
		}
	}
	return definitionAtCommit{}, index.NoCommit, nil
}

func (t *tracer) findRemovedDuplicate(ctx context.Context, at definitionAtCommit,
	removal refhistory.Removal) (definitionAtCommit, error) {
	removed, err := t.findDuplicateInFile(at.definition, removal.Path, t.view.GetFirstParent(removal.Commit))
	if removed.definition == nil || err != nil {
		return definitionAtCommit{}, err
	}
	successor, err := t.findMatch(ctx, search{from: removed, target: removal.Commit, direction: forward}, wholeCommit)
	if errors.Is(err, errUnreadable) {
		return definitionAtCommit{}, nil
	}
	if successor != nil || err != nil {
		return definitionAtCommit{}, err
	}
	if t.view.Graph.IsAncestor(removal.Commit, at.commit) {
		return removed, nil
	}
	return t.findDuplicateInFile(at.definition, removal.Path, t.view.GetFirstParent(at.commit))
}

// findDuplicateInFile returns the most similar duplicate of d in path at commit. Its definition is nil if none.
func (t *tracer) findDuplicateInFile(d *definitions.Definition, path string,
	commit index.CommitID) (definitionAtCommit, error) {
	versions, err := t.view.FindPathHistory(path)
	if err != nil {
		return definitionAtCommit{}, err
	}
	version := snapshot.Version{Path: path, Blob: versions.FindBlob(commit)}
	file, err := definitions.ParseByName(t.cache, version, d.Name, d.Local)
	if err != nil {
		return definitionAtCommit{}, err
	}
	found := definitionAtCommit{commit: commit}
	bestSimilarity := 0.0
	for _, other := range file.FindByName(d.Name) {
		similarity := computeSimilarity(d, other)
		if similarity >= minDuplicateOverlap && similarity > bestSimilarity {
			found.definition, bestSimilarity = other, similarity
		}
	}
	return found, nil
}

// computeSimilarity accepts a body that is too short to compare only if nothing changed, including its path.
func computeSimilarity(a, b *definitions.Definition) float64 {
	switch {
	case a.Role != b.Role:
		return 0
	case len(definitions.Pair{Old: a, New: b}.ListAspects()) == 0:
		return 1
	}
	return min(a.ComputeOverlap(b), b.ComputeOverlap(a))
}
