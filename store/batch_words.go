package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"
)

// A batch groups counts by file, and a segment groups them by word. To invert them without a list
// per word, two passes are made: the first measures every run, and the second writes each
// posting directly to its offset in one buffer.

// run is the postings of one kind for one word, as a range of that buffer.
type run struct {
	encoder    postingEncoder
	start, end int
}

func (b *Batch) writeWords(ctx context.Context, w *segmentWriter) error {
	words := sortWords(b.Words)
	runs := make([][runKindCount]run, len(b.Words))
	if err := b.measureRuns(ctx, words, runs); err != nil {
		return err
	}
	data := make([]byte, layOutRuns(runs))
	if err := b.fillRuns(ctx, words, runs, data); err != nil {
		return err
	}
	table := w.beginTable(wordsTable)
	var value []byte
	for _, word := range words.sorted {
		if err := ctx.Err(); err != nil {
			return err
		}
		value = value[:0]
		for kind, r := range runs[word] {
			if r.end > r.start {
				value = appendRun(value, kind, data[r.start:r.end])
			}
		}
		if len(value) > 0 {
			table.add(words.getKey(word), value)
		}
	}
	return table.finish(ctx)
}

func (b *Batch) measureRuns(ctx context.Context, words *dictionary, runs [][runKindCount]run) error {
	for n := range b.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		file := &b.Files[n]
		for _, count := range file.Counts {
			r := &runs[words.canonical[count.Word]][count.getRunKind()]
			r.end += r.encoder.measure(file.makePosting(count))
		}
	}
	return nil
}

func (b *Batch) fillRuns(ctx context.Context, words *dictionary, runs [][runKindCount]run, data []byte) error {
	for n := range b.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		file := &b.Files[n]
		for _, count := range file.Counts {
			r := &runs[words.canonical[count.Word]][count.getRunKind()]
			r.end = len(r.encoder.append(data[:r.end], file.makePosting(count)))
		}
	}
	return nil
}

func (c Count) getRunKind() int {
	if c.NonCode {
		return nonCodeRun
	}
	return codeRun
}

func (f *FileChange) makePosting(count Count) Posting {
	return Posting{Commit: f.Commit, Path: f.Path, Added: count.Added, Removed: count.Removed}
}

// layOutRuns assigns consecutive offsets to the measured runs, empties them, and returns their total size.
func layOutRuns(runs [][runKindCount]run) (total int) {
	for word := range runs {
		for kind, measured := range runs[word] {
			runs[word][kind] = run{start: total, end: total}
			total += measured.end
		}
	}
	return total
}

// dictionary sorts a batch's words. A word is identified by its index in Batch.Words.
type dictionary struct {
	keys   []byte   // of every word, concatenated
	bounds []uint32 // where each word's key starts, and then where the last one ends
	sorted []uint32 // a word for each distinct key, in the order of the keys
	// canonical maps each word to the word in sorted with the same key. A file's words usually have
	// adjacent indexes in the batch, so runs that are indexed this way have good memory locality.
	canonical []uint32
}

func (d *dictionary) getKey(word uint32) []byte { return d.keys[d.bounds[word]:d.bounds[word+1]] }

// sortedWord is a word with the prefix of its key, which decides most comparisons.
type sortedWord struct {
	prefix uint64
	word   uint32
}

func (d *dictionary) compare(a, b sortedWord) int {
	if a.prefix != b.prefix {
		return cmp.Compare(a.prefix, b.prefix)
	}
	return bytes.Compare(d.getKey(a.word), d.getKey(b.word))
}

// estimateKeysSize returns a capacity that suffices for the keys of most ASCII words.
func estimateKeysSize(words []string) (size int) {
	const suffixSize = 2
	for _, word := range words {
		size += len(word) + suffixSize
	}
	return size
}

func sortWords(words []string) *dictionary {
	d := &dictionary{bounds: make([]uint32, len(words)+1), canonical: make([]uint32, len(words))}
	d.keys = make([]byte, 0, estimateKeysSize(words))
	order := make([]sortedWord, len(words))
	for n, word := range words {
		d.keys = appendWordKey(d.keys, word)
		d.bounds[n+1] = uint32(len(d.keys))
		var prefix [8]byte
		copy(prefix[:], d.getKey(uint32(n)))
		order[n] = sortedWord{prefix: binary.BigEndian.Uint64(prefix[:]), word: uint32(n)}
	}
	slices.SortFunc(order, d.compare)
	for n, next := range order {
		if n == 0 || d.compare(next, order[n-1]) != 0 {
			d.sorted = append(d.sorted, next.word)
		}
		d.canonical[next.word] = d.sorted[len(d.sorted)-1]
	}
	return d
}
