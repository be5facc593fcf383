// Package defhistory follows one definition back through history. The resulting list of entries is a trace.
//
// It visits each commit that changed the definition's file, and finds the match: the old definition that a comparison
// with the parent pairs it with. It then continues with the match, in whichever file that is.
//
//	commit 9  b.c total(items, scale)   the start
//	commit 8  b.c total(items, scale)   something else in b.c changed: no entry
//	commit 6  b.c total(items, scale)   its match is a.c sum(items): renamed, moved, signature
//	commit 2  a.c sum(items)            it has no match: added, and the trace ends
//
// A merge has no entry if a parent has the definition unchanged; only that parent is then followed. Otherwise all
// parents that have it are followed, and the merge has an entry only if it made changes of its own.
//
// A definition without a match may have been restored, copied, rewritten or extracted (origin.go).
//
// A Tracker uses traces and comparisons to find the referent of a reference query in other snapshots (tracking.go).
package defhistory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/revwalk"
	"github.com/symhist/symhist/history/internal/syntax/languages"
)

// Entry is one commit's change of a definition.
type Entry struct {
	Commit index.CommitID
	Change definitions.Pair
	// IsBoundary is set if the history is truncated here, so the definition may be older.
	IsBoundary bool
	// IsHeuristic is set if a comparison reports the definition as added, but a heuristic found a predecessor.
	IsHeuristic bool
	// RemovedBy is the removing commit of a two-commit move, and otherwise index.NoCommit.
	RemovedBy index.CommitID
	// ExtractedFrom is set if the definition is new, but its body was extracted from another.
	ExtractedFrom *definitions.Definition
}

// Query specifies the definition to follow.
type Query struct {
	// Finder finds the occurrences of its name. Its paths disambiguate between definitions.
	Finder *occurrences.Finder
	// ReferenceFilters must be set if Finder requires them.
	ReferenceFilters occurrences.ReferenceFilters[index.CommitID]
	Tip              index.CommitID
	// Line, if not 0, also disambiguates. It may be any line of the definition.
	Line int
	// FollowsBody continues in the function that the definition was extracted from.
	FollowsBody bool
	// IsListed, if not nil, filters commits. The ancestors of a rejected commit are not visited.
	IsListed func(index.CommitID) bool
	// Limit, if not 0, is the maximum number of entries. The newest are kept.
	Limit int
}

// Follow returns the entries of a definition's history, newest first, or none if the name was never defined. If q does
// not select exactly one definition, it returns an *AmbiguousError or a *NotOnLineError.
func Follow(ctx context.Context, view *index.View, cache *filecache.Cache, q Query) ([]Entry, error) {
	t := newTracer(view, cache, q)
	start, found, err := t.findStart(ctx, q)
	if err != nil || !found {
		return nil, err
	}
	return t.collectEntries(ctx, start)
}

func (t *tracer) collectEntries(ctx context.Context, start definitionAtCommit) ([]Entry, error) {
	if err := t.walk(ctx, start); err != nil {
		return nil, err
	}
	commits, err := t.view.SortNewestFirst(slices.Collect(maps.Keys(t.entries)))
	if err != nil {
		return nil, err
	}
	if t.query.Limit > 0 {
		commits = commits[:min(len(commits), t.query.Limit)]
	}
	entries := make([]Entry, len(commits))
	for n, commit := range commits {
		entries[n] = t.entries[commit]
	}
	return entries, nil
}

// tracer is the state of one trace.
type tracer struct {
	view    *index.View
	cache   *filecache.Cache
	entries map[index.CommitID]Entry
	query   Query
	// hasForked is set once the walk has followed two parents of a merge.
	hasForked bool
}

func newTracer(view *index.View, cache *filecache.Cache, q Query) *tracer {
	if q.IsListed == nil {
		q.IsListed = func(index.CommitID) bool { return true }
	}
	return &tracer{view: view, cache: cache, query: q, entries: map[index.CommitID]Entry{}}
}

// hasReachedLimit reports whether all remaining entries would be beyond the limit. After a fork that is unknown, since
// the other branch may have newer entries.
func (t *tracer) hasReachedLimit() bool {
	return !t.hasForked && 0 < t.query.Limit && t.query.Limit <= len(t.entries)
}

// definitionAtCommit is a definition as it exists at a commit.
type definitionAtCommit struct {
	definition *definitions.Definition
	commit     index.CommitID
}

func (s definitionAtCommit) getPath() string { return s.definition.File.Version.Path }

func (s definitionAtCommit) canMoveToPath(path string) bool {
	return definitions.MayBeInFamily(path, languages.GetFamily(s.definition.File.Source.Lang))
}

// walk visits the commits that changed the file of start, or of any of its predecessors.
func (t *tracer) walk(ctx context.Context, start definitionAtCommit) error {
	type key struct {
		path      string
		nameStart int
	}
	identify := func(at definitionAtCommit) (index.CommitID, key) {
		return at.commit, key{path: at.getPath(), nameStart: at.definition.NameStart}
	}
	if err := t.rewindToLastChange(&start); err != nil {
		return err
	}
	advance := t.cache.Report.StartProgress(0, diagnostics.UnitCommits)
	return revwalk.Follow(ctx, start, identify, func(at definitionAtCommit) ([]definitionAtCommit, error) {
		if t.hasReachedLimit() || !t.query.IsListed(at.commit) {
			return nil, nil
		}
		advance(1)
		earlier, err := t.visitCommit(ctx, at)
		for n := range earlier {
			err = cmp.Or(err, t.rewindToLastChange(&earlier[n]))
		}
		t.hasForked = t.hasForked || len(earlier) > 1
		return earlier, err
	})
}

// rewindToLastChange sets at.commit to the commit that created the version of the definition's file.
func (t *tracer) rewindToLastChange(at *definitionAtCommit) error {
	versions, err := t.view.FindPathHistory(at.getPath())
	at.commit, _ = versions.FindLastChange(at.commit)
	return err
}

// visitCommit records how at.commit changed the definition, and returns its predecessors.
func (t *tracer) visitCommit(ctx context.Context, at definitionAtCommit) ([]definitionAtCommit, error) {
	found, err := t.findParentMatches(ctx, at)
	if err != nil {
		return nil, err
	}
	if found.isUnchanged {
		return found.matches, nil
	}
	if len(found.matches) == 0 {
		return t.recordAddition(ctx, at, found.hasUnreadable)
	}
	isAutomatic, err := t.isAutomaticMerge(ctx, at, found.matches)
	if err == nil && !isAutomatic {
		t.record(at.commit, definitions.Pair{Old: found.matches[0].definition, New: at.definition})
	}
	return found.matches, err
}

func (t *tracer) record(commit index.CommitID, change definitions.Pair) {
	if t.query.IsListed(commit) {
		t.entries[commit] = Entry{Commit: commit, Change: change, RemovedBy: index.NoCommit}
	}
}

// parentMatches is the matches of a definition in the parents of a commit.
type parentMatches struct {
	matches []definitionAtCommit
	// isUnchanged is set if a parent has the definition unchanged. That is then the only match.
	isUnchanged bool
	// hasUnreadable is set if a parent may have a match in an unreadable file.
	hasUnreadable bool
}

// findParentMatches searches the definition's own file in every parent before it compares whole commits, since the
// parents of a merge may differ from it in thousands of files.
func (t *tracer) findParentMatches(ctx context.Context, at definitionAtCommit) (parentMatches, error) {
	var found parentMatches
	for _, scope := range []searchScope{ownFile, wholeCommit} {
		for _, parent := range t.view.Graph.Parents(at.commit) {
			if slices.ContainsFunc(found.matches, func(s definitionAtCommit) bool { return s.commit == parent }) {
				continue
			}
			old, err := t.findMatch(ctx, search{from: at, target: parent, direction: backward}, scope)
			if errors.Is(err, errUnreadable) {
				found.hasUnreadable = true
			} else if err != nil {
				return parentMatches{}, err
			}
			if old == nil {
				continue
			}
			inParent := definitionAtCommit{definition: old, commit: parent}
			if len(definitions.Pair{Old: old, New: at.definition}.ListAspects()) == 0 {
				return parentMatches{matches: []definitionAtCommit{inParent}, isUnchanged: true}, nil
			}
			found.matches = append(found.matches, inParent)
		}
	}
	return found, nil
}

// isAutomaticMerge reports whether merged has exactly the tokens that result from the changes of both sides.
func (t *tracer) isAutomaticMerge(ctx context.Context, merged definitionAtCommit,
	sides []definitionAtCommit) (bool, error) {
	if len(sides) != 2 {
		return false, nil
	}
	bases := t.view.Graph.FindMergeBases(sides[0].commit, sides[1].commit)
	if len(bases) == 0 {
		return false, nil
	}
	for _, side := range sides {
		base, err := t.findMatch(ctx, search{from: side, target: bases[0], direction: backward}, wholeCommit)
		if err != nil && !errors.Is(err, errUnreadable) {
			return false, err
		}
		if base != nil {
			bothSides := sides[0].definition.SumTokenHashes() + sides[1].definition.SumTokenHashes()
			return merged.definition.SumTokenHashes()+base.SumTokenHashes() == bothSides, nil
		}
	}
	return false, nil
}
