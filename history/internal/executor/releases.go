package executor

import (
	"context"
	"time"

	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/analysis/release"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// Release is a selected tag, branch or revision, and its committer date.
type Release struct {
	release.SelectedCommit
	Date time.Time
}

// ReleaseCount is the number of occurrences of Symbol in a release.
type ReleaseCount struct {
	Symbol  string
	Release Release
	refhistory.Count
}

// NewReleaseSelector returns a selector of the repository's releases.
func (e *Execution) NewReleaseSelector() release.Selector {
	return release.Selector{Cache: e.Cache, Resolver: e.Revisions}
}

// readReleases returns selected with their dates, and their commits.
func (e *Execution) readReleases(selected []release.SelectedCommit) (releases []Release, commits []repo.Hash, _ error) {
	for _, ref := range selected {
		commit, err := e.Reader.Git.ReadCommit(ref.Commit)
		if err != nil {
			return nil, nil, err
		}
		releases = append(releases, Release{SelectedCommit: ref, Date: commit.Committer.When})
		commits = append(commits, ref.Commit)
	}
	return releases, commits, nil
}

// CountInReleases emits a count for each symbol of s in each release that criteria selects, grouped by symbol.
func (e *Execution) CountInReleases(
	ctx context.Context, s Selection, criteria release.Criteria, withDefinitions bool, emit Emitter[ReleaseCount],
) error {
	req, err := e.newRequest(ctx, s)
	if err != nil {
		return err
	}
	if withDefinitions && !treesitter.CanParse {
		return diagnostics.ErrNoParser
	}
	selected, err := e.NewReleaseSelector().SelectCommits(ctx, criteria)
	if err != nil || len(selected) == 0 {
		return err
	}
	releases, commits, err := e.readReleases(selected)
	if err != nil {
		return err
	}
	counter, err := e.newCounter(ctx, req, commits, criteria.Revisions, withDefinitions)
	if err != nil {
		return err
	}
	advance := e.report.StartProgress(0, diagnostics.UnitSymbols)
	emitRow := func(symbol string, counts []refhistory.Count) error {
		defer advance(1)
		for n, count := range counts {
			if err := emit(ReleaseCount{Symbol: symbol, Release: releases[n], Count: count}); err != nil {
				return err
			}
		}
		return nil
	}
	return refhistory.ForEachRow(ctx, counter, req.finder.Selection.Symbols, s.IgnoreCase, emitRow)
}

func (e *Execution) newCounter(
	ctx context.Context, req *request, commits []repo.Hash, revisions []string, withDefinitions bool,
) (refhistory.Counter, error) {
	origin, err := e.findOrigin(ctx, req.selection, revisions, commits)
	if err != nil {
		return nil, err
	}
	view, ids, err := e.Access.RequireView(ctx, append(commits, origin)...)
	if err != nil {
		return nil, err
	}
	ids, originID := ids[:len(commits)], ids[len(commits)]
	if err := req.resolveAtCommit(ctx, view, originID); err != nil {
		return nil, err
	}
	if err := req.addCommitAliases(ctx, view, ids...); err != nil {
		return nil, err
	}
	finder := req.finder
	if err := e.Reader.WarnUnmatched(finder.Selection.Paths, view.NewCommitsFileTest(ids)); err != nil {
		return nil, err
	}
	if !withDefinitions && !finder.Selection.IsQualified() {
		return refhistory.CountInPostings(view, finder.Selection, ids)
	}
	refHistory, err := refhistory.Load(view, finder, ids...)
	if err != nil {
		return nil, err
	}
	filters := req.newCommitFilters(ctx, view, originID)
	if filters != nil {
		refHistory.ReferenceFilters = func(commit index.CommitID) occurrences.ReferenceFilter {
			return filters(commit).WithPostfilter(finder, req.includeOccurrence)
		}
	}
	counter, err := refHistory.CountInFiles(ctx, ids, withDefinitions)
	if omittedCount := req.omittedCount.Load(); err == nil && omittedCount > 0 {
		e.report.AddNotice("the counts omit unresolved occurrences, %d in total; --unsure includes them", omittedCount)
	}
	return counter, err
}

// findOrigin returns the commit in which s is resolved: with Of, the last of revisions, or HEAD; else the last counted.
func (e *Execution) findOrigin(
	ctx context.Context, s Selection, revisions []string, counted []repo.Hash,
) (repo.Hash, error) {
	switch {
	case s.Of == "":
		return counted[len(counted)-1], nil
	case len(revisions) == 0:
		return e.ResolveCommit(ctx, Revision{})
	}
	return e.ResolveCommit(ctx, Revision{Name: revisions[len(revisions)-1]})
}
