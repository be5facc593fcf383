package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"sort"
)

// A table's keys are stored in groups. Only the list of groups is in memory, and a lookup reads one group.
// Within a group, keys are prefix-compressed: after "size", "sizeof" is stored as 4 and "of".

// tableWriter writes a sorted table. Values are written immediately; keys are spooled and written at the end.
type tableWriter struct {
	segment  *segmentWriter
	table    section
	groups   []byte
	entry    []byte // reusable buffer
	lastKey  []byte // the previous key in the current group
	keyCount int
}

func (w *segmentWriter) beginTable(table section) *tableWriter {
	w.beginSection(table)
	return &tableWriter{segment: w, table: table}
}

// add appends key, which must be greater than all previous keys, with the concatenation of parts as its value.
func (t *tableWriter) add(key []byte, parts ...[]byte) {
	if t.keyCount%groupSize == 0 {
		t.beginGroup(key)
	}
	valueLength := 0
	for _, part := range parts {
		t.segment.write(part)
		valueLength += len(part)
	}
	shared := measureCommonPrefix(key, t.lastKey)
	t.entry = binary.AppendUvarint(t.entry[:0], uint64(shared))
	t.entry = appendBytes(t.entry, key[shared:])
	t.entry = binary.AppendUvarint(t.entry, uint64(valueLength))
	_, err := t.segment.keys.Write(t.entry)
	t.segment.recordError(err)
	t.lastKey = append(t.lastKey[:0], key...)
	t.keyCount++
}

func (t *tableWriter) beginGroup(firstKey []byte) {
	t.groups = appendBytes(t.groups, firstKey)
	t.groups = binary.AppendUvarint(t.groups, uint64(t.segment.keys.size()))
	t.groups = binary.AppendUvarint(t.groups, uint64(t.segment.info.Sections[t.table]))
	t.lastKey = t.lastKey[:0]
}

// measureCommonPrefix returns the length of the common prefix of a and b.
func measureCommonPrefix(a, b []byte) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func (t *tableWriter) finish(ctx context.Context) error {
	t.segment.beginSection(t.table + tableKeys)
	keys := t.segment.keys.Reader()
	buffer := make([]byte, pageSize)
	for remaining := t.segment.keys.size(); remaining > 0; remaining -= pageSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		page := buffer[:min(remaining, pageSize)]
		if _, err := io.ReadFull(keys, page); err != nil {
			return err
		}
		t.segment.write(page)
	}
	t.segment.beginSection(t.table + tableGroups)
	t.segment.write(t.groups)
	return t.segment.keys.Close()
}

// group locates a group of keys.
type group struct {
	firstKey                 []byte
	keysOffset, valuesOffset int64
}

func (s *segment) readGroups(table section) ([]group, error) {
	data, err := s.readAll(table + tableGroups)
	if err != nil {
		return nil, err
	}
	const typicalSize = 12 // of a group in the list
	groups := make([]group, 0, len(data)/typicalSize)
	d := decoder{rest: data}
	for d.hasMore() {
		g := group{firstKey: d.readBytes()}
		g.keysOffset = int64(d.readUvarint())
		g.valuesOffset = int64(d.readUvarint())
		groups = append(groups, g)
	}
	return groups, d.checkError("list of groups")
}

// cursor iterates over the keys of a table that start with prefix.
type cursor struct {
	segment        *segment
	table          section
	prefix         []byte
	groups         []group // those not yet read
	keys           decoder // the rest of this group
	key            []byte
	offset, length int64 // of the key's value
	err            error
}

func (s *segment) scan(table section, prefix []byte) *cursor {
	c := &cursor{segment: s, table: table, prefix: prefix}
	c.groups, c.err = s.groups[table]()
	// The first such key may lie in the last group that does not start after the prefix.
	after := sort.Search(len(c.groups), func(n int) bool { return bytes.Compare(c.groups[n].firstKey, prefix) > 0 })
	c.groups = c.groups[max(after-1, 0):]
	return c
}

// next advances to the next key. When it returns false, c.err is nil if the end was reached.
func (c *cursor) next() bool {
	for c.readKey() {
		if bytes.Compare(c.key, c.prefix) >= 0 {
			return bytes.HasPrefix(c.key, c.prefix)
		}
	}
	return false
}

// readKey advances to the table's next key, regardless of the prefix.
func (c *cursor) readKey() bool {
	if c.err != nil || !c.keys.hasMore() && !c.readGroup() {
		return false
	}
	shared := c.keys.readUvarint()
	if shared > uint64(len(c.key)) {
		c.keys.fail()
		shared = 0
	}
	c.key = append(c.key[:shared], c.keys.readBytes()...)
	c.offset += c.length
	c.length = int64(c.keys.readUvarint())
	c.err = c.keys.checkError("key")
	return c.err == nil
}

func (c *cursor) readGroup() bool {
	if len(c.groups) == 0 {
		return false
	}
	g := c.groups[0]
	c.groups = c.groups[1:]
	end := c.segment.info.Sections[c.table+tableKeys]
	if len(c.groups) > 0 {
		end = c.groups[0].keysOffset
	}
	c.keys.rest, c.err = c.segment.read(c.table+tableKeys, g.keysOffset, end-g.keysOffset)
	c.offset = g.valuesOffset
	c.length = 0
	return c.err == nil
}

func (c *cursor) readValue() ([]byte, error) { return c.segment.read(c.table, c.offset, c.length) }

// get returns the value of key in a table whose keys all have the same length.
func (s *segment) get(table section, key []byte) ([]byte, error) {
	c := s.scan(table, key)
	if !c.next() {
		return nil, c.err
	}
	return c.readValue()
}
