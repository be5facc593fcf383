package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// ErrBusy reports that another writer has locked the index.
var ErrBusy = errors.New("another process is updating the index")

// Writer appends to an index. Only one exists at a time, and readers see its changes
// only after Publish. It is not safe for concurrent use.
type Writer struct {
	fingerprint string
	lock        *flock.Flock
	index       *Index
	parts       []*segment // of the next batch
	loadErr     error
	published   []string            // the segments that CURRENT lists
	recorded    map[string][]string // the files of each segment that is known to be owned, listed or not
}

// NewWriter locks the index in dir, creating the directory if necessary, or fails with ErrBusy.
// If the existing index is unusable, it starts an empty one. If it fails with ErrNewerFormat
// or ErrExternalFile, it has not modified dir.
func NewWriter(dir, fingerprint string) (*Writer, error) {
	if err := checkWritable(dir, fingerprint); err != nil {
		return nil, err
	}
	lock, err := acquireWriteLock(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{fingerprint: fingerprint, lock: lock, index: &Index{dir: dir}, recorded: map[string][]string{}}
	if err := w.load(); err != nil {
		return nil, errors.Join(err, w.index.Close(), lock.Close())
	}
	w.collectGarbage()
	return w, nil
}

func acquireWriteLock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, directoryPermissions); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, lockFile)
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(filePermissions))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking the index: %w", err)
	}
	if !locked {
		return nil, ErrBusy
	}
	return lock, nil
}

// load opens the existing index, or records why it is unusable.
func (w *Writer) load() error {
	dir := w.index.dir
	c, current, err := readCatalog(dir)
	maps.Copy(w.recorded, c.Retired)
	for _, info := range c.Segments {
		w.published = append(w.published, info.Name)
		w.recorded[info.Name] = info.listFileNames()
	}
	if err == nil {
		err = w.index.load(c, current, w.fingerprint)
	}
	if err != nil && !requiresRebuild(err) {
		return err
	}
	w.loadErr = err
	if errors.Is(err, ErrNoIndex) {
		return nil
	}
	// If CURRENT is corrupt, the segments that are about to be deleted may be the only proof of its ownership.
	return writeMarker(dir)
}

func requiresRebuild(err error) bool {
	return errors.Is(err, ErrNoIndex) || errors.Is(err, ErrCorrupt) || errors.Is(err, ErrOutdated)
}

// LoadErr returns why the writer started with an empty index, or nil if it loaded an existing one.
func (w *Writer) LoadErr() error { return w.loadErr }

// Index returns everything that has been written, published or not. The writer's next call may change it.
func (w *Writer) Index() *Index { return w.index }

// Clear empties the index. Readers see the old index until the next Publish.
func (w *Writer) Clear() error {
	w.discardParts(0)
	return w.index.truncateSegments(0)
}

func listSegmentInfos(segments []*segment) []segmentInfo {
	infos := make([]segmentInfo, len(segments))
	for n, s := range segments {
		infos[n] = s.info
	}
	return infos
}

// Append writes b, which must have at least one commit, and its spilled parts as a new segment.
// On failure, those parts are discarded.
func (w *Writer) Append(b *Batch) error { return w.AppendContext(context.Background(), b) }

// AppendContext is like Append, but aborts when ctx is canceled.
func (w *Writer) AppendContext(ctx context.Context, b *Batch) error {
	defer w.discardParts(0)
	if len(b.Commits) == 0 || len(b.Commits[0].Hash) < hashPrefixSize {
		return errors.New("a batch requires at least one commit with a hash")
	}
	info := segmentInfo{Commits: len(b.Commits), Paths: len(b.Paths), HashSize: len(b.Commits[0].Hash)}
	written, err := w.newSegment(info, w.newBatchWriter(ctx, b))
	if err != nil {
		return err
	}
	if len(w.parts) > 0 {
		w.parts = append(w.parts, written)
		written, err = w.mergeParts(ctx, 0)
		if err != nil {
			return err
		}
	}
	w.index.addSegment(written)
	return nil
}

// newBatchWriter returns a function that writes b, a batch or a part, with the next commit and path IDs.
func (w *Writer) newBatchWriter(ctx context.Context, b *Batch) func(*segmentWriter) error {
	firstCommit := CommitID(w.index.commitCount)
	firstPath := PathID(w.index.pathCount + sumSegmentInfo(w.parts).Paths)
	return func(out *segmentWriter) error { return b.writeSections(ctx, out, firstCommit, firstPath) }
}

// Compact merges the newest segments, if at least minSegments have a similar size. On failure they are kept.
func (w *Writer) Compact(ctx context.Context, minSegments int) error {
	from := findMergeStart(listSegmentInfos(w.index.segments))
	tail := w.index.segments[from:]
	if len(tail) < max(minSegments, 2) {
		return nil
	}
	merged, err := w.newSegment(sumSegmentInfo(tail), func(out *segmentWriter) error {
		return mergeSegments(ctx, out, tail, nil)
	})
	if err != nil {
		return err
	}
	err = w.index.truncateSegments(from)
	w.index.addSegment(merged)
	return err
}

// newSegment writes a segment and opens it.
func (w *Writer) newSegment(info segmentInfo, fill func(*segmentWriter) error) (*segment, error) {
	if err := w.index.checkOpen(); err != nil {
		return nil, err
	}
	info, err := writeSegment(w.index.dir, info, fill)
	if err != nil {
		return nil, fmt.Errorf("writing the index: %w", err)
	}
	w.recorded[info.Name] = info.listFileNames()
	return openSegment(w.index, info)
}

// Publish atomically makes everything that has been written visible to readers.
func (w *Writer) Publish() error {
	if err := w.index.checkOpen(); err != nil {
		return err
	}
	segments := listSegmentInfos(w.index.segments)
	c := catalog{Fingerprint: w.fingerprint, Segments: segments, Retired: maps.Clone(w.recorded)}
	var names []string
	for _, info := range c.Segments {
		names = append(names, info.Name)
		delete(c.Retired, info.Name)
	}
	if slices.Equal(names, w.published) {
		return nil
	}
	if err := writeMarker(w.index.dir); err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}
	// Until it is certain which CURRENT is in effect, keep the segments of both.
	w.published = append(w.published, names...)
	if err := c.publish(w.index.dir); err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}
	w.published = names
	w.collectGarbage()
	return nil
}

// Close releases the index, and discards unpublished changes. It is idempotent.
func (w *Writer) Close() error {
	if !w.lock.Locked() { // the segments on disk may now belong to another writer
		return nil
	}
	w.discardParts(0)
	err := w.index.Close()
	w.collectGarbage()
	return errors.Join(err, w.lock.Close())
}
