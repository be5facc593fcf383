package indexer

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/store"
)

// plannedCommit is the data that a batch needs about a commit.
type plannedCommit struct {
	id               store.CommitID
	stored           store.Commit
	unreadable       []store.UnreadableObject
	tree, parentTree repo.Hash // the latter is zero for a root commit
}

// plan is the commits that remain to be indexed, parents first. They are stored in a spool, so that the memory use of a
// batch does not depend on the length of the history.
type plan struct {
	total       int
	records     *bufio.Reader
	unreadCount int
	nextID      store.CommitID  // of the first unread record
	requeued    []plannedCommit // these precede the records
}

// makePlan finds the commits that the index lacks.
func (w *Walker) makePlan(ctx context.Context, ix *store.Index, tips []repo.Hash, spool *store.Spool) (*plan, error) {
	commits, err := w.discoverCommits(ctx, ix, tips)
	if err != nil {
		return nil, err
	}
	var record []byte
	for _, n := range commits.order {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		planned := commits.newPlannedCommit(n)
		planned.parentTree, err = w.getTree(commits.findFirstParent(n))
		if err != nil {
			return nil, err
		}
		record = appendRecord(record[:0], planned)
		if _, err := spool.Write(record); err != nil {
			return nil, fmt.Errorf("writing the index: %w", err)
		}
	}
	total := len(commits.order)
	first := store.CommitID(ix.Size().Commits)
	return &plan{total: total, records: bufio.NewReader(spool.Reader()), unreadCount: total, nextID: first}, nil
}

// getTree returns the empty tree for nil. It reads the commit if discoverCommits did not, as for an indexed tip.
func (w *Walker) getTree(n *node) (repo.Hash, error) {
	if n == nil {
		return repo.Hash{}, nil
	}
	if !n.tree.IsZero() {
		return n.tree, nil
	}
	links, err := w.Objects.ReadCommitHeader(n.hash)
	return links.Tree, err
}

func (p *plan) countRemaining() int { return len(p.requeued) + p.unreadCount }

// takeCommits returns the next commits: at most count, and at least one if any is left.
func (p *plan) takeCommits(count int) ([]plannedCommit, error) {
	if len(p.requeued) > 0 {
		count = min(count, len(p.requeued))
		taken := p.requeued[:count]
		p.requeued = p.requeued[count:]
		return taken, nil
	}
	taken := make([]plannedCommit, min(count, p.unreadCount))
	for n := range taken {
		if err := readRecord(p.records, &taken[n]); err != nil {
			return nil, fmt.Errorf("reading the list of commits to index: %w", err)
		}
		taken[n].id = p.nextID
		p.nextID++
		p.unreadCount--
	}
	return taken, nil
}

// requeueCommits puts the most recently taken commits back at the front of the plan.
func (p *plan) requeueCommits(commits []plannedCommit) {
	p.requeued = slices.Concat(commits, p.requeued)
}

// A record is the hashes of a commit, its tree and its first parent's tree; then, as varints, its date, its parent
// count, each parent, and its count of unreadable objects; and then the kind and hash of each of those. Each hash is
// preceded by a length byte.

func appendHash(record, hash []byte) []byte { return append(append(record, byte(len(hash))), hash...) }

func appendRecord(record []byte, c plannedCommit) []byte {
	record = appendHash(record, c.stored.Hash)
	record = appendHash(record, c.tree.Bytes())
	record = appendHash(record, c.parentTree.Bytes())
	record = binary.AppendVarint(record, c.stored.Date)
	record = binary.AppendVarint(record, int64(len(c.stored.Parents)))
	for _, parent := range c.stored.Parents {
		record = binary.AppendVarint(record, int64(parent))
	}
	record = binary.AppendVarint(record, int64(len(c.unreadable)))
	for _, object := range c.unreadable {
		record = binary.AppendVarint(record, int64(object.Kind))
		record = appendHash(record, object.Hash)
	}
	return record
}

func readRecord(from *bufio.Reader, c *plannedCommit) error {
	r := recordReader{from: from}
	c.stored.Hash = r.readHash()
	c.tree = repo.HashFromBytes(r.readHash())
	c.parentTree = repo.HashFromBytes(r.readHash())
	c.stored.Date = r.readVarint()
	for range r.readVarint() {
		c.stored.Parents = append(c.stored.Parents, store.CommitID(r.readVarint()))
	}
	for range r.readVarint() {
		kind := byte(r.readVarint())
		c.unreadable = append(c.unreadable, store.UnreadableObject{Kind: kind, Hash: r.readHash()})
	}
	return r.err
}

// recordReader returns zero values after its first error.
type recordReader struct {
	from *bufio.Reader
	err  error
}

func (r *recordReader) readHash() []byte {
	var length byte
	if r.err == nil {
		length, r.err = r.from.ReadByte()
	}
	hash := make([]byte, length)
	if r.err == nil {
		_, r.err = io.ReadFull(r.from, hash)
	}
	return hash
}

func (r *recordReader) readVarint() (n int64) {
	if r.err == nil {
		n, r.err = binary.ReadVarint(r.from)
	}
	return n
}
