package store

import (
	"encoding/binary"
)

func encodePathKey(id PathID) []byte { return binary.BigEndian.AppendUint32(nil, uint32(id)) }

// appendBytes appends the length of b, and then b.
func appendBytes(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

// decoder reads uvarints and bytes. After malformed input it is empty and returns zeros.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) hasMore() bool { return len(d.rest) > 0 }

func (d *decoder) readUvarint() uint64 {
	const continuationBit = 0x80
	if len(d.rest) > 0 && d.rest[0] < continuationBit { // the common case
		value := d.rest[0]
		d.rest = d.rest[1:]
		return uint64(value)
	}
	value, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[n:]
	return value
}

func (d *decoder) readN(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.fail()
		return nil
	}
	data := d.rest[:n:n]
	d.rest = d.rest[n:]
	return data
}

func (d *decoder) readByte() byte {
	if b := d.readN(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

func (d *decoder) readBytes() []byte { return d.readN(d.readUvarint()) }

func (d *decoder) fail() { *d = decoder{failed: true} }

func (d *decoder) checkError(recordName string) error {
	if d.failed {
		return newCorruptionError("malformed %s", recordName)
	}
	return nil
}
