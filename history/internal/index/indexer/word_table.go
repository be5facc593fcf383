package indexer

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// side is the version of a change that contains a word.
type side bool

const (
	removed side = false
	added   side = true
)

const (
	// countsPerBlock lets the counts of many changes share one allocation.
	countsPerBlock   = 1 << 14
	initialSlotCount = 1024 // any power of two
)

// Estimated memory sizes, in the word table and then in the store during the write.
const (
	bytesPerWord     = 200
	bytesPerWordByte = 3
	bytesPerCount    = 16
	bytesPerPosting  = 4
)

// wordTable numbers words and counts them, one change at a time. It is a custom hash table, since a Go map would
// allocate each word, and the garbage collector would scan them all.
type wordTable struct {
	slots     []wordSlot
	salt      wordPrefix // prevents crafted hash collisions
	wordBytes []byte     // all words, concatenated
	ends      []uint32   // the end offset of each word in wordBytes

	current []store.Count   // of the change that is being counted
	blocks  [][]store.Count // back the slices that takeCounts returned

	size, limit int
	// onOverflow is called before a word is added to a full table, and must clear it.
	onOverflow func()
}

// wordPrefix is the first bytes of a word, padded with zeros. No word contains a zero byte, so the prefix identifies
// most words, which avoids hashing and comparing all their bytes.
type wordPrefix struct{ low, high uint64 }

const (
	prefixSize     = 16
	halfPrefixSize = prefixSize / 2
)

func loadPrefix(word []byte) wordPrefix {
	if cap(word) < prefixSize {
		var padded [prefixSize]byte
		copy(padded[:], word)
		return wordPrefix{
			low:  binary.LittleEndian.Uint64(padded[:]),
			high: binary.LittleEndian.Uint64(padded[halfPrefixSize:]),
		}
	}
	// This reads past the end of word, and masks off the excess.
	window := word[:prefixSize]
	return wordPrefix{
		low:  binary.LittleEndian.Uint64(window) & makeByteMask(len(word)),
		high: binary.LittleEndian.Uint64(window[halfPrefixSize:]) & makeByteMask(max(0, len(word)-halfPrefixSize)),
	}
}

// makeByteMask returns a mask of the low count bytes, or of all bytes if count is 8 or more.
func makeByteMask(count int) uint64 { return 1<<uint(8*count) - 1 }

type wordSlot struct {
	prefix wordPrefix // zero if the slot is free
	hash   uint32
	word   uint32 // its number
	// These are the last indexes of the word's counts in current. They are not cleared between changes, so the count at
	// that index may now belong to another word.
	codeIndex, nonCodeIndex uint32
}

func (s *wordSlot) isFree() bool { return s.prefix.low == 0 }

func newWordTable() *wordTable {
	salt := wordPrefix{low: rand.Uint64(), high: rand.Uint64()}
	return &wordTable{slots: make([]wordSlot, initialSlotCount), salt: salt, limit: math.MaxInt}
}

func (t *wordTable) isFull() bool { return t.size > t.limit }

// clear removes all words and counts.
func (t *wordTable) clear() {
	clear(t.slots)
	t.wordBytes = t.wordBytes[:0]
	t.ends = t.ends[:0]
	t.current = t.current[:0]
	t.blocks = nil
	t.size = 0
}

// add counts one occurrence of word, unless it is not a symbol.
func (t *wordTable) add(word []byte, nonCode bool, s side) {
	slot := t.findSlot(word)
	if slot == nil {
		return
	}
	at := &slot.codeIndex
	if nonCode {
		at = &slot.nonCodeIndex
	}
	if !t.hasCount(*at, slot.word, nonCode) {
		*at = uint32(len(t.current))
		t.current = append(t.current, store.Count{Word: slot.word, NonCode: nonCode})
	}
	if s == added {
		t.current[*at].Added++
	} else {
		t.current[*at].Removed++
	}
}

func (t *wordTable) hasCount(at, word uint32, nonCode bool) bool {
	return int(at) < len(t.current) && t.current[at].Word == word && t.current[at].NonCode == nonCode
}

func (t *wordTable) hashWord(word []byte, prefix wordPrefix) uint32 {
	if len(word) > prefixSize {
		return uint32(maphash.Bytes(seed, word))
	}
	// One multiplication leaves the hashes of similar words correlated, so its halves are multiplied again.
	high, low := bits.Mul64(prefix.low^t.salt.low, prefix.high^t.salt.high)
	high, low = bits.Mul64(low^t.salt.high, high^t.salt.low)
	return uint32(high ^ low)
}

// findSlot returns the slot of word, or nil if it is not a symbol. Only a new word is validated.
func (t *wordTable) findSlot(word []byte) *wordSlot {
	prefix := loadPrefix(word)
	hash := t.hashWord(word, prefix)
	fitsPrefix := len(word) < prefixSize
	mask := len(t.slots) - 1
	for at := int(hash); !t.slots[at&mask].isFree(); at++ {
		slot := &t.slots[at&mask]
		if slot.prefix != prefix || slot.hash != hash {
			continue
		}
		if fitsPrefix || string(t.getWord(slot.word)) == string(word) {
			return slot
		}
	}
	if !utf8.Valid(word) {
		return t.findSlot(lex.ToUTF8(word))
	}
	if !lex.IsSymbol(word) && string(word) != UnreadableWord {
		return nil
	}
	return t.insert(word, prefix, hash)
}

func (t *wordTable) getWord(word uint32) []byte {
	start := uint32(0)
	if word > 0 {
		start = t.ends[word-1]
	}
	return t.wordBytes[start:t.ends[word]]
}

func (t *wordTable) insert(word []byte, prefix wordPrefix, hash uint32) *wordSlot {
	if t.isFull() {
		t.onOverflow()
	}
	if len(t.ends) >= len(t.slots)/2 {
		t.grow()
	}
	slot := t.findFreeSlot(hash)
	*slot = wordSlot{prefix: prefix, hash: hash, word: uint32(len(t.ends))}
	t.wordBytes = append(t.wordBytes, word...)
	t.ends = append(t.ends, uint32(len(t.wordBytes)))
	t.size += bytesPerWord + bytesPerWordByte*len(word)
	return slot
}

func (t *wordTable) findFreeSlot(hash uint32) *wordSlot {
	mask := len(t.slots) - 1
	at := int(hash)
	for !t.slots[at&mask].isFree() {
		at++
	}
	return &t.slots[at&mask]
}

func (t *wordTable) grow() {
	oldSlots := t.slots
	t.slots = make([]wordSlot, 2*len(oldSlots))
	for _, slot := range oldSlots {
		if !slot.isFree() {
			*t.findFreeSlot(slot.hash) = slot
		}
	}
}

// chargeReuse adds the memory cost of reusing counts for another change.
func (t *wordTable) chargeReuse(counts []store.Count) { t.size += bytesPerPosting * len(counts) }

// takeCounts returns the counts since the last call.
func (t *wordTable) takeCounts() []store.Count {
	block := t.reserveBlock(len(t.current))
	start := len(*block)
	*block = append(*block, t.current...)
	t.size += (bytesPerCount + bytesPerPosting) * len(t.current)
	t.current = t.current[:0]
	return (*block)[start:]
}

// reserveBlock never reallocates a block, since shiftWordIDs must update the slices already returned.
func (t *wordTable) reserveBlock(count int) *[]store.Count {
	if len(t.blocks) > 0 {
		last := &t.blocks[len(t.blocks)-1]
		if cap(*last)-len(*last) >= count {
			return last
		}
	}
	t.blocks = append(t.blocks, make([]store.Count, 0, max(countsPerBlock, count)))
	return &t.blocks[len(t.blocks)-1]
}

// shiftWordIDs adds offset to the word number in every count that takeCounts returned.
func (t *wordTable) shiftWordIDs(offset uint32) {
	for _, block := range t.blocks {
		for n := range block {
			block[n].Word += offset
		}
	}
}

// listWords returns the words, indexed by number.
func (t *wordTable) listWords() []string {
	wordBytes := string(t.wordBytes)
	words := make([]string, len(t.ends))
	start := uint32(0)
	for n, end := range t.ends {
		words[n] = wordBytes[start:end]
		start = end
	}
	return words
}
