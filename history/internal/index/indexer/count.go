package indexer

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/store"
)

// changesPerTask splits a file that changes in every commit, so that all cores share it.
const changesPerTask = 2000

// The workers share a memory budget for their counts, and spill to disk above it. No result depends on these values.
const (
	// defaultCountingMemory is enough for a whole batch of ordinary source code, so that only data spills.
	defaultCountingMemory = 192 << 20
	// minCountingMemory is the minimum per core, which avoids many small spills.
	minCountingMemory = 24 << 20
	// maxCountingMemory is the maximum per core, so that a single core uses no more than each of two.
	maxCountingMemory = defaultCountingMemory / 2
)

func (w *Walker) computeMemoryPerCore() int {
	cores := runtime.GOMAXPROCS(0)
	if w.CountingMemory > 0 {
		return w.CountingMemory / cores
	}
	return min(max(defaultCountingMemory/cores, minCountingMemory), maxCountingMemory)
}

// task is changes of one path, oldest first, so that each version's deltas and lexer states are reused by the next.
type task []*change

// groupTasks groups changes, which must be in commit order, by path. The longest tasks come first, to balance the load.
func groupTasks(changes []*change) []task {
	var tasks []task
	latest := map[store.PathID]int{} // the index in tasks of each path's last task
	for _, ch := range changes {
		n, hasTask := latest[ch.path]
		if !hasTask || len(tasks[n]) == changesPerTask {
			n = len(tasks)
			latest[ch.path] = n
			tasks = append(tasks, nil)
		}
		tasks[n] = append(tasks[n], ch)
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return len(b) - len(a) })
	return tasks
}

// countWords fills in the counts of changes, except spilled ones, and returns each worker's word table. It calls
// progress serially with the number of changes done.
func (b *batcher) countWords(ctx context.Context, changes []*change, progress func(counted int)) ([]*wordTable, error) {
	queue := &taskQueue{pending: groupTasks(changes), progress: progress}
	err := parallel.RunWorkers(ctx, len(queue.pending), func(ctx context.Context) error {
		c := newCounter(b.walker.Objects, b.missing)
		c.enableSpilling(b.walker.computeMemoryPerCore(), func(words []string, counted []*change) error {
			return b.output.spill(ctx, words, counted)
		})
		queue.addTable(c.table)
		for t := queue.takeTask(); t != nil; t = queue.takeTask() {
			err := parallel.CatchFilePanic(t[0].file.Path, func() error { return c.countPath(ctx, t) })
			if err != nil {
				return err
			}
			queue.finishTask(t)
		}
		return nil
	})
	return queue.tables, err
}

// taskQueue is the state that the counting workers share. It is safe for concurrent use.
type taskQueue struct {
	progress func(counted int)

	mu      sync.Mutex
	pending []task
	counted int
	tables  []*wordTable
}

func (q *taskQueue) addTable(t *wordTable) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tables = append(q.tables, t)
}

// takeTask returns nil if no task is left.
func (q *taskQueue) takeTask() task {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 {
		return nil
	}
	t := q.pending[0]
	q.pending = q.pending[1:]
	return t
}

func (q *taskQueue) finishTask(t task) {
	q.mu.Lock()
	defer q.mu.Unlock() // progress is the caller's code, and may panic
	q.counted += len(t)
	q.progress(q.counted)
}
