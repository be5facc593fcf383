package index

import (
	"iter"
	"slices"
	"sort"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/commitgraph"
	"github.com/symhist/symhist/store"
)

// ListPathNames returns the name of every path, indexed by PathID.
func (v *View) ListPathNames() ([]string, error) { return v.generation.pathNames() }

const (
	// minBulkLookups is the number of lookups up to which names are always read individually.
	minBulkLookups = 32
	// namesPerLookup is the number of names that can be read sequentially in the time of one lookup.
	namesPerLookup = 100
)

// GetPathName returns the name of id. lookupCount is the number of names that the caller will request.
func (v *View) GetPathName(id PathID, lookupCount int) (string, error) {
	if lookupCount <= max(minBulkLookups, v.Size().Paths/namesPerLookup) {
		return v.generation.stored.ReadPath(id)
	}
	names, err := v.ListPathNames()
	if err != nil {
		return "", err
	}
	return names[id], nil
}

// PathHistory is the versions of one path: each commit that changed it against its first parent, with the blob.
type PathHistory struct {
	// Changes is sorted by commit ID.
	Changes []store.Change
	graph   *commitgraph.Graph
}

// ReadPathHistory returns the versions of the path id.
func (v *View) ReadPathHistory(id PathID) (PathHistory, error) {
	changes, err := v.generation.stored.ListChanges(id)
	return PathHistory{Changes: changes, graph: v.Graph}, err
}

// ReadPathHistories yields the versions of each path that includesPath accepts.
func (v *View) ReadPathHistories(includesPath func(string) bool) iter.Seq2[PathHistory, error] {
	return func(yield func(PathHistory, error) bool) {
		names, err := v.ListPathNames()
		if err != nil {
			yield(PathHistory{}, err)
			return
		}
		for id, name := range names {
			if includesPath(name) && !yield(v.ReadPathHistory(PathID(id))) {
				return
			}
		}
	}
}

// FindPathHistory returns the versions of the path name. An unknown path has none.
func (v *View) FindPathHistory(name string) (PathHistory, error) {
	return v.paths.GetUnsized(name, func() (PathHistory, error) {
		ids, err := v.generation.pathIDs()
		id, isKnown := ids[name]
		if err != nil || !isKnown {
			return PathHistory{graph: v.Graph}, err
		}
		return v.ReadPathHistory(id)
	})
}

// FilterCommits returns only the changes of the commits that isKept accepts, which must include their ancestors.
func (h PathHistory) FilterCommits(isKept func(CommitID) bool) PathHistory {
	isExcluded := func(change store.Change) bool { return !isKept(change.Commit) }
	if slices.ContainsFunc(h.Changes, isExcluded) {
		h.Changes = slices.DeleteFunc(slices.Clone(h.Changes), isExcluded)
	}
	return h
}

// FindLastChange returns the path's blob at the commit at, and the commit that set it. It returns NoCommit and a zero
// blob if the path never existed on the first-parent chain of at.
func (h PathHistory) FindLastChange(at CommitID) (CommitID, repo.Hash) {
	n := FindLastOnChain(h.graph, at, len(h.Changes), func(n int) CommitID { return h.Changes[n].Commit })
	if n < 0 {
		return NoCommit, repo.Hash{}
	}
	return h.Changes[n].Commit, repo.HashFromBytes(h.Changes[n].Blob)
}

// FindBlob returns the path's blob at the commit at, or zero if there is no such file.
func (h PathHistory) FindBlob(at CommitID) repo.Hash {
	_, blob := h.FindLastChange(at)
	return blob
}

// FindLastOnChain returns the index of the last of count events that is on the first-parent chain of tip, or -1.
// getCommit returns the commit of event n, and must be ascending.
func FindLastOnChain(g *commitgraph.Graph, tip CommitID, count int, getCommit func(n int) CommitID) int {
	n := sort.Search(count, func(n int) bool { return getCommit(n) > tip }) - 1
	for n >= 0 && !g.IsOnChain(getCommit(n), tip) {
		n--
	}
	return n
}

// FindBlobOnChain is like PathHistory.FindBlob for the tip of chain, but avoids building whole-graph tables.
func (v *View) FindBlobOnChain(chain commitgraph.Chain, path PathID) (repo.Hash, error) {
	changes, err := v.generation.stored.ListChanges(path)
	for _, change := range slices.Backward(changes) {
		if chain.Contains(change.Commit) {
			return repo.HashFromBytes(change.Blob), nil
		}
	}
	return repo.Hash{}, err
}

// NewHistoryFileTest returns a test over the files of tips and all their ancestors.
func (v *View) NewHistoryFileTest(tips ...CommitID) snapshot.FileMatcher {
	isAncestor := v.NewAncestorTest(tips...)
	return v.newFileTest(func(h PathHistory) bool {
		return slices.ContainsFunc(h.Changes, func(change store.Change) bool { return isAncestor(change.Commit) })
	})
}

// NewCommitsFileTest returns a test over the files of the commits ids.
func (v *View) NewCommitsFileTest(ids []CommitID) snapshot.FileMatcher {
	return v.newFileTest(func(h PathHistory) bool {
		return slices.ContainsFunc(ids, func(id CommitID) bool { return !h.FindBlob(id).IsZero() })
	})
}

func (v *View) newFileTest(isIncluded func(PathHistory) bool) snapshot.FileMatcher {
	return func(paths repo.Pathspec) (bool, error) {
		for h, err := range v.ReadPathHistories(paths.Match) {
			if err != nil {
				return false, err
			}
			if isIncluded(h) {
				return true, nil
			}
		}
		return false, nil
	}
}

// NewCommitFileTest returns a test over the files of the commit id. Its tree is faster than the list of all paths.
func (v *View) NewCommitFileTest(id CommitID) snapshot.FileMatcher {
	return func(paths repo.Pathspec) (bool, error) {
		commit, err := v.GetHash(id)
		if err != nil {
			return false, err
		}
		return v.reader.MatchInCommit(commit)(paths)
	}
}
