package history

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/symhist/symhist/history/internal/executor"
)

// LogTotals yields the totals of a log by author and then by directory, largest first.
func (r *Repository) LogTotals(ctx context.Context, q LogQuery) iter.Seq2[Total, error] {
	q.WithChanges = true
	q.SkipLabels = true
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Total]) error {
		sums := totals{}
		err := e.Log(ctx, q.toInternal(), q.newEntry, func(entry LogEntry) error {
			counted := map[countedCommit]bool{}
			for _, change := range entry.Changes {
				sums.addChange(entry.Commit, cmp.Or(change.New, change.Old).Path, change.Kind, counted)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		return sums.emitSorted(emit)
	})
}

// BlameTotals yields the totals of a blame by origin author and then by occurrence directory, largest first. Each
// occurrence counts as added, and Commits is the number of distinct origin commits.
func (r *Repository) BlameTotals(ctx context.Context, q BlameQuery) iter.Seq2[Total, error] {
	q.WithTrail = false
	q.SkipLabels = true
	return r.executor.Stream(ctx, func(e *executor.Execution, emit executor.Emitter[Total]) error {
		sums := totals{}
		counted := map[countedCommit]bool{}
		err := runBlame(ctx, e, q, func(b Blamed) error {
			if b.Origin.Uncommitted {
				b.Origin.Author = uncommittedAuthor
			}
			sums.addChange(b.Origin.Commit, b.Path, Added, counted)
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		return sums.emitSorted(emit)
	})
}

// uncommittedAuthor is git blame's name for the author of uncommitted changes.
const uncommittedAuthor = "Not Committed Yet"

type totalKey struct{ by, name string }

type totals map[totalKey]*Total

// countedCommit marks a commit as already counted in a total.
type countedCommit struct {
	total totalKey
	hash  string
}

func (sums totals) addChange(commit Commit, file string, kind ChangeKind, counted map[countedCommit]bool) {
	for _, key := range []totalKey{{by: "author", name: commit.Author}, {by: "directory", name: path.Dir(file)}} {
		if sums[key] == nil {
			sums[key] = &Total{By: key.by, Name: key.name}
		}
		sums[key].increment(kind)
		if marker := (countedCommit{total: key, hash: commit.Hash}); !counted[marker] {
			counted[marker] = true
			sums[key].Commits++
		}
	}
}

func (sums totals) emitSorted(emit executor.Emitter[Total]) error {
	sorted := slices.SortedFunc(maps.Values(sums), compareTotals)
	return emit.Each(sorted, func(total *Total) (Total, error) { return *total, nil })
}

func compareTotals(a, b *Total) int {
	sizeA, sizeB := a.Added+a.Removed, b.Added+b.Removed
	return cmp.Or(cmp.Compare(a.By, b.By), cmp.Compare(sizeB, sizeA), cmp.Compare(a.Name, b.Name))
}
