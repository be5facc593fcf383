package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/analysis/szz/affected"
	"github.com/symhist/symhist/history/internal/analysis/szz/culprit"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/index"
)

// CulpritQuery selects a fix. Its fields are documented at history.CulpritQuery.
type CulpritQuery struct {
	Fix    string
	Staged bool
	Paths  []string
	Limit  int
}

const defaultSuspectLimit = 5

// The reasons for which a fix has no suspect.
var (
	errNoSuspect   = errors.New("there is no suspect")
	errFirstCommit = fmt.Errorf("%w: no commit comes before the fix", errNoSuspect)
	errNoText      = fmt.Errorf("%w: the fix changes no text", errNoSuspect)
	errNoEvidence  = fmt.Errorf("%w: the fix changes no earlier line, and uses no rare earlier name", errNoSuspect)
)

// FindSuspects returns the suspects for q's fix, most likely first. If there is none, a notice gives the reason.
func (e *Execution) FindSuspects(ctx context.Context, q CulpritQuery) (*index.View, []*culprit.Suspect, error) {
	fixRange, patch, err := e.readFix(ctx, q)
	if errors.Is(err, errNoSuspect) {
		e.report.AddNotice("%v", err)
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	view, ids, err := e.Access.RequireView(ctx, fixRange.From.Commit)
	if err != nil {
		return nil, nil, err
	}
	fix := culprit.Fix{Patch: patch, Base: ids[0]}
	suspects, err := e.rankSuspects(ctx, view, fix, cmp.Or(max(q.Limit, 0), defaultSuspectLimit))
	if err == nil && len(suspects) == 0 {
		e.report.AddNotice("%v", errNoEvidence)
	}
	return view, suspects, err
}

func (e *Execution) rankSuspects(ctx context.Context, view *index.View, fix culprit.Fix,
	limit int) ([]*culprit.Suspect, error) {
	suspects, err := culprit.Rank(ctx, e.newFollower(view), fix, limit)
	if len(suspects) > 0 && suspects[0].IsBoundary {
		e.report.AddNotice("the history is truncated at the top suspect, so the culprit may be older")
	}
	return suspects, err
}

// readFix returns the range and patch of q's fix. It fails with errNoSuspect if no commit can be a suspect for it.
func (e *Execution) readFix(ctx context.Context, q CulpritQuery) (revision.Changeset, culprit.Patch, error) {
	paths, err := e.ParsePathspec(ctx, q.Paths)
	if err != nil {
		return revision.Changeset{}, culprit.Patch{}, err
	}
	fixRange, err := e.resolveFix(ctx, q)
	if err != nil {
		return fixRange, culprit.Patch{}, err
	}
	if fixRange.From.Commit.IsZero() {
		return fixRange, culprit.Patch{}, errFirstCommit
	}
	if err := e.Reader.WarnUnmatched(paths, e.Reader.MatchInRange(fixRange.Range)); err != nil {
		return fixRange, culprit.Patch{}, err
	}
	patch, err := e.readPatch(ctx, fixRange, paths)
	return fixRange, patch, err
}

func (e *Execution) resolveFix(ctx context.Context, q CulpritQuery) (revision.Changeset, error) {
	if !q.Staged {
		return e.Revisions.ResolveChangeset(ctx, q.Fix)
	}
	if q.Fix != "" {
		return revision.Changeset{}, errors.New("a fix revision cannot be combined with the staged changes")
	}
	revRange, err := e.Revisions.ResolveRange(ctx, revision.Range{Staged: true})
	return revision.Changeset{Range: revRange}, err
}

func (e *Execution) readPatch(ctx context.Context, fixRange revision.Changeset,
	paths repo.Pathspec) (culprit.Patch, error) {
	changes, err := e.Reader.ListChanges(ctx, fixRange.Range, paths.Match)
	if err != nil {
		return culprit.Patch{}, err
	}
	patch, err := culprit.ReadPatch(ctx, e.Cache, changes)
	switch {
	case err != nil:
		return patch, err
	case len(patch.Files) == 0:
		return patch, errNoText
	case patch.Category == culprit.Anything:
		e.report.AddNotice("the fix changes no code, so its documentation, comment and formatting changes are used")
	}
	if len(fixRange.MergeParents) > 0 {
		e.report.AddNotice("%.12s is a merge, so all the merged changes are used as the fix", fixRange.To.Commit)
	}
	return patch, nil
}

// AffectedQuery selects a fix and the releases to classify. Its fields are documented at history.AffectedQuery.
type AffectedQuery struct {
	Fix            string
	Paths          []string
	Introduced     string
	Tags, Branches []string
}

// ReleaseStatus is the status of a release, given that the commit Introduced introduced the bug.
type ReleaseStatus struct {
	affected.Result
	Release    Release
	Introduced Commit
}

// ClassifyReleases emits the status of each release, in release order, and then of each branch.
func (e *Execution) ClassifyReleases(ctx context.Context, q AffectedQuery, emit Emitter[ReleaseStatus]) error {
	fixRange, patch, err := e.readFix(ctx, CulpritQuery{Fix: q.Fix, Paths: q.Paths})
	if err != nil {
		return err
	}
	introduced := fixRange.From.Commit // a placeholder
	if q.Introduced != "" {
		if introduced, err = e.Revisions.ResolveCommit(ctx, q.Introduced); err != nil {
			return err
		}
	}
	criteria := release.Criteria{Tags: q.Tags, Branches: q.Branches}
	selected, omittedCount, err := e.NewReleaseSelector().SelectReleases(ctx, criteria)
	if omittedCount > 0 {
		e.report.AddNotice("omitted tags that are not releases of this project: %d", omittedCount)
	}
	if err != nil || len(selected) == 0 {
		return err
	}
	releases, releaseCommits, err := e.readReleases(selected)
	if err != nil {
		return err
	}
	bugCommits := []repo.Hash{fixRange.From.Commit, fixRange.To.Commit, introduced}
	view, ids, err := e.Access.RequireView(ctx, slices.Concat(bugCommits, releaseCommits)...)
	if err != nil {
		return err
	}
	bug := affected.Bug{Fix: culprit.Fix{Patch: patch, Base: ids[0]}, FixedBy: ids[1], Introduced: ids[2]}
	if err := e.resolveIntroducingCommit(ctx, view, &bug, q.Introduced); err != nil {
		return err
	}
	results, err := affected.ClassifyReleases(ctx, e.newFollower(view), bug, ids[len(bugCommits):])
	if err != nil {
		return err
	}
	introducingCommit, err := e.LoadIndexedCommit(view, bug.Introduced)
	if err != nil {
		return err
	}
	for n, result := range results {
		if err := emit(ReleaseStatus{Result: result, Release: releases[n], Introduced: introducingCommit}); err != nil {
			return err
		}
	}
	return nil
}

// resolveIntroducingCommit validates the commit called name or, if name is empty, sets bug to the top suspect.
func (e *Execution) resolveIntroducingCommit(ctx context.Context, view *index.View, bug *affected.Bug,
	name string) error {
	if name == "" {
		suspects, err := e.rankSuspects(ctx, view, bug.Fix, 1)
		if err != nil {
			return err
		}
		if len(suspects) == 0 {
			return fmt.Errorf("%w; specify the bug-introducing commit", errNoEvidence)
		}
		bug.Introduced, bug.Evidence = suspects[0].Commit, suspects[0].Evidence
	} else if view.NewAncestorTest(bug.Introduced)(bug.FixedBy) {
		return fmt.Errorf("%s cannot have introduced the bug: it already contains the fix", name)
	}
	isBoundary, err := view.IsBoundary(bug.Introduced)
	if isBoundary {
		e.report.AddWarning("the history is truncated at the bug-introducing commit, so the bug may be older")
	}
	return err
}
