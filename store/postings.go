package store

import (
	"encoding/binary"
	"math/bits"
)

// A word's value is a sequence of runs of postings. Each batch adds at most one run of each kind.
const (
	codeRun = iota
	nonCodeRun
	runKindCount
)

// A posting's two counts usually share one byte, as its two nibbles. largeCounts means that they follow instead.
const (
	largeCounts = 0xff
	countBase   = 16
)

// appendRun appends a header with the length and kind of run, followed by run.
func appendRun(value []byte, kind int, run []byte) []byte {
	value = binary.AppendUvarint(value, uint64(len(run)*runKindCount+kind))
	return append(value, run...)
}

// postingEncoder delta-encodes one run. It stores the commit and path of the previous posting.
type postingEncoder struct {
	commit CommitID
	path   PathID
}

// advance moves to p, and returns its commit and path deltas.
func (e *postingEncoder) advance(p Posting) (commitDelta, pathDelta uint32) {
	if p.Commit != e.commit {
		e.path = 0
	}
	commitDelta = uint32(p.Commit - e.commit)
	pathDelta = uint32(p.Path - e.path)
	*e = postingEncoder{commit: p.Commit, path: p.Path}
	return commitDelta, pathDelta
}

// hasSmallCounts reports whether both counts fit in one byte. 15 and 15 would collide with largeCounts.
func hasSmallCounts(p Posting) bool { return p.Added < countBase-1 && p.Removed < countBase }

func (e *postingEncoder) append(run []byte, p Posting) []byte {
	commitDelta, pathDelta := e.advance(p)
	run = binary.AppendUvarint(run, uint64(commitDelta))
	run = binary.AppendUvarint(run, uint64(pathDelta))
	if hasSmallCounts(p) {
		return append(run, byte(p.Added*countBase+p.Removed))
	}
	run = append(run, largeCounts)
	run = binary.AppendUvarint(run, uint64(p.Added))
	return binary.AppendUvarint(run, uint64(p.Removed))
}

// measure is like append, but only returns the number of bytes that it would add.
func (e *postingEncoder) measure(p Posting) int {
	commitDelta, pathDelta := e.advance(p)
	size := measureUvarint(commitDelta) + measureUvarint(pathDelta) + 1
	if hasSmallCounts(p) {
		return size
	}
	return size + measureUvarint(p.Added) + measureUvarint(p.Removed)
}

func measureUvarint(n uint32) int {
	const bitsPerByte = 7
	return (bits.Len32(n|1) + bitsPerByte - 1) / bitsPerByte
}

// decodePostings appends the postings in value, and checks their IDs against commitCount and pathCount.
func decodePostings(postings []Posting, value []byte, nonCode bool, commitCount, pathCount int) ([]Posting, error) {
	runs := decoder{rest: value}
	for runs.hasMore() {
		kind, run := runs.readRun()
		if kind == nonCodeRun && !nonCode {
			continue
		}
		var p Posting
		for run.hasMore() {
			run.readPosting(&p)
			if run.failed || int(p.Commit) >= commitCount || int(p.Path) >= pathCount {
				return nil, newCorruptionError("malformed posting")
			}
			postings = append(postings, p)
		}
	}
	return postings, runs.checkError("run of postings")
}

// readRun is the inverse of appendRun.
func (d *decoder) readRun() (kind int, run decoder) {
	header := d.readUvarint()
	return int(header % runKindCount), decoder{rest: d.readN(header / runKindCount)}
}

// readPosting replaces p with the posting that follows it.
func (d *decoder) readPosting(p *Posting) {
	if delta := d.readUvarint(); delta > 0 {
		p.Commit += CommitID(delta)
		p.Path = 0
	}
	p.Path += PathID(d.readUvarint())
	counts := d.readByte()
	if counts == largeCounts {
		p.Added = uint32(d.readUvarint())
		p.Removed = uint32(d.readUvarint())
		return
	}
	p.Added = uint32(counts / countBase)
	p.Removed = uint32(counts % countBase)
}
