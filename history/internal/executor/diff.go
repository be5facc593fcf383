package executor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/revision"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/spill"
)

// DiffQuery selects the changed occurrences in a range. Its fields are documented at history.DiffQuery.
type DiffQuery struct {
	Selection
	Range                     revision.Range
	Only                      []string
	Strict, RecurseSubmodules bool
}

// changesPerChunk is the number of changes that a worker labels at a time.
const changesPerChunk = 16

// maxOccurrencesPerRound limits memory: each occurrence uses about a kilobyte until its pairing round ends.
const maxOccurrencesPerRound = 150_000

// locatedChange is the record of a change, with its new location or, for a removal, its old one. It retains no file,
// and its fields are exported, so that it can be spilled to disk.
type locatedChange[T any] struct {
	Record          T
	Kind            diff.Kind
	Path, MovedFrom string
	Line, Column    int
	IsUnresolved    bool
}

// compareChanges orders changes as occurrences.Selection.FilterChanges orders their pairs.
func compareChanges[T any](a, b locatedChange[T]) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(b.Kind, a.Kind))
}

// Diff emits the record that convert returns for each selected change, sorted by path, line and column.
func (e *Execution) Diff[T any](
	ctx context.Context, q DiffQuery, convert func(occurrences.Pair) T, emit Emitter[T],
) error {
	return e.runDiff(ctx, q, convert, func(change locatedChange[T]) error { return emit(change.Record) })
}

// diffPlan is a DiffQuery with its symbols and revisions resolved.
type diffPlan[T any] struct {
	req     *request
	kinds   []diff.Kind
	files   []repo.Change
	options occurrences.PairOptions
	convert func(occurrences.Pair) T
}

func (e *Execution) runDiff[T any](
	ctx context.Context, q DiffQuery, convert func(occurrences.Pair) T, emit Emitter[locatedChange[T]],
) (err error) {
	e.enableSubmodules(q.RecurseSubmodules)
	d := &diffPlan[T]{options: occurrences.PairOptions{Strict: q.Strict, Parallel: true}, convert: convert}
	if d.req, err = e.newRequest(ctx, q.Selection); err != nil {
		return err
	}
	if d.kinds, err = parseKinds(q.Only, changeKinds, changeKinds); err != nil {
		return err
	}
	revRange, err := e.resolveRange(ctx, q.Range, d.req.finder.Selection.Paths)
	if err != nil {
		return err
	}
	if d.options.OldFilter, d.options.NewFilter, err = d.req.resolveInRange(ctx, revRange); err != nil {
		return err
	}
	if d.files, err = d.req.listRangeFiles(ctx, revRange); err != nil {
		return err
	}
	options := d.options
	options.OnProgress = e.report.StartProgress(len(d.files), diagnostics.UnitFiles)
	// A single word cannot be split into rounds. Nor can a resolved name, which is paired with its aliases.
	if !d.req.needsResolution() && !d.req.finder.Selection.Symbols.IsSingleWord() {
		options.MaxOccurrences = cmp.Or(e.executor.MaxOccurrencesPerRound, maxOccurrencesPerRound)
	}
	err = d.emitChanges(ctx, d.req.finder, options, emit)
	if tooMany, ok := errors.AsType[*occurrences.TooManyError](err); ok {
		err = d.emitInRounds(ctx, tooMany.ShardCount, emit)
	}
	return d.req.reportOmitted("change", err)
}

// emitChanges emits the changes of finder's words, in order.
func (d *diffPlan[T]) emitChanges(
	ctx context.Context, finder *occurrences.Finder, options occurrences.PairOptions, emit Emitter[locatedChange[T]],
) error {
	pairing, err := finder.Pair(ctx, d.files, options)
	if err != nil {
		return err
	}
	isExcluded := func(pair occurrences.Pair) bool {
		return !slices.Contains(d.kinds, pair.Kind) || d.req.omitUnresolved(pair.IsUnresolved())
	}
	changes := slices.DeleteFunc(finder.Selection.FilterChanges(pairing.Pairs), isExcluded)
	chunks := slices.Collect(slices.Chunk(changes, changesPerChunk))
	return emit.InOrder(ctx, chunks, func(_ context.Context, chunk []occurrences.Pair) ([]locatedChange[T], error) {
		located := make([]locatedChange[T], len(chunk))
		for n, pair := range chunk {
			o := pair.GetPrimary()
			located[n] = locatedChange[T]{
				Record: d.convert(pair), Kind: pair.Kind, IsUnresolved: pair.IsUnresolved(),
				Path: o.File.Version.Path, Line: o.Line, Column: o.Column(),
			}
			if pair.Kind == diff.Moved {
				located[n].MovedFrom = pair.Old.File.Version.Path
			}
		}
		return located, nil
	})
}

// emitInRounds pairs one partition of the words per round, spills the changes to disk, and merges them in order.
func (d *diffPlan[T]) emitInRounds(ctx context.Context, rounds int, emit Emitter[locatedChange[T]]) error {
	runs, err := spill.New[locatedChange[T]]()
	if err != nil {
		return err
	}
	defer runs.Close()
	options := d.options
	options.OnProgress = d.req.execution.report.StartProgress(rounds*len(d.files), diagnostics.UnitFiles)
	for round := range rounds {
		err := runs.Add(func(store func(locatedChange[T]) error) error {
			return d.emitChanges(ctx, d.req.finder.WithShard(round, rounds), options, store)
		})
		if err != nil {
			return err
		}
	}
	return runs.Merge(compareChanges, emit)
}

// resolveInRange resolves the reference query at the new end of revRange, and returns the filter for each end.
func (r *request) resolveInRange(ctx context.Context,
	revRange snapshot.Range) (oldFilter, newFilter occurrences.ReferenceFilter, err error) {
	if !r.needsResolution() {
		return nil, nil, nil
	}
	oldCatalog, newCatalog, err := r.execution.openCatalogs(ctx, revRange)
	if err != nil {
		return nil, nil, err
	}
	if err := r.resolveInCatalog(ctx, newCatalog); err != nil {
		return nil, nil, err
	}
	oldSnap := r.openSnapshot(ctx, oldCatalog)
	err = cmp.Or(r.addAliases(ctx, r.refQuery.Origin), r.addAliases(ctx, oldSnap))
	return r.newFilter(ctx, oldSnap), r.newOriginFilter(), err
}

// listRangeFiles returns the changed files that may contain an occurrence. With Of it adds the unchanged ones, since a
// change elsewhere, such as to a function's result type, may change what their occurrences resolve to.
func (r *request) listRangeFiles(ctx context.Context, revRange snapshot.Range) ([]repo.Change, error) {
	selection := r.finder.Selection
	lookup := index.NewLookup(selection.Symbols, selection.AllRoles)
	files, err := r.execution.Access.FindChanges(ctx, revRange, lookup, selection.MayContain)
	if err != nil || r.selection.Of == "" || r.refQuery.IsLocal() {
		return files, err
	}
	isListed := map[string]bool{}
	for _, change := range files {
		isListed[change.Path] = true
	}
	isUnchanged := func(path string) bool { return selection.MayContain(path) && !isListed[path] }
	unchanged, err := r.refQuery.Origin.Files.Catalog.FindFiles(ctx, lookup, isUnchanged)
	for _, version := range unchanged {
		files = append(files, repo.Change{Path: version.Path, Old: version.Blob, New: version.Blob})
	}
	slices.SortStableFunc(files, func(a, b repo.Change) int { return cmp.Compare(a.Path, b.Path) })
	return files, err
}
