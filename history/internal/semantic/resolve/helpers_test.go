//go:build cgo

package resolve

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/symhist/symhist/history/internal/memo"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// memoryFiles is an in-memory revision.
type memoryFiles struct {
	texts  map[string][]byte
	lexed  memo.Memo[string, *lex.File]
	parsed sync.Map // the paths passed to Summary
}

func (m *memoryFiles) ListPaths() ([]string, error) { return slices.Sorted(maps.Keys(m.texts)), nil }

func (m *memoryFiles) FindFilesWithWord(word string) (paths []string, _ error) {
	for path, text := range m.texts {
		if bytes.Contains(text, []byte(word)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func (m *memoryFiles) ReadFile(path string) (*lex.File, error) {
	return m.lexed.GetUnsized(path, func() (*lex.File, error) {
		text, found := m.texts[path]
		if !found {
			return nil, fs.ErrNotExist
		}
		return lex.NewFile(path, text), nil
	})
}

func (m *memoryFiles) GetSummary(path string) (*summary.Summary, error) {
	m.parsed.Store(path, true)
	text, err := m.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return languages.Summarize(text.Program())
}

func (m *memoryFiles) GetRangeSummary(path string, byteRange summary.Range) (*summary.Summary, error) {
	text, err := m.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return languages.SummarizeRange(text, byteRange)
}

func (m *memoryFiles) FindDefinitions(path, name string) (*outline.Outline, error) {
	text, err := m.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return languages.FindDefinitions(text, name, false)
}

// parseArchive parses a txtar archive, in which a line "-- path --" starts each file.
func parseArchive(archive string) *memoryFiles {
	m := &memoryFiles{texts: map[string][]byte{}}
	for _, elem := range txtar.Parse([]byte(archive)).Files {
		m.texts[elem.Name] = elem.Data
	}
	return m
}

// readDirectory reads the files under root, except hidden ones.
func readDirectory(t *testing.T, root string) *memoryFiles {
	t.Helper()
	m := &memoryFiles{texts: map[string][]byte{}}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(path, ".") {
			return err
		}
		m.texts[path], err = os.ReadFile(filepath.Join(root, path))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// findLocation returns the first occurrence of text in path. A ^ in text marks the start of the word.
func (m *memoryFiles) findLocation(t *testing.T, path, text string) Location {
	t.Helper()
	offset := bytes.Index(m.texts[path], []byte(strings.Replace(text, "^", "", 1)))
	if offset < 0 {
		t.Fatalf("%s does not contain %q", path, text)
	}
	return Location{Path: path, Offset: offset + max(0, strings.Index(text, "^"))}
}

// getLine returns the number and text of the line that contains location.
func (m *memoryFiles) getLine(location Location) (int, string) {
	text := m.texts[location.Path]
	line := text[lex.FindLineStart(text, location.Offset):lex.FindLineEnd(text, location.Offset)]
	return 1 + bytes.Count(text[:location.Offset], []byte("\n")), string(bytes.TrimSpace(line))
}

// newResolver returns a resolver that fails the test if a manifest is malformed.
func newResolver(t testing.TB, files Files) *Resolver {
	return New(files, func(file string, err error) { t.Errorf("%s: %v", file, err) })
}
