package history

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/symhist/symhist/history/internal/executor"
)

// LogQuery is the query for Log: the commits that changed the selected occurrences.
type LogQuery struct {
	Selection
	// The Name of Revision may also be a range: "A..B", "A...B" or "A^!", as in git log.
	Revision Revision
	// FirstParent follows first parents only, and attributes to a merge all the changes that it merged.
	FirstParent bool
	// Only selects the commits with those kinds of change. It defaults to Added and Removed.
	Only []ChangeKind
	// Strict is as in DiffQuery.
	Strict bool
	// Since and Until bound the committer date, unless they are zero.
	Since, Until time.Time
	// Author is a regular expression that is searched for in "Name <email>".
	Author string
	// Limit, unless it is 0, selects that many of the newest commits.
	Limit int
	// Reverse lists the commits oldest first.
	Reverse bool
	// WithChanges populates the Changes of each entry.
	WithChanges bool
}

// Log yields commits newest first, children before parents. A merge is attributed only the changes that it made itself.
func (r *Repository) Log(ctx context.Context, q LogQuery) iter.Seq2[LogEntry, error] {
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[LogEntry]) error {
		return e.Log(ctx, q.toInternal(), q.newEntry, emit)
	})
}

func (q LogQuery) toInternal() executor.LogQuery {
	return executor.LogQuery{
		Selection: executor.Selection(q.Selection), Revision: executor.Revision(q.Revision),
		Only: convertStrings[string](q.Only), Since: q.Since, Until: q.Until, Author: q.Author, Limit: q.Limit,
		FirstParent: q.FirstParent, Strict: q.Strict, Reverse: q.Reverse,
	}
}

func (q LogQuery) newEntry(entry executor.LogEntry) LogEntry {
	record := LogEntry{Commit: Commit(entry.Commit), Boundary: entry.IsBoundary, Unsure: entry.IsUnresolved}
	for _, pair := range entry.Changes {
		kind := ChangeKind(pair.Kind)
		record.increment(kind)
		if q.WithChanges && (len(q.Only) == 0 || slices.Contains(q.Only, kind)) {
			record.Changes = append(record.Changes, newChange(pair, q.SkipLabels))
		}
	}
	return record
}

func (c *Counts) increment(kind ChangeKind) {
	switch kind {
	case Added:
		c.Added++
	case Removed:
		c.Removed++
	case Moved:
		c.Moved++
	case Edited:
		c.Edited++
	}
}
