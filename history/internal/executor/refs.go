package executor

import (
	"context"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// RefsQuery selects the occurrences at a revision.
type RefsQuery struct {
	Selection
	Revision          Revision
	RecurseSubmodules bool
	// DefinitionsOnly allows references to be omitted. Some may remain.
	DefinitionsOnly bool
}

// FindReferences emits the records that convert returns for each file with selected occurrences, in path order.
func (e *Execution) FindReferences[T any](
	ctx context.Context, q RefsQuery, convert func(*occurrences.File) []T, emit Emitter[T],
) error {
	if q.DefinitionsOnly && !treesitter.CanParse {
		return diagnostics.ErrNoParser
	}
	e.enableSubmodules(q.RecurseSubmodules)
	req, err := e.newRequest(ctx, q.Selection)
	if err != nil {
		return err
	}
	catalog, err := req.resolveAtRevision(ctx, q.Revision)
	if err != nil {
		return err
	}
	files, err := req.listCandidateFiles(ctx, catalog, q.DefinitionsOnly)
	if err != nil {
		return err
	}
	filter := req.newOriginFilter().WithPostfilter(req.finder, req.includeOccurrence)
	if q.DefinitionsOnly {
		filter = filter.WithPrefilter(req.finder, isDefinitionOrDeclaration)
	}
	findInFile := func(_ context.Context, version snapshot.Version) ([]T, error) {
		buffer := snapshot.AcquireBuffer()
		defer buffer.Release()
		file, err := req.openFile(version, filter, buffer)
		if err != nil {
			return nil, err
		}
		return convert(file), nil
	}
	err = emit.InOrder(ctx, files, e.wrapWithProgress(len(files), diagnostics.UnitFiles, findInFile))
	return req.reportOmitted("occurrence", err)
}

// resolveAtRevision calls resolveInCatalog with the catalog of rev, and returns that catalog.
func (r *request) resolveAtRevision(ctx context.Context, rev Revision) (*index.Catalog, error) {
	snap, err := r.execution.resolveSnapshotWithPaths(ctx, rev, r.finder.Selection.Paths)
	if err != nil {
		return nil, err
	}
	catalog, err := r.execution.Access.NewCatalog(ctx, snap)
	if err != nil {
		return nil, err
	}
	return catalog, r.resolveInCatalog(ctx, catalog)
}

// listCandidateFiles returns the files of catalog, the origin, that may contain a selected occurrence, sorted by path.
func (r *request) listCandidateFiles(
	ctx context.Context, catalog *index.Catalog, definitionsOnly bool,
) ([]snapshot.Version, error) {
	if definitionsOnly && r.reportMissingDefinition() {
		return nil, nil
	}
	if r.selection.Of != "" && (definitionsOnly || r.refQuery.IsLocal()) {
		return r.refQuery.ListDefiningFiles(r.finder.Selection.IncludesPath)
	}
	if r.refQuery != nil && !definitionsOnly {
		if err := r.addAliases(ctx, r.refQuery.Origin); err != nil {
			return nil, err
		}
	}
	return findFiles(ctx, catalog, r.finder.Selection)
}

func findFiles(ctx context.Context, catalog *index.Catalog,
	selection occurrences.Selection) ([]snapshot.Version, error) {
	return catalog.FindFiles(ctx, index.NewLookup(selection.Symbols, selection.AllRoles), selection.IncludesPath)
}
