package suggest

import (
	"testing"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

var sampleFiles = gittest.Files{"a.c": "size; sizes; sizes; Size_t; sise; sizz; seize; other; // commented\n"}

func TestCompletionsAreSortedByFrequency(t *testing.T) {
	view, ids := testrepo.BuildView(t, testrepo.NewReader(t, testrepo.NewLinearHistory(t, sampleFiles)), "HEAD")
	for prefix, expected := range map[string][]string{
		"SIZ":  {"sizes", "Size_t", "size"},
		"size": {"size", "sizes", "Size_t"},
		"comm": nil,
	} {
		words, err := CompletePrefix(view, ids[0], prefix, 3)
		testrepo.CheckError(t, err)
		testrepo.ExpectEqual(t, prefix, words, expected)
	}
}

func TestSimilarNamesAreEqualWithAndWithoutIndex(t *testing.T) {
	reader := testrepo.NewReader(t, testrepo.NewLinearHistory(t, sampleFiles))
	view, ids := testrepo.BuildView(t, reader, "HEAD")
	for name, expected := range map[string][]string{"sizs": {"sizes", "size", "sizz"}, "commented": nil} {
		lookedUp, err := LookUpSimilar(view, ids[0], name)
		testrepo.CheckError(t, err)
		scanned, err := ScanSimilar(t.Context(), filecache.New(reader),
			testrepo.ResolveSnapshot(t, reader, "HEAD").Commit, name)
		testrepo.CheckError(t, err)
		for _, found := range []SimilarNames{lookedUp, scanned} {
			testrepo.ExpectEqual(t, name+", count in code", found.CountInCode(), 0)
			testrepo.ExpectEqual(t, name+", outside code", found.IsOutsideCode, name == "commented")
			testrepo.ExpectEqual(t, name+", nearest names", found.ListNearest(), expected)
		}
	}
}
