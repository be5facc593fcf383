package executor

import (
	"errors"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/syntax/treesitter"
	"github.com/symhist/symhist/history/internal/testrepo"
	"github.com/symhist/symhist/testdata/gittest"
)

func createSelectionRepository(t *testing.T) *gittest.Repo {
	t.Helper()
	if !treesitter.CanParse {
		t.Skip("this build has no parser")
	}
	return testrepo.NewLinearHistory(t, gittest.Files{
		"disk.py": "class File:\n    def close(self): pass\nclass Lock:\n    def close(self): pass\n",
		"main.py": "from disk import File\ndef run(other):\n    File().close()  # close\n    other.close()\n",
		"lib/a.c": "int Close;\nvoid stop(void) { close(0); }\n",
	})
}

func TestSelectionFiltersOccurrences(t *testing.T) {
	repository := createSelectionRepository(t)
	const fileMethod, lockMethod, fileCall, otherCall, cCall = "disk.py:2:9", "disk.py:4:9", "main.py:3:12",
		"main.py:4:11", "lib/a.c:2:19"
	word, qualified := []string{"close"}, []string{"File.close"}
	for _, c := range []struct {
		name      string
		selection Selection
		expected  []string
		// expectedNotice is a substring of the notices, or empty if there is none.
		expectedNotice string
	}{
		{"a word", Selection{Symbols: word}, []string{fileMethod, lockMethod, cCall, fileCall, otherCall}, ""},
		{
			"IgnoreCase", Selection{Symbols: word, IgnoreCase: true, Paths: []string{"lib"}},
			[]string{"lib/a.c:1:5", cCall}, "",
		},
		{
			"AllRoles", Selection{Symbols: word, AllRoles: true, Paths: []string{"main.py"}},
			[]string{fileCall, "main.py:3:23", otherCall}, "",
		},
		{"In", Selection{Symbols: word, In: []string{"r*"}}, []string{fileCall, otherCall}, ""},
		{"Kinds", Selection{Symbols: word, Kinds: []string{"method"}}, []string{fileMethod, lockMethod}, ""},
		{"Languages", Selection{Symbols: word, Languages: []string{"c"}}, []string{cCall}, ""},
		{"an unmatched path", Selection{Symbols: word, Paths: []string{"absent"}}, nil, `"absent" matches no file`},
		{"a qualifier", Selection{Symbols: qualified}, []string{fileMethod, fileCall}, "--unsure"},
		{
			"Unsure", Selection{Symbols: qualified, Unsure: true, Paths: []string{"*.py"}},
			[]string{fileMethod, fileCall, otherCall + "?"}, "",
		},
		{"Of", Selection{Symbols: word, Of: "disk.py:4"}, []string{lockMethod}, "--unsure"},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := openExecutor(t, repository, t.TempDir())
			locations, err := x.findLocations(t.Context(), c.selection)
			testrepo.CheckError(t, err)
			expectEqual(t, "locations", locations, c.expected)
			notices := strings.Join(x.notices, "\n")
			if (notices == "") != (c.expectedNotice == "") || !strings.Contains(notices, c.expectedNotice) {
				t.Errorf("got notices %q, expected %q", x.notices, c.expectedNotice)
			}
		})
	}
}

func TestInvalidSelectionIsError(t *testing.T) {
	x := openExecutor(t, createSelectionRepository(t), t.TempDir())
	word := []string{"close"}
	for _, c := range []struct {
		name      string
		selection Selection
		expected  error
	}{
		{"an invalid regexp", Selection{Symbols: []string{"/(/"}}, querylang.ErrPattern},
		{"an invalid scope", Selection{Symbols: word, In: []string{"/(/"}}, querylang.ErrPattern},
		{"a path outside the repository", Selection{Symbols: word, Paths: []string{"../a"}}, querylang.ErrPattern},
		{"an unknown kind", Selection{Symbols: word, Kinds: []string{"caller"}}, querylang.ErrPattern},
		{"an unknown language", Selection{Symbols: word, Languages: []string{"latin"}}, querylang.ErrPattern},
		{"a location without the symbol", Selection{Symbols: word, Of: "main.py:1"}, ErrNotFound},
		{"an unresolved location", Selection{Symbols: word, Of: "main.py:4"}, ErrNotFound},
	} {
		if _, err := x.findLocations(t.Context(), c.selection); !errors.Is(err, c.expected) {
			t.Errorf("%s: got error %v, expected %v", c.name, err, c.expected)
		}
	}
}
