package executor

import (
	"context"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
)

// FindEdits returns the definitions that commits, a revision or a range, changed in the files that match pathspecs.
func (e *Execution) FindEdits(ctx context.Context, commits string, pathspecs []string) ([]definitions.Edit, error) {
	paths, err := e.parseOutlinePaths(ctx, pathspecs)
	if err != nil {
		return nil, err
	}
	changeset, err := e.Revisions.ResolveChangeset(ctx, commits)
	if err != nil {
		return nil, err
	}
	if err := e.Reader.WarnUnmatched(paths, e.Reader.MatchInRange(changeset.Range)); err != nil {
		return nil, err
	}
	if len(changeset.MergeParents) > 0 {
		return e.findMergeEdits(ctx, changeset.To.Commit, changeset.MergeParents, paths)
	}
	return e.findRangeEdits(ctx, changeset.Range, paths)
}

func (e *Execution) findRangeEdits(ctx context.Context, revRange snapshot.Range,
	paths repo.Pathspec) ([]definitions.Edit, error) {
	files, err := e.Reader.ListChanges(ctx, revRange, snapshot.MatchAnyPath)
	if err != nil {
		return nil, err
	}
	sourceFiles := slices.DeleteFunc(slices.Clone(files), func(c repo.Change) bool {
		return !filecache.MayHaveDefinitions(c.Path)
	})
	comparison, err := definitions.Compare(ctx, e.Reader.Report, sourceFiles, definitions.NewDiffOpener(e.Cache))
	if err != nil {
		return nil, err
	}
	var edits []definitions.Edit
	hasEdit := map[string]bool{}
	isChanged := func(p definitions.Pair) bool { return len(p.ListAspects()) > 0 }
	for _, pair := range comparison.FilterChanges(isChanged, paths.Match) {
		edits = append(edits, definitions.Edit{Pair: pair})
		hasEdit[pair.GetPrimary().File.Version.Path] = true
		if pair.Old != nil {
			hasEdit[pair.Old.File.Version.Path] = true
		}
	}
	otherFiles := slices.DeleteFunc(files, func(c repo.Change) bool { return hasEdit[c.Path] || !paths.Match(c.Path) })
	e.reportFilesWithoutEdits(otherFiles)
	return edits, nil
}

// reportFilesWithoutEdits names files in a notice, so that a change to a build file or to imports is not overlooked.
func (e *Execution) reportFilesWithoutEdits(files []repo.Change) {
	if len(files) == 0 {
		return
	}
	names := files[0].Path
	if len(files) > 1 {
		names += fmt.Sprintf(" and %d more", len(files)-1)
	}
	e.report.AddNotice("changed, but in no definition: %s", names)
}

func (e *Execution) findMergeEdits(
	ctx context.Context, commit repo.Hash, parents []repo.Hash, paths repo.Pathspec,
) ([]definitions.Edit, error) {
	base, err := e.Revisions.FindOctopusBase(ctx, parents)
	if err != nil {
		return nil, fmt.Errorf("merge %.12s: %w", commit, err)
	}
	var sides [][]repo.Change
	for _, from := range slices.Concat([]repo.Hash{base}, parents) {
		revRange, err := e.Reader.ReadRange(from, commit)
		if err != nil {
			return nil, err
		}
		changes, err := e.Reader.ListChanges(ctx, revRange, filecache.MayHaveDefinitions)
		if err != nil {
			return nil, err
		}
		sides = append(sides, changes)
	}
	e.report.AddNotice(
		"%.12s is a merge, so only its own changes are shown; %.12[1]s^! shows all merged changes", commit)
	return definitions.FindMergeEdits(ctx, e.Cache, definitions.Merge{FromBase: sides[0], FromParents: sides[1:]},
		paths.Match)
}
