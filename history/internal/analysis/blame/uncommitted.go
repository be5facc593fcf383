package blame

import (
	"context"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// WorkTreeEdge is the comparison of the work tree with the tip of a Blame, which is treated as its parent.
type WorkTreeEdge struct {
	blame     *Blame
	isChanged map[string]bool
	sources   map[string]occurrences.FileSources
	// changes is nil unless steps are reported.
	changes map[occurrences.Key]occurrences.Pair
}

// PairWorkTree pairs the occurrences at the blame's tip with those in uncommitted, which has each file's blob by path.
func (b *Blame) PairWorkTree(ctx context.Context, uncommitted map[string]repo.Hash) (*WorkTreeEdge, error) {
	catalog, err := b.timeline.View.NewCatalog(b.tip)
	if err != nil {
		return nil, err
	}
	between := snapshot.Range{From: catalog.Snapshot.Treeish, Uncommitted: uncommitted}
	changes, err := b.timeline.Finder.Cache.ListChanges(ctx, between, b.timeline.Finder.Selection.MayContain)
	if err != nil {
		return nil, err
	}
	options := occurrences.PairOptions{Strict: b.options.Strict, Parallel: true}
	paired, err := b.timeline.Finder.Pair(ctx, changes, options)
	if err != nil {
		return nil, err
	}
	edge := &WorkTreeEdge{blame: b, isChanged: map[string]bool{}, sources: paired.CollectSources()}
	for _, change := range changes {
		edge.isChanged[change.Path] = true
	}
	if b.options.WithSteps {
		edge.changes = paired.CollectChanges()
	}
	return edge, nil
}

// FollowWorkTree is Blame.Follow for occurrences of one file of the work tree. Each is followed through the first of
// edges that has a match for it. The uncommitted steps and origins have the commit index.NoCommit.
func FollowWorkTree(
	ctx context.Context, edges []*WorkTreeEdge, targets []*occurrences.Occurrence, listener Listener,
) error {
	isMatched := make([]bool, len(targets))
	hasUnreadableVersion := false
	for _, edge := range edges {
		byPath := map[string][]trackedOccurrence{}
		for n, o := range targets {
			match, isKnown := edge.findSource(o.Key())
			hasUnreadableVersion = hasUnreadableVersion || !isKnown
			if isMatched[n] || !isKnown || match.Kind == diff.Added {
				continue
			}
			isMatched[n] = true
			byPath[match.From.Path] = append(byPath[match.From.Path],
				trackedOccurrence{tipIndex: n, number: match.From.Number})
			if match.Kind != diff.Same && edge.changes != nil {
				if err := listener.OnStep(n, newStep(index.NoCommit, edge.changes[o.Key()])); err != nil {
					return err
				}
			}
		}
		for path, group := range byPath {
			start := revwalk.Node{Commit: edge.blame.tip, Path: path}
			if err := edge.blame.runWalk(ctx, start, group, listener); err != nil {
				return err
			}
		}
	}
	for n := range targets {
		if isMatched[n] {
			continue
		}
		if err := listener.OnOrigin(n, Origin{Commit: index.NoCommit, IsBoundary: hasUnreadableVersion}); err != nil {
			return err
		}
	}
	return nil
}

// findSource returns false if a version of the file could not be read, which the reader has reported.
func (e *WorkTreeEdge) findSource(key occurrences.Key) (match occurrences.Source, isKnown bool) {
	if !e.isChanged[key.Path] {
		return occurrences.Source{Kind: diff.Same, From: key}, true
	}
	return e.sources[key.Path].FindSource(key.Number)
}
