package refhistory

import (
	"context"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// A log attributes to a merge only its own changes, since the commits of both branches are listed anyway.
//
// The merge is compared with each parent. If any parent has an occurrence unchanged, the merge did not change it. To
// attribute a removal, the parents are compared with each other and with their merge base. Here each letter is a call:
//
//	base     a b c
//	parent 1 a b c d     it added d
//	parent 2 a b e       it removed c and added e
//	merge    a d f
//
// The merge added f, which no parent had. It removed b, which every parent had, and e, which one parent had added.
// Neither d nor c is attributed to it. A merge can also add an occurrence by duplication: one parent moved a call, and
// the merge keeps it at both locations.
//
// Most merges have no changes of their own. A fast path detects that for each file without pairing (clean_merge.go).

// merge is the state of the analysis of one merge commit.
type merge struct {
	log     *Log
	id      index.CommitID
	parents []index.CommitID
	// bases has, for each parent, its merge bases with the others.
	bases [][]index.CommitID
	// tracks are the files that are compared.
	tracks []*Track

	// firstPass is what the first pass found dropped or duplicated, or nil during that pass. More files can only refute
	// those findings, so the second pass checks no others, and often need not read the bases.
	firstPass *passResult

	comparisons map[[2]index.CommitID]comparison
	// unreadable has the paths that could not be read in some comparison. They are omitted from the result.
	unreadable map[string]bool
}

type passResult struct {
	dropped       map[droppedOccurrence]bool
	hasDuplicates bool
}

// droppedOccurrence is an occurrence that the parent with the given index has and the merge lacks.
type droppedOccurrence struct {
	parentIndex int
	key         occurrences.Key
}

// findMergeChanges returns the changes that the merge id made itself.
func (l *Log) findMergeChanges(ctx context.Context, id index.CommitID,
	parents []index.CommitID) ([]occurrences.Pair, error) {
	t := l.timeline
	m := &merge{log: l, id: id, parents: parents, bases: findMergeBases(t.View.Graph, parents)}
	listOwnTracks := t.tracks.listPosted
	if l.visitsAllChanges {
		listOwnTracks = t.tracks.listChanged
	}
	own, err := listOwnTracks(ctx, id)
	if err != nil {
		return nil, err
	}
	merged, err := t.tracks.listMerged(ctx, id)
	if err != nil {
		return nil, err
	}
	candidates := uniteTracks(own, merged)
	m.tracks, err = m.findSuspects(candidates)
	if err != nil || len(m.tracks) == 0 {
		return nil, err
	}
	return m.attributeInTwoPasses(ctx, candidates)
}

func findMergeBases(g *commitgraph.Graph, parents []index.CommitID) [][]index.CommitID {
	bases := make([][]index.CommitID, len(parents))
	for n, parent := range parents {
		if n == 1 && len(parents) == 2 { // both parents have the same bases
			bases[n] = bases[0]
			continue
		}
		others := slices.Delete(slices.Clone(parents), n, n+1)
		bases[n] = g.FindMergeBases(parent, others...)
	}
	return bases
}

// attributeInTwoPasses first compares the suspect files. A change found there may have a match in a file that only one
// parent changed, so a second pass includes those files.
func (m *merge) attributeInTwoPasses(ctx context.Context, candidates []*Track) ([]occurrences.Pair, error) {
	own, err := m.attributeChanges(ctx)
	// More files can turn an addition into a move, but not the reverse.
	mayBeListed := func(p occurrences.Pair) bool { return m.log.visitsAllChanges || m.log.isListed(p.Kind) }
	if err != nil || !slices.ContainsFunc(own, mayBeListed) {
		return nil, err
	}
	t := m.log.timeline
	changed, err := t.tracks.listChanged(ctx, m.id)
	if err != nil {
		return nil, err
	}
	differing, err := t.tracks.listDiffering(ctx, append(slices.Concat(m.bases...), m.parents...)...)
	if err != nil {
		return nil, err
	}
	allTracks := uniteTracks(candidates, changed, differing)
	if len(allTracks) == len(m.tracks) {
		return own, nil
	}
	m.tracks = allTracks
	return m.attributeChanges(ctx)
}

func (m *merge) attributeChanges(ctx context.Context) ([]occurrences.Pair, error) {
	m.comparisons = map[[2]index.CommitID]comparison{}
	m.unreadable = map[string]bool{}
	parentDiffs := make([]comparison, len(m.parents))
	found := &passResult{dropped: map[droppedOccurrence]bool{}}
	var own, duplicated []occurrences.Pair
	for n, parent := range m.parents {
		parentDiff, err := m.compareCommits(ctx, parent, m.id)
		if err != nil {
			return nil, err
		}
		parentDiffs[n] = parentDiff
		dropped, err := m.findDropped(ctx, n, parentDiff)
		if err != nil {
			return nil, err
		}
		for _, pair := range dropped {
			found.dropped[droppedOccurrence{parentIndex: n, key: pair.Old.Key()}] = true
		}
		own = append(own, dropped...)
	}
	if m.firstPass == nil || m.firstPass.hasDuplicates {
		var err error
		if duplicated, err = m.findDuplicated(ctx, parentDiffs); err != nil {
			return nil, err
		}
	}
	found.hasDuplicates = len(duplicated) > 0
	m.firstPass = found
	own = slices.Concat(own, duplicated, findChangedInAllParents(parentDiffs))
	return slices.DeleteFunc(own, func(p occurrences.Pair) bool { return m.unreadable[p.GetPrimary().Key().Path] }), nil
}

// comparison is the occurrences of two commits, paired.
type comparison struct {
	pairs   []occurrences.Pair
	changes map[occurrences.Key]occurrences.Pair // keyed by the new side
	sources map[string]occurrences.FileSources
}

// findMatch returns the old key of the new occurrence key, and whether it has one.
func (c comparison) findMatch(key occurrences.Key) (occurrences.Key, bool) {
	found, fileDiffers := c.sources[key.Path].FindSource(key.Number)
	if !fileDiffers {
		return key, true
	}
	return found.From, found.Kind != diff.Added
}

func (c comparison) hasMatch(key occurrences.Key) bool {
	_, ok := c.findMatch(key)
	return ok
}

func (m *merge) compareCommits(ctx context.Context, from, to index.CommitID) (comparison, error) {
	key := [2]index.CommitID{from, to}
	if cached, ok := m.comparisons[key]; ok {
		return cached, nil
	}
	pairing, err := m.log.timeline.pairTracks(ctx, from, to, m.tracks,
		occurrences.PairOptions{Strict: m.log.options.Strict})
	if err != nil {
		return comparison{}, err
	}
	for _, path := range pairing.UnreadablePaths {
		m.unreadable[path] = true
	}
	c := comparison{pairs: pairing.Pairs, changes: pairing.CollectChanges(), sources: pairing.CollectSources()}
	m.comparisons[key] = c
	return c, nil
}

// severity ranks the kinds of change. An occurrence that is unchanged has none.
var severity = map[diff.Kind]int{diff.Edited: 1, diff.Moved: 2, diff.Added: 3}

// findChangedInAllParents returns the merge's occurrences that no parent has unchanged. Each is paired with the parent
// whose change has the lowest severity.
func findChangedInAllParents(parentDiffs []comparison) []occurrences.Pair {
	var changed []occurrences.Pair
	for _, best := range parentDiffs[0].pairs {
		if best.New == nil {
			continue
		}
		key := best.New.Key()
		for _, otherDiff := range parentDiffs[1:] {
			if other := otherDiff.changes[key]; severity[other.Kind] < severity[best.Kind] {
				best = other
			}
		}
		if severity[best.Kind] > 0 {
			changed = append(changed, best)
		}
	}
	return changed
}

// findDropped returns the occurrences of parent n that the merge itself removed, rather than another parent.
func (m *merge) findDropped(ctx context.Context, n int, parentDiff comparison) ([]occurrences.Pair, error) {
	var dropped []occurrences.Pair
	for _, pair := range parentDiff.pairs {
		if pair.Kind != diff.Removed {
			continue
		}
		if m.firstPass != nil && !m.firstPass.dropped[droppedOccurrence{parentIndex: n, key: pair.Old.Key()}] {
			continue
		}
		isDropped, err := m.isDropped(ctx, n, pair.Old.Key())
		if err != nil {
			return nil, err
		}
		if isDropped {
			dropped = append(dropped, pair)
		}
	}
	return dropped, nil
}

func (m *merge) isDropped(ctx context.Context, n int, key occurrences.Key) (bool, error) {
	// If an earlier parent has it too, it was already handled with that parent.
	inEarlierParents, err := m.countMatches(ctx, m.parents[:n], m.parents[n], key)
	if err != nil || inEarlierParents > 0 {
		return false, err
	}
	inBases, err := m.countMatches(ctx, m.bases[n], m.parents[n], key)
	if err != nil {
		return false, err
	}
	if inBases == 0 { // this parent added it
		return true, nil
	}
	if n > 0 { // the first parent removed it
		return false, nil
	}
	inOtherParents, err := m.countMatches(ctx, m.parents[1:], m.parents[0], key)
	return inOtherParents == len(m.parents)-1, err
}

// countMatches returns the number of commits that have a match for the occurrence key of parent.
func (m *merge) countMatches(
	ctx context.Context, commits []index.CommitID, parent index.CommitID, key occurrences.Key,
) (int, error) {
	count := 0
	for _, commit := range commits {
		c, err := m.compareCommits(ctx, commit, parent)
		if err != nil {
			return 0, err
		}
		if c.hasMatch(key) {
			count++
		}
	}
	return count, nil
}
