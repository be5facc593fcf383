package refhistory

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/memo"
)

// denseTracks is a trackSource that reads no postings. It assumes that any change of a file may affect an occurrence,
// and diffs trees to find changed files. So the first commits of a log have no start-up cost.
type denseTracks struct {
	view       *index.View
	selection  occurrences.Selection
	isAncestor func(index.CommitID) bool
	// byPath never evicts, since tracks are compared by pointer.
	byPath memo.Memo[string, *Track]
}

// getTrack returns a track with one state per file version. Its counts indicate only whether the file exists.
func (t *denseTracks) getTrack(path string) (*Track, error) {
	return t.byPath.GetUnsized(path, func() (*Track, error) {
		versions, err := t.view.FindPathHistory(path)
		if err != nil {
			return nil, err
		}
		tr := &Track{path: path, Versions: versions.FilterCommits(t.isAncestor), graph: t.view.Graph}
		for _, change := range tr.Versions.Changes {
			tr.states = append(tr.states, state{commit: change.Commit, count: min(1, len(change.Blob))})
		}
		return tr, nil
	})
}

func (t *denseTracks) listFiles(ctx context.Context, commit index.CommitID) ([]snapshot.Version, error) {
	changes, err := t.view.DiffCommits(ctx, index.NoCommit, commit, t.selection.IncludesPath)
	versions := make([]snapshot.Version, len(changes))
	for n, change := range changes {
		_, versions[n] = snapshot.GetVersions(change)
	}
	snapshot.SortByPath(versions)
	return versions, err
}

func (t *denseTracks) listPosted(ctx context.Context, commit index.CommitID) ([]*Track, error) {
	return t.listChanged(ctx, commit)
}

func (t *denseTracks) listChanged(ctx context.Context, commit index.CommitID) ([]*Track, error) {
	return t.listDiffering(ctx, t.view.GetFirstParent(commit), commit)
}

func (t *denseTracks) listMerged(ctx context.Context, merge index.CommitID) ([]*Track, error) {
	parents := t.view.Graph.Parents(merge)
	var merged []*Track
	for _, side := range parents[1:] {
		bases := t.view.Graph.FindMergeBases(parents[0], side)
		if len(bases) == 0 {
			bases = []index.CommitID{index.NoCommit}
		}
		branchTracks, err := t.listDiffering(ctx, append([]index.CommitID{side}, bases...)...)
		if err != nil {
			return nil, err
		}
		merged = uniteTracks(merged, branchTracks)
	}
	return merged, nil
}

func (t *denseTracks) listDiffering(ctx context.Context, commits ...index.CommitID) ([]*Track, error) {
	var tracks []*Track
	for _, other := range commits[1:] {
		changes, err := t.view.DiffCommits(ctx, commits[0], other, t.selection.MayContain)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			tr, err := t.getTrack(change.Path)
			if err != nil {
				return nil, err
			}
			tracks = append(tracks, tr)
		}
	}
	return uniteTracks(tracks), nil
}

func (t *denseTracks) listCommits(options candidateOptions) ([]index.CommitID, error) {
	isCandidate, err := t.newPathChangeTest()
	if err != nil {
		return nil, err
	}
	var commits []index.CommitID
	for id := range index.CommitID(t.view.Size().Commits) {
		isMerge := len(t.view.Graph.Parents(id)) > 1
		if t.isAncestor(id) && (isCandidate(id) || isMerge && options.withMerges) {
			commits = append(commits, id)
		}
	}
	return commits, nil
}

// newPathChangeTest returns a predicate for the commits that changed a file within the selection's paths.
func (t *denseTracks) newPathChangeTest() (func(index.CommitID) bool, error) {
	if t.selection.Paths.IsEmpty() {
		return func(index.CommitID) bool { return true }, nil
	}
	changesPath := make([]bool, t.view.Size().Commits)
	for versions, err := range t.view.ReadPathHistories(t.selection.IncludesPath) {
		if err != nil {
			return nil, err
		}
		for _, change := range versions.Changes {
			changesPath[change.Commit] = true
		}
	}
	return func(id index.CommitID) bool { return changesPath[id] }, nil
}
