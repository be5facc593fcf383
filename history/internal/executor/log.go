package executor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/analysis/refhistory"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
)

// LogQuery selects the commits that changed occurrences. Its fields are documented at history.LogQuery.
type LogQuery struct {
	Selection
	Revision                     Revision
	Only                         []string
	Since, Until                 time.Time
	Author                       string
	Limit                        int
	FirstParent, Strict, Reverse bool
}

// LogEntry is a commit and its changes to the selected occurrences, including those of kinds that are not selected.
type LogEntry struct {
	Commit  Commit
	Changes []occurrences.Pair
	// IsBoundary means that the history is truncated at the commit.
	IsBoundary bool
	// IsUnresolved means that the commit is listed only because of unresolved changes.
	IsUnresolved bool
}

var errLimitReached = errors.New("the log has reached its limit")

// Log emits the record that convert returns for each selected commit.
func (e *Execution) Log[T any](ctx context.Context, q LogQuery, convert func(LogEntry) T, emit Emitter[T]) error {
	plan, commits, err := e.planLog(ctx, q)
	if err != nil {
		return err
	}
	// Limit selects the newest entries, so with Reverse all must be buffered before the first is emitted.
	isBuffered := q.Reverse && q.Limit > 0
	if q.Reverse && !isBuffered {
		slices.Reverse(commits)
	}
	// draft is the record of a commit, if it has one, and the number of its unresolved changes that are omitted. That
	// number is added to the total only when the draft is accepted, since a log with a limit computes drafts ahead.
	type draft struct {
		record       *T
		omittedCount int
	}
	buildDraft := func(ctx context.Context, id index.CommitID) ([]draft, error) {
		entry, omittedCount, err := plan.findEntry(ctx, id)
		if entry == nil {
			return []draft{{omittedCount: omittedCount}}, err
		}
		return []draft{{record: new(convert(*entry)), omittedCount: omittedCount}}, err
	}
	var buffered []T
	entryCount := 0
	accept := Emitter[draft](func(d draft) error {
		plan.req.omittedCount.Add(int64(d.omittedCount))
		if d.record == nil {
			return nil
		}
		if isBuffered {
			buffered = append(buffered, *d.record)
		} else if err := emit(*d.record); err != nil {
			return err
		}
		entryCount++
		if entryCount == q.Limit {
			return errLimitReached
		}
		return nil
	})
	err = accept.InOrder(ctx, commits, e.wrapWithProgress(len(commits), diagnostics.UnitCommits, buildDraft))
	if err != nil && !errors.Is(err, errLimitReached) {
		return err
	}
	slices.Reverse(buffered)
	return plan.req.reportOmitted("change", emit.Records(buffered))
}

// logPlan is a LogQuery with its symbols and revisions resolved.
type logPlan struct {
	req    *request
	view   *index.View
	log    *refhistory.Log
	author *regexp.Regexp
}

// planLog returns the plan for q, and the commits that may have an entry, newest first.
func (e *Execution) planLog(ctx context.Context, q LogQuery) (*logPlan, []index.CommitID, error) {
	req, err := e.newRequest(ctx, q.Selection)
	if err != nil {
		return nil, nil, err
	}
	kinds, err := parseKinds(q.Only, changeKinds, []diff.Kind{diff.Added, diff.Removed})
	if err != nil {
		return nil, nil, err
	}
	author, err := regexp.Compile(q.Author)
	if err != nil {
		return nil, nil, fmt.Errorf("%w for the author: %w", querylang.ErrPattern, err)
	}
	view, span, err := e.resolveSpan(ctx, q.Revision)
	if err != nil {
		return nil, nil, err
	}
	span.Since, span.Until = q.Since, q.Until
	paths := req.finder.Selection.Paths
	err = e.Reader.WarnUnmatched(paths, view.NewCommitFileTest(span.Tip), view.NewHistoryFileTest(span.Tip, span.Base))
	if err != nil {
		return nil, nil, err
	}
	err = req.resolveAtCommit(ctx, view, span.Tip)
	if err == nil && span.Base != span.Tip {
		err = req.addCommitAliases(ctx, view, span.Base)
	}
	if err != nil {
		return nil, nil, err
	}
	refHistory, err := refhistory.Load(view, req.finder, span.Tip, span.Base)
	if err != nil {
		return nil, nil, err
	}
	refHistory.ReferenceFilters = req.newCommitFilters(ctx, view, span.Tip)
	log := refHistory.NewLog(refhistory.LogOptions{FirstParent: q.FirstParent, Strict: q.Strict, Listed: kinds})
	commits, err := log.ListCandidates(span)
	return &logPlan{req: req, view: view, log: log, author: author}, commits, err
}

// findEntry returns the entry of the commit id, or nil if it has no change to list, and the number of its unresolved
// changes that are omitted.
func (p *logPlan) findEntry(ctx context.Context, id index.CommitID) (entry *LogEntry, omittedCount int, err error) {
	if isByAuthor, err := p.matchesAuthor(id); !isByAuthor {
		return nil, 0, err
	}
	changes, err := p.log.FindChanges(ctx, id)
	if len(changes) == 0 {
		return nil, 0, err
	}
	resolved := slices.DeleteFunc(slices.Clone(changes), occurrences.Pair.IsUnresolved)
	entry = &LogEntry{Changes: changes, IsUnresolved: p.log.CountListed(resolved) == 0}
	if !p.req.selection.Unsure {
		entry.Changes, omittedCount = resolved, p.log.CountListed(changes)-p.log.CountListed(resolved)
		if entry.IsUnresolved {
			return nil, omittedCount, nil
		}
	}
	entry.Commit, err = p.req.execution.LoadIndexedCommit(p.view, id)
	if err == nil && p.view.GetFirstParent(id) == index.NoCommit {
		entry.IsBoundary, err = p.view.IsBoundary(id)
	}
	return entry, omittedCount, err
}

func (p *logPlan) matchesAuthor(id index.CommitID) (bool, error) {
	if p.author.String() == "" {
		return true, nil
	}
	commit, err := p.req.execution.LoadIndexedCommit(p.view, id)
	return err == nil && p.author.MatchString(commit.Author+" <"+commit.Email+">"), err
}
