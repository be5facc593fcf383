package refhistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/store"
)

// sparseTracks is a trackSource built from all postings of a selection, indexed by path and by commit.
type sparseTracks struct {
	selection occurrences.Selection
	// all has every file that has ever contained an occurrence, sorted by path.
	all             []*Track
	posted, changed map[index.CommitID][]*Track
	merged          func() map[index.CommitID][]*Track
}

var errDense = errors.New("the selection has too many postings")

// delta is a commit's change of one word's count in a file.
type delta struct {
	commit index.CommitID
	amount int32
}

// loadSparseTracks skips the commits that isAncestor rejects. It returns errDense above maxPostings postings.
func loadSparseTracks(
	view *index.View, selection occurrences.Selection, isAncestor func(index.CommitID) bool, maxPostings int,
) (*sparseTracks, error) {
	deltas := map[index.PathID][]delta{}
	count := 0
	lookup := index.NewLookup(selection.Symbols, selection.AllRoles)
	err := view.ForEachWord(lookup, func(_ string, postings []store.Posting) error {
		for _, p := range postings {
			if isAncestor(p.Commit) {
				deltas[p.Path] = append(deltas[p.Path], delta{commit: p.Commit, amount: int32(index.ComputeDelta(p))})
				count++
			}
		}
		if count > maxPostings {
			return errDense
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := &sparseTracks{selection: selection}
	for id, pathDeltas := range deltas {
		path, err := view.GetPathName(id, len(deltas))
		if err != nil {
			return nil, err
		}
		if !selection.MayContain(path) {
			continue
		}
		versions, err := view.ReadPathHistory(id)
		if err != nil {
			return nil, err
		}
		tr := &Track{path: path, Versions: versions.FilterCommits(isAncestor), graph: view.Graph}
		tr.addStates(pathDeltas)
		t.all = append(t.all, tr)
	}
	slices.SortFunc(t.all, compareByPath)
	t.indexByCommit()
	t.merged = sync.OnceValue(func() map[index.CommitID][]*Track {
		return findMergedTracks(view, t.posted, isAncestor)
	})
	return t, nil
}

// addStates accumulates deltas into absolute counts.
func (t *Track) addStates(deltas []delta) {
	slices.SortFunc(deltas, func(a, b delta) int { return cmp.Compare(a.commit, b.commit) })
	for _, d := range deltas {
		last := len(t.states) - 1
		if last >= 0 && t.states[last].commit == d.commit { // another word of the same commit
			t.states[last].count += int(d.amount)
		} else {
			t.states = append(t.states, state{commit: d.commit, count: t.GetCount(d.commit) + int(d.amount)})
		}
	}
}

func (t *sparseTracks) indexByCommit() {
	t.posted = map[index.CommitID][]*Track{}
	t.changed = map[index.CommitID][]*Track{}
	for _, tr := range t.all {
		for _, s := range tr.states {
			t.posted[s.commit] = append(t.posted[s.commit], tr)
		}
		for _, change := range tr.Versions.Changes {
			if change.Commit >= tr.states[0].commit {
				t.changed[change.Commit] = append(t.changed[change.Commit], tr)
			}
		}
	}
}

func (t *sparseTracks) getTrack(path string) (*Track, error) {
	comparePath := func(tr *Track, path string) int { return cmp.Compare(tr.path, path) }
	n, found := slices.BinarySearchFunc(t.all, path, comparePath)
	if !found {
		return nil, fmt.Errorf("%w: no posting for an occurrence in %s", store.ErrCorrupt, path)
	}
	return t.all[n], nil
}

func (t *sparseTracks) listFiles(_ context.Context, commit index.CommitID) ([]snapshot.Version, error) {
	return listVersions(t.all, t.selection, commit), nil
}

func (t *sparseTracks) listPosted(_ context.Context, commit index.CommitID) ([]*Track, error) {
	return t.posted[commit], nil
}

func (t *sparseTracks) listChanged(_ context.Context, commit index.CommitID) ([]*Track, error) {
	return t.changed[commit], nil
}

func (t *sparseTracks) listMerged(_ context.Context, merge index.CommitID) ([]*Track, error) {
	return t.merged()[merge], nil
}

func (t *sparseTracks) listDiffering(_ context.Context, commits ...index.CommitID) ([]*Track, error) {
	var tracks []*Track
	for _, tr := range t.all {
		first := tr.findState(commits[0])
		if slices.ContainsFunc(commits[1:], func(id index.CommitID) bool { return tr.findState(id) != first }) {
			tracks = append(tracks, tr)
		}
	}
	return tracks, nil
}

func (t *sparseTracks) listCommits(options candidateOptions) ([]index.CommitID, error) {
	lists := []map[index.CommitID][]*Track{t.posted}
	if options.withUnposted {
		lists[0] = t.changed
	}
	if options.withMerges {
		lists = append(lists, t.merged())
	}
	isIncluded := func(tr *Track) bool { return t.selection.Paths.Match(tr.path) }
	found := map[index.CommitID]bool{}
	for _, byCommit := range lists {
		for id, tracks := range byCommit {
			if slices.ContainsFunc(tracks, isIncluded) {
				found[id] = true
			}
		}
	}
	return slices.Collect(maps.Keys(found)), nil
}
