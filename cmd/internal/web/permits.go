package web

import (
	"context"
	"sync"
)

// Building an index uses all cores and hundreds of megabytes, so the number of concurrent builds is limited.
const (
	// backgroundPermits exceeds one so that a large project does not block all the others.
	backgroundPermits = 2
	// maxPermits includes one more permit, reserved for a project that a request is waiting for.
	maxPermits = backgroundPermits + 1
)

// indexPermits is a semaphore that limits concurrent index builds. A project's watcher and its requests share one
// permit, since only one of them can write its index at a time.
type indexPermits struct {
	mu        sync.Mutex
	refCounts map[*Project]int
	// changed is closed, and replaced, whenever refCounts changes.
	changed chan struct{}
}

func newIndexPermits() *indexPermits {
	return &indexPermits{refCounts: map[*Project]int{}, changed: make(chan struct{})}
}

// acquire waits until p has a permit, or until fewer than limit projects have one.
func (s *indexPermits) acquire(ctx context.Context, p *Project, limit int) (release func(), err error) {
	for {
		isAcquired, changed := s.tryAcquire(p, limit)
		if isAcquired {
			return sync.OnceFunc(func() { s.release(p) }), nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *indexPermits) tryAcquire(p *Project, limit int) (isAcquired bool, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refCounts[p] == 0 && len(s.refCounts) >= limit {
		return false, s.changed
	}
	s.refCounts[p]++
	s.notifyWaiters()
	return true, nil
}

func (s *indexPermits) release(p *Project) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refCounts[p]--
	if s.refCounts[p] == 0 {
		delete(s.refCounts, p)
	}
	s.notifyWaiters()
}

func (s *indexPermits) notifyWaiters() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// acquireHistorySlot acquires a slot for a query that needs the index of p, and so may build it. It acquires the index
// permit first, so that no slot is occupied while waiting for the permit.
func (r *request) acquireHistorySlot(p *Project) error {
	r.releaseSlot()
	r.releasePermit()
	if !p.isUpToDate.Load() {
		release, err := r.server.permits.acquire(r.ctx, p, maxPermits)
		if err != nil {
			return err
		}
		r.releasePermit = release
	}
	if err := r.acquireSlot(historyQueue); err != nil {
		return err
	}
	if p.hasLargeBacklog() {
		r.resetTimeout(indexingTimeout)
	}
	return nil
}
