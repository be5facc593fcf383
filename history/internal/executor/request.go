package executor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/symhist/symhist/history/internal/analysis/defhistory"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/reffilter"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

// request is a parsed Selection, with the state for filtering its occurrences by name resolution.
type request struct {
	execution *Execution
	selection Selection
	finder    *occurrences.Finder
	// refQuery is nil if the selection matches by word only.
	refQuery *reffilter.Query
	// tracker finds the referent of refQuery in other snapshots.
	tracker *defhistory.Tracker
	// omittedCount is the number of unresolved records omitted from the result.
	omittedCount atomic.Int64
}

// newRequest parses s. The request must be resolved in a snapshot before its finder is used.
func (e *Execution) newRequest(ctx context.Context, s Selection) (*request, error) {
	if s.Of != "" && !treesitter.CanParse {
		return nil, diagnostics.ErrNoParser
	}
	finder, err := e.newFinder(ctx, s)
	return &request{execution: e, selection: s, finder: finder}, err
}

// newOutlineRequest is newRequest for a query that cannot run without a parser.
func (e *Execution) newOutlineRequest(ctx context.Context, s Selection) (*request, error) {
	if !treesitter.CanParse {
		return nil, diagnostics.ErrNoParser
	}
	return e.newRequest(ctx, s)
}

func (r *request) needsResolution() bool {
	return r.selection.Of != "" || treesitter.CanParse && r.finder.Selection.Symbols.HasQualifier()
}

// resolveInCatalog resolves the reference query, if the selection needs one, in the snapshot of catalog.
func (r *request) resolveInCatalog(ctx context.Context, catalog *index.Catalog) error {
	if !r.needsResolution() {
		return nil
	}
	origin := r.openSnapshot(ctx, catalog)
	location, err := r.parseLocation(origin)
	if err != nil {
		return err
	}
	r.refQuery, err = reffilter.NewQuery(r.finder, origin, location)
	if _, isLocationError := errors.AsType[*reffilter.LocationError](err); isLocationError {
		return notFoundError{err}
	}
	if err == nil {
		r.finder = r.refQuery.Finder
		r.tracker = defhistory.NewTracker(r.refQuery)
	}
	return err
}

// notFoundError matches ErrNotFound, but has the message of the embedded error.
type notFoundError struct{ error }

func (notFoundError) Unwrap() error { return ErrNotFound }

// parseLocation parses Of. Its path is relative to the opened directory or, if no such file exists, to the root.
func (r *request) parseLocation(origin *reffilter.Snapshot) (*reffilter.Location, error) {
	if r.selection.Of == "" {
		return nil, nil
	}
	location, err := reffilter.ParseLocation(r.selection.Of)
	if err != nil {
		return nil, err
	}
	inputPath := location.Path
	location.Path, err = r.execution.Reader.Git.MakeRootRelative(inputPath)
	if err != nil {
		return nil, fmt.Errorf("%w %q: %w", querylang.ErrPattern, inputPath, err)
	}
	if _, err := origin.Files.FindVersion(location.Path); err != nil && filepath.IsLocal(inputPath) {
		location.Path = filepath.ToSlash(filepath.Clean(inputPath))
	}
	return &location, nil
}

// resolveAtCommit is resolveWithAliases for a commit of view.
func (r *request) resolveAtCommit(ctx context.Context, view *index.View, commit index.CommitID) error {
	if !r.needsResolution() {
		return nil
	}
	catalog, err := view.NewCatalog(commit)
	if err != nil {
		return err
	}
	return r.resolveWithAliases(ctx, catalog)
}

// resolveWithAliases calls resolveInCatalog, and then adds the aliases in the snapshot of catalog.
func (r *request) resolveWithAliases(ctx context.Context, catalog *index.Catalog) error {
	if err := r.resolveInCatalog(ctx, catalog); err != nil || r.refQuery == nil {
		return err
	}
	return r.addAliases(ctx, r.refQuery.Origin)
}

// addAliases extends the finder with the aliases that the query's targets have in snap.
func (r *request) addAliases(ctx context.Context, snap *reffilter.Snapshot) error {
	err := r.refQuery.ExpandAliases(snap, r.tracker.NewLocator(ctx))
	r.finder = r.refQuery.Finder
	return err
}

// addCommitAliases calls addAliases for each of commits.
func (r *request) addCommitAliases(ctx context.Context, view *index.View, commits ...index.CommitID) error {
	if r.refQuery == nil {
		return nil
	}
	for _, commit := range commits {
		catalog, err := view.NewCatalog(commit)
		if err != nil {
			return err
		}
		if err := r.addAliases(ctx, r.openSnapshot(ctx, catalog)); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) openSnapshot(ctx context.Context, catalog *index.Catalog) *reffilter.Snapshot {
	return reffilter.OpenSnapshot(ctx, r.execution.Cache, catalog)
}

// newFilter returns the reference filter for snap, which is the origin or can be compared with it.
func (r *request) newFilter(ctx context.Context, snap *reffilter.Snapshot) occurrences.ReferenceFilter {
	return r.refQuery.NewFilter(snap, r.tracker.NewLocator(ctx))
}

// newOriginFilter returns the reference filter for the origin, or nil if there is no reference query.
func (r *request) newOriginFilter() occurrences.ReferenceFilter {
	if r.refQuery == nil {
		return nil
	}
	return r.refQuery.NewFilter(r.refQuery.Origin, nil)
}

// newCommitFilters returns the filter for each commit of view, or nil without a reference query resolved at origin.
func (r *request) newCommitFilters(
	ctx context.Context, view *index.View, origin index.CommitID,
) occurrences.ReferenceFilters[index.CommitID] {
	if r.refQuery == nil {
		return nil
	}
	return r.tracker.NewCommitFilters(ctx, view, origin)
}

// omitUnresolved reports whether a record is omitted from the result for being unresolved, and counts it if so.
func (r *request) omitUnresolved(isUnresolved bool) bool {
	isOmitted := isUnresolved && !r.selection.Unsure
	if isOmitted {
		r.omittedCount.Add(1)
	}
	return isOmitted
}

// includeOccurrence is the negation of omitUnresolved for o.
func (r *request) includeOccurrence(o *occurrences.Occurrence) bool {
	return !r.omitUnresolved(o.IsUnresolved)
}

// isDefinitionOrDeclaration reports whether o is in code and is not a reference.
func isDefinitionOrDeclaration(o *occurrences.Occurrence) bool {
	return o.Role == lex.Code && o.Label().Role != summary.Reference
}

// reportMissingDefinition reports whether the target of Of has no definition in the repository, with a notice if so.
func (r *request) reportMissingDefinition() bool {
	if r.selection.Of == "" || len(r.refQuery.Definitions()) > 0 {
		return false
	}
	of, report := r.selection.Of, r.execution.report
	if name := r.refQuery.ExternalName(); name != "" {
		report.AddNotice("%s resolves to %s, which is defined outside the repository", of, name)
	} else {
		report.AddNotice("%s resolves to a package or a module, which has no definition", of)
	}
	return true
}

// reportOmitted sends a notice with the number of omitted unresolved records, unless err is set. It returns err.
func (r *request) reportOmitted(noun string, err error) error {
	if err == nil {
		r.execution.reportUnresolved(int(r.omittedCount.Load()), noun)
	}
	return err
}

func (e *Execution) reportUnresolved(count int, noun string) {
	switch {
	case count == 1:
		e.report.AddNotice("1 unresolved %s is omitted; --unsure includes it", noun)
	case count > 1:
		e.report.AddNotice("%d unresolved %ss are omitted; --unsure includes them", count, noun)
	}
}

// openFile finds the occurrences in version that pass filter. The result is valid until buffer is reused.
func (r *request) openFile(
	version snapshot.Version, filter occurrences.ReferenceFilter, buffer *snapshot.Buffer,
) (*occurrences.File, error) {
	file, err := r.finder.OpenInto(version, buffer)
	if err != nil {
		return nil, err
	}
	return filter.Apply(file)
}
