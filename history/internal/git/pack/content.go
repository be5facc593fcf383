package pack

import (
	"io"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing"
)

// A delta is usually applied not to bytes but to a list of chunks, each a range of the delta chain's
// root object or of some delta's literal data. A chain of fifty versions of a large file therefore
// costs one copy of the file, not fifty, and all fifty fit in the cache.
//
// If the root object is "hello world" and a delta turns it into "hello, world", the result is three chunks:
//
//	up to byte 5:  level 0, the first object, from its byte 0
//	up to byte 6:  level 1, the delta, from where its "," is
//	up to byte 12: level 0, from its byte 5

// maxLevels bounds a chunked delta chain, to keep readAt's source array small. Beyond it, objects are materialized.
const maxLevels = 64

// content is an object's data in one of three forms: contiguous, chunked, or streamed.
type content struct {
	kind  plumbing.ObjectType
	level uint16 // number of deltas between it and its contiguous base
	crc   uint32 // of its bytes in the pack
	size  int64
	key   cacheKey

	data   []byte   // the object if contiguous, or its delta if chunked
	base   *content // set if chunked
	chunks []chunk
	stream func() (io.ReadCloser, error) // set if it is not in memory
}

// chunk maps the object's bytes up to offset end to the data of the given level, starting at offset from.
type chunk struct {
	end, from uint32
	level     uint16
}

func (c *content) isChunked() bool { return c.base != nil }

// estimateMemory returns the approximate number of bytes that caching c takes.
func (c *content) estimateMemory() int {
	const overhead = 176 // the struct, and its entry in the cache
	return overhead + len(c.data) + cap(c.chunks)*int(unsafe.Sizeof(chunk{}))
}

// open returns a reader of the object's bytes.
func (c *content) open() (io.ReadCloser, error) {
	if c.stream != nil {
		return c.stream()
	}
	return &memoryReader{content: c}, nil
}

// materialize returns the bytes of an in-memory object. The caller must not modify them.
func (c *content) materialize() []byte {
	if !c.isChunked() {
		return c.data
	}
	data := make([]byte, c.size)
	c.readAt(data, 0)
	return data
}

// readAt copies the object's bytes from offset into dst, and returns the number copied.
func (c *content) readAt(dst []byte, offset int64) int {
	if !c.isChunked() {
		return copy(dst, c.data[offset:])
	}
	var sources [maxLevels][]byte
	for current := c; current != nil; current = current.base {
		sources[current.level] = current.data
	}
	copied := 0
	position := uint32(offset)
	for n := findChunk(c.chunks, position); n < len(c.chunks) && copied < len(dst); n++ {
		p := c.chunks[n]
		skipped := position - getChunkStart(c.chunks, n)
		copied += copy(dst[copied:], sources[p.level][p.from+skipped:][:p.end-position])
		position = p.end
	}
	return copied
}

// findChunk returns the index of the chunk that contains offset.
func findChunk(chunks []chunk, offset uint32) int {
	low, high := 0, len(chunks) // slices.BinarySearchFunc would make a call for each step
	for low < high {
		middle := (low + high) / 2
		if chunks[middle].end <= offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func getChunkStart(chunks []chunk, n int) uint32 {
	if n == 0 {
		return 0
	}
	return chunks[n-1].end
}

// memoryReader reads an in-memory object.
type memoryReader struct {
	content *content
	offset  int64
}

func (r *memoryReader) Read(p []byte) (int, error) {
	if r.offset == r.content.size {
		return 0, io.EOF
	}
	n := r.content.readAt(p, r.offset)
	r.offset += int64(n)
	return n, nil
}

func (*memoryReader) Close() error { return nil }
