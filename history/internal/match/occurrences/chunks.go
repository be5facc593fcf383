package occurrences

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// The cost of a commit should depend on what it changed, not on the size of its files. So a file version is split into
// chunks after each unindented line such as "}" or "} name;", which usually ends a function or a type. The statistics
// of a chunk are cached by its hash, since the next version shares nearly all chunks.
//
//	old   A B C D E F        Chunks that both versions have, in order, are not scanned again:
//	new   A B C'D E F        their occurrences are paired by position. Only C and C' are analyzed
//	        . ^ .            and paired, with the nearest words of B and D as context.
//
// This file splits a version, chunk_diff.go compares two, excerpt.go collects changes, chunk_scan.go scans a chunk.

// chunk is a range of whole lines of a file version.
type chunk struct {
	start, end int32 // 32 bits, since a query caches millions of chunks
	hash       uint64
	stats      chunkStats
}

// chunkStats summarizes a chunk that is lexed from the initial lexer state.
type chunkStats struct {
	lineHashSum                uint64
	occurrenceCount, lineCount int32
	// isBalanced is set if it closes exactly the brackets that it opens. Otherwise it encloses other chunks.
	isBalanced bool
	// endsInCode is set if no comment or string is open at its end, so the next chunk starts in the initial state.
	endsInCode bool
}

// chunkedVersion is a file version split into chunks. Its text is read lazily into a pooled buffer, and must not be
// retained.
type chunkedVersion struct {
	finder       *Finder
	version      snapshot.Version
	chunks       []chunk
	isUnreadable bool

	buffer *snapshot.Buffer
	text   *lex.File
}

// canSplit reports whether the file at path can be processed in chunks. A qualifier may match any container, and a word
// outside code needs more context than boundaryWords provides.
func (f *Finder) canSplit(path string) bool {
	lang := lex.DetectByPath(path)
	needsWholeFile := f.disableChunking || f.appliesQualifiers || f.Selection.AllRoles
	return !needsWholeFile && lang != nil && languages.CanParseInChunks(lang)
}

// bytesPerChunk is the memory size of a chunk value.
const bytesPerChunk = 40

// openChunked splits version into chunks. The caller must close the result.
func (f *Finder) openChunked(version snapshot.Version) (*chunkedVersion, error) {
	v := &chunkedVersion{finder: f, version: version, buffer: snapshot.AcquireBuffer()}
	chunks, err := f.chunks.Get(version, func() (chunks []chunk, size int, err error) {
		err = parallel.CatchFilePanic(version.Path, func() error {
			text, err := v.readText()
			if text != nil {
				chunks = f.splitChunks(text)
			}
			return err
		})
		return chunks, bytesPerChunk * cap(chunks), err
	})
	v.chunks = chunks
	v.isUnreadable = chunks == nil
	return v, err
}

// readText returns nil if the version is unreadable.
func (v *chunkedVersion) readText() (_ *lex.File, err error) {
	if v.text == nil {
		v.text, err = v.finder.Cache.ReadFileBuffered(v.version, v.buffer)
	}
	return v.text, err
}

func (v *chunkedVersion) getChunkText(n int) []byte {
	return v.text.Text[v.chunks[n].start:v.chunks[n].end]
}

func (v *chunkedVersion) close() { v.buffer.Release() }

// splitChunks never returns nil.
func (f *Finder) splitChunks(text *lex.File) []chunk {
	const typicalChunkSize = 512 // bytes
	chunks := make([]chunk, 0, len(text.Text)/typicalChunkSize)
	for start := 0; start < len(text.Text); {
		end := len(text.Text)
		if found := findChunkEnd(text.Text[start:]); found >= 0 {
			end = start + found
		}
		next := f.newChunk(text, start, end)
		if !next.stats.endsInCode { // the "}" was not code, which is too rare to justify a retry
			next = f.newChunk(text, start, len(text.Text))
		}
		chunks = append(chunks, next)
		start = int(next.end)
	}
	return slices.Clone(chunks) // drops the spare capacity
}

// findChunkEnd returns the end offset of the first chunk of text, or -1. It searches for the brace, since line feeds
// are far more frequent.
func findChunkEnd(text []byte) int {
	for brace := 1; brace < len(text); brace++ {
		skipped := bytes.IndexByte(text[brace:], '}')
		if skipped < 0 {
			break
		}
		brace += skipped
		if text[brace-1] != '\n' {
			continue
		}
		end := lex.FindLineEnd(text, brace)
		line := bytes.TrimSpace(text[brace:end])
		if len(line) == 1 || line[len(line)-1] == ';' {
			return end
		}
	}
	return -1
}

func (f *Finder) newChunk(text *lex.File, start, end int) chunk {
	chunkText := text.Text[start:end]
	key := chunkKey{lang: text.Lang, hash: xxhash.Sum64(chunkText)}
	stats, isCached := f.stats.get(key)
	if !isCached {
		stats = f.computeStats(&lex.File{Lang: text.Lang, Text: chunkText})
		f.stats.put(key, stats)
	}
	return chunk{start: int32(start), end: int32(end), hash: key.hash, stats: stats}
}

func (f *Finder) computeStats(text *lex.File) chunkStats {
	file := File{Source: text, Occurrences: locateWords(text, f.Selection.Symbols.Find(text), false)}
	return chunkStats{
		occurrenceCount: int32(len(file.Occurrences)),
		lineCount:       int32(bytes.Count(text.Text, []byte("\n"))),
		lineHashSum:     file.sumLineHashes(),
		isBalanced:      isBalanced(text.Text, text.Spans()),
		endsInCode:      text.EndsInInitialState(),
	}
}

// iterateCodeRanges yields the ranges of [0, length) that are outside spans.
func iterateCodeRanges(spans []lex.Span, length int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		for _, span := range spans {
			if !yield(start, int(span.Start)) {
				return
			}
			start = int(span.End)
		}
		yield(start, length)
	}
}

// depthDelta maps a byte of code to its change of bracket depth.
var depthDelta = [256]int{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

// isBalanced counts brackets, which is much faster than tokenizing. It counts all branches of an #if, so a chunk in
// which each branch opens a brace is treated as enclosing. That costs time but does not change the result.
func isBalanced(text []byte, outsideCode []lex.Span) bool {
	depth, minDepth := 0, 0
	for start, end := range iterateCodeRanges(outsideCode, len(text)) {
		for _, b := range text[start:end] {
			depth += depthDelta[b]
			minDepth = min(minDepth, depth)
		}
	}
	return depth == 0 && minDepth == 0
}

type chunkKey struct {
	lang *lex.Language
	hash uint64
}

// maxCachedChunks limits a statsCache to about 50 MiB.
const maxCachedChunks = 1 << 19

// statsCache caches chunkStats. Lookups are too frequent for a memo.Memo, and duplicate computation is harmless.
type statsCache struct {
	mu    sync.RWMutex
	stats map[chunkKey]chunkStats
}

func (k *statsCache) get(key chunkKey) (chunkStats, bool) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	stats, isKnown := k.stats[key]
	return stats, isKnown
}

func (k *statsCache) put(key chunkKey, stats chunkStats) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.stats == nil || len(k.stats) == maxCachedChunks {
		k.stats = map[chunkKey]chunkStats{}
	}
	k.stats[key] = stats
}

// SumLineHashes sums the line hash of each occurrence in version. The sum does not depend on line order.
func (f *Finder) SumLineHashes(version snapshot.Version) (uint64, error) {
	if !f.canSplit(version.Path) {
		file, err := f.Open(version)
		if err != nil {
			return 0, err
		}
		return file.sumLineHashes(), nil
	}
	chunked, err := f.openChunked(version)
	defer chunked.close()
	if err != nil {
		return 0, err
	}
	var sum uint64
	for _, c := range chunked.chunks {
		sum += c.stats.lineHashSum
	}
	return sum, nil
}

func (f *File) sumLineHashes() uint64 {
	var sum, lineHash uint64
	for n, o := range f.Occurrences {
		if n == 0 || o.Line != f.Occurrences[n-1].Line {
			lineHash = xxhash.Sum64(bytes.TrimSpace(f.Source.Text[o.LineStart:o.LineEnd]))
		}
		sum += lineHash
	}
	return sum
}
