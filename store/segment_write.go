package store

import (
	"cmp"
	"os"
	"path/filepath"
)

// tableFileSize bounds the memory that writing a segment takes.
const tableFileSize = 24 << 20

// segmentWriter writes a segment's sections in order: it splits them into pages, and collects those in table files.
type segmentWriter struct {
	dir        string
	info       segmentInfo
	section    section
	page       []byte // the one being filled
	pageNumber uint32
	written    int64 // bytes, of all sections
	tableFile  tableFileBuilder
	keys       Spool // of the table that is being written
	err        error // of the first write that failed; nothing is written after it
}

// writeSegment creates a segment from what fill writes, and returns info with the remaining fields set.
// On failure it removes everything that it wrote.
func writeSegment(indexDir string, info segmentInfo, fill func(*segmentWriter) error) (segmentInfo, error) {
	info.Name = generateName(segmentPrefix)
	w := &segmentWriter{
		dir:  filepath.Join(indexDir, info.Name),
		info: info,
		keys: Spool{dir: indexDir},
		page: make([]byte, 0, pageSize+checksumSize),
	}
	if err := os.Mkdir(w.dir, directoryPermissions); err != nil {
		return segmentInfo{}, err
	}
	w.recordError(fill(w))
	w.recordError(w.keys.Close())
	if err := w.finish(); err != nil {
		deleteSegment(w.dir, w.info.listFileNames())
		return segmentInfo{}, err
	}
	return w.info, nil
}

func (w *segmentWriter) beginSection(next section) {
	w.flushPage()
	w.section = next
	w.pageNumber = 0
}

func (w *segmentWriter) write(data []byte) {
	w.info.Sections[w.section] += int64(len(data))
	w.written += int64(len(data))
	for len(data) > 0 {
		n := min(len(data), pageSize-len(w.page))
		w.page = append(w.page, data[:n]...)
		data = data[n:]
		if len(w.page) == pageSize {
			w.flushPage()
		}
	}
}

func (w *segmentWriter) flushPage() {
	if len(w.page) == 0 {
		return
	}
	key := encodePageKey(w.section, w.pageNumber)
	w.tableFile.add(key, appendPageChecksum(w.info.Name, key, w.page))
	w.page = w.page[:0]
	w.pageNumber++
	if w.tableFile.size >= tableFileSize {
		w.flushTableFile()
	}
}

func (w *segmentWriter) flushTableFile() {
	if w.tableFile.size == 0 {
		return
	}
	data := w.tableFile.finish()
	w.writeFile(formatTableFileName(len(w.info.Files)+1), data, estimateTailSize(len(data)))
}

// writeFile writes a file, and records the checksum of its last tailSize bytes.
func (w *segmentWriter) writeFile(name string, data []byte, tailSize int) {
	if w.err != nil {
		return
	}
	w.err = writeNewFile(filepath.Join(w.dir, name), data)
	if w.err == nil {
		w.info.Files = append(w.info.Files, computeFileDigest(name, data, tailSize))
	}
}

func (w *segmentWriter) finish() error {
	if w.err != nil {
		return w.err
	}
	w.flushPage()
	w.flushTableFile()
	manifest, err := encodeManifest(len(w.info.Files))
	w.recordError(err)
	w.writeFile(manifestFile, manifest, len(manifest))
	if w.err != nil {
		return w.err
	}
	return syncDir(w.dir)
}

func (w *segmentWriter) recordError(err error) { w.err = cmp.Or(w.err, err) }
