//go:build cgo

package languages_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// formatGolden returns the expected content of the golden file for file.
func formatGolden(t *testing.T, file *lex.File) string {
	t.Helper()
	text := strings.TrimPrefix(formatWordLabels(t, file), "\n") + "\n\n" + formatDefinitions(t, file)
	if languages.GetGrammar(file.Lang).SummaryRules != nil {
		text += "\n" + formatSummary(t, file)
	}
	return text
}

// formatWordLabels lists each line's words. "word" is in a string and /word is in a comment. The kind follows = for a
// definition, ~ for a declaration and : for a reference. [container|scope] marks a change of context.
func formatWordLabels(t *testing.T, file *lex.File) string {
	t.Helper()
	formats := map[lex.Role]string{lex.Code: " %s", lex.Comment: " /%s", lex.String: ` "%s"`}
	separators := map[summary.Role]string{summary.Reference: ":", summary.Declares: "~", summary.Defines: "="}
	var out strings.Builder
	var previous outline.Label
	previousLine := 0
	offsets := syntaxtest.ListWordOffsets(file)
	for n, label := range syntaxtest.MustLabel(t, languages.NewWords(file, offsets)) {
		start := offsets[n]
		if line := syntaxtest.GetLineNumber(file, start); line != previousLine {
			fmt.Fprintf(&out, "\n%d", line)
			previousLine = line
		}
		if label.Scope != previous.Scope || label.Container != previous.Container {
			fmt.Fprintf(&out, " [%s|%s]", label.Container, label.Scope)
		}
		_, end := file.Lang.FindNextWord(file.Text, start)
		role := file.FindRole(start)
		fmt.Fprintf(&out, formats[role], lex.ToUTF8(file.Text[start:end]))
		if label.Kind != "" && role == lex.Code {
			out.WriteString(separators[label.Role] + string(label.Kind))
		}
		previous = label
	}
	return out.String()
}

func formatDefinitions(t *testing.T, file *lex.File) string {
	t.Helper()
	found := syntaxtest.MustOutline(t, file, nil)
	if found.HasSyntaxError {
		t.Errorf("the outline has syntax errors at %v", found.Unparsed)
	}
	var out strings.Builder
	for _, d := range found.Definitions {
		first, last := syntaxtest.GetLineNumber(file, d.NameStart), syntaxtest.GetLineNumber(file, d.End-1)
		fmt.Fprintf(&out, "%d-%d %s %s", first, last, d.Kind, extract.JoinNames(d.Container, d.Name))
		if d.Public {
			out.WriteString(" public")
		}
		if d.Deprecated {
			out.WriteString(" deprecated")
		}
		if d.Role == summary.Declares {
			out.WriteString(" prototype")
		}
		fmt.Fprintf(&out, ": %s\n", d.Signature)
	}
	return out.String()
}

func TestGoldenFiles(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, path string, file *lex.File) {
		got, golden := formatGolden(t, file), filepath.Join("testdata", filepath.Base(path)+".golden")
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if expected, err := os.ReadFile(golden); err != nil || got != string(expected) {
			t.Errorf("output differs from %s (%v); run with -update and review the diff. Got:\n%s", golden, err, got)
		}
	})
}

func TestLabelsIgnoreLineEndings(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, path string, file *lex.File) {
		const byteOrderMark = "\xef\xbb\xbf"
		withoutLastNewline := strings.TrimSuffix(string(file.Text), "\n")
		converted := syntaxtest.NewFile(path, byteOrderMark+strings.ReplaceAll(withoutLastNewline, "\n", "\r\n"))
		if got, expected := formatGolden(t, converted), formatGolden(t, file); got != expected {
			t.Errorf("with CRLF:\n%s\nexpected:\n%s", got, expected)
		}
	})
}

func TestLatin1NamesAreDecoded(t *testing.T) {
	expected := outline.Label{Role: summary.Defines, Kind: summary.KindArgument, Scope: "größe"}
	for path, text := range map[string]string{
		"a.c":  "int gr\xf6\xdfe(int word) { return 0; }",
		"a.py": "def gr\xf6\xdfe(word): pass",
	} {
		if got := syntaxtest.LabelWord(t, syntaxtest.NewFile(path, text), "word"); got != expected {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}
