// Package syntaxtest contains the helpers that the tests of outline, languages and lang share. Only tests import it.
package syntaxtest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// NewFile returns a file that contains text, in the language of path.
func NewFile(path, text string) *lex.File { return lex.NewFile(path, []byte(text)) }

// MustOutline is languages.ListDefinitions, and fails the test on error.
func MustOutline(t *testing.T, file *lex.File, offsets []int) *outline.Outline {
	t.Helper()
	found, err := languages.ListDefinitions(file, offsets)
	if err != nil {
		t.Fatalf("%v in:\n%.2000s", err, file.Text)
	}
	return found
}

// MustOutlineVersions is languages.ListChangedDefinitions, and fails the test on error.
func MustOutlineVersions(t *testing.T, before, after *lex.File) [2]*outline.Outline {
	t.Helper()
	outlines, errs := languages.ListChangedDefinitions([2]*lex.File{before, after})
	if errs != [2]error{} {
		t.Fatalf("%v in:\n%.2000s", errs, after.Text)
	}
	return outlines
}

// LabelWord labels the last occurrence of a word.
func LabelWord(t *testing.T, file *lex.File, word string) outline.Label {
	t.Helper()
	return MustLabel(t, languages.NewWords(file, []int{strings.LastIndex(string(file.Text), word)}))[0]
}

// MutateSample returns sample with some ranges replaced by snippets from elsewhere in it.
func MutateSample(rng *rand.Rand, sample *lex.File) *lex.File {
	const maxEdits, maxDeletionBits, maxSnippetLength = 6, 11, 12
	text := slices.Clone(sample.Text)
	for range 1 + rng.IntN(maxEdits) {
		start := rng.IntN(len(text) + 1)
		deletedLength := rng.IntN(2) * rng.IntN(1<<rng.IntN(maxDeletionBits))
		snippet := sample.Text[rng.IntN(len(sample.Text)):]
		snippet = snippet[:min(len(snippet), rng.IntN(maxSnippetLength))]
		text = slices.Replace(text, start, min(len(text), start+deletedLength), snippet...)
	}
	return &lex.File{Lang: sample.Lang, Text: text}
}

// ForEachSample runs test as a subtest for each file in the module's testdata/languages.
func ForEachSample(t *testing.T, test func(t *testing.T, path string, file *lex.File)) {
	t.Helper()
	const maxPackageDepth = 8
	root := "."
	for range maxPackageDepth {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Join(root, "..")
	}
	paths, err := filepath.Glob(filepath.Join(root, "testdata", "languages", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples found: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, lex.NewFile(path, text)) })
	}
}

// ListWordOffsets returns the offset of each symbol in file.
func ListWordOffsets(file *lex.File) (offsets []int) {
	for start, end := range file.Lang.Words(file.Text, 0, len(file.Text)) {
		if lex.IsSymbol(file.Text[start:end]) {
			offsets = append(offsets, start)
		}
	}
	return offsets
}

// MustLabel returns the labels of words, and fails the test on error.
func MustLabel(t *testing.T, words languages.Words) []outline.Label {
	t.Helper()
	labels, err := words.ComputeLabels()
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

// NewQuery returns a query on file, whose language must have a grammar.
func NewQuery(file *lex.File, targets []int) *outline.Query {
	return languages.GetGrammar(file.Program().Lang).NewQuery(file, targets)
}

// AlternativeHeaders is a C function with one header in each branch of an #if, as a template for RepeatNumbered.
const AlternativeHeaders = "#ifdef WIDE\nint f%d(long a) {\n#else\nint f%d(int a) {\n#endif\n  return a;\n}\n"

// RepeatNumbered repeats text count times, replacing each %d with the repetition index.
func RepeatNumbered(text string, count int) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strings.ReplaceAll(text, "%d", fmt.Sprint(n)))
	}
	return all.String()
}

// GetLineNumber returns the 1-based line of offset.
func GetLineNumber(file *lex.File, offset int) int {
	return 1 + bytes.Count(file.Text[:offset], []byte("\n"))
}

// PadBlocks pads each pair of braces so that it is large enough to be elided.
func PadBlocks(file *lex.File) *lex.File {
	text := slices.Clone(file.Text)
	for i, token := range slices.Backward(file.Tokens().List) {
		if token.Kind == '{' && file.Tokens().Kind(i-1) != '$' {
			text = slices.Insert(text, int(token.End), []byte(strings.Repeat(" ", 100))...)
		}
	}
	return &lex.File{Lang: file.Lang, Text: text}
}

// MustSummarize is languages.Summarize, and fails the test on error.
func MustSummarize(t *testing.T, file *lex.File) *summary.Summary {
	t.Helper()
	s, err := languages.Summarize(file)
	if err != nil {
		t.Fatalf("%v in:\n%.2000s", err, file.Text)
	}
	return s
}
