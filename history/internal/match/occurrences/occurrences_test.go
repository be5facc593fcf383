package occurrences

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func newTestFinder(t *testing.T, reader *snapshot.Reader, symbols string, allRoles bool) *Finder {
	t.Helper()
	parsed, err := querylang.ParseSymbols([]string{symbols}, false)
	testrepo.CheckError(t, err)
	return NewFinder(filecache.New(reader), Selection{Symbols: parsed, AllRoles: allRoles})
}

// findInText returns the occurrences of symbols in text.
func findInText(t *testing.T, path, text, symbols string, allRoles bool) *File {
	t.Helper()
	finder := newTestFinder(t, &snapshot.Reader{Report: &diagnostics.Report{}}, symbols, allRoles)
	return finder.findOccurrences(snapshot.Version{Path: path}, lex.NewFile(path, []byte(text)))
}

func formatPositions(file *File) (positions []string) {
	for n, o := range file.Occurrences {
		if o.Number == n && o.File == file {
			positions = append(positions, fmt.Sprint(o.Line, ":", o.Column()))
		}
	}
	return positions
}

func TestOccurrencesAreFilteredByRoleAndQualifier(t *testing.T) {
	const text = "package p\n\n// hit\nvar a, b = x.hit(), hit(\"hit\")\n"
	testrepo.ExpectEqual(t, "code", formatPositions(findInText(t, "a.go", text, "hit", false)),
		[]string{"4:14", "4:21"})
	testrepo.ExpectEqual(t, "all roles", formatPositions(findInText(t, "a.go", text, "hit", true)),
		[]string{"3:4", "4:14", "4:21", "4:26"})
	testrepo.ExpectEqual(t, "qualified", formatPositions(findInText(t, "a.go", text, "x.hit", false)), []string{"4:14"})
}

// buildContext returns "hit" with count distinct words on each side, joined by separator.
func buildContext(count int, separator string) string {
	words := make([]string, 2*count+1)
	for n := range words {
		words[n] = fmt.Sprint("w", n)
	}
	words[count] = "hit"
	return strings.Join(words, separator)
}

func TestContextWordCounts(t *testing.T) {
	for _, c := range []struct {
		name, text           string
		nearCount, wideCount int
	}{
		{"one long statement", "x = " + buildContext(20, " + ") + ";", 16, 32},
		{"a statement for each word", buildContext(20, ";\n") + ";", 0, 32},
		{"a short file", "a; b(hit, c); d;", 2, 4},
		{"a comment", "/* " + buildContext(20, " ") + " */", 8, 32},
		{"a comment, at maxTextDistance", "/* a" + strings.Repeat(" ", 511) + "hit */", 1, 1},
		{"a comment, beyond maxTextDistance", "/* a" + strings.Repeat(" ", 512) + "hit */", 0, 0},
	} {
		o := findInText(t, "a.c", c.text, "hit", true).features().Occurrences[0]
		testrepo.ExpectEqual(t, c.name, []int{len(o.Near), len(o.Wide)}, []int{c.nearCount, c.wideCount})
	}
	testrepo.ExpectEqual(t, "naming style", hashWord([]byte("maxSize")) == hashWord([]byte("MAX_SIZE")), true)
}

func TestPairingCrossesFilesAndSkipsUnreadableFiles(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "x = hit(a, b);\n", "gone.c": "hit;\n", "lost.c": "y = hit(1);\n"})
	repo.Commit(gittest.Files{"a.c": "", "b.c": "x = hit(a, b);\n", "gone.c": gittest.Deleted,
		"lost.c": "z = hit(2);\n"})
	testrepo.DeleteObject(t, repo, "HEAD~:lost.c")
	reader := testrepo.NewReader(t, repo)
	_, changes := testrepo.DiffHead(t, reader)
	finder := newTestFinder(t, reader, "hit", false)
	for _, isParallel := range []bool{false, true} {
		pairing, err := finder.Pair(t.Context(), changes, PairOptions{Parallel: isParallel})
		testrepo.CheckError(t, err)
		var got []string
		for _, change := range finder.Selection.FilterChanges(pairing.Pairs) {
			got = append(got, fmt.Sprint(change.Kind, " ", change.GetPrimary().Key().Path))
		}
		testrepo.ExpectEqual(t, "changes", got, []string{"moved b.c", "removed gone.c"})
		testrepo.ExpectEqual(t, "unreadable paths", pairing.UnreadablePaths, []string{"lost.c"})
	}
}

func TestPanicErrorIncludesPath(t *testing.T) {
	file := findInText(t, "a.c", "hit;", "hit", false)
	file.Occurrences[0].Role = lex.Comment // panics, since there is no comment span
	_, err := extractAllFeatures(t.Context(), []*File{file}, PairOptions{})
	if !errors.Is(err, parallel.ErrPanic) || !strings.HasPrefix(err.Error(), "a.c: ") {
		t.Error(err)
	}
}

func TestScanningAndPrecomputedContextsAgree(t *testing.T) {
	text := strings.Repeat("/* a */ b = c(\"d e\", 1f); // g\nif (h_i) { j/**/k; }\n#define L m\n", 8)
	file := findInText(t, "a.c", text, "*", false)
	scanning, precomputed := newScanningContextFunc(file.Source), newPrecomputedContextFunc(file.Source)
	for _, o := range file.Occurrences {
		gotBefore, gotAfter := precomputed(&o)
		before, after := scanning(&o)
		if !slices.Equal(gotBefore, before) || !slices.Equal(gotAfter, after) {
			t.Errorf("%s on line %d: got %v %v, expected %v %v", o.Word, o.Line, gotBefore, gotAfter, before, after)
		}
	}
}
