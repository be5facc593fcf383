package store

import (
	"bytes"
	"context"
	"slices"
)

// A merge reads each segment once, sequentially, so it needs little memory.
const (
	// mergeCachePages is a segment's cache size during a merge: the current and next page of keys and of values.
	mergeCachePages = 4
	// remapInterval is the number of bytes that are merged between two releases of the mapped input pages.
	remapInterval = 16 << 20
)

// sumSegmentInfo describes the segment that merging segments would produce.
func sumSegmentInfo(segments []*segment) segmentInfo {
	var sum segmentInfo
	for _, s := range segments {
		sum.Commits += s.info.Commits
		sum.Paths += s.info.Paths
		sum.HashSize = max(sum.HashSize, s.info.HashSize) // a part has none
	}
	return sum
}

// segmentMerger is the state of one merge.
type segmentMerger struct {
	segments   []*segment
	out        *segmentWriter
	remappedAt int64 // bytes written at the last remap
}

// mergeSegments writes to out the merge of adjacent segments or, if words is not nil, of a batch's parts.
func mergeSegments(ctx context.Context, out *segmentWriter, segments []*segment, words *interleaver) error {
	for _, s := range segments {
		s.cacheLimit = mergeCachePages
		defer func() { s.cacheLimit = maxCachedPages }()
	}
	m := &segmentMerger{segments: segments, out: out}
	for _, sectionID := range []section{commitsSection, parentsSection, unreadableSection} {
		if err := m.mergeSection(ctx, sectionID); err != nil {
			return err
		}
	}
	for _, table := range allTables {
		merger := &tableMerger{}
		if table == wordsTable {
			merger.interleaver = words
		}
		if err := m.mergeTable(ctx, table, merger); err != nil {
			return err
		}
	}
	return nil
}

// checkpoint runs after each small step. It fails on cancellation or a write error, and bounds memory use.
func (m *segmentMerger) checkpoint(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if m.out.err != nil {
		return m.out.err
	}
	written := m.out.written + m.out.keys.size()
	if written < m.remappedAt+remapInterval {
		return nil
	}
	m.remappedAt = written
	for _, s := range m.segments {
		if err := s.remap(); err != nil {
			return err
		}
	}
	return nil
}

func (m *segmentMerger) mergeSection(ctx context.Context, sectionID section) error {
	m.out.beginSection(sectionID)
	for _, s := range m.segments {
		err := s.forEachPage(sectionID, func(page []byte) error {
			m.out.write(page)
			return m.checkpoint(ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeTable writes each key once, with the segments' values for it combined, oldest first.
func (m *segmentMerger) mergeTable(ctx context.Context, table section, merger *tableMerger) error {
	out := m.out.beginTable(table)
	for _, s := range m.segments {
		merger.cursors = append(merger.cursors, s.scan(table, nil))
	}
	merger.minCursors = slices.Clone(merger.cursors) // so that all advance to their first key
	for {
		if err := m.checkpoint(ctx); err != nil {
			return err
		}
		if err := merger.advanceMin(); err != nil {
			return err
		}
		if len(merger.cursors) == 0 {
			return out.finish(ctx)
		}
		merger.findMin()
		if err := merger.writeMin(out); err != nil {
			return err
		}
	}
}

// tableMerger performs a k-way merge of one table of several segments.
type tableMerger struct {
	cursors    []*cursor // those not yet at their end, oldest first
	minCursors []*cursor // those positioned at the minimum key
	values     [][]byte  // reusable buffer
	// interleaver, if set, merges a key's values. Otherwise they are concatenated.
	interleaver *interleaver
}

func (m *tableMerger) advanceMin() error {
	for _, c := range m.minCursors {
		if c.next() {
			continue
		}
		if c.err != nil {
			return c.err
		}
		m.cursors = slices.DeleteFunc(m.cursors, func(other *cursor) bool { return other == c })
	}
	return nil
}

func (m *tableMerger) findMin() {
	m.minCursors = append(m.minCursors[:0], m.cursors[0])
	for _, c := range m.cursors[1:] {
		order := bytes.Compare(c.key, m.minCursors[0].key)
		if order < 0 {
			m.minCursors = m.minCursors[:0]
		}
		if order <= 0 {
			m.minCursors = append(m.minCursors, c)
		}
	}
}

func (m *tableMerger) writeMin(out *tableWriter) error {
	m.values = m.values[:0]
	for _, c := range m.minCursors {
		value, err := c.readValue()
		if err != nil {
			return err
		}
		m.values = append(m.values, value)
	}
	if m.interleaver == nil || len(m.values) == 1 {
		out.add(m.minCursors[0].key, m.values...)
		return nil
	}
	merged, err := m.interleaver.mergeValues(m.values)
	if err != nil {
		return err
	}
	out.add(m.minCursors[0].key, merged)
	return nil
}

const (
	// mergeSizeRatio is the maximum ratio of a segment's size to that of all newer ones for them to be merged.
	mergeSizeRatio = 4
	// smallSegmentSize is the size up to which rewriting a segment costs less than opening it in every query.
	smallSegmentSize = 256 << 10
)

// findMergeStart returns the start of the longest suffix of segments in which none is much
// larger than all that follow it. This size-tiered policy rewrites each byte only a few times,
// and never rewrites a large segment because of a small one.
// Of segments of 100, 8, 1 and 1 MiB, it selects the last three.
func findMergeStart(segments []segmentInfo) int {
	var newerBytes int64
	for n, info := range slices.Backward(segments) {
		if newerBytes > 0 && info.sumSizes() > max(mergeSizeRatio*newerBytes, smallSegmentSize) {
			return n + 1
		}
		newerBytes += info.sumSizes()
	}
	return 0
}
