package web

import "runtime"

// queue identifies a class of work. A request runs only while it has a slot in a queue, which bounds the server's
// memory. Each queue has its own slots, so cheap requests never wait for expensive ones.
type queue int

const (
	// noQueue is for a handler that does negligible work, or that selects a queue itself.
	noQueue queue = iota
	// fileQueue is for reading one file or directory, or for one index lookup.
	fileQueue
	// sourceQueue is for rendering the page of one file.
	sourceQueue
	// largeFileQueue is for files too large to keep in memory for an unbounded number of slow clients.
	largeFileQueue
	// searchQueue is for one page of results from one revision.
	searchQueue
	// listQueue is for an unbounded list of results from one revision.
	listQueue
	// historyQueue is for queries that read many revisions.
	historyQueue
	// streamQueue is for streamed responses, whose rate depends on the client.
	streamQueue
	queueCount
)

// slotsPerCore exceeds one so that a fast request does not always wait for a slow one in the same queue.
const slotsPerCore = 2

// queues has one semaphore per queue. Each channel contains one element per acquired slot.
type queues [queueCount]chan struct{}

func newQueues() (all queues) {
	for n := range all {
		all[n] = make(chan struct{}, slotsPerCore*runtime.GOMAXPROCS(0))
	}
	return all
}

// acquireSlot releases the request's current slot, if any, and waits for a slot in next.
func (r *request) acquireSlot(next queue) error {
	r.releaseSlot()
	if next == noQueue {
		return nil
	}
	select {
	case r.server.queues[next] <- struct{}{}:
		r.queue = next
		return nil
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
}

// tryAcquireSlot exchanges the request's slot for one in next, and reports whether one was free.
func (r *request) tryAcquireSlot(next queue) bool {
	select {
	case r.server.queues[next] <- struct{}{}:
		r.releaseSlot()
		r.queue = next
		return true
	default:
		return false
	}
}

func (r *request) releaseSlot() {
	if r.queue != noQueue {
		<-r.server.queues[r.queue]
	}
	r.queue = noQueue
}
