package store

import (
	"context"
	"errors"
	"slices"
)

// A batch that is too large for memory is spilled in parts, like the runs of an external sort.
// A part is a segment without commits, which does not belong to the index and which CURRENT never lists.
// Append merges the parts and the rest of the batch into one ordinary segment. So a commit becomes visible
// atomically, and a crash leaves only segments that the next writer deletes.

// maxParts is the number of parts at which some are merged. Each uses memory while it is open.
const maxParts = 32

// AppendPart spills part of the next batch. A part has no commits. Its paths are assigned the
// next IDs, and its changes to a path must be older than those in any later part or in the batch.
func (w *Writer) AppendPart(ctx context.Context, part *Batch) error {
	if len(part.Commits) > 0 {
		return errors.New("a part of a batch can have no commits")
	}
	return w.addPart(ctx, segmentInfo{Paths: len(part.Paths)}, w.newBatchWriter(ctx, part))
}

// AppendCounts spills word counts of the next batch, from files, which are sorted as in a Batch.
// The file changes themselves belong in the batch or a part. Counts may be added for any of the
// batch's commits at any time, and those for the same word, commit and path are summed.
func (w *Writer) AppendCounts(ctx context.Context, words []string, files []FileChange) error {
	counts := &Batch{Words: words, Files: files}
	return w.addPart(ctx, segmentInfo{}, func(out *segmentWriter) error { return counts.writeWords(ctx, out) })
}

func (w *Writer) addPart(ctx context.Context, info segmentInfo, fill func(*segmentWriter) error) error {
	part, err := w.newSegment(info, fill)
	if err != nil {
		return err
	}
	w.parts = append(w.parts, part)
	from := findMergeStart(listSegmentInfos(w.parts))
	if len(w.parts) < maxParts || from == len(w.parts)-1 {
		return nil
	}
	merged, err := w.mergeParts(ctx, from)
	if err != nil {
		return err
	}
	w.parts = append(w.parts, merged)
	return nil
}

// mergeParts merges the parts from index n on into one segment, and discards them.
func (w *Writer) mergeParts(ctx context.Context, n int) (*segment, error) {
	parts := w.parts[n:]
	merged, err := w.newSegment(sumSegmentInfo(parts), func(out *segmentWriter) error {
		return mergeSegments(ctx, out, parts, &interleaver{})
	})
	if err != nil {
		return nil, err
	}
	w.discardParts(n)
	return merged, nil
}

// discardParts deletes the parts from index n on. The next garbage collection retries failed deletions.
func (w *Writer) discardParts(n int) {
	for _, part := range w.parts[n:] {
		_ = part.close() // it was only read
		deleteSegment(part.dir, part.info.listFileNames())
		delete(w.recorded, part.info.Name) // otherwise CURRENT would list every part as retired
	}
	w.parts = slices.Delete(w.parts, n, len(w.parts))
}
