package occurrences

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

// randomSource is a list of top-level parts of a C++ file. Random edits may leave it malformed.
type randomSource struct {
	rng     *rand.Rand
	parts   []string
	counter int
}

func (s *randomSource) generateStatement() string {
	s.counter++
	if s.rng.IntN(3) == 0 {
		return fmt.Sprintf("\tother%d(%[1]d);\n", s.counter)
	}
	return fmt.Sprintf("\tr%d = hit(a%[1]d,\n\t\tb%[1]d, c%[1]d);\n", s.counter)
}

func (s *randomSource) generateFunction() string {
	body := s.generateStatement() + s.generateStatement()
	return fmt.Sprintf("// hit %d\nvoid f%[1]d(void)\n{\n%s}\n", s.counter, body)
}

func (s *randomSource) applyRandomEdit() {
	n, other := s.rng.IntN(len(s.parts)), s.rng.IntN(len(s.parts))
	s.counter++
	switch s.rng.IntN(13) {
	case 0:
		s.parts = slices.Insert(s.parts, n, s.generateFunction())
	case 1:
		s.parts[n], s.parts[other] = s.parts[other], s.parts[n]
	case 2:
		s.parts[n] = strings.Replace(s.parts[n], "void f", "void renamed", 1)
	case 3:
		s.parts[n] = fmt.Sprintf("namespace n%d {\n%s", s.counter, s.parts[n])
		s.parts[max(n, other)] += "}\n"
	case 4:
		s.parts[n] = strings.Replace(s.parts[n], "namespace n", "namespace m", 1)
	case 5:
		s.parts[n] = "/* out\n}\n" + s.parts[n] + "*/\n"
	case 6:
		s.parts[n] = strings.Replace(s.parts[n], "\t\tb", "\t\tedited", 1)
	case 7:
		s.parts[n] = s.generateFunction()
	case 8:
		s.parts[n] = fmt.Sprintf("struct s%d t%[1]d = {\r\n\thit(%[1]d),\r\n};\r\n", s.counter) + s.parts[n]
	default:
		s.parts[n] = strings.Replace(s.parts[n], "\n{\n", "\n{\n"+s.generateStatement(), 1)
	}
}

// summarizePairing formats the changes of a pairing and the source of every new occurrence.
func summarizePairing(t *testing.T, finder *Finder, change repo.Change) (all []string, pairCount int) {
	t.Helper()
	pairing, err := finder.Pair(t.Context(), []repo.Change{change}, PairOptions{})
	testrepo.CheckError(t, err)
	for _, pair := range finder.Selection.FilterChanges(pairing.Pairs) {
		o := pair.GetPrimary()
		d := o.getFeatures()
		all = append(all, fmt.Sprintln(d.Function, d.Container, d.Statement, d.Near, d.Wide))
		all = append(all,
			fmt.Sprintln(pair.Kind, pair.IsHeuristic, o.Number, o.Line, o.Column(), string(o.LineText()), o.Label()))
	}
	sources := pairing.CollectSources()[change.Path]
	unchanged, err := finder.FindUnchanged(change)
	testrepo.CheckError(t, err)
	for number := 0; ; number++ {
		found, ok := sources.FindSource(number)
		if !ok {
			break
		}
		if same, isUnchanged := unchanged.FindSource(number); isUnchanged && same != found {
			t.Errorf("occurrence %d has source %v in FindUnchanged, but %v in Pair", number, same, found)
		}
		all = append(all, fmt.Sprintln(number, found))
	}
	_, after := snapshot.GetVersions(change)
	sum, err := finder.SumLineHashes(after)
	testrepo.CheckError(t, err)
	return append(all, fmt.Sprint(sum)), len(pairing.Pairs)
}

func TestChunkedPairingEqualsWholeFilePairing(t *testing.T) {
	chunkedPairCount, wholePairCount := 0, 0
	for seed := range uint64(8) {
		s := &randomSource{rng: rand.New(rand.NewPCG(seed, 5))}
		for range 20 {
			s.parts = append(s.parts, s.generateFunction())
		}
		var trees []gittest.Files
		for range 25 {
			s.applyRandomEdit()
			trees = append(trees, gittest.Files{"a.cpp": strings.Join(s.parts, "")})
		}
		repository := testrepo.NewLinearHistory(t, trees...)
		reader := testrepo.NewReader(t, repository)
		chunked, whole := newTestFinder(t, reader, "hit", false), newTestFinder(t, reader, "hit", false)
		whole.disableChunking = true
		var blobs []repo.Hash
		for n := range trees {
			entry, err := reader.Git.LookupPath(testrepo.ResolveSnapshot(t, reader, fmt.Sprint("c", n)).Tree, "a.cpp")
			testrepo.CheckError(t, err)
			blobs = append(blobs, entry.Hash)
		}
		for n := 1; n < len(blobs); n++ {
			change := repo.Change{Path: "a.cpp", Old: blobs[n-1], New: blobs[n]}
			got, gotCount := summarizePairing(t, chunked, change)
			expected, expectedCount := summarizePairing(t, whole, change)
			if !slices.Equal(got, expected) {
				t.Errorf("seed %d, commit %d:\nonly chunked: %q\nonly whole-file: %q", seed, n,
					subtractLines(got, expected), subtractLines(expected, got))
			}
			chunkedPairCount += gotCount
			wholePairCount += expectedCount
		}
	}
	if languages.CanParseInChunks(lex.DetectByPath("a.cpp")) && 2*chunkedPairCount > wholePairCount {
		t.Errorf("chunking paired %d occurrences, expected at most half of %d", chunkedPairCount, wholePairCount)
	}
}

func subtractLines(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
