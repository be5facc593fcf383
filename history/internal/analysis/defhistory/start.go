package defhistory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/parallel"
)

// AmbiguousError is returned if a query matches several definitions.
type AmbiguousError struct {
	Candidates []*definitions.Definition
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%d definitions match", len(e.Candidates))
}

// NotOnLineError is returned if no definition of the name covers Query.Line.
type NotOnLineError struct {
	First *definitions.Definition
}

func (*NotOnLineError) Error() string { return "no definition is on that line" }

// startFinder finds the definition that a query selects.
type startFinder struct {
	tracer   *tracer
	query    Query
	timeline *refhistory.Timeline
}

// findStart returns the definition to follow. If it was removed, it records that and returns its last version.
func (t *tracer) findStart(ctx context.Context, q Query) (at definitionAtCommit, found bool, err error) {
	s, present, err := t.newStartFinder(ctx, q)
	if err != nil {
		return definitionAtCommit{}, false, err
	}
	if len(present) > 0 {
		d, err := chooseDefinition(present, q.Line)
		return definitionAtCommit{definition: d, commit: q.Tip}, true, err
	}
	last, err := s.findLastRemoval(ctx, math.MaxInt)
	if last == nil {
		return definitionAtCommit{}, false, err
	}
	at, err = s.recordRemoval(ctx, last)
	return at, true, err
}

// newStartFinder also returns the definitions of the name at q.Tip.
func (t *tracer) newStartFinder(ctx context.Context, q Query) (*startFinder, []*definitions.Definition, error) {
	history, err := refhistory.Load(t.view, q.Finder, q.Tip)
	if err != nil {
		return nil, nil, err
	}
	s := &startFinder{tracer: t, query: q, timeline: history}
	files, err := history.ListFiles(ctx, q.Tip)
	if err != nil {
		return nil, nil, err
	}
	present, err := s.findDefinitions(ctx, q.Tip, files)
	return s, present, err
}

// FindRemoval returns the commit at which Follow starts for a name without a definition at q.Tip. It returns
// index.NoCommit if there is a definition, or if none of the newest maxCommits that changed the name removed one.
func FindRemoval(
	ctx context.Context, view *index.View, cache *filecache.Cache, q Query, maxCommits int,
) (index.CommitID, error) {
	s, present, err := newTracer(view, cache, q).newStartFinder(ctx, q)
	if err != nil || len(present) > 0 {
		return index.NoCommit, err
	}
	last, err := s.findLastRemoval(ctx, maxCommits)
	if last == nil {
		return index.NoCommit, err
	}
	return last.commit, nil
}

// findDefinitions returns the definitions of the query's name in versions, which are files of commit.
func (s *startFinder) findDefinitions(
	ctx context.Context, commit index.CommitID, versions []snapshot.Version,
) ([]*definitions.Definition, error) {
	found := make([][]*definitions.Definition, len(versions))
	err := parallel.ForEach(ctx, len(versions), func(n int) error {
		if !filecache.MayHaveDefinitions(versions[n].Path) {
			return nil
		}
		file, err := s.query.Finder.Open(versions[n])
		if err == nil {
			file, err = s.query.ReferenceFilters.GetFilter(commit).Apply(file)
		}
		if err == nil {
			found[n] = definitions.FindByOffsets(s.tracer.cache, file.Version, file.Source,
				file.ListDefinitionOffsets())
		}
		return err
	})
	return slices.Concat(found...), err
}

// chooseDefinition prefers a body to a prototype, and a non-local definition to a local one.
func chooseDefinition(all []*definitions.Definition, line int) (*definitions.Definition, error) {
	candidates := all
	if line > 0 {
		candidates = findInnermost(all, line)
		if len(candidates) == 0 {
			return nil, &NotOnLineError{First: all[0]}
		}
	}
	candidates = preferDefinitions(candidates, func(d *definitions.Definition) bool { return !d.IsPrototype() })
	candidates = preferDefinitions(candidates, func(d *definitions.Definition) bool { return !d.Local })
	if len(candidates) > 1 {
		return nil, &AmbiguousError{Candidates: candidates}
	}
	return candidates[0], nil
}

// findInnermost returns the innermost definitions that cover line: a constructor, not its class.
func findInnermost(all []*definitions.Definition, line int) []*definitions.Definition {
	onLine := filterDefinitions(all, func(d *definitions.Definition) bool { return d.CoversLine(line) })
	return filterDefinitions(onLine, func(outer *definitions.Definition) bool {
		return !slices.ContainsFunc(onLine, func(inner *definitions.Definition) bool {
			return inner.File == outer.File && outer.Start < inner.Start && inner.End <= outer.End
		})
	})
}

func filterDefinitions(all []*definitions.Definition,
	predicate func(*definitions.Definition) bool) []*definitions.Definition {
	return slices.DeleteFunc(slices.Clone(all), func(d *definitions.Definition) bool { return !predicate(d) })
}

// preferDefinitions is like filterDefinitions, but returns all if none matches.
func preferDefinitions(all []*definitions.Definition,
	predicate func(*definitions.Definition) bool) []*definitions.Definition {
	if kept := filterDefinitions(all, predicate); len(kept) > 0 {
		return kept
	}
	return all
}

// removal is a commit and the definitions of the name that it removed.
type removal struct {
	commit  index.CommitID
	removed []*definitions.Definition
}

// findLastRemoval searches the newest maxCommits commits that changed the name's lines, and returns nil on failure. A
// prototype often outlives its function, so its removal counts only if no removed body is found.
func (s *startFinder) findLastRemoval(ctx context.Context, maxCommits int) (*removal, error) {
	commits, err := s.timeline.ListCommits()
	if err != nil {
		return nil, err
	}
	commits, err = s.tracer.view.SortNewestFirst(commits)
	if err != nil {
		return nil, err
	}
	var prototypeRemoval *removal
	for _, commit := range commits[:min(len(commits), maxCommits)] {
		removed, err := s.findRemoved(ctx, commit)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(removed, func(d *definitions.Definition) bool { return !d.IsPrototype() }) {
			return &removal{commit: commit, removed: removed}, nil
		}
		if len(removed) > 0 && prototypeRemoval == nil {
			prototypeRemoval = &removal{commit: commit, removed: removed}
		}
	}
	return prototypeRemoval, nil
}

// findRemoved returns the definitions in the first parent that commit lacks. It returns none for a merge with a parent
// that had none, since that branch removed them.
func (s *startFinder) findRemoved(ctx context.Context, commit index.CommitID) ([]*definitions.Definition, error) {
	var before []*definitions.Definition
	for _, parent := range slices.Backward(s.tracer.view.Graph.Parents(commit)) {
		inParent, err := s.findInChangedFiles(ctx, commit, parent)
		if err != nil || len(inParent) == 0 {
			return nil, err
		}
		before = inParent
	}
	after, err := s.findInChangedFiles(ctx, commit, commit)
	if err != nil {
		return nil, err
	}
	return filterDefinitions(before, func(d *definitions.Definition) bool {
		return !slices.ContainsFunc(after, func(kept *definitions.Definition) bool {
			return kept.Role == d.Role && kept.File.Version.Path == d.File.Version.Path
		})
	}), nil
}

// findInChangedFiles returns the definitions at the commit at, in the files where changer changed the name's lines.
func (s *startFinder) findInChangedFiles(ctx context.Context, changer,
	at index.CommitID) ([]*definitions.Definition, error) {
	files, err := s.timeline.ListChangedFiles(ctx, changer, at)
	if err != nil {
		return nil, err
	}
	return s.findDefinitions(ctx, at, files)
}

// recordRemoval records r, which may turn out to be a rename, and returns the definition before it.
func (s *startFinder) recordRemoval(ctx context.Context, r *removal) (definitionAtCommit, error) {
	t := s.tracer
	d, err := chooseDefinition(r.removed, s.query.Line)
	if err != nil {
		return definitionAtCommit{}, err
	}
	before := definitionAtCommit{definition: d, commit: t.view.GetFirstParent(r.commit)}
	successor, err := t.findMatch(ctx, search{from: before, target: r.commit, direction: forward}, wholeCommit)
	if errors.Is(err, errUnreadable) { // it may still exist, so no removal is recorded
		return before, nil
	}
	t.record(r.commit, definitions.Pair{Old: d, New: successor})
	return before, err
}
