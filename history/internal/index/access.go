package index

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/store"
)

// Access is one query's handle on the index. It is not safe for concurrent use, but its views are.
type Access struct {
	index  *Index
	reader *snapshot.Reader
	// git is the reader's repository without its submodules, and fingerprint is that of an index of it.
	git         *repo.Repo
	fingerprint string
	acquired    []*generation
	// corruption is the corruption that this query found in a generation, until that is rebuilt.
	corruption *corruption
}

type corruption struct {
	stored *store.Index
	cause  error
}

// isCurrent reports whether the corrupt generation is still current. Another process may have rebuilt it.
func (c *corruption) isCurrent() bool { return c != nil && c.stored.IsCurrent() }

// NewAccess returns a handle for one query. The caller must call Release.
func (ix *Index) NewAccess(reader *snapshot.Reader) *Access {
	return &Access{index: ix, reader: reader, git: reader.Git, fingerprint: computeFingerprint(reader.Git)}
}

// Release releases all views that a has returned.
func (a *Access) Release() {
	for _, e := range a.acquired {
		a.index.releaseGeneration(e)
	}
	a.acquired = nil
}

// Recover reports whether err, which ended an attempt at a query, is corruption that a rebuild would repair. If so, it
// releases all views, and the next view comes from a rebuilt index.
func (a *Access) Recover(err error) bool {
	if !errors.Is(err, store.ErrCorrupt) || len(a.acquired) == 0 {
		return false
	}
	a.corruption = &corruption{stored: a.acquired[len(a.acquired)-1].stored, cause: err}
	a.Release()
	return true
}

// requirement is how much a query depends on the index.
type requirement int

const (
	// optional is for a query that can scan the trees instead, which are always up to date. Such a query builds no
	// first index, waits for no writer, and accepts a stale index.
	optional requirement = iota
	required
)

// RequireView returns a view of the whole history of commits, and their IDs. It indexes any missing commits.
func (a *Access) RequireView(ctx context.Context, commits ...repo.Hash) (*View, []CommitID, error) {
	return a.acquireView(ctx, commits, required)
}

// TryView is like RequireView for a query that can scan the trees. It returns a nil view if scanning is better.
func (a *Access) TryView(ctx context.Context, commits ...repo.Hash) (*View, []CommitID, error) {
	view, ids, err := a.acquireView(ctx, commits, optional)
	switch {
	case errors.Is(err, store.ErrNoIndex), errors.Is(err, store.ErrBusy), errors.Is(err, errReplacementsChanged):
		return nil, nil, nil
	case errors.Is(err, store.ErrNewerFormat), isUnwritable(err):
		a.reader.Report.AddPersistentNotice("reading the trees directly: %v", err)
		return nil, nil, nil
	}
	return view, ids, err
}

func isUnwritable(err error) bool {
	causes := []error{fs.ErrPermission, syscall.EROFS, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// PeekView returns a view if commit is already indexed, and otherwise nil. It is for optional speedups. It never
// writes, and leaves any index error to the next query that requires the index.
func (a *Access) PeekView(commit repo.Hash) (*View, CommitID) {
	view, ids, _ := a.openView([]repo.Hash{commit}, optional)
	if view == nil {
		return nil, 0
	}
	return view, ids[0]
}

// maxAttempts limits how often a query writes the index, since another process may replace it before it is read.
const maxAttempts = 5

func (a *Access) acquireView(ctx context.Context, commits []repo.Hash, level requirement) (*View, []CommitID, error) {
	for range maxAttempts {
		view, ids, err := a.openView(commits, level)
		if view != nil {
			return view, ids, nil
		}
		wouldBuildFirst := errors.Is(err, store.ErrNoIndex) && level == required
		isScanFaster := errors.Is(err, errReplacementsChanged) && level == optional
		if isScanFaster || err != nil && !wouldBuildFirst && !requiresRebuild(err) {
			return nil, nil, err
		}
		job := updateJob{tips: commits, wait: level == required, corruption: a.corruption}
		job.isDoneByAnother = func() bool {
			view, ids, _ = a.openView(commits, level) // the job detects any error again once it has the lock
			return view != nil
		}
		if _, err := a.runUpdate(ctx, job); err != nil || view != nil {
			return view, ids, err
		}
		a.corruption = nil
	}
	return nil, nil, errors.New("the index was replaced repeatedly; another version of symhist may be using it")
}

func requiresRebuild(err error) bool {
	return errors.Is(err, store.ErrCorrupt) || errors.Is(err, store.ErrOutdated) || errors.Is(err, indexer.ErrStale)
}

// openView returns a view of the current generation if it is valid and contains commits, and otherwise nil.
func (a *Access) openView(commits []repo.Hash, level requirement) (*View, []CommitID, error) {
	e, err := a.index.acquireGeneration(a.fingerprint)
	if err != nil {
		return nil, nil, err
	}
	ids, err := a.validateAndFindIDs(e, commits, level)
	if ids != nil {
		return a.newView(e), ids, nil
	}
	if errors.Is(err, store.ErrCorrupt) {
		a.corruption = &corruption{stored: e.stored, cause: err}
	}
	a.index.releaseGeneration(e)
	return nil, nil, err
}

func (a *Access) validateAndFindIDs(e *generation, commits []repo.Hash, level requirement) ([]CommitID, error) {
	if a.corruption.isCurrent() {
		return nil, a.corruption.cause
	}
	if level == required {
		if err := a.checkStaleness(e.stored); err != nil {
			return nil, err
		}
	}
	return e.findCommitIDs(commits)
}

// checkStaleness fails if the repository now has objects that the index lacked, or another shallow boundary.
func (a *Access) checkStaleness(stored *store.Index) error {
	shallow, err := a.git.ReadShallowBoundary()
	if err != nil {
		return err
	}
	return indexer.CheckStaleness(stored, a.git.Objects, shallow)
}

// newView returns a view of the acquired generation e, and retains e until Release.
func (a *Access) newView(e *generation) *View {
	a.acquired = append(a.acquired, e)
	return &View{Graph: e.graph, generation: e, reader: a.reader}
}

// UpdateResult is the result of Update.
type UpdateResult struct {
	Added int // commits
	View  *View
	Tips  []CommitID
}

// Update indexes tips and their ancestors. If rebuild is set it starts from scratch, and the old index remains in use
// until the new one is complete.
func (a *Access) Update(ctx context.Context, tips []repo.Hash, rebuild bool) (UpdateResult, error) {
	if !rebuild {
		// The writer detects and handles any error again.
		if view, ids, _ := a.openView(tips, required); view != nil {
			return UpdateResult{View: view, Tips: ids}, nil
		}
	}
	added, err := a.runUpdate(ctx, updateJob{tips: tips, wait: true, rebuild: rebuild, corruption: a.corruption})
	if err != nil {
		return UpdateResult{}, err
	}
	a.corruption = nil
	view, ids, err := a.RequireView(ctx, tips...)
	return UpdateResult{Added: added, View: view, Tips: ids}, err
}

// SkipNewer follows the first parents of commit past those committed after date, as far as they are indexed. It is only
// an optimization: without an index it returns commit.
func (a *Access) SkipNewer(commit repo.Hash, date time.Time) (repo.Hash, error) {
	shallow, err := a.git.ReadShallowBoundary()
	if err != nil || len(shallow) > 0 { // only the commit objects show the current shallow boundary
		return commit, err
	}
	view, id := a.PeekView(commit)
	if view == nil {
		return commit, nil
	}
	return view.skipNewer(id, date.Unix())
}
