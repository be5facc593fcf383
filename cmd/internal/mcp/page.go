package mcp

import (
	"bytes"
)

// maxPageBytes is about 4,000 tokens of an agent's context.
const maxPageBytes = 16 << 10

// page is a writer that stores the lines from offset on, up to maxPageBytes, and counts all lines.
type page struct {
	offset int
	// onFull, if not nil, is called when maxPageBytes is first exceeded.
	onFull func()

	lineCount int
	text      []byte
}

func (p *page) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if p.lineCount >= p.offset && !p.isTruncated() {
			p.text = append(p.text, line...)
			if p.isTruncated() && p.onFull != nil {
				p.onFull()
			}
		}
		if line[len(line)-1] == '\n' {
			p.lineCount++
		}
	}
	return len(data), nil
}

func (p *page) isTruncated() bool { return len(p.text) > maxPageBytes }

// getLines returns the whole lines that fit, or else the first line, and the offset of the line after them.
func (p *page) getLines() (lines []byte, nextOffset int) {
	lines = p.text
	if p.isTruncated() {
		if end := bytes.LastIndexByte(lines[:maxPageBytes], '\n'); end >= 0 {
			lines = lines[:end+1]
		}
	}
	return lines, p.offset + max(1, bytes.Count(lines, []byte("\n")))
}
