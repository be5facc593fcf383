package render

import (
	"cmp"
	"path"
	"slices"
)

// fileList prints the text of files under directory and file name headings.
//
// Files arrive in path order, in which a subdirectory splits its parent's files: a/a.c, a/b/x.c, a/z.c. To group each
// directory's files, the list buffers their text and sorts it. Past maxBufferedBytes it flushes the buffer and streams
// the remaining text, so a directory heading may then repeat.
type fileList struct {
	out *Output

	buffered      []bufferedFile
	bufferedBytes int
	isStreaming   bool
	lastDir       string
}

type bufferedFile struct {
	path string
	text []byte
}

// startFile makes file the destination of subsequent writes.
func (l *fileList) startFile(file string) {
	if l.bufferedBytes > maxBufferedBytes {
		l.flush()
	}
	if l.isStreaming {
		l.printHeadings(file)
		return
	}
	l.buffered = append(l.buffered, bufferedFile{path: file})
	l.bufferedBytes += len(file)
}

func (l *fileList) Write(text []byte) (int, error) {
	if l.isStreaming {
		return l.out.Write(text)
	}
	last := len(l.buffered) - 1
	l.buffered[last].text = append(l.buffered[last].text, text...)
	l.bufferedBytes += len(text)
	if l.bufferedBytes > maxBufferedBytes {
		// More text of this file may follow, so it must be printed last.
		unfinished := l.buffered[last]
		l.buffered = l.buffered[:last]
		l.flush()
		l.printFile(unfinished)
	}
	return len(text), l.out.Err()
}

// flush prints the buffered files, and switches to streaming.
func (l *fileList) flush() {
	slices.SortStableFunc(l.buffered, func(a, b bufferedFile) int { return CompareByDirectory(a.path, b.path) })
	for _, file := range l.buffered {
		l.printFile(file)
	}
	l.buffered = nil
	l.isStreaming = true
}

func (l *fileList) printFile(file bufferedFile) {
	l.printHeadings(file.path)
	l.out.printf("%s", file.text)
}

func (l *fileList) printHeadings(file string) {
	dir, name := path.Split(l.out.relativizePath(file))
	dir = cmp.Or(dir, "./")
	if dir != l.lastDir {
		l.out.printf("%s\n", l.out.colorize(blue, dir))
	}
	l.lastDir = dir
	l.out.printf("  %s\n", l.out.colorize(magenta, name))
}
