package store

import "slices"

// interleaver merges a word's values from the parts of one batch. Unlike the values of segments, they cannot
// be concatenated, since every part may have postings of every commit. With a posting
// written as commit/path+added, the runs 1/0+2 5/0+1 and 1/0+3 2/4+1 become 1/0+5 2/4+1 5/0+1.
type interleaver struct {
	// Reusable buffers.
	readers    []runReader
	run, value []byte
}

// runReader is a cursor over the postings of a run.
type runReader struct {
	rest    decoder
	posting Posting
	isDone  bool
}

func (r *runReader) advance() {
	r.isDone = !r.rest.hasMore()
	if !r.isDone {
		r.rest.readPosting(&r.posting)
	}
}

func (r *runReader) getSortKey() sortKey {
	return newSortKey(uint32(r.posting.Commit), uint32(r.posting.Path))
}

// mergeValues returns one value, with at most one run of each kind. It is valid until the next call.
func (in *interleaver) mergeValues(values [][]byte) ([]byte, error) {
	in.value = in.value[:0]
	for kind := range runKindCount {
		if err := in.openRuns(values, kind); err != nil {
			return nil, err
		}
		in.run = in.run[:0]
		var encoder postingEncoder
		for len(in.readers) > 0 {
			sum, err := in.popMin()
			if err != nil {
				return nil, err
			}
			in.run = encoder.append(in.run, sum)
		}
		if len(in.run) > 0 {
			in.value = appendRun(in.value, kind, in.run)
		}
	}
	return in.value, nil
}

func (in *interleaver) openRuns(values [][]byte, kind int) error {
	in.readers = in.readers[:0]
	for _, value := range values {
		runs := decoder{rest: value}
		for runs.hasMore() {
			runKind, run := runs.readRun()
			if runKind == kind && run.hasMore() {
				reader := runReader{rest: run}
				reader.advance()
				in.readers = append(in.readers, reader)
			}
		}
		if err := runs.checkError("run of postings"); err != nil {
			return err
		}
	}
	return nil
}

// popMin returns the sum of the postings with the minimum commit and path, and advances past them.
func (in *interleaver) popMin() (Posting, error) {
	minKey := in.readers[0].getSortKey()
	for n := range in.readers {
		minKey = min(minKey, in.readers[n].getSortKey())
	}
	sum := Posting{Commit: CommitID(minKey.major()), Path: PathID(minKey.minor())}
	anyIsDone := false
	for n := range in.readers {
		reader := &in.readers[n]
		if reader.getSortKey() != minKey {
			continue
		}
		if err := reader.rest.checkError("posting"); err != nil {
			return Posting{}, err
		}
		sum.Added += reader.posting.Added
		sum.Removed += reader.posting.Removed
		reader.advance()
		anyIsDone = anyIsDone || reader.isDone
	}
	if anyIsDone {
		in.readers = slices.DeleteFunc(in.readers, func(r runReader) bool { return r.isDone })
	}
	return sum, nil
}
