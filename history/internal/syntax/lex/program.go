package lex

import (
	"bytes"
	"slices"
)

// HasEmbeddedProgram reports whether files of the language contain scripts or code cells, which Program extracts.
func (l *Language) HasEmbeddedProgram() bool { return l.hasScripts || l.kernel != nil }

// Program returns the scripts of an HTML page, or the code cells of a notebook, as a file in their own language. The
// result has the length of f and the same word offsets, but different line numbers; the remaining bytes are blank. For
// any other file, it returns f.
func (f *File) Program() *File {
	if !f.Lang.HasEmbeddedProgram() {
		return f
	}
	f.programOnce.Do(func() {
		f.program = &File{Lang: f.Lang.kernel, Text: bytes.Repeat([]byte(" "), len(f.Text))}
		if f.Lang.kernel != nil {
			copyCells(f.program, f)
		} else {
			copyScripts(f.program, f)
		}
	})
	return f.program
}

func (f *File) visitChunks(visit func(chunk)) {
	lx := NewLexer(f.Lang)
	lx.onChunk = visit
	lx.lexAll(f.Text)
}

// valueTags open the template tags that output a value. In a script, such a tag is replaced by a placeholder value.
var valueTags = []string{"{{", "<%=", "<%-", "<?"}

func copyScripts(program, page *File) {
	javascript := findLanguage("javascript")
	program.Lang = javascript
	page.visitChunks(func(c chunk) {
		if !c.region.isScript {
			return
		}
		if program.Lang == javascript { // a TypeScript parser also accepts the page's JavaScript
			program.Lang = c.region.embedded
		}
		copy(program.Text[c.start:], page.Text[c.start:c.end])
		rest := page.Text[c.end:]
		switch {
		case hasPrefix(rest, "</"):
			program.Text[c.end] = '\n' // ends a last comment or statement
		case slices.ContainsFunc(valueTags, func(tag string) bool { return hasPrefix(rest, tag) }):
			program.Text[c.end] = '0'
		}
	})
}

func copyCells(program, notebook *File) {
	var cell, part unescapedText
	endCell := func() {
		if program.Lang.Name == "python" {
			blankMagics(cell.text)
		}
		writeCell(program.Text, cell)
		cell = unescapedText{}
	}
	notebook.visitChunks(func(c chunk) {
		if c.startsCell {
			endCell()
		}
		if c.start == c.end {
			return
		}
		// The offsets of the JSON string's quotes are reused for missing line feeds.
		if len(cell.text) == 0 {
			cell.addByte('\n', c.start-1)
		}
		part.decodeString(notebook.Text[:c.end], c.start)
		cell.text = append(cell.text, part.text...)
		cell.offsets = append(cell.offsets, part.offsets[:len(part.text)]...)
		if !bytes.HasSuffix(cell.text, []byte("\n")) && c.end < len(notebook.Text) {
			cell.addByte('\n', c.end)
		}
	})
	endCell()
}

func (u *unescapedText) addByte(b byte, offset int) {
	u.text = append(u.text, b)
	u.offsets = append(u.offsets, int32(offset))
}

// writeCell writes the code of cell into the blank program. Decoded code is shorter than its JSON, and words must keep
// their offsets, so padding is inserted between words where it does not change the semantics.
func writeCell(program []byte, cell unescapedText) {
	for start := 0; start < len(cell.text); {
		end := start + 1
		for end < len(cell.text) && isNameByte(cell.text[end]) == isNameByte(cell.text[start]) {
			end++
		}
		run := cell.text[start:end]
		padIndex := len(run)
		if end < len(cell.text) {
			padIndex = findPaddingIndex(run)
			copy(program[int(cell.offsets[end])-len(run[padIndex:]):], run[padIndex:])
		}
		copy(program[cell.offsets[start]:], run[:padIndex])
		start = end
	}
}

// findPaddingIndex returns the index in run, the bytes between two words, at which to insert spaces: a line end if
// there is one, to preserve indentation, or else the end of run, to keep the prefix of f"a" attached to its quote.
func findPaddingIndex(run []byte) int {
	lineFeed := bytes.LastIndexByte(run, '\n')
	if lineFeed < 0 {
		return len(run)
	}
	return len(bytes.TrimRight(run[:lineFeed], "\\\r"))
}

// pythonMagics are the IPython cell magics whose body is Python, unlike that of %%bash.
var pythonMagics = []string{"%%time", "%%capture", "%%prun", "%%debug"}

// blankMagics blanks the IPython syntax that is not valid Python: "%cd ..", "!ls" and "len?".
func blankMagics(cell []byte) {
	code := bytes.TrimSpace(cell)
	hasPythonBody := slices.ContainsFunc(pythonMagics, func(magic string) bool { return hasPrefix(code, magic) })
	if hasPrefix(code, "%%") && !hasPythonBody {
		fillSpaces(code)
		return
	}
	file := &File{Lang: findLanguage("python"), Text: cell}
	t := file.Tokens()
	for i, token := range t.List {
		if !t.StartsLine(i) || t.FindEnclosing(i) != noToken {
			continue
		}
		start := int(token.Start)
		line := bytes.TrimSpace(cell[start:FindLineEnd(cell, start)])
		isHelpRequest := bytes.HasSuffix(line, []byte("?")) && file.FindRole(start+len(line)-1) == Code
		if IsOneOf(token.Kind, "%!?") || isHelpRequest {
			fillSpaces(line)
			line[0] = '0' // a placeholder, since the line may be the entire body of a loop
		}
	}
}

func fillSpaces(text []byte) {
	for pos := range text {
		text[pos] = ' '
	}
}
