package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/parallel"
)

// A batch is kept in memory, so its weight is limited. No result depends on these values.
const (
	defaultBatchWeight = 120_000
	commitWeight       = 1
	editWeight         = 1
	// wholeFileWeight is for an added or deleted file, all of whose words are posted.
	wholeFileWeight = 8
	// commitsPerChunk keeps consecutive commits on one core, since they share most of their trees.
	commitsPerChunk = 16
)

// errOversized means that the changes of one commit exceed the batch weight.
var errOversized = errors.New("the commit is too large for a batch")

func (b *batcher) getBatchWeight() int { return cmp.Or(b.walker.BatchWeight, defaultBatchWeight) }

func (ch *change) getWeight() int {
	if ch.file.Old.IsZero() || ch.file.New.IsZero() {
		return wholeFileWeight
	}
	return editWeight
}

// chunk is a few consecutive commits, which one core compares with their first parents.
type chunk struct {
	commits []plannedCommit

	comparedCount int // the number of commits compared
	changes       []change
	weight        int
}

// isTruncated reports whether the chunk stopped before its last commit, which also ends the batch.
func (c *chunk) isTruncated() bool { return c.comparedCount < len(c.commits) }

// compareCommits stops when the chunk reaches batchWeight, and before a commit that alone exceeds it.
func (c *chunk) compareCommits(ctx context.Context, differ *repo.Differ, batchWeight int) error {
	for c.comparedCount < len(c.commits) && c.weight < batchWeight {
		changes := c.changes
		weight := 0
		err := compareCommit(ctx, differ, &c.commits[c.comparedCount], func(ch change) error {
			changes = append(changes, ch)
			weight += ch.getWeight()
			if weight > batchWeight {
				return errOversized
			}
			return nil
		})
		if errors.Is(err, errOversized) {
			return nil
		}
		if err != nil {
			return err
		}
		c.changes = changes
		c.weight += commitWeight + weight
		c.comparedCount++
	}
	return nil
}

// chunkQueue issues chunks until the finished ones reach the batch weight. It is safe for concurrent use.
type chunkQueue struct {
	chunkSize int

	mu              sync.Mutex
	plan            *plan
	remainingWeight int
	issued          []*chunk // in order
}

// takeChunk returns nil if the batch is full or no commit is left.
func (q *chunkQueue) takeChunk() (*chunk, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.remainingWeight <= 0 || q.plan.countRemaining() == 0 {
		return nil, nil
	}
	commits, err := q.plan.takeCommits(q.chunkSize)
	if err != nil {
		return nil, err
	}
	c := &chunk{commits: commits, changes: make([]change, 0, len(commits))}
	q.issued = append(q.issued, c)
	return c, nil
}

func (q *chunkQueue) finishChunk(c *chunk) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.remainingWeight -= c.weight
	if c.isTruncated() {
		q.remainingWeight = 0
	}
}

// collectResults returns the results up to the first truncated chunk, and returns later commits to the plan.
func (q *chunkQueue) collectResults() (commits []plannedCommit, changes []*change) {
	commits = make([]plannedCommit, 0, len(q.issued)*q.chunkSize)
	var remaining []plannedCommit
	for _, c := range q.issued {
		if len(remaining) > 0 {
			remaining = append(remaining, c.commits...)
			continue
		}
		commits = append(commits, c.commits[:c.comparedCount]...)
		remaining = append(remaining, c.commits[c.comparedCount:]...)
		for n := range c.changes {
			changes = append(changes, &c.changes[n])
		}
	}
	q.plan.requeueCommits(remaining)
	return commits, changes
}

// compareTrees takes commits from the plan up to the batch weight, and returns them with their changes. It returns none
// if the first commit alone exceeds that weight.
func (b *batcher) compareTrees(ctx context.Context) ([]plannedCommit, []*change, error) {
	weight := b.getBatchWeight()
	queue := &chunkQueue{chunkSize: min(commitsPerChunk, weight), plan: b.plan, remainingWeight: weight}
	err := parallel.RunWorkers(ctx, b.plan.countRemaining()/queue.chunkSize, func(ctx context.Context) error {
		differ := b.newDiffer()
		for {
			c, err := queue.takeChunk()
			if c == nil {
				return err
			}
			if err := c.compareCommits(ctx, differ, weight); err != nil {
				return err
			}
			queue.finishChunk(c)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	commits, changes := queue.collectResults()
	return commits, changes, nil
}

func (b *batcher) newDiffer() *repo.Differ {
	differ := &repo.Differ{Objects: b.walker.Objects}
	if len(b.missing) > 0 {
		differ.TreatAsMissing = func(hash repo.Hash) bool { return b.missing[hash] }
	}
	return differ
}

// compareCommit calls visit for each change of c, until it returns an error.
func compareCommit(ctx context.Context, differ *repo.Differ, c *plannedCommit, visit func(change) error) error {
	err := differ.Walk(ctx, c.parentTree, c.tree, func(file repo.Change) error {
		// Symbolic links and submodules contain no words. A directory is reported only if it is unreadable.
		if file.Kind != repo.File && file.Kind != repo.Directory {
			return nil
		}
		return visit(change{file: file, commit: c.id})
	})
	if err != nil {
		return fmt.Errorf("commit %s: %w", repo.HashFromBytes(c.stored.Hash), err)
	}
	return nil
}
