package refhistory

import (
	"cmp"
	"slices"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
)

// Track is the history of one path in a timeline.
type Track struct {
	path     string
	Versions index.PathHistory
	states   []state // sorted by commit ID
	graph    *commitgraph.Graph
}

// state is a file's occurrences from a commit that changed their lines until the next such commit. Other lines may
// change in between, but the occurrences keep their numbers.
type state struct {
	commit index.CommitID
	count  int // an unreadable file counts as one
}

// noState is the state index of a file that has not contained an occurrence yet.
const noState = -1

// findState returns the index of the file's state at the commit at, or noState.
func (t *Track) findState(at index.CommitID) int {
	return index.FindLastOnChain(t.graph, at, len(t.states), func(n int) index.CommitID { return t.states[n].commit })
}

// FindLastPosting returns the commit of the file's state at the commit at, where it must contain an occurrence.
func (t *Track) FindLastPosting(at index.CommitID) index.CommitID {
	return t.states[t.findState(at)].commit
}

// GetCount returns the number of occurrences in the file at the commit at, which may be index.NoCommit.
func (t *Track) GetCount(at index.CommitID) int {
	if at == index.NoCommit {
		return 0
	}
	if n := t.findState(at); n != noState {
		return t.states[n].count
	}
	return 0
}

// GetVersion returns the version of the file at the commit at. Its blob is zero if there is no such file.
func (t *Track) GetVersion(at index.CommitID) snapshot.Version {
	if at == index.NoCommit {
		return snapshot.Version{Path: t.path}
	}
	return snapshot.Version{Path: t.path, Blob: t.Versions.FindBlob(at)}
}

func compareByPath(a, b *Track) int { return cmp.Compare(a.path, b.path) }

// uniteTracks returns the union of lists, sorted by path.
func uniteTracks(lists ...[]*Track) []*Track {
	all := slices.Concat(lists...)
	slices.SortFunc(all, compareByPath)
	return slices.Compact(all)
}
