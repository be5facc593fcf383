package blame

import (
	"context"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/revwalk"
)

// parentMatch is the source of an occurrence in one parent of its commit.
type parentMatch struct {
	source  occurrences.Source
	parent  index.CommitID
	pairing *pairing // nil if the occurrence was found unchanged without one
	// added is set if source.Kind is diff.Added.
	added occurrences.AddedOccurrence
	// hasUnreadableSource is set if a file that it may have come from is unreadable.
	hasUnreadableSource bool
}

// matchRank ranks the parents of a merge as the source of an occurrence. The lowest wins, and the first on a tie.
type matchRank int

const (
	rankUnchanged matchRank = iota
	rankCertain
	rankHeuristic
	rankAbsent
)

func (m parentMatch) getRank() matchRank {
	switch {
	case m.source.Kind == diff.Same:
		return rankUnchanged
	case m.source.Kind == diff.Added:
		return rankAbsent
	case m.source.IsHeuristic:
		return rankHeuristic
	}
	return rankCertain
}

// parentMatcher matches the occurrences of one file at one commit with its parents.
type parentMatcher struct {
	blame *Blame
	at    revwalk.Node
	track *refhistory.Track
	// edges are the comparisons with parents, in the order in which they are tried.
	edges []parentEdge
	// predecessors is keyed by parent.
	predecessors memo.Memo[index.CommitID, *occurrences.PredecessorFinder]
}

// parentEdge is a comparison with one parent. It is computed on first use.
type parentEdge struct {
	key        pairingKey
	isSameFile bool
	// unchanged resolves most occurrences from this file alone. pairing is computed for the rest.
	unchanged func() (occurrences.FileSources, error)
	pairing   *pairing
	sources   occurrences.FileSources
}

func (b *Blame) newParentMatcher(at revwalk.Node) (*parentMatcher, error) {
	view := b.timeline.View
	tr, err := b.timeline.GetTrack(at.Path)
	if err != nil {
		return nil, err
	}
	c := &parentMatcher{blame: b, at: at, track: tr}
	newEdge := func(parent index.CommitID, onlyPath string) parentEdge {
		change := repo.Change{Path: at.Path, Old: tr.GetVersion(parent).Blob, New: tr.GetVersion(at.Commit).Blob}
		unchanged := func() (occurrences.FileSources, error) { return b.timeline.Finder.FindUnchanged(change) }
		return parentEdge{
			key:        pairingKey{commit: at.Commit, parent: parent, onlyPath: onlyPath},
			isSameFile: change.Old == change.New,
			unchanged:  sync.OnceValues(unchanged),
		}
	}
	first := view.GetFirstParent(at.Commit)
	c.edges = []parentEdge{newEdge(first, "")}
	if first == index.NoCommit {
		return c, nil
	}
	// Most merges take a file's occurrences unchanged from one parent, which that file alone shows. Only otherwise are
	// all files that differ from that parent compared.
	for _, onlyPath := range []string{at.Path, ""} {
		for _, parent := range view.Graph.Parents(at.Commit)[1:] {
			edge := newEdge(parent, onlyPath)
			if edge.isSameFile && tr.GetCount(first) == 0 { // this parent added the whole file
				c.edges = []parentEdge{edge}
				return c, nil
			}
			c.edges = append(c.edges, edge)
		}
	}
	return c, nil
}

// findBestMatch chooses the parent that the occurrence number came from.
func (c *parentMatcher) findBestMatch(ctx context.Context, number int) (parentMatch, error) {
	var best parentMatch
	hasUnreadableSource := false
	for n := range c.edges {
		candidate, err := c.matchAlongEdge(ctx, &c.edges[n], number)
		if err != nil {
			return parentMatch{}, err
		}
		if candidate.getRank() == rankUnchanged {
			return candidate, nil
		}
		hasUnreadableSource = hasUnreadableSource || candidate.hasUnreadableSource
		coversAllFiles := c.edges[n].key.onlyPath == ""
		if n == 0 || coversAllFiles && candidate.getRank() < best.getRank() {
			best = candidate
		}
	}
	best.hasUnreadableSource = hasUnreadableSource
	return best, nil
}

func (c *parentMatcher) matchAlongEdge(ctx context.Context, edge *parentEdge, number int) (parentMatch, error) {
	if edge.isSameFile {
		same := occurrences.Source{Kind: diff.Same, From: occurrences.Key{Path: c.at.Path, Number: number}}
		return parentMatch{source: same, parent: edge.key.parent}, nil
	}
	if edge.pairing == nil && !c.blame.pairings.Contains(edge.key) {
		unchanged, err := edge.unchanged()
		if same, isUnchanged := unchanged.FindSource(number); isUnchanged || err != nil {
			return parentMatch{source: same, parent: edge.key.parent}, err
		}
	}
	if edge.pairing == nil {
		computed, err := c.blame.getPairing(ctx, edge.key)
		if err != nil {
			return parentMatch{}, err
		}
		edge.pairing = computed
		edge.sources = computed.sources[c.at.Path]
	}
	if found, isPaired := edge.sources.FindSource(number); isPaired {
		m := parentMatch{source: found, parent: edge.key.parent, pairing: edge.pairing,
			hasUnreadableSource: edge.pairing.hasUnreadable}
		if found.Kind == diff.Added {
			m.added = edge.pairing.added[occurrences.Key{Path: c.at.Path, Number: number}]
		}
		return m, nil
	}
	// It was not paired, so the earlier version of the file is unreadable.
	m := parentMatch{source: occurrences.Source{Kind: diff.Added}, hasUnreadableSource: true}
	file, err := c.blame.timeline.Finder.Open(c.track.GetVersion(c.at.Commit))
	if err == nil && number < len(file.Occurrences) {
		o := &file.Occurrences[number]
		m.added = occurrences.AddedOccurrence{Location: o.Location(), Word: o.Word}
	}
	return m, err
}
