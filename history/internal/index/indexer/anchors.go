package indexer

import (
	"bytes"
	"hash/maphash"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// The anchor of a line is the line itself, extended by the following text to at least anchorLength bytes. To find where
// two texts resynchronize, their lines are read alternately until one has an anchor that was seen in the other text.
// The cost is proportional to the length of the hunk.

// anchorLength is the minimum number of equal bytes that ends a hunk. A single brace is not enough.
const anchorLength = 40

// seed is shared by both hash tables of this package.
var seed = maphash.MakeSeed()

// anchorFinder is a hash table of the anchors seen in one hunk. It need not be cleared between hunks.
//
// Each hunk starts with the smallest table, which stays in the CPU cache.
type anchorFinder struct {
	tables    [][]anchorSlot // each twice as large as the one before
	level     int            // the index of the table in use
	slots     []anchorSlot   // tables[level]
	usedCount int
	epoch     uint32 // incremented for each hunk; slots of other epochs are free
}

type anchorSlot struct {
	hash, epoch uint32
	firstOffset [2]int32 // in each text, or notSeen
}

const notSeen = -1

func getAnchor(text []byte, lineStart int) (anchor []byte, lineEnd int) {
	lineEnd = lex.FindLineEnd(text, lineStart)
	minEnd := min(lineStart+anchorLength, len(text))
	return text[lineStart:max(lineEnd, minEnd)], lineEnd
}

// measureHunk returns the length of each text before they resynchronize. Their first lines must differ.
func (f *anchorFinder) measureHunk(before, after []byte) (oldLength, newLength int) {
	if len(before) == 0 || len(after) == 0 {
		return len(before), len(after)
	}
	f.epoch++
	f.useTable(0)
	texts := [2][]byte{before, after}
	var at [2]int
	for at[0] < len(before) || at[1] < len(after) {
		for current, text := range texts {
			if at[current] == len(text) {
				continue
			}
			other := 1 - current
			anchor, lineEnd := getAnchor(text, at[current])
			slot := f.findSlot(uint32(maphash.Bytes(seed, anchor)))
			if seenAt := int(slot.firstOffset[other]); seenAt != notSeen && hasAnchor(texts[other], seenAt, anchor) {
				at[other] = seenAt
				return trimCommonSuffix(before[:at[0]], after[:at[1]])
			}
			if slot.firstOffset[current] == notSeen {
				slot.firstOffset[current] = int32(at[current])
			}
			at[current] = lineEnd
		}
	}
	return trimCommonSuffix(before, after)
}

// hasAnchor compares the bytes, since different anchors may share a hash.
func hasAnchor(text []byte, lineStart int, anchor []byte) bool {
	own, _ := getAnchor(text, lineStart)
	return bytes.Equal(own, anchor)
}

// trimCommonSuffix returns the lengths of both texts without their common trailing lines.
func trimCommonSuffix(before, after []byte) (oldLength, newLength int) {
	for len(before) > 0 && len(after) > 0 {
		oldLast := lex.FindLineStart(before, len(before)-1)
		newLast := lex.FindLineStart(after, len(after)-1)
		if !bytes.Equal(before[oldLast:], after[newLast:]) {
			break
		}
		before = before[:oldLast]
		after = after[:newLast]
	}
	return len(before), len(after)
}

// findSlot returns the slot of hash, allocating one if necessary.
func (f *anchorFinder) findSlot(hash uint32) *anchorSlot {
	if f.usedCount >= len(f.slots)/2 {
		f.grow()
	}
	mask := len(f.slots) - 1
	for at := int(hash); ; at++ {
		slot := &f.slots[at&mask]
		if slot.epoch != f.epoch {
			*slot = anchorSlot{hash: hash, epoch: f.epoch, firstOffset: [2]int32{notSeen, notSeen}}
			f.usedCount++
		}
		if slot.hash == hash {
			return slot
		}
	}
}

func (f *anchorFinder) useTable(level int) {
	const minSlots = 512 // any power of two
	if level == len(f.tables) {
		f.tables = append(f.tables, make([]anchorSlot, minSlots<<level))
	}
	f.level = level
	f.slots = f.tables[level]
	f.usedCount = 0
}

func (f *anchorFinder) grow() {
	oldSlots := f.slots
	f.useTable(f.level + 1)
	for _, slot := range oldSlots {
		if slot.epoch == f.epoch {
			*f.findSlot(slot.hash) = slot
		}
	}
}
