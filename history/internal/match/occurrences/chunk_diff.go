package occurrences

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
)

// changedFile is both versions of a file, each with the occurrences that the change may have affected.
type changedFile struct {
	before, after *File
	// unchanged has the remaining occurrences, which both versions share.
	unchanged []SourceRange
}

func (c changedFile) hasUnreadableSide() bool {
	return c.before.IsUnreadable() || c.after.IsUnreadable()
}

func (f *Finder) openChange(change repo.Change) (changedFile, error) {
	if f.canCompareChunks(change) {
		return f.openChangedChunks(change)
	}
	return f.openWholeFiles(snapshot.GetVersions(change))
}

func (f *Finder) canCompareChunks(change repo.Change) bool {
	return f.canSplit(change.Path) && !change.Old.IsZero() && !change.New.IsZero()
}

func (f *Finder) openWholeFiles(oldVersion, newVersion snapshot.Version) (changedFile, error) {
	before, err := f.Open(oldVersion)
	if err != nil {
		return changedFile{}, err
	}
	after, err := f.Open(newVersion)
	return changedFile{before: before, after: after}, err
}

// chunkedChange is both versions of a file, split into chunks. The caller must close it.
type chunkedChange struct {
	before, after *chunkedVersion
	// oldIndexes maps each new chunk to its old match. It is nil if the versions must be compared whole.
	oldIndexes []int
}

func (f *Finder) compareChunks(change repo.Change) (chunkedChange, error) {
	oldVersion, newVersion := snapshot.GetVersions(change)
	before, oldErr := f.openChunked(oldVersion)
	after, newErr := f.openChunked(newVersion)
	c := chunkedChange{before: before, after: after}
	if before.isUnreadable || after.isUnreadable {
		return c, cmp.Or(oldErr, newErr)
	}
	oldIndexes := pairChunks(before.chunks, after.chunks)
	if haveSameEnclosingChunks(before.chunks, after.chunks, oldIndexes) {
		c.oldIndexes = oldIndexes
	}
	return c, nil
}

func (c chunkedChange) close() {
	c.before.close()
	c.after.close()
}

// FindUnchanged returns the sources of some occurrences that change left unchanged. Pair gives them the same sources
// whatever other files changed, but this is much faster: it neither parses nor extracts features.
func (f *Finder) FindUnchanged(change repo.Change) (FileSources, error) {
	if !f.canCompareChunks(change) {
		return nil, nil
	}
	c, err := f.compareChunks(change)
	defer c.close()
	if c.oldIndexes == nil {
		return nil, err
	}
	return c.listSharedRanges(), nil
}

// openChangedChunks omits the occurrences in the chunks that both versions share.
func (f *Finder) openChangedChunks(change repo.Change) (changedFile, error) {
	c, err := f.compareChunks(change)
	defer c.close()
	if err != nil {
		return changedFile{}, err
	}
	if c.oldIndexes == nil {
		return f.openWholeFiles(snapshot.GetVersions(change))
	}
	isOldShared, isNewShared := make([]bool, len(c.before.chunks)), make([]bool, len(c.after.chunks))
	for n, match := range c.oldIndexes {
		if match != diff.None {
			isOldShared[match] = true
			isNewShared[n] = true
		}
	}
	oldPart, err := c.before.extractChangedChunks(isOldShared)
	if err != nil {
		return changedFile{}, err
	}
	newPart, err := c.after.extractChangedChunks(isNewShared)
	return changedFile{before: oldPart, after: newPart, unchanged: c.listSharedRanges()}, err
}

// pairChunks returns the index of each new chunk's old match, or diff.None. It is symmetric in its arguments.
func pairChunks(before, after []chunk) []int {
	oldHashes, newHashes := listChunkHashes(before), listChunkHashes(after)
	if slices.Compare(oldHashes, newHashes) <= 0 {
		return diff.PairLines(oldHashes, newHashes)
	}
	oldIndexes := slices.Repeat([]int{diff.None}, len(after))
	for n, match := range diff.PairLines(newHashes, oldHashes) {
		if match != diff.None {
			oldIndexes[match] = n
		}
	}
	return oldIndexes
}

func listChunkHashes(chunks []chunk) []uint64 {
	hashes := make([]uint64, len(chunks))
	for n, c := range chunks {
		hashes[n] = c.hash
	}
	return hashes
}

// haveSameEnclosingChunks reports whether both versions share all chunks that open or close a bracket around others. If
// one of those changed, as when a namespace is renamed, the chunks inside it may have moved.
func haveSameEnclosingChunks(before, after []chunk, oldIndexes []int) bool {
	enclosingCount := 0
	for n, c := range after {
		if c.stats.isBalanced {
			continue
		}
		if oldIndexes[n] == diff.None {
			return false
		}
		enclosingCount++
	}
	for _, c := range before {
		if !c.stats.isBalanced {
			enclosingCount--
		}
	}
	return enclosingCount == 0
}

// listSharedRanges pairs the occurrences of the shared chunks.
func (c chunkedChange) listSharedRanges() []SourceRange {
	before, after := c.before.chunks, c.after.chunks
	oldStarts := make([]int, len(before))
	for n := 1; n < len(before); n++ {
		oldStarts[n] = oldStarts[n-1] + int(before[n-1].stats.occurrenceCount)
	}
	var ranges []SourceRange
	first := 0
	for n, p := range after {
		if match := c.oldIndexes[n]; match != diff.None && p.stats.occurrenceCount > 0 {
			from := Key{Path: c.before.version.Path, Number: oldStarts[match]}
			ranges = appendRange(ranges, SourceRange{
				First: first, Count: int(p.stats.occurrenceCount), Source: Source{Kind: diff.Same, From: from},
			})
		}
		first += int(p.stats.occurrenceCount)
	}
	return ranges
}

// ClassifyByNumber returns the changed pairs of a file in which every occurrence is known to keep its number.
func (f *Finder) ClassifyByNumber(ctx context.Context, change repo.Change) ([]Pair, error) {
	file, err := f.openChange(change)
	if err != nil {
		return nil, err
	}
	hasSameNumber := func(before, after Occurrence) bool { return before.Number == after.Number }
	if !slices.EqualFunc(file.before.Occurrences, file.after.Occurrences, hasSameNumber) {
		file, err = f.openWholeFiles(file.before.Version, file.after.Version)
		if err != nil {
			return nil, err
		}
	}
	count := min(len(file.before.Occurrences), len(file.after.Occurrences))
	if count == 0 {
		return nil, nil
	}
	features, err := extractAllFeatures(ctx, []*File{file.before, file.after}, PairOptions{})
	if err != nil {
		return nil, err
	}
	var changes []Pair
	for n := range count {
		kind := diff.Classify(change.Path, &features[0].Occurrences[n], change.Path, &features[1].Occurrences[n])
		if kind != diff.Same {
			before, after := &file.before.Occurrences[n], &file.after.Occurrences[n]
			changes = append(changes, Pair{Old: before, New: after, Kind: kind})
		}
	}
	return changes, nil
}
