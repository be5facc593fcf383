package indexer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/store"
)

// change is one commit's change of one path. The tree diff creates it, and word counting completes it.
type change struct {
	file   repo.Change
	commit store.CommitID
	path   store.PathID

	counts                     []store.Count
	oldIsMissing, newIsMissing bool
}

// batcher makes the batches of one walk, in order.
type batcher struct {
	walker   *Walker
	plan     *plan
	output   *output
	paths    *pathTable
	done     int // commits passed to the output
	appended int // commits written; only the output accesses this until the run ends
	// missing has the objects that the index treats as empty. That must not change even if one is fetched during the
	// run, or the postings would be inconsistent.
	missing map[repo.Hash]bool
}

// newBatcher loads the paths and the missing objects of the existing index.
func newBatcher(w *Walker, commits *plan, out *store.Writer) (*batcher, error) {
	paths, err := readPathTable(out.Index())
	if err != nil {
		return nil, err
	}
	unreadable, err := ReadUnreadableObjects(out.Index())
	if err != nil {
		return nil, err
	}
	missing := newHashSet(unreadable.Missing)
	return &batcher{walker: w, plan: commits, output: &output{writer: out}, paths: paths, missing: missing}, nil
}

// run indexes the whole plan. No write is in progress after it returns.
func (b *batcher) run(ctx context.Context) error {
	defer func() { _ = b.output.wait() }() // after a failure, the previous batch is still written
	for b.plan.countRemaining() > 0 {
		if err := b.indexNextBatch(ctx); err != nil {
			return err
		}
	}
	if err := b.output.wait(); err != nil {
		return err
	}
	b.walker.reportProgress(b.done, b.plan.total)
	return nil
}

func (b *batcher) indexNextBatch(ctx context.Context) error {
	commits, changes, err := b.compareTrees(ctx)
	if err != nil {
		return err
	}
	if len(commits) == 0 {
		return b.indexOversizedCommit(ctx)
	}
	return b.finishBatch(ctx, commits, changes)
}

// indexOversizedCommit indexes one commit as a batch, writing a part whenever its changes reach the batch weight.
func (b *batcher) indexOversizedCommit(ctx context.Context) error {
	commits, err := b.plan.takeCommits(1)
	if err != nil {
		return err
	}
	var changes []*change
	weight := 0
	err = compareCommit(ctx, b.newDiffer(), &commits[0], func(ch change) error {
		changes = append(changes, &ch)
		weight += ch.getWeight()
		if weight < b.getBatchWeight() {
			return nil
		}
		part := changes
		changes = nil
		weight = 0
		return b.finishPart(ctx, part)
	})
	if err != nil {
		return err
	}
	return b.finishBatch(ctx, commits, changes)
}

func (b *batcher) finishPart(ctx context.Context, changes []*change) error {
	part, err := b.countBatch(ctx, nil, changes)
	if err != nil {
		return err
	}
	return b.output.startWrite(func(out *store.Writer) error { return out.AppendPart(ctx, part.toStoreBatch()) })
}

func (b *batcher) finishBatch(ctx context.Context, commits []plannedCommit, changes []*change) error {
	batch, err := b.countBatch(ctx, commits, changes)
	if err != nil {
		return err
	}
	count := len(commits)
	b.done += count
	isLast := b.done == b.plan.total
	return b.output.startWrite(func(out *store.Writer) error {
		if err := out.AppendContext(ctx, batch.toStoreBatch()); err != nil {
			return err
		}
		b.appended += count
		return b.walker.AfterBatch(isLast)
	})
}

// countedBatch is a batch, or a part of one, that is ready to write and shares no memory with the next.
type countedBatch struct {
	commits  []plannedCommit
	changes  []*change
	newPaths []string
	tables   []*wordTable
	missing  []store.UnreadableObject
}

func (b *batcher) countBatch(ctx context.Context, commits []plannedCommit, changes []*change) (*countedBatch, error) {
	newPaths := b.paths.assignIDs(changes)
	// Counting proceeds by path, not by commit, so the number of commits done is an estimate. It is at least 1, which
	// signals that the total is final, and less than the end of the batch.
	progress := func(counted int) {
		estimate := (len(commits) - 1) * counted / len(changes)
		b.walker.reportProgress(b.done+max(1, estimate), b.plan.total)
	}
	b.walker.trimCaches() // releases the trees
	tables, err := b.countWords(ctx, changes, progress)
	if err != nil {
		return nil, err
	}
	b.walker.trimCaches() // releases the blobs
	batch := &countedBatch{commits: commits, changes: changes, newPaths: newPaths, tables: tables}
	batch.missing = b.recordMissing(changes)
	return batch, b.checkOldObjects(changes)
}

// toStoreBatch consumes c, so that only the data that the store needs stays in memory during the write.
func (c *countedBatch) toStoreBatch() *store.Batch {
	batch := &store.Batch{Paths: c.newPaths, Words: joinVocabularies(c.tables), Files: toStoreChanges(c.changes)}
	batch.Commits = make([]store.Commit, len(c.commits))
	for n, commit := range c.commits {
		batch.Commits[n] = commit.stored
		batch.Unreadable = append(batch.Unreadable, commit.unreadable...)
	}
	batch.Unreadable = append(batch.Unreadable, c.missing...)
	*c = countedBatch{}
	return batch
}

// joinVocabularies concatenates the words of tables, and renumbers their counts accordingly.
func joinVocabularies(tables []*wordTable) (words []string) {
	for _, t := range tables {
		t.shiftWordIDs(uint32(len(words)))
		words = append(words, t.listWords()...)
	}
	return words
}

// toStoreChanges sorts changes by commit and path, and converts them to the store's type.
func toStoreChanges(changes []*change) []store.FileChange {
	slices.SortStableFunc(changes, func(x, y *change) int {
		return cmp.Or(cmp.Compare(x.commit, y.commit), cmp.Compare(x.path, y.path))
	})
	files := make([]store.FileChange, len(changes))
	for n, ch := range changes {
		files[n] = store.FileChange{Commit: ch.commit, Path: ch.path, Counts: ch.counts}
		if !ch.file.New.IsZero() {
			files[n].Blob = ch.file.New.Bytes()
		}
	}
	return files
}

// recordMissing adds the newly missing objects to b.missing, and returns their records.
func (b *batcher) recordMissing(changes []*change) (records []store.UnreadableObject) {
	for _, ch := range changes {
		if ch.newIsMissing && !b.missing[ch.file.New] {
			b.missing[ch.file.New] = true
			records = append(records, store.UnreadableObject{Kind: missingObject, Hash: ch.file.New.Bytes()})
		}
	}
	return records
}

// checkOldObjects fails if a replaced object existed when it was indexed but is now missing, since its words can no
// longer be subtracted.
func (b *batcher) checkOldObjects(changes []*change) error {
	for _, ch := range changes {
		if ch.oldIsMissing && !b.missing[ch.file.Old] {
			return fmt.Errorf("%w: object %s is no longer in the repository", ErrStale, ch.file.Old)
		}
	}
	return nil
}
