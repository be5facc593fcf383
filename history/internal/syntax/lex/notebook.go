package lex

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// A Jupyter notebook is JSON. All of it is prose, except the source of its code cells:
//
//	{"cells": [
//	  {"cell_type": "code", "outputs": [], "source": [
//	    "def f():\n",
//	    "\treturn \"a\""]}],
//	 "metadata": {"kernelspec": {"language": "python"}}}
//
// The kernel's language is named at the end of the file, so no State can carry it to the cells. Each kernel therefore
// has its own notebook language, which is detected from the file's content, like a script's #! line.

const notebookName = "notebook"

// The patterns are compiled lazily to minimize start-up time.
var (
	notebookStart = compileLazily(`^\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"`)

	// The name in language_info may come after an object with a name of its own, which is the editor's mode.
	kernelLanguage = compileLazily(
		`^(?:"kernelspec"[^}]*?"language"|"language_info"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"name")\s*:\s*"([^"]+)"`)
)

func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isNotebook(text []byte) bool {
	if getByte(text, skipSpace(text, 0)) != '{' || !notebookStart().Match(text) {
		return false
	}
	return bytes.Contains(text, []byte(`"cell_type"`)) || bytes.Contains(text, []byte(`"nbformat"`))
}

// detectKernel returns the language of a notebook's code.
func detectKernel(text []byte) *Language {
	for _, key := range []string{`"kernelspec"`, `"language_info"`} {
		pos := bytes.LastIndex(text, []byte(key))
		if pos < 0 {
			continue
		}
		if found := kernelLanguage().FindSubmatch(text[pos:]); found != nil {
			return findKernel(strings.ToLower(string(found[1])))
		}
	}
	return findLanguage("python")
}

// findKernel returns the language for a kernel name such as "python3", "c++17" or "c#".
func findKernel(name string) *Language {
	name = strings.TrimRight(name, "0123456789. ")
	name = strings.NewReplacer("++", "pp", "#", "sharp", "ipython", "python").Replace(name)
	if l := findLanguage(name); l != nil && !l.prose && l.initialRegion == nil {
		return l
	}
	return plainText
}

// getNotebookLanguage returns the language of the notebooks whose code is in l.
func (l *Language) getNotebookLanguage() *Language {
	l.notebookOnce.Do(func() {
		l.notebook = &Language{
			Name: notebookName, Dialect: l.Name, Syntax: Lines,
			kernel: l, dollarIsLetter: l.dollarIsLetter, keywords: l.keywords,
			initialRegion: func() *region { return newNotebookRules(l) }, rules: wrapRules(),
		}
	})
	return l.notebook
}

func newNotebookRules(kernel *Language) *region {
	group := func(open, closer string) *region { return &region{role: Prose, open: open, close: closer} }
	text := group(`"`, `"`).withEscape('\\').withLineEnd()
	object, array := group("{", "}"), group("[", "]")
	anyValue := listRules(text, object, array)
	object.inner = anyValue
	array.inner = anyValue

	// A cell is assumed to be code until its type says otherwise.
	cell := group("{", "}")
	cells := group("[", "]").withInner(cell)
	nonCodeCell := group(`"cell_type"`, "}").withReader(readNonCodeCellType).withReplace().withInner(anyValue...)
	source := &region{role: Prose, open: `"source"`, read: readColon, embedded: kernel, isCell: true}
	// Format version 3 stores a cell's code in "input", and nests the cells in worksheets.
	cell.inner = listRules(
		nonCodeCell, source, source.withOpener(`"input"`), cells.withOpener(`"cells"`).withReader(readArrayStart),
		text, object, array,
	)
	return &region{role: Prose, inner: listRules(group("{", "}").withInner(text, object, cells))}
}

// readColon extends the opener from a JSON key to the start of its value.
func readColon(l *line, _ int, o *opening) bool {
	colon := skipSpace(l.text, o.end)
	o.end = skipSpace(l.text, min(colon+1, len(l.text)))
	return l.peek(colon) == ':'
}

func readArrayStart(l *line, pos int, o *opening) bool {
	return readColon(l, pos, o) && l.peek(o.end) == '[' && readNextByte(l, pos, o)
}

func readNonCodeCellType(l *line, pos int, o *opening) bool {
	return readColon(l, pos, o) && l.peek(o.end) == '"' && !hasPrefix(l.text[o.end:], `"code"`)
}

// readCell lexes the next element of a cell's source, a string or an array of strings, and returns the next offset.
func (lx *Lexer) readCell(pos int) int {
	isInArray := lx.open.top.depth > 0
	switch b := lx.line.text[pos]; {
	case b == '"':
		end := lx.readCellString(pos + 1)
		if !isInArray {
			lx.leaveRegion(end)
		}
		return end
	case b == '[' && !isInArray:
		lx.open.addDepth(+1)
		lx.reportChunk(chunk{start: pos, end: pos, startsCell: true})
	case b == ']' && isInArray:
		lx.leaveRegion(pos)
	case !isInArray && !isSpace(b): // such as null
		lx.leaveRegion(pos)
		return pos
	}
	return pos + 1
}

// readCellString lexes the code in a JSON string, and returns the offset after the closing quote. The end of the string
// is treated as a line end, which is true of all files that Jupyter writes.
func (lx *Lexer) readCellString(start int) int {
	code := &lx.unescaped
	end := code.decodeString(lx.line.text, start)
	embedded := lx.resumeEmbeddedLexer()
	for pos := 0; pos < len(code.text); {
		pos = embedded.LexLine(code.text, pos)
	}
	lx.setRole(start, Code)
	for _, span := range embedded.Spans {
		lx.setRole(int(code.offsets[span.Start]), span.Role)
		lx.setRole(int(code.offsets[span.End]), Code)
	}
	lx.setRole(end, Prose)
	lx.open.setEmbeddedState(embedded.State())
	lx.reportChunk(chunk{start: start, end: end, startsCell: lx.open.top.depth == 0})
	return min(end+1, len(lx.line.text))
}
