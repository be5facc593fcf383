// Package refhistory follows a selection of symbols through history: its log, including the changes that
// merges make, and its counts. Package blame builds on its timelines.
//
// A Timeline is the history of one selection, and a track is the history of one path in it. The postings of the index
// identify the commits and files in which lines with the symbols changed, and only those file versions are read and
// paired (sparse.go). For a dense selection such as "*", the postings would exclude nothing and load slowly, so each
// commit's tree is diffed on demand instead (dense.go).
package refhistory

import (
	"context"
	"errors"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// Timeline is the history of the files that contain one selection. It is safe for concurrent use.
type Timeline struct {
	View   *index.View
	Finder *occurrences.Finder
	// ReferenceFilters must be set before a log or a count, if the finder requires them.
	ReferenceFilters occurrences.ReferenceFilters[index.CommitID]

	tracks trackSource
	// isAncestor is also true for the tips.
	isAncestor func(index.CommitID) bool
}

// trackSource finds the files that may be relevant at a commit. Each list of tracks is sorted by path.
type trackSource interface {
	// getTrack returns the track of path, which must contain an occurrence at some commit.
	getTrack(path string) (*Track, error)
	// listFiles returns the files within the selection's paths that may contain an occurrence at commit.
	listFiles(ctx context.Context, commit index.CommitID) ([]snapshot.Version, error)
	// listPosted returns the tracks in which commit may have changed an occurrence's line since its first parent.
	listPosted(ctx context.Context, commit index.CommitID) ([]*Track, error)
	// listChanged returns the tracks that commit changed in any way.
	listChanged(ctx context.Context, commit index.CommitID) ([]*Track, error)
	// listMerged returns the tracks with postings on the side branches of merge.
	listMerged(ctx context.Context, merge index.CommitID) ([]*Track, error)
	// listDiffering returns the tracks whose state may differ between any of commits.
	listDiffering(ctx context.Context, commits ...index.CommitID) ([]*Track, error)
	// listCommits returns, unordered, the commits that may have changed an occurrence within the selection's paths.
	listCommits(options candidateOptions) ([]index.CommitID, error)
}

// candidateOptions selects the commits that listCommits returns in addition to those with postings.
type candidateOptions struct {
	// withUnposted includes the commits that changed a file in any way.
	withUnposted bool
	// withMerges includes the merges whose side branches have postings.
	withMerges bool
}

// A selection is dense if its postings exceed both limits. Above the first, most commits have several postings. Up to
// the second, they load in a few hundredths of a second in any history.
const (
	densePostingsPerCommit = 4
	minDensePostings       = 200_000
)

// Load returns the timeline of the selection of finder, for tips and their ancestors.
func Load(view *index.View, finder *occurrences.Finder, tips ...index.CommitID) (*Timeline, error) {
	t := NewDenseTimeline(view, finder, tips...)
	maxPostings := max(minDensePostings, densePostingsPerCommit*view.Size().Commits)
	sparse, err := loadSparseTracks(view, finder.Selection, t.isAncestor, maxPostings)
	if errors.Is(err, errDense) {
		return t, nil
	}
	t.tracks = sparse
	return t, err
}

// NewDenseTimeline is like Load, but treats any selection as dense, and so reads no postings.
func NewDenseTimeline(view *index.View, finder *occurrences.Finder, tips ...index.CommitID) *Timeline {
	isAncestor := view.NewAncestorTest(tips...)
	tracks := &denseTracks{view: view, selection: finder.Selection, isAncestor: isAncestor}
	return &Timeline{View: view, Finder: finder, tracks: tracks, isAncestor: isAncestor}
}

// GetTrack returns the track of path, which must contain an occurrence at some commit.
func (t *Timeline) GetTrack(path string) (*Track, error) { return t.tracks.getTrack(path) }

// PairWithParent pairs the occurrences of commit with those of parent, in onlyPath or, if that is empty, in all files.
func (t *Timeline) PairWithParent(
	ctx context.Context, commit, parent index.CommitID, onlyPath string, options occurrences.PairOptions,
) (occurrences.Pairing, error) {
	tracks, err := t.listTracksToPair(ctx, commit, parent, onlyPath)
	if err != nil {
		return occurrences.Pairing{}, err
	}
	return t.pairTracks(ctx, parent, commit, tracks, options)
}

func (t *Timeline) listTracksToPair(
	ctx context.Context, commit, parent index.CommitID, onlyPath string,
) ([]*Track, error) {
	if onlyPath != "" {
		tr, err := t.tracks.getTrack(onlyPath)
		return []*Track{tr}, err
	}
	if parent == t.View.GetFirstParent(commit) {
		return t.tracks.listChanged(ctx, commit)
	}
	posted, err := t.tracks.listPosted(ctx, commit)
	if err != nil {
		return nil, err
	}
	differing, err := t.tracks.listDiffering(ctx, commit, parent)
	return uniteTracks(posted, differing), err
}

// pairTracks pairs the occurrences of tracks at the commits from and to. It skips unchanged files.
func (t *Timeline) pairTracks(
	ctx context.Context,
	from, to index.CommitID,
	tracks []*Track,
	options occurrences.PairOptions,
) (occurrences.Pairing, error) {
	var changes []repo.Change
	missingDirectory := ""
	for _, tr := range tracks {
		// Files under a missing directory only appear to be added or removed with it.
		isUnderMissing := missingDirectory != "" && strings.HasPrefix(tr.path, missingDirectory)
		if isUnderMissing || tr.GetCount(to) == 0 && tr.GetCount(from) == 0 {
			continue
		}
		if snapshot.IsDirectory(tr.path) {
			missingDirectory = tr.path
		}
		change := repo.Change{Path: tr.path, Old: tr.GetVersion(from).Blob, New: tr.GetVersion(to).Blob}
		if change.Old != change.New {
			changes = append(changes, change)
		}
		if tr.path == "" { // the whole tree is missing
			break
		}
	}
	options.OldFilter = t.ReferenceFilters.GetFilter(from)
	options.NewFilter = t.ReferenceFilters.GetFilter(to)
	return t.Finder.Pair(ctx, changes, options)
}

// ListFiles returns the files within the selection's paths that may contain an occurrence at a commit, by path.
func (t *Timeline) ListFiles(ctx context.Context, at index.CommitID) ([]snapshot.Version, error) {
	return t.tracks.listFiles(ctx, at)
}

// ListCommits returns, unordered, the commits that may have changed an occurrence's line in the selection's paths.
func (t *Timeline) ListCommits() ([]index.CommitID, error) {
	return t.tracks.listCommits(candidateOptions{})
}

// ListChangedFiles is like ListFiles, but only for files in which commit may have changed an occurrence's line.
func (t *Timeline) ListChangedFiles(ctx context.Context, commit, at index.CommitID) ([]snapshot.Version, error) {
	posted, err := t.tracks.listPosted(ctx, commit)
	return listVersions(posted, t.Finder.Selection, at), err
}

func listVersions(tracks []*Track, selection occurrences.Selection, at index.CommitID) []snapshot.Version {
	var versions []snapshot.Version
	for _, tr := range tracks {
		if tr.GetCount(at) > 0 && selection.Paths.Match(tr.path) {
			versions = append(versions, tr.GetVersion(at))
		}
	}
	return versions
}
