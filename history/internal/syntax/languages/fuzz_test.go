//go:build cgo

package languages_test

// A grammar's scanner is C code, so a bug in it crashes or hangs the process. These tests only have to terminate. For a
// long run, set -mutations high and vary -seed. With -keep, the named file contains the input that crashed the process.

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
)

var (
	mutations = flag.Int("mutations", 40, "number of mutated versions of each sample to parse")
	seed      = flag.Uint64("seed", 1, "random seed for the mutations")
	keep      = flag.String("keep", "", "file to write each mutated version to before parsing it")
)

// fuzzTokens are the strings for which scanners keep state or look ahead.
var fuzzTokens = append(
	strings.Fields(`" ' """ ''' \ / /* */ // # #{ ${ $( $(( $" $@" $$""" @" { } ( ) [ ] < > </ /> <a> << <<A
		<<-A <<~A <<<A <<"A" <<'A'
		<?php <?= ?> % %w( %q{ %i[ f" f"{ r#" R"a( @ @a ; , : :: ? ! . = => -> & | * $ $a if do def end case
		class fun get by =begin __END__ #if #else #define`),
	"`", " ", "\t", "\n", "\r", "\r\n", "\\\n", "\nA\n", ":\n ", "\x00", "\xe9", "\xf0\x9f", "\ufeff", "\u2028",
)

// fuzzSample mutates sample, and then truncates it, splices it or inserts runs of fuzzTokens.
func fuzzSample(rng *rand.Rand, sample *lex.File) *lex.File {
	const maxEdits, maxRunBits, maxTokens = 4, 12, 4
	text := syntaxtest.MutateSample(rng, sample).Text
	for range rng.IntN(maxEdits + 1) {
		offset := rng.IntN(len(text) + 1)
		var snippet string
		for range 1 + rng.IntN(maxTokens) {
			snippet += fuzzTokens[rng.IntN(len(fuzzTokens))]
		}
		switch rng.IntN(5) {
		case 0:
			text = text[:offset]
		case 1:
			text = append(text[:offset], snippet...)
		case 2:
			text = append(text[:offset], sample.Text[rng.IntN(len(sample.Text)):]...)
		case 3:
			text = slices.Insert(text, offset, []byte(snippet)...)
		default:
			text = slices.Insert(text, offset, []byte(strings.Repeat(snippet, 1<<rng.IntN(maxRunBits)))...)
		}
	}
	return &lex.File{Lang: sample.Lang, Text: text}
}

func isLimitError(err error) bool {
	return errors.Is(err, treesitter.ErrBudgetExceeded) || errors.Is(err, outline.ErrTooDeep) ||
		errors.Is(err, outline.ErrContainerTooLong)
}

// checkInvariants runs each type of query. Results must lie within file, and any error must be a limit error.
func checkInvariants(t *testing.T, file *lex.File) {
	t.Helper()
	summary, summaryErr := languages.Summarize(file)
	if isLimitError(summaryErr) {
		return
	}
	found, outlineErr := languages.ListDefinitions(file, nil)
	_, labelsErr := languages.NewWords(file, syntaxtest.ListWordOffsets(file)).ComputeLabels()
	for _, err := range []error{summaryErr, outlineErr, labelsErr} {
		if err != nil && !isLimitError(err) {
			t.Fatalf("%v in %.4000q", err, file.Text)
		}
	}
	for _, d := range slices.Concat(found.Definitions, summary.Definitions) {
		if d.Start >= d.End || d.End > len(file.Text) || d.NameStart >= len(file.Text) {
			t.Fatalf("%+v lies outside %.4000q", d, file.Text)
		}
	}
	for _, unparsed := range found.Unparsed {
		if unparsed[0] > unparsed[1] || unparsed[0] >= len(file.Text) {
			t.Fatalf("unparsed range %v lies outside %.4000q", unparsed, file.Text)
		}
	}
}

func TestMutatedSourceIsParsed(t *testing.T) {
	syntaxtest.ForEachSample(t, func(t *testing.T, _ string, sample *lex.File) {
		rng := rand.New(rand.NewPCG(*seed, 2))
		for range *mutations {
			file := fuzzSample(rng, sample)
			if *keep != "" {
				if err := os.WriteFile(*keep, file.Text, 0o666); err != nil {
					t.Fatal(err)
				}
			}
			checkInvariants(t, file)
		}
	})
}

// regressionInputs each caused a crash, a hang or a panic in some version of this package.
var regressionInputs = [][2]string{
	{"a.rb", "def f(out)\n  out <<\"" + strings.Repeat("a b ", 70) + "\"\nend\n"},
	{"a.rb", strings.Repeat(`"#{`, 400)},
	{"a.sh", "f() { cat <<" + strings.Repeat("A", 1014) + "\nx\n" + strings.Repeat("A", 1014) + "\n}\n"},
	{"a.py", generateNestedLines("if a:", 600) + strings.Repeat(" ", 600) + `f"{x}"`},
	{"a.c", "struct node { struct node *next; unsi<<'A'by@"},
	{"a.c", "static int walk(node/>\n\xe9"},
	{"a.kt", "class K\n@A"},
	{"a.kt", "val a = 1\n@A(b)"},
}

func generateNestedLines(line string, depth int) string {
	var text strings.Builder
	for n := range depth {
		text.WriteString(strings.Repeat(" ", n) + line + "\n")
	}
	return text.String()
}

func FuzzOutline(f *testing.F) {
	for _, input := range regressionInputs {
		f.Add(input[0], input[1])
	}
	f.Fuzz(func(t *testing.T, path, text string) { checkInvariants(t, syntaxtest.NewFile(path, text)) })
}

func TestPathologicalFilesReturnResultOrLimitError(t *testing.T) {
	const count = 20_000
	for _, path := range []string{"a.c", "a.js", "a.py"} {
		for _, text := range []string{
			strings.Repeat("{", count) + "word" + strings.Repeat("}", count),
			strings.Repeat("(", count) + "word",
			"int t[] = {" + strings.Repeat("1,", count) + "word};",
			strings.Repeat("a ", count) + "word;",
		} {
			labels, err := languages.NewWords(syntaxtest.NewFile(path, text),
				[]int{strings.Index(text, "word")}).ComputeLabels()
			if len(labels) != 1 || err != nil && !isLimitError(err) {
				t.Errorf("%s, %.12s: %v, %v", path, text, labels, err)
			}
		}
	}
}
