package executor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/blame"
	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
)

// BlameQuery selects the occurrences to blame. Its fields are documented at history.BlameQuery.
type BlameQuery struct {
	Selection
	// The paths of Lines are relative to the opened directory.
	Lines                       []occurrences.LineRange
	Revision                    Revision
	Strict, WithTrail           bool
	IgnoreRevs, IgnoreRevsFiles []string
}

// BlameFile is the selected occurrences of one file.
type BlameFile struct {
	View        *index.View
	Occurrences []*occurrences.Occurrence
	// Follow reports the steps and the origin of each of Occurrences to a listener.
	Follow func(blame.Listener) error
}

// Blame emits the records that convert returns for each file with selected occurrences, in path order.
func (e *Execution) Blame[T any](
	ctx context.Context, q BlameQuery, convert func(BlameFile) ([]T, error), emit Emitter[T],
) error {
	lines, err := e.parseBlameLines(q)
	if err != nil {
		return err
	}
	snap, err := e.resolveBlameSnapshot(ctx, q, lines)
	if err != nil {
		return err
	}
	req, err := e.newBlameRequest(ctx, q, snap, lines)
	if req == nil || err != nil {
		return err
	}
	plan, err := e.planBlame(ctx, q, req, snap)
	if err != nil {
		return err
	}
	filter := req.newOriginFilter()
	blameFile := func(ctx context.Context, file snapshot.Version) ([]T, error) {
		selected, err := plan.blame.FindOccurrences(file)
		if err != nil {
			return nil, err
		}
		if len(lines) > 0 {
			selected = req.finder.FilterByLines(lines, selected)
		}
		selected, err = req.filterOccurrences(filter, file, selected)
		if err != nil {
			return nil, err
		}
		follow := func(listener blame.Listener) error {
			if plan.edges != nil {
				return blame.FollowWorkTree(ctx, plan.edges, selected, listener)
			}
			return plan.blame.Follow(ctx, selected, listener)
		}
		return convert(BlameFile{View: plan.view, Occurrences: selected, Follow: follow})
	}
	err = emit.InOrder(ctx, plan.files, e.wrapWithProgress(len(plan.files), diagnostics.UnitFiles, blameFile))
	return req.reportOmitted("occurrence", err)
}

// blamePlan is the files to blame, and the state that tracks their occurrences through history.
type blamePlan struct {
	view  *index.View
	files []snapshot.Version
	// blame starts at the snapshot's commit.
	blame *blame.Blame
	// edges is nil unless the files are those of the work tree.
	edges []*blame.WorkTreeEdge
}

func (e *Execution) planBlame(
	ctx context.Context, q BlameQuery, req *request, snap snapshot.Snapshot,
) (*blamePlan, error) {
	ignored, err := e.Revisions.ResolveIgnoreRevs(ctx, q.IgnoreRevs, q.IgnoreRevsFiles)
	if err != nil {
		return nil, err
	}
	commits, err := e.listBlameTips(ctx, snap)
	if err != nil {
		return nil, err
	}
	view, tips, err := e.Access.RequireView(ctx, commits...)
	if err != nil {
		return nil, err
	}
	catalog, err := view.NewCatalog(tips[0])
	if err != nil {
		return nil, err
	}
	catalog.Snapshot = snap
	if err := req.resolveWithAliases(ctx, catalog); err != nil {
		return nil, err
	}
	if err := e.Reader.WarnUnmatched(req.finder.Selection.Paths, e.Reader.MatchInSnapshot(snap)); err != nil {
		return nil, err
	}
	refHistory, err := refhistory.Load(view, req.finder.WithoutQualifiers(), tips...)
	if err != nil {
		return nil, err
	}
	options := blame.Options{Strict: q.Strict, WithSteps: q.WithTrail, Ignored: ignored}
	plan := &blamePlan{view: view, blame: blame.New(refHistory, tips[0], options)}
	if snap.Uncommitted == nil {
		plan.files, err = refHistory.ListFiles(ctx, tips[0])
		return plan, err
	}
	for _, tip := range tips {
		edge, err := blame.New(refHistory, tip, options).PairWorkTree(ctx, snap.Uncommitted)
		if err != nil {
			return nil, err
		}
		plan.edges = append(plan.edges, edge)
	}
	plan.files, err = findFiles(ctx, catalog, req.finder.Selection)
	return plan, err
}

// resolveBlameSnapshot returns the snapshot to blame. The work tree is not scanned if every file of lines equals its
// version at HEAD. Otherwise untracked files are included, since code may have moved to one.
func (e *Execution) resolveBlameSnapshot(ctx context.Context, q BlameQuery,
	lines []occurrences.LineRange) (snapshot.Snapshot, error) {
	if !q.Revision.WorkTree {
		commitTree, err := e.resolveCommitTree(ctx, q.Revision)
		return snapshot.Snapshot{Treeish: commitTree}, err
	}
	selectsOnlyLines := len(lines) > 0 && q.Of == "" && q.Revision == Revision{WorkTree: true}
	isModified := func(l occurrences.LineRange) bool { return !e.isUnmodified(ctx, l.Path) }
	if selectsOnlyLines && !slices.ContainsFunc(lines, isModified) {
		return e.resolveSnapshot(ctx, Revision{})
	}
	return e.resolveSnapshot(ctx, q.Revision)
}

// isUnmodified reports whether HEAD has path, and the work tree has the same bytes or no such file.
// After any error it returns false, and the full comparison then reports the error.
func (e *Execution) isUnmodified(ctx context.Context, path string) bool {
	version, err := e.FindCommittedVersion(ctx, Revision{}, path)
	if err != nil || e.Reader.Git.WorkTree == "" {
		return false
	}
	onDisk, err := e.Reader.Git.ReadWorkTreeFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		e.report.AddNotice("%s is not in the working tree, so its version at HEAD is used", path)
		return true
	}
	committed, blobErr := e.Reader.Git.ReadBlob(version.Blob, nil)
	return err == nil && blobErr == nil && bytes.Equal(onDisk, committed)
}

// listBlameTips returns the commit of snap and, for the work tree during a merge, MERGE_HEAD after it.
func (e *Execution) listBlameTips(ctx context.Context, snap snapshot.Snapshot) ([]repo.Hash, error) {
	if snap.Uncommitted == nil {
		return []repo.Hash{snap.Treeish.Commit}, nil
	}
	tips, err := e.Revisions.ResolveCommits(ctx, []string{"HEAD", "MERGE_HEAD"})
	if errors.Is(err, repo.ErrUnknownRevision) {
		return e.Revisions.ResolveCommits(ctx, []string{"HEAD"})
	}
	return tips, err
}

// filterOccurrences returns the candidates, which are occurrences in version, that pass filter and are not omitted.
func (r *request) filterOccurrences(
	filter occurrences.ReferenceFilter, version snapshot.Version, candidates []*occurrences.Occurrence,
) ([]*occurrences.Occurrence, error) {
	if filter == nil {
		return candidates, nil
	}
	file, err := r.openFile(version, filter, new(snapshot.Buffer))
	if err != nil {
		return nil, err
	}
	isUnresolvedByOffset := map[int]bool{}
	for _, o := range file.Occurrences {
		isUnresolvedByOffset[o.Start] = o.IsUnresolved
	}
	return slices.DeleteFunc(candidates, func(o *occurrences.Occurrence) bool {
		isUnresolved, isMatch := isUnresolvedByOffset[o.Start]
		o.IsUnresolved = isUnresolved
		return !isMatch || r.omitUnresolved(isUnresolved)
	}), nil
}
