package store

import (
	"encoding/binary"
	"hash/crc32"
)

const (
	pageSize     = 8 << 10
	pageKeySize  = 5
	checksumSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func computeChecksum(parts ...[]byte) uint32 {
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	return sum
}

func encodePageKey(sectionID section, number uint32) []byte {
	return binary.BigEndian.AppendUint32([]byte{byte(sectionID)}, number)
}

// appendPageChecksum converts page to its stored value.
func appendPageChecksum(segmentName string, key, page []byte) []byte {
	return binary.BigEndian.AppendUint32(page, computeChecksum([]byte(segmentName), key, page))
}

// decodePage returns the page in value, if it has the given length and a valid checksum.
func decodePage(segmentName string, key, value []byte, length int) (page []byte, ok bool) {
	if len(value) != length+checksumSize {
		return nil, false
	}
	page = value[:length:length]
	return page, binary.BigEndian.Uint32(value[length:]) == computeChecksum([]byte(segmentName), key, page)
}

// startsWithPage reports whether data starts with the value of one of a segment's pages, of any length.
func startsWithPage(segmentName string, key, data []byte) bool {
	sum := computeChecksum([]byte(segmentName), key)
	for length := 1; length <= min(pageSize, len(data)-checksumSize); length++ {
		sum = crc32.Update(sum, castagnoli, data[length-1:length])
		if binary.BigEndian.Uint32(data[length:]) == sum {
			return true
		}
	}
	return false
}
